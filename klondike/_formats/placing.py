"""What the board formats share: reading cards, and checking a whole layout with line numbers to blame."""

from collections.abc import Sequence
from typing import NamedTuple

from klondike._formats.lines import Line, blame
from klondike._model.cards import SUIT_LETTERS, UNKNOWN, Card, card_of, check_pack
from klondike._model.deal import Deal, deal_or_position
from klondike._model.errors import CardError, FormatError
from klondike._model.position import Position, check_column

Shape = tuple[int, int, int]  # piles, ranks, suits


class Row(NamedTuple):
    """A pile as it was read: its line, its cards from bottom to top, and how many are face down."""

    line: Line
    cards: Sequence[Card | None]
    hidden: int = 0


def read_card(word: str) -> Card | None:
    return None if word in ("?", UNKNOWN) else Card(word)


def is_card(word: str) -> bool:
    try:
        read_card(word.strip("<>[]():-"))
    except CardError:
        return False
    return True


def read_cards(line: Line, words: Sequence[str]) -> list[Card | None]:
    with blame(line):
        return [read_card(word) for word in words]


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
        with blame(line):
            raise CardError(f"face-down {above or UNKNOWN} lies on face-up {cards[below] or UNKNOWN}")
    return Row(line, cards, hidden)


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
