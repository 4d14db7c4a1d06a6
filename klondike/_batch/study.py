"""A study on disk: a header, then a line for each deal in order, appended as the answers come."""

import json
import os
import sys
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from io import FileIO
from typing import Any, NamedTuple

from klondike._model.errors import FormatError, OptionError
from klondike._model.rules import DEFAULT_RULES

FORMAT = 1
OUTCOMES = ("win", "loss", "unknown")
_KIND = "klondike study"
_LONGEST_LINE = 1 << 16
# What a header that is older than a rule or option is taken to say of it. Add each new option here.
_ASSUMED = {**DEFAULT_RULES.to_dict(), "player": None, "peek": False}
_locked: set[FileIO] = set()


class Outcome(NamedTuple):
    outcome: str
    length: int  # Of the win that was found or played, or -1.
    states: int  # 0 for a player.


class Study:
    """An open study file, which no one else is writing. Read all of `recorded` before the first `append`."""

    def __init__(self, file: FileIO, name: str, settings: dict[str, Any]) -> None:
        self._file, self._name, self._settings = file, name, settings
        self._header = json.dumps({"kind": _KIND, "format": FORMAT, **settings}).encode() + b"\n"
        self._count = 0
        self._sound_bytes: int | None = 0  # Where the whole lines end, until the file is cut there.

    def recorded(self) -> Generator[Outcome, None, None]:
        """The verdicts on deals 0, 1, 2 and so on. A last line that was cut short is left out."""
        self._file.seek(0)
        with open(self._file.fileno(), "rb", closefd=False) as reader:
            line = reader.readline(_LONGEST_LINE)
            if line != self._header and self._header.startswith(line):
                return
            self._check_header(line)
            if not line.endswith(b"\n"):
                return
            self._sound_bytes = reader.tell()
            while line := reader.readline(_LONGEST_LINE):
                verdict = self._read_verdict(line)
                if verdict is None:
                    if reader.read(_LONGEST_LINE).strip() or reader.read(1):
                        raise FormatError(
                            f"{self._name}, line {self._count + 2}: expected the record of deal "
                            f"{self._count}; delete the file from this line on to resume"
                        )
                    return
                self._count += 1
                self._sound_bytes += len(line)
                yield verdict

    def _check_header(self, line: bytes) -> None:
        header = _read_object(line)
        if header.get("kind") != _KIND:
            raise FormatError(f"{self._name} exists and is not a klondike study; name another file")
        if header.get("format") != FORMAT:
            raise FormatError(
                f"{self._name} has format {header.get('format')}; this release reads format {FORMAT}"
            )
        theirs = _ASSUMED | _flattened(header)
        clashes = [
            f"{name}={theirs.get(name)}, not {value}"
            for name, value in _flattened(self._settings).items()
            if theirs.get(name) != value
        ]
        if clashes:
            raise OptionError(f"{self._name} is a study with {'; '.join(clashes)}; name another file")

    def _read_verdict(self, line: bytes) -> Outcome | None:
        record = _read_object(line)
        index, length, states = (record.get(key) for key in ("index", "length", "states"))
        if not line.endswith(b"\n") or index != self._count or record.get("outcome") not in OUTCOMES:
            return None
        if not (isinstance(states, int) and isinstance(length, int | None)):
            return None
        return Outcome(record["outcome"], -1 if length is None else length, states)

    def append(self, verdicts: list[Outcome]) -> None:
        text = "".join(
            f'{{"index": {index}, "outcome": "{outcome}", '
            f'"length": {"null" if length < 0 else length}, "states": {states}}}\n'
            for index, (outcome, length, states) in enumerate(verdicts, self._count)
        )
        data = memoryview((self._header if self._sound_bytes == 0 else b"") + text.encode())
        try:
            if self._sound_bytes is not None:
                self._file.truncate(self._sound_bytes)
                self._sound_bytes = None
            while data:
                data = data[self._file.write(data) :]
        except OSError as error:
            error.filename = self._name
            raise
        self._count += len(verdicts)


@contextmanager
def open_study(path: str | os.PathLike[str], settings: dict[str, Any]) -> Iterator[Study]:
    name = os.fspath(path)
    if os.path.exists(name) and not os.path.isfile(name):
        raise OptionError(f"{name} is not a regular file, so it cannot hold a study")
    with FileIO(name, "a+") as file:
        try:
            _lock(file)
        except (BlockingIOError, PermissionError):
            raise OptionError(f"{name} is being written by another run") from None
        _locked.add(file)
        try:
            yield Study(file, name, settings)
        finally:
            _locked.remove(file)


def _drop_inherited_locks() -> None:
    """A forked worker would otherwise keep a study locked for as long as it lives."""
    for file in _locked:
        file.close()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_drop_inherited_locks)


def _lock(file: FileIO) -> None:
    """The system drops the lock when the file closes, however its process ends."""
    if sys.platform == "win32":
        import msvcrt

        file.seek(2**31 - 2)  # A locked byte cannot be read by others, so take one far from the start.
        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _read_object(line: bytes) -> dict[str, Any]:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def _flattened(settings: dict[str, Any]) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in settings.items():
        flat.update(value if isinstance(value, dict) else {name: value})
    return flat
