"""What KlondikeSolver prints for one deal, to the byte."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from klondike._formats.steps import original_sentence, steps
from klondike._formats.writers import numbered_diagram
from klondike._model.moves import FOUNDATION, WASTE, Move, compact_line, line_length
from klondike._model.position import Position
from klondike._render.diagram import pysol_diagram

_RULE = "-" * 40


def _moves_needed(position: Position, draw: int) -> int:
    """KlondikeSolver 2.0's estimate. It is no true bound; it is here so that the diagrams are the same.

    It counts a move for each card, draw and flip to come, and one more for some of the cards that lie on
    a lower card of their own suit.
    """
    total = position.ranks * position.suits - sum(position.foundations)
    total += -(-len(position.stock) // draw) + sum(position.face_down)
    for suit in range(position.suits):
        waste = [card.rank for card in position.waste if card and card.suit == suit]
        total += sum(rank > lowest for rank, lowest in zip(waste, accumulate(waste, min), strict=True))
        for column, hidden in zip(position.tableau, position.face_down, strict=True):
            ranks = [(card.rank, i < hidden) for i, card in enumerate(column) if card and card.suit == suit]
            total += sum(face_down and above > rank for (rank, face_down), (above, _) in pairwise(ranks))
    return total


def diagram(position: Position, style: int, draw: int) -> str:
    """The diagram of `/OUT style`, and the empty line after it. Style 2 has none."""
    if style == 0:
        return f"{numbered_diagram(position)}\nMinimum Moves Needed: {_moves_needed(position, draw)}\n\n"
    return f"{pysol_diagram(position)}\n\n" if style == 1 else ""


def _count(moves: Sequence[Move]) -> int:
    return line_length(moves) + sum(move.flips for move in moves)


def result_line(status: str, start: Position, moves: Sequence[Move], seconds: float) -> str:
    if status in ("minimal", "solved"):
        verdict = f"{'Minimal solution' if status == 'minimal' else 'Solved'} in {_count(moves)} moves."
    else:
        gains = ((move.target == FOUNDATION) - (move.source == FOUNDATION) for move in moves)
        home = list(accumulate(gains, initial=sum(start.foundations)))
        to_best = moves[: home.index(max(home))]
        verdict = f"{status.capitalize()}. Max cards in foundation {max(home)} at {_count(to_best)} moves."
    return f"{verdict} Took {round(seconds * 1000)} ms.\n"


def _draws_beside_their_card(moves: Sequence[Move]) -> list[Move]:
    """The same line with each draw put off until a waste card needs it, as the original's lines are."""
    ordered: list[Move] = []
    waiting: list[Move] = []
    for move in moves:
        if move.card is None:
            waiting.append(move)
        elif move.source == WASTE:
            ordered += [*waiting, move]
            waiting.clear()
        else:
            ordered.append(move)
    return ordered + waiting


def replay(start: Position, moves: Sequence[Move], style: int, draw: int) -> str:
    parts = [
        f"{_RULE}\n{original_sentence(step)}\n\n{diagram(step.position, style, draw)}"
        for step in steps(start, _draws_beside_their_card(moves))
    ]
    return f"{''.join(parts)}{_RULE}\n"


def move_line(moves: Sequence[Move]) -> str:
    return "".join(f"{token} " for token in compact_line(_draws_beside_their_card(moves)).split()) + "\n\n"
