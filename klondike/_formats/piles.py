"""What one written pile holds, and which way up it is."""

import re
from itertools import pairwise

from klondike._formats import words
from klondike._formats.lines import blame, regex
from klondike._formats.words import FLAGS, RANK, RANKS, SUIT_WORD, SYMBOL, Token, Written
from klondike._model.cards import MAX_CARDS, SUIT_BY_NAME, SUIT_LETTERS, Card, card_of
from klondike._model.errors import CardError, FormatError
from klondike._model.values import counted, shown

_CLOSING = dict(zip("<([{", ">)]}", strict=True))


class Contents:
    """A pile's cards as they were written, each with the mark, if any, that says that it is face down."""

    def __init__(self, written: Written) -> None:
        self.written = written
        self.cards: list[Card | None] = []
        self.marks: list[str] = []  # A bracket, a dash, a bar, "down", "count" or "".
        self.order = stated_order(written.text)  # A key of words.ORDER.
        self.total: int | None = None  # How many cards it says that it has.
        self.partial = False  # Whether it says that it shows only what is on top.

    def add(self, card: Card | None, mark: str, times: int = 1) -> None:
        if len(self.cards) + times > MAX_CARDS:
            raise CardError("this pile has more cards than any pack")
        self.cards += [card] * times
        self.marks += [mark] * times

    def reverse(self) -> None:
        self.cards.reverse()
        self.marks.reverse()


def stated_order(text: str) -> str | None:
    return next((match.lastgroup for match in words.ORDER.finditer(text) if match.lastgroup != "plain"), None)


def read_pile(written: Written, *, each_character: bool = False, dashes: bool = False) -> Contents:
    """With `each_character`, xxx is three cards. With `dashes`, -7H is face down."""
    pile = Contents(written)
    found = [token for token in words.tokens(written.text) if token.kind != "filler"]
    number: int | None = None
    mark, until = "", ""  # The mark in force, and the token that ends it; "card" if it serves only one.
    ends: list[tuple[str, int]] = []  # "top" or "bottom", and the card that it is said of.
    with blame(written.line):
        for i, token in enumerate(found):
            kind, text = token
            before, later = found[i - 1] if i else Token("", ""), found[i + 1 :]
            if kind in ("card", "stray"):
                pile.add(Card(text), mark)
            elif kind == "backs":
                pile.add(None, mark, len(text) if each_character else 1)
            elif kind == "unknown" and (len(found) > 1 or text[0] != "["):  # A lone [] is an empty pile.
                pile.add(None, mark)
            elif kind == "hidden":
                pile.add(None, "count", token.count)
            elif kind in ("total", "number"):
                if number is not None:
                    raise FormatError(f"{shown(text)} is no card; write a rank and a suit, such as 7H")
                number, pile.total = token.count, token.count if kind == "total" else None
            elif kind == "down":
                if _heads_cards(before, later):
                    mark, until = "down", until if until in _CLOSING.values() else "|"
                elif pile.cards and pile.cards[-1] and before.text != ",":
                    pile.marks = ["down"] * len(pile.cards)
                else:
                    pile.add(None, "")
            elif kind in ("top", "bottom"):
                follows = [t.kind for t in later if t.text not in (":", "=")][:1] == ["card"]
                leads = not pile.cards or (follows and before.kind == "mark" and later[0].text != ")")
                ends.append((kind, len(pile.cards) - (not leads)))
            elif text in _CLOSING:
                ahead = next((t.text for t in later if t.text in (text, _CLOSING[text])), text)
                mark, until = text, "card" if ahead == text else ahead
            elif text == "-" and dashes:
                mark, until = text, "card"
            if text == until or kind in ("up", "ups") or (until == "card" and kind in ("card", "backs")):
                mark, until = "", ""
            pile.partial |= kind in ("top", "up", "ups", "more")
        _settle_number(pile, number, found)
        _settle_ends(pile, ends)
    return pile


def _heads_cards(before: Token, later: list[Token]) -> bool:
    """Whether "face down" is said of the cards after it, and is not a card itself or said of those before."""
    kinds = [token.kind for token in later]
    if kinds[:1] == ["card"]:
        return before.text in _CLOSING or (
            before.kind != "card" and "up" in kinds[:-1] and kinds[-1] == "card"
        )
    return bool(later) and later[0].text in (":", "=")


def _settle_number(pile: Contents, number: int | None, found: list[Token]) -> None:
    """A bare number counts a column's face-down cards, unless they are written too. Else it is a size."""
    plain = [i for i, mark in enumerate(pile.marks) if mark != "count"]
    is_counted = number or "count" in pile.marks
    if pile.written.kind == "stock" and is_counted and len(plain) == 1 and not any(pile.cards):
        del pile.cards[plain[0]], pile.marks[plain[0]]  # In "23 cards, unknown", the word is no 24th.
    if number is None:
        return
    if (
        pile.total is None
        and pile.written.kind == "column"
        and None not in pile.cards
        and not any(pile.marks)
    ):
        kinds = [token.kind for token in found if token.kind in ("card", "number")]
        if "number" in kinds[1:-1]:
            raise FormatError(f"{number} is no card; write a rank and a suit, such as 7H")
        number += len(pile.cards)
    pile.total, extra = number, number - len(pile.cards)
    if extra < 0 or (extra and (None in pile.cards or (pile.cards and pile.written.kind == "stock"))):
        raise CardError(f"this pile is said to have {counted(number, 'card')}, but lists {len(pile.cards)}")
    pile.add(None, "count", extra)


