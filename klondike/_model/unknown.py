"""The unknown cards of a position: hiding them, filling them in, and which of them are in sight."""

from collections.abc import Callable, Container, Iterable

from klondike._model.cards import Card
from klondike._model.moves import HAND, WASTE, Move, Place
from klondike._model.position import Pile, Position


def in_order(position: Position) -> Pile:
    """The columns, the waste, and the stock as it is drawn. No move changes the order of unknown cards."""
    return (*(card for column in position.tableau for card in column), *position.waste, *position.stock[::-1])


def mapped(position: Position, change: Callable[[Card | None], Card | None]) -> Position:
    """`position` with `change` made to each card that is not home, `in_order`. Unchecked."""
    return position._replace(
        tableau=tuple([tuple(map(change, column)) for column in position.tableau]),
        waste=tuple(map(change, position.waste)),
        stock=tuple(map(change, position.stock[::-1]))[::-1],
    )


def hiding(position: Position, cards: Container[Card | None]) -> Position:
    return mapped(position, lambda card: None if card in cards else card) if cards else position


def filled(position: Position, cards: Iterable[Card | None]) -> Position:
    """`position` with `cards` in its first unknown places."""
    rest = iter(cards)
    return mapped(position, lambda card: card or next(rest, None))


def turned_up(position: Position, last: Move | None) -> list[tuple[Place, int]]:
    """Each unknown card that is in sight after the move `last`: its place, and its index `in_order`."""
    found: list[tuple[Place, int]] = []
    index = 0
    for number, column in enumerate(position.tableau, 1):
        index += len(column)
        if column and column[-1] is None:
            found.append((number, index - 1))
    if position.rules and position.rules.deck_in_hand:
        hand = enumerate(position.waste + position.stock[::-1], index)
        return found + [(HAND, i) for i, card in hand if card is None]
    in_sight = last.count if last and last.kind == "draw" else 1
    waste = list(enumerate(position.waste, index))[-in_sight:]
    return found + [(WASTE, i) for i, card in waste if card is None]


def shown_by(move: Move, following: Position) -> Pile:
    """The cards that `move` turned face up."""
    if move.kind == "draw":
        return following.waste[-move.count :]
    return following.tableau[int(move.source) - 1][-1:] if move.flips else ()
