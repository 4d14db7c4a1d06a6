"""What other solvers, and we, print around a board: estimates, verdicts and moves."""

import re
from typing import Any

from klondike._formats.lines import Line, Lines, regex

_VERDICT = regex(
    r"(?:✓ )?(?:minimal solution|solved) in (?P<count>[0-9]{1,9})?(?P<ksolve> moves \+)?.*"
    r"|(?P<lost>impossible\. max cards .*|unsolvable\.)|unknown\. max cards .*|too big\."
    r"|\(deal result: (?:(?:minimal|solved) foundation: 52 moves: (?P<letters>[0-9]{1,9}))?.*",
    re.IGNORECASE,
)
_COMPACT = r"(?:(?:DR[0-9]+|NEW|[FW1-7CDSH][1-7CDSH](?:-[0-9]+)?)(?: |$))++"
_LETTERS = r"(?:@*[A-L]{2}(?: |$))++"
_MOVES = regex(rf"(?=.*\b(?:DR[0-9]|F[1-7]))({_COMPACT})|(?:moves|steps): ?({_LETTERS}|$)", re.IGNORECASE)
_MORE_MOVES = regex(f"{_COMPACT}|{_LETTERS}", re.IGNORECASE)
_OTHER = regex(
    r"minimum moves(?: needed)?:.*|took [0-9].*|done [0-9]+:.*|\[info\].*|solution:|deal:|solution type:.*"
    r"|(?:(?:unique |final )?states|backtracks|dominance|final buckets|time taken"
    r"|(?:maximum|final) (?:search )?depth)"
    r"[a-z ()]*: [0-9.]+"
    r"|[0-9]+[.:] (?:move|draw|turn|recycle) .*[a-z].*"
    r"|(?=.*\w:\w)(?:(?:[0-9]*D|R|(?:W|[TF][0-9]):[TF][0-9](?:@[0-9]+)?)(?: |$))++",
    re.IGNORECASE,
)


def is_printed(line: Line) -> bool:
    text = " ".join(line.words)
    if re.fullmatch("[FC][1-7]( ..)?", text, re.IGNORECASE):  # A label, as in "F1 2H".
        return False
    return bool(_VERDICT.fullmatch(text) or _MOVES.fullmatch(text) or _OTHER.fullmatch(text))


def take_claims(lines: Lines) -> dict[str, Any] | None:
    """Take what is printed under a board, and return what it claims, under the keys of our own results.

    "printer" names the program, since each counts the length and the draws in its own way.
    """
    claims: dict[str, Any] = {}
    moves: list[str] = []
    while (line := lines.peek()) and len(moves) < 1000:
        text = " ".join(line.words)
        may_wrap = (moves or "length" in claims) and len(text) > 1 and _MORE_MOVES.fullmatch(text)
        if match := _MOVES.fullmatch(text):
            moves.append(match[1] or match[2])
        elif may_wrap:
            moves.append(text)
        elif match := _VERDICT.fullmatch(text):
            if match["lost"]:
                claims["status"] = "impossible"
            elif count := match["count"] or match["letters"]:
                printer = (
                    "KSolve"
                    if match["ksolve"]
                    else "MinimalKlondike"
                    if match["letters"]
                    else "KlondikeSolver"
                )
                claims |= {"status": "solved", "length": int(count), "printer": printer}
        elif not _OTHER.fullmatch(text):
            break
        lines.take()
    return {"printer": None} | claims | {"moves": " ".join(moves)} if moves else claims or None
