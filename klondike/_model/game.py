"""A game in progress."""

from __future__ import annotations

from klondike._model import mechanics
from klondike._model.cards import Card
from klondike._model.deal import Deal, position_of
from klondike._model.errors import CardError, IllegalMoveError, MoveError, UnknownCardError
from klondike._model.moves import HAND, WASTE, Move, Place, compact_line, place_name
from klondike._model.position import Pile, Position
from klondike._model.public import public
from klondike._model.rules import INHERIT, Inherit, Rules
from klondike._model.start import resolve
from klondike._model.values import shown


@public
class Game:
    """A game to play move by move, from a deck string, board text, `Deal`, `Position` or another `Game`.

    Rules that are left out are those that `what` carries, or else the defaults.
    """

    def __init__(
        self,
        what: What,
        *,
        draw: int | Inherit = INHERIT,
        passes: int | Inherit | None = INHERIT,
        worry_back: bool | Inherit = INHERIT,
        deck_in_hand: bool | Inherit = INHERIT,
    ) -> None:
        start, self._rules = resolve(what, draw, passes, worry_back, deck_in_hand)
        self._positions = [position_of(start)._replace(rules=self._rules)]
        self._moves: list[Move] = []
        # A start with unknown cards is somebody's view of a table: the stock cards that it names were seen.
        self._is_view = bool(self.start.unknown_cards)

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def start(self) -> Position:
        """The position before the first move of `history`."""
        return self._positions[0]

    @property
    def position(self) -> Position:
        """The position now. It carries the game's rules."""
        return self._positions[-1]

    @property
    def history(self) -> tuple[Move, ...]:
        """The moves played, first to last."""
        return tuple(self._moves)

    @property
    def visible(self) -> Position:
        """The position as the player knows it: face-down cards, and stock cards not yet drawn, are None."""
        position = self.position
        columns = zip(position.tableau, position.face_down, strict=True)
        stock_seen = self._is_view or self._rules.deck_in_hand or position.passes_used > 0
        return position._replace(
            tableau=tuple([(None,) * hidden + column[hidden:] for column, hidden in columns]),
            stock=position.stock if stock_seen else (None,) * len(position.stock),
        )

    @property
    def is_won(self) -> bool:
        return min(self.position.foundations) == self.position.ranks

    @property
    def is_stuck(self) -> bool:
        """True when no line of moves turns up a card, plays one from the stock, or gets more cards home."""
        from klondike._model.stuck import is_stuck

        return not self.is_won and not self.awaiting and is_stuck(self.position, self._rules)

    def legal_moves(self) -> list[Move]:
        """Every legal move, in a fixed order: from the columns, the waste, the foundations; then the draw."""
        return mechanics.legal_moves(self._playable(), self._rules)

    def push(self, move: Move | str) -> None:
        """Play a `Move`, or text of any number of moves. After an error, none of them has been played."""
        if isinstance(move, Move):
            try:
                self._play(mechanics.checked_move(self._playable(), self._rules, move))
            except IllegalMoveError as error:
                raise IllegalMoveError(f"{move}: {error}") from None
        elif isinstance(move, str):
            self._push_text(move)
        else:
            raise MoveError(f"expected a Move or text such as 'DR2 W7', not {shown(move)}")

    def _push_text(self, text: str) -> None:
        from klondike._model.notation import MoveReader

        played = len(self._moves)
        reader = MoveReader(self._playable, self._rules, self._moves[-1] if played else None)
        try:
            for move in reader.moves(text):
                self._play(move)
        except BaseException:
            del self._moves[played:], self._positions[played + 1 :]
            raise

    def _play(self, legal_move: Move) -> None:
        self._positions.append(mechanics.after(self._positions[-1], legal_move))
        self._moves.append(legal_move)

    def pop(self) -> Move:
        """Take back the last move, with whatever was revealed after it, and return it."""
        if not self._moves:
            raise IllegalMoveError("there is no move to take back")
        self._positions.pop()
        return self._moves.pop()

    def copy(self) -> Game:
        """An independent game with the same history."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__, _positions=self._positions.copy(), _moves=self._moves.copy())
        return twin

    __copy__ = copy

    @property
    def awaiting(self) -> tuple[Place, ...]:
        """Where unknown cards have turned up, in the order that `reveal` names them. Play waits for them."""
        return tuple(place for place, _ in self._turned_up()) if self._is_view else ()

    def _turned_up(self) -> list[tuple[Place, int]]:
        """Each unknown card in sight: its place, and its index in that column or in `_talon`."""
        position = self.position
        found: list[tuple[Place, int]] = [
            (number, len(column) - 1)
            for number, column in enumerate(position.tableau, 1)
            if column[-1:] == (None,)
        ]
        if self._rules.deck_in_hand:
            return found + [(HAND, i) for i, card in enumerate(_talon(position)) if card is None]
        in_sight = self._moves[-1].count if self._moves and self._moves[-1].kind == "draw" else 1
        return found + [(WASTE, i) for i, card in list(enumerate(position.waste))[-in_sight:] if card is None]

    def reveal(self, card: str) -> None:
        """Name an unknown card that has turned up. Name those of one draw as drawn, the playable one last."""
        named, position, turned_up = Card(card), self.position, self._turned_up()
        if not turned_up:
            raise CardError(f"no unknown card has turned up, so there is none to call {named}")
        if named not in position.unknown_cards:
            in_pack = named.rank <= position.ranks and named.suit < position.suits
            raise CardError(
                f"it cannot be {named}, which is {'elsewhere' if in_pack else 'not in this pack'}"
            )
        place, i = turned_up[0]
        if isinstance(place, int):
            tableau = list(position.tableau)
            tableau[place - 1] = (*tableau[place - 1][:i], named)
            self._positions[-1] = position._replace(tableau=tuple(tableau))
        else:
            talon, drawn = _talon(position), len(position.waste)
            talon = (*talon[:i], named, *talon[i + 1 :])
            self._positions[-1] = position._replace(waste=talon[:drawn], stock=talon[drawn:][::-1])

    def _playable(self) -> Position:
        if self._is_view and (places := self.awaiting):
            raise UnknownCardError(f"an unknown card is face up in {place_name(places[0])}; reveal it first")
        return self._positions[-1]

    def _repr_svg_(self) -> str:
        return self.position.svg()

    def __repr__(self) -> str:
        return f"<Game, {self._rules}: {compact_line(self._moves) or 'no moves yet'}>"


What = str | Deal | Position | Game


def _talon(position: Position) -> Pile:
    """The waste and then the stock, in the order that they are drawn."""
    return position.waste + position.stock[::-1]
