"""A move, and how it is written in words and in the compact notation."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Literal

from klondike._model.cards import MAX_CARDS, MAX_PILES, SUIT_LETTERS, Card
from klondike._model.errors import MoveError
from klondike._model.values import counted, shown, whole_number
from klondike._public import public

# A place is a column, numbered from 1, or one of these.
STOCK = "stock"
WASTE = "waste"
HAND = "hand"
FOUNDATION = "foundation"
Place = int | str
MoveKind = Literal["move", "draw", "recycle"]

_TALON_MOVES = {"draw": (STOCK, WASTE), "recycle": (WASTE, STOCK)}


@public
@dataclass(frozen=True)
class Move:
    """One move. Immutable and hashable; `Game.legal_moves` and `solve` make them.

    `kind` is "move", "draw" or "recycle" (a turn of the waste). `card` is the card that moves, or the
    lowest-lying card of a run; the other kinds have None. `source` and `target` are columns, numbered
    from 1, or "stock", "waste", "foundation" or "hand" (the stock under `deck_in_hand`). `count` cards move,
    and `flips` says whether that uncovers a face-down card.
    """

    kind: MoveKind
    card: Card | None
    source: int | str
    target: int | str
    count: int
    flips: bool

    def __init__(
        self,
        kind: MoveKind,
        card: str | None = None,
        source: Place | None = None,
        target: Place | None = None,
        count: int = 1,
        flips: bool = False,
    ) -> None:
        if kind == "move":
            if card is None:
                raise MoveError("a move must name its card")
            card = Card(card)
            source = checked_place("source", source, (WASTE, HAND, FOUNDATION))
            target = checked_place("target", target, (FOUNDATION,))
        elif kind in ("draw", "recycle"):
            card, (source, target) = None, _TALON_MOVES[kind]
        else:
            raise MoveError(f"kind must be 'move', 'draw' or 'recycle', not {shown(kind)}")
        count = whole_number("count", count, 1, MAX_CARDS, MoveError)
        self.__dict__.update(
            kind=kind, card=card, source=source, target=target, count=count, flips=bool(flips)
        )

    def compact(self) -> str:
        """The move in the compact notation, with its flip: `DR1`, `W7`, `37-2 F3`."""
        if self.card is None:
            return "DR1" if self.kind == "draw" else "NEW"
        text = _symbol(self.source, self.card) + _symbol(self.target, self.card)
        if self.count > 1:
            text += f"-{self.count}"
        return f"{text} F{_symbol(self.source, self.card)}" if self.flips else text

    def __str__(self) -> str:
        if self.kind == "draw":
            return f"Draw {counted(self.count, 'card')}"
        if self.kind == "recycle":
            return "Turn the waste over"
        riders = {1: "", 2: " and the card on it"}.get(self.count, f" and the {self.count - 1} cards on it")
        cards = f"{self.card}{riders}"
        return f"Move {cards} from {place_name(self.source)} to {place_name(self.target)}"

    def __repr__(self) -> str:
        if self.card is None:
            return f"Move({self.kind!r}, count={self.count})"
        extras = (f", count={self.count}" if self.count > 1 else "") + (", flips=True" if self.flips else "")
        return f"Move('move', {self.card!r}, {self.source!r}, {self.target!r}{extras})"


def checked_place(name: str, place: Place | None, words: tuple[str, ...]) -> Place:
    if isinstance(place, str):
        if place not in words:
            raise MoveError(f"{name} must be a column or one of {', '.join(words)}, not {shown(place)}")
        return place
    return whole_number(f"the {name} column", place, 1, MAX_PILES, MoveError)


def place_name(place: Place) -> str:
    return f"column {place}" if isinstance(place, int) else f"the {place}"


def _symbol(place: Place, card: Card) -> str:
    if isinstance(place, int):
        return str(place) if place < 10 else f"({place})"
    if place == FOUNDATION:
        return SUIT_LETTERS[card.suit]
    return f"W({card})" if place == HAND else "W"


def compact_line(moves: Iterable[Move]) -> str:
    """The moves as one line, such as `DR2 W7 46 F4`. Draws in a row share a token."""
    tokens: list[str] = []
    draws = 0
    for move in moves:
        if move.kind == "draw":
            draws += 1
            continue
        if draws:
            tokens.append(f"DR{draws}")
            draws = 0
        tokens.append(move.compact())
    return " ".join([*tokens, f"DR{draws}"] if draws else tokens)


def line_length(moves: Iterable[Move]) -> int:
    """Card moves plus draws. A turn of the waste is free."""
    return len([move for move in moves if move.kind != "recycle"])


def check_moves(moves: object) -> None:
    if not (isinstance(moves, Collection) and all(isinstance(move, Move) for move in moves)):
        raise MoveError(f"moves must be a list of Move, such as Game.legal_moves() gives, not {shown(moves)}")
