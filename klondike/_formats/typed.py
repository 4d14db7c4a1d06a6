"""The one reader of boards, whoever typed or printed them: from labelled piles to a position."""

import re
from collections.abc import Sequence

from klondike._formats import boards, decks, placing, words
from klondike._formats.columns import buried_first_rows, settle_marks
from klondike._formats.lines import Line, regex
from klondike._formats.piles import Contents, read_foundations, read_pile, stated_order, top_last
from klondike._formats.placing import Row, Shape
from klondike._formats.words import FLAGS, SYMBOL, Written
from klondike._model.cards import STANDARD_SHAPE, tableau_size
from klondike._model.deal import Deal
from klondike._model.errors import CardError, FormatError, KlondikeError
from klondike._model.position import Position
from klondike._model.values import shown

EXAMPLE = """
A board looks like this, with x for a face-down card:
    1: KD QS
    2: empty
    3: x 6S
    4: x x x TS 9H
    5: x x x x 6C
    6: x x x x x TH
    7: x x 9S 8D
    Foundations: AC 3H
    Waste: 5S
    Stock: 23 cards"""

_SUITS = ("clubs", "diamonds", "spades", "hearts")
_KSOLVE = regex(rf"waste (tableau [1-7] ){{7}}stock {' '.join(_SUITS)}", FLAGS)
_NAMED_IN_NOTES = {"column": "column|tableau", "stock": "stock|deck|draw pile", "waste": "waste|discard"}

# For each kind of pile, where its top is unless it says so itself: a key of words.ORDER, or None if in doubt.
# Columns may also be "reversed" whatever their marks, or parted by a "bar".
Orders = dict[str, str | None]


def read_board(taken: list[Line], notes: Sequence[Line], shape: Shape) -> Deal | Position:
    """The board of these lines. `notes` are its title and the other words around it."""
    printed = boards.is_printed([pile for line in taken for pile in words.piles_in(line)])
    if printed:  # After a card, a # can only start a remark.
        taken = [
            line._replace(text=re.sub(r"(?<=[\w>=?♣♦♥♠])[\s,]*#.*|(?<=:) *#(?!#).*", "", line.text))
            for line in taken
        ]
    board = boards.labelled(taken, shape)
    if [(pile.kind, pile.size) for pile in board] == [("stock", shape[1] * shape[2])]:
        return decks.read_card_list([board[0].line._replace(text=board[0].text)], shape)
    orders: Orders = {"column": None, "stock": "first", "waste": None}
    if not printed:
        orders |= _printers_orders(board, notes) | _stated_orders(board, notes)
    if _is_numbered_diagram(board, shape[0]):
        board, shape, orders = _numbered_diagram(board), STANDARD_SHAPE, dict.fromkeys(orders, "first")
    is_opening = printed and not any(pile.kind == "foundation" or "==>" in pile.text for pile in board)
    if any(pile.kind == "reversed" for pile in board):
        orders["column"] = "reversed"
    board = [part for pile in board for part in _talon_parts(pile, board, shape)]
    if shape[2] < 7 and not printed:
        board = [
            pile._replace(text=words.with_counts(pile.text, pile.kind == "column"))
            if pile.kind != "foundation"
            else pile
            for pile in board
        ]

    readings, errors = [], []
    for each_character in _ways_to_count(board):
        try:
            readings.append(_position(board, shape, orders, each_character, printed, is_opening))
        except KlondikeError as error:
            errors.append(error)
    if not readings:
        raise errors[0]
    if readings[0] != readings[-1]:
        raise FormatError("is a pair such as xx one card or two? Write one x for each card, with spaces")
    if not any(pile.kind == "stock" and pile.text for pile in board) and not printed:
        _check_nothing_is_missed(notes)
    return readings[0]


def _check_nothing_is_missed(notes: Sequence[Line]) -> None:
    """With no stock to make the count come out, a mistyped label would pass for a title."""
    for note in notes:
        for token in words.tokens(note.text.partition("#")[0]):
            if token.kind == "card" and (
                not token.text.isalpha() or token.text.isupper() or ":" in note.text[:12]
            ):
                raise note.error(
                    f"{shown(note.text.strip())} names {token.text}, but no pile; start a remark with #"
                )


