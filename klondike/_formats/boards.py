"""Boards: PySol's, KSolve's reversed one, and both of KlondikeSolver's diagrams."""

import re

from klondike._formats import placing
from klondike._formats.lines import Line, Lines, blame
from klondike._formats.placing import Row, Shape
from klondike._model.cards import RANK_BY_NAME, STANDARD_SHAPE, SUIT_BY_NAME, check_shape, tableau_size
from klondike._model.deal import Deal
from klondike._model.errors import CardError, FormatError
from klondike._model.position import Position
from klondike._model.values import counted, shown

_HEADING = re.compile(r"(foundations?|talon|nalot|nolat)\b ?:?(.*)", re.IGNORECASE)
_SHAPE = re.compile(r"shape: ?piles=([0-9]{1,3}) ranks=([0-9]{1,3}) suits=([0-9]{1,3})", re.IGNORECASE)
_HEIGHT = re.compile(r"(.)-?(\w{1,2})")
_MARKED_CARD = re.compile(r"(<)?([^\s<>:-]+)")
_NUMBERED_PILE = re.compile(r"([0-9]{1,2}) ?:(.*)")
_MOST_LINES = 32  # Twelve columns, and room for a talon that an editor has wrapped.
_LONGEST_COLUMN = 31  # Eleven face-down cards under a run of twenty.

_Rows = list[tuple[Line, list[tuple[str, str]]]]  # Each line, with the mark and the name of each card.


def _text(line: Line) -> str:
    return " ".join(line.words)


def _heading(line: Line) -> tuple[str, str] | None:
    """("foundations", "talon" or "reversed", the rest of the line), if it starts so."""
    match = _HEADING.fullmatch(_text(line))
    if match is None:
        return None
    return {"f": "foundations", "t": "talon", "n": "reversed"}[match[1][0].lower()], match[2]


def starts_board(line: Line) -> bool:
    return _heading(line) is not None


def starts_shape(line: Line) -> bool:
    return _text(line).lower().startswith("shape:")


def read_shape(line: Line) -> Shape:
    match = _SHAPE.fullmatch(_text(line))
    if match is None:
        raise FormatError("write a shape as 'Shape: piles=7 ranks=13 suits=4'")
    return check_shape(int(match[1]), int(match[2]), int(match[3]))


def _cards_in(text: str) -> list[tuple[str, str]]:
    """Each card's mark ("<" if face down) and name."""
    return _MARKED_CARD.findall(re.sub(r"< ", "<", text.replace("<==", " ").replace("==>", " ")))


def _is_column(line: Line) -> bool:
    words = line.words
    if (
        not 0 < len(words) <= _LONGEST_COLUMN + 1
        or line.text.lstrip()[:1] in "{["
        or _NUMBERED_PILE.match(_text(line))
    ):
        return False
    mistyped_card = len(words) == 1 and len(words[0]) <= 3
    return mistyped_card or _is_marked(line) or 2 * sum(map(placing.is_card, words)) >= len(words)


def _is_marked(line: Line) -> bool:
    return _text(line).startswith((":", "<"))


def gather_board(lines: Lines, shape: Shape) -> list[Line]:
    """The lines of one board: its headings, then its columns."""
    piles, ranks, suits = shape
    board: list[Line] = []
    kinds: set[bool] = set()
    columns = cards = 0
    while (line := lines.peek()) and len(board) < _MOST_LINES:
        if heading := _heading(line):
            is_talon = heading[0] != "foundations"
            if columns or is_talon in kinds:
                break
            kinds.add(is_talon)
            cards += len(_cards_in(heading[1])) if is_talon else 0
        else:
            complete = cards >= ranks * suits or (columns >= piles and False in kinds)
            if not (_is_column(line) or "<==" in _text(line)) or (complete and not _is_marked(line)):
                break
            columns += "<==" not in _text(line)
            cards += len(_cards_in(_text(line)))
        board.append(lines.take())
    return board


def read_board(board: list[Line], shape: Shape) -> Deal | Position:
    piles, ranks, suits = shape
    heights, talon_line, talon = [0] * suits, None, ""
    rows: _Rows = []
    is_diagram = reverse = False
    for line in board:
        kind, text = _heading(line) or ("", _text(line))
        if kind == "foundations":
            with blame(line):
                heights, is_diagram = _read_heights(text, suits), True
        elif kind:
            talon_line, talon, reverse = line, text, kind == "reversed"
        elif "<==" in text and not rows:  # An editor has wrapped the talon.
            talon += " " + text
        else:
            rows.append((line, _cards_in(text)))
    if talon_line is None:
        raise FormatError("the board has no 'Talon:' line")
    stock, waste = _read_talon(talon_line, talon)
    is_diagram = is_diagram or "==>" in talon

    if not is_diagram:
        stock, rows = _rewrap(stock, rows, shape)
    placing.check_column_count(len(rows), piles, " (write an empty column as ':')" if is_diagram else "")
    columns = [_read_column(line, cards[::-1] if reverse else cards) for line, cards in rows]
    unmarked = not any(mark for _, cards in rows for mark, _ in cards)
    if unmarked and not is_diagram:  # KSolve's boards leave the brackets out, and are always openings.
        columns = placing.as_opening(columns)
        if len(stock.cards) + sum(len(row.cards) for row in columns) == ranks * suits:
            _check_opening(columns)
    return placing.build(columns, stock, waste, heights, shape)


