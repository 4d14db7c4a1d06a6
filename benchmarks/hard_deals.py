"""Solve every deal of a tab-separated file that has `deck` and `draw` columns, under limits.

If the file also has a `verdict` (win or loss) or a `length` column, the answers are checked against it.
"""

import argparse
import csv
from collections import Counter

from klondike import solve


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=argparse.FileType())
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--gibibytes", type=float, default=2)
    parser.add_argument("--max-states", type=int)
    args = parser.parse_args()
    statuses: Counter[str] = Counter()
    disagreements = 0
    for number, row in enumerate(csv.DictReader(args.file, delimiter="\t"), 1):
        result = solve(
            row["deck"],
            draw=int(row["draw"]),
            max_states=args.max_states,
            time_limit=args.seconds,
            memory_limit=int(args.gibibytes * 2**30),
        )
        statuses[result.status.value] += 1
        if row.get("verdict") and result.winnable is not None:
            disagreements += result.winnable != (row["verdict"] == "win")
        if row.get("length") and result.length is not None:
            disagreements += not result.lower_bound <= int(row["length"]) <= result.length
        print(f"{number}\t{result.seconds:.2f} s\t{result.states} states\t{result}", flush=True)
    print(f"{dict(statuses)}; {disagreements} disagree with the file")
    raise SystemExit(disagreements > 0)


if __name__ == "__main__":
    main()
