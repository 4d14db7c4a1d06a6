"""Time klondike beside other solvers, in one run, and check that the answers agree. Needs Linux or macOS.

Every program runs as one process on one thread over a file of deals, so start-up is included. The deals are
KSolve's numbers from 1. A peer whose path is not given is reported as absent.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

from klondike import Deal, solve

DRAWS = (1, 3)
TOO_HARD_FOR_KSOLVE = {1: 91, 3: 4266}  # By draw: deals that its published runs abandoned.
FLIPS = 21  # KlondikeSolver counts them as moves.


class Run(NamedTuple):
    output: str
    seconds: float
    mebibytes: float


def measure(command: Sequence[object], decks: Iterable[str]) -> Run:
    """Run a command with a file of decks as its last argument."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "decks.txt").write_text("".join(f"{deck}\n" for deck in decks))
        began = time.perf_counter()
        words = [*map(str, command), "decks.txt"]
        with subprocess.Popen(words, stdout=subprocess.PIPE, text=True, cwd=folder) as process:
            assert process.stdout is not None
            output = process.stdout.read()
            usage = os.wait4(process.pid, 0)[2]
        seconds = time.perf_counter() - began
    return Run(output, seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def median(runs: Sequence[Run]) -> Run:
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def gist(run: Run, options: dict[str, object]) -> list[object]:
    """What must agree: the verdicts, and the lengths if they are the shortest."""
    answers = json.loads(run.output)
    return [
        status == "impossible" if "mode" in options else (status, length) for status, length, _ in answers
    ]


def klondikes(
    args: argparse.Namespace, decks: list[str], **options: object
) -> tuple[Run, list[tuple[str, int, int]]]:
    """Our median run and its answers. Another installed klondike runs in turns with it, and is reported."""
    program = (
        "import json, sys, klondike\n"
        f"results = (klondike.solve(deck, **{options!r}) for deck in open(sys.argv[1]).read().split())\n"
        "print(json.dumps([(result.status, result.length, result.states) for result in results]))"
    )
    commands = [[sys.executable, "-c", program], *([[args.other, "-I", "-c", program]] if args.other else [])]
    turns = [[measure(command, decks) for command in commands] for _ in range(args.turns)]
    own, *others = map(median, zip(*turns, strict=True))
    for other in others:
        remark = "same answers" if gist(own, options) == gist(other, options) else "DIFFERS"
        report("other klondike", other, len(decks), own, remark)
    if not others:
        print("  another klondike is absent")
    return own, json.loads(own.output)


def winnable_decks(draw: int, how_many: int) -> list[str]:
    deals = (Deal.numbered(number, "ksolve") for number in count(1))
    wins = (deal.deck_string() for deal in deals if solve(deal, draw=draw, mode="any").winnable)
    return list(islice(wins, how_many))


def for_ksolve(deck: str) -> str:
    """KSolve reads the suit digits 3 and 4 the other way round."""
    return re.sub(r"(..)(.)", lambda card: card[1] + {"3": "4", "4": "3"}.get(card[2], card[2]), deck)


def report(name: str, run: Run, deals: int, own: Run, remark: str) -> None:
    figures = f"{run.seconds:8.2f} s {1000 * run.seconds / deals:10.2f} ms a deal {run.mebibytes:6.0f} MiB"
    ratios = f"time x{run.seconds / own.seconds:<6.1f} memory x{run.mebibytes / own.mebibytes:<5.1f}"
    print(f"  {name:15}{figures}  {ratios} {remark}", flush=True)


def shortest(args: argparse.Namespace, draw: int) -> None:
    print(f"Shortest wins, the first {args.wins} winnable deals, draw {draw}")
    decks = winnable_decks(draw, args.wins)
    own, answers = klondikes(args, decks, draw=draw)
    lengths = [length for status, length, _ in answers if status == "minimal"]
    states = sum(states for *_, states in answers)
    report(
        "klondike",
        own,
        len(decks),
        own,
        f"{len(lengths)} proved, {states / own.seconds:,.0f} states a second",
    )
    if args.ksolve:
        run = measure([args.ksolve, "-dc", draw, "-t", 1, "-o", 2, "-mxm", 2 * 10**9], map(for_ksolve, decks))
        theirs = [int(length) for length in re.findall(r"Minimal solution in (\d+)", run.output)]
        report("KSolve", run, len(decks), own, "same lengths" if theirs == lengths else f"DIFFERS: {theirs}")
    else:
        print("  KSolve is absent")
    if args.original:
        run = measure([args.original, "-dc", draw, "-o", 2], decks)
        found = re.findall(
            r"^(Minimal solution in (\d+)|Solved|Impossible|Unknown)", run.output, re.MULTILINE
        )
        proved = sum(claim == str(length + FLIPS) for (_, claim), length in zip(found, lengths, strict=True))
        report("KlondikeSolver", run, len(decks), own, f"{proved} proved within its default cap")
    else:
        print("  KlondikeSolver is absent")


def verdicts(args: argparse.Namespace, draw: int) -> None:
    print(f"Verdicts, the first {args.deals} deals, draw {draw}")
    decks = [Deal.numbered(number, "ksolve").deck_string() for number in range(1, args.deals + 1)]
    own, answers = klondikes(args, decks, draw=draw, mode="any")
    words = [{"impossible": "loss", "unknown": "unknown"}.get(status, "win") for status, *_ in answers]
    report("klondike", own, len(decks), own, f"{words.count('win')} won, {words.count('unknown')} unknown")
    if args.lonelybot:
        run = measure([args.lonelybot, draw], decks)
        theirs = [line.split()[0] for line in run.output.splitlines()]
        report("lonelybot", run, len(decks), own, "same verdicts" if theirs == words else "DIFFERS")
    else:
        print("  lonelybot is absent")


def fast(args: argparse.Namespace, draw: int) -> None:
    decks = winnable_decks(draw, args.fast_wins)
    results = [solve(deck, draw=draw, mode="fast") for deck in decks]
    best = [solve(deck, draw=draw).lower_bound for deck in decks]
    over = [(result.length or 0) - length for result, length in zip(results, best, strict=True)]
    print(
        f"Fast mode, the first {len(decks)} winnable deals, draw {draw}: "
        f"median {1000 * statistics.median(result.seconds for result in results):.1f} ms, "
        f"{statistics.mean(over):.2f} moves over on average, {over.count(0)} optimal"
    )


def threads(args: argparse.Namespace, draw: int) -> None:
    deck = Deal.numbered(TOO_HARD_FOR_KSOLVE[draw], "ksolve")
    # In turns, so that a slow spell of the machine falls on both.
    turns = [[solve(deck, draw=draw, threads=number) for number in (1, 2)] for _ in range(5)]
    one, two = sorted(turns, key=lambda turn: turn[0].seconds / turn[1].seconds)[2]
    print(
        f"Threads, draw {draw}: {one.seconds:.2f} s on one, {two.seconds:.2f} s on two, "
        f"x{one.seconds / two.seconds:.2f}; lengths {one.length} and {two.length}"
    )


def main() -> None:
    parts = {part.__name__: part for part in (shortest, verdicts, fast, threads)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument(
        "--other", type=os.path.abspath, metavar="PYTHON", help="has another klondike installed"
    )
    parser.add_argument("--turns", type=int, default=5, help="runs of each klondike; the median counts")
    parser.add_argument("--ksolve", type=os.path.abspath, metavar="PATH")
    parser.add_argument("--original", type=os.path.abspath, metavar="PATH", help="ShootMe's KlondikeSolver")
    parser.add_argument(
        "--lonelybot",
        type=os.path.abspath,
        metavar="PATH",
        help="takes a draw and a file of deck strings, and starts a line with win or loss for each",
    )
    parser.add_argument("--wins", type=int, default=20, help="deals for shortest wins")
    parser.add_argument("--deals", type=int, default=2000, help="deals for verdicts")
    parser.add_argument("--fast-wins", type=int, default=100, help="deals for fast mode")
    args = parser.parse_args()
    for name in args.parts:
        for draw in DRAWS:
            parts[name](args, draw)


if __name__ == "__main__":
    main()
