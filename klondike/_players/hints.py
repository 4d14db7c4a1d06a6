"""Advice on each legal move, from the visible cards or from all of them."""

from dataclasses import dataclass
from threading import Event

from klondike._model.game import Game, What
from klondike._model.mechanics import after
from klondike._model.moves import Move
from klondike._model.position import Position
from klondike._model.public import public
from klondike._model.rules import INHERIT, Inherit
from klondike._model.start import completed
from klondike._model.values import flag, whole_number
from klondike._players.advisor import DEFAULT_SAMPLES, Advisor, nearest_progress
from klondike._players.builtin import MAX_SEED, is_all_seen
from klondike._players.clock import Clock
from klondike._players.sketch import first_move, position_after, sketch_of

# Every move gets the small search before any gets the large one, so a hard move cannot starve the rest.
_STATE_CAPS = (20_000, 3_000_000)
_MOST_LINES = 200


@public
@dataclass(frozen=True)
class Hint:
    """A legal move. `winnable` says whether a win survives it, if that is proved, and is None otherwise.

    `chance` is from 0 to 1: an estimate without `peek`; with it 1, 0, or None when unproved.
    """

    move: Move
    winnable: bool | None
    chance: float | None

    def __str__(self) -> str:
        return f"{self.move}: {outlook(self)}"


def outlook(hint: Hint) -> str:
    if hint.winnable is not None:
        return "can be won" if hint.winnable else "cannot be won"
    return "unknown" if hint.chance is None else f"about {hint.chance:.0%}"


def hint(
    what: What,
    *,
    peek: bool = False,
    seed: int = 0,
    time_limit: float | None = None,
    cancel: Event | None = None,
    draw: int | Inherit = INHERIT,
    passes: int | Inherit | None = INHERIT,
    worry_back: bool | Inherit = INHERIT,
    deck_in_hand: bool | Inherit = INHERIT,
) -> list[Hint]:
    """A `Hint` for every legal move, best first; none if the game is over or all moves lead in circles.

    Without `peek` only the visible cards are read, and the others are guessed from `seed`. With it the solver
    sees them all. `time_limit` and `cancel` make the answer rougher, and never take it away.
    """
    clock = Clock(time_limit, cancel)
    seed = whole_number("seed", seed, 0, MAX_SEED)
    game = Game(what, draw=draw, passes=passes, worry_back=worry_back, deck_in_hand=deck_in_hand)
    if isinstance(what, Game) and what.rules == game.rules:
        game = what  # It may remember stock cards that its position alone would not show to be seen.
    position = game.position if flag("peek", peek) else game.visible
    if peek or len(position.unknown_cards) <= 1:
        position = completed(position)
        return _proved_hints(position, Game(position).legal_moves(), clock)
    return _estimated_hints(position, game.legal_moves(), seed, clock)


def _estimated_hints(position: Position, moves: list[Move], seed: int, clock: Clock) -> list[Hint]:
    core, sketch = sketch_of(position)
    advisor = Advisor(core, DEFAULT_SAMPLES, seed, {}, clock.is_up)
    step = advisor.step(sketch, is_all_seen(position))
    if step is None:
        return []

    def chance(move: Move) -> float:
        following = after(position, move)
        return advisor.chance(sketch_of(following)[1], move.flips or following.waste[-1:] == (None,))

    advice = first_move(step, position, moves)
    best = chance(advice)
    # A move that only puts off the choice can come out a shade ahead of the best, by the luck of the samples.
    others = sorted(((chance(move), move) for move in moves if move != advice), key=lambda pair: -pair[0])
    return [Hint(move, None, min(estimate, best)) for estimate, move in [(best, advice), *others]]


def _proved_hints(position: Position, moves: list[Move], clock: Clock) -> list[Hint]:
    step = nearest_progress(*sketch_of(position))
    if step is None:
        return []
    verdicts: dict[Move, bool | None] = dict.fromkeys(moves)
    for max_states in _STATE_CAPS:
        in_doubt = None in verdicts.values() and True not in verdicts.values()
        if in_doubt and clock.winnable(position, max_states) is False:
            verdicts = dict.fromkeys(moves, False)
        for move in moves:
            if verdicts[move] is None:
                verdicts[move] = clock.winnable(after(position, move), max_states)

    advice = _winning_progress(position, verdicts, clock)
    if advice is None:
        advice = first_move(step, position, moves)
    else:
        verdicts[advice] = True
    moves.sort(key=lambda move: ((True, None, False).index(verdicts[move]), move != advice))
    return [
        Hint(move, won, None if won is None else float(won)) for move in moves for won in [verdicts[move]]
    ]


def _winning_progress(position: Position, verdicts: dict[Move, bool | None], clock: Clock) -> Move | None:
    """The way to the nearest step that is for good and keeps a win.

    Any move that keeps a win would not do: moving a run to and fro keeps it for ever.
    """
    core, sketch = sketch_of(position)
    # Among single steps, those on the way to turning up a card come first, and then those that go home.
    to_a_flip = core.plans(sketch, False, _MOST_LINES) if any(position.face_down) else []
    lines = [line[:1] for line, _ in to_a_flip if line[0][2] is None]
    nearest = [line for line, _ in core.plans(sketch, True, _MOST_LINES)]
    lines += sorted(nearest, key=lambda line: (len(line), not line[-1][1]))
    for line in dict.fromkeys(lines):
        move = first_move(line[0], position, list(verdicts))
        if verdicts[move] is not False and clock.winnable(position_after(line, position), _STATE_CAPS[-1]):
            return move
    return None
