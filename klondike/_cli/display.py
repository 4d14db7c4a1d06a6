"""The options that say how a board is printed."""

import argparse
import os
import sys
from typing import Any

from klondike._cli.options import integer
from klondike._render.text import TextView


def _names(text: str, first: int) -> dict[int | str, str]:
    """Names in order, `a,b,c`, or by key, `J=V,Q=D`."""
    names: dict[int | str, str] = {}
    for number, item in enumerate(text.split(","), first):
        key, equals, name = item.strip().partition("=")
        if equals:
            names[int(key) if key.isascii() and key.isdigit() and len(key) < 9 else key] = name
        else:
            names[number] = key
    return names


def add_name_options(group: argparse._ArgumentGroup) -> None:
    group.add_argument(
        "--rank-names",
        type=lambda text: _names(text, 1),
        metavar="NAMES",
        help="how ranks print: all from the ace, as 1,2,3, or some, as J=V,Q=D,K=R",
    )
    group.add_argument(
        "--suit-names",
        type=lambda text: _names(text, 0),
        metavar="NAMES",
        help="how suits print, in the order C, D, S, H, or as S=p,H=c",
    )


def add_display_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("display", argument_default=argparse.SUPPRESS)
    add_name_options(group)
    group.add_argument(
        "--cards-per-line", type=integer, metavar="N", help="of the waste or hand (default 12)"
    )
    group.add_argument("--card-width", type=integer, metavar="N", help="characters a card (default 5)")
    group.add_argument("--moves-per-line", type=integer, metavar="N", help="in the list of moves (default 3)")
    for name, default in (
        ("color", "on a terminal, unless NO_COLOR is set"),
        ("unicode", "if it can be shown"),
    ):
        group.add_argument(
            f"--{name}",
            action=argparse.BooleanOptionalAction,
            default=argparse.SUPPRESS,
            help=f"default: {default}",
        )


def text_view(args: argparse.Namespace) -> TextView:
    """The view that the options ask for, fitted to standard output where they are silent."""
    settings: dict[str, Any] = {
        "color": sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb",
        "unicode": _shows_unicode(),
    }
    names = ("rank_names", "suit_names", "cards_per_line", "card_width", "moves_per_line", "peek", *settings)
    return TextView(**settings | {name: getattr(args, name) for name in names if hasattr(args, name)})


def _shows_unicode() -> bool:
    # Python writes UTF-8 even in the C locale, which is how people ask for ASCII.
    if (os.environ.get("LC_ALL") or "").upper() in ("C", "POSIX"):
        return False
    return (sys.stdout.encoding or "").lower().startswith("utf")
