"""The library's functions as methods of the service."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from klondike import FormatError, Game, Hint, Position, best_score, explain, grade, hint, lead, review, solve
from klondike._formats.saved_game import game_from_dict
from klondike._model.values import shown
from klondike._serve.scene import steps
from klondike._serve.service import Methods


def _what(value: object) -> str | Position | Game:
    """Text goes to the library as it is, which reads it as a deal and never as the name of a file."""
    if isinstance(value, dict):
        return game_from_dict(value) if "format" in value else Position.from_dict(value)
    if not isinstance(value, str):
        raise FormatError(f"'what' must be text, a position or a saved game, not {shown(value)}")
    return value


def _record(record: Any) -> dict[str, Any]:
    better = getattr(record, "better", None)
    return {**record.to_dict(), "steps": steps([better] if better else getattr(record, "moves", ()))}


def _hints(hints: list[Hint]) -> list[dict[str, Any]]:
    return [
        {**vars(each), "move": each.move.compact(), "text": str(each.move), "steps": steps([each.move])}
        for each in hints
    ]


def _method(function: Callable[..., Any], write: Callable[[Any], object] = _record) -> Callable[..., object]:
    @wraps(function)
    def method(**params: Any) -> object:
        subject = _what(params.pop("what")) if "what" in params else game_from_dict(params.pop("game"))
        answer = function(subject, **params)
        return None if answer is None else write(answer)

    return method


LIBRARY: Methods = {
    "solve": _method(solve),
    "hint": _method(hint, _hints),
    "best_score": _method(best_score),
    "explain": _method(explain),
    "grade": _method(grade),
    "review": _method(review),
    "lead": _method(lead),
}
