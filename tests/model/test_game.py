import pickle

import pytest
from samples import DEAL, DECK, DIAGRAM, OPENING_MOVES, SHAPES, position, random_game

from klondike import (
    CardError,
    Deal,
    FormatError,
    Game,
    IllegalMoveError,
    Move,
    MoveError,
    OptionError,
    Position,
    Rules,
    UnknownCardError,
)
from klondike._model.mechanics import after, legal_moves
from klondike._model.moves import compact_line, line_length
from klondike._solve.line import decode_line, encode_line


def tokens(game):
    return [move.compact() for move in game.legal_moves()]


def test_moves_lead_where_they_should():
    game = Game(DECK)
    assert tokens(game) == ["3C F3", "42 F4", "54 F5", "65 F6", "DR1"]
    game.push(OPENING_MOVES)
    assert game.position.pysol() == DIAGRAM
    assert game.history[1] == Move("move", "8C", 4, 2, flips=True)
    assert str(game.history[-1]) == "Move AD from the waste to the foundation"


def test_every_kind_of_move_is_listed():
    start = position(["3C 2D", "", "3S"], "3D", "2C 2S", home=(1, 1, 1))
    assert tokens(Game(start)) == ["12-2", "1D", "13", "32", "WS", "C1", "S1", "DR1"]
    assert tokens(Game(start, worry_back=False)) == ["12-2", "1D", "13", "32", "WS", "DR1"]
    assert tokens(Game(start, worry_back=False, deck_in_hand=True))[4:] == ["W(2C)C", "W(2S)S", "W(3D)2"]


def test_a_turn_of_the_waste_keeps_the_order_and_uses_a_pass():
    game = Game(Deal.from_cards("5C AC 2C 3C 4C", piles=1), draw=3, passes=2)
    game.push("DR1")
    assert game.position.waste == ("AC", "2C", "3C")
    game.push("DR1 NEW")
    assert [move.count for move in game.history] == [3, 1, 4]
    assert (game.position.stock, game.position.passes_used) == (game.start.stock, 1)
    game.push("DR2")
    assert game.legal_moves() == []
    with pytest.raises(IllegalMoveError, match="last pass"):
        game.push("NEW")


@pytest.mark.parametrize("seed", range(60))
def test_random_games_stay_valid_and_can_be_written_and_undone(seed):
    game = random_game(seed)
    assert Position.from_dict(game.position.to_dict()) == game.position
    replayed = Game(game.start)
    replayed.push(compact_line(game.history))
    assert (replayed.history, replayed.position) == (game.history, game.position)
    line, length = encode_line(game.history, game.start.ranks), line_length(game.history)
    assert decode_line(game.start, game.rules, line, length if game.is_won else None) == game.history
    assert [replayed.pop() for _ in game.history] == list(reversed(game.history))
    assert replayed.position == game.start


@pytest.mark.parametrize("seed", range(20))
def test_push_takes_the_legal_moves_and_no_others(seed):
    game = random_game(seed, SHAPES[:4])
    piles = [*range(10), *"CDSH"]
    texts = [f"{a}{b}{run}" for a in ["W", *piles] for b in piles for run in ("", "-2", "-3")] + [
        "DR1",
        "NEW",
    ]
    if game.rules.deck_in_hand:
        texts += [f"W({card}){b}" for card in game.start.stock for b in piles]
    taken = set()
    for text in texts:
        try:
            game.push(text)
        except MoveError:
            continue
        taken.add(game.pop())
    assert taken == {move for move in game.legal_moves() if move.kind != "move" or move.count <= 3}


def test_large_shapes_have_their_own_notation():
    assert Move("move", "14U", "hand", 10).compact() == "W(14U)(10)"
    assert Move("move", "2Y", 12, "foundation", flips=True).compact() == "(12)Y F(12)"


@pytest.mark.parametrize(
    "text", ["3c 42 dr3 wd", "[3C F3], [42 F4],\nDR1 DR2 WD # a remark", "HB IG @@@AC", "hbig@@@ac"]
)
def test_other_ways_to_write_a_line(text):
    game = Game(DEAL)
    game.push(text)
    assert compact_line(game.history) == OPENING_MOVES


