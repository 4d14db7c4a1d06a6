"""Saved games: the start, the moves, and the unknown cards that were named on the way."""

import json
import os
from pathlib import Path
from typing import Any

from klondike._model.cards import Card
from klondike._model.errors import FormatError, KlondikeError
from klondike._model.game import Game
from klondike._model.mechanics import after
from klondike._model.position import Pile, Position
from klondike._model.values import shown

_FORMAT = "klondike-game"
_VERSION = 1
_LARGEST = 2**20  # Bytes: room for some 100,000 moves.


def save_game(game: Game, path: str | os.PathLike[str]) -> None:
    """Write `game` with its history. An earlier save is replaced at one stroke; any other file is refused."""
    path = Path(path)
    if path.exists():
        try:
            _read(path)
        except FormatError as error:
            raise FormatError(f"{error}; it was left as it is") from None
    moves, named = [move.compact() for move in game.history], _named_cards(game)
    text = json.dumps(
        {
            "format": _FORMAT,
            "version": _VERSION,
            "start": game.start.to_dict(),
            "moves": moves,
            "named": named,
        }
    )
    if len(text) >= _LARGEST:
        raise FormatError(f"a game of {len(moves)} moves is too long to save")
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
        game = Game(Position.from_dict(data.get("start")))
        named = _texts(data, "named")
        for move in _texts(data, "moves"):
            game.push(move)
            while named and game.awaiting:
                game.reveal(named.pop(0))
        if named:
            raise FormatError(f"{shown(named[0])} is named, but never turned up")
    except KlondikeError as error:
        raise type(error)(f"{path}: {error}") from None
    return game


def _read(path: Path) -> dict[str, Any]:
    data = None
    if path.is_file() or not path.exists():
        with path.open("rb") as file:
            content = file.read(_LARGEST)
        try:
            data = json.loads(content)
        except (ValueError, RecursionError):
            data = None
    if not isinstance(data, dict) or data.get("format") != _FORMAT:
        raise FormatError(f"{path} is not a saved game")
    if data.get("version") != _VERSION:
        raise FormatError(
            f"{path} is a saved game of version {shown(data.get('version'))}; this release reads {_VERSION}"
        )
    return data


def _texts(data: dict[str, Any], key: str) -> list[str]:
    items = data.get(key)
    if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        raise FormatError(f"{key!r} must be a list of text, not {shown(items)}")
    return items


def _named_cards(game: Game) -> list[Card]:
    """The cards given to `Game.reveal` since the first move, in that order."""
    game = game.copy()
    named: list[Card] = []
    while game.history:
        known = game.position
        move = game.pop()
        pairs = zip(_in_order(after(game.position, move)), _in_order(known), strict=True)
        named[:0] = [card for before, card in pairs if card and not before]
    return named


def _in_order(position: Position) -> Pile:
    return (*(card for column in position.tableau for card in column), *position.waste, *position.stock[::-1])
