"""Options that several commands share. Each `add_*` has a partner that turns them into library keywords.

An option that is left out is absent from the keywords, so the library's default or the input's rule applies.
"""

import argparse
import re
from typing import Any

_UNITS = {"": 1, "K": 2**10, "M": 2**20, "G": 2**30, "T": 2**40}


def integer(text: str) -> int:
    if not re.fullmatch(r"[-+]?[0-9]{1,100}(_[0-9]+)*", text.strip()):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number")
    return int(text)


def passes(text: str) -> int | None:
    return None if text.lower() in ("unlimited", "none") else integer(text)


def byte_count(text: str) -> int:
    """Bytes, or a size such as 512M, 2G or 1.5GiB. The units are powers of 1,024."""
    match = re.fullmatch(r"([0-9]{1,30}(?:\.[0-9]+)?) ?([KMGT]?)(?:I?B)?", text.strip().upper())
    if match is None:
        raise argparse.ArgumentTypeError(f"{text!r} is not a size; write bytes, or 512M, or 2G")
    return int(float(match[1]) * _UNITS[match[2]])


def _given(args: argparse.Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(args, name) for name in names if hasattr(args, name)}


def add_rule_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("rules", argument_default=argparse.SUPPRESS)
    group.add_argument("--draw", type=integer, metavar="N", help="cards turned at once (default 1)")
    group.add_argument(
        "--passes", type=passes, metavar="N", help="times through the stock, or 'unlimited' (the default)"
    )
    group.add_argument(
        "--worry-back",
        action=argparse.BooleanOptionalAction,
        default=argparse.SUPPRESS,
        help="whether a card may come back from a foundation (by default it may)",
    )
    group.add_argument(
        "--deck-in-hand",
        action=argparse.BooleanOptionalAction,
        default=argparse.SUPPRESS,
        help="every stock card is playable at any time, with no draws",
    )


def rule_keywords(args: argparse.Namespace) -> dict[str, Any]:
    return _given(args, "draw", "passes", "worry_back", "deck_in_hand")


def add_shape_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("shape", argument_default=argparse.SUPPRESS)
    group.add_argument("--piles", type=integer, metavar="N", help="columns, 1 to 12 (default 7)")
    group.add_argument("--ranks", type=integer, metavar="N", help="ranks, 1 to 20 (default 13)")
    group.add_argument("--suits", type=integer, metavar="N", help="suits, 1 to 8 (default 4)")


def shape_keywords(args: argparse.Namespace) -> dict[str, Any]:
    return _given(args, "piles", "ranks", "suits")


def add_limit_options(parser: argparse.ArgumentParser, *, threads: bool = True) -> None:
    group = parser.add_argument_group("limits, for each deal", argument_default=argparse.SUPPRESS)
    group.add_argument("--max-states", type=integer, metavar="N", help="the most positions to store")
    group.add_argument("--time-limit", type=float, metavar="SECONDS", help="the longest to search")
    group.add_argument("--memory-limit", type=byte_count, metavar="SIZE", help="bytes, or 512M, or 2G")
    if threads:
        group.add_argument("--threads", type=integer, metavar="N", help="threads for one search (default 1)")


def limit_keywords(args: argparse.Namespace) -> dict[str, Any]:
    return _given(args, "max_states", "time_limit", "memory_limit", "threads")
