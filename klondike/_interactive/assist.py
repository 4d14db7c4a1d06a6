"""What a person can ask for during a game, answered in words. The terminal and the notebook share it."""

from textwrap import fill

from klondike._model.game import Game
from klondike._model.moves import line_length
from klondike._model.values import counted
from klondike._players.builtin import FairPlayer
from klondike._players.hints import hint, outlook
from klondike._render.text import TextView
from klondike._solve.solver import solve

_LONGEST_WAIT = 20.0  # Seconds that a person is kept waiting, at most.
_STUCK = "No meaningful move is left"


def ending(game: Game) -> str | None:
    """What to say if the game is over."""
    if game.is_won:
        return f"You won, in {counted(line_length(game.history), 'move')}!"
    return f"{_STUCK}: this game is lost, unless you undo." if game.is_stuck else None


def advice(game: Game, view: TextView, peek: bool = False) -> str:
    """The best move, and how the others compare."""
    hints = hint(game, peek=peek, time_limit=_LONGEST_WAIT)
    if not hints:
        return ending(game) or f"{_STUCK}."
    moves = game.legal_moves()
    lines = [f"{moves.index(h.move) + 1}) {view.move(h.move)}: {outlook(h)}" for h in hints]
    return "Hint: " + "\n      ".join(lines)


def _is_known(game: Game) -> bool:
    return len(game.position.unknown_cards) <= 1


def prospects(game: Game) -> str:
    """The answer to "can I still win?"."""
    if not _is_known(game):
        hints = hint(game, time_limit=_LONGEST_WAIT)
        if not hints:
            return f"No. {_STUCK}."
        return f"That depends on the unknown cards. The chance is {outlook(hints[0])}."
    winnable = solve(game, mode="any", time_limit=_LONGEST_WAIT).winnable
    if winnable is None:
        return f"The solver could not tell in {_LONGEST_WAIT:.0f} seconds."
    return (
        "Yes: with the cards as they lie, there is a win." if winnable else "No: there is no win from here."
    )


def finish(game: Game) -> str:
    """Play a win if there is one; among unknown cards, play on until one turns up. Say what was done."""
    played = len(game.history)
    if _is_known(game):
        result = solve(game, mode="fast", time_limit=_LONGEST_WAIT)
        if not result.winnable:
            found = "There is no win" if result.winnable is False else "The solver found no win in time"
            return f"{found} from here, so nothing was played."
        for move in result.moves:
            _name_last_card(game)
            game.push(move)
        return fill(f"Played {result.compact()}", 79, break_on_hyphens=False)
    player = FairPlayer()
    while not game.awaiting and (choice := player.choose(game.visible, game.legal_moves())):
        game.push(choice)
    moves = game.history[played:]
    return "\n".join(map(str, moves)) if moves else f"{_STUCK}."


def _name_last_card(game: Game) -> None:
    if game.awaiting:
        game.reveal(game.position.unknown_cards[0])
