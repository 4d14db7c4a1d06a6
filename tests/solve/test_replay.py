"""The compiled check of lines accepts just what the plain game does, and gives the same moves."""

import random

import pytest
from lines import replay_line as plain_replay

from klondike import Deal, Game, Rules
from klondike._model.moves import compact_line, line_length
from klondike._model.rules import BUILDS, SPACES
from klondike._solve.line import encode_line, replay_line, write_line


def outcome(replay, game, line):
    try:
        moves, end = replay(game.start, game.rules, line)
    except (RuntimeError, IndexError):  # The plain game has no card for some codes.
        return None
    return moves, getattr(end, "foundations", end)


@pytest.mark.parametrize("seed", range(60))
def test_it_agrees_with_the_plain_game_on_each_next_move(seed):
    rng = random.Random(seed)
    stock = rng.choice(
        [{"deck_in_hand": True}, *({"draw": n, "passes": m} for n in (1, 3) for m in (2, None))]
    )
    rules = Rules(worry_back=seed % 3 > 0, spaces=rng.choice(SPACES), build=rng.choice(BUILDS), **stock)
    game = Game(Deal.shuffled(seed, piles=3, ranks=4), rules=rules)
    for _ in range(rng.randrange(40)):
        game.push(rng.sample(game.legal_moves(), 1) if game.legal_moves() else [])
    line = encode_line(game.history, 4)
    assert replay_line(game.start, rules, line) == (game.history, game.position.foundations)
    length = line_length(game.history) if game.is_won else None
    assert write_line(game.start, rules, line, length) == compact_line(game.history)

    game = Game(game)
    tries = [(card, target) for card in range(17) for target in (0, 1, 2, 3, 12, 254)] + [(255, 0), (255, 1)]
    outcomes = [outcome(replay_line, game, bytes(each)) for each in tries]
    assert outcomes == [outcome(plain_replay, game, bytes(each)) for each in tries]
    assert {each[0][0] for each in outcomes if each} == set(game.legal_moves())


@pytest.mark.parametrize("rules", [Rules(1, spaces="any"), Rules(build="any_suit", deck_in_hand=True)])
def test_it_writes_the_columns_and_cards_of_the_largest_shape(rules):
    rng, game = random.Random(1), Game(Deal.shuffled(1, piles=12, ranks=20, suits=6), rules=rules)
    for _ in range(300):
        game.push(rng.sample(game.legal_moves(), 1))
    text = write_line(game.start, rules, encode_line(game.history, 20), None)
    assert text == compact_line(game.history) and "F(1" in text
