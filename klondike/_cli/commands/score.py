"""`klondike score`."""

import argparse
from typing import Any

from klondike import best_score
from klondike._cli import options, report
from klondike._cli.inputs import Entry
from klondike._cli.worklist import Reply, Worklist, add_worklist_options
from klondike._solve.line import encode_line, replayed
from klondike._solve.steps import numbered_steps


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--shortest", action="store_true", help="also prove the fewest moves, which can take far longer"
    )
    add_worklist_options(parser, "text", "json")
    options.add_limit_options(parser)


def run(args: argparse.Namespace) -> int:
    def answer(entry: Entry, limits: dict[str, Any]) -> Reply:
        score = best_score(entry.start, shortest=args.shortest, **limits)
        if args.format == "json":
            text = report.as_json(entry, score.to_dict())
        else:
            start = score.position
            heading = f"{score} Vegas score: {score.vegas:+}. {report.rules_of(start)}"
            advice = "" if score.is_shortest or args.shortest else "# --shortest finds the fewest moves."
            replay = replayed(start, score.rules, encode_line(score.moves, start.ranks))
            text = report.as_text(entry, heading, start, numbered_steps(start, replay), advice)
        return Reply(text, score.proved, score.stopped_by)

    return Worklist(args).answer_each(answer)
