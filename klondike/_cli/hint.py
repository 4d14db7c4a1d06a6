"""`klondike hint`."""

import argparse
import json

from klondike import Game, Hint, KlondikeError, hint
from klondike._cli import options
from klondike._cli.exits import ANSWERED, LEFT_UNKNOWN
from klondike._cli.inputs import Entry, Inputs, add_input_options
from klondike._players.hints import outlook


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Write ?? for each card of a board that you do not know."
    add_input_options(parser)
    parser.add_argument(
        "--peek", action="store_true", help="look at the hidden cards, and say which moves keep a win"
    )
    parser.add_argument("--time-limit", type=float, metavar="SECONDS", help="the longest to think")
    parser.add_argument(
        "--sample-seed", type=options.integer, default=0, metavar="N", help="for guessing the unseen cards"
    )
    parser.add_argument(
        "--format",
        choices=("text", "compact", "json"),
        default="text",
        help="every move in words (the default), only the best as a token, or one JSON object a line",
    )


def _as_json(entry: Entry, hints: list[Hint]) -> str:
    listed = [
        {"move": h.move.compact(), "text": str(h.move), "winnable": h.winnable, "chance": h.chance}
        for h in hints
    ]
    return json.dumps({"record": entry.record.number, "hints": listed})


def _as_text(entry: Entry, hints: list[Hint]) -> str:
    if not hints:
        return entry.label + (
            "The game is won." if Game(entry.start).is_won else "No meaningful move is left."
        )
    rows = [f"  {outlook(h):<15}{h.move.compact():<11} {h.move}" for h in hints]
    lost = all(h.winnable is False for h in hints)
    return "\n".join([entry.label + ("No move keeps a win." if lost else f"Best: {hints[0].move}"), *rows])


def _as_compact(entry: Entry, hints: list[Hint]) -> str:
    return hints[0].move.compact() if hints else ""


def run(args: argparse.Namespace) -> int:
    write = {"text": _as_text, "compact": _as_compact, "json": _as_json}[args.format]
    inputs = Inputs(args)
    status = ANSWERED
    for entry in inputs:
        try:
            hints = hint(entry.start, peek=args.peek, seed=args.sample_seed, time_limit=args.time_limit)
        except KlondikeError as error:
            inputs.refuse(entry.record, error)
            continue
        print(write(entry, hints), flush=True)
        if hints and hints[0].chance is None:
            status = LEFT_UNKNOWN
    return inputs.status or status
