"""Time the proofs of best scores, on one thread, in processor time.

Under the Vegas rules the time is set beside that of another installed klondike's verdicts, in turns. With
unlimited passes it is for lost deals alone. With --check, compare with a tab-separated file of known answers,
which has `deck`, `draw`, `passes`, `home` and `length` columns.
"""

import argparse
import csv
import time
from itertools import count, islice

from verdicts import TURNS, WORK, turn_of

from klondike import Deal, Score, best_score, solve

TIME_LIMIT = 10


def timed(deal: Deal, **keywords: object) -> tuple[float, Score]:
    began = time.process_time()
    score = best_score(deal, **keywords)  # type: ignore[arg-type]
    return time.process_time() - began, score


def time_vegas(other: str, name: str, seed: int, deals: int) -> bool:
    ours, theirs, proved, share = 0.0, 0.0, 0, deals // TURNS
    for first in range(0, TURNS * share, share):
        theirs += turn_of(other, name, seed, first, first + share)[0]
        for index in range(first, first + share):
            seconds, score = timed(Deal.shuffled(seed, index=index), **WORK[name][0])
            ours, proved = ours + seconds, proved + score.proved
    print(
        f"{name}: {proved:,} of {TURNS * share:,} proved in {ours:.1f} s, "
        f"{ours / theirs:.2f} times the other's {theirs:.1f} s for the verdicts",
        flush=True,
    )
    return proved == TURNS * share


def time_losses(draw: int, seed: int, losses: int) -> None:
    deals = (Deal.shuffled(seed, index=index) for index in count())
    lost = islice((deal for deal in deals if not solve(deal, draw=draw, mode="any").winnable), losses)
    # The limit is in wall-clock time, which on a busy machine passes sooner than the processor's.
    answers = [timed(deal, draw=draw, time_limit=3 * TIME_LIMIT) for deal in lost]
    times = sorted(seconds for seconds, _ in answers)
    proved = sum(score.proved and seconds <= TIME_LIMIT for seconds, score in answers)
    print(
        f"draw {draw}: {proved:,} of {losses:,} lost deals proved within {TIME_LIMIT} s; median "
        f"{times[losses // 2] * 1000:.1f} ms, 99% within {times[losses * 99 // 100]:.2f} s, "
        f"most {times[-1]:.2f} s",
        flush=True,
    )


def check(rows: list[dict[str, str]]) -> bool:
    wrong = 0
    for row in rows:
        passes = int(row["passes"]) if row["passes"] else None
        score = best_score(row["deck"], draw=int(row["draw"]), passes=passes, shortest=True)
        known = int(row["home"]), int(row["length"])
        wrong += (score.cards_home, score.length) != known or not (score.proved and score.is_shortest)
    print(f"{len(rows)} known scores and lengths: {wrong} wrong")
    return not wrong


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--other", metavar="PYTHON", help="the interpreter that has the other klondike")
    parser.add_argument("--deals", type=int, default=2000, help="under each Vegas rule")
    parser.add_argument("--losses", type=int, default=500, help="at each draw")
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--check", type=argparse.FileType())
    args = parser.parse_args()
    vegas = [name for name, (rules, _) in WORK.items() if "passes" in rules and args.other]
    right = [time_vegas(args.other, name, args.seed, args.deals) for name in vegas]
    for draw in (1, 3) if args.losses else ():
        time_losses(draw, args.seed, args.losses)
    if args.check:
        right.append(check(list(csv.DictReader(args.check, delimiter="\t"))))
    raise SystemExit(not all(right))


if __name__ == "__main__":
    main()
