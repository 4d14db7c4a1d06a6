"""What each move of a line does to the columns."""

from collections.abc import Iterable, Iterator

from klondike._model.cards import Card
from klondike._model.moves import Move
from klondike._render.viewable import Viewable


def with_cards(position: Viewable, moves: Iterable[Move]) -> Iterator[tuple[Move, Card | None, Card | None]]:
    """Each of a line of legal moves, with the card that it lands on and the one that it turns up, if known.

    It follows only the columns, since whole positions would take far longer than the search did.
    """
    columns: list[list[Card | None]] = [[], *map(list, position.tableau)]
    for move in moves:
        if move.card is None:
            yield move, None, None
            continue
        source, target, onto, turned = move.source, move.target, None, None
        run: list[Card | None] = [move.card]
        if isinstance(source, int):
            column = columns[source]
            run = column[-move.count :]
            del column[-move.count :]
            if move.flips:
                turned = column[-1]
        if isinstance(target, int):
            column = columns[target]
            if column:
                onto = column[-1]
            column += run
        yield move, onto, turned
