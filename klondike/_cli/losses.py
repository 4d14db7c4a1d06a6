"""Losses in the commands: the reason that `solve` gives, and the check that `verify` makes."""

import argparse
import json
from threading import Event
from typing import Any, NamedTuple

from klondike import KlondikeError, Reason, Result, explain, solve
from klondike._cli.inputs import Entry
from klondike._model.deal import position_of
from klondike._model.refutation import refutes
from klondike._model.start import completed
from klondike._model.values import counted

_QUICK_STATES, _QUICK_SECONDS = 100_000, 0.5  # For a reason that nobody asked for.


class Explained(NamedTuple):
    result: Result
    reason: Reason | None

    @property
    def stopped_by(self) -> str | None:
        """Workers read this, to solve again alone a deal that outgrew its share of the memory."""
        return self.result.stopped_by


def add_explain_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--explain", action="store_true", help="say why a deal is lost, even if that takes a while"
    )


def find_reason(
    args: argparse.Namespace, result: Result, limits: dict[str, Any], cancel: Event
) -> Reason | None:
    """The reason to print with a result, found in what is left of the deal's time."""
    if result.winnable is not False or not (args.explain or args.format == "text"):
        return None
    states = limits.get("max_states")
    seconds = max(0, limits.get("time_limit", float("inf")) - result.seconds)
    if not args.explain:
        states, seconds = min(states or _QUICK_STATES, _QUICK_STATES), min(seconds, _QUICK_SECONDS)
    reason = explain(
        result.position,
        max_states=states,
        time_limit=seconds,
        memory_limit=limits["memory_limit"],
        cancel=cancel,
    )
    return reason if args.explain or (reason and (reason.cards or reason.winnable_with)) else None


def with_reason(args: argparse.Namespace, printed: str, reason: Reason | None) -> str:
    """A result in its format, and then the reason."""
    if args.format == "json" and args.explain:
        return json.dumps(json.loads(printed) | {"reason": reason and reason.to_dict()})
    if reason is None:
        return printed
    # As remarks, so that the output can still be read back as a file of deals.
    body, gap = printed.rstrip("\n"), "\n" if args.format == "text" else ""
    return "\n# ".join([body + gap, *reason.text.splitlines()]) + printed[len(body) :]


def claims_loss(claims: dict[str, Any]) -> bool:
    return claims.get("status") == "impossible" or claims.get("winnable") is False


def check_loss(entry: Entry, claims: dict[str, Any], limits: dict[str, Any]) -> tuple[str, bool]:
    """How a claimed loss was checked, and whether that proved it. A false claim raises."""
    reason = claims.get("reason")
    cards = reason.get("cards") if isinstance(reason, dict) else None
    # The record's own position counts, and not the one that its reason may name.
    if isinstance(cards, list) and refutes(completed(position_of(entry.start)), cards):
        return (
            f"It is lost: its reason, a set of {counted(len(cards), 'card')}, holds without the solver.",
            True,
        )
    basis = "Its reason does not hold" if cards else "It gives no set of cards as a reason"
    result = solve(entry.start, mode="any", **limits)
    if result.winnable:
        advice = "" if entry.start.rules else "; it gives no rules, so give --draw if it had another"
        raise KlondikeError(
            f"the result claims a loss, but a new search finds a win ({result.rules}){advice}"
        )
    if result.winnable is None:
        return f"{basis}, and a limit ended a new search, so the loss is not confirmed.", False
    return f"{basis}, but a new search proves it lost.", True
