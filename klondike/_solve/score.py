"""`best_score`: the most cards that any line gets home, and the fewest moves that get them there."""

from __future__ import annotations

from klondike import _late
from klondike._core import TunedSearch, engine_for
from klondike._core.protocol import Search
from klondike._core.shared.constants import MODE_SCORE, MODE_SUIT_SCORE, MODES
from klondike._model.deal import Deal, deck_string_of, position_of
from klondike._model.game import What
from klondike._model.moves import Move, compact_line, line_length
from klondike._model.position import Position
from klondike._model.public import public
from klondike._model.rules import INHERIT, Inherit, Rules
from klondike._model.start import resolve_known
from klondike._model.values import Frozen, counted, flag
from klondike._solve.encoding import encode_deal, encode_position
from klondike._solve.limits import Limits
from klondike._solve.line import replay_line
from klondike._solve.result import _LIMIT_NAMES, Status

VEGAS_PAY = 5  # For each card home. Each card of the pack costs 1.


@public
class Score(Frozen):
    """The answer of `best_score`. Immutable and picklable.

    `moves` get `cards_home` cards onto the foundations, those that began there included, and no line gets
    more than `upper_bound`. `length` counts the moves and draws. `is_shortest` says that it is proved that no
    shorter line gets as many home. `stopped_by` names the limit that ended the search, if one did.
    """

    cards_home: int
    upper_bound: int
    moves: tuple[Move, ...]
    is_shortest: bool
    stopped_by: _late.Literal["states", "time", "memory", "cancel"] | None
    states: int
    seconds: float
    rules: Rules
    _start: Deal | Position

    def __init__(self) -> None:
        raise TypeError("a Score comes from best_score")

    @property
    def proved(self) -> bool:
        """Whether no line gets more cards home."""
        return self.cards_home == self.upper_bound

    @property
    def length(self) -> int:
        return line_length(self.moves)

    @property
    def vegas(self) -> int:
        """What the line wins at Vegas: 5 for each card home, less 1 for each card of the pack."""
        return VEGAS_PAY * self.cards_home - self._start.ranks * self._start.suits

    @property
    def position(self) -> Position:
        """Where the moves start, with the rules of the search."""
        return position_of(self._start)._replace(rules=self.rules)

    def compact(self) -> str:
        """The moves as one line, like `DR2 W7 F3`."""
        return compact_line(self.moves)

    def to_dict(self) -> dict[str, _late.Any]:
        """What `klondike score --format json` prints."""
        return {
            "deck": deck_string_of(self._start),
            "position": self.position.to_dict(),
            "rules": self.rules.to_dict(),
            "cards_home": self.cards_home,
            "upper_bound": self.upper_bound,
            "proved": self.proved,
            "vegas": self.vegas,
            "length": self.length,
            "is_shortest": self.is_shortest,
            "moves": self.compact(),
            "stopped_by": self.stopped_by,
            "states": self.states,
            "seconds": self.seconds,
        }

    def _key(self) -> tuple[object, ...]:
        return self.position, self.upper_bound, self.moves, self.is_shortest, self.stopped_by

    def __repr__(self) -> str:
        shown = ("cards_home", "upper_bound", "length", "is_shortest", "stopped_by", "states")
        return f"Score({', '.join(f'{name}={getattr(self, name)!r}' for name in shown)})"

    def __str__(self) -> str:
        text = f"{counted(self.cards_home, 'card')} home"
        if self.proved:
            text += ", the most possible,"
        if self.moves:
            text += f" in {counted(self.length, 'move')}{', the fewest possible' * self.is_shortest}"
        else:
            text += " with no move"
        text += "." if self.proved else f"; no line gets more than {self.upper_bound}."
        return f"{text} Stopped by {_LIMIT_NAMES[self.stopped_by]}." if self.stopped_by else text


