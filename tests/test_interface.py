"""What users may rely on, as `data/interface.txt` pins it. It may grow, but nothing in it may change or go.

After an addition, write the file again with `python tests/test_interface.py`, and read the diff.
"""

import contextlib
import enum
import inspect
import io
import json
import re
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import pytest

import klondike
from klondike._cli import COMMANDS, command_parser, main, original

ROOT = Path(__file__).parents[1]
PINNED = ROOT / "tests/data/interface.txt"
JSON_COMMANDS = [
    "solve --game 1 --mode any --format json",
    "convert --game 1 --to json",
    "hint --game 1 --time-limit 0 --format json",
    "review --game 1 DR1 --format json",
    "grade --game 1 --format json",
    "odds --games 1 --workers 1 --format json",
    "deals 1 --workers 1 --format json",
    "bench --max-states 1 --format json",
]


def signature(function):
    full = inspect.signature(function)
    bare = [each.replace(annotation=each.empty) for each in full.parameters.values() if each.name != "self"]
    return str(inspect.Signature(bare))


def class_lines(name, cls):
    if issubclass(cls, Exception):
        yield f"{name}: {cls.__base__.__name__}"
    elif issubclass(cls, enum.Enum):
        yield from (f"{name}.{member.name} = {member.value!r}" for member in cls)
    else:
        yield name if cls is klondike.Player else name + signature(cls)
        for member in sorted({*vars(cls), *inspect.get_annotations(cls)}):
            if not member.startswith("_"):
                value = getattr(cls, member, None)
                is_method = inspect.isfunction(value) or inspect.ismethod(value)
                yield f"{name}.{member}{signature(value) if is_method else ''}"


def python_lines():
    for name in sorted(klondike.__all__):
        value = getattr(klondike, name)
        yield from class_lines(name, value) if inspect.isclass(value) else [name + signature(value)]


def flag_lines():
    for command in sorted(COMMANDS):
        for action in command_parser(command)._actions:
            takes = "" if action.nargs == 0 else " VALUE"
            values = [f" {choice}" for choice in action.choices] if action.choices else [takes]
            for flag in action.option_strings:
                yield from (f"klondike {command} {flag}{value}" for value in values)
    for flag in re.findall(r"(?<= )/[A-Z?]+\b|/\?", original.USAGE):
        yield f"KlondikeSolver {flag}"


def key_paths(value, prefix=""):
    for item in value[:1] if isinstance(value, list) else ():
        yield from key_paths(item, prefix)
    for key, item in value.items() if isinstance(value, dict) else ():
        yield prefix + key
        yield from key_paths(item, f"{prefix}{key}.")


def printed(command):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        main(command.split())
    return output.getvalue().splitlines()


def key_lines():
    records = {f"klondike {words.split()[0]} JSON": json.loads(printed(words)[-1]) for words in JSON_COMMANDS}
    records["klondike deals CSV"] = dict.fromkeys(printed("deals 1 --workers 1 --format csv")[0].split(","))
    deal = klondike.Deal.numbered(1)
    records["solve_many columns"] = klondike.solve_many([deal], mode="any").columns
    with tempfile.TemporaryDirectory() as folder:
        study, saved = Path(folder, "study"), Path(folder, "saved")
        records["odds columns"] = klondike.odds(1, workers=1, keep=True, out=study).columns
        records["study header"], records["study line"] = map(json.loads, study.read_text().splitlines())
        klondike.save_game(klondike.Game(deal), saved)
        records["saved game"] = json.loads(saved.read_text())
    for source, record in records.items():
        yield from (f"{source}: {path}" for path in sorted(key_paths(record)))


def package_lines():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    yield from (f"{project['name']} installs {script}" for script in project["scripts"])
    yield from (f"{project['name']}[{extra}]" for extra in project["optional-dependencies"])


def interface():
    return list(dict.fromkeys([*package_lines(), *python_lines(), *flag_lines(), *key_lines()]))


def test_names_signatures_flags_and_keys_are_as_pinned():
    pinned, now = set(PINNED.read_text(encoding="utf-8").splitlines()), set(interface())
    assert not pinned - now, "users rely on these"
    assert not now - pinned, f"new, and public for ever once released: pin them as {__file__} says"


def test_importing_and_solving_load_nothing_heavy():
    code = "import sys, klondike as k; k.solve(k.Deal.numbered(1), mode='any'); print(*sys.modules)"
    folder = Path(klondike.__file__).parents[1]
    run = subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True)
    loaded = set(run.stdout.split())
    assert "klondike._solve.solver" in loaded, run.stderr
    assert not loaded & {"numpy", "rich", "loky", "argparse", "json", "dataclasses", "concurrent", "asyncio"}


def test_the_widget_without_its_extra_gives_the_install_command(monkeypatch):
    for module in ("anywidget", "ipywidgets"):
        monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(klondike.OptionError, match="pip install ipywidgets"):
        klondike.game_widget(klondike.Deal.numbered(1))


if __name__ == "__main__":
    PINNED.write_text("".join(f"{line}\n" for line in interface()), encoding="utf-8")