def _ways_to_count(board: list[Written]) -> list[bool]:
    """Whether each character of xx is a card: yes, no, or both to try."""
    runs = [
        [len(t.text) for t in words.tokens(pile.text) if t.kind == "backs"]
        for pile in board
        if pile.kind != "foundation"
    ]
    lengths = {length for pile in runs for length in pile}
    if max(map(len, runs), default=0) > 1:
        return [len(lengths) > 1 and max(lengths) > 2]
    return [False] if lengths <= {1} else [True] if max(lengths) > 2 else [False, True]


def _printers_orders(board: list[Written], notes: Sequence[Line]) -> Orders:
    """KSolve lists every pile top first, and sigoden/klondike top last."""
    if _KSOLVE.fullmatch(" ".join(pile.label.strip(" :,").replace(",", " ") for pile in board)) and any(
        re.search(r"\w -\w|waste {4}:", pile.line.text, FLAGS) for pile in board
    ):
        return {"column": "first", "waste": "first"}
    columns = [pile for pile in board if pile.kind == "column"]
    has_sign = all("|" in pile.text for pile in columns) or any(
        "drawcount" in line.text.lower() for line in notes
    )
    if has_sign and all(re.fullmatch("tableau[0-9]:", pile.label, FLAGS) for pile in columns):
        is_exact = all(re.search(SYMBOL, pile.text) or not pile.size for pile in columns)
        return {"column": "bar", "stock": "last", "waste": "last"} if is_exact else {"stock": None}
    return {}


def _stated_orders(board: list[Written], notes: Sequence[Line]) -> Orders:
    """What titles and headings say of the order."""
    orders: Orders = {}
    headings = [pile.line for pile in board if pile.kind == "column" and pile.number is None]
    text = ".".join(line.text for line in (*notes, *headings))
    for clause in re.split("[.;]|, (?=[^.;]{0,80}(?:stock|waste))", text):
        if order := stated_order(" ".join(clause.split())):
            kinds = [kind for kind, names in _NAMED_IN_NOTES.items() if re.search(names, clause, FLAGS)]
            if not kinds and re.search(r"\b(all|every|everything)\b", clause, FLAGS):
                kinds = [*_NAMED_IN_NOTES]
            orders |= dict.fromkeys(kinds or ["column"], order)
            if not kinds and order == "last":  # It may be meant of the stock too.
                orders["stock"] = None
    return orders


def _is_numbered_diagram(board: list[Written], piles: int) -> bool:
    numbers = {pile.number for pile in board if pile.label[:1].isdigit()}
    return len(numbers) == len(board) > 9 and (0 in numbers or piles < 10) and None not in numbers


def _numbered_diagram(board: list[Written]) -> list[Written]:
    """KlondikeSolver's `/OUT 0`: 0 is the waste, 1 to 7 the columns, 8 the stock, 9 to 12 the foundations."""
    piles = {
        pile.number: pile._replace(text=re.sub("- ?", " -", pile.text.partition("#")[0])) for pile in board
    }
    for number in range(13):
        if number not in piles:
            raise FormatError(
                f"{'column' if 1 <= number <= 7 else 'pile'} {number} of the diagram is missing"
            )
    if len(piles) > 13:
        raise board[-1].line.error("the diagram's piles end at 12")
    for suit in range(4):
        home = read_pile(piles[9 + suit])
        if any(card is None or card.suit != suit for card in home.cards):
            raise home.written.line.error(
                f"piles 9 to 12 are the foundations of {', '.join(_SUITS)}", CardError
            )
    kinds = ["waste", *["column"] * 7, "stock", *["foundation"] * 4]
    return [piles[number]._replace(kind=kind) for number, kind in enumerate(kinds)]


