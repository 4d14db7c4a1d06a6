"""A position as KlondikeSolver's diagram."""

from klondike._model.cards import RANK_NAMES, STANDARD_SHAPE, SUIT_LETTERS, UNKNOWN, card_names
from klondike._render.viewable import Viewable


def column_cards(position: Viewable) -> list[list[str]]:
    return [
        ["<" + (card or UNKNOWN) + ">" for card in column[:hidden]] + card_names(column[hidden:])
        for column, hidden in zip(position.tableau, position.face_down, strict=True)
    ]


def shape_lines(position: Viewable) -> list[str]:
    """Another shape is stated, so that a reader can tell it from a standard board with parts missing."""
    if (position.piles, position.ranks, position.suits) == STANDARD_SHAPE:
        return []
    return [f"Shape: piles={position.piles} ranks={position.ranks} suits={position.suits}"]


def pysol_diagram(position: Viewable) -> str:
    """KlondikeSolver's `/OUT 1` diagram."""
    suits = [suit for suit in map(SUIT_LETTERS.index, "HCDSUVXY") if suit < position.suits]
    homes = [f"{SUIT_LETTERS[suit]}-{RANK_NAMES[position.foundations[suit]]}" for suit in suits]
    talon = [*card_names(position.waste[::-1]), "==>", *card_names(position.stock[::-1]), "<=="]
    lines = [
        ["Foundations:", *homes],
        ["Talon:", *talon],
        *([":", *cards] for cards in column_cards(position)),
    ]
    return "\n".join([*shape_lines(position), *map(" ".join, lines)])
