"""The K+ representation of the talon: which drawn cards may be played next, when draws cost nothing.

A card's *place* is the number of drawn cards before it. What follows a talon card depends only on its place
and on the recycles then left, never on the waste before it. So the state of the talon is a set of *offers*.
"""

from libc.stdint cimport uint64_t

from klondike._core.shared.board cimport UNLIMITED
from klondike._core.shared.platform cimport bit, lowest, popcount
from klondike._core.tuned.cardsets cimport least
from klondike._core.tuned.layout cimport Layout
from klondike._core.tuned.talon cimport talon_place


cdef enum:
    TURN_OFFER = 63  # The bit that offers each card that the next pass shows. Only with limited passes.


cdef struct Reach:
    uint64_t offers  # A bit for each place whose card may be played next at no cost in recycles.
    int waste, recycles


cdef inline uint64_t places_after_turn(const Layout* layout, int size) noexcept nogil:
    return layout.stride >> 1 & (bit(size) - 1)


cdef inline uint64_t places_in_this_pass(const Layout* layout, int size, int waste) noexcept nogil:
    return (layout.stride << waste | bit(size)) >> 1 & (bit(size) - 1)


cdef inline Reach reach_from(const Layout* layout, int size, int waste, int recycles) noexcept nogil:
    cdef uint64_t offers = places_in_this_pass(layout, size, waste)
    if recycles == UNLIMITED:
        offers |= places_after_turn(layout, size)
    elif recycles and size:
        offers |= bit(TURN_OFFER)
    return Reach(offers, waste, recycles)


cdef inline Reach reach_after(const Layout* layout, Reach reach, uint64_t talon, int card) noexcept nogil:
    """After one of the offered cards has left `talon`."""
    cdef int place = talon_place(layout, talon, card)
    cdef bint turned = not reach.offers & bit(place)
    return reach_from(layout, popcount(talon) - 1, place, reach.recycles - turned)


cdef inline bint shifts_draws(const Layout* layout, Reach reach) noexcept nogil:
    """Whether taking a card changes which of the others a draw can show. Only a later pass shows that."""
    return reach.recycles != 0 and layout.board.draw > 1


cdef inline uint64_t offers_beyond(
    const Layout* layout, Reach reach, uint64_t old_offers, bint had_more_recycles
) noexcept nogil:
    """Those that an earlier visit to the same cards, with at least as many recycles, did not make."""
    if had_more_recycles and old_offers & bit(TURN_OFFER):
        old_offers |= layout.stride >> 1
    return reach.offers & ~old_offers


cdef inline uint64_t places_of(const Layout* layout, uint64_t talon, uint64_t cards) noexcept nogil:
    cdef uint64_t places = 0
    while cards:
        places |= bit(talon_place(layout, talon, lowest(cards)))
        cards &= cards - 1
    return places


cdef inline uint64_t offers_up_to_safe(
    const Layout* layout, Reach reach, uint64_t talon, uint64_t safe_and_next
) noexcept nogil:
    """The offers, less those that draw past a safe card where taking it would shift no other.

    That is any card at draw 1, and the talon's last card, which is on top of the waste before every turn.
    """
    cdef uint64_t safe = places_of(layout, talon, safe_and_next)
    cdef uint64_t last = bit(popcount(talon) - 1), after_turn = layout.stride >> 1
    if layout.board.draw == 1:
        safe &= reach.offers
        return reach.offers & (safe ^ (safe - 1))
    if not safe & last:
        return reach.offers
    if reach.recycles == UNLIMITED and reach.offers & after_turn:
        return reach.offers & ~after_turn | last
    return reach.offers & ~bit(TURN_OFFER) if reach.offers & last else reach.offers


cdef inline bint is_only_offer(Reach reach) noexcept nogil:
    return reach.offers == least(reach.offers) != bit(TURN_OFFER)


cdef inline uint64_t offered(
    const Layout* layout, Reach reach, uint64_t talon, uint64_t cards
) noexcept nogil:
    """Those of these cards of `talon` that may be played next."""
    cdef uint64_t places = reach.offers, playable = 0
    cdef int card
    if places & bit(TURN_OFFER):
        places |= layout.stride >> 1
    while cards:
        card = lowest(cards)
        playable |= (places >> talon_place(layout, talon, card) & 1) << card
        cards &= cards - 1
    return playable