def _talon_parts(pile: Written, board: list[Written], shape: Shape) -> list[Written]:
    """A talon is the stock, or "waste ==> stock <==". Beside a stock, it is another name for the waste."""
    if pile.kind not in ("talon", "reversed"):
        return [pile]
    if any(other.kind == "stock" for other in board):
        return [pile._replace(kind="waste")]
    waste, arrow, stock = pile.text.rpartition("==>")
    if "==>" in waste or pile._replace(text=stock.partition("<==")[2]).size:
        raise pile.line.error("write the talon as 'Talon: waste ==> stock <=='")
    parts = [pile._replace(kind="waste", text=f"{waste} top first")] if arrow else []
    if pile.size == shape[1] * shape[2] and not any(other.kind == "column" for other in board):
        names = [token.text for token in words.tokens(stock) if token.kind in ("card", "backs")]
        dealt = names[-tableau_size(shape[0]) :]  # The whole board has run into one line.
        stock = " ".join(names[: -len(dealt)])
        for i in range(shape[0]):
            parts.append(
                Written(pile.line, "column", " ".join(dealt[tableau_size(i) : tableau_size(i + 1)]), i + 1)
            )
    return [*parts, pile._replace(kind="stock", text=stock)]


def _by_place(board: list[Written], piles: int) -> dict[str | int, Written]:
    """The stock, the waste, and the columns by their numbers from 1."""
    numbers = {pile.number for pile in board if pile.kind == "column"}
    placed: dict[str | int, Written] = {}
    for pile in board:
        place: str | int = pile.kind
        if pile.kind == "column" and pile.number is not None:
            place = pile.number + (0 in numbers and piles not in numbers)
            if not 1 <= place <= piles:
                raise pile.line.error(f"there is no column {pile.number}; expected {piles} columns")
        elif pile.kind not in ("stock", "waste"):
            continue
        if placed.setdefault(place, pile) is not pile:
            name = f"column {pile.number}" if pile.kind == "column" else f"the {place}"
            raise pile.line.error(f"{name} is given twice, here and on line {placed[place].line.number}")
    return placed


def _position(
    board: list[Written], shape: Shape, orders: Orders, each_character: bool, printed: bool, is_opening: bool
) -> Deal | Position:
    piles, ranks, suits = shape
    first = board[0].line
    read = {
        place: read_pile(
            pile,
            each_character=each_character,
            dashes=not printed and bool(re.search(r"(^|[ ,])-[\w?]", pile.text)),
        )
        for place, pile in _by_place(board, piles).items()
    }
    homes = [pile for pile in board if pile.kind == "foundation"]
    heights = read_foundations(homes, suits) if homes else None
    absent = [number for number in range(1, piles + 1) if number not in read]
    spare = ranks * suits - sum(len(pile.cards) for pile in read.values()) - sum(heights or ())
    if len(absent) == piles and spare:
        raise FormatError("the board has no columns")
    if absent and spare > 0:
        raise FormatError(f"column {absent[0]} is missing; if it has no cards, write '{absent[0]}: empty'")
    columns = [read.get(i + 1) or Contents(Written(first, "column", "")) for i in range(piles)]
    if not printed:
        settle_marks(columns, orders["column"] == "bar")
    rows = buried_first_rows(columns, orders["column"], is_opening, spare, any(heights or ()))

    stock, waste = read.get("stock"), read.get("waste") or Contents(Written(first, "waste", ""))
    if stock and stock.cards == [None] and stock.marks == [""] and spare and not printed:
        stock, spare = None, spare + 1  # "Stock: unknown" does not say how many.
    under = top_last(waste, orders["waste"])
    if waste.partial and under and None not in under and waste.total is None and spare > 0:
        if stock is None:
            raise waste.written.line.error(
                "how many cards lie under the waste's top? Add a line 'Stock: N cards'"
            )
        room = ranks * suits - tableau_size(piles) - len(stock.cards) - len(under)
        if heights is not None and spare <= room:
            under = [*[None] * spare, *under]
    if printed or orders["column"] == "bar":  # A program leaves nothing to infer.
        heights = heights or [0] * suits
    stock_row = Row(stock.written.line, top_last(stock, orders["stock"])) if stock else None
    return placing.build_from_parts(rows, stock_row, Row(waste.written.line, under), heights, shape)
