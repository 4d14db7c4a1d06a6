"""`solve` and `Result` on full deals."""

import json
import pickle

import pytest

from klondike import Deal, Game, KlondikeError, Result, Status, solve
from klondike._cli import main

RETURNS_TO_ITS_PILE = (
    "011061012013133132131021051014053042134023043033032062031034022052024041054064"
    "063044121122123124111112113114101102103104091092093094081082083084071072073074"
)
TWO_HOURS_FOR_THE_ORIGINAL = (
    "132114074043113024111053121013041063042032103091044093011023012064061071101092"
    "102021084034081051122014062123022133112134082054072033104124073083052094031131"
)
LOST = (
    "041023134124133071102114063072031033121092131043082044122083084064061051093094"
    "054073042013091104032101113062022103052034021132012074112111123011053024081014"
)
KNOWN = {
    "a card returns to its pile; KlondikeSolver says impossible": (RETURNS_TO_ITS_PILE, 1, 80),
    "KlondikeSolver says impossible": (Deal.numbered(8721), 3, 108),
    "KlondikeSolver calls 111 minimal": (Deal.numbered(1407222), 1, 109),
    "KlondikeSolver finds no win in two hours": (TWO_HOURS_FOR_THE_ORIGINAL, 1, 142),
    "a card comes back to take a loose one": (Deal.numbered(320, "ksolve"), 1, 115),
    "KSolve 1621": (Deal.numbered(1621, "ksolve"), 1, 117),
    "PySol 24": (Deal.numbered(24, "pysol"), 1, 115),
    "KlondikeSolver 37547": (Deal.numbered(37547), 3, 102),
    "a head moves between a child's landing and its parent's leaving": (Deal.numbered(14, "ksolve"), 1, 103),
}


def assert_wins(result):
    game = Game(result.position)
    game.push(result.compact())
    assert game.is_won
    assert result.length == sum(move.kind != "recycle" for move in result.moves)


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=[pytest.mark.long] * ("hours" in name or "1621" in name)) for name in KNOWN],
)
def test_known_shortest_wins(name):
    deal, draw, length = KNOWN[name]
    result = solve(deal, draw=draw)
    assert (result.status, result.length, result.lower_bound) == ("minimal", length, length)
    assert result.winnable is True and result.stopped_by is None
    assert_wins(result)


@pytest.mark.parametrize("mode", ["fast", "any"])
@pytest.mark.parametrize("name", KNOWN)
def test_unproved_wins_are_legal_and_bounded(name, mode):
    deal, draw, length = KNOWN[name]
    result = solve(deal, draw=draw, mode=mode)
    assert result.lower_bound <= length <= result.length
    assert result.status == ("minimal" if result.lower_bound == result.length else "solved")
    assert_wins(result)


@pytest.mark.parametrize("mode", ["minimal", "fast", "any"])
@pytest.mark.parametrize("draw", [1, 3])
def test_a_loss_is_proved_in_every_mode(mode, draw):
    result = solve(LOST, draw=draw, mode=mode)
    assert (result.status, result.winnable, result.length, result.lower_bound) == (
        "impossible",
        False,
        None,
        0,
    )
    game = Game(result.position)
    game.push(result.compact())
    assert sum(game.position.foundations) > 0


def test_a_won_position_needs_no_moves():
    game = Game(Deal.numbered(1))
    game.push(solve(game, mode="any").compact())
    result = solve(game)
    assert (result.status, result.length, result.moves) == ("minimal", 0, ())


def test_a_result_is_an_immutable_picklable_value():
    result = solve(Deal.numbered(37547), draw=3)
    assert pickle.loads(pickle.dumps(result)) == result != solve(Deal.numbered(37547), draw=3, mode="any")
    assert result.status is Status.MINIMAL and result.position.rules.draw == 3
    assert json.loads(json.dumps(result.to_dict()))["moves"] == result.compact()
    assert str(result) == "Won in 102 moves, the fewest possible."
    with pytest.raises(AttributeError):
        result.length = 1
    with pytest.raises(TypeError):
        Result()


def test_progress_hears_only_true_improvements():
    heard = []
    final = solve(Deal.numbered(37547), progress=heard.append)
    assert heard[0].states < 1000 and heard[-1] == final
    gaps = [result.length - result.lower_bound for result in heard]
    assert len(gaps) > 3 and gaps == sorted(set(gaps), reverse=True)
    for result in heard:
        assert result.lower_bound <= final.length
        assert_wins(result)


def test_progress_may_itself_solve():
    inner = []
    outer = solve(Deal.numbered(37547), draw=3, progress=lambda _: inner.append(solve(LOST).status))
    assert outer.length == 102 and set(inner) == {"impossible"}


@pytest.mark.parametrize(
    ("option", "value"),
    [
        ("mode", "best"),
        ("mode", ["any"]),
        ("max_states", 0),
        ("max_states", 1.5),
        ("memory_limit", -1),
        ("memory_limit", "2G"),
        ("time_limit", -1),
        ("time_limit", float("nan")),
        ("time_limit", "5"),
        ("threads", 0),
        ("threads", True),
        ("threads", 257),
        ("progress", True),
        ("cancel", True),
        ("draw", 25),
        ("passes", 0),
    ],
)
def test_bad_options_are_named(option, value):
    with pytest.raises(KlondikeError, match=option):
        solve(LOST, **{option: value})


def test_huge_limits_are_no_limits():
    assert solve(LOST, max_states=10**30, memory_limit=10**30, time_limit=10**400).status == "impossible"


def test_a_good_line_comes_early_where_every_free_beam_meets_a_dead_end():
    """The shortest is 126. Without the planning graph, the win is still over 200 moves by then."""
    deal = Deal.numbered(34565, "ksolve")
    assert solve(deal, draw=3, max_states=1_000_000).length <= 130
    proved = solve(deal, draw=3, max_states=3_000_000)
    assert (proved.status, proved.length) == ("minimal", 126)


@pytest.mark.long
def test_bench_state_count(capsys):
    """Any change to the search changes this number. One that is meant to change nothing must not."""
    assert main(["bench", "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)["states"] == 1_672_569


@pytest.mark.parametrize(("moves_kept", "length"), [(3, 7), (None, 101), (None, None)])
def test_the_replay_refuses_a_line_that_is_not_what_it_is_said_to_be(moves_kept, length):
    result = solve(Deal.numbered(37547), draw=3)
    vars(result).update(_line=result._line[: moves_kept and 2 * moves_kept], length=length)
    with pytest.raises(RuntimeError, match="the search claimed"):
        result.compact()
