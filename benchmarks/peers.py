"""Time klondike beside other solvers, or another build of itself, and check that the answers agree.

A peer is given by the path of its program, and is reported as absent without one. `--other` is a folder that
holds another klondike, as `pip install --target` makes.
"""

import json
import os
import re
import resource
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from itertools import count, islice
from pathlib import Path
from statistics import mean, median
from typing import Any

from parts import HOUSE_RULES, RULES, Run, measure, run_part

from klondike import Deal, solve

FLIPS = 21  # KlondikeSolver counts them as moves.

SOLVITAIRE_SPACES = {"any": "any", "king": "kings", "none": "no-build"}
SOLVITAIRE_BUILDS = {"any_suit": "any-suit", "alternate": "red-black", "same_suit": "same-suit"}

SOLVE_FILE = """
import json, sys, klondike
results = (klondike.solve(deck, **json.loads(sys.argv[1])) for deck in open(sys.argv[2]).read().split())
print(json.dumps([(result.status, result.length, result.states) for result in results]))
"""

# The first round pays for the imports, and the second is the one that counts.
SOLVE_IN_PROCESS = """
import importlib.util, json, sys, time, klondike
work, rules, piles, engine = json.loads(sys.argv[1])
if engine and importlib.util.find_spec(module := f"klondike._core.tuned.{engine}"):
    importlib.import_module("klondike._core").TunedSearch = importlib.import_module(module).Search
packs = [klondike.Deal(deck).cards for deck in open(sys.argv[2]).read().split()]
deals = [klondike.Deal.from_cards(cards, piles) for cards in packs]
for chosen in deals[:1], deals:
    began = time.process_time()
    if work == "score":
        found = [klondike.best_score(deal, **rules) for deal in chosen]
    else:
        found = list(klondike.solve_many(chosen, mode=work, workers=1, **rules))
    seconds = time.process_time() - began
gist = {"score": "cards_home", "minimal": "length"}.get(work, "winnable")
print(json.dumps([seconds, sum(each.states for each in found), [getattr(each, gist) for each in found]]))
"""


