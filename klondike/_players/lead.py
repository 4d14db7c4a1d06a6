"""Lead a player who may undo to the win, one unseen card at a time.

Each stretch shows a card that had not been seen, so following them ends. Guesses only choose among
stretches: `winnable` rests on trying every order of the unseen cards, or on there being none left to reach.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import reduce
from itertools import accumulate, permutations
from math import factorial
from random import Random
from typing import Any, Literal

from klondike._model.cards import Card
from klondike._model.errors import OptionError
from klondike._model.game import Game
from klondike._model.mechanics import after, is_won
from klondike._model.moves import Move, compact_line
from klondike._model.position import Position
from klondike._model.rules import DEFAULT_RULES
from klondike._model.shuffles import MAX_SEED
from klondike._model.unknown import filled, turned_up
from klondike._model.values import counted, shown, whole_number
from klondike._players import wins
from klondike._players.abstraction import core_for, moves_of, state_of, within
from klondike._players.advisor import Advisor, Memo
from klondike._public import public
from klondike._solve.limits import Allowance, Cancel, Limits

Order = tuple[Card, ...]  # Of the unseen cards.
Moves = tuple[Move, ...]

_SAMPLES = 8
_HOPEFUL = 0.1  # While the fair player's playouts score this much, nothing is taken back.
# Ever greater efforts, for as long as there is nothing to play: the orders to try, the solver's states for
# each, and the bytes of a search for an unseen card.
_EFFORTS = ((24, 10_000, 1_500_000), (120, 100_000, 15_000_000), (720, 20_000_000, 75_000_000))
_ENOUGH_WINS = 12  # Orders that can be won, to judge by.
_SOLVED_LINES = 3
_DETOUR = 20  # Moves that are played in vain, and taken back, when a return was not far enough.


@public
@dataclass(frozen=True)
class Lead:
    """Take back `undo` moves and play `moves`, which end at the first unseen card to turn up, or at the win.

    There is nothing to play if the game is won or lost, or if no way on was found and none ruled out.

    Attributes:
        undo: How many moves to take back first, draws and turns of the waste included.
        moves: What to play then.
        winnable: Whether the game can be won from its start, once that is proved for any unseen cards.
        lost: What is lost, when `winnable` is False: the "deal", if the game starts at its opening; else only
            the "board" that it starts from, whose deal may still be won.
        length: The moves of the whole win from the start, when that is what was asked for.
    """

    undo: int
    moves: tuple[Move, ...]
    winnable: bool | None
    lost: Literal["board", "deal"] | None = None
    length: int | None = None

    def to_dict(self) -> dict[str, Any]:
        """The fields, ready for JSON, with the moves in compact notation."""
        return asdict(replace(self, moves=())) | {"moves": compact_line(self.moves)}

    def __str__(self) -> str:
        if self.moves:
            first = f"Take back {counted(self.undo, 'move')}, then play" if self.undo else "Play"
            return f"{first} {compact_line(self.moves)}."
        if self.winnable is None:
            return "No way on was found, though the game is not proved lost."
        if self.lost == "board":
            return "The board that was entered cannot be won. Its deal may still be, from the opening."
        return "The game is won." if self.winnable else "This deal cannot be won, even from its start."


def lead(
    game: Game,
    *,
    seed: int = 0,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    cancel: Cancel | None = None,
) -> Lead:
    """The next stretch of a win, for a player who may undo. `game` must have `remember=True`.

    Only `game.remembered`, its history and its rules are read. The unseen cards are guessed from `seed`.
    `time_limit` and `cancel` make the answer rougher.
    """
    clock = Allowance(Limits(None, time_limit, memory_limit, cancel=cancel))
    seed = whole_number("seed", seed, 0, MAX_SEED)
    check_remembers(game)
    if game.is_won:
        return Lead(0, (), True)
    found = _Leader(game.remembered, game.history, seed, clock).lead()
    if found.winnable is False:
        return replace(found, lost="deal" if is_opening(game.start) else "board")
    return found


def check_remembers(game: object) -> None:
    """Refuse what cannot be led: a game that forgets would be sent to look at the same cards for ever."""
    if not isinstance(game, Game):
        raise OptionError(f"game must be a Game, such as Game(board, remember=True), not {shown(game)}")
    if game._unseen is None:
        raise OptionError(
            "lead needs a game made with remember=True, since this one forgets the cards that it has shown "
            "when their moves are taken back"
        )
    if not game.is_won:
        game._playable()


def is_opening(position: Position) -> bool:
    """Whether nothing has been played since the deal, but draws that cost nothing."""
    rules, drawn = position.rules or DEFAULT_RULES, len(position.waste)
    if rules.deck_in_hand or rules.passes is None:
        is_fresh = rules.deck_in_hand or drawn % rules.draw == 0 or not position.stock
    else:
        is_fresh = drawn == position.passes_used == 0
    columns = enumerate(zip(position.tableau, position.face_down, strict=True))
    is_dealt = all(len(column) - 1 == face_down == pile for pile, (column, face_down) in columns)
    return is_fresh and is_dealt and not any(position.foundations)


class _Leader:
    """A *point* is a number of moves of the history, and so one of the positions that undo can reach."""

    def __init__(self, start: Position, history: Moves, seed: int, clock: Allowance) -> None:
        self._positions = list(accumulate(history, after, initial=start))
        self._history, self._now = history, len(history)
        self._unseen, self._seed, self._clock = start.unknown_cards, seed, clock
        self._advisor = Advisor(start, _SAMPLES, seed, Memo(), hurry=clock.is_up)

    def lead(self) -> Lead:
        if factorial(len(self._unseen)) > _EFFORTS[0][0]:
            moves, score = self._fair_stretch(self._now)
            if moves and score >= _HOPEFUL:
                return Lead(0, moves, None)
        for most_orders, states, memory in _EFFORTS:
            latest, winnable = self._try_orders(most_orders, states)
            if winnable is False:
                return Lead(0, (), False)
            if latest:
                point = _best_return(list(latest.values()))
                if moves := self._best_stretch(point, [o for o in latest if latest[o] >= point], states):
                    return self._from(point, moves, winnable)
            if self._unseen and (found := self._explore(memory)):
                return found
            if self._clock.is_up():
                break
        return Lead(0, (), None)

    def _from(self, point: int, moves: Moves, winnable: bool | None) -> Lead:
        point, moves = without_replay(self._history, point, moves)
        return Lead(self._now - point, moves, winnable)

    def _try_orders(self, most: int, states: int) -> tuple[dict[Order, int], bool | None]:
        """The orders found winnable, each with the last point at which it is; and what that proves."""
        is_every = factorial(len(self._unseen)) <= most
        orders = list(permutations(self._unseen)) if is_every else self._guesses(most)
        latest: dict[Order, int] = {}
        verdicts: set[bool | None] = set()
        for order in orders:
            if len(latest) >= _ENOUGH_WINS and not (is_every and verdicts == {True}):
                return latest, None
            verdict, point = self._last_winnable(order, states)
            verdicts.add(verdict)
            if verdict:
                latest[order] = point
        return latest, verdicts.pop() if is_every and len(verdicts) == 1 else None

    def _guesses(self, count: int) -> Iterator[Order]:
        random = Random(self._seed)
        return (tuple(random.sample(self._unseen, len(self._unseen))) for _ in range(count))

    def _last_winnable(self, order: Order, states: int) -> tuple[bool | None, int]:
        """The verdict on the start, and the last point that was found winnable."""

        def winnable(point: int) -> bool | None:
            return wins.winnable(filled(self._positions[point], order), self._clock, states)

        verdict = winnable(self._now)
        if verdict or not self._now:
            return verdict, self._now
        if not (verdict := winnable(0)):
            return verdict, 0
        return True, bisect_left(range(1, self._now), True, key=lambda point: not winnable(point))

    def _fair_stretch(self, point: int) -> tuple[Moves, float]:
        """The fair player's way to an unseen card or to the challenge, and its score."""
        position = self._positions[point]
        moves: list[Move] = []
        if line := self._advisor.finish(state_of(position)):
            return tuple(moves_of(line, position)), 1.0
        while best := self._advisor.best_plan(state_of(position), _SAMPLES):
            (line, _), score = best
            for move in moves_of(line, position):
                moves.append(move)
                position = after(position, move)
            if turned_up(position, moves[-1]) or is_won(position, position.rules or DEFAULT_RULES):
                return tuple(moves), score
        return (), 0.0

    def _best_stretch(self, point: int, orders: list[Order], states: int) -> Moves:
        """Of the fair player's stretch and the solver's, the one that keeps the most of `orders` winnable."""
        position = self._positions[point]

        def kept(moves: Moves) -> int:
            end = reduce(after, moves, position)
            return sum(bool(wins.winnable(filled(end, order), self._clock, states)) for order in orders)

        def stretches() -> Iterator[Moves]:
            if self._unseen:
                yield self._fair_stretch(point)[0]
            for order in orders[:_SOLVED_LINES]:
                yield until_unseen(position, wins.fast_win(filled(position, order), self._clock, states))

        best: Moves = ()
        most = -1
        for moves in stretches():
            if moves and (count := kept(moves)) > most:
                best, most = moves, count
            if most == len(orders):
                break
        return best

    def _explore(self, memory: int) -> Lead | None:
        """Any unseen card, with few moves taken back; or the proof that none can be reached."""
        for point in dict.fromkeys(max(0, self._now + 1 - 2**i) for i in range(self._now.bit_length() + 1)):
            if self._clock.is_up() and memory > _EFFORTS[0][2]:
                break
            position = self._positions[point]
            reached, line = core_for(position).nearest_line(
                state_of(position), True, within(self._clock, memory)
            )
            if reached:
                return self._from(point, tuple(moves_of(line, position)), None)
            if reached is False and point == 0:
                return Lead(0, (), False)
        return None


def _best_return(latest: list[int]) -> int:
    """The point with the least undo to expect, given the last one that is winnable in each order."""

    def cost(point: int) -> int:
        return sum(_DETOUR - last if last < point else -point for last in latest)

    return min(sorted(set(latest), reverse=True), key=cost)


def without_replay(history: Moves, point: int, moves: Moves) -> tuple[int, Moves]:
    """`moves` start from `point`. No move is taken back only to be played again."""
    while point < len(history) and moves and moves[0] == history[point]:
        point, moves = point + 1, moves[1:]
    return point, moves


def until_unseen(position: Position, line: Iterable[Move]) -> Moves:
    """`line` as far as the first move that turns up an unknown card."""
    moves = []
    for move in line:
        moves.append(move)
        position = after(position, move)
        if turned_up(position, move):
            break
    return tuple(moves)
