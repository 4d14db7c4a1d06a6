"""`best_score`: the most cards that any line gets home, and the fewest moves that get them there."""

from dataclasses import dataclass, field
from typing import Any, Unpack

from klondike._core.protocol import Goal
from klondike._core.shared.constants import MODE_SCORE, MODES
from klondike._model.deal import Deal, deck_string_of, position_of
from klondike._model.errors import OptionError
from klondike._model.game import What
from klondike._model.moves import Move, compact_line, line_length
from klondike._model.position import Position
from klondike._model.rules import RuleKeywords, Rules, RulesOrName
from klondike._model.start import resolve_known
from klondike._model.values import counted, flag
from klondike._public import public
from klondike._solve.limits import Allowance, Cancel, Limits, Stop
from klondike._solve.line import replay_line
from klondike._solve.result import with_stop
from klondike._solve.run import Status, run

VEGAS_PAY = 5  # For each card home. Each card of the pack costs 1.


@public
@dataclass(frozen=True)
class Score:
    """The answer of `best_score` under `rules`, with the `states` and `seconds` that it cost.

    `moves` get `cards_home` cards onto the foundations, those that began there included, and no line gets
    more than `upper_bound`. `length` counts the moves and draws. `is_shortest` says that it is proved that no
    shorter line gets as many home. `stopped_by` names the limit that ended the search, if one did.
    """

    cards_home: int
    upper_bound: int
    moves: tuple[Move, ...]
    is_shortest: bool
    stopped_by: Stop | None
    states: int = field(compare=False)
    seconds: float = field(compare=False)
    rules: Rules
    _start: Deal | Position

    @property
    def proved(self) -> bool:
        """Whether no line gets more cards home."""
        return self.cards_home == self.upper_bound

    @property
    def length(self) -> int:
        """The moves and draws of this line, which are the fewest only if `is_shortest`."""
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

    def to_dict(self) -> dict[str, Any]:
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

    def __repr__(self) -> str:
        shown = ("cards_home", "upper_bound", "length", "is_shortest", "stopped_by", "states")
        return f"Score({', '.join(f'{name}={getattr(self, name)!r}' for name in shown)})"

    def __str__(self) -> str:
        text = f"{counted(self.cards_home, 'card')} home"
        if self.proved:
            text += ", the most possible"
        if not self.moves:
            text += f"{',' * self.proved} with no move"
        elif self.is_shortest:
            text += f", in {counted(self.length, 'move')}, the fewest possible"
        text += "." if self.proved else f"; no line gets more than {self.upper_bound}."
        if not self.is_shortest and self.moves:
            text += f" The line found takes {counted(self.length, 'move')}; there may be a shorter one."
        return with_stop(text, self.stopped_by)


def check_scorable(rules: Rules) -> None:
    if rules.challenge:
        raise OptionError("a score counts every card, so it cannot go with a challenge")


def _replayed(start: Deal | Position, rules: Rules, line: bytes, cards_home: int) -> tuple[Move, ...]:
    moves, foundations = replay_line(start, rules, line)
    if sum(foundations) != cards_home:
        raise RuntimeError(
            f"the search claimed {cards_home} cards home, but its line gets {sum(foundations)}"
        )
    return moves


def best_score(
    what: What,
    *,
    shortest: bool = False,
    rules: RulesOrName | None = None,
    max_states: int | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    cancel: Cancel | None = None,
    **overrides: Unpack[RuleKeywords],
) -> Score:
    """Find the most cards that any line gets onto the foundations at one time, and prove it.

    With `shortest`, go on to find and prove the fewest moves that get them there, which can take far longer.
    `what`, the rules and the limits are those of `solve`. A search that reaches a limit returns the best line
    so far, with a true upper bound.
    """
    allowance = Allowance(Limits(max_states, time_limit, memory_limit, cancel=cancel))
    start, rules = resolve_known(what, rules, overrides)
    shortest = flag("shortest", shortest)
    check_scorable(rules)

    answer = run(start, rules, MODE_SCORE, allowance)
    cards_home, upper_bound = answer.cards, answer.upper_bound
    moves = _replayed(start, rules, answer.line, cards_home)
    is_shortest = not moves
    if shortest and moves and cards_home == upper_bound:
        goal = Goal(bytes(range(start.ranks * start.suits)), cards_home, is_best_score=True)
        answer = run(start, rules, MODES["minimal"], allowance, goal=goal)
        if answer.length is not None and answer.length < line_length(moves):
            moves = _replayed(start, rules, answer.line, cards_home)
        is_shortest = answer.status is Status.MINIMAL and answer.length == line_length(moves)
    is_answered = cards_home == upper_bound and (is_shortest or not shortest)
    stopped_by = None if is_answered else answer.stopped_by
    return Score(
        cards_home,
        upper_bound,
        moves,
        is_shortest,
        stopped_by,
        allowance.states,
        allowance.seconds,
        rules,
        start,
    )
