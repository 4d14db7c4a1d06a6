"""A line of play as numbered steps in words, to follow at the table."""

from functools import lru_cache, partial
from itertools import chain, count

from klondike._core.replay import Replay
from klondike._core.shared.constants import RECYCLE
from klondike._model.cards import Card, pack
from klondike._model.position import Position
from klondike._solve.line import Known, move_of


def _times(number: int) -> str:
    return {1: "once", 2: "twice"}.get(number, f"{number} times")


def _opening(turns: bytes) -> str:
    """`turns` is the part of a line that has the draws and the turns of the waste before a move."""
    clauses = []
    for draws in turns[1::2].split(bytes([RECYCLE])):
        clauses += [f"draw {_times(len(draws))}"] * bool(draws) + ["turn the waste over"]
    return ", ".join([*clauses[:-1], "then move" if turns else "move"]).capitalize()


def _words(cards: tuple[Card, ...], key: int) -> str:
    return str(move_of(cards, key)).removeprefix("Move")


def _ending(cards: tuple[Card, ...], key: int) -> str:
    onto, turned, goes_home = key.to_bytes(3, "little")
    place = "" if goes_home else f", on {cards[onto - 1]}" if onto else ", which is empty"
    return f"{place}. Turn up {cards[turned - 1]}." if turned else f"{place}."


@lru_cache(maxsize=64)
def _tables(ranks: int, suits: int) -> tuple[Known[bytes, str], Known[int, str], Known[int, str]]:
    cards = pack(ranks, suits)
    return Known(_opening), Known(partial(_words, cards)), Known(partial(_ending, cards))


_LABELS = Known("\n{:3}. ".format)


def numbered_steps(start: Position, replay: Replay) -> str:
    """A step is a card's move with the draws before it: Draw twice, then move 7H to column 3, on 8S."""
    parts = replay.steps(*_tables(start.ranks, start.suits))
    return "".join(chain.from_iterable(zip(map(_LABELS.__getitem__, count(1)), *parts, strict=False)))[1:]
