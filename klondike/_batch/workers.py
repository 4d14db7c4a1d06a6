"""Where batches run: in the caller, on threads or processes of our own, or on the caller's executor."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from klondike._model.errors import OptionError
from klondike._model.values import shown, whole_number
from klondike._solve.memory import available_memory

MAX_WORKERS = 4096
WAKE_SECONDS = 0.1  # How long a wait lasts: on Windows, Ctrl-C does not end one.
_IDLE_SECONDS = 10  # Then a process of ours ends by itself, so that a killed caller leaves none behind.


def core_count() -> int:
    """The cores that this process may use, within its affinity and its container's quota."""
    from loky import cpu_count  # type: ignore[import-untyped]

    return int(cpu_count())


@dataclass(frozen=True)
class Seat:
    """What a batch knows of the place where it runs."""

    crowd: int | None  # How many batches share the machine's memory. None is one for each of its cores.
    stop: threading.Event | None = None  # Set when nobody waits for the answer any more.

    @property
    def alone(self) -> bool:
        return self.crowd == 1

    @property
    def stopped(self) -> bool:
        return self.stop is not None and self.stop.is_set()

    def memory_share(self) -> int:
        return max(1, available_memory() // (self.crowd or core_count()))


@contextmanager
def start_threads(count: int) -> Iterator[tuple[Executor | None, int]]:
    """A pool with all its threads running, and their number: fewer, or no pool, if the system refuses."""
    while count:
        with ThreadPoolExecutor(count, "klondike") as pool:
            all_started = threading.Event()
            try:
                for _ in range(count):
                    pool.submit(all_started.wait)
            except RuntimeError:
                count //= 2
                continue
            finally:
                all_started.set()
            yield pool, count
            return
    yield None, 1


@dataclass(frozen=True)
class Crew:
    executor: Executor | None  # None works in the calling thread.
    seat: Seat
    size: Callable[[], int] = field(default=lambda: 1)  # A cluster may grow and shrink.
    batch_seconds: float = 0.05  # Long enough to hide the cost of handing a batch over.


def check_workers(workers: int | None, executor: Any) -> int | None:
    if not (executor is None or hasattr(executor, "submit")):
        raise OptionError(
            f"executor must be a concurrent.futures.Executor or a Dask client, not {shown(executor)}"
        )
    return None if workers is None else whole_number("workers", workers, 1, MAX_WORKERS)


@contextmanager
def hire(workers: int | None, executor: Any, holds_gil: bool) -> Iterator[Crew]:
    """Searches release the GIL, so threads serve them. Work that holds it gets processes."""
    if executor is not None:
        yield _borrow(workers, executor)
        return
    count = workers or core_count()
    if count == 1:
        yield Crew(None, Seat(1))
    elif holds_gil:
        # Unlike the standard pool, loky sends classes defined in a notebook, and needs no main guard.
        from loky import ProcessPoolExecutor

        processes = ProcessPoolExecutor(count, timeout=_IDLE_SECONDS, initializer=_leave_ctrl_c_to_the_caller)
        try:
            yield Crew(processes, Seat(count), lambda: count)
        finally:
            processes.shutdown(kill_workers=True)
    else:
        stop = threading.Event()
        with ThreadPoolExecutor(count, "klondike") as threads:
            try:
                yield Crew(threads, Seat(count, stop), lambda: count)
            finally:
                stop.set()


def _leave_ctrl_c_to_the_caller() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _borrow(workers: int | None, executor: Any) -> Crew:
    if hasattr(executor, "get_executor"):
        # Dask runs a lost worker's batches again elsewhere.
        return Crew(
            executor.get_executor(pure=False),
            Seat(None),
            lambda: workers or sum(executor.nthreads().values()) or 1,
            batch_seconds=0.5,
        )
    count = workers or getattr(executor, "_max_workers", None) or os.cpu_count() or 1
    return Crew(executor, Seat(None), lambda: count, batch_seconds=0.2)
