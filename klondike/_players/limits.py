"""One set of limits, for a question that may take several searches."""

from threading import Event
from time import perf_counter

from klondike._model.position import Position
from klondike._solve.result import Result
from klondike._solve.solver import check_cancel, check_count_limit, check_time_limit, solve


class Limits:
    """The searches share the states and the time. Each frees its memory, so each may take all of that."""

    def __init__(
        self, max_states: int | None, time_limit: float | None, memory_limit: int | None, cancel: Event | None
    ) -> None:
        check_cancel(cancel)
        self._most_states = check_count_limit("max_states", max_states)
        self._memory_limit = check_count_limit("memory_limit", memory_limit) or None
        self._time_limit = check_time_limit(time_limit)
        self._cancel = cancel
        self._began = perf_counter()
        self.states = 0

    @property
    def seconds(self) -> float:
        return perf_counter() - self._began

    def search(self, position: Position, cap: int | None = None) -> Result:
        """Look for any win, with what is left of the limits, and in at most `cap` states."""
        left = max(1, self._most_states - self.states) if self._most_states else None
        result = solve(
            position,
            mode="any",
            max_states=min(filter(None, (left, cap)), default=None),
            time_limit=max(0, self._time_limit - self.seconds),
            memory_limit=self._memory_limit,
            cancel=self._cancel,
        )
        self.states += result.states
        return result
