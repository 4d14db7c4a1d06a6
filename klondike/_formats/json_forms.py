"""JSON: Solvitaire's, lonelybot's and our own."""

import json
from collections.abc import Iterator
from typing import Any

from klondike._formats import decks, numbered, placing, stated
from klondike._formats.lines import MAX_RECORD, TOO_LONG, Line, Lines, blame, regex
from klondike._formats.placing import Row, Shape
from klondike._model.cards import STANDARD_SHAPE, Card, check_shape
from klondike._model.deal import Deal, deal_or_position, position_of
from klondike._model.errors import CardError, FormatError
from klondike._model.position import Position, read_pile
from klondike._model.values import shown

MAX_DEPTH = 16  # Ours is four deep. The limit keeps the json module's recursion far from Python's.

_START = regex(r"""\s*(\{(?!\w\w\w?\})|\[\s*($|["{\[]))""")
_STRING_OR_BRACKET = regex(r'"(?:[^"\\]|\\.)*+"?|[\[\]{}]')
_CONTINUATION = regex(r"""\s*(["'\[\]{},:]|true|false|null|-?[0-9]{1,20}\b)""")
_SHAPE_KEYS = ("piles", "ranks", "suits")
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


def read_value(value: Any, line: Line, shape: Shape, family: str | None) -> Deal | Position:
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
        if any(value.get(key) is not None for key in ("position", "deck", "cards", "game")):
            return read_named(value, line, shape, family)
    raise FormatError(
        "this JSON holds no deal: it needs a key such as 'deck', 'position', 'tableau' or 'tableau piles'"
    )


def read_named(data: dict[str, Any], line: Line, shape: Shape, family: str | None) -> Deal | Position:
    """The deal of one of our own objects, or of a table's row, under the rules that it gives."""
    starts: dict[str, Deal | Position] = {}
    if (deck := data.get("deck")) is not None:
        text = line._replace(text=deck if isinstance(deck, str) else "")
        if decks.starts_deck(text):
            starts["deck"] = decks.read_deck([text])
        elif isinstance(deck, list) or decks.starts_cards(text):
            starts["deck"] = _read_cards(deck, data, line, shape)
        else:
            raise FormatError(f"'deck' must be a deck string, not {shown(deck)}")
    if data.get("position") is not None:
        starts["position"] = Position.from_dict(data["position"])
    cards = data.get("cards")
    if cards is not None and (not starts or (isinstance(cards, str) and len(cards) >= 52 * 3 - 1)):
        starts["cards"] = _read_cards(cards, data, line, shape)
    if not starts:
        if data.get("game") is None:
            raise FormatError("this row has no deal: it needs a 'deck', 'cards' or a 'game' number")
        family = data.get("family") or family or "klondikesolver"
        starts["game"] = Deal.numbered(data["game"], numbered.family_in(str(family)) or family)
    *_, start = starts.values()
    if len(starts) > 1 and len(set(map(position_of, starts.values()))) > 1:
        raise FormatError(f"{' and '.join(map(repr, starts))} describe different games; keep only one")
    for key in _SHAPE_KEYS:
        if isinstance(data.get(key), int) and data[key] != getattr(start, key):
            raise FormatError(f"{key!r} is {shown(data[key])}, but this deal has {getattr(start, key)}")
    return stated.applied(
        deal_or_position(start) if isinstance(start, Position) else start, stated.from_keys(data)
    )


def _read_cards(cards: Any, data: dict[str, Any], line: Line, shape: Shape) -> Deal | Position:
    """A list of cards. Beside a number of piles, the cards themselves say how large the pack is."""
    text = cards if isinstance(cards, str) else " ".join(card or "??" for card in read_pile("'cards'", cards))
    if "piles" in data and not {"ranks", "suits"} & data.keys():
        return Deal.from_cards(text, data["piles"])
    given = check_shape(*(data.get(key, size) for key, size in zip(_SHAPE_KEYS, shape, strict=True)))
    return decks.read_card_list([line._replace(text=text)], given)


def _array(name: str, value: object) -> list[Any]:
    if not isinstance(value, list):
        raise FormatError(f"{name} must be an array, not {shown(value)}")
    return value


def _unprinted(value: Any) -> Any:
    """`--deal-only` prints an empty pile as "" and a face-down card as "##"."""
    if isinstance(value, list):
        return [_unprinted(item) for item in value]
    return [] if value == "" else None if value == "##" else value


def _read_solvitaire(data: dict[str, Any], line: Line) -> Deal | Position:
    for key in data:
        if key not in _SOLVITAIRE_KEYS:
            raise FormatError(f"unknown key {shown(key)}; the keys are {', '.join(_SOLVITAIRE_KEYS[:4])}")
    data = {key: _unprinted(value) for key, value in data.items()}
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
    hidden = sum(row.hidden for row in columns)
    # With the whole file in one case, case says nothing. Columns that are all runs may truly be face up.
    if opening and (hidden == 28 or not (hidden or all(placing.is_run(row.cards) for row in columns))):
        columns = placing.as_opening(columns)
    try:
        return placing.build(columns, stock, waste, placing.foundation_heights(home, 4), STANDARD_SHAPE)
    except CardError as error:
        if "not a run" in str(error) and not hidden:
            raise CardError(f'{error} (a face-down card needs a lower-case suit, as in "9s")') from None
        raise
