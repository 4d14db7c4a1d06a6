"""The cards that may go home at once."""

from libc.stdint cimport uint64_t

from klondike._core.tuned.cardsets cimport RANK_ZERO, other_parity, pairs_with_both
from klondike._core.tuned.layout cimport Layout, uses
from klondike._core.tuned.switches cimport SAFE_MOVES


cdef inline uint64_t safe_cards(const Layout* layout, uint64_t home) noexcept nogil:
    """The cards that lose nothing by going home when they are next, and gain nothing by coming back.

    A card of rank r is safe when both suits of the other colour are home to r - 2, and its twin's to r - 3.
    It could only serve as a parent. But each child is then next for its own foundation, and so is each
    grandchild, so whatever would land on it can go home instead, which it must do some time anyway. The
    cards that make it safe are safe themselves, so they stay home and it stays safe.
    """
    if not uses(layout, SAFE_MOVES):
        return RANK_ZERO
    cdef uint64_t complete = pairs_with_both(home | layout.absent) * 3
    return other_parity((complete << 8 | 0xFF) & (complete << 12 | 0xFFF))
