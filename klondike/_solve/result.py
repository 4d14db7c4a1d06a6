"""What a search found."""

from __future__ import annotations

from enum import StrEnum

from klondike import _late
from klondike._core.shared.constants import STATUS_NAMES, STOPS
from klondike._model.deal import Deal, deck_string_of, position_of
from klondike._model.moves import Move, compact_line
from klondike._model.position import Position
from klondike._model.public import public
from klondike._model.rules import Rules
from klondike._model.values import Frozen, counted
from klondike._solve.line import decode_line


@public
class Status(StrEnum):
    MINIMAL = "minimal"
    SOLVED = "solved"
    IMPOSSIBLE = "impossible"
    UNKNOWN = "unknown"


STATUSES = {number: Status(name) for number, name in STATUS_NAMES.items()}

_LIMIT_NAMES = {
    "states": "the limit on states",
    "time": "the time limit",
    "memory": "the memory limit",
    "cancel": "request",
}


@public
class Result(Frozen):
    """The answer of `solve`. Immutable and picklable.

    `status` is "minimal" (a win, proved shortest), "solved" (a win), "impossible" (proved lost) or "unknown".
    `length` counts the win's moves and draws, and is None without a win. No win is shorter than
    `lower_bound`, which is 0 for a loss. `stopped_by` names the limit that ended the search, if one did.
    """

    status: Status
    length: int | None
    lower_bound: int
    stopped_by: _late.Literal["states", "time", "memory", "cancel"] | None
    states: int
    seconds: float
    rules: Rules
    _start: Deal | Position
    _line: bytes
    _moves: tuple[Move, ...] | None = None

    def __init__(self) -> None:
        raise TypeError("a Result comes from solve or solve_many")

    @classmethod
    def _from_search(
        cls,
        start: Deal | Position,
        rules: Rules,
        best: tuple[int, int, int, int, int, bytes],
        seconds: float,
        stopped_by: str | None = None,
    ) -> Result:
        """`best` is what an engine's method of that name returns."""
        status, length, lower_bound, stop, states, line = best
        result = object.__new__(cls)
        result.__dict__.update(
            status=STATUSES[status],
            length=None if length < 0 else length,
            lower_bound=lower_bound,
            stopped_by=stopped_by or STOPS[stop],
            states=states,
            seconds=seconds,
            rules=rules,
            _start=start,
            _line=line,
        )
        return result

    @property
    def winnable(self) -> bool | None:
        """None when a limit ended the search before it could tell."""
        return None if self.status is Status.UNKNOWN else self.status is not Status.IMPOSSIBLE

    @property
    def position(self) -> Position:
        """Where the moves start, with the rules of the search."""
        return position_of(self._start)._replace(rules=self.rules)

    @property
    def moves(self) -> tuple[Move, ...]:
        """The win. Without one, a legal line that got far, with no claim to be the best."""
        moves = self._moves
        if moves is None:
            moves = self.__dict__["_moves"] = decode_line(self._start, self.rules, self._line, self.length)
        return moves

    def compact(self) -> str:
        """The moves as one line, like `DR2 W7 F3`."""
        return compact_line(self.moves)

    def to_dict(self) -> dict[str, _late.Any]:
        """What `klondike solve --format json` prints."""
        return {
            "deck": deck_string_of(self._start),
            "position": self.position.to_dict(),
            "rules": self.rules.to_dict(),
            "status": self.status.value,
            "winnable": self.winnable,
            "length": self.length,
            "lower_bound": self.lower_bound,
            "moves": self.compact(),
            "stopped_by": self.stopped_by,
            "states": self.states,
            "seconds": self.seconds,
        }

    def _key(self) -> tuple[object, ...]:
        return self.position, self.rules, self.status, self.lower_bound, self.stopped_by, self._line

    def __repr__(self) -> str:
        shown = ("length", "lower_bound", "stopped_by", "states")
        fields = ", ".join(f"{name}={getattr(self, name)!r}" for name in shown)
        return f"Result(status={self.status.value!r}, {fields})"

    def __str__(self) -> str:
        if self.status is Status.IMPOSSIBLE:
            return "Impossible: no line wins."
        if self.length is None:
            text = "Unknown: no win found, and none ruled out."
        elif self.status is Status.MINIMAL:
            text = f"Won in {counted(self.length, 'move')}, the fewest possible."
        else:
            text = f"Won in {counted(self.length, 'move')}; no win takes fewer than {self.lower_bound}."
        return f"{text} Stopped by {_LIMIT_NAMES[self.stopped_by]}." if self.stopped_by else text
