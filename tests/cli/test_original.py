"""The KlondikeSolver command. The expected text has the form that ShootMe's program prints."""

import re

import pytest
from samples import BOARD, DEAL, DECK, OPENING_MOVES, position

from klondike import Deal, Game
from klondike._cli.original import main
from klondike._formats import original_output
from klondike._formats.steps import original_sentence, steps
from klondike._solve.line import encode_line, replayed
from klondike._solve.steps import numbered_steps

RULE = "-" * 40
# What the original prints first for /GAME 37547 /DRAW 3.
OPENING = (
    " 0: \n"
    " 1: AH \n"
    " 2: 4H -7D\n"
    " 3: QH -AC-2H\n"
    " 4: JC -6D-8C-9S\n"
    " 5: 6H -7S-KS-AD-2S\n"
    " 6: 6S -3S-6C-QC-9H-JH\n"
    " 7: 7C -9C-3H-QD-JS-5D-4S\n"
    " 8: 3D 5H TC 4C TS KD KC 2D 5S 4D AS 2C TD 8H TH 7H JD 8D 8S 9D 5C QS KH 3C \n"
    " 9: \n"
    "10: \n"
    "11: \n"
    "12: \n"
    "Minimum Moves Needed: 87\n"
    "\n"
)
ENDGAME = "Foundations: H-Q C-K D-K S-J\nTalon: ==> KS <==\n: <KH> QS\n" + ":\n" * 6


@pytest.fixture
def run(capsys):
    def run(*words):
        status = main([str(word) for word in words])
        out, err = capsys.readouterr()
        return status, re.sub(r"Took \d+ ms", "Took 0 ms", out), err

    return run


def test_diagram_result_and_move_line(run):
    status, out, err = run("/GAME", 37547, "-dc", 3, "/mvs")
    head = OPENING + "Minimal solution in 123 moves. Took 0 ms.\n"
    assert (status, err, out[: len(head)]) == (0, "", head)
    assert re.fullmatch(r"(\S+ )+\n\n", out[len(head) :])
    game = Game(Deal.numbered(37547), draw=3)
    game.push(out[len(head) :])
    assert game.is_won


def test_the_replay(run):
    out = run("/DECK", ENDGAME, "/O", 1, "/R")[1]
    diagram, result, *replay, rest = re.split(f"(?<=\n\n)(?=Minimal)|{RULE}\n", out)
    assert (diagram, result, rest) == (ENDGAME + "\n", "Minimal solution in 5 moves. Took 0 ms.\n", "")
    assert replay[0] == (
        "Move QS from tableau 1 on to foundation and flip tableau 1\n\n"
        "Foundations: H-Q C-K D-K S-Q\nTalon: ==> KS <==\n: KH\n" + ":\n" * 6 + "\n"
    )
    assert sorted(step.split("\n")[0] for step in replay[1:]) == [
        "Draw 1 time and move KS from waste on to foundation",
        "Move KH from tableau 1 on to foundation",
    ]


def in_steps(game):
    line = encode_line(game.history, game.start.ranks)
    return numbered_steps(game.start, replayed(game.start, game.rules, line))


def test_sentences_count_draws_across_a_turn_of_the_waste():
    game = Game(DEAL)
    game.push("3C 42 DR24 NEW DR3 WD")
    *_, last = steps(game.start, game.history)
    assert original_sentence(last) == "Draw 27 times and move AD from waste on to foundation"
    assert in_steps(game).endswith(
        "Draw 24 times, turn the waste over, draw 3 times, then move AD from the waste to the foundation."
    )


def test_runs_and_spaces_in_words():
    game = Game(position(["<AS 3C 2D", "", "3S"], "3D AD 2S 2C AC", home=(0, 0, 0)))
    game.push("12-2 F1")
    (step,) = steps(game.start, game.history)
    assert original_sentence(step) == "Move 2 cards from tableau 1 on to tableau 2 and flip tableau 1"
    assert (
        in_steps(game)
        == "  1. Move 3C and the card on it from column 1 to column 2, which is empty. Turn up AS."
    )


def test_a_lost_line_is_counted_to_its_fullest_foundations():
    game = Game(DEAL)
    game.push(OPENING_MOVES + " DR2")
    line = original_output.result_line("unknown", game.start, game.history, 1.5)
    assert line == "Unknown. Max cards in foundation 2 at 8 moves. Took 1500 ms.\n"


@pytest.mark.parametrize(
    ("words", "pattern"),
    [
        (["/g", 37547, "/draw", 3, "/fast"], r"Solved in \d+ moves\. Took 0 ms\.\n"),
        (
            ["/g", 2**32 + 37547, "/dc", 3, "/MULTI", 2, "/r"],
            r"Minimal solution in 123 moves\. Took 0 ms\.\n",
        ),
        (
            ["/g", 6330, "/dc", 3, "/moves"],
            r"Impossible\. Max cards in foundation \d+ at \d+ moves\. Took 0 ms\.\n\n",
        ),
        (["/d", DECK, "/s", 2], r"Unknown\. Max cards in foundation \d+ at \d+ moves\. Took 0 ms\.\n"),
    ],
    ids=["fast", "threads", "impossible", "unknown"],
)
def test_every_verdict_exits_0(run, words, pattern):
    status, out, _ = run(*words, "/OUT", 2)
    assert status == 0
    assert re.fullmatch(pattern, out)


@pytest.mark.parametrize(("words", "home"), [([], 10), (["/fast"], 10), (["/s", 100], None)])
def test_a_lost_deal_shows_its_best_score_where_the_cap_allows(run, words, home):
    deck = Deal.numbered(2095819838, "greenfelt").deck_string()
    out = run("/d", deck, "/OUT", 2, *words)[1]
    found, moves = map(int, re.match(r"\w+\. Max cards in foundation (\d+) at (\d+)", out).groups())
    assert found == home if home else found <= 10
    assert words or moves <= 47 + 21  # The fewest, and at most a flip for each face-down card.


def test_an_absolute_path_is_a_file_and_a_bad_record_is_not_replaced(run, tmp_path):
    path = tmp_path / "deals.txt"
    path.write_bytes(f"#A remark\nGame: x\n{BOARD}".encode())
    status, out, err = run(path, "/O", 2)
    assert (status, out) == (2, "Minimal solution in 136 moves. Took 0 ms.\n")
    assert "deals.txt, line 2 (record 1)" in err


@pytest.mark.parametrize(
    "words",
    [[], ["/G"], ["/G", "x"], ["/D", DECK[:-3]], ["/G", 1, "/D", DECK], ["/drwa"], ["missing.txt"]]
    + [["/G", 1, name, value] for name, value in [("/DC", 13), ("/M", 1), ("/O", 3), ("/S", -1)]],
    ids=range(11),
)
def test_bad_arguments_exit_2(run, words):
    status, out, err = run(*words)
    assert (status, out, err.startswith("KlondikeSolver: ")) == (2, "", True)


@pytest.mark.parametrize("word", ["/?", "?", "-HELP", "--help"])
def test_help(run, word):
    status, out, _ = run(word)
    assert (status, "/DRAW" in out) == (0, True)


def test_an_unknown_option_is_not_taken_for_a_second_deal(capsys):
    assert main(["/GAME", "1", "/QUICK"]) == 2
    assert "'/QUICK' is neither an option nor a file" in capsys.readouterr().err
