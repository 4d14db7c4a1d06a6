"""Advice on each legal move, from the visible cards or from all of them."""

from dataclasses import dataclass
from itertools import permutations
from typing import Unpack

from klondike._formats.records import Record, lone_record
from klondike._model.deal import position_of
from klondike._model.game import Game, What
from klondike._model.mechanics import after, is_won
from klondike._model.moves import Move, line_length
from klondike._model.position import Position
from klondike._model.rules import DEFAULT_RULES, RuleKeywords, RulesOrName
from klondike._model.shuffles import MAX_SEED
from klondike._model.start import completed
from klondike._model.unknown import filled, turned_up
from klondike._model.values import counted, flag, whole_number
from klondike._players.abstraction import core_for, first_move, position_after, state_of, within
from klondike._players.advisor import DEFAULT_SAMPLES, Advisor, Memo, nearest_progress
from klondike._players.rescue import all_seen
from klondike._players.wins import short_win, winnable
from klondike._public import public
from klondike._solve.limits import Allowance, Cancel, Limits

# Every move gets the small search before any gets the large one, so a hard move cannot starve the rest.
_STATE_CAPS = (20_000, 3_000_000)
_FEW = 4  # Unseen cards, whose 24 orders can all be solved.
_MOST_LINES = 200
_REACH_MEMORY = 1_500_000  # For the search for a proof that no unseen card can be reached.

BLIND = "for a player who cannot see the hidden cards"


@public
@dataclass(frozen=True)
class Hint:
    """A legal move. `winnable` says whether a win survives it, if that is proved, and is None otherwise.

    `chance` is from 0 to 1: an estimate without `peek`; with it 1, 0, or None when unproved. When every card
    is known, the first hint begins a short win, and `moves_left` is that win's length, this move included.
    """

    move: Move
    winnable: bool | None
    chance: float | None
    moves_left: int | None = None

    def __str__(self) -> str:
        is_estimate = self.winnable is None and self.chance is not None
        return f"{self.move}: {outlook(self)}" + f" {BLIND}" * is_estimate


def names_every_card(record: Record) -> bool:
    """Whether the record is a board whose text leaves nothing to guess."""
    return record.is_board and not position_of(record.start()).unknown_cards


def outlook(hint: Hint) -> str:
    if hint.moves_left is not None:
        return f"can be won in {counted(hint.moves_left, 'move')}"
    if hint.winnable is not None:
        return "can be won" if hint.winnable else "cannot be won"
    return "unknown" if hint.chance is None else f"about {hint.chance:.0%}"


def hint(
    what: What,
    *,
    peek: bool = False,
    seed: int = 0,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    cancel: Cancel | None = None,
    rules: RulesOrName | None = None,
    **overrides: Unpack[RuleKeywords],
) -> list[Hint]:
    """A `Hint` for every legal move, best first; none if the game is over or all moves lead in circles.

    Without `peek` only the cards that have been seen are read, and the others are guessed from `seed`. Every
    card that a board's text names counts as seen. With `peek` the solver sees them all. `time_limit` and
    `cancel` make the answer rougher, and never take it away.
    """
    clock = Allowance(Limits(None, time_limit, memory_limit, cancel=cancel))
    seed = whole_number("seed", seed, 0, MAX_SEED)
    record = lone_record(what, settled=["rules"] if rules else overrides) if isinstance(what, str) else None
    game = Game(record.start() if record else what, rules=rules, **overrides)
    if record and record.is_board:
        game = all_seen(game.position)
    elif isinstance(what, Game) and what.rules == game.rules:
        game = what  # It may have shown cards that its position alone would not.
    if game.is_won:
        return []
    game = game._remembering()  # Whose `visible` has the face-down cards that a board names.
    position = game.position if flag("peek", peek) else game.visible
    if peek or len(position.unknown_cards) <= 1:
        position = completed(position)
        return _known_hints(position, Game(position).legal_moves(), clock)
    moves = game.legal_moves()
    if len(position.unknown_cards) <= _FEW:
        hints = _solved_hints(position, moves, clock)
        if all(each.chance is not None for each in hints):
            return hints
    return _estimated_hints(position, moves, seed, clock)