def on_file(command: Sequence[object], decks: Iterable[str], **options: Any) -> Run:
    """Run a command with a file of decks as its last argument."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "decks.txt").write_text("".join(f"{deck}\n" for deck in decks))
        return measure([*command, "decks.txt"], cwd=folder, **options)


def run_klondike(program: str, argument: object, decks: list[str], build: Path | None) -> Run:
    if build and not (build / "klondike").is_dir():
        sys.exit(f"{build} holds no klondike")
    environment = os.environ | ({"PYTHONPATH": str(build.resolve())} if build else {})
    return on_file([sys.executable, "-c", program, json.dumps(argument)], decks, env=environment)


def report(name: str, run: Run, deals: int, own: Run, remark: str) -> None:
    figures = f"{run.seconds:8.2f} s {1000 * run.seconds / deals:10.2f} ms a deal {run.mebibytes:6.0f} MiB"
    ratios = f"time x{run.seconds / own.seconds:<6.1f} memory x{run.mebibytes / own.mebibytes:<5.1f}"
    print(f"  {name:15}{figures}  {ratios} {remark}", flush=True)


def time_klondike(
    decks: list[str], other: Path | None, turns: int, **options: object
) -> tuple[Run, list[tuple[str, int, int]]]:
    """Report the median run of this build, and of another in turns with it. Return ours, with its answers."""

    def gist(run: Run) -> list[object]:
        answers = json.loads(run.output)
        return [answer[0] == "impossible" if "mode" in options else answer[:2] for answer in answers]

    builds = [None, other] if other else [None]
    rounds = [[run_klondike(SOLVE_FILE, options, decks, build) for build in builds] for _ in range(turns)]
    own, *others = (
        sorted(runs, key=lambda run: run.seconds)[turns // 2] for runs in zip(*rounds, strict=True)
    )
    answers = json.loads(own.output)
    rate = sum(states for *_, states in answers) / own.seconds
    report("klondike", own, len(decks), own, f"{rate:,.0f} states a second")
    for run in others:
        report(
            "other klondike", run, len(decks), own, "same answers" if gist(own) == gist(run) else "DIFFERS"
        )
    return own, answers


def is_given(name: str, program: Path | None) -> bool:
    if not program:
        print(f"  {name} is absent")
    return bool(program)


def winnable_decks(draw: int, how_many: int) -> list[str]:
    deals = (Deal.numbered(number, "ksolve") for number in count(1))
    wins = (deal.deck_string() for deal in deals if solve(deal, draw=draw, mode="any").winnable)
    return list(islice(wins, how_many))


def for_ksolve(deck: str) -> str:
    """KSolve reads the suit digits 3 and 4 the other way round."""
    return re.sub(r"(..)(.)", lambda card: card[1] + {"3": "4", "4": "3"}.get(card[2], card[2]), deck)


def shortest(
    deals: int = 20,
    draws: Sequence[int] = (1, 3),
    ksolve: Path | None = None,
    original: Path | None = None,
    other: Path | None = None,
    turns: int = 5,
) -> None:
    """Shortest wins of KSolve's first winnable deals, as whole processes. The original is KlondikeSolver."""
    for draw in draws:
        print(f"Shortest wins, the first {deals} winnable deals, draw {draw}")
        decks = winnable_decks(draw, deals)
        own, answers = time_klondike(decks, other, turns, draw=draw)
        lengths = [length for status, length, _ in answers if status == "minimal"]
        if is_given("KSolve", ksolve):
            command = [ksolve.resolve(), "-dc", draw, "-t", 1, "-o", 2, "-mxm", 2 * 10**9]
            run = on_file(command, map(for_ksolve, decks))
            theirs = [int(length) for length in re.findall(r"Minimal solution in (\d+)", run.output)]
            report("KSolve", run, deals, own, "same lengths" if theirs == lengths else f"DIFFERS: {theirs}")
        if is_given("KlondikeSolver", original):
            run = on_file([original.resolve(), "-dc", draw, "-o", 2], decks)
            found = re.findall(r"(?m)^(?:Minimal solution in (\d+)|Solved|Impossible|Unknown)", run.output)
            proved = sum(claim == str(length + FLIPS) for claim, length in zip(found, lengths, strict=True))
            report("KlondikeSolver", run, deals, own, f"{proved} proved within its default cap")


def verdicts(
    deals: int = 2000,
    draws: Sequence[int] = (1, 3),
    lonelybot: Path | None = None,
    other: Path | None = None,
    turns: int = 5,
) -> None:
    """Won or lost, as whole processes. lonelybot's driver takes a draw and a file, and prints win or loss."""
    decks = [Deal.numbered(number, "ksolve").deck_string() for number in range(1, deals + 1)]
    for draw in draws:
        print(f"Verdicts, the first {deals} deals, draw {draw}")
        own, answers = time_klondike(decks, other, turns, draw=draw, mode="any")
        words = [{"impossible": "loss", "unknown": "unknown"}.get(status, "win") for status, *_ in answers]
        if is_given("lonelybot", lonelybot):
            run = on_file([lonelybot.resolve(), draw], decks)
            theirs = [line.split()[0] for line in run.output.splitlines()]
            report("lonelybot", run, deals, own, "same verdicts" if theirs == words else "DIFFERS")


def ask_solvitaire(program: Path, spaces: str, build: str, number: int, seconds: float) -> bool | None:
    """Its verdict at draw 3, with the streamliners that it uses for a study."""
    piles = {"count": 7, "diagonal deal": True, "face up cards": "top"}
    piles |= {"spaces policy": SOLVITAIRE_SPACES[spaces], "build policy": SOLVITAIRE_BUILDS[build]}
    rules = {
        "tableau piles": piles | {"move built group": "partial-if-card-above-buildable"},
        "foundations": {"removable": True},
        "stock": {"size": 24, "deal count": 3, "redeal": True},
    }
    options = "--classify", "--streamliners", "smart-solvability", "--timeout", int(1000 * seconds)
    command = [program.resolve(), "--random", number, *options, "--custom-rules"]
    verdict = on_file(command, [json.dumps(rules)]).output.split()[-1]
    return {"solved": True, "unsolvable": False}.get(verdict)


