"""Refit constants of the tuned engine, such as those that its `cdef enum`s call fitted.

python benchmarks/refit.py FIRST_WIDTH WIDENING [--mode minimal] [--deals 200] [--draw 1 3] [--passes N]

It is a coordinate search: each constant in turn is multiplied and divided by a factor, for as long as that
pays. Each trial is built in a temporary copy, so the checkout is left alone. The cost is a count, so it
is the same on any machine, and with KLONDIKE_QUICK=1, which builds sooner but searches far more slowly.

A few hard deals hold most of the states. So confirm a gain on another seed, and by the clock, before you copy
the values in. The players' weights have their own script, refit_playouts.py.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SEED = 70_001  # No benchmark uses it.
FACTORS = (2, 1.3)
STATES_A_MOVE = 20_000  # What fast mode may pay for a win that is one move shorter.

# This runs in a process of its own, which imports the klondike that was built in the copy.
MEASURE = """
import json, sys
from klondike import Deal, best_score, solve

mode, seed, deals, draws, passes, max_states, states_a_move = json.loads(sys.argv[1])
cost = 0
for draw in draws:
    options = dict(draw=draw, passes=passes, max_states=max_states)
    for index in range(deals):
        deal = Deal.shuffled(seed, index=index)
        found = best_score(deal, **options) if mode == "score" else solve(deal, mode=mode, **options)
        cost += found.states + (states_a_move * (found.length or 0) if mode == "fast" else 0)
print(cost)
"""


def definition(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<=^    {re.escape(name)} = )\d+(?=$|  #)", re.MULTILINE)


def locate(name: str) -> tuple[Path, int]:
    """The file that defines a constant, and its value there."""
    found = [
        (path.relative_to(ROOT), int(value))
        for path in (ROOT / "klondike/_core/tuned").rglob("*.pxd")
        for value in definition(name).findall(path.read_text(encoding="utf-8"))
    ]
    if len(found) != 1:
        sys.exit(
            f"{name} must be set to a plain number once under klondike/_core/tuned, not {len(found)} times"
        )
    return found[0]


def build(tree: Path, files: dict[str, Path], values: dict[str, int]) -> None:
    for name, value in values.items():
        path = tree / files[name]
        path.write_text(definition(name).sub(str(value), path.read_text(encoding="utf-8")), encoding="utf-8")
    command = [sys.executable, "setup.py", "--quiet", "build_ext", "--inplace"]
    subprocess.run(command, cwd=tree, check=True, stdout=subprocess.DEVNULL)


def refit(tree: Path, args: argparse.Namespace) -> None:
    located = {name: locate(name) for name in args.names}
    files = {name: path for name, (path, _) in located.items()}
    work = json.dumps(
        [args.mode, args.seed, args.deals, args.draw, args.passes, args.max_states, STATES_A_MOVE]
    )
    env = os.environ | {"PYTHONPATH": str(tree)}

    @cache
    def cost(**values: int) -> int:
        build(tree, files, values)
        total = int(subprocess.check_output([sys.executable, "-c", MEASURE, work], cwd=tree, env=env))
        print(*(f"{name}={value}" for name, value in values.items()), f"costs {total:,}", flush=True)
        return total

    best = first = {name: value for name, (_, value) in located.items()}
    for factor in args.factors:
        before = None
        while best != before:
            before = best
            for name, value in before.items():
                # Some constants are divisors, so none falls below 1.
                tries = max(value + 1, round(value * factor)), max(1, min(value - 1, round(value / factor)))
                best = min(best, *(best | {name: each} for each in tries), key=lambda values: cost(**values))
    print(f"The best costs {cost(**best) / cost(**first):.1%} of the first:")
    for name, value in best.items():
        print(f"{files[name]}: {name} = {value}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="+", metavar="CONSTANT")
    parser.add_argument(
        "--mode",
        choices=("minimal", "fast", "any", "score"),
        default="minimal",
        help="whose states count: any for verdict/, minimal or fast for shortest/, score for score/",
    )
    parser.add_argument("--deals", type=int, default=200, help="at each draw")
    parser.add_argument("--draw", type=int, nargs="+", default=[1, 3])
    parser.add_argument("--passes", type=int)
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument(
        "--max-states", type=int, default=5_000_000, help="so that no one deal decides the fit"
    )
    parser.add_argument("--factors", type=float, nargs="+", default=FACTORS, help="one search for each")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in ("klondike", "csrc"):
            shutil.copytree(ROOT / name, Path(folder, name), ignore=shutil.ignore_patterns("*.so", "*.pyd"))
        for name in ("setup.py", "pyproject.toml", "README.md", "LICENSE"):
            shutil.copy(ROOT / name, folder)
        refit(Path(folder), args)


if __name__ == "__main__":
    main()
