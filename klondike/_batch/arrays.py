"""Deals from the rows of a NumPy array."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from klondike._model.cards import check_pack, check_shape, pack
from klondike._model.deal import Deal
from klondike._model.errors import CardError, FormatError


def deals_of_rows(rows: NDArray[Any], piles: int = 7, ranks: int = 13, suits: int = 4) -> list[Deal]:
    shape = _, ranks, suits = check_shape(piles, ranks, suits)
    size = ranks * suits
    if rows.ndim != 2 or rows.shape[1] != size:
        raise FormatError(
            f"an array of {ranks} ranks and {suits} suits has the shape (n, {size}), not {rows.shape}"
        )
    if rows.dtype.kind not in "iu":
        raise FormatError(f"an array of deals holds integers, not {rows.dtype}")
    for row in np.flatnonzero((np.sort(rows) != np.arange(size)).any(axis=1)):
        _refuse(rows[row].tolist(), f"deals[{row}]", ranks, suits)
    return [Deal._from_codes(row.tobytes(), shape) for row in rows.astype(np.uint8)]


def _refuse(codes: list[int], name: str, ranks: int, suits: int) -> None:
    cards = pack(ranks, suits)
    for column, code in enumerate(codes):
        if not 0 <= code < len(cards):
            raise CardError(f"{name}: column {column} holds {code}, but the cards are 0 to {len(cards) - 1}")
    try:
        check_pack([cards[code] for code in codes], ranks, suits, lambda column: f"column {column}")
    except CardError as error:
        raise CardError(f"{name}: {error}") from None