def _settle_ends(pile: Contents, ends: list[tuple[str, int]]) -> None:
    for end, i in ends:
        if pile.written.kind == "column" or not 0 <= i < len(pile.cards):
            continue
        card = pile.cards[i]
        if card and pile.cards.count(card) == 2:  # "9H 2C 5S (5S on top)" names it twice.
            del pile.cards[i], pile.marks[i]
            i = pile.cards.index(card)
        last = len(pile.cards) - 1 - pile.marks[i + 1 :].count("count")
        if i not in (pile.marks[:i].count("count"), last):
            raise FormatError(f"{card} is called the {end} card, but stands in the middle of its pile")
        pile.order = pile.order or ("last" if (i == last) == (end == "top") else "first")


def top_last(pile: Contents, usual: str | None) -> list[Card | None]:
    """A stock or a waste from bottom to top. `usual` is its order if it gives no sign of its own."""
    cards, is_stock = pile.cards, pile.written.kind == "stock"
    counts = [mark == "count" and not is_stock for mark in pile.marks]
    under: list[Card | None] = [None] * sum(counts)
    listed = [card for card, is_count in zip(cards, counts, strict=True) if not is_count]
    order = pile.order or usual
    if order is None and not is_stock and cards and (cards[0] is None) != (listed or cards)[-1:].count(None):
        order = "last" if cards[0] is None else "first"
    if order is None and listed != listed[::-1]:
        raise pile.written.line.error(
            f"is {listed[0] or '??'} or {listed[-1] or '??'} on top of the {pile.written.kind}? "
            "Add '(top first)' or '(top last)' to this line"
        )
    is_last = order == "last" or (order == "drawn" and not is_stock)
    return under + (listed if is_last else listed[::-1])


_SUIT = rf"{SUIT_WORD}|{SYMBOL}|[{SUIT_LETTERS}]"
_END = r"(?:(?<=\W)|(?!\w))"  # Of a word, or of a symbol.
_RANGE = regex(
    rf"\b(?:a|ace|1)(?:[cdhs]|{SYMBOL})? ?(?:-|\.\.+|to|through|thru) ?(?=(?:{RANK})(?:\b|[cdhs]))", FLAGS
)
_HOME = regex(
    rf"(?:\b(?P<rank>{RANK})(?: of )?(?P<suit>{_SUIT})|(?P<suit2>{_SUIT})-?(?P<rank2>{RANK})){_END}"
    rf"|(?P<none>(?:{words.EMPTY}|no)\b)|(?P<lone_rank>(?:{RANK})\b)|(?P<lone_suit>(?:{_SUIT}){_END})"
    r"|(?:up|to|through|thru|and|the|of|on|at|is|are|all|yet|has|top|only|just)\b"
    r"|(?:cards?|piles?|others?|else|foundations?|rest|so far|x+)\b"
    r"|(?P<stray>[^\s,:=|/()\[\]._?*&∅-][^\s,]*)",
    FLAGS,
)


def is_foundation(text: str) -> bool:
    return not any(match["stray"] for match in _HOME.finditer(text[:200]))


def _homes(text: str) -> list[tuple[int, int]]:
    """The suit and rank of each card that a foundation line names, with rank 0 for an empty one."""
    named, loose = [], []
    for match in _HOME.finditer(_RANGE.sub("", words.ORDER.sub("", text.partition("#")[0]))):
        rank = match["rank"] or match["rank2"] or match["lone_rank"] or (match["none"] and "0")
        suit = match["suit"] or match["suit2"] or match["lone_suit"]
        if match["stray"]:
            raise CardError(f"{shown(match[0])} is not a foundation; write each top card, as in 3H AS")
        if suit and rank:
            named.append((SUIT_BY_NAME[suit[0].upper()], RANKS[rank.lower()]))
        elif suit or rank:
            loose.append((SUIT_BY_NAME[suit[0].upper()], None) if suit else (None, RANKS[rank.lower()]))
    # "hearts 3, spades A" and "3 hearts, A spades" are told apart by how they start.
    owner = None
    for home, height in loose if loose and loose[0][1] is None else loose[::-1]:
        owner = owner if home is None else home
        if height and owner is None:
            raise CardError("a foundation is given without its suit; write each top card, as in 3H AS")
        if height and owner is not None:
            named.append((owner, height))
    return named


def read_foundations(piles: list[Written], suits: int) -> list[int]:
    """The heights, from top cards, whole piles, or suits with ranks."""
    listed: list[list[int]] = [[] for _ in range(suits)]
    for pile in piles:
        with blame(pile.line):
            homes = _homes(pile.text)
            if len({suit for suit, rank in homes if rank}) > 1 and re.match(
                SUIT_WORD + r" ?:[^:,]*$", pile.text, FLAGS
            ):
                raise CardError("this foundation holds cards of two suits")
            for suit, rank in homes:
                if suit >= suits:
                    raise CardError(f"there is no foundation {SUIT_LETTERS[suit]} in a pack of {suits} suits")
                listed[suit] += [rank] if rank else []
            for suit, ranks in enumerate(listed):
                for lower, higher in pairwise(sorted(ranks)):
                    if higher != lower + 1:
                        cards = f"{card_of(lower, suit)} and {card_of(higher, suit)}"
                        raise CardError(f"foundation {SUIT_LETTERS[suit]} is given twice, as {cards}")
    return [max(ranks, default=0) for ranks in listed]
