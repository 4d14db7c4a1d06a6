"""The check of a reason for a loss: an easier game, played out in every way with no pruning at all.

Only the *strict* cards need a place. Any other is *lifted* once nothing lies on it in the pile where it
started, and then counts for ever both as home and as a bare parent. The whole talon is in hand, cards may
come back, and a child may cross freely between its parents. Under the rules that `covers` allows, every
real line is a line of this game, so if this game is lost then the deal is.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from klondike._model.cards import Card, card_code, pack
from klondike._model.position import Position
from klondike._model.rules import DEFAULT_RULES, Rules

# A set is refused if its states, times the cards of the pack, are more than this: up to a second of work.
MOST_WORK = 1_000_000


# Where the strict cards are: locked, loose and home. The rest of them are in the talon. A locked card is in
# the pile where it started, face down or its lowest face-up card. A loose one is on a parent, or a king in a
# space. Each set is a mask with a bit for each card's code, since there may be thousands of states.
State = tuple[int, int, int]


class Piles(NamedTuple):
    heads: frozenset[Card]  # The top strict card of each pile that has one.
    buried: dict[Card, Card]  # Each card beneath a head, strict or not, and that head.
    lifted: frozenset[Card]
    rooms: list[int]  # For each kind, how many of its cards are bare if none is loose; then the empty piles.
    suits: list[int]  # The cards of each suit that are not lifted.
    uncovered: int  # The cards that are not buried.
    # The talon's cards, and then the heads, so that a search that takes the last first soon finds a win.
    landers: list[int]


class EasierGame:
    def __init__(self, position: Position, strict: Collection[str]) -> None:
        """Every card of `position` must be known. Names that are not in its pack count for nothing."""
        self.position, self.pack = position, pack(position.ranks, position.suits)
        self.strict = frozenset(card for card in self.pack if card in strict)
        self.columns = [
            [card for card in column[: hidden + 1] if card]
            for column, hidden in zip(position.tableau, position.face_down, strict=True)
        ]
        self.locked = self.strict.intersection(card for column in self.columns for card in column)
        loose = self.strict.intersection(card for column in position.tableau for card in column) - self.locked
        home = {card for card in self.strict if card.rank <= position.foundations[card.suit]}
        self._bit = {card: 1 << code for code, card in enumerate(self.pack)}
        self.start = self.mask(self.locked), self.mask(loose), self.mask(home)
        self._piles: dict[int, Piles] = {}
        # Twins share a kind. A king's parent is a space, which is the last kind.
        self._kind = [2 * (card.rank - 1) + card.suit % 2 for card in self.pack]
        self._parent_kind = [
            -1 if card.rank == position.ranks else 2 * card.rank + 1 - card.suit % 2 for card in self.pack
        ]
        self._talon = sorted(self.strict - self.locked - loose - home, key=str)

    def mask(self, cards: Iterable[Card]) -> int:
        return sum([self._bit[card] for card in cards])

    def cards(self, mask: int) -> frozenset[Card]:
        """The strict cards of a mask."""
        return frozenset([card for card in self.strict if mask & self._bit[card]])

    def piles(self, locked: int) -> Piles:
        if locked not in self._piles:
            heads, buried = set(), {}
            for column in self.columns:
                if depths := [i for i, card in enumerate(column) if locked & self._bit[card]]:
                    heads.add(column[depths[-1]])
                    buried.update(dict.fromkeys(column[: depths[-1]], column[depths[-1]]))
            lifted = frozenset(self.pack) - self.strict - buried.keys()
            room = [0] * (2 * self.position.ranks) + [len(self.columns) - len(heads)]
            for card in (*heads, *lifted):
                room[self._kind[card_code(card, self.position.ranks)]] += 1
            suits = [0] * self.position.suits
            for card in self.strict.union(buried):
                suits[card.suit] |= self._bit[card]
            landers = [
                card_code(card, self.position.ranks) for card in (*self._talon, *sorted(heads, key=str))
            ]
            uncovered = ~self.mask(buried)
            self._piles[locked] = Piles(frozenset(heads), buried, lifted, room, suits, uncovered, landers)
        return self._piles[locked]

    def successors(self, state: State) -> list[State]:
        locked, loose, home = state
        piles, kind, parent_kind = self.piles(locked), self._kind, self._parent_kind
        room, rest = piles.rooms.copy(), loose
        while rest:
            card = rest.bit_length() - 1
            room[kind[card]] += 1
            room[parent_kind[card]] -= 1
            rest -= 1 << card
        found = []
        for suit in piles.suits:
            top = (suit & home).bit_length() - 1  # The highest card that is home.
            if top >= 0 and room[parent_kind[top]]:
                found.append((locked, loose | 1 << top, home - (1 << top)))
            away = suit & ~home
            first = away & -away & piles.uncovered  # The lowest that is not, as a mask.
            if first and (not first & (locked | loose) or room[kind[first.bit_length() - 1]]):
                found.append((locked & ~first, loose & ~first, home | first))
        for card in piles.landers:
            if room[parent_kind[card]] and not (loose | home) >> card & 1:
                found.append((locked & ~(1 << card), loose | 1 << card, home))
        return found

    def states_if_lost(self, interrupted: Callable[[int], object] = lambda _: False) -> set[State] | None:
        """Every state of the game. None if one of them is a win, or they are too many, or on interruption.

        `interrupted` is told how many states are held.
        """
        seen, waiting = {self.start}, [self.start]
        while waiting:
            locked, _, _ = state = waiting.pop()
            if not locked or len(seen) * len(self.pack) > MOST_WORK or interrupted(len(seen)):
                return None
            for following in self.successors(state):
                if following not in seen:
                    seen.add(following)
                    waiting.append(following)
        return seen


def covers(rules: Rules) -> bool:
    """Whether these rules allow no move that the easier game lacks, and need every card home, as it does."""
    return rules.spaces != "any" and rules.build == "alternate" and rules.challenge is None


def refutes(position: Position, cards: Collection[str]) -> bool:
    """Whether these cards prove the position lost, under the rules that it carries."""
    return (
        covers(position.rules or DEFAULT_RULES) and EasierGame(position, cards).states_if_lost() is not None
    )
