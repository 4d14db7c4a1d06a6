"""A saved game's JSON object: the start, the moves, and the unknown cards that were named on the way."""

from typing import Any

from klondike._model.cards import Card
from klondike._model.errors import FormatError
from klondike._model.game import Game
from klondike._model.mechanics import after
from klondike._model.position import Pile, Position
from klondike._model.values import shown

_FORMAT = "klondike-game"
_VERSION = 1


def game_to_dict(game: Game) -> dict[str, Any]:
    return {
        "format": _FORMAT,
        "version": _VERSION,
        "start": game.start.to_dict(),
        "moves": [move.compact() for move in game.history],
        "named": _named_cards(game),
    }


def checked_object(data: object, name: str = "this") -> dict[str, Any]:
    """`data`, if it is a saved game of a version that we read. The message calls it `name`."""
    if not isinstance(data, dict) or data.get("format") != _FORMAT:
        raise FormatError(f"{name} is not a saved game")
    if data.get("version") != _VERSION:
        raise FormatError(
            f"{name} is a saved game of version {shown(data.get('version'))}; this release reads {_VERSION}"
        )
    return data


def game_from_dict(saved: object) -> Game:
    """The inverse of `game_to_dict`."""
    data = checked_object(saved)
    game = Game(Position.from_dict(data.get("start")))
    named = list(_texts(data, "named"))
    for move in _texts(data, "moves"):
        game.push(move)
        while named and game.awaiting:
            game.reveal(named.pop(0))
    if named:
        raise FormatError(f"{shown(named[0])} is named, but never turned up")
    return game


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