def _estimated_hints(position: Position, moves: list[Move], seed: int, clock: Allowance) -> list[Hint]:
    state = state_of(position)
    advisor = Advisor(position, DEFAULT_SAMPLES, seed, Memo(), hurry=clock.is_up)
    step = advisor.step(state, all_seen=False)
    if step is None:
        return []
    advice = first_move(step, position, moves)
    others = [move for move in moves if move != advice]
    memory = within(clock, _REACH_MEMORY)
    if not clock.is_up() and core_for(position).nearest_line(state, True, memory)[0] is False:
        return [Hint(move, False, 0.0) for move in (advice, *others)]

    def chance(move: Move) -> float:
        following = after(position, move)
        if is_won(following, position.rules or DEFAULT_RULES):
            return 1.0
        return advisor.chance(state_of(following), bool(turned_up(following, move)))

    best = chance(advice)
    # A move that only puts off the choice can come out a shade ahead of the best, by the luck of the samples.
    rated = sorted(((chance(move), move) for move in others), key=lambda pair: -pair[0])
    return [Hint(move, None, min(estimate, best)) for estimate, move in [(best, advice), *rated]]


def _known_hints(position: Position, moves: list[Move], clock: Allowance) -> list[Hint]:
    line = short_win(position, clock, _STATE_CAPS[-1])[1]
    if not line:
        return _solved_hints(position, moves, clock)
    others = _judged(position, [move for move in moves if move != line[0]], clock)
    return [Hint(line[0], True, 1.0, line_length(line)), *sorted(others, key=_rank)]


def _rank(hint: Hint) -> float:
    """An unproved move comes after all that may win, and before those that cannot."""
    return -1e-9 if hint.chance is None else -hint.chance


def _judged(position: Position, moves: list[Move], clock: Allowance) -> list[Hint]:
    """Solve each move in every order of the unseen cards. Its chance is the share that can be won."""
    worlds = [filled(position, order) for order in permutations(position.unknown_cards)]
    verdicts: dict[Move, list[bool | None]] = {move: [None] * len(worlds) for move in moves}
    for max_states in _STATE_CAPS:
        for i, world in enumerate(worlds):
            so_far = [each[i] for each in verdicts.values()]
            is_lost = None in so_far and True not in so_far and winnable(world, clock, max_states) is False
            for move, each in verdicts.items():
                if each[i] is None and not clock.is_up():
                    each[i] = not is_lost and winnable(after(world, move), clock, max_states)
    return [
        Hint(move, None, None)
        if None in each
        else Hint(move, each[0] if len(set(each)) == 1 else None, each.count(True) / len(each))
        for move, each in verdicts.items()
    ]


def _solved_hints(position: Position, moves: list[Move], clock: Allowance) -> list[Hint]:
    step = nearest_progress(core_for(position), state_of(position))
    if step is None:
        return []
    hints = _judged(position, moves, clock)
    advice, best = _winning_progress(position, hints, clock)
    if advice is None:
        advice = first_move(step, position, moves)
    else:
        # A move can keep more orders winnable than that, but only by putting off a choice among them.
        hints = [Hint(each.move, None, best) if (each.chance or 0) > best else each for each in hints]
    return sorted(hints, key=lambda each: (_rank(each), each.move != advice))


def _winning_progress(position: Position, hints: list[Hint], clock: Allowance) -> tuple[Move | None, float]:
    """The way to the nearest irreversible step that keeps the most orders winnable, and their share.

    Any move that keeps them would not do: moving a run to and fro keeps them for ever.
    """
    core, state = core_for(position), state_of(position)
    orders = list(permutations(position.unknown_cards))
    chances = {each.move: each.chance or 0 for each in hints}
    # Among single steps, those on the way to turning up a card come first, and then those that go home.
    lines = [line[:1] for line, _ in core.plans(state, False, _MOST_LINES) if line[0][-1] is None]
    nearest = [line for line, _ in core.plans(state, True, _MOST_LINES)]
    lines += sorted(nearest, key=lambda line: (len(line), not line[-1][1]))
    advice, best = None, 0.0
    for line in dict.fromkeys(lines):
        move = first_move(line[0], position, list(chances))
        if chances[move] > best and not clock.is_up():
            end = position_after(line, position)
            kept = sum(bool(winnable(filled(end, order), clock, _STATE_CAPS[-1])) for order in orders)
            if kept / len(orders) > best:
                advice, best = move, kept / len(orders)
    return advice, best
