"""The two built-in players."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from klondike._core.players.lookahead import MAX_DEPTH
from klondike._model.errors import OptionError
from klondike._model.moves import Move, check_moves
from klondike._model.position import Position
from klondike._model.shuffles import MAX_SEED
from klondike._model.values import shown, whole_number
from klondike._players.abstraction import core_for, first_move, state_of
from klondike._players.advisor import DEFAULT_SAMPLES, Advisor, Memo
from klondike._public import public


@public
class Player(Protocol):
    """Anything with this method can be given to `play` and `odds`."""

    def choose(self, position: Position, moves: Sequence[Move], /) -> Move | None:
        """One of `moves`, which are all that are legal, or None to resign."""


def _check_choice(position: object, moves: object) -> None:
    if not isinstance(position, Position):
        raise OptionError(f"position must be a Position, such as Game.visible, not {shown(position)}")
    check_moves(moves)


@public
@dataclass(frozen=True)
class TreePlayer:
    """Looks `depth` card moves ahead, and heads for the line that turns up most cards soonest.

    It uses the face-down cards if it is shown them. The draws that lead to a card count as part of its move.
    """

    depth: int = 3
    _naive = False

    def __post_init__(self) -> None:
        self.__dict__["depth"] = whole_number("depth", self.depth, 1, MAX_DEPTH)

    def choose(self, position: Position, moves: Sequence[Move]) -> Move | None:
        _check_choice(position, moves)
        step = core_for(position, "tree").tree_step(state_of(position), self.depth, self._naive)
        return None if step is None else first_move(step, position, moves)

    def __repr__(self) -> str:
        return f"TreePlayer(depth={self.depth})"


@public
@dataclass(frozen=True)
class FairPlayer:
    """Guesses the unseen cards, and plays what wins most often, or with `goal="score"` gets most cards home.

    `samples` is its effort: the closest choices get up to eight times as many guesses, and clear ones few.
    It never reads a face-down card. The same position and settings give the same move.
    """

    samples: int = DEFAULT_SAMPLES
    seed: int = 0
    goal: Literal["win", "score"] = field(default="win", kw_only=True)
    _memo: Memo = field(default_factory=Memo, init=False, compare=False)

    def __post_init__(self) -> None:
        if not isinstance(self.goal, str) or self.goal not in ("win", "score"):
            raise OptionError(f"goal must be 'win' or 'score', not {shown(self.goal)}")
        self.__dict__.update(
            samples=whole_number("samples", self.samples, 1, 1_000_000),
            seed=whole_number("seed", self.seed, 0, MAX_SEED),
        )

    def choose(self, position: Position, moves: Sequence[Move]) -> Move | None:
        _check_choice(position, moves)
        advisor = Advisor(position, self.samples, self.seed, self._memo, self.goal)
        step = advisor.step(state_of(position, blind=True), is_all_seen(position))
        return None if step is None else first_move(step, position, moves)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.samples, self.seed), {"goal": self.goal}

    def __repr__(self) -> str:
        # Studies know a player by this text, so it must change whenever the player's moves do. Those that
        # are stored with `samples=` in it are of weaker players.
        return f"FairPlayer({self.samples}, seed={self.seed}, goal={self.goal!r})"


def is_all_seen(position: Position) -> bool:
    return not any(position.face_down) and None not in position.stock and None not in position.waste
