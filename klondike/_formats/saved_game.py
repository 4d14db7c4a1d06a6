"""A saved game's JSON object: the start, the moves, and the unknown cards that were named on the way."""

from typing import Any

from klondike._model.cards import Card
from klondike._model.errors import FormatError
from klondike._model.game import Game
from klondike._model.position import Position
from klondike._model.values import flag, shown

_FORMAT = "klondike-game"
_VERSIONS = (1, 2)


def game_to_dict(game: Game) -> dict[str, Any]:
    """Version 1, which every release reads, unless that would lose a card that was seen."""
    data = {
        "format": _FORMAT,
        "version": 1,
        "start": game.start.to_dict(),
        "moves": [move.compact() for move in game.history],
        "named": [card for cards in game._named() for card in cards],
    }
    if game._unseen is not None:
        data["remember"] = True
        reopened = game_from_dict(data)
        if (reopened._unseen, reopened._is_view) != (game._unseen, game._is_view):
            data |= {"version": 2, "unseen": sorted(map(str, game._unseen))}
    return data


def checked_object(data: object, name: str = "this") -> dict[str, Any]:
    """`data`, if it is a saved game of a version that we read. The message calls it `name`."""
    if not isinstance(data, dict) or data.get("format") != _FORMAT:
        raise FormatError(f"{name} is not a saved game")
    if data.get("version") not in _VERSIONS:
        raise FormatError(
            f"{name} is a saved game of version {shown(data.get('version'))}; this release reads 1 and 2"
        )
    return data


def game_from_dict(saved: object) -> Game:
    """The inverse of `game_to_dict`."""
    data = checked_object(saved)
    game = Game(Position.from_dict(data.get("start")), remember=flag("remember", data.get("remember", False)))
    if data["version"] == 2:
        _recall(game, frozenset(map(Card, _texts(data, "unseen"))))
    named = list(_texts(data, "named"))
    for move in _texts(data, "moves"):
        game.push(move)
        while named and game.awaiting:
            game.reveal(named.pop(0))
    if named:
        raise FormatError(f"{shown(named[0])} is named, but never turned up")
    return game


def _recall(game: Game, unseen: frozenset[Card]) -> None:
    if game._unseen is None:
        raise FormatError("a saved game of version 2 must have 'remember': true")
    if stray := unseen - game._unseen:
        raise FormatError(f"{min(stray)} is listed as unseen, but is not a hidden card of the start")
    game._unseen, game._is_view = unseen, not unseen


def _texts(data: dict[str, Any], key: str) -> list[str]:
    items = data.get(key)
    if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        raise FormatError(f"{key!r} must be a list of text, not {shown(items)}")
    return items
