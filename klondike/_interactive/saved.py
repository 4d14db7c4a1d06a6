"""Saved games, as files."""

import json
import os
from pathlib import Path
from typing import Any

from klondike._formats.saved_game import checked_object, game_from_dict, game_to_dict
from klondike._model.errors import FormatError, KlondikeError
from klondike._model.game import Game

_LARGEST = 2**20  # Bytes: room for some 100,000 moves.


def save_game(game: Game, path: str | os.PathLike[str]) -> None:
    """Write `game` with its history. An earlier save is replaced at one stroke; any other file is refused."""
    path = Path(path)
    if path.exists():
        try:
            _read(path)
        except FormatError as error:
            raise FormatError(f"{error}; it was left as it is") from None
    text = json.dumps(game_to_dict(game))
    if len(text) >= _LARGEST:
        raise FormatError(f"a game of {len(game.history)} moves is too long to save")
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}")
    try:
        with draft.open("x", encoding="utf-8") as file:
            file.write(text + "\n")
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        if draft.exists():
            draft.unlink()


def load_game(path: str | os.PathLike[str]) -> Game:
    """The game that `save_game` wrote, with its rules and its history."""
    data = _read(Path(path))
    try:
        return game_from_dict(data)
    except KlondikeError as error:
        raise type(error)(f"{path}: {error}") from None


def _read(path: Path) -> dict[str, Any]:
    data = None
    if path.is_file() or not path.exists():
        with path.open("rb") as file:
            content = file.read(_LARGEST)
        try:
            data = json.loads(content)
        except (ValueError, RecursionError):
            data = None
    return checked_object(data, str(path))