def test_minimalklondike_leaves_out_turns_and_run_lengths():
    game = Game(position(["3C 2D", "", "3S"], "3D", "2C 2S", home=(1, 1, 1)))
    game.push("FG @@AB")
    assert compact_line(game.history) == "12-2 DR1 NEW DR1 WC"


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        ("3C 42 DR3 W1", IllegalMoveError, r"move 6 \(token 4, 'W1'\): AD cannot go on 5C in column 1"),
        ("3C F4", IllegalMoveError, "no card has just been uncovered in column 4"),
        ("3C F3 F3", IllegalMoveError, "no card has just been uncovered"),
        ("3H", IllegalMoveError, "AC belongs on foundation C"),
        ("1C", IllegalMoveError, "needs AC next"),
        ("42-2", IllegalMoveError, "only 1 face-up card"),
        ("48", IllegalMoveError, "no column 8"),
        ("W1", IllegalMoveError, "waste is empty"),
        ("NEW", IllegalMoveError, "stock is empty"),
        ("DR25", IllegalMoveError, "turn the waste over first"),
        ("W(AC)C", IllegalMoveError, "not in the stock"),
        ("HB FG", IllegalMoveError, "move 2 .* 5C cannot go on 9H"),
        ("3C banana", MoveError, "'BANANA'.* not a move"),
        ("DR0", MoveError, "not a move"),
        ("HB I", MoveError, "not a move"),
        (7, MoveError, "must be a Move"),
        (Move("move", "AC", 2, "foundation"), IllegalMoveError, "do not lie that way"),
        (Move("move", "AH", 7, "foundation"), IllegalMoveError, "AH is not free to move"),
    ],
)
def test_a_bad_move_gets_a_reason_and_changes_nothing(text, error, message):
    game = Game(DEAL)
    with pytest.raises(error, match=message) as caught:
        game.push(text)
    assert type(caught.value) is error
    assert (game.position, game.history) == (DEAL.position, ())


def test_a_wrong_line_from_a_search_is_not_blamed_on_the_input():
    with pytest.raises(RuntimeError, match="illegal move"):
        decode_line(DEAL, Rules(), bytes([12, 254]), None)


def test_copies_are_independent():
    game = Game(DEAL, draw=3)
    game.push("DR1")
    for twin in (game.copy(), pickle.loads(pickle.dumps(game))):
        twin.pop()
        assert (len(game.history), twin.position, twin.rules.draw) == (1, DEAL.position, 3)
        with pytest.raises(IllegalMoveError, match="no move to take back"):
            twin.pop()


def test_rules_left_out_are_inherited():
    vegas = Game(DEAL, draw=3, passes=3)
    assert Game(vegas).rules == Game(vegas.position).rules == Game(vegas.visible).rules == Rules(3, 3)
    assert Game(vegas, passes=None).rules == Rules(3)
    assert Game(Position.from_dict(vegas.position.to_dict()), draw=1).rules == Rules(1, 3)
    vegas.push("DR8 NEW")
    with pytest.raises(OptionError, match="passes_used=1"):
        Game(vegas, passes=1)
    with pytest.raises(FormatError, match=r"Deal\.numbered"):
        Game(24)


def test_visible_shows_only_what_was_seen():
    game = Game(DEAL, draw=3)
    game.push("DR1")
    seen = game.visible
    assert (seen.tableau[2], seen.waste, set(seen.stock)) == ((None, None, "AC"), ("TC", "TS", "AD"), {None})
    game.push("DR7 NEW")
    assert game.visible.stock == Game(DEAL, deck_in_hand=True).visible.stock == DEAL.position.stock
    assert Game(game.visible).visible == game.visible


@pytest.mark.parametrize("seed", range(25))
def test_a_game_can_be_followed_by_naming_the_cards_that_turn_up(seed):
    played = random_game(seed)
    real = Game(played.start)
    followed = Game(real.visible)
    for move in played.history:
        assert followed.legal_moves() == real.legal_moves()
        real.push(move)
        followed.push(move)
        while places := followed.awaiting:
            now = real.position
            followed.reveal(
                now.waste[-len(places)] if places[0] == "waste" else now.tableau[places[0] - 1][-1]
            )
        assert followed.position == real.visible
    assert followed.visible == real.visible


def test_play_waits_for_an_unknown_card():
    game = Game(Game(DEAL).visible)
    with pytest.raises(CardError, match="no unknown card has turned up"):
        game.reveal("9S")
    game.push("3C F3")
    for action in (game.legal_moves, lambda: game.push("DR1")):
        with pytest.raises(UnknownCardError, match="column 3"):
            action()
    with pytest.raises(CardError, match="cannot be 5C"):
        game.reveal("5C")
    game.reveal("9S")
    game.pop()
    assert game.position == game.start


def test_shuffling_cards_about_is_being_stuck():
    game = Game(position(["<AC 3C 2D", "<AD <AS <2C <2S <3D 3S"], home=(0, 0, 0)))
    assert (tokens(game), game.is_stuck, game.is_won) == (["12"], True, False)
    won = Game(position([""], home=(2, 2)))
    assert (won.is_won, won.is_stuck) == (True, False)


def can_progress(start, rules):
    def progress(position):
        return sum(position.face_down), len(position.stock + position.waste)

    seen, stack = {start}, [start]
    while stack:
        position = stack.pop()
        if progress(position) != progress(start) or sum(position.foundations) > sum(start.foundations):
            return True
        if position.passes_used < start.passes_used + 4:
            fresh = {after(position, move) for move in legal_moves(position, rules)} - seen
            seen |= fresh
            stack += fresh
    return False


def test_is_stuck_agrees_with_a_search_of_every_move():
    verdicts = []
    for seed in range(150):
        game = random_game(seed, [(3, 4, 3), (4, 6, 2), (3, 5, 4)])
        if not game.is_won:
            verdicts.append(game.is_stuck)
            assert verdicts[-1] != can_progress(game.position, game.rules), seed
    assert 10 < sum(verdicts) < 120
