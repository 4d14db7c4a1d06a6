"""The engines' lines, read and written by the plain Python game."""

from klondike._core.shared.constants import HOME, RECYCLE, TURN
from klondike._model.cards import pack
from klondike._model.deal import Deal, position_of
from klondike._model.errors import IllegalMoveError
from klondike._model.mechanics import after, checked_card_move, checked_talon_move
from klondike._model.moves import FOUNDATION, Move
from klondike._model.position import Position
from klondike._model.rules import Rules


def decode_move(position: Position, rules: Rules, code: int, target: int) -> Move:
    """The legal move that two bytes stand for."""
    if code == TURN:
        return checked_talon_move(position, rules, "recycle" if target == RECYCLE else "draw")
    card = pack(position.ranks, position.suits)[code]
    return checked_card_move(position, rules, card, FOUNDATION if target == HOME else target + 1)


def replay_line(start: Deal | Position, rules: Rules, line: bytes) -> tuple[tuple[Move, ...], Position]:
    """The moves of a line, each checked by the plain rules, and the position that they lead to."""
    position = position_of(start)
    moves: list[Move] = []
    for code, target in zip(line[::2], line[1::2], strict=True):
        try:
            move = decode_move(position, rules, code, target)
        except IllegalMoveError as error:
            # Not a KlondikeError: the fault is ours, and must not pass for bad input.
            raise RuntimeError(
                f"the search returned an illegal move, number {len(moves) + 1}: {error}"
            ) from error
        moves.append(move)
        position = after(position, move)
    return tuple(moves), position
