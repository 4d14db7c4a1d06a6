"""Deals that are given by number: "Game: 5", "PySol 24", and links to Green Felt."""

import re
from typing import NamedTuple

from klondike._formats import decks, stated
from klondike._formats.lines import Line, regex
from klondike._model.errors import FormatError
from klondike._model.families import FAMILIES
from klondike._model.values import shown

_FAMILY = r"klondike[ -]?solver|green ?felt|ksolve|solvitaire|microsoft|pysol(?: ?fc)?"
_NEARLY_A_FAMILY = regex(r"ms|msft|windows|freecell|gf|(py|micr?o?s|gre+n?f|solvit|ksol)\w*")
_NUMBERED = regex(
    rf"(?:(?P<word>g|game|r|ran)|(?:{_FAMILY})(?: (?:game|deal|seed))?(?=[ :]+[-+]?[0-9]))"
    r"(?: ?(?P<colon>:) ?| |$)(?P<rest>.*)",
    re.IGNORECASE,
)
_HASH_NUMBER = regex(r"^([^#0-9]*+)#(?=[0-9])")  # In "Game #5", the # starts no remark.
# A remark may follow the number, but not more digits: 37,547 must never be read as 37.
_NUMBER = regex(r"(?P<number>[-+]?[0-9]{1,100})(?P<remark> [^0-9].*)?")
_LINK = regex(r"greenfelt\.net/(\w*)\S{0,200}?[?&]game=(\w*)", re.IGNORECASE)


class Numbered(NamedTuple):
    number: int
    family: str | None
    rules: stated.Stated


def _match(line: Line) -> re.Match[str] | None:
    match = _NUMBERED.fullmatch(" ".join(line._replace(text=_HASH_NUMBER.sub(r"\1", line.text)).words))
    if match is None:
        return None
    is_sentence = " " in match["rest"] and not match["rest"].lstrip("+-")[:1].isdigit()
    return None if is_sentence or decks.holds_deck(line) else match


def starts_numbered(line: Line) -> bool:
    return bool(_match(line) or (_LINK.search(line.text.partition("#")[0]) and not decks.holds_deck(line)))


def wording(line: Line) -> str:
    """The way of writing: "colon" (Game: 5), "plain" (Game 5), "family" (PySol 5), "broken" or "other"."""
    match = _match(line)
    if match is None or _HASH_NUMBER.search(line.text):
        return "other"
    if not match["word"]:
        return "family"
    if not _NUMBER.fullmatch(match["rest"]):
        return "broken"
    return "colon" if match["colon"] else "plain" if re.fullmatch(r"[-+]?[0-9]+", match["rest"]) else "other"


def family_in(text: str) -> str | None:
    names = {re.sub("[ -]|fc$", "", name) for name in re.findall(rf"\b(?:{_FAMILY})\b", text.lower())}
    if len(names) > 1:
        raise FormatError(f"a deal has one family, not both {' and '.join(sorted(names)[:2])}")
    return names.pop() if names else None


def read_numbered(line: Line) -> Numbered:
    match = _match(line)
    if match is None:
        (game, number), *others = set(_LINK.findall(line.text.lower()))
        if others or game not in ("klondike", "klondike3") or not re.fullmatch("[0-9]{1,100}", number):
            raise FormatError(
                "give one link a line, such as greenfelt.net/klondike?game=5 or klondike3?game=5"
            )
        rules = {"draw": 3 if game == "klondike3" else 1}
        return Numbered(int(number), "greenfelt", stated.from_words(line.text, rules))
    digits = _NUMBER.fullmatch(match["rest"])
    if digits is None:
        raise FormatError(
            f"{shown(line.text.strip())} has no deal number; write a whole number, as in 'Game: 5'"
        )
    family = family_in(match[0] + (" ksolve" if (match["word"] or "g")[0] in "rR" else ""))
    for word in [] if family else re.findall("[a-z]+", (digits["remark"] or "").lower())[:8]:
        if _NEARLY_A_FAMILY.fullmatch(word):
            raise FormatError(f"{shown(word)} is not a family of deals; choose from {', '.join(FAMILIES)}")
    return Numbered(int(digits["number"]), family, stated.from_words(digits["remark"] or ""))
