"""One time limit and `cancel` for all of a call's searches."""

from math import inf
from threading import Event
from time import monotonic

from klondike._model.moves import Move
from klondike._model.position import Position
from klondike._solve.result import Result
from klondike._solve.solver import check_cancel, check_time_limit, solve


class Clock:
    def __init__(self, time_limit: float | None, cancel: Event | None) -> None:
        check_cancel(cancel)
        self._deadline = monotonic() + check_time_limit(time_limit)
        self._cancel = cancel

    def is_up(self) -> bool:
        return monotonic() >= self._deadline or (self._cancel is not None and self._cancel.is_set())

    def solve(self, position: Position, mode: str, max_states: int) -> Result:
        left = None if self._deadline == inf else max(self._deadline - monotonic(), 0)
        return solve(position, mode=mode, max_states=max_states, time_limit=left, cancel=self._cancel)

    def winnable(self, position: Position, max_states: int) -> bool | None:
        return None if self.is_up() else self.solve(position, "any", max_states).winnable

    def short_win(self, position: Position, max_states: int) -> tuple[Move, ...]:
        """The shortest win found within the limits, or no moves."""
        result = self.solve(position, "fast", max_states)
        if result.winnable is None:
            result = self.solve(position, "any", max_states)
        return result.moves if result.winnable else ()
