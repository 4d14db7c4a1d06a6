"""One set of limits, for a question that may take several searches."""

from __future__ import annotations

from time import perf_counter

from klondike import _late
from klondike._core.protocol import Search
from klondike._core.shared.constants import STOP_ALLOCATION, STOPS
from klondike._model.moves import Move
from klondike._model.position import Position
from klondike._solve.result import STATUSES, Result, Status
from klondike._solve.solver import _run, check_cancel, check_count_limit, check_time_limit, solve


class Limits:
    """The searches share the states and the time. Each frees its memory, so each may take all of that."""

    def __init__(
        self,
        max_states: int | None,
        time_limit: float | None,
        memory_limit: int | None,
        cancel: _late.Event | None,
    ) -> None:
        self._began = perf_counter()
        self._most_states = check_count_limit("max_states", max_states)
        self.most_bytes = check_count_limit("memory_limit", memory_limit)
        self._deadline = self._began + check_time_limit(time_limit)
        check_cancel(cancel)
        self._cancel = cancel
        self.states = 0

    @property
    def seconds(self) -> float:
        return perf_counter() - self._began

    def interruption(self) -> str | None:
        """What has stopped the question from outside, if anything has."""
        if self._cancel is not None and self._cancel.is_set():
            return "cancel"
        return "time" if perf_counter() >= self._deadline else None

    def states_are_spent(self) -> bool:
        return 0 < self._most_states <= self.states

    def states_for(self, cap: int | None = None) -> int:
        """The next search's limit on states as the core takes it, with 0 for none."""
        left = self._most_states and max(1, self._most_states - self.states)
        return min(filter(None, (left, cap)), default=0)

    def solve(self, position: Position, mode: str, cap: int | None) -> Result:
        """Solve with what is left of the limits, and in at most `cap` states."""
        result = solve(
            position,
            mode=mode,
            max_states=self.states_for(cap) or None,
            time_limit=max(0, self._deadline - perf_counter()),
            memory_limit=self.most_bytes or None,
            cancel=self._cancel,
        )
        self.states += result.states
        return result

    def search(self, position: Position, cap: int | None = None) -> Result:
        """Look for any win."""
        return self.solve(position, "any", cap)

    def finish(self, search: Search) -> tuple[Status, int, int, bytes, str | None]:
        """Run a search that has begun: its status, length or score, bound and line, and what stopped it."""
        stopped_by = _run(search, self.most_bytes, self._deadline, self._cancel, None)
        status, value, bound, stop, states, line = search.best()
        self.states += states
        if stop == STOP_ALLOCATION:
            raise MemoryError(
                f"the system refused memory after {self.states:,} states; memory_limit avoids this"
            )
        return STATUSES[status], value, bound, line, stopped_by or STOPS[stop]


class Clock(Limits):
    """The limits of advice: only the time is shared, and each search has a cap of its own."""

    def __init__(self, time_limit: float | None, cancel: _late.Event | None) -> None:
        super().__init__(None, time_limit, None, cancel)

    def is_up(self) -> bool:
        return self.interruption() is not None

    def winnable(self, position: Position, cap: int) -> bool | None:
        return None if self.is_up() else self.search(position, cap).winnable

    def short_win(self, position: Position, cap: int) -> tuple[Move, ...]:
        """The shortest win found within the limits, or no moves."""
        result = self.solve(position, "fast", cap)
        if result.winnable is None:
            result = self.search(position, cap)
        return result.moves if result.winnable else ()
