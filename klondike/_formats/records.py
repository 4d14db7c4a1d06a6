"""Cutting text into records, and finding the format of each."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from klondike._formats import boards, decks, json_forms
from klondike._formats.lines import MAX_RECORD, TOO_LONG, Line, Lines
from klondike._formats.placing import Shape
from klondike._model.cards import STANDARD_SHAPE
from klondike._model.deal import Deal
from klondike._model.deck_string import read_clean
from klondike._model.errors import FormatError, KlondikeError
from klondike._model.families import klondikesolver_outputs
from klondike._model.position import Position
from klondike._model.values import shown

_MOST_TITLE_LINES = 5
_NUMBERED = re.compile(r"(?P<word>g|game|r|ran)(?: ?(?P<colon>:) ?| |$)(?P<rest>.*)", re.IGNORECASE)
_HASH_NUMBER = re.compile(r"^([^#0-9]*+)#(?=[0-9])")  # In "Game #5", the # starts no remark.
# A remark may follow the number, but not more digits: 37,547 must never be read as 37.
_NUMBER = re.compile(r"(?P<number>[-+]?[0-9]{1,100})( [^0-9].*)?")
# A mistyped 'Game: 5' or the stump of a deck string, which must be reported and not skipped as a title.
_SPOILT_RECORD = re.compile(r"\W*+(g[a-z]{0,4}\W*+[0-9]\w*+$|[0-9]{9}|[0-9]{4,}+[a-z])", re.IGNORECASE)
# What KlondikeSolver prints around its diagrams: an estimate, a verdict, and a line of moves.
_ORIGINAL_OUTPUT = re.compile(
    r"(minimum moves needed:.*|(minimal solution in|solved in|(impossible|unknown)\. max cards) .*"
    r"|(?=.*\b(DR[0-9]|F[1-7]))((DR[0-9]+|NEW|[FW1-7CDSH][1-7CDSH](-[0-9]+)?)( |$))+)",
    re.IGNORECASE,
)


class Record(NamedTuple):
    """One record of a file: its deal or position, or the error that it gave."""

    number: int  # From 1, counting bad records too.
    line: int  # Where it starts; for a bad record, the line at fault.
    content: Deal | Position | KlondikeError
    json: object = None  # The JSON value that it came from, if any.

    def start(self) -> Deal | Position:
        """The deal or position; a bad record raises its error."""
        if isinstance(self.content, KlondikeError):
            raise self.content
        return self.content

    def located(self, error: KlondikeError, file_name: str | None) -> KlondikeError:
        """`error`, saying where this record is."""
        place = f"line {self.line} (record {self.number})"
        return located(error, place if file_name is None else f"{file_name}, {place}")


def located(error: KlondikeError, place: str) -> KlondikeError:
    return type(error)(f"{place}: {error}")


def _refuse(message: str) -> Deal:
    raise FormatError(message)


class Reader:
    """The records of a text that arrives in pieces. A bad record spoils no other.

    `family` numbers the `Game:` records. `shape` is that of boards and lists that do not state their own.
    """

    def __init__(
        self, pieces: Iterable[str], family: str = "klondikesolver", shape: Shape = STANDARD_SHAPE
    ) -> None:
        self._lines = Lines(pieces)
        self._family = family
        self._shape = shape
        self._count = 0
        self._last_number: int | None = None

    def __iter__(self) -> Iterator[Record]:
        line = Line(1, "")
        try:
            while following := self._lines.peek():
                line = following
                yield from self._records_at(line)
            if not self._count:
                raise FormatError("there is no deal: the input is empty, or has only comments")
        except FormatError as error:  # The text itself is unreadable from here on.
            self._count += 1
            yield Record(self._count, line.number, error)

    def _record(self, line: Line, read: Callable[[], Deal | Position], json: object = None) -> Record:
        self._count += 1
        try:
            return Record(self._count, line.number, read(), json)
        except KlondikeError as error:
            return Record(self._count, error.__dict__.pop("line", line.number), error)

    def _records_at(self, line: Line) -> Iterator[Record]:
        lines = self._lines
        if codes := read_clean(line.text):
            yield self._record(lines.take(), partial(Deal._from_codes, codes))
        elif len(line.text) > MAX_RECORD:
            yield self._record(lines.take(), partial(_refuse, TOO_LONG))
        elif json_forms.starts_json(line):
            yield from self._json()
        elif _ORIGINAL_OUTPUT.fullmatch(" ".join(line.words)):
            lines.take()
        elif _numbered(line):
            lines.take()
            if not self._is_title(line):
                yield self._record(line, partial(self._numbered_deal, line))
        elif boards.starts_shape(line):
            yield self._record(lines.take(), partial(self._shaped, line))
        elif boards.starts_numbered_diagram(line):
            diagram = boards.gather_numbered_diagram(lines)
            yield self._record(line, partial(boards.read_numbered_diagram, diagram))
        elif boards.starts_board(line) or decks.starts_cards(line):
            yield self._record(line, self._gather_cards(line, self._shape))
        elif decks.starts_deck(line):
            yield self._record(line, partial(decks.read_deck, decks.gather_deck(lines)))
        else:
            yield from self._prose()

    def _gather_cards(self, line: Line, shape: Shape) -> Callable[[], Deal | Position]:
        if boards.starts_board(line):
            return partial(boards.read_board, boards.gather_board(self._lines, shape), shape)
        return partial(decks.read_card_list, decks.gather_cards(self._lines, shape), shape)

    def _shaped(self, shape_line: Line) -> Deal | Position:
        line = self._lines.peek()
        if line is None or not (boards.starts_board(line) or decks.starts_cards(line)):
            raise FormatError("a 'Shape:' line must be followed by a board or a list of cards")
        try:
            shape = boards.read_shape(shape_line)
        except KlondikeError:
            self._gather_cards(line, self._shape)  # Its cards go with it, lest they be read in another shape.
            raise
        return self._gather_cards(line, shape)()

    def _json(self) -> Iterator[Record]:
        text = json_forms.JsonText(self._lines)
        try:
            values = text.values()
        except KlondikeError as error:
            self._count += 1
            yield Record(self._count, error.__dict__.pop("line", text.first.number), error)
            text.skip_rest()
            return
        for value in values or [None]:
            yield self._record(
                text.first, partial(json_forms.read_value, value, text.first, self._shape), value
            )

    def _is_title(self, line: Line) -> bool:
        """Whether a line like "Game 24 from PySol" names the board below it, and is no deal of its own."""
        match = _numbered(line)
        is_plain = match is None or match["colon"] or re.fullmatch(r"[-+]?[0-9]+", match["rest"])
        return (not is_plain or bool(_HASH_NUMBER.search(line.text))) and self._board_follows()

    def _board_follows(self) -> bool:
        line = self._lines.peek()
        return line is not None and _starts_board(line)

    def _numbered_deal(self, line: Line) -> Deal:
        match = _numbered(line)
        assert match is not None
        digits = _NUMBER.fullmatch(match["rest"])
        if digits is None:
            raise FormatError(
                f"{shown(line.text.strip())} has no deal number; write a whole number, as in 'Game: 5'"
            )
        number, family = int(digits["number"]), "ksolve" if match["word"][0] in "rR" else self._family
        if family == "klondikesolver":
            if number == -1:  # The next random number: the one after the last shuffle's 538.
                seed, used = (101, 0) if self._last_number is None else (self._last_number, 538)
                number = next(islice(klondikesolver_outputs(seed), used, None))
            self._last_number = number
        return Deal.numbered(number, family)

    def _prose(self) -> Iterator[Record]:
        """A few lines are a title if they head a board or the whole file. Any others are bad records."""
        prose = [self._lines.take()]
        while len(prose) < _MOST_TITLE_LINES and (line := self._lines.peek()) and not starts_record(line):
            prose.append(self._lines.take())
        following = self._lines.peek()
        heads_board = following is not None and _starts_board(following)
        heads_file = following is not None and not self._count and starts_record(following)
        for line in prose:
            is_title = heads_board or (heads_file and not line.text.lower().startswith("game:"))
            if is_title and not _SPOILT_RECORD.match(line.text):
                continue
            message = (
                f"{shown(line.text.strip())} is not a deck string, board, list of cards, deal number or JSON"
            )
            message += "; a remark must start with #" if self._count else ""
            yield self._record(line, partial(_refuse, message))


def _numbered(line: Line) -> re.Match[str] | None:
    match = _NUMBERED.fullmatch(" ".join(line._replace(text=_HASH_NUMBER.sub(r"\1", line.text)).words))
    if match is None:
        return None
    is_sentence = " " in match["rest"] and not match["rest"].lstrip("+-")[:1].isdigit()
    return None if is_sentence or decks.holds_deck(line) else match


def _starts_board(line: Line) -> bool:
    return (
        boards.starts_board(line)
        or boards.starts_shape(line)
        or boards.starts_numbered_diagram(line)
        or (json_forms.starts_json(line) and line.text.strip() in ("{", '{"tableau piles": ['))
    )


def starts_record(line: Line) -> bool:
    """Whether a record of any format starts on this line."""
    return (
        len(line.text) > MAX_RECORD
        or _starts_board(line)
        or json_forms.starts_json(line)
        or _numbered(line) is not None
        or decks.starts_cards(line)
        or decks.starts_deck(line)
    )