class _Searches:
    """The searches of one start, one after another, under limits that they share."""

    def __init__(self, start: Deal | Position, rules: Rules, limits: Limits) -> None:
        self.start, self.rules = start, rules
        self._encoded = (
            encode_deal(start, rules) if isinstance(start, Deal) else encode_position(start, rules)
        )
        self._engine = engine_for(start.piles, start.ranks, start.suits)
        self._limits = limits
        self.stopped_by: str | None = None

    def _may_go_on(self) -> bool:
        if not self.stopped_by and self._limits.states_are_spent():
            self.stopped_by = "states"
        return not self.stopped_by

    def _allowance(self) -> tuple[int, int]:
        return self._limits.states_for(), self._limits.most_bytes

    def _finish(self, search: Search) -> tuple[Status, int, int, bytes]:
        try:
            status, value, bound, line, self.stopped_by = self._limits.finish(search)
        finally:
            search.release()
        return status, value, bound, line

    def run(self, mode: int) -> tuple[Status, int, int, bytes]:
        search = self._engine()
        search.begin(self._encoded, mode, *self._allowance(), 1, 0)
        return self._finish(search)

    def replayed(self, line: bytes, cards_home: int) -> tuple[Move, ...]:
        moves, end = replay_line(self.start, self.rules, line)
        if sum(end.foundations) != cards_home:
            raise RuntimeError(
                f"the search claimed {cards_home} cards home, but its line gets {sum(end.foundations)}"
            )
        return moves

    def _caps(self) -> bytes:
        """For each suit, a height that no line takes it past."""
        caps = [self.start.ranks] * self.start.suits
        for suit in range(self.start.suits if self._engine is TunedSearch else 0):
            if self._may_go_on():
                caps[suit] = self.run(MODE_SUIT_SCORE + suit)[2]
        return bytes(caps)

    def shorten(self, moves: tuple[Move, ...], most: int) -> tuple[tuple[Move, ...], bool]:
        """The shortest line found to the proved best score, and whether none is shorter."""
        from klondike._core.general.face import GoalSearch

        is_win = most == self.start.ranks * self.start.suits
        caps = b"" if is_win else self._caps()
        if not self._may_go_on():
            return moves, False
        if is_win:
            status, length, _, line = self.run(MODES["minimal"])
        else:
            search = GoalSearch()
            search.aim(self._encoded, most, caps, line_length(moves), *self._allowance(), 0)
            status, length, _, line = self._finish(search)
        if 0 <= length < line_length(moves):
            moves = self.replayed(line, most)
        return moves, status is Status.MINIMAL and length == line_length(moves)


def best_score(
    what: What,
    *,
    shortest: bool = False,
    draw: int | Inherit = INHERIT,
    passes: int | Inherit | None = INHERIT,
    worry_back: bool | Inherit = INHERIT,
    deck_in_hand: bool | Inherit = INHERIT,
    max_states: int | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    cancel: _late.Event | None = None,
) -> Score:
    """Find the most cards that any line gets onto the foundations at one time, and prove it.

    With `shortest`, go on to find and prove the fewest moves that get them there, which can take far longer.
    `what`, the rules and the limits are those of `solve`. A search that reaches a limit returns the best line
    so far, with a true upper bound.
    """
    limits = Limits(max_states, time_limit, memory_limit, cancel)
    start, rules = resolve_known(what, draw, passes, worry_back, deck_in_hand)
    shortest = flag("shortest", shortest)

    searches = _Searches(start, rules, limits)
    _, cards_home, upper_bound, line = searches.run(MODE_SCORE)
    moves = searches.replayed(line, cards_home)
    is_shortest = not moves
    if shortest and moves and cards_home == upper_bound:
        moves, is_shortest = searches.shorten(moves, cards_home)
    answered = cards_home == upper_bound and (is_shortest or not shortest)
    score = object.__new__(Score)
    score.__dict__.update(
        cards_home=cards_home,
        upper_bound=upper_bound,
        moves=moves,
        is_shortest=is_shortest,
        stopped_by=None if answered else searches.stopped_by,
        states=limits.states,
        seconds=limits.seconds,
        rules=rules,
        _start=start,
    )
    return score
