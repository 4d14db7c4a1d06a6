"""How `klondike solve FILE` scales: its time on one worker and on two, with the same answers.

    python benchmarks/solve_workers.py [--deals 200] [--rounds 3] [any other options of klondike solve]

Each run is a process of its own, start included. It needs an idle machine with two cores.
"""

import argparse
import subprocess
import sys
import time
from statistics import median

from klondike import Deal


def run(decks, workers, options):
    command = [sys.executable, "-m", "klondike", "solve", "-", f"--workers={workers}", *options]
    started = time.perf_counter()
    done = subprocess.run(command, input=decks, stdout=subprocess.PIPE, text=True)
    if done.returncode not in (0, 3):
        sys.exit(f"{' '.join(command)} failed")
    return time.perf_counter() - started, done.stdout


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--deals", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=3)
    args, options = parser.parse_known_args()
    decks = "".join(f"{Deal.shuffled(0, index=index).deck_string()}\n" for index in range(args.deals))
    ratios = []
    print("| One worker, s | Two workers, s | Same output |\n| --- | --- | --- |")
    for _ in range(args.rounds):
        (one, first), (two, second) = (run(decks, workers, options) for workers in (1, 2))
        print(f"| {one:.2f} | {two:.2f} | {'yes' if first == second else 'NO'} |", flush=True)
        ratios.append(one / two)
    print(f"\nTwo workers are {median(ratios):.2f} times as fast as one.")


if __name__ == "__main__":
    main()
