"""A position: where every card lies at one moment of a game."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from klondike._model.cards import (
    MAX_CARDS,
    MAX_PILES,
    MAX_RANKS,
    MAX_SUITS,
    PLAIN_NAMES,
    SUIT_LETTERS,
    UNKNOWN,
    Card,
    card_of,
    check_pack,
    check_pack_size,
    pack,
    stacks_on,
)
from klondike._model.errors import CardError, FormatError
from klondike._model.moves import Move, check_moves
from klondike._model.rules import Rules, RulesOrName, chosen_rules
from klondike._model.values import counted, shown, whole_number
from klondike._public import public

Pile = tuple[Card | None, ...]

_FIELDS = ("tableau", "face_down", "stock", "waste", "foundations")
_MAX_PASSES_USED = 2**31 - 1


@public
@dataclass(frozen=True)
class Position:
    """Where every card lies. Immutable, hashable and checked when it is made.

    Every pile runs bottom to top, so `stock[-1]` is drawn next and `waste[-1]` is playable. `tableau` has
    the columns, and `face_down` counts the hidden cards of each. `foundations` has a height for each suit, in
    the order C, D, S, H. An unknown card is None. `passes_used` counts the turns of the waste so far.
    `piles`, `ranks` and `suits` are its shape.

    `rules` are those of the game that the position came from, or None. Equality ignores them. Without
    them, the suits of a face-up run are checked only once the position is played or solved.
    """

    tableau: tuple[tuple[Card | None, ...], ...]
    face_down: tuple[int, ...]
    stock: tuple[Card | None, ...]
    waste: tuple[Card | None, ...]
    foundations: tuple[int, ...]
    passes_used: int
    rules: Rules | None = field(compare=False)
    piles: int = field(init=False, compare=False)
    ranks: int = field(init=False, compare=False)
    suits: int = field(init=False, compare=False)

    def __init__(
        self,
        tableau: Iterable[Iterable[str | None]],
        face_down: Iterable[int],
        stock: Iterable[str | None],
        waste: Iterable[str | None],
        foundations: Iterable[int],
        passes_used: int = 0,
        *,
        rules: RulesOrName | None = None,
    ) -> None:
        columns = _items("tableau", tableau, 1, MAX_PILES)
        self.__dict__.update(
            tableau=tuple(read_pile(f"column {i}", column) for i, column in enumerate(columns, 1)),
            face_down=_counts("face_down", face_down, len(columns), len(columns), MAX_CARDS),
            stock=read_pile("the stock", stock),
            waste=read_pile("the waste", waste),
            foundations=_counts("foundations", foundations, 1, MAX_SUITS, MAX_RANKS),
            passes_used=whole_number("passes_used", passes_used, 0, _MAX_PASSES_USED),
            rules=None if rules is None else chosen_rules(rules, {}),
            piles=len(columns),
        )
        self.__dict__["suits"] = len(self.foundations)
        self.__dict__["ranks"] = self._check_cards()
        check_columns(self, self.rules.build if self.rules else "any_suit")

    def _check_cards(self) -> int:
        """Check that the cards are one pack, and return its number of ranks."""
        placed = self._placed_cards()
        # The nearest whole pack, so that a card too many or too few is named as such.
        ranks = min(MAX_RANKS, max(1, round(len(placed) / self.suits)))
        check_pack([card for card, _ in placed], ranks, self.suits, lambda i: placed[i][1])
        return check_pack_size(ranks, self.suits)[0]

    def _placed_cards(self) -> list[tuple[Card | None, str]]:
        placed = [(card, f"column {i}") for i, column in enumerate(self.tableau, 1) for card in column]
        placed += [(card, "stock") for card in self.stock] + [(card, "waste") for card in self.waste]
        for suit, height in enumerate(self.foundations):
            placed += [
                (card_of(rank + 1, suit), f"foundation {SUIT_LETTERS[suit]}") for rank in range(height)
            ]
        return placed

    def _replace(self, **changes: object) -> "Position":
        """A copy with some attributes changed. Unchecked: the caller keeps it valid, and passes tuples."""
        copy = object.__new__(Position)
        copy.__dict__.update(self.__dict__, **changes)
        return copy

    @property
    def unknown_cards(self) -> tuple[Card, ...]:
        """The cards that lie in the unknown places, in pack order. Empty when every card is known."""
        if not any(None in pile for pile in (*self.tableau, self.stock, self.waste)):
            return ()
        named = {card for card, _ in self._placed_cards()}
        return tuple(card for card in pack(self.ranks, self.suits) if card not in named)

    def to_dict(self) -> dict[str, Any]:
        """The constructor's arguments, ready for JSON. `rules` is left out when there are none."""
        data: dict[str, Any] = {
            "tableau": [_plain(column) for column in self.tableau],
            "face_down": list(self.face_down),
            "stock": _plain(self.stock),
            "waste": _plain(self.waste),
            "foundations": list(self.foundations),
            "passes_used": self.passes_used,
        }
        if self.rules is not None:
            data["rules"] = self.rules.to_dict()
        return data

    @classmethod
    def from_dict(cls, data: object) -> "Position":
        """The inverse of `to_dict`."""
        if not isinstance(data, dict):
            raise FormatError(f"a position must be a mapping, not {shown(data)}")
        for key in data:
            if key not in (*_FIELDS, "passes_used", "rules"):
                raise FormatError(f"a position has no key {shown(key)}")
        for key in _FIELDS:
            if key not in data:
                raise FormatError(f"the position lacks the key {key!r}")
        rules = data.get("rules")
        return cls(**{**data, "rules": None if rules is None else Rules.from_dict(rules)})

    def pysol(self) -> str:
        """The board as KlondikeSolver's `/OUT 1` prints it. `parse` reads it back."""
        from klondike._render.diagram import pysol_diagram

        return pysol_diagram(self)

    def text(self, moves: Sequence[Move] = (), **display: Any) -> str:
        """The board as text, and under it `moves`, numbered.

        Keyword Args:
            rank_names: Names by rank, from 1, or by the usual name, as in `{"J": "V"}`.
            suit_names: Names by suit, from 0, or by letter, as in `{"S": "p"}`. The usual ones are symbols.
            cards_per_line: For the waste or the hand; by default 12.
            card_width: The characters a card, by default 5, or more if a name needs them.
            moves_per_line: By default 3.
            color: Whether to use ANSI colours; by default not.
            unicode: False keeps to ASCII.
            peek: Whether to show the face-down cards and the stock.
            marked: Cards to put a star after. The star shows where a hidden card lies, but does not name it.
        """
        from klondike._render.text import TextView

        check_moves(moves or ())
        view = TextView(**display)
        return view.board(self) + (f"\n\n{view.moves(moves)}" if moves else "")

    def svg(self, **labels: Any) -> str:
        """The board as an SVG picture. It takes `rank_names`, `suit_names`, `peek` and `marked`.

        They are as for `text`. A marked card has a yellow frame, and a pile that hides one a dashed frame.
        """
        from klondike._render.svg import board_svg

        return board_svg(self, **labels)

    def _repr_svg_(self) -> str:
        return self.svg()

    def __repr__(self) -> str:
        arguments = [f"{name}={getattr(self, name)!r}" for name in (*_FIELDS, "passes_used")]
        if self.rules is not None:
            arguments.append(f"rules={self.rules!r}")
        return f"Position({', '.join(arguments)})"


