"""Rules that come with a deal: in words, as in "draw 3", or as the keys of an object or a table."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from klondike._formats.lines import regex
from klondike._model.deal import Deal, deal_or_position, position_of, shape_of
from klondike._model.errors import FormatError
from klondike._model.position import Position
from klondike._model.rules import DEFAULT_RULES, Rules
from klondike._model.values import shown

Stated = dict[str, Any]  # Some of the rule keywords, and perhaps "passes_used".

_NO_LIMIT = ("unlimited", "infinite", "inf", "no limit", "∞")
_VALUES: dict[str, Any] = {"zero": 0, "one": 1, "single": 1, "two": 2, "three": 3, "threes": 3, "four": 4}
_VALUES |= {"five": 5, "true": True, "yes": True, "false": False, "no": False} | dict.fromkeys(_NO_LIMIT)
_KEYS = {
    "draw": "draw(count|size|mode|n|rule)?|cards(per|a)draw|dc",
    "passes": "(max|num)?passes(allowed)?|passlimit",
    "redeals": "(max)?redeals",
    "passes_used": "(passes|redeals)used",
    "worry_back": "worryback",
    "deck_in_hand": "deckinhand",
}

_N = r"(?<![\w.])(?:[0-9]{1,7}|one|single|two|three|four|five)\b(?! of (?:cl|di|he|sp)| ?[♣♦♥♠])"
_LIMIT = rf"{_N}|{'|'.join(_NO_LIMIT)}"
_IS = r"[ ,]?[-:=]?[ ,]?"
_FEW = r"[1-5]|one|two|three"
_PHRASES = [
    ("passes_used", rf"(?:passes|redeals)[ _]used{_IS}({_N})|({_N}) (?:pass|passes|redeals?) used"),
    ("pass_of", rf"pass ({_N} of {_N})"),
    # A large number after "Draw:" is the size of the stock.
    ("draw", rf"(?:draw[ _]?(?:count|size|mode)|cards per draw){_IS}({_N})|draw[ ,-]({_N})(?! cards)"),
    ("draw", rf"draw(?:ing)?{_IS}({_FEW})\b(?! of| ?[♣♦♥♠]| hidden| face)(?: cards?)?(?: at a time)?"),
    (
        "draw",
        rf"({_N})(?:[ -]cards?)?[ -](?:draw(?! pile| ?[:=])|at a time|per draw)|({_N})-card|by (threes)",
    ),
    ("draw", rf"(?:turn|flip){_IS}([13]|one|three)\b(?: cards?)?|(?<!\S)[-/](?:dc?|-?draw) ({_N})"),
    ("passes", rf"(?:max )?(?:passes(?: allowed)?|pass limit){_IS}({_LIMIT})"),
    ("passes", rf"({_LIMIT})[ -]pass(?:es)?\b(?! (?:left|remain|so far|done|made))"),
    (
        "redeals",
        rf"redeals{_IS}({_LIMIT}|none)|({_LIMIT}|no) re-?deals?\b(?! (?:left|remain|so far|done|made))",
    ),
    ("worry_back", rf"(no) worry(?:ing)?[ -]back|worry[ _-]back{_IS}(yes|no|true|false)"),
    ("deck_in_hand", r"deck[ _-]in[ _-]hand[ :=]*(yes|no|true|false|)"),
]
_PATTERNS = [(key, regex(rf"(?<!\w)(?:{words})(?!\w)", re.I | re.ASCII)) for key, words in _PHRASES]
_ANY_RULE = regex(r"draw|pass|deal|turn|flip|card|time|three|worry|hand|[-/]d", re.IGNORECASE)
_DOUBTFUL = regex(r"\b(vegas|re-?deals?|passes|(?:second|third|last|2nd|3rd) pass|pass [0-9])\b", re.I)


def _state(stated: Stated, key: str, value: Any) -> None:
    if isinstance(value, str):
        word = value.strip().lower()
        if key == "pass_of":
            this, _, limit = word.split()
            _state(stated, "passes", limit)
            key, value = "passes_used", int(_VALUES.get(this, this)) - 1
        elif number := re.fullmatch(r"(?:draw[ -]?)?([0-9]{1,9})(?:[.,]0+)?", word):
            value = int(number[1])
        else:
            value = (0 if key == "redeals" else None) if word == "none" else _VALUES.get(word, value)
    if key == "redeals":
        key, value = "passes", value + 1 if isinstance(value, int) else value
    if stated.setdefault(key, value) != value:
        raise FormatError(f"{key} is given as both {shown(stated[key])} and {shown(value)}; keep one")


def without_rules(text: str, filler: str = "") -> str:
    if _ANY_RULE.search(text):
        for _, pattern in _PATTERNS:
            text = pattern.sub(filler, text)
    return text


def from_words(text: str, stated: Stated | None = None) -> Stated:
    """The rules that `text` states, added to `stated`."""
    stated = {} if stated is None else stated
    if _ANY_RULE.search(text):
        text = " ".join(text.replace('"', " ").split())
        for key, pattern in _PATTERNS:
            for match in pattern.finditer(text):
                _state(stated, key, next(filter(None, match.groups()), "yes"))
            text = pattern.sub("", text)
    return stated


def check_understood(text: str, stated: Stated) -> None:
    """Refuse words about the passes that we cannot turn into a rule."""
    doubt = _DOUBTFUL.search(without_rules(" ".join(text.split())))
    if doubt and not (doubt[0].lower() == "vegas" and "passes" in stated):
        raise FormatError(
            f"{shown(doubt[0])} may limit the passes through the stock, but does not say how; "
            "write '3 passes', 'pass 2 of 3' or 'unlimited passes'"
        )


@lru_cache(maxsize=256)
def rule_of(key: str) -> str | None:
    """The rule that a key or a column's name stands for."""
    name = re.sub("^rules?|[^a-z]", "", key.lower())
    return next((rule for rule, names in _KEYS.items() if re.fullmatch(names, name)), None)


def from_keys(data: Mapping[str, Any]) -> Stated:
    rules = data.get("rules")
    if isinstance(rules, str):
        stated = from_words(rules.replace("'", " "))
        check_understood(rules.replace("'passes': None", ""), stated)
    else:
        stated = {} if rules is None else Rules.from_dict(rules).to_dict()
        stated = {key: value for key, value in stated.items() if key in (rules or ())}
    for key, value in data.items():
        if value is not None and (rule := rule_of(key)):
            _state(stated, rule, value)
    return stated


def applied(start: Deal | Position, stated: Stated) -> Deal | Position:
    """`start` under the stated rules, and otherwise under those that it has."""
    if not stated:
        return start
    keywords = dict(stated)
    if "passes_used" in keywords:
        fields = position_of(start).to_dict() | {"passes_used": keywords.pop("passes_used")}
        start = Position.from_dict(fields)
    rules = Rules(**(start.rules or DEFAULT_RULES).to_dict() | keywords) if keywords else start.rules
    return with_rules(start, rules)


def with_rules(start: Deal | Position, rules: Rules | None) -> Deal | Position:
    if isinstance(start, Deal):
        return Deal._from_codes(start._cards, shape_of(start), rules)
    return deal_or_position(start._replace(rules=rules))
