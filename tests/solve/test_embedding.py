"""Both engines inside a long-running program: memory, threads, child processes and failures."""

import multiprocessing
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

import pytest

import klondike
from klondike import Deal, Game, KlondikeError, solve


class Deals(NamedTuple):
    tiny: dict  # A shape that is solved in microseconds.
    small: dict  # One that takes milliseconds.
    hard: Deal  # A win comes early, and the proof takes millions of states.


DEALS = {
    "tuned": Deals(
        {"piles": 2, "ranks": 3, "suits": 2},
        {"piles": 5, "ranks": 8, "suits": 4},
        Deal.shuffled(41, piles=5, ranks=13, suits=4),
    ),
    "general": Deals(
        {"piles": 2, "ranks": 2, "suits": 5},
        {"piles": 4, "ranks": 4, "suits": 5},
        Deal.shuffled(0, piles=5, ranks=10, suits=6),
    ),
}
MEGABYTE = 2**20

pytestmark = pytest.mark.parametrize("engine", DEALS)
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


class HostError(Exception):
    pass


def fail(_result):
    raise HostError


def memory(field):
    """A size from this process's status, in bytes."""
    words = Path("/proc/self/status").read_text().split()
    return int(words[words.index(f"{field}:") + 1]) * 1024


def alone(scenario, engine):
    """Run a function of this module in a fresh process, whose memory and fate are its own."""
    folders = [str(Path(klondike.__file__).parents[1]), *map(str, Path(__file__).parents[:2])]
    code = (
        f"import sys; sys.path[:0] = {folders!r}; import {__name__} as m; m.{scenario.__name__}({engine!r})"
    )
    child = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=600)
    assert child.returncode == 0 and not child.stderr, child.stderr


def gist(engine, index, threads=1):
    result = solve(Deal.shuffled(7, index=index, **DEALS[engine].small), draw=1 + index % 3, threads=threads)
    return result.status, result.length


def check_win(result):
    game = Game(result.position)
    for move in result.moves:
        game.push(move)
    assert game.is_won == bool(result.winnable)


def solve_for_a_long_time(engine):
    deals = [Deal.shuffled(5, index=i, **DEALS[engine].tiny) for i in range(97)]
    cancelled = threading.Event()
    cancelled.set()
    ways = [
        *({"mode": mode} for mode in ("minimal", "fast", "any")),
        *({"cancel": cancelled}, {"max_states": 2}, {"memory_limit": 1}, {"time_limit": 0}),
        *({"progress": fail}, {"draw": 0}, {"mode": "any", "draw": 3}),
    ]
    endings = set()

    def solve_each_way(count):
        for i in range(count):
            try:
                endings.add(solve(deals[i % len(deals)], **ways[i % len(ways)]).stopped_by)
            except (HostError, KlondikeError) as error:
                endings.add(type(error).__name__)
            if i % 10_000 == 0:
                solve(DEALS[engine].hard, max_states=20_000, threads=2)
                endings.add(solve(DEALS[engine].hard, memory_limit=300_000).stopped_by)

    sizes, blocks = [], 0
    for _ in range(11):
        solve_each_way(10_000)
        sizes.append(memory("RssAnon"))
        blocks = blocks or sys.getallocatedblocks()
    assert endings == {None, "cancel", "states", "memory", "time", "HostError", "OptionError"}, endings
    # The heap now and then keeps a freed megabyte, but a leak grows in every round: by 320 kB, if each solve
    # loses the smallest allocation.
    assert median_low(later - earlier for earlier, later in pairwise(sizes)) < 100_000, sizes
    assert sizes[-1] - sizes[0] < 8 * MEGABYTE, sizes
    assert sys.getallocatedblocks() - blocks < 2000


@linux_only
def test_memory_does_not_grow_over_100_000_solves(engine):
    alone(solve_for_a_long_time, engine)


def test_sixteen_threads_get_the_answers_of_one(engine):
    expected = [gist(engine, index) for index in range(12)]
    together = threading.Barrier(16)

    def solve_all(thread):
        together.wait()
        return [gist(engine, index, threads=1 + thread % 2) for index in range(12)]

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(solve_all, range(16))) == [expected] * 16


@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_child_process_started_during_a_threaded_search(engine, method):
    expected = [gist(engine, index) for index in range(6)]
    searching, cancel = threading.Event(), threading.Event()
    with ThreadPoolExecutor(1) as background:
        hard = background.submit(
            solve, DEALS[engine].hard, threads=2, cancel=cancel, progress=lambda _: searching.set()
        )
        try:
            assert searching.wait(60)
            with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
                started = pool.submit(gist, engine, 0)
                cancel.set()
                assert started.result() == expected[0]
                assert list(pool.map(gist, [engine] * 6, range(6), [2] * 6)) == expected
        finally:
            cancel.set()
    check_win(hard.result())


@pytest.mark.parametrize("error", [HostError(), KeyboardInterrupt()], ids=repr)
def test_an_exception_in_progress_reaches_the_caller(engine, error):
    expected = gist(engine, 0)

    def solve_another_and_raise(_result):
        assert gist(engine, 0) == expected
        raise error

    with pytest.raises(type(error)) as caught:
        solve(DEALS[engine].hard, threads=2, progress=solve_another_and_raise)
    assert caught.value is error
    assert gist(engine, 0) == expected


def raise_from_a_large_search(engine):
    before = memory("RssAnon")

    class WhenLarge:
        """Stands for the cancel event, which is asked after every slice; progress hears only of news."""

        def is_set(self):
            return memory("RssAnon") > before + 8 * MEGABYTE and fail(None)

    with pytest.raises(HostError) as caught:  # The traceback keeps the frames of `solve` alive.
        solve(DEALS[engine].hard, threads=2, cancel=WhenLarge())
    assert caught.tb and memory("RssAnon") < before + 4 * MEGABYTE


@linux_only
def test_an_exception_frees_the_search(engine):
    alone(raise_from_a_large_search, engine)


def solve_under_caps(engine):
    import resource

    expected = gist(engine, 0)
    solve(DEALS[engine].hard, time_limit=0.05)  # So that every module is loaded.
    uncapped, refusals = resource.getrlimit(resource.RLIMIT_AS), 0
    for room in (0, 0.1, 0.3, 0.6, 1, 2, 4, 10):
        for threads in (1, 4):
            resource.setrlimit(resource.RLIMIT_AS, (memory("VmSize") + int(room * MEGABYTE), uncapped[1]))
            try:
                result = solve(DEALS[engine].hard, threads=threads)
            except MemoryError:
                result = None
            resource.setrlimit(resource.RLIMIT_AS, uncapped)
            refusals += result is None or result.stopped_by == "memory"
            if result is not None:
                check_win(result)
            assert gist(engine, 0) == expected
    assert refusals >= 8


@linux_only
def test_a_cap_on_address_space_gives_memory_error_or_a_partial_result(engine):
    alone(solve_under_caps, engine)
