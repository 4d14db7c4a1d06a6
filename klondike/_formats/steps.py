"""A line of play as steps in words: ours, to follow at the table, and KlondikeSolver's."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from klondike._model.mechanics import after
from klondike._model.moves import FOUNDATION, Move, Place
from klondike._model.position import Position


class Step(NamedTuple):
    """One card move, with the draws and turns of the waste that lead up to it."""

    talon_moves: tuple[Move, ...]
    move: Move
    position: Position  # After the move.


def steps(position: Position, moves: Iterable[Move]) -> Iterator[Step]:
    talon_moves: list[Move] = []
    for move in moves:
        position = after(position, move)
        if move.card is None:
            talon_moves.append(move)
        else:
            yield Step(tuple(talon_moves), move, position)
            talon_moves.clear()


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


def sentence(step: Step) -> str:
    """The step for a person: Draw twice, then move 7H from the waste to column 3, on 8S."""
    move, tableau = step.move, step.position.tableau
    clauses = [
        f"draw {_times(len(list(group)))}" if kind == "draw" else "turn the waste over"
        for kind, group in groupby(talon_move.kind for talon_move in step.talon_moves)
    ]
    action = str(move).replace("Move", "then move" if clauses else "move", 1)
    if isinstance(move.target, int):
        below = tableau[move.target - 1][: -move.count]
        action += f", on {below[-1]}" if below else ", which is empty"
    text = ", ".join([*clauses, action])
    text = f"{text[0].upper()}{text[1:]}."
    if move.flips and isinstance(move.source, int):
        text += f" Turn up {tableau[move.source - 1][-1]}."
    return text


def _original_place(place: Place) -> str:
    if isinstance(place, int):
        return f"tableau {place}"
    return "foundation" if place == FOUNDATION else "waste"


def original_sentence(step: Step) -> str:
    """The step as KlondikeSolver's replay words it."""
    move = step.move
    cards = move.card if move.count == 1 else f"{move.count} cards"
    text = f"{cards} from {_original_place(move.source)} on to {_original_place(move.target)}"
    if move.flips:
        text += f" and flip {_original_place(move.source)}"
    draws = sum(talon_move.kind == "draw" for talon_move in step.talon_moves)
    return f"Draw {draws} {'time' if draws == 1 else 'times'} and move {text}" if draws else f"Move {text}"
