"""The rules that a game is played under."""

from __future__ import annotations

from klondike import _late
from klondike._model.errors import OptionError
from klondike._model.public import public
from klondike._model.values import Frozen, flag, shown, whole_number

MAX_DRAW = 24
MAX_PASSES = 1_000_000  # Far beyond any use, and safe in a C int.


class Inherit:
    """The type of `INHERIT`."""

    def __repr__(self) -> str:
        return "INHERIT"

    def __reduce__(self) -> str:
        return "INHERIT"


# The default of every rule keyword. None cannot serve: `passes=None` asks for unlimited passes.
INHERIT = Inherit()


@public
class Rules(Frozen):
    """How the stock is played, and whether a card may leave a foundation.

    `draw` cards are turned at once. `passes` counts times through the stock, the first included; None is
    no limit. With `deck_in_hand` there are no draws, and every stock and waste card is playable.
    """

    # The defaults stand here too, for a pickle that is older than one of the rules.
    draw: int = 1
    passes: int | None = None
    worry_back: bool = True
    deck_in_hand: bool = False

    def __init__(
        self, draw: int = 1, passes: int | None = None, worry_back: bool = True, deck_in_hand: bool = False
    ) -> None:
        self.__dict__.update(
            draw=whole_number("draw", draw, 1, MAX_DRAW),
            passes=None if passes is None else whole_number("passes", passes, 1, MAX_PASSES),
            worry_back=flag("worry_back", worry_back),
            deck_in_hand=flag("deck_in_hand", deck_in_hand),
        )
        if self.deck_in_hand and (self.draw != 1 or self.passes is not None):
            clash = f"draw={self.draw}" if self.draw != 1 else f"passes={self.passes}"
            raise OptionError(f"deck_in_hand has no draws or passes, so it cannot go with {clash}")

    def _key(self) -> tuple[object, ...]:
        return self.draw, self.passes, self.worry_back, self.deck_in_hand

    def to_dict(self) -> dict[str, _late.Any]:
        """The four rule keywords, for JSON or for `**`."""
        return {name: getattr(self, name) for name in _NAMES}

    @classmethod
    def from_dict(cls, data: object) -> Rules:
        if not isinstance(data, dict):
            raise OptionError(f"rules must be a mapping of rule names to values, not {shown(data)}")
        for name in data:
            if name not in _NAMES:
                raise OptionError(f"{shown(name)} is not a rule; the rules are {', '.join(_NAMES)}")
        return cls(**data)

    def __repr__(self) -> str:
        return f"Rules({', '.join(f'{name}={value}' for name, value in self.to_dict().items())})"

    def __str__(self) -> str:
        parts = ["deck in hand" if self.deck_in_hand else f"draw {self.draw}"]
        if self.passes is not None:
            parts.append("1 pass" if self.passes == 1 else f"{self.passes} passes")
        if not self.worry_back:
            parts.append("no worrying back")
        return ", ".join(parts)


DEFAULT_RULES = Rules()
_NAMES = tuple(vars(DEFAULT_RULES))
