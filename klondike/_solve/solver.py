"""`solve`: check the options, then drive an engine in slices short enough to stop at once."""

from __future__ import annotations

from collections.abc import Callable
from time import perf_counter

from klondike import _late
from klondike._core import engine_for
from klondike._core.shared.constants import MODES, STOP_ALLOCATION, STOPS
from klondike._model.deal import Deal
from klondike._model.errors import OptionError
from klondike._model.game import What
from klondike._model.rules import INHERIT, Inherit
from klondike._model.start import resolve_known
from klondike._model.values import shown, whole_number
from klondike._solve.encoding import encode_deal, encode_position
from klondike._solve.result import Result

TYPE_CHECKING = False
if TYPE_CHECKING:
    from klondike._core.protocol import Search

MAX_THREADS = 256
_NO_LIMIT = 2**60  # A limit this large is never reached, and still fits the core's counters.
_FOREVER = float("inf")
# Python sees Ctrl-C and `cancel` between slices. Taking the GIL more often would slow a search that
# runs beside a busy thread.
_SLICE = 0.02
_MEMORY_CHECK_INTERVAL = 0.25

# Idle search contexts by engine. Each is small, and reusing one spares an easy deal its set-up.
_idle: dict[type[Search], list[Search]] = {}


def check_mode(mode: object) -> int:
    if not isinstance(mode, str) or mode not in MODES:
        raise OptionError(f"mode must be 'minimal', 'fast' or 'any', not {shown(mode)}")
    return MODES[mode]


def check_count_limit(name: str, limit: object) -> int:
    """A limit on states or bytes as the core takes it, with 0 for none."""
    return 0 if limit is None else min(whole_number(name, limit, 1), _NO_LIMIT)


def check_time_limit(limit: object) -> float:
    if limit is None:
        return _FOREVER
    from numbers import Real

    if isinstance(limit, bool) or not isinstance(limit, Real) or limit < 0 or limit != limit:
        raise OptionError(f"time_limit must be a number of seconds, 0 or more, not {shown(limit)}")
    return float(limit) if limit < _NO_LIMIT else _FOREVER


def check_cancel(cancel: object) -> None:
    if cancel is not None and not callable(getattr(cancel, "is_set", None)):
        raise OptionError(f"cancel must be a threading.Event, not {shown(cancel)}")


def solve(
    what: What,
    *,
    draw: int | Inherit = INHERIT,
    passes: int | Inherit | None = INHERIT,
    worry_back: bool | Inherit = INHERIT,
    deck_in_hand: bool | Inherit = INHERIT,
    mode: str = "minimal",
    max_states: int | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    threads: int = 1,
    progress: Callable[[Result], object] | None = None,
    cancel: _late.Event | None = None,
) -> Result:
    """Prove a deal or position won or lost, and find its shortest win.

    `what` is a deck string, board text, `Deal`, `Position` or `Game`. Rules that are left out are those that
    it carries, or else draw 1 with unlimited passes and worrying back.

    `mode` is "minimal" (shortest, proved), "fast" (short, unproved) or "any" (the first win found). Every
    mode calls a deal impossible only with a proof. A search that reaches a limit (states stored, seconds or
    bytes), or whose `cancel` event is set, returns the best true answer so far. `progress` is called with
    the first win, each shorter one, and each rise of the lower bound. `threads` share the proof of one deal.
    """
    began = perf_counter()
    start, rules = resolve_known(what, draw, passes, worry_back, deck_in_hand)
    mode_number = check_mode(mode)
    most_states = check_count_limit("max_states", max_states)
    most_bytes = check_count_limit("memory_limit", memory_limit)
    deadline = began + check_time_limit(time_limit)
    if threads.__class__ is not int or threads != 1:
        threads = whole_number("threads", threads, 1, MAX_THREADS)
    check_cancel(cancel)
    if progress is not None and not callable(progress):
        raise OptionError(f"progress must be a function that takes a Result, not {shown(progress)}")

    encoded = encode_deal(start, rules) if isinstance(start, Deal) else encode_position(start, rules)
    engine = engine_for(start.piles, start.ranks, start.suits)
    idle = _idle.setdefault(engine, [])
    try:
        search = idle.pop()
    except IndexError:
        search = engine()

    def result(stopped_by: str | None) -> Result:
        best = search.best()
        if best[3] == STOP_ALLOCATION:
            raise MemoryError(f"the system refused memory after {best[4]:,} states; memory_limit avoids this")
        return Result._from_search(start, rules, best, perf_counter() - began, stopped_by)

    try:
        search.begin(encoded, mode_number, most_states, most_bytes, threads, 0)
        report = None if progress is None else _Reporter(result, progress)
        return result(_run(search, most_bytes, deadline, cancel, report))
    finally:
        search.release()
        idle.append(search)


class _Reporter:
    """Passes on a result only when it is news."""

    def __init__(self, result: Callable[[None], Result], progress: Callable[[Result], object]) -> None:
        self._result, self._progress = result, progress
        self._last = self._gist(result(None))

    @staticmethod
    def _gist(result: Result) -> tuple[object, ...]:
        return result.status, result.length, result.lower_bound

    def __call__(self) -> None:
        result = self._result(None)
        if self._gist(result) != self._last:
            self._last = self._gist(result)
            self._progress(result)


def _run(
    search: Search, most_bytes: int, deadline: float, cancel: _late.Event | None, report: _Reporter | None
) -> str | None:
    """Advance the search to its end, or until the clock or the caller stops it."""
    now, asked = perf_counter(), most_bytes
    memory_check = now + _SLICE / 2  # Asking the system takes longer than an easy deal.
    while True:
        if cancel is not None and cancel.is_set():
            return "cancel"
        if now >= deadline:
            return "time"
        if now >= memory_check:
            from klondike._solve.memory import available_memory

            # Only ever lowered: pages that the search holds but has not touched still look available.
            most_bytes = min(most_bytes or _NO_LIMIT, search.memory_used() + available_memory())
            search.set_memory_limit(most_bytes)
            memory_check = now + _MEMORY_CHECK_INTERVAL
        ended = search.advance(min(_SLICE, deadline - now))
        if report is not None:
            report()
        if ended:
            if most_bytes < asked and STOPS[search.best()[3]] == "memory":
                from klondike._solve.memory import warn_of_shortage

                warn_of_shortage(asked, most_bytes)
            return None
        now = perf_counter()
