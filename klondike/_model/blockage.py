"""A lost easier game in sentences: how far play can get, and what then holds each card in its place."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property, reduce
from operator import and_, or_

from klondike._model.cards import RANK_WORDS, Card, card_of, stacks_on
from klondike._model.refutation import EasierGame, State

_MOST_CASES = 3


def listed(items: Iterable[str], last: str = "and") -> str:
    *others, final = items
    return f"{', '.join(others)} {last} {final}" if others else final


def _by_rank(cards: Iterable[Card]) -> list[Card]:
    return sorted(cards, key=lambda card: (card.rank, card.suit))


class _DeadEnd:
    """The states with one set of locked cards, none of which can leave its pile in any of them."""

    def __init__(self, game: EasierGame, locked: frozenset[Card], states: list[State]) -> None:
        self.game, self.locked = game, locked
        self.piles = game.piles(game.mask(locked))
        _, loose, home = zip(*states, strict=True)
        self.ever_home = self.piles.lifted | game.cards(reduce(or_, home))
        self.stays_home = game.cards(reduce(and_, home))
        self.ever_loose = game.cards(reduce(or_, loose))
        self.face_up = self.piles.heads | self.piles.lifted | self.ever_loose
        self.heads = [card for column in game.columns for card in column if card in self.piles.heads]
        # The cards to account for, with why each cannot go home, or elsewhere, or both.
        self.not_home, self.not_placed = list(self.heads), list(self.heads)

    @cached_property
    def sentences(self) -> list[str]:
        """One for each head, and for each card that those rely on."""
        home: dict[Card, str] = {}
        place: dict[Card, str] = {}
        while set(self.not_home) - home.keys() or set(self.not_placed) - place.keys():
            home |= {card: self._why_not_home(card) for card in self.not_home if card not in home}
            place |= {card: self._why_no_place(card) for card in self.not_placed if card not in place}
        alike: dict[str, list[Card]] = {}
        for card in _by_rank({*home, *place} - self.piles.heads):
            alike.setdefault(", and ".join(filter(None, (home.get(card), place.get(card)))), []).append(card)
        return [
            *(self._head_sentence(card, home[card], place[card]) for card in self.heads),
            *(
                f"{listed(cards)} {fact.replace('has ', 'have ') if len(cards) > 1 else fact}."
                for fact, cards in alike.items()
            ),
        ]

    def _head_sentence(self, card: Card, home: str, place: str) -> str:
        number = next(i for i, column in enumerate(self.game.columns, 1) if card in column)
        beneath = [other for other, head in self.piles.buried.items() if head == card]
        lower = [other for other in beneath if other.suit == card.suit and other.rank < card.rank]
        parents = self._parents(card)
        if lower and len(parents) == 2 and set(parents) <= set(beneath):
            both = f"both {self._parent_name(card, plural=True)}"
            return f"{card}, in column {number}, lies on {both} and on {lower[0]}, so it can never move."
        return f"{card}, in column {number}, {home}, and {place}."

    def _parents(self, card: Card) -> list[Card]:
        next_rank = self.game.pack[card.rank :: self.game.position.ranks]
        return [other for other in next_rank if stacks_on(card, other)]

    def _parent_name(self, card: Card, plural: bool = False) -> str:
        colour = "black" if card.suit % 2 else "red"
        if card.rank >= len(RANK_WORDS):
            return f"{colour} {card.rank + 1}{'s' * plural}"
        rank = RANK_WORDS[card.rank]
        return f"{colour} {rank}{('es' if rank == 'six' else 's') * plural}"

    def _under(self, card: Card, subject: Card) -> str:
        head = self.piles.buried[card]
        return f"under {'it' if head == subject else head}"

    def _why_not_home(self, card: Card) -> str:
        lower = [card_of(rank, card.suit) for rank in range(1, card.rank)]
        lower = [other for other in lower if other not in self.ever_home]
        if buried := [other for other in lower if other in self.piles.buried]:
            first = next((other for other in buried if self.piles.buried[other] == card), buried[0])
            return f"cannot go home before {first}, which is {self._under(first, card)}"
        if lower:
            self.not_home.append(lower[0])
            return f"cannot go home before {lower[0]}"
        children = _by_rank(other for other in self.ever_loose if stacks_on(other, card))
        self.not_home += [child for child in children if child not in self.ever_home]
        self.not_placed += children
        return f"cannot go home with {listed(children, 'or')} on it"

    def _why_no_place(self, card: Card) -> str:
        is_king = card.rank == self.game.position.ranks
        rivals = _by_rank(
            other
            for other in self.ever_loose - {card}
            if other.rank == card.rank and (is_king or other.suit % 2 == card.suit % 2)
        )
        self.not_home += [rival for rival in rivals if rival not in self.ever_home]
        has_place = card in self.ever_loose
        if is_king:
            goal, detail = "empty column", ""
        elif self._parents(card):
            goal, detail = self._parent_name(card), self._parents_detail(card, [] if has_place else rivals)
        else:
            return "has no card of the other colour to go on"
        if has_place and rivals:
            return f"has to compete with {listed(rivals)} for {'an' if is_king else 'a'} {goal}{detail}"
        if is_king and rivals:
            detail = f": {listed(rivals)} {'takes' if len(rivals) == 1 else 'take'} any that can be cleared"
        return f"has no {'other ' * has_place}{goal} to go {'to' if is_king else 'on'}{detail}"

    def _parents_detail(self, card: Card, rivals: list[Card]) -> str:
        absent: dict[str, list[Card]] = {}
        for parent in self._parents(card):
            if parent not in self.face_up:
                absent.setdefault(self._why_absent(parent, card), []).append(parent)
        clauses = [_are(parents, fact) for fact, parents in absent.items()]
        taken = [parent for parent in self._parents(card) if parent in self.face_up]
        if len(taken) > len(rivals) > 0:
            self.not_placed += [parent for parent in taken if parent in self.ever_loose]
            few = "one" if len(rivals) == 1 else "some"
            clauses.append(f"only {few} of {listed(taken)} can be in the tableau, to hold {listed(rivals)}")
        elif rivals and taken:
            clauses.append(_are(taken, f"needed for {listed(rivals)}"))
        elif taken and card not in self.ever_loose:
            clauses.append(_are(taken, f"in the tableau only while {card} is covered at home"))
        return f": {'; '.join(clauses)}" if clauses else ""

    def _why_absent(self, parent: Card, child: Card) -> str:
        if parent in self.piles.buried:
            return self._under(parent, child)
        # It is in the talon or at home. There, a higher card that cannot come back holds it too.
        if parent not in self.stays_home:
            self.not_placed.append(parent)
            return f"waiting in the {'waste' if parent in self.game.position.waste else 'stock'}"
        top = max((card for card in self.stays_home if card.suit == parent.suit), key=lambda card: card.rank)
        self.not_placed.append(top)
        return "home for good" if top == parent else f"home for good, under {top}"


def _are(cards: list[Card], fact: str) -> str:
    return f"{listed(cards)} {'is' if len(cards) == 1 else 'are'} {fact}"


def describe(game: EasierGame, states: set[State]) -> list[str]:
    """The lines of the explanation. `states` are all those of the game, which is lost."""
    by_mask: dict[int, list[State]] = {}
    for state in states:
        by_mask.setdefault(state[0], []).append(state)
    by_locked = {game.cards(locked): alike for locked, alike in by_mask.items()}
    farthest: list[frozenset[Card]] = []
    for locked in sorted(by_locked, key=lambda cards: (len(cards), sorted(map(str, cards)))):
        if not any(other < locked for other in farthest):
            farthest.append(locked)

    ends = [_DeadEnd(game, locked, by_locked[locked]) for locked in farthest[:_MOST_CASES]]
    lines = []
    if len(game.strict) > 1:
        lines.append(
            f"These cards block each other, whatever the draw and passes: {listed(_by_rank(game.strict))}."
        )
    if len(farthest) == 1:
        if moved := game.locked - farthest[0]:
            lines.append(f"Of those in the columns, only {listed(_by_rank(moved))} can move. Then:")
        return lines + ends[0].sentences

    ways = f"There are {len(farthest)} ways to go on, and each comes to a stop."
    shared: list[str] = []
    if len(farthest) > _MOST_CASES:
        ways, ends = f"{ways} Here is one.", ends[:1]
    else:
        shared = [line for line in ends[0].sentences if all(line in end.sentences for end in ends)]
    lines += *shared, ways
    for end in ends:
        choice = frozenset().union(*farthest) - end.locked
        lines.append(f"If {listed(_by_rank(choice))} {'moves' if len(choice) == 1 else 'move'}:")
        lines += [f"  {line}" for line in end.sentences if line not in shared]
    return lines
