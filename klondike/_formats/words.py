"""The words that people use for piles, cards and order. Another way of typing is an entry here."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from klondike._formats.lines import Line, regex
from klondike._formats.stated import without_rules
from klondike._model.cards import MAX_RANKS, RANK_NAMES, SUIT_BY_NAME

_LABELS = {
    "column": r"(?:tableaux?|tableu|table)(?: (?:pile|column|stack)s?)?"
    r"|(?:column|col|pile|stack|row|lane|line|slot)s?"
    r"|(?:tab|t|p)(?= ?[0-9])|c(?= ?[0-9]+ ?[:=.)])",
    "stock": r"stock|deck|draw|hand|pack|reserve|remaining|undrawn",
    "talon": r"talon",
    "reversed": r"nalot|nolat",
    "waste": r"waste|discard(?:s|ed)?|drawn|flipped|turned",
    "foundation": r"foundations?|fnd|found|homes?|aces|goals?|(?:ace|suit)(?= piles?)|f(?=[0-9])",
}
_COUNTING = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_ORDINALS = "first second third fourth fifth sixth seventh".split()  # noqa: SIM905
_NUMBERS = {word: n for words in (_COUNTING, _ORDINALS) for n, word in enumerate(words, 1)}
RANKS = {name.lower(): rank for rank in range(MAX_RANKS + 1) for name in (RANK_NAMES[rank], str(rank))}
RANKS |= {word: _NUMBERS[word] for word in _COUNTING} | {"ace": 1, "jack": 11, "queen": 12, "king": 13}

RANK = "|".join(sorted(RANKS, key=len, reverse=True))
SYMBOL = f"[{''.join(name for name in SUIT_BY_NAME if not name.isascii())}]"
SUIT_WORD = "(?:club|diamond|heart|spade)s?"
EMPTY = r"empty|none|nothing|blank|nil|n/a|no cards|not started|space"
_LETTERS = r"(?:1[0-9]|20|[1-9atjqk])"
_CARD = rf"{_LETTERS}(?:[cdhs]|{SYMBOL})"
_COUNT = rf"(?:[0-9]{{1,3}}|{'|'.join(_COUNTING)})\b"
_DOWN = r"(?:face[ -]?down|down|hidden|covered|closed|unturned|unflipped|fd)\b"
_UNKNOWN = r"(?:unknowns?|unseen|unrevealed|not (?:yet )?(?:seen|known|revealed)|backs?)\b"
_UP = r"(?:face[ -]?up|up|open|showing|shown|visible|revealed|exposed|fu)\b"
_BACKS = "x?#*_▒░█▓■□⬛🂠"
FLAGS = re.IGNORECASE | re.ASCII

# What may stand in a pile, tried in this order.
_TOKENS = {
    "card": rf"\b(?:{_LETTERS}[cdhsuvxy]|[cdhsuvxy]{_LETTERS})\b|{SYMBOL}{_LETTERS}(?![0-9])"
    rf"|(?:\b|(?<=[x_cdhs])){_CARD}(?:(?<={SYMBOL})|(?=(?:{_CARD}){{0,60}}+x*\b))",
    "hidden": rf"(?:{_COUNT}|no\b|none\b|zero\b)(?: ?x)?(?: more)?(?: cards?)?(?: are)? ?"
    rf"(?:{_DOWN}|{_UNKNOWN}|(?:more|others?|under|underneath|beneath|below|then)\b|\+)(?: cards?\b)?"
    rf"|(?:{_DOWN}|{_UNKNOWN})(?: cards)? ?[:=x]? ?(?:{_COUNT}(?! {_UP})|none\b|-(?!\w))"
    rf"|(?:on|over|of|plus|and|covering|\+) ?{_COUNT}(?: (?:more|others?|cards?|{_DOWN}|{_UNKNOWN}))*",
    "ups": rf"{_COUNT}(?: cards?)? {_UP}|top {_COUNT}",
    "total": rf"{_COUNT} ?(?:cards?|in all|total)\b",
    "number": rf"{_COUNT}",
    "down": _DOWN,
    "up": _UP,
    "unknown": rf"{_UNKNOWN}|(?:the )?rest\b(?! ?:)|\[ ?\]",
    "backs": "|".join(rf"{re.escape(back)}++" for back in _BACKS[1:]) + rf"|x++(?:\b|(?={_CARD}))",
    "top": r"(?:top|topmost|playable|next|current)\b",
    "bottom": r"bottom\b",
    "more": r"\.\.\.",
    "empty": rf"(?:{EMPTY})\b|∅",
    "filler": r"(?:an?|and|then|with|on|of|it|them|the|is|are|has|have|cards?|left|remaining|in|under|all|yet"
    r"|underneath|beneath|below|plus|only|just|followed|by|over|rest|total|still|count|size|shows|order)\b"
    r"|<?[-=]++>|<[-=]++",
    "mark": r"[-<>\[\](){}|/,:=.+&→←]",
    "stray": r"[^-\s<>\[\](){}|/,:=]+",
}
_TOKEN = regex("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _TOKENS.items()), FLAGS)
_IN_WORDS = regex(
    rf"\b({RANK})(?:[ _-]of[ _-]| |-(?=\w\w)|)({SUIT_WORD}\b|{SYMBOL}(?!\w))|\b({RANK}) ([cdhs])\b(?!:)"
    rf"|(\b{SUIT_WORD}|(?<!\w){SYMBOL}) ({RANK})\b",
    FLAGS,
)

_BACK = r"(?:\?\??|##?|\bxx?)"
_TIMES = regex(
    rf"\b([0-9]+) ?[x*] ?(?:\?\??|##|xx)(?![\w?#])|{_BACK}(?: ?\*|(?<!x) ?x)([0-9]+)\b|{_BACK}\(([0-9]+)\)"
    r"|\b([0-9]+)(?:x\b|\?+)|\bx([0-9]+)\b",
    FLAGS,
)
_BLANKS = regex(r"(?:(?:-{1,3}|\.\.?|<>|\[-+\]|[ou])[ ,])+", FLAGS)

_TOP = r"(?:top|topmost|next|playable|newest|latest|most recent|face[ -]?up)"
_BOTTOM = r"(?:bottom|buried|oldest|deepest)"
_START, _END = r"(?:first|left(?:most)?)", r"(?:last|right(?:most)?|end)"
_IS = r"(?: (?:card|one|is|listed|written|comes|on|at|the|drawn|to be|to draw|=))*+ "
# Where the top card is. In the order "drawn", it starts a stock and ends a waste.
_ORDERS = {
    "downwards": r"top ?(?:to|-to-|->|→|-)? ?(?:bottom|down)",
    "last": rf"{_TOP}{_IS}{_END}|{_END}{_IS}{_TOP}|{_BOTTOM}{_IS}{_START}|{_START}{_IS}{_BOTTOM}"
    rf"|{_BOTTOM} ?(?:to|-to-|->|→|-)? ?(?:{_TOP}|up)|last{_IS}first|from (?:the )?bottom",
    "first": rf"{_TOP}{_IS}{_START}|{_START}{_IS}{_TOP}|{_BOTTOM}{_IS}{_END}|{_TOP} to {_BOTTOM}"
    r"|from (?:the )?top",
    "drawn": rf"(?:in )?(?:the )?(?:draw|drawing|dealing) order|(?:in (?:the )?order|as)(?: they are)? drawn"
    rf"|first{_IS}first",
    "plain": r"in order|left to right",
}
ORDER = regex("|".join(rf"\b(?P<{end}>{pattern})\b" for end, pattern in _ORDERS.items()), FLAGS)

_NAME = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _LABELS.items())
_INDEX = rf"[0-9]{{1,2}}(?![0-9a-z]|{SYMBOL})|(?:{'|'.join(_COUNTING)})\b|[a-g]\b"
_SPLIT = r"(?:\]?[:=|)\]]|\.(?!\.)|->|→|--?(?= |$))"
_LABEL = regex(
    rf"(?:(?:the|my) )?(?:(?P<top>top)(?: card)?(?: of)?(?: the)? |cards (?:left )?in (?:the )?)?"
    rf"(?:(?P<ordinal>{'|'.join(_ORDINALS)}|[0-9]{{1,2}}(?:st|nd|rd|th))[ ,](?:(?=[:-])|(?=[a-z]))|)"
    rf"(?:{_NAME})(?:[ _]?(?:pile|stack|deck|cards?)s?(?: left)?)?(?![a-z])"
    rf"(?(column)(?:[ ,._\[-]{{0,2}}(?:#|no\.? ?)?(?P<index>{_INDEX})"
    rf"(?! ?(?:of )?(?:{SUIT_WORD}|hidden|face)))?"
    rf"|(?(foundation)(?: ?#?[0-9](?= ?[:=]|\b(?<=[a-z][0-9])| (?:- )?{_CARD}| (?:- )?(?:{EMPTY})))?))"
    rf"(?:[ ,]?{_SPLIT}|-(?=\w))?"
    rf"|(?:[#(\[]?(?P<bare>[0-9]{{1,2}})|(?P<place>{'|'.join(_ORDINALS)}|[0-9](?:st|nd|rd|th)))"
    rf"(?:(?<![(\[][0-9])[ ,]?{_SPLIT}|[)\]]:|(?<=#[0-9]) )(?<!\|)"
    rf"|(?P<letter>[a-hsw]) ?[:=)]|(?=(?P<suit>{SUIT_WORD}\b|{SYMBOL} ?[:=]))",
    FLAGS,
)
# A further label on the same line, but not the end of "Hearts foundation:".
_INNER = regex(
    rf"(?<=[ ,|/])(?<!(?:ubs|nds|rts|des) )(?=(?:(?:{_LABELS['column']}) ?[0-9]{{1,2}}"
    r"|(?:stock|deck|draw|waste|discard|foundations?)(?: pile)?"
    r"|(?<=[,|/])[0-9]|(?<=[,|/] )[0-9]|(?<=[0-9atjqk][cdhs♣♦♥♠] )[0-9]) ?[:=])",
    FLAGS,
)
_LABEL_LAST = regex(r"^([0-9]{1,3}(?: cards?)?)(?: left| remaining)? in (?:the )?([a-z ]{4,12})\.?$", FLAGS)
_DECORATION = regex(
    r"^(?:[-*+•>|,] |[•|,]|##+ (?=[a-z]{5}))+|\*\*(?=[a-z]{3}|\w?\w?:)|(?<=[a-z0-9:])\*\*|[|,]$", FLAGS
)


class Token(NamedTuple):
    kind: str  # A key of _TOKENS.
    text: str

    @property
    def count(self) -> int:  # type: ignore[override]
        found = re.search(rf"(?:\b|(?<=x)){_COUNT}|[0-9]+", self.text, FLAGS)
        return _number(found[0]) if found else 0


class Written(NamedTuple):
    """A pile as it is written. `kind` is a key of _LABELS; "letter", as in "W:"; or "" with no label."""

    line: Line
    kind: str
    text: str
    number: int | None = None
    label: str = ""

    @property
    def size(self) -> int:
        """How many cards it writes out one by one."""
        return sum(token.kind in ("card", "backs", "unknown") for token in tokens(self.text))


def _number(word: str) -> int:
    word = word.lower()
    return _NUMBERS.get(word) or (int(word.rstrip("stndrh")) if word[0].isdigit() else ord(word) - ord("`"))


def _card_name(match: re.Match[str]) -> str:
    rank, suit = match[1] or match[3] or match[6], match[2] or match[4] or match[5]
    return f"{RANK_NAMES[RANKS[rank.lower()]]}{suit[0].upper()}"


def with_counts(text: str, is_column: bool) -> str:
    """`text` with "3x", "?*3" and leading dots or dashes written as counts. X must not be a suit."""
    text = _TIMES.sub(lambda match: f"{next(filter(None, match.groups()))} hidden", text)
    blanks = _BLANKS.match(text)
    if is_column and blanks and {token.kind for token in tokens(text[blanks.end() :])} - {"mark"} == {"card"}:
        return f"{len(blanks[0].replace(',', ' ').split())} hidden {text[blanks.end() :]}"
    return text


def short_names(text: str) -> str:
    """`text` with "Jack of Hearts" and "J ♥" written as JH and J♥."""
    return _IN_WORDS.sub(_card_name, text)


@lru_cache(maxsize=256)
def tokens(text: str) -> tuple[Token, ...]:
    """What stands in a pile, up to any remark. A # is a face-down card unless other words follow it."""
    text = short_names(ORDER.sub(" and ", text))
    found = [Token(str(match.lastgroup), match[0]) for match in _TOKEN.finditer(text)]
    for i, (token, following) in enumerate(pairwise(found)):
        if token.text[0] == "#" and following.kind not in ("card", "backs", "mark", "up"):
            return tuple(found[:i])
    return tuple(found)


