"""`klondike solve`."""

import argparse
import re
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Any

import klondike
from klondike import Result, solve
from klondike._cli import options, report
from klondike._cli.inputs import Entry
from klondike._cli.worklist import Reply, Worklist, add_worklist_options
from klondike._solve.line import checked
from klondike._solve.steps import numbered_steps

if TYPE_CHECKING:
    from pathlib import Path

    from klondike import Reason

# The limits of a reason that nobody asked for. Among many quick verdicts it gets fewer states, which
# still serve nine losses in ten, since the others would take longer than all the verdicts together.
_QUICK_SECONDS, _QUICK_STATES, _BULK_STATES = 0.5, 100_000, 2000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--mode",
        choices=("minimal", "fast", "any"),
        default="minimal",
        help="the shortest win, proved (the default); a short win; or the first win found",
    )
    parser.add_argument("--html", metavar="FILE", help="also write a replay of one deal, as a web page")
    parser.add_argument(
        "--explain", action="store_true", help="say why a deal is lost, even if that takes a while"
    )
    add_worklist_options(parser, "text", "compact", "pysol", "json")
    options.add_limit_options(parser, threads=True)


@contextmanager
def _live_progress(label: str) -> Iterator[Callable[[Result], None]]:
    """A callback that keeps the best result so far on one line of a terminal, which is wiped at the end."""
    width = 0

    def write(text: str) -> None:
        nonlocal width
        text = text[: shutil.get_terminal_size().columns - 1]  # A line that wraps cannot be rewritten.
        print(f"\r{text:{width}}\r", end="", file=sys.stderr, flush=True)
        width = len(text)

    def show(best: Result) -> None:
        found = "No win yet" if best.length is None else f"Winnable in {best.length}"
        write(f"{label}{found}; lower bound {best.lower_bound}; {best.states:,} states, {best.seconds:.1f} s")

    try:
        yield show
    finally:
        if width:
            write("")


def _is_replay(path: "Path") -> bool:
    with path.open("rb") as file:
        head = file.read(2**16)
    return re.search(rb"<p>(A win in \d+ moves?|\d+ moves?, without a win) \(", head) is not None


def _reason(
    args: argparse.Namespace, entry: Entry, result: Result, limits: dict[str, Any]
) -> "Reason | None":
    """The reason to print with a result, found in what is left of the deal's time."""
    if result.winnable is not False or not (args.explain or args.format == "text"):
        return None
    states = limits.get("max_states")
    seconds = max(0, limits.get("time_limit", float("inf")) - result.seconds)
    if not args.explain:
        most = _BULK_STATES if args.mode == "any" and entry.in_file else _QUICK_STATES
        states, seconds = min(states or most, most), min(seconds, _QUICK_SECONDS)
    left = {key: limits[key] for key in ("memory_limit", "cancel")}
    reason = klondike.explain(result.position, max_states=states, time_limit=seconds, **left)
    return reason if args.explain or (reason and (reason.cards or reason.winnable_with)) else None


def _printed(args: argparse.Namespace, entry: Entry, result: Result, reason: "Reason | None") -> str:
    """In the compact and PySol forms the words are remarks, so that the output can be read back."""
    if args.format == "json":
        explained = {"reason": reason and reason.to_dict()} if args.explain else {}
        return report.as_json(entry, result.to_dict() | explained)
    start, verdict = result.position, str(result)
    if result.winnable:
        verdict = f"{result.status.capitalize()}: {verdict[0].lower()}{verdict[1:]}"
    heading = f"{verdict} {report.rules_of(start)}"
    remarks = [f"# {line}" for line in reason.text.splitlines()] if reason else []
    if args.format == "text":
        if result.winnable:
            remarks = [numbered_steps(start, checked(start, result.rules, result._line, result.length))]
        return report.as_text(entry, heading, start, "\n".join(remarks))
    if result.winnable:
        remarks = [result.compact() if args.format == "compact" else f"# {result.compact()}"]
    text = "\n".join([f"# {entry.label}{heading}", *remarks])
    return text if args.format == "compact" else f"{start.pysol()}\n\n{text}" + "\n" * entry.in_file


def run(args: argparse.Namespace) -> int:
    deals = Worklist(args)
    page = None
    if args.html is not None:
        from klondike._output import Output, as_path

        page = Output(as_path("--html", args.html), "a web page that replays a game", _is_replay)
    is_watched = deals.workers == 1 and sys.stderr.isatty()
    replayed: list[Result] = []

    def answer(entry: Entry, limits: dict[str, Any]) -> Reply:
        with _live_progress(entry.label) if is_watched else nullcontext() as progress:
            result = solve(entry.start, mode=args.mode, progress=progress, **limits)
        if page is not None:
            replayed.append(result)
        text = _printed(args, entry, result, _reason(args, entry, result, limits))
        return Reply(text, result.winnable is not None, result.stopped_by)

    status = deals.answer_each(answer, None if page is None else [deals.only("--html replays one deal")])
    if page is not None and replayed:
        page.write(klondike.replay_html(replayed[-1].position, replayed[-1].moves).encode())
    return status
