"""Lines of play as the search engines return them.

A line is two bytes a move: a card's code, then a column counted from 0 or `HOME`. A run is named
by its lowest-lying card. (`TURN`, `DRAW`) is one draw and (`TURN`, `RECYCLE`) a turn of the waste.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import TypeVar

from klondike._core.replay import Replay
from klondike._core.shared.constants import DRAW, HOME, RECYCLE, TURN
from klondike._model.cards import MAX_PILES, SUIT_LETTERS, Card, card_code, pack
from klondike._model.deal import Deal, position_of
from klondike._model.mechanics import fits, is_won
from klondike._model.moves import FOUNDATION, HAND, STOCK, WASTE, Move, Place
from klondike._model.position import Position
from klondike._model.rules import Rules

_PLACES: tuple[Place, ...] = (*range(1, MAX_PILES + 1), WASTE, STOCK, HAND, FOUNDATION)

Key = TypeVar("Key")
Value = TypeVar("Value")


class Known(dict[Key, Value]):
    """Making a `Move` or its words costs far more than playing it, and there are few different ones."""

    def __init__(self, make: Callable[[Key], Value]) -> None:
        self._make = make

    def __missing__(self, key: Key) -> Value:
        return self.setdefault(key, self._make(key))


def move_of(cards: tuple[Card, ...], key: int) -> Move:
    """The move that `key_of`, in replay.pyx, has packed."""
    target, source, count = _PLACES[key >> 7 & 15], _PLACES[key >> 11 & 15], key >> 16
    if STOCK in (source, target):
        return Move("draw" if source == STOCK else "recycle", count=count)
    return Move("move", cards[key & 127], source, target, count, bool(key >> 15 & 1))


@lru_cache(maxsize=64)
def _moves(ranks: int, suits: int) -> Known[int, Move]:
    return Known(partial(move_of, pack(ranks, suits)))


@lru_cache(maxsize=64)
def _fitting(ranks: int, suits: int, rules: Rules) -> tuple[dict[Card, int], bytes]:
    cards = pack(ranks, suits)
    fitting = bytes(fits(card, below, ranks, rules) for below in (*cards, None) for card in cards)
    return {card: code for code, card in enumerate(cards)}, fitting


def replayed(start: Deal | Position, rules: Rules, line: bytes) -> Replay:
    """The line, with each move checked to be legal."""
    return Replay(position_of(start), rules, *_fitting(start.ranks, start.suits, rules), line)


def checked(start: Deal | Position, rules: Rules, line: bytes, length: int | None) -> Replay:
    """The line, also checked to win in `length` moves; or, if that is None, not to win."""
    replay = replayed(start, rules, line)
    end = position_of(start)._replace(foundations=replay.foundations)
    won_in = replay.length if is_won(end, rules) else None
    if won_in != length:
        claim, truth = ("no win" if each is None else f"a win of length {each}" for each in (length, won_in))
        raise RuntimeError(f"the search claimed {claim}, but its line is {truth}")
    return replay


def replay_line(
    start: Deal | Position, rules: Rules, line: bytes
) -> tuple[tuple[Move, ...], tuple[int, ...]]:
    """The moves of a `replayed` line, and the foundations that they lead to."""
    replay = replayed(start, rules, line)
    return tuple(replay.moves(_moves(start.ranks, start.suits))), replay.foundations


def decode_line(start: Deal | Position, rules: Rules, line: bytes, length: int | None) -> tuple[Move, ...]:
    """The moves of a `checked` line."""
    return tuple(checked(start, rules, line, length).moves(_moves(start.ranks, start.suits)))


def write_line(start: Deal | Position, rules: Rules, line: bytes, length: int | None) -> str:
    """The same line in the compact notation. Going by way of its moves takes far longer."""
    return checked(start, rules, line, length).compact(pack(start.ranks, start.suits), SUIT_LETTERS.encode())


def encode_line(moves: Iterable[Move], ranks: int) -> bytes:
    line = bytearray()
    for move in moves:
        if move.card is None:
            line += bytes((TURN, RECYCLE if move.kind == "recycle" else DRAW))
        else:
            target = move.target - 1 if isinstance(move.target, int) else HOME
            line += bytes((card_code(move.card, ranks), target))
    return bytes(line)
