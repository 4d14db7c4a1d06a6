"""A game to play in a notebook."""

from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from threading import Lock
from typing import Any

from klondike import Game
from klondike._formats.saved_game import game_to_dict
from klondike._interactive.buttons import button_panel
from klondike._model.game import What
from klondike._render.labels import Labels
from klondike._render.text import TextView
from klondike._serve.assets import asset, script
from klondike._serve.board import Board
from klondike._serve.service import Service


def game_widget(what: What, *, text: bool = False, **display: Any) -> Any:
    """The board, as a notebook's widget. A `Game` that is passed in is the one played.

    `display` takes the settings of `Position.text`. With `text`, or without anywidget, the widget is a view
    of the position with a button for each legal move.
    """
    game = what if isinstance(what, Game) else Game(what, remember=True)
    anywidget = None
    if not text:
        with suppress(ImportError):
            anywidget = import_module("anywidget")
    if anywidget is None:
        return button_panel(game, text, display)
    TextView(**display)  # A bad setting is refused in either form.
    board = _SharedBoard(Labels(display.get("rank_names"), display.get("suit_names")), game)
    service = Service(board.methods())
    traits = {
        "_esm": script("widget.js"),
        "_css": asset("board.css") + asset("panels.css"),
        "peek": import_module("traitlets").Bool(bool(display.get("peek"))).tag(sync=True),
    }
    widget = type("GameWidget", (anywidget.AnyWidget,), traits)()
    widget.on_msg(lambda _, request, __: service.ask(request, lambda reply: reply and widget.send(reply)))
    return widget


class _SharedBoard(Board):
    """Plays on the caller's game, which other cells and other views of the widget may change too."""

    def __init__(self, labels: Labels, game: Game) -> None:
        super().__init__(labels)
        self._game, self._lock = game, Lock()

    def _change(self, saved: object, change: Callable[[Game], None], peek: bool) -> dict[str, Any]:
        with self._lock:
            if saved == game_to_dict(self._game):  # Or else the click was on a picture that is out of date.
                change(self._game)
            return self._view(self._game, peek)
