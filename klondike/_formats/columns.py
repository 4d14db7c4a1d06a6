"""What only a board's columns together can show: which marks mean face down, and which end is buried."""

from klondike._formats import placing
from klondike._formats.piles import Contents
from klondike._formats.placing import Row
from klondike._model.values import counted


def settle_marks(columns: list[Contents], bars_divide: bool) -> None:
    """Brackets round every card mean nothing. One bar in a column parts its face-down cards from the rest."""
    marks = [mark for pile in columns for card, mark in zip(pile.cards, pile.marks, strict=True) if card]
    if marks and all(marks) and marks[0] in "([{":
        plain = next(pile.marks[-1] for pile in columns if any(pile.cards))
        for pile in columns:
            pile.marks = ["" if mark == plain else mark for mark in pile.marks]
    for bar in "|/":
        sides = [
            [pile.written._replace(text=text).size for text in pile.written.text.split(bar)]
            for pile in columns
        ]
        divided = [side for side in sides if len(side) > 1]
        if all(len(side) == 2 for side in divided) and (
            bars_divide or any(side != [1, 1] for side in divided)
        ):
            for pile, side in zip(columns, sides, strict=True):
                if len(side) == 2 and side[1] and all(pile.cards) and not any(pile.marks):
                    pile.marks[: side[0]] = [bar] * side[0]


def buried_first_rows(
    columns: list[Contents], order: str | None, is_opening: bool, spare: int, has_homes: bool
) -> list[Row]:
    """Each column from its buried card up. The face-down cards show which end that is.

    `is_opening` says that the format holds only openings unless it marks cards. `spare` counts the cards that
    the board does not account for.
    """

    def down(pile: Contents) -> list[bool]:
        return [bool(mark) or card is None for card, mark in zip(pile.cards, pile.marks, strict=True)]

    unmarked = not any(mark for pile in columns for mark in pile.marks)
    all_up = not any(True in down(pile) for pile in columns)
    buried_first = any(down(pile)[:1] == [True] and not down(pile)[-1] for pile in columns)
    sizes = [len(pile.cards) for pile in columns]
    dealt = (unmarked and is_opening) or (
        all_up
        and not has_homes
        and sizes == [*range(1, len(sizes) + 1)]
        and not all(placing.is_run(pile.cards) for pile in columns)
    )
    rows = []
    for number, pile in enumerate(columns, 1):
        line, stated = pile.written.line, pile.order or order
        trailing = down(pile)[:1] == [False] and down(pile)[-1]
        if dealt and stated == "downwards":
            raise line.error("which end of a column is face up? Put the face-down cards in brackets")
        if stated == "reversed" or (
            stated == "first" and not buried_first and (dealt or down(pile)[:1] != [True])
        ):
            pile.reverse()
        elif trailing and not dealt and (not buried_first or pile.marks[-1] == "count"):
            if pile.marks.count("down") > 1 and any(pile.cards[-2:]):
                raise line.error("which face-down card is the deepest? List the column from that one up")
            pile.reverse()
        row = placing.column_row(line, pile.cards, [bool(mark) for mark in pile.marks])
        up = row.cards[row.hidden :]
        if not dealt and (trailing or not buried_first) and placing.is_run(up[::-1]):
            row = row._replace(cards=[*row.cards[: row.hidden], *up[::-1]])
        if dealt and not spare and len(row.cards) != number:
            raise line.error(
                f"column {number} of an opening has {counted(number, 'card')}, not {len(row.cards)}; "
                "for a game in progress, add a 'Foundations:' line and write face-down cards as <7H>"
            )
        rows.append(row)
    return placing.as_opening(rows) if dealt and max(sizes) > 1 else rows
