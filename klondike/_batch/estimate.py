"""What a study has found so far."""

from dataclasses import dataclass, field
from math import sqrt
from typing import Any

from numpy.typing import NDArray

from klondike._model.public import public
from klondike._model.rules import Rules

_Z_95 = 1.959963984540054


@public
@dataclass(frozen=True)
class Odds:
    """How many deals were won, lost and left unknown, and the settings of the study.

    `player` is None for the solver. `columns` is None unless `keep` was given.
    """

    wins: int
    losses: int
    unknown: int
    rules: Rules
    piles: int
    ranks: int
    suits: int
    seed: int
    player: str | None
    peek: bool
    max_states: int | None
    columns: dict[str, NDArray[Any]] | None = field(default=None, repr=False, compare=False)

    @property
    def games(self) -> int:
        return self.wins + self.losses + self.unknown

    @property
    def estimate(self) -> float:
        """The share of the deals that were won. Unknown ones could only add to it."""
        return self.wins / self.games if self.games else float("nan")

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, with the unknown deals lost for its low end and won for its high end."""
        return _wilson_low(self.wins, self.games), 1 - _wilson_low(self.losses, self.games)

    def _settings(self) -> dict[str, Any]:
        return {
            "rules": self.rules.to_dict(),
            "shape": {"piles": self.piles, "ranks": self.ranks, "suits": self.suits},
            "seed": self.seed,
            "player": self.player,
            "peek": self.peek,
            "max_states": self.max_states,
        }

    @classmethod
    def _from_settings(cls, settings: dict[str, Any]) -> "Odds":
        """The odds of no deals, from what `_settings` gave."""
        others = {name: settings[name] for name in ("seed", "player", "peek", "max_states")}
        return cls(0, 0, 0, Rules(**settings["rules"]), **settings["shape"], **others)

    def to_dict(self) -> dict[str, Any]:
        """Everything but `columns`, ready for JSON."""
        return {
            "games": self.games,
            "wins": self.wins,
            "losses": self.losses,
            "unknown": self.unknown,
            "estimate": self.estimate if self.games else None,
            "interval": list(self.interval),
            **self._settings(),
        }

    def __str__(self) -> str:
        if not self.games:
            return "no deal finished"
        low, high = self.interval
        return (
            f"{self.estimate:.2%} won (95% interval {low:.2%} to {high:.2%}): "
            f"{self.wins:,} won, {self.losses:,} lost, {self.unknown:,} unknown"
        )


def _wilson_low(hits: int, trials: int) -> float:
    if hits == 0:
        return 0.0
    spread = _Z_95 * sqrt(hits * (trials - hits) / trials + _Z_95**2 / 4)
    return (hits + _Z_95**2 / 2 - spread) / (trials + _Z_95**2)
