"""What a view needs of a position. `Position` draws itself through the views, so they cannot import it."""

from typing import Protocol

from klondike._model.cards import Card
from klondike._model.rules import Rules

Pile = tuple[Card | None, ...]


class Viewable(Protocol):
    tableau: tuple[Pile, ...]
    face_down: tuple[int, ...]
    stock: Pile
    waste: Pile
    foundations: tuple[int, ...]
    passes_used: int
    rules: Rules | None
    piles: int
    ranks: int
    suits: int
