"""What must hold for any bytes at all: a true result or a KlondikeError, and nothing else."""

import io
import json
from contextlib import suppress

from styles import KNOWN, SEEN

from klondike import Deal, FormatError, Game, KlondikeError, Position, parse, read_deals
from klondike._formats.saved_game import game_to_dict
from klondike._formats.writers import WRITERS, numbered_diagram
from klondike._model.deal import deal_or_position, position_of
from klondike._model.moves import compact_line

SHAPES = [(7, 13, 4), (3, 4, 3), (12, 16, 8), (1, 5, 1)]
RULES = [{}, {"draw": 3, "passes": 2}, {"worry_back": False}, {"deck_in_hand": True}]


def check_valid(position):
    assert Position.from_dict(position.to_dict()) == position


def check_message(error):
    assert str(error).replace("\n", "").isprintable()


def reading(data):
    """Whatever is read is a valid position, and comes back the same from every format that can hold it."""
    for start in read_deals(io.BytesIO(data), on_error=check_message):
        position = position_of(start)
        check_valid(position)
        expected = deal_or_position(position._replace(passes_used=0))
        for write in WRITERS.values():
            try:
                text = write(expected)
            except FormatError:
                continue
            assert parse(text) == expected
        with suppress(KlondikeError):
            game = Game(start)
            for move in game.legal_moves()[:2]:
                game.push(move)
                check_valid(game.position)
                game.pop()
    with suppress(KlondikeError):
        parse(data.decode(errors="surrogateescape"))


def pushing(data):
    """The first two bytes choose a game. Each line of the rest is played whole, or changes nothing."""
    choice, seed = data[:2].ljust(2)
    piles, ranks, suits = SHAPES[choice % 4]
    real = Game(Deal.shuffled(seed, piles=piles, ranks=ranks, suits=suits), **RULES[choice // 4 % 4])
    game = Game(real.visible) if choice & 16 else real
    for text in data[2:].decode(errors="replace").split("\n")[:40]:
        before = game.copy()
        try:
            game.reveal(text) if game.awaiting and len(text) < 4 else game.push(text)
        except KlondikeError:
            assert (game.position, game.history) == (before.position, before.history)
            continue
        check_valid(game.position)
        for move in game.history[len(before.history) :]:
            assert move in before.legal_moves()
            before.push(move)


def reading_seeds():
    game = Game(Deal.numbered(24, "pysol"), draw=3)
    game.push("3C 42 DR1 WD")
    deal, small = deal_or_position(game.start), Deal.shuffled(1, piles=2, ranks=3, suits=2)
    texts = [write(deal) for write in WRITERS.values()]
    texts += [WRITERS[name](small) for name in ("pysol", "cards", "json")]
    texts += [WRITERS[name](game.position) for name in ("diagram", "solvitaire", "json")]
    texts += [
        numbered_diagram(game.position),
        game.visible.pysol(),
        "Title\nGame: 5\n# remark\nRan: 7\n7.2E+154",
    ]
    texts += ["\n".join(write(game.visible)) for write in SEEN.values()]
    texts += ["\n".join(write(game.position)) for write in KNOWN.values()]
    texts += [
        f'name,deck,draw,passes\n"a, b",{deal.deck_string()},3,\n#2,{deal.deck_string()[1:]},1,2',
        "Draw 3, pass 2 of 3\ngame;family\n5;pysol\nGame: 7 greenfelt\ngreenfelt.net/klondike3?game=7",
        f"{numbered_diagram(game.start)}\nSolved in 9 moves. Took 1 ms.\n3C F3 DR1",
        json.dumps(game_to_dict(game)),
    ]
    return [text.encode() for text in texts] + [texts[1].encode("utf-16")]


def pushing_seeds():
    seeds = [b"\0\1@@AL HB\nIG", b"\x10\1DR1\n7H\nW3"]
    for choice in range(16):
        piles, ranks, suits = SHAPES[choice % 4]
        game = Game(Deal.shuffled(choice, piles=piles, ranks=ranks, suits=suits), **RULES[choice // 4])
        while len(game.history) < 25 and (moves := game.legal_moves()):
            game.push(moves[len(game.history) % len(moves)])
        seeds.append(bytes([choice, choice]) + compact_line(game.history).replace(" D", "\nD").encode())
    return seeds


TARGETS = {"reading": (reading, reading_seeds), "pushing": (pushing, pushing_seeds)}