def _plain(pile: Pile) -> list[str | None]:
    return list(map(PLAIN_NAMES.get, pile))


def _items(name: str, items: Any, least: int, most: int) -> list[Any]:
    if isinstance(items, str | bytes | dict | set | frozenset) or not hasattr(items, "__iter__"):
        raise CardError(f"{name} must be a list, not {shown(items)}")
    listed = list(items)
    if not least <= len(listed) <= most:
        span = least if least == most else f"{least} to {most}"
        raise CardError(f"{name} must have {span} entries, not {len(listed)}")
    return listed


def _counts(name: str, counts: Iterable[int], least: int, most: int, highest: int) -> tuple[int, ...]:
    items = _items(name, counts, least, most)
    return tuple(whole_number(f"each entry of {name}", count, 0, highest, CardError) for count in items)


def read_pile(name: str, cards: Iterable[str | None]) -> Pile:
    """Cards from their names. None and `??` are unknown cards."""
    items = _items(name, cards, 0, MAX_CARDS)
    try:
        return tuple(None if card is None or str(card) == UNKNOWN else Card(card) for card in items)
    except CardError as error:
        raise CardError(f"{name}: {error}") from None


def check_columns(position: Position, build: str) -> None:
    for number, (column, hidden) in enumerate(zip(position.tableau, position.face_down, strict=True), 1):
        check_column(number, column, hidden, build)


def check_column(number: int, column: Sequence[Card | None], hidden: int, build: str = "alternate") -> None:
    """Refuse a column unless it is `hidden` face-down cards under a run."""
    if hidden > len(column):
        raise CardError(
            f"column {number} has {counted(len(column), 'card')}, so {hidden} cannot be face down"
        )
    if column and hidden == len(column):
        raise CardError(f"column {number} has no face-up card; its top card must be face up")
    # A lone face-up card may be unknown: it has just turned up, and waits for Game.reveal.
    for below, card in zip(column[hidden:], column[hidden + 1 :], strict=False):
        if below is None or card is None:
            raise CardError(f"column {number} has an unknown card in its face-up run")
        if not stacks_on(card, below, build):
            raise CardError(
                f"the face-up cards of column {number} are not a run: {card} cannot lie on {below}"
            )
