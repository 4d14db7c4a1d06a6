"""Timings of the solver against itself: `pytest benchmarks`."""

import subprocess
import sys

import pytest

from klondike import Deal, read_deals, solve
from klondike._core import TunedSearch
from klondike._core.shared.constants import MODES
from klondike._core.tuned import portable
from klondike._model.rules import Rules
from klondike._solve.encoding import encode_deal

DEALS = [Deal.numbered(number, "ksolve") for number in range(1, 201)]
WITHOUT_SWEEP = portable.SWITCHES["sweep"]  # That leaves the proof to the best-first search.


def test_one_easy_call(benchmark):
    """From deck string to Result, for the deal of median size."""
    by_size = sorted(DEALS, key=lambda deal: solve(deal, mode="any").states)
    assert benchmark(solve, by_size[len(by_size) // 2].deck_string(), mode="any").winnable


@pytest.mark.parametrize("draw", [1, 3])
@pytest.mark.parametrize(("mode", "count"), [("any", 200), ("fast", 50)])
def test_modes(benchmark, mode, count, draw):
    results = benchmark(lambda: [solve(deal, draw=draw, mode=mode) for deal in DEALS[:count]])
    assert None not in [result.winnable for result in results]


@pytest.mark.parametrize("draw", [1, 3])
@pytest.mark.parametrize(
    ("engine", "off"),
    [(TunedSearch, 0), (TunedSearch, WITHOUT_SWEEP), (portable.Search, 0)],
    ids=["sweep", "best-first", "portable sweep"],
)
def test_proofs(benchmark, engine, off, draw):
    def prove_all():
        search, statuses = engine(), set()
        for deal in DEALS[:20]:
            search.begin(encode_deal(deal, Rules(draw)), None, MODES["minimal"], 0, 0, 1, off)
            while not search.advance(1):
                pass
            statuses.add(search.best().status)
        return statuses

    benchmark.group = f"proofs at draw {draw}"
    assert benchmark.pedantic(prove_all, rounds=2) == {1, 3}  # Impossible or minimal.


@pytest.mark.parametrize("draw", [1, 3])
@pytest.mark.parametrize("threads", [1, 2])
def test_threads(benchmark, threads, draw):
    """One hard proof, which KSolve's published runs abandoned."""
    benchmark.group = f"threads at draw {draw}"
    deal = Deal.numbered(6907, "ksolve")
    assert benchmark.pedantic(solve, [deal], {"draw": draw, "threads": threads}, rounds=3).status == "minimal"


@pytest.mark.parametrize("workers", [1, 2])
def test_workers(benchmark, workers):
    """The command on a file of deals, with its start-up."""
    benchmark.group = "workers"
    command = [sys.executable, "-m", "klondike", "solve", "-", f"--workers={workers}"]
    options = {"input": "\n".join(deal.deck_string() for deal in DEALS), "capture_output": True, "text": True}
    assert benchmark.pedantic(subprocess.run, [command], options, rounds=2).returncode == 0


def test_reading(benchmark, tmp_path):
    """A file of 100,000 deck strings."""
    path = tmp_path / "decks.txt"
    path.write_text("".join(f"{deal.deck_string()}\n" for deal in DEALS) * 500)
    assert benchmark(lambda: sum(1 for _ in read_deals(path))) == 100_000
