"""Processor time and peak memory to read a file of deck strings, on Linux.

    python benchmarks/reading.py [--decks N] [OTHER_PYTHON]

With the Python of another installation, such as the last release, the two take turns and are compared.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from klondike import Deal

READ = """
import re, sys, time, klondike
count = sum(1 for _ in klondike.read_deals(sys.argv[1]))
print(count, time.process_time(), re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def measure(python: str, path: Path, decks: int) -> tuple[float, int]:
    """Seconds and peak memory. Another installation must not find this one through the environment."""
    environment = {
        key: text for key, text in os.environ.items() if python == sys.executable or key != "PYTHONPATH"
    }
    out = subprocess.check_output([python, "-c", READ, path], cwd=path.parent, env=environment, text=True)
    count, seconds, memory = out.split()
    assert int(count) == decks
    return float(seconds), int(memory)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", nargs="?")
    parser.add_argument("--decks", type=int, default=1_000_000)
    args = parser.parse_args()
    pythons = [sys.executable, *filter(None, [args.other])]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "decks.txt")
        lines = [f"{Deal.shuffled(0, index=i).deck_string()}\n" for i in range(1000)]
        with path.open("w") as file:
            file.writelines(lines[i % 1000] for i in range(args.decks))
        rounds = [[measure(python, path, args.decks) for python in pythons] for _ in range(2)]
    best = [min(runs) for runs in zip(*rounds, strict=True)]
    for python, (seconds, memory) in zip(pythons, best, strict=True):
        print(f"{python}: {seconds:.2f} s, peak memory {memory:,} KiB")
    if args.other:
        print(f"ratios: time {best[0][0] / best[1][0]:.2f}, memory {best[0][1] / best[1][1]:.2f}")


if __name__ == "__main__":
    main()
