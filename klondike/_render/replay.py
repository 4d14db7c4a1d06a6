"""A line of moves as one HTML page that needs nothing else."""

import json
from collections.abc import Iterable
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from klondike._model.cards import card_code, pack
from klondike._model.deal import Deal
from klondike._model.game import Game
from klondike._model.moves import Move, line_length
from klondike._model.position import Position
from klondike._model.start import resolve_known
from klondike._model.values import counted
from klondike._render.labels import Labels, Names
from klondike._render.svg import BACK, Drawing
from klondike._render.text import TextView


def replay_html(
    what: str | Deal | Position | Game,
    moves: Iterable[Move] | str,
    *,
    title: str = "Klondike",
    rank_names: Names | None = None,
    suit_names: Names | None = None,
    **rules: Any,
) -> str:
    """A page that replays `moves` from `what`, with buttons to step and play, and a slider."""
    start, resolved = resolve_known(what, **rules)
    game = Game(start, **resolved.to_dict())
    game.push(moves)
    line, won = game.history, game.is_won

    game = Game(game.start)
    ranks = game.start.ranks
    drawing = Drawing(game.start, Labels(rank_names, suit_names))
    view = TextView(rank_names=rank_names, suit_names=suit_names)
    frames, captions, number = [drawing.placements(game.position)], ["Start"], 0
    for move in line:
        game.push(move)
        frames.append(drawing.placements(game.position))
        number += move.kind != "recycle"
        captions.append(view.move(move) if move.kind == "recycle" else f"{number}. {view.move(move)}")

    cards = "\n".join(
        f'<g class="card">{drawing.face(card)}<g class="back">{BACK}</g></g>'
        for card in pack(ranks, game.start.suits)
    )
    steps = [
        {"caption": caption, "cards": [(card_code(c, ranks), x, y, int(up)) for c, x, y, up in frame if c]}
        for caption, frame in zip(captions, frames, strict=True)
    ]
    length = counted(line_length(line), "move")
    return Template((files(__package__) / "replay.html").read_text(encoding="utf-8")).substitute(
        title=escape(str(title)),
        summary=f"{'A win in ' + length if won else length + ', without a win'} ({resolved})",
        board=drawing.picture((placement for frame in frames for placement in frame), cards, "The table"),
        # A "<" in a user's label could otherwise close the script.
        steps=json.dumps(steps, separators=(",", ":")).replace("<", "\\u003c"),
    )
