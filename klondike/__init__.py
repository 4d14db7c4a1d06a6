"""Solve Klondike solitaire: prove a deal won or lost, find the shortest win, measure the odds, play."""

import sys as _sys

from klondike._model.cards import Card
from klondike._model.deal import Deal
from klondike._model.errors import (
    CardError,
    FormatError,
    IllegalMoveError,
    KlondikeError,
    MoveError,
    OptionError,
    UnknownCardError,
)
from klondike._model.game import Game
from klondike._model.moves import Move
from klondike._model.position import Position
from klondike._model.rules import Rules
from klondike._solve.result import Result, Status
from klondike._solve.solver import solve

TYPE_CHECKING = False  # Type checkers take this name to be true, and importing typing is slow.
if TYPE_CHECKING:
    from klondike._batch.deals import WinnableDeal, winnable_deals
    from klondike._batch.estimate import Odds
    from klondike._batch.many import Results, solve_many
    from klondike._batch.odds import load_study, odds
    from klondike._formats import parse, read_deals
    from klondike._interactive.saved import load_game, save_game
    from klondike._players.builtin import FairPlayer, Player, TreePlayer
    from klondike._players.grade import Grade, grade
    from klondike._players.hints import Hint, hint
    from klondike._players.lead import Lead, lead
    from klondike._players.play import PlayRecord, play
    from klondike._players.review import Review, review
    from klondike._serve.replay import replay_html
    from klondike._serve.widget import game_widget
    from klondike._solve.certificate import Reason, explain
    from klondike._solve.score import Score, best_score

# Names whose modules are imported on first use, to keep `import klondike` quick.
_LAZY = {
    "Score": "klondike._solve.score",
    "best_score": "klondike._solve.score",
    "Reason": "klondike._solve.certificate",
    "explain": "klondike._solve.certificate",
    "game_widget": "klondike._serve.widget",
    "Grade": "klondike._players.grade",
    "grade": "klondike._players.grade",
    "Review": "klondike._players.review",
    "review": "klondike._players.review",
    "Hint": "klondike._players.hints",
    "hint": "klondike._players.hints",
    "Lead": "klondike._players.lead",
    "lead": "klondike._players.lead",
    "load_game": "klondike._interactive.saved",
    "save_game": "klondike._interactive.saved",
    "replay_html": "klondike._serve.replay",
    "FairPlayer": "klondike._players.builtin",
    "PlayRecord": "klondike._players.play",
    "Player": "klondike._players.builtin",
    "TreePlayer": "klondike._players.builtin",
    "play": "klondike._players.play",
    "Results": "klondike._batch.many",
    "solve_many": "klondike._batch.many",
    "Odds": "klondike._batch.estimate",
    "WinnableDeal": "klondike._batch.deals",
    "odds": "klondike._batch.odds",
    "load_study": "klondike._batch.odds",
    "winnable_deals": "klondike._batch.deals",
    "parse": "klondike._formats",
    "read_deals": "klondike._formats",
}

# Pickles of release 0.1.0 name these modules, and only public classes in them. They also name `_players` and
# three modules of `_batch`, which must go on offering those classes.
for _module in ("cards", "deal", "errors", "game", "hints", "moves", "play", "position", "result", "rules"):
    _sys.modules[f"klondike._{_module}"] = _sys.modules[__name__]

__all__ = [
    "Card",
    "CardError",
    "Deal",
    "FairPlayer",
    "FormatError",
    "Game",
    "Grade",
    "Hint",
    "IllegalMoveError",
    "KlondikeError",
    "Lead",
    "Move",
    "MoveError",
    "Odds",
    "OptionError",
    "PlayRecord",
    "Player",
    "Position",
    "Reason",
    "Result",
    "Results",
    "Review",
    "Rules",
    "Score",
    "Status",
    "TreePlayer",
    "UnknownCardError",
    "WinnableDeal",
    "best_score",
    "explain",
    "game_widget",
    "grade",
    "hint",
    "lead",
    "load_game",
    "load_study",
    "odds",
    "parse",
    "play",
    "read_deals",
    "replay_html",
    "review",
    "save_game",
    "solve",
    "solve_many",
    "winnable_deals",
]

if not TYPE_CHECKING:  # Hidden from type checkers, which would otherwise accept any misspelt name.

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'klondike' has no attribute {name!r}")
        from importlib import import_module

        value = globals()[name] = getattr(import_module(_LAZY[name]), name)
        return value


def __dir__() -> list[str]:
    return sorted({*globals(), *_LAZY})
