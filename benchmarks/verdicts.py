"""Time verdicts beside another installed klondike, in turns, and check that they agree.

The time is the processor's, on one thread, for `solve_many` in "any" mode. With --hard, also decide each deal
of a tab-separated file of Solvitaire's deals, with `number`, `draw` and `verdict` (win or loss) columns.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
import time

from klondike import Deal, solve, solve_many

WORK = {  # The rules, and the number of deals.
    "draw 1": ({"draw": 1}, 20_000),
    "draw 3": ({"draw": 3}, 20_000),
    "draw 3, 3 passes": ({"draw": 3, "passes": 3}, 2000),
    "draw 1, 1 pass": ({"draw": 1, "passes": 1}, 2000),
}
TURNS = 4


def take_turn(name: str, seed: int, first: int, end: int) -> None:
    deals = [Deal.shuffled(seed, index=index) for index in range(first, end)]
    list(solve_many(deals[:1], mode="any", workers=1))  # Its imports are not timed.
    began = time.process_time()
    results = list(solve_many(deals, mode="any", workers=1, **WORK[name][0]))
    seconds = time.process_time() - began
    print(json.dumps([seconds, sum(r.states for r in results), [r.winnable for r in results]]))


def turn_of(python: str, *turn: object) -> tuple[float, int, list[bool | None]]:
    env = {k: v for k, v in os.environ.items() if k != "PYTHONPATH" or python == sys.executable}
    command = [python, os.path.abspath(__file__), "--turn", json.dumps(turn)]
    seconds, states, verdicts = json.loads(
        subprocess.check_output(command, cwd=tempfile.gettempdir(), env=env)
    )
    return seconds, states, verdicts


def compare(other: str, name: str, seed: int) -> bool:
    share = WORK[name][1] // TURNS
    turns = [
        [turn_of(python, name, seed, first, first + share) for python in (sys.executable, other)]
        for first in range(0, TURNS * share, share)
    ]
    ours, theirs = (sum(turn[side][0] for turn in turns) for side in (0, 1))
    our_states, their_states = (sum(turn[side][1] for turn in turns) for side in (0, 1))
    same = all(turn[0][2] == turn[1][2] for turn in turns)
    print(
        f"{name}: {ours:.2f} s against {theirs:.2f} s, {theirs / ours:.1f} times as fast; "
        f"{our_states:,} states against {their_states:,}; {'the same' if same else 'OTHER'} verdicts",
        flush=True,
    )
    return same


def decide_hard_deals(rows: list[dict[str, str]]) -> bool:
    results = [
        solve(Deal.numbered(int(r["number"]), "solvitaire"), draw=int(r["draw"]), mode="any") for r in rows
    ]
    wrong = sum(
        result.winnable != (row["verdict"] == "win") for result, row in zip(results, rows, strict=True)
    )
    states = sorted(result.states for result in results)
    print(f"{len(rows)} deals: median {states[len(rows) // 2]:,} states, most {states[-1]:,}; {wrong} wrong")
    return not wrong


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--other", metavar="PYTHON", help="the interpreter that has the other klondike")
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--hard", type=argparse.FileType())
    parser.add_argument("--turn", type=json.loads, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.turn:
        take_turn(*args.turn)
        return
    if not (args.other or args.hard):
        parser.error("give --other, --hard or both")
    agreed = [compare(args.other, name, args.seed) for name in WORK if args.other]
    if args.hard:
        agreed.append(decide_hard_deals(list(csv.DictReader(args.hard, delimiter="\t"))))
    raise SystemExit(not all(agreed))


if __name__ == "__main__":
    main()
