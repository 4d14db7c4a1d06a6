"""`explain`: a small set of cards that loses the easier game, or else what is known of the loss."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Unpack

from klondike._core.general.face import StrictSearch
from klondike._core.shared.constants import MODES
from klondike._model.blockage import describe
from klondike._model.cards import Card, card_code, pack
from klondike._model.deal import position_of
from klondike._model.game import What
from klondike._model.position import Position
from klondike._model.refutation import EasierGame, covers, refutes
from klondike._model.rules import DEFAULT_RULES, MAX_PASSES, RuleKeywords, Rules, RulesOrName
from klondike._model.start import resolve_known
from klondike._public import public
from klondike._solve.encoding import encode_position
from klondike._solve.limits import Allowance, Cancel, Limits, Stop
from klondike._solve.run import Answer, Status, drive, run

_BYTES_A_STATE = 2000  # Of the plain check, with its share of the piles, which are sets of cards.
_OTHER_RULES_STATES = 2_000_000  # A game under easier rules can be far larger than the one that was asked.
# For one set. Most fall to the first. A set that needs more than the last is too large to check.
_CAPS = (300, 3000, 30_000)


@public
@dataclass(frozen=True)
class Reason:
    """Why `position` is lost under its rules. `text` says it in sentences, one a line.

    `cards` cannot all be placed, even if every other card gets out of the way, and none of them can be left
    out. It is empty if no such set was found. Then `winnable_with` has easier rules that allow a win, if
    any are known, and `stopped_by` names the limit, if one ended the search for a set. No set is given
    under a challenge, or under house rules that allow other moves than the usual ones.
    """

    cards: tuple[Card, ...]
    text: str = field(repr=False)
    position: Position = field(repr=False)
    winnable_with: Rules | None = None
    stopped_by: Stop | None = None

    def holds(self) -> bool:
        """Whether `cards` prove the loss, by a check in plain Python that uses nothing of the solver."""
        return refutes(self.position, self.cards)

    def to_dict(self) -> dict[str, Any]:
        """What `klondike solve --explain --format json` prints under `reason`."""
        return vars(self) | {
            "cards": list(map(str, self.cards)),
            "position": self.position.to_dict(),
            "winnable_with": self.winnable_with and self.winnable_with.to_dict(),
        }

    def __str__(self) -> str:
        return self.text


class _Inquiry:
    """The searches of one position, under limits that they share."""

    def __init__(self, position: Position, allowance: Allowance) -> None:
        self._position, self._pack = position, pack(position.ranks, position.suits)
        self._allowance = allowance
        self._strict_search: Any = StrictSearch(encode_position(position, DEFAULT_RULES))
        self.refuting: tuple[int, ...] = ()  # The codes of the strict cards by which an engine proved it.
        self.stopped_by: Stop | None = None

    def is_stopped(self, held: int) -> bool:
        """Whether the plain check of a reason must end, now that it holds so many states."""
        most_bytes = self._allowance.limits.memory_limit
        if most_bytes is not None and held * _BYTES_A_STATE > most_bytes:
            self.stopped_by = "memory"
        self.stopped_by = self._allowance.interruption() or self.stopped_by
        return self.stopped_by is not None

    def _says_lost(self, answer: Answer) -> bool | None:
        # A search that only reaches its own cap does not end the inquiry.
        if answer.stopped_by != "states" or self._allowance.states_are_spent():
            self.stopped_by = answer.stopped_by
        return None if answer.status is Status.UNKNOWN else answer.status is Status.IMPOSSIBLE

    def is_lost(self, rules: Rules, cap: int | None = _OTHER_RULES_STATES) -> bool | None:
        if self.stopped_by:
            return None
        refute = not self.refuting and rules.spaces == "king" and covers(rules)
        answer = run(self._position, rules, MODES["any"], self._allowance, cap, refute=refute)
        self.refuting = self.refuting or answer.refuting_cards
        return self._says_lost(answer)

    def _loses(self, cards: frozenset[Card], cap: int) -> bool | None:
        if self.stopped_by:
            return None
        codes = bytes(card_code(card, self._position.ranks) for card in cards)
        self._strict_search.begin(codes, *self._allowance.for_search(cap))
        return self._says_lost(drive(self._strict_search, self._allowance))

    def fewest_cards(self) -> frozenset[Card] | None:
        """Drop cards from an engine's set, or the pack, while its game stays lost. None if that cannot end.

        Fewer strict cards make an easier game. So cards that cannot be dropped now never can.
        """
        cards = frozenset([self._pack[code] for code in self.refuting] or self._pack)
        needed: list[frozenset[Card]] = []
        for cap in _CAPS:
            for group in _groups(self._pack):
                if (dropped := cards & group) and not any(dropped >= kept for kept in needed):
                    lost = self._loses(cards - dropped, cap)
                    if lost:
                        cards -= dropped
                        needed = [kept & cards for kept in needed]
                    elif lost is False:
                        needed.append(dropped)
            if all({card} in needed for card in cards):
                return cards
        return None


@cache
def _groups(cards: tuple[Card, ...]) -> list[frozenset[Card]]:
    """What to try dropping, large groups first. A card has the parity of its parents and children."""
    halves = [[card for card in cards if (card.rank + card.suit) % 2 == parity] for parity in (0, 1)]
    ranks = [[card for card in cards if card.rank == rank] for rank in range(cards[-1].rank, 0, -1)]
    return list(map(frozenset, (*halves, *ranks, *([card] for rank in ranks for card in rank))))


def _easiest(rules: Rules) -> Rules:
    """Draw 1 with unlimited passes reaches every card, as if the stock were in hand."""
    return replace(rules, draw=1, passes=None, worry_back=True, deck_in_hand=False)


def _easier_rules(rules: Rules) -> Iterator[tuple[Rules, str]]:
    """Rules that differ in one way, and last in every way, with the words for that."""
    if not rules.worry_back:
        yield replace(rules, worry_back=True), "if cards may come back from the foundations"
    if rules.passes is not None:
        if rules.passes < MAX_PASSES:
            yield replace(rules, passes=rules.passes + 1), "with one more pass through the stock"
        yield replace(rules, passes=None), "with unlimited passes through the stock"
    if rules.draw > 1:
        yield replace(rules, draw=1), "at draw 1"
    coming_back = "" if rules.worry_back else ", if cards may come back from the foundations"
    yield _easiest(rules), f"at draw 1 with unlimited passes{coming_back}"


def _without_cards(inquiry: _Inquiry, position: Position, rules: Rules, always_lost: bool | None) -> Reason:
    if always_lost:
        text = "It is lost whatever the draw and passes: a search tried every line. It found no short reason."
        return Reason((), text, position, None, inquiry.stopped_by)
    for easier, words in _easier_rules(rules):
        if (always_lost if easier == _easiest(rules) else inquiry.is_lost(easier)) is False:
            return Reason((), f"No set of cards is to blame: it can be won {words}.", position, easier)
    text = "It is lost under these rules: a search tried every line. Nothing more is known."
    return Reason((), text, position, None, inquiry.stopped_by)


def explain(
    what: What,
    *,
    rules: RulesOrName | None = None,
    max_states: int | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    cancel: Cancel | None = None,
    **overrides: Unpack[RuleKeywords],
) -> Reason | None:
    """Say why a deal or position is lost, or return None if it is not proved lost.

    The arguments are those of `solve`, and the limits are for the whole call.
    """
    allowance = Allowance(Limits(max_states, time_limit, memory_limit, cancel=cancel))
    start, rules = resolve_known(what, rules, overrides)
    position = position_of(start)._replace(rules=rules)
    inquiry = _Inquiry(position, allowance)
    if not inquiry.is_lost(rules, cap=None):
        return None

    is_easiest = rules in (_easiest(rules), replace(_easiest(rules), deck_in_hand=True))
    always_lost = is_easiest or bool(inquiry.refuting) or inquiry.is_lost(_easiest(rules))
    # The easier game has the usual spaces and building, so it is lost only if the usual game is.
    may_have_cards = always_lost and covers(rules)
    if may_have_cards and _easiest(rules) != DEFAULT_RULES:
        may_have_cards = inquiry.is_lost(DEFAULT_RULES)
    cards = inquiry.fewest_cards() if may_have_cards else None
    if cards is not None:
        game = EasierGame(position, cards)
        if states := game.states_if_lost(inquiry.is_stopped):
            ordered = tuple(card for card in game.pack if card in cards)
            return Reason(ordered, "\n".join(describe(game, states)), position)
    return _without_cards(inquiry, position, rules, always_lost)