def is_pile(text: str, least: int = 1) -> bool:
    """Whether `text` is mostly the words of a pile, and has at least `least` that say what it holds."""
    kinds = [token.kind for token in tokens(text)]
    telling = sum(kind in ("card", "backs", "unknown", "hidden", "down", "total", "empty") for kind in kinds)
    wordy = [token.kind for token in tokens(text) if len(token.text) > 2 and token.text[:3].isalpha()]
    if least and "card" not in kinds and ("stray" in wordy or ("backs" in kinds and {*wordy} - {"backs"})):
        return False  # A key to the signs, such as "x = face down".
    return telling >= least and kinds.count("stray") <= telling + kinds.count("number")


def _labelled(line: Line, text: str) -> Written:
    text = _DECORATION.sub("", text.strip()).strip()
    match = _LABEL.match(text := _LABEL_LAST.sub(r"\2: \1", text))
    if match is None:
        return Written(line, "", text)
    index = match["index"] or match["ordinal"] or match["bare"] or match["place"] or match["letter"]
    kind = next(
        (kind for kind in (*_LABELS, "letter") if match[kind]), "foundation" if match["suit"] else "column"
    )
    rest = ("top " if match["top"] else "") + text[match.end() :].strip()
    return Written(line, kind, rest, _number(index) if index else None, match[0] or match["suit"])


@lru_cache(maxsize=256)
def piles_in(line: Line) -> tuple[Written, ...]:
    """The line cut at its labels, without the rules that it states."""
    text = re.sub(r"""[\s"'`]+""", " ", line.text.replace("×", "x"))
    text = without_rules(re.sub(r" ?[,;][ ,;]*", ",", text), " and " if " # " in text else "")
    remark = re.search(r" # [a-z]{3}", text, FLAGS)
    starts = [
        0,
        *(match.end() for match in _INNER.finditer(text, 0, remark.start() if remark else len(text))),
    ]
    parts = [text[start:end].strip(" ,") for start, end in zip(starts, [*starts[1:], None], strict=True)]
    if len(parts) > 1:
        parts = [part.rstrip("|/. ") for part in parts]
    piles = [_labelled(line, part) for part in parts]
    # In "Draw pile:" and "Board, 3:", what looked like a second label ends the first, or a title.
    whole = _labelled(line, text)
    is_title = not piles[0].kind and not piles[-1].text
    is_one = len(parts) == 2 and (len(whole.label) > len(parts[0]) + 1 or is_title)
    return (whole,) if is_one else tuple(piles)
