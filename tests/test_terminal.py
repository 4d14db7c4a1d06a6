"""`klondike play`, `klondike hint`, saved games, and the notebook's board."""

import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import klondike
from klondike import Deal, Game, load_game, save_game
from klondike._cli import main

SAMPLE = Path(__file__).parent / "data" / "game-format-1.json"
DEAL = Deal.shuffled(1)
BOARD = Game(DEAL).visible.pysol()


@pytest.fixture
def typed(monkeypatch, capsys, tmp_path):
    """Play with these lines as input. Gives what was printed, and the game as it then stands."""

    def run(options, *lines):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "stdin", io.StringIO("\n".join([*lines, "save end.json"])))
        assert main(["play", *(options.split() if isinstance(options, str) else options)]) == 0
        return capsys.readouterr().out, load_game("end.json") if os.path.exists("end.json") else None

    return run


@pytest.mark.parametrize("line", ["1", "6 home", "6>f", "ad home", "A♦ h", "6D", "6d f6"])
def test_ways_to_type_one_move(typed, line):
    _, game = typed("--seed 1", line)
    assert [move.compact() for move in game.history] == ["6D F6"]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("36", "no move 36"),
        ("0", "no move 0"),
        ("1 2", "7D cannot go on JS"),
        ("9 1", "no column 9"),
        ("w 3", "the waste is empty"),
        ("2 home", "needs AS"),
        ("DR1 W1", "cannot go on"),
        ("undo", "no move to take back"),
        ("hlep", "not a move or a command"),
        ("kd", "not a move or a command"),
        ("save nowhere/game.json", "Not saved"),
    ],
)
def test_a_mistake_gets_a_reason_and_changes_nothing(typed, line, reason):
    printed, game = typed("--seed 1", line)
    assert reason in printed
    assert game.history == ()


def test_undo_save_and_resume(typed):
    typed("--seed 1 --draw 3 --passes 2", "1", "d", "d", "u", "save a game.json")
    _, game = typed(["--resume", "a game.json"], "draw", "undo", "undo")
    assert (len(game.history), game.rules.draw, game.rules.passes) == (1, 3, 2)


def test_advice_and_finishing(typed):
    printed, game = typed("--game 37547 --draw 3", "hint", "peek", "Can I still win?", "finish")
    for part in ("Hint: ", "about ", ": can be won", "Yes: ", "You won"):
        assert part in printed
    assert game is None


def test_a_lost_game_is_noticed(typed):
    stuck = klondike.Position([["AC", "2C"], ["AD", "2D"]], [1, 1], [], [], [0, 0])
    printed, game = typed([json.dumps({"position": stuck.to_dict()})], "win", "finish")
    for part in ("No meaningful move is left", "there is no win", "nothing was played"):
        assert part in printed
    assert game.position == stuck


def test_following_a_real_game(typed):
    printed, game = typed([BOARD, "--draw", "3"], "6 home", "7D", "5s", "d", "KH KS", "10h", "hint")
    for part in ("Which card turned up in column 6?", "cannot be 7D", "Which 3 cards", "Hint: "):
        assert part in printed
    real = Game(DEAL, draw=3)
    real.push("6D DR1")
    assert game.position == real.visible


def test_display_options_and_shapes(typed):
    options = "--seed 1 --piles 3 --ranks 4 --suits 2 --deck-in-hand --no-unicode --rank-names w,x,y,z"
    printed, _ = typed(f"{options} --suit-names D=o --cards-per-line 1 --moves-per-line 1 --card-width 9")
    assert printed.isascii()
    assert "       1        2        3\n" in printed
    assert "wo" in printed or "xo" in printed or "yo" in printed or "zo" in printed


def test_watching_a_player(typed):
    printed, _ = typed("--seed 1 --player tree --depth 2")
    assert printed.endswith(f"{klondike.play(DEAL, klondike.TreePlayer(2))}.\n")


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(
    ("environment", "coloured", "ascii_only"),
    [({}, True, False), ({"NO_COLOR": "1"}, False, False), ({"PYTHONIOENCODING": "ascii"}, True, True)],
)
def test_on_a_terminal(environment, coloured, ascii_only):
    ours, theirs = os.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": "", "LC_ALL": "C.UTF-8"} | environment
    command = [sys.executable, "-m", "klondike", "play", "--seed", "1", "--piles", "2"]
    subprocess.run(command, stdin=subprocess.DEVNULL, stdout=theirs, env=environment, check=True, timeout=60)
    printed = os.read(ours, 10000)
    os.close(ours), os.close(theirs)
    assert (b"\x1b[" in printed, printed.isascii(), b"\\u" in printed) == (coloured, ascii_only, False)


def test_hint_command(capsys):
    assert main(["hint", BOARD]) == 0
    assert capsys.readouterr().out.startswith("Best: Move AD from column 6 to the foundation\n")
    assert main(["hint", "--seed", "1", "--peek", "--format", "json"]) == 0
    hints = json.loads(capsys.readouterr().out)["hints"]
    assert [(h["move"], h["winnable"]) for h in hints] == [
        (h.move.compact(), h.winnable) for h in klondike.hint(DEAL, peek=True)
    ]
    assert main(["hint", BOARD, "--peek"]) == 2
    assert "unknown cards" in capsys.readouterr().err


def test_a_saved_game_of_format_1_opens():
    game = load_game(SAMPLE)
    real = Game(DEAL, draw=3, passes=3)
    real.push("6D DR1")
    assert (game.position, game.rules, game.history) == (real.visible, real.rules, real.history)


def test_saving_reads_the_history_once(tmp_path, monkeypatch):
    game, history, reads = Game(DEAL), Game.history.fget, []
    game.push("DR24 NEW " * 8)
    monkeypatch.setattr(Game, "history", property(lambda game: reads.append(1) or history(game)))
    save_game(game, tmp_path / "game.json")
    assert len(reads) == 1


def test_saving_overwrites_only_a_saved_game(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("mine")
    with pytest.raises(klondike.FormatError, match="left as it is"):
        save_game(Game(DEAL), notes)
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(notes, "mine")]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 3}, "version 3"),
        ({"version": 2, "unseen": []}, "remember"),
        ({"version": 2, "remember": True, "unseen": ["7D"]}, "7D is listed as unseen"),
        ({"format": "other"}, "not a saved game"),
        ({"moves": ["12"]}, "cannot go on"),
        ({"moves": 3}, "must be a list"),
        ({"moves": []}, "never turned up"),
        ({"start": None}, "position"),
    ],
)
def test_a_damaged_save_is_refused(tmp_path, change, cause):
    path = tmp_path / "game.json"
    path.write_text(json.dumps(json.loads(SAMPLE.read_text()) | change))
    with pytest.raises(klondike.KlondikeError, match=f"game.json.*{cause}"):
        load_game(path)


def test_clicking_in_the_widget():
    game = Game(Deal.numbered(37547), draw=3)
    controls, moves, board, message = klondike.game_widget(game, text=True, suit_names={0: "<c>"}).children
    undo, hint, _, finish = controls.children
    assert "&lt;c&gt;" in board.value
    legal = game.legal_moves()
    moves.children[-1].click()
    assert game.history == (legal[-1],)
    undo.click()
    hint.click()
    assert (game.history, undo.disabled, "Hint: " in message.value) == ((), True, True)
    finish.click()
    assert (game.is_won, moves.children, "You won" in message.value) == (True, (), True)