def house(solvitaire: Path, deals: int = 200, seconds: float = 10, seconds_a_rule: float = 3600) -> None:
    """Verdicts on Solvitaire's deals, under each of its house rules until it has spent `seconds_a_rule`."""
    for spaces, build in (rule for rule in HOUSE_RULES if rule[1] in SOLVITAIRE_BUILDS):
        pairs: list[tuple[bool | None, bool | None]] = []
        their_time = our_time = 0.0
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        while len(pairs) < deals and their_time < seconds_a_rule:
            theirs = ask_solvitaire(solvitaire, spaces, build, len(pairs) + 1, seconds)
            deal, began = Deal.numbered(len(pairs) + 1, "solvitaire"), time.process_time()
            ours = solve(deal, draw=3, spaces=spaces, build=build, mode="any", time_limit=seconds).winnable
            our_time += time.process_time() - began
            their_time = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before.ru_utime
            pairs.append((theirs, ours))
        their_unknown, our_unknown = (verdicts.count(None) for verdicts in zip(*pairs, strict=True))
        print(
            f"{spaces}, {build}: {len(pairs)} deals; Solvitaire {their_time:.2f} s, {their_unknown} unknown; "
            f"klondike {our_time:.3f} s, {our_unknown} unknown; time x{their_time / our_time:.0f}; "
            f"{sum(theirs not in (None, ours) for theirs, ours in pairs)} of its verdicts are not ours",
            flush=True,
        )


def builds(
    work: str = "any",
    rules: Sequence[str] = ("draw-1", "draw-3", "vegas-1", "vegas-3"),
    deals: int = 2000,
    seed: int = 2,
    piles: int = 7,
    other: Path | None = None,
    turns: int = 4,
    engine: str | None = None,
) -> None:
    """Processor time on shuffles, without start-up. The work is a mode of `solve`, or "score".

    The engine is "avx2" or "portable", in place of the processor's best, for each build that has it.
    """
    decks = [Deal.shuffled(seed, index=index).deck_string() for index in range(deals)]
    for name in rules:
        runs: dict[Path | None, list[Any]] = {None: [], other: []}
        for turn in range(turns):
            for build, shares in runs.items():
                job = [work, RULES[name], piles, engine]
                run = run_klondike(SOLVE_IN_PROCESS, job, decks[turn::turns], build)
                shares.append(json.loads(run.output))
        own_times, _, own_answers = zip(*runs[None], strict=True)
        for build, shares in runs.items():
            times, states, answers = zip(*shares, strict=True)
            print(
                f"{name}, {build or 'this build'}: {1000 * sum(times) / deals:.3f} ms a deal, "
                f"time x{sum(times) / sum(own_times):.2f}, {sum(states):,} states"
                + ("" if answers == own_answers else ", DIFFERS"),
                flush=True,
            )


def fast(deals: int = 100, draws: Sequence[int] = (1, 3)) -> None:
    """How soon the fast mode answers, and how near it comes to the shortest win."""
    for draw in draws:
        decks = winnable_decks(draw, deals)
        results = [solve(deck, draw=draw, mode="fast") for deck in decks]
        over = [result.length - solve(result.position).length for result in results]
        print(
            f"draw {draw}: median {1000 * median(result.seconds for result in results):.1f} ms, "
            f"{mean(over):.2f} moves over on average, {over.count(0)} of {deals} shortest"
        )


if __name__ == "__main__":
    run_part(__doc__, shortest, verdicts, house, builds, fast)