def _check_opening(columns: list[Row]) -> None:
    for number, row in enumerate(columns, 1):
        if len(row.cards) != number:
            with blame(row.line):
                raise FormatError(
                    f"column {number} of an opening has {counted(number, 'card')}, not {len(row.cards)}; "
                    "for a game in progress, add a 'Foundations:' line and write face-down cards as <7H>"
                )


def _rewrap(stock: Row, rows: _Rows, shape: Shape) -> tuple[Row, _Rows]:
    """Undo what may have happened to an opening's line breaks: a wrapped talon, or all of it on one line."""
    piles, ranks, suits = shape
    if not rows and len(stock.cards) == ranks * suits:
        dealt = [("", card or "?") for card in reversed(stock.cards[: tableau_size(piles)])]
        rows = [(stock.line, dealt[tableau_size(i) : tableau_size(i + 1)]) for i in range(piles)]
        return stock._replace(cards=stock.cards[tableau_size(piles) :]), rows
    if [len(cards) for _, cards in rows[-piles:]] == list(range(1, piles + 1)):
        while len(rows) > piles and not _is_marked(rows[0][0]):
            (line, cards), *rows = rows
            more = placing.read_cards(line, [name for _, name in cards])
            stock = stock._replace(cards=[*reversed(more), *stock.cards])
    return stock, rows


def _read_column(line: Line, cards: list[tuple[str, str]]) -> Row:
    names = [name for _, name in cards]
    return placing.column_row(line, placing.read_cards(line, names), [bool(mark) for mark, _ in cards])


def _read_talon(line: Line, text: str) -> tuple[Row, Row]:
    """The stock and the waste. Both are written top first, the waste before `==>`."""
    waste, _, stock = text.rpartition("==>")
    if text.count("==>") > 1 or _cards_in(text.partition("<==")[2]):
        with blame(line):
            raise FormatError("write the talon as 'Talon: waste ==> stock <=='")
    stock_cards, waste_cards = (
        placing.read_cards(line, [name for _, name in _cards_in(part)]) for part in (stock, waste)
    )
    return Row(line, stock_cards[::-1]), Row(line, waste_cards[::-1])


def _read_heights(text: str, suits: int) -> list[int]:
    heights: dict[int, int] = {}
    for word in re.sub(" ?- ?", "-", text.upper()).split():
        match = _HEIGHT.fullmatch(word)
        if not match or SUIT_BY_NAME.get(match[1], suits) >= suits or match[2] not in ("0", *RANK_BY_NAME):
            raise CardError(
                f"{shown(word)} is not a foundation; write a suit and its top rank, as in H-0 or S-Q"
            )
        if SUIT_BY_NAME[match[1]] in heights:
            raise CardError(f"foundation {match[1]} is given twice")
        heights[SUIT_BY_NAME[match[1]]] = RANK_BY_NAME.get(match[2], 0)
    return [heights.get(suit, 0) for suit in range(suits)]


def _pile_number(line: Line) -> int | None:
    match = _NUMBERED_PILE.fullmatch(_text(line))
    if match is None:
        return None
    words = match[2].replace("-", " ").split()
    return (
        int(match[1])
        if 2 * sum(map(placing.is_card, words)) + 1 >= len(words) and len(match[2]) < 156
        else None
    )


def starts_numbered_diagram(line: Line) -> bool:
    return _pile_number(line) is not None


def gather_numbered_diagram(lines: Lines) -> list[Line]:
    diagram, last = [], -1
    while (line := lines.peek()) and (number := _pile_number(line)) is not None and number > last:
        diagram.append(lines.take())
        last = number
    return diagram


def read_numbered_diagram(diagram: list[Line]) -> Deal | Position:
    """The `/OUT 0` diagram: 0 is the waste, 1 to 7 the columns, 8 the stock, 9 to 12 the foundations."""
    by_number = {_pile_number(line): line for line in diagram}
    for number in range(13):
        if number not in by_number:
            raise FormatError(
                f"{'column' if 1 <= number <= 7 else 'pile'} {number} of the diagram is missing"
            )
    if len(diagram) > 13:
        with blame(diagram[13]):
            raise FormatError("the diagram's piles end at 12")
    rows = []
    for number, line in enumerate(diagram):
        marked = re.findall(r"(-)? ?([^\s-]+)", _text(line).partition(":")[2])[::-1]
        if 1 <= number <= 7:
            rows.append(_read_column(line, marked))
        else:
            rows.append(Row(line, placing.read_cards(line, [name for _, name in marked])))
    heights = []
    for suit, row in enumerate(rows[9:]):
        with blame(row.line):
            heights.append(placing.foundation_heights(row.cards, 4)[suit])
            if heights[suit] != len(row.cards):
                raise CardError("piles 9 to 12 are the foundations of clubs, diamonds, spades and hearts")
    return placing.build(rows[1:8], rows[8], rows[0], heights, STANDARD_SHAPE)
