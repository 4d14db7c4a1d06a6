"""The two built-in players."""

from collections.abc import Sequence
from typing import Protocol

from klondike._core.players.lookahead import MAX_DEPTH
from klondike._model.errors import OptionError
from klondike._model.moves import Move, check_moves
from klondike._model.position import Position
from klondike._model.public import public
from klondike._model.values import Frozen, shown, whole_number
from klondike._players.advisor import DEFAULT_SAMPLES, Advisor, Scores
from klondike._players.sketch import first_move, sketch_of

MAX_SEED = 2**64 - 1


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
class TreePlayer(Frozen):
    """Looks `depth` card moves ahead, and heads for the line that turns up most cards soonest.

    It uses the face-down cards if it is shown them. The draws that lead to a card count as part of its move.
    """

    depth: int
    _naive = False

    def __init__(self, depth: int = 3) -> None:
        self.__dict__["depth"] = whole_number("depth", depth, 1, MAX_DEPTH)

    def choose(self, position: Position, moves: Sequence[Move]) -> Move | None:
        _check_choice(position, moves)
        core, sketch = sketch_of(position)
        step = core.tree_step(sketch, self.depth, self._naive)
        return None if step is None else first_move(step, position, moves)

    def _key(self) -> tuple[object, ...]:
        return (self.depth,)

    def __repr__(self) -> str:
        return f"TreePlayer(depth={self.depth})"


@public
class FairPlayer(Frozen):
    """Guesses the unseen cards up to `samples` times for each close choice, and plays what wins most often.

    It never reads a face-down card. The same position, `samples` and `seed` give the same move.
    """

    samples: int
    seed: int
    _scores: Scores

    def __init__(self, samples: int = DEFAULT_SAMPLES, seed: int = 0) -> None:
        self.__dict__.update(
            samples=whole_number("samples", samples, 1, 1_000_000),
            seed=whole_number("seed", seed, 0, MAX_SEED),
            _scores={},
        )

    def choose(self, position: Position, moves: Sequence[Move]) -> Move | None:
        _check_choice(position, moves)
        core, sketch = sketch_of(position, blind=True)
        step = Advisor(core, self.samples, self.seed, self._scores).step(sketch, is_all_seen(position))
        return None if step is None else first_move(step, position, moves)

    def _key(self) -> tuple[object, ...]:
        return self.samples, self.seed

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), self._key()

    def __repr__(self) -> str:
        return f"FairPlayer(samples={self.samples}, seed={self.seed})"


def is_all_seen(position: Position) -> bool:
    return not any(position.face_down) and None not in position.stock and None not in position.waste
