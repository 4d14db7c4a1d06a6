"""How ranks and suits are printed."""

from collections.abc import Mapping
from typing import Any
from unicodedata import category, east_asian_width

from klondike._model.cards import MAX_RANKS, RANK_BY_NAME, RANK_NAMES, SUIT_BY_NAME, SUIT_LETTERS, Card
from klondike._model.errors import OptionError
from klondike._model.values import shown

# Keyed by rank from 1 or suit from 0, or else by the usual name: "T", "H".
Names = Mapping[Any, str]

_SUIT_SYMBOLS = "♣♦♠♥●★▲■"
_LONGEST_NAME = 20
# Controls, line breaks, surrogates and unassigned code points would garble a terminal or break the XML.
_UNPRINTABLE = ("Cc", "Cs", "Cn", "Zl", "Zp")


class Labels:
    """The names of ranks and suits: the usual ones, but for those that the user gives."""

    def __init__(self, rank_names: Names | None, suit_names: Names | None, unicode: bool = True) -> None:
        ranks = {rank: RANK_NAMES[rank] for rank in range(1, MAX_RANKS + 1)} | {10: "10"}
        suits = dict(enumerate(_SUIT_SYMBOLS if unicode else SUIT_LETTERS))
        self.ranks = _renamed("rank_names", ranks, rank_names, RANK_BY_NAME)
        self.suits = _renamed("suit_names", suits, suit_names, SUIT_BY_NAME)

    def card(self, card: Card) -> str:
        return self.ranks[card.rank] + self.suits[card.suit]


def _renamed(
    option: str, usual: dict[int, str], given: Names | None, by_name: dict[str, int]
) -> dict[int, str]:
    if given is None:
        return usual
    if not isinstance(given, Mapping):
        raise OptionError(f"{option} must be a dictionary, not {shown(given)}")
    for key, name in given.items():
        number = by_name.get(key.upper()) if isinstance(key, str) else key
        if number not in usual:
            raise OptionError(
                f"{option} has the key {shown(key)}; the keys are {min(usual)} to {max(usual)}, "
                "or the names that they usually have"
            )
        text = str(name)
        if len(text) > _LONGEST_NAME or any(category(letter) in _UNPRINTABLE for letter in text):
            raise OptionError(
                f"{option}[{shown(key)}] must be printable and at most {_LONGEST_NAME} characters long, "
                f"not {shown(text)}"
            )
        usual[number] = text
    return usual


def width_of(text: str) -> int:
    """How many cells of a terminal `text` fills."""
    return sum(
        0 if category(letter) in ("Mn", "Me", "Cf") else 2 if east_asian_width(letter) in "WF" else 1
        for letter in text
    )
