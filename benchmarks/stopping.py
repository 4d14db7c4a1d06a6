"""How soon a large search answers `cancel`, and how closely it keeps to `memory_limit`. Needs Linux."""

import resource
import threading
import time

from klondike import Deal, solve

HARD = Deal.numbered(34565, "ksolve")
MEMORY_LIMIT = 64  # MiB


def peak_mebibytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**10


def delay_after(seconds: float, threads: int) -> float:
    cancel = threading.Event()
    began = time.perf_counter()
    threading.Timer(seconds, cancel.set).start()
    assert solve(HARD, cancel=cancel, threads=threads).stopped_by == "cancel"
    return time.perf_counter() - began - seconds


def main() -> None:
    before = peak_mebibytes()
    stopped_by = solve(HARD, memory_limit=MEMORY_LIMIT * 2**20).stopped_by
    growth = peak_mebibytes() - before
    print(f"A limit of {MEMORY_LIMIT} MiB: stopped by {stopped_by}, {growth:.0f} MiB more at peak")
    delays = [delay_after(seconds, threads) for seconds in (0.05, 0.1, 0.3, 0.6, 1, 2) for threads in (1, 2)]
    print(f"Cancelling {len(delays)} searches took at most {1000 * max(delays):.0f} ms")


if __name__ == "__main__":
    main()
