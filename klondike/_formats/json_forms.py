"""JSON: Solvitaire's, lonelybot's and our own."""

import json
import re
from collections.abc import Iterator
from typing import Any

from klondike._formats import decks, placing
from klondike._formats.lines import MAX_RECORD, TOO_LONG, Line, Lines, blame
from klondike._formats.placing import Row, Shape
from klondike._model.cards import STANDARD_SHAPE, Card
from klondike._model.deal import Deal, deal_or_position, deck_string_of, position_of
from klondike._model.errors import CardError, FormatError
from klondike._model.position import Position, read_pile
from klondike._model.rules import Rules
from klondike._model.values import shown

MAX_DEPTH = 16  # Ours is four deep. The limit keeps the json module's recursion far from Python's.

_START = re.compile(r"""\s*(\{|\[\s*($|["{\[]))""")
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[\]{}]')
_CONTINUATION = re.compile(r"""\s*(["'\[\]{},:]|true|false|null|-?[0-9]{1,20}\b)""")
_SOLVITAIRE_KEYS = ("tableau piles", "stock", "waste", "foundations", "foundation")


def starts_json(line: Line) -> bool:
    return bool(_START.match(line.text))


class JsonText:
    """The lines of one JSON value. It ends where its brackets close, or where another record starts."""

    def __init__(self, lines: Lines) -> None:
        self._lines = lines
        self._open: list[str] = []
        self._deepest = 0
        self._last = lines.take()
        self.first = self._last
        self._scan(self.first)

    def _scan(self, line: Line) -> None:
        for token in _STRING_OR_BRACKET.findall(line.text):
            if token in "[{":
                self._open.append(token)
                self._deepest = max(self._deepest, len(self._open))
            elif token in "]}" and self._open:
                self._open.pop()
        del self._open[MAX_DEPTH + 1 :]

    def _more(self) -> bool:
        line = self._lines.peek() if self._open else None
        if line is None or not _CONTINUATION.match(line.text):
            return False
        # After a torn line of JSON Lines, the next object is a record of its own.
        return not (line.text.startswith("{") and self._open[0] == "{" and not self._last.text.endswith(":"))

    def _take(self) -> Line:
        self._last = self._lines.take()
        self._scan(self._last)
        return self._last

    def skip_rest(self) -> None:
        while self._more():
            self._take()

    def values(self) -> list[Any]:
        """The records that it holds: itself, or the items of an array of records."""
        taken, size = [self.first], len(self.first.text)
        while size <= MAX_RECORD and self._deepest <= MAX_DEPTH and self._more():
            taken.append(self._take())
            size += len(self._last.text) + 1
        if size > MAX_RECORD:
            raise FormatError(f"{TOO_LONG}; put each deal on a line of its own, not in one array")
        if self._deepest > MAX_DEPTH:
            raise FormatError(f"the JSON is nested more than {MAX_DEPTH} deep")
        records = []
        for value in _decode(taken):
            is_cards = isinstance(value, list) and all(_is_card_name(item) for item in value)
            records += value if isinstance(value, list) and not is_cards else [value]
        return records


def _is_card_name(item: object) -> bool:
    return item is None or (isinstance(item, str) and len(item) <= 4)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for written, value in pairs:
        key = " ".join(written.lower().split())
        if key in data:
            raise FormatError(f"the key {shown(key)} appears twice")
        data[key] = value
    return data


def _integer(digits: str) -> int | str:
    """A deck string written without quotes stays text."""
    return int(digits) if len(digits) <= 100 else digits


def _real(digits: str) -> float:
    """pandas and spreadsheets write 3 as 3.0."""
    number = float(digits)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _decode(taken: list[Line]) -> Iterator[Any]:
    text = "\n".join(line.text for line in taken)
    decoder = json.JSONDecoder(
        object_pairs_hook=_without_repeats, parse_int=_integer, parse_float=_real, strict=False
    )
    end = 0
    while rest := text[end:].lstrip(" \t\n,;"):
        try:
            value, end = decoder.raw_decode(text, len(text) - len(rest))
        except json.JSONDecodeError as error:
            with blame(taken[error.lineno - 1]):
                raise FormatError(f"the JSON is not valid at character {error.colno}: {error.msg}") from None
        yield value


def read_value(value: Any, line: Line, shape: Shape) -> Deal | Position:
    """The deal or position of one JSON record."""
    if isinstance(value, str) and decks.starts_deck(line._replace(text=value)):
        return decks.read_deck([line._replace(text=value)])
    if isinstance(value, list):
        names = " ".join(card or "??" for card in read_pile("the list of cards", value))
        return decks.read_card_list([line._replace(text=names)], shape)
    if isinstance(value, dict):
        if "tableau piles" in value:
            return _read_solvitaire(value, line)
        if "tableau" in value:
            return deal_or_position(Position.from_dict(value))
        if value.get("position") is not None or value.get("deck") is not None:
            return _read_ours(value, line)
    raise FormatError(
        "this JSON holds no deal: it needs the key 'deck', 'position', 'tableau' or 'tableau piles'"
    )


def _read_ours(data: dict[str, Any], line: Line) -> Deal | Position:
    deck, deal = data.get("deck"), None
    if deck is not None:
        if not (isinstance(deck, str) and decks.starts_deck(line._replace(text=deck))):
            raise FormatError(f"'deck' must be a deck string in quotes, not {shown(deck)}")
        deal = decks.read_deck([line._replace(text=deck)])
    position = (
        position_of(deal) if deal and data.get("position") is None else Position.from_dict(data["position"])
    )
    if deal and deck_string_of(position) != deal.deck_string():
        raise FormatError("'deck' and 'position' describe different games; keep only one")
    if data.get("rules") is not None:
        position = position._replace(rules=Rules.from_dict(data["rules"]))
    return deal_or_position(position)


def _array(name: str, value: object) -> list[Any]:
    if not isinstance(value, list):
        raise FormatError(f"{name} must be an array, not {shown(value)}")
    return value


def _read_solvitaire(data: dict[str, Any], line: Line) -> Deal | Position:
    for key in data:
        if key not in _SOLVITAIRE_KEYS:
            raise FormatError(f"unknown key {shown(key)}; the keys are {', '.join(_SOLVITAIRE_KEYS[:4])}")
    piles = _array("'tableau piles'", data["tableau piles"])
    placing.check_column_count(len(piles), 7)
    columns = []
    for number, names in enumerate(piles, 1):
        cards = read_pile(f"column {number}", names)
        lower_suit = [
            card is not None and any(c in "cdhs" for c in name)
            for card, name in zip(cards, names, strict=True)
        ]
        columns.append(placing.column_row(line, cards, lower_suit))
    stock, waste = (Row(line, read_pile(f"the {key}", data.get(key, []))) for key in ("stock", "waste"))

    home: list[Card | None] = []  # Solvitaire has one flat array; lonelybot has an array a suit.
    for key in ("foundations", "foundation"):
        for item in _array(repr(key), data.get(key, [])):
            home += read_pile("the foundations", item if isinstance(item, list) else [item])

    opening = placing.has_opening_sizes(columns) and not home and not waste.cards
    if opening and all(row.hidden == len(row.cards) for row in columns):  # The whole file is in lower case.
        columns = placing.as_opening(columns)
    try:
        return placing.build(columns, stock, waste, placing.foundation_heights(home, 4), STANDARD_SHAPE)
    except CardError as error:
        if opening and not any(row.hidden for row in columns):
            raise CardError(f'{error} (a face-down card needs a lower-case suit, as in "9s")') from None
        raise
