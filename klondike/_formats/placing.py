"""The one place where piles become a position: what was left out is inferred, and the whole is checked."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from klondike._formats.lines import Line, blame
from klondike._model.cards import (
    SUIT_LETTERS,
    UNKNOWN,
    Card,
    card_of,
    check_pack,
    pack,
    stacks_on,
    tableau_size,
)
from klondike._model.deal import Deal, deal_or_position
from klondike._model.errors import CardError, FormatError
from klondike._model.position import Position, check_column
from klondike._model.values import counted

Shape = tuple[int, int, int]  # piles, ranks, suits


class Row(NamedTuple):
    """A pile as it was read: its line, its cards from bottom to top, and how many are face down."""

    line: Line
    cards: Sequence[Card | None]
    hidden: int = 0


def column_row(line: Line, cards: Sequence[Card | None], marked_down: Sequence[bool]) -> Row:
    """A column. An unknown card under another is face down, whether or not it is marked so."""
    down = [
        marked or (card is None and i + 1 < len(cards))
        for i, (card, marked) in enumerate(zip(cards, marked_down, strict=True))
    ]
    hidden = sum(down)
    if not all(down[:hidden]):
        below = down.index(False)
        above = cards[down.index(True, below)]
        raise line.error(f"face-down {above or UNKNOWN} lies on face-up {cards[below] or UNKNOWN}", CardError)
    return Row(line, cards, hidden)


def is_run(cards: Sequence[Card | None]) -> bool:
    return all(below and card and stacks_on(card, below) for below, card in pairwise(cards))


def has_opening_sizes(columns: Sequence[Row]) -> bool:
    return all(len(row.cards) == size for size, row in enumerate(columns, 1))


def as_opening(columns: Sequence[Row]) -> list[Row]:
    """The columns with every card but the top one face down."""
    return [row._replace(hidden=len(row.cards) - 1) for row in columns]


def foundation_heights(cards: Sequence[Card | None], suits: int) -> list[int]:
    """The heights of foundations that are written out card by card, each suit ascending."""
    heights = [0] * suits
    for card in cards:
        if card is None or card.suit >= suits:
            raise CardError(f"{card or 'an unknown card'} cannot be on a foundation")
        if card.rank != heights[card.suit] + 1:
            below = card_of(heights[card.suit], card.suit) if heights[card.suit] else "an empty foundation"
            raise CardError(f"the foundations are out of order: {card} cannot go on {below}")
        heights[card.suit] += 1
    return heights


def check_column_count(found: int, piles: int, advice: str = "") -> None:
    if found < piles:
        raise FormatError(f"a column is missing: expected {piles} columns, found {found}{advice}")
    if found > piles:
        raise FormatError(f"expected {piles} columns, found {found}")


def build_from_parts(
    columns: Sequence[Row], stock: Row | None, waste: Row, heights: Sequence[int] | None, shape: Shape
) -> Deal | Position:
    """As `build`, for a board that may leave out the stock, the foundations or the face-down cards.

    What it leaves out is filled in only if the cards that are unaccounted for can lie nowhere else.
    """
    piles, ranks, suits = shape
    talon_size = ranks * suits - tableau_size(piles)
    listed = [card for row in (*columns, waste, *([stock] if stock else [])) for card in row.cards]
    spare = ranks * suits - len(listed) - sum(heights or ())
    room = 0 if stock else talon_size - len(waste.cards)

    if spare == tableau_size(piles - 1) + room and not any(row.hidden or not row.cards for row in columns):
        columns = [Row(row.line, [*[None] * i, *row.cards], i) for i, row in enumerate(columns)]
        spare = room
    if stock is None:
        for most, row in enumerate(sorted(columns, key=lambda row: row.hidden)):
            if row.hidden > most:
                raise row.line.error(
                    f"no deal leaves {counted(row.hidden, 'card')} face down here", CardError
                )
        aces = sum(card is not None and card.rank == 1 for card in listed)
        if spare > room or (heights is None and 0 < spare < room and aces < suits):
            lines = "a line 'Stock: N cards'" + (" and one for the foundations" if heights is None else "")
            raise CardError(f"the board does not say where {spare} of the cards lie; add {lines}")
        stock = Row(waste.line, [None] * spare)
    elif heights is None and spare > 0 and None not in listed and not has_opening_sizes(columns):
        with suppress(CardError):  # If they make no foundations, `build` names them as missing.
            heights = foundation_heights([card for card in pack(ranks, suits) if card not in listed], suits)
    elif spare > 0 and None in listed:
        raise CardError(
            f"expected {ranks * suits} cards, found {ranks * suits - spare}; check the counts and the "
            f"foundations, and if the rest lie under the waste's top card, write 'Waste: {spare} hidden, 7H'"
        )
    return build(columns, stock, waste, heights or [0] * suits, shape)


def build(
    columns: Sequence[Row], stock: Row, waste: Row, heights: Sequence[int], shape: Shape
) -> Deal | Position:
    """The deal or position of these piles, which must hold exactly one pack of `shape`."""
    piles = [(row, f"column {number}") for number, row in enumerate(columns, 1)]
    piles += [(stock, "stock"), (waste, "waste")]
    several_lines = len({row.line.number for row, _ in piles}) > 1
    placed = [
        (card, f"{name} on line {row.line.number}" if several_lines else name)
        for row, name in piles
        for card in row.cards
    ]
    for suit, height in enumerate(heights):
        placed += [(card_of(rank + 1, suit), f"foundation {SUIT_LETTERS[suit]}") for rank in range(height)]
    check_pack([card for card, _ in placed], shape[1], shape[2], lambda i: placed[i][1])
    for number, row in enumerate(columns, 1):
        with blame(row.line):
            check_column(number, row.cards, row.hidden)
    tableau, face_down = [row.cards for row in columns], [row.hidden for row in columns]
    return deal_or_position(Position(tableau, face_down, stock.cards, waste.cards, heights))
