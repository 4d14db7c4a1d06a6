"""`klondike solve`."""

import argparse
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from klondike import Deal, KlondikeError, OptionError, Result, solve
from klondike._cli import options
from klondike._cli.exits import ANSWERED, INTERRUPTED, LEFT_UNKNOWN, complain
from klondike._cli.inputs import Entry, Inputs, add_input_options
from klondike._cli.interrupt import cancel_on_ctrl_c
from klondike._cli.report import FORMATS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--mode",
        choices=("minimal", "fast", "any"),
        default="minimal",
        help="the shortest win, proved (the default); a short win; or the first win found",
    )
    parser.add_argument(
        "--format", choices=FORMATS, default="text", help="how to print results (default text)"
    )
    parser.add_argument("--html", metavar="FILE", help="also write a replay of one deal, as a web page")
    add_input_options(parser)
    options.add_limit_options(parser)


@contextmanager
def _live_progress(label: str) -> Iterator[Callable[[Result], None] | None]:
    """On a terminal, a callback that keeps the best result so far on one line, which is wiped at the end."""
    if not sys.stderr.isatty():
        yield None
        return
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


def _to_replay(inputs: Inputs, page: Path) -> list[Entry]:
    """The only deal. A page that cannot be written is refused now, not after a long search."""
    if page.is_dir() or not page.parent.is_dir():
        raise OptionError(f"--html needs the name of a file in a folder that exists, not {page}")
    if page.is_file() and page.stat().st_size:
        with page.open("rb") as file:
            if not file.read(100).lstrip().lower().startswith((b"<!doctype html", b"<html")):
                raise OptionError(f"--html would overwrite {page}, which is not a web page")
    entries = list(islice(inputs, 2))
    if len(entries) > 1:
        raise OptionError(f"--html replays one deal, but a second starts on line {entries[1].record.line}")
    return entries


def run(args: argparse.Namespace) -> int:
    limits = options.limit_keywords(args)
    solve(
        Deal.shuffled(0, piles=1, ranks=1, suits=1), **limits
    )  # A bad limit is one error, not one a record.
    inputs = Inputs(args)
    status = ANSWERED
    for entry in inputs if args.html is None else _to_replay(inputs, Path(args.html)):
        try:
            with cancel_on_ctrl_c() as cancel, _live_progress(entry.label) as progress:
                result = solve(entry.start, mode=args.mode, progress=progress, cancel=cancel, **limits)
        except KlondikeError as error:
            inputs.refuse(entry.record, error)
            continue
        except MemoryError as error:  # The search has freed its memory, so the next deal may well fit.
            complain(f"{entry.label}{str(error) or 'out of memory'}")
            status = LEFT_UNKNOWN
            continue
        print(FORMATS[args.format](entry, result), flush=True)
        if args.html is not None:
            from klondike import replay_html

            Path(args.html).write_text(replay_html(result.position, result.moves), encoding="utf-8")
        if cancel.is_set():
            return INTERRUPTED
        if result.winnable is None:
            status = LEFT_UNKNOWN
    return inputs.status or status
