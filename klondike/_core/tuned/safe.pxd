"""The cards that may go home at once."""

from libc.stdint cimport uint64_t

from klondike._core.shared.platform cimport all_if
from klondike._core.tuned.cardsets cimport RANK_ZERO, other_parity, pairs_with_both, suit_cards
from klondike._core.tuned.layout cimport Layout, uses
from klondike._core.tuned.switches cimport SAFE_MOVES


cdef enum:
    ACES = 0xF0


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


cdef inline uint64_t safe_for_target(const Layout* layout) noexcept nogil:
    """Find the cards for which that argument holds when moves count, and some cards are optional.

    To send a card home is free only if it is required. So the card must be, and so must each child and
    grandchild that may go home in its place. A suit is no hindrance if no line gets an optional card of it
    home: when the card is safe, such a child or grandchild cannot be in play, or it could go home.

    At a best score the argument holds for every card. If it sent an optional card home, that card would stay,
    and be one more than any line gets. So this happens only where the target is out of reach anyway, and then
    it does not matter that the move is not paid for.
    """
    if layout.is_best_score:
        return RANK_ZERO | all_if(uses(layout, SAFE_MOVES))
    cdef uint64_t settled = ~layout.optional
    cdef int suit
    for suit in range(4):
        if not layout.optional & layout.reachable & suit_cards(suit):
            settled |= suit_cards(suit)
    settled = pairs_with_both(settled) * 3
    cdef uint64_t cards = ~layout.optional & settled << 4 & (settled << 8 | 0xFF)
    return RANK_ZERO | cards & all_if(uses(layout, SAFE_MOVES))


cdef inline uint64_t needless_parents(const Layout* layout) noexcept nogil:
    """Even if it is optional, an ace can go home in place of landing, at the same cost.

    So no ace or two has to take a child. None need come back, or land from the talon when it could go home.
    """
    return ACES | ACES << 4 if uses(layout, SAFE_MOVES) else 0
