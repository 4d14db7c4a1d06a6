"""Sets of cards as 64-bit masks, for packs of up to 13 ranks and 4 suits.

Each rank has four bits: rank * 4 + parity * 2 + twin, with ranks from 1 and parity = (rank + colour) mod 2.
So *twins* (same rank and colour) are neighbours, and a card's two *parents*, the cards that it can lie on,
are the pair four bits up. Rank 0 is four imaginary cards that are always home.

A set of twin pairs is a mask with the lower bit of each pair.
"""

from libc.stdint cimport uint64_t

from klondike._core.shared.platform cimport bit


cdef extern from *:
    """
    #define KL_PAIRS 0x5555555555555555ULL
    #define KL_EVEN 0x3333333333333333ULL
    #define KL_SUIT 0x4141414141414141ULL
    #define KL_OTHER_COLOUR 0x1414141414141414ULL
    #define KL_CARDS 0x00FFFFFFFFFFFFFFULL
    """
    const uint64_t PAIRS "KL_PAIRS"
    const uint64_t EVEN "KL_EVEN"  # The cards of parity 0.
    const uint64_t FIRST_SUIT "KL_SUIT"
    const uint64_t SECOND_SUIT "KL_OTHER_COLOUR"
    const uint64_t CARDS "KL_CARDS"  # Ranks 0 to 13. The byte above them is free for other uses.


cdef enum:
    CARD_SLOTS = 56
    RANK_ZERO = 0xF


cdef inline int card_bit(int rank, int suit) noexcept nogil:
    return rank * 4 + ((rank + suit) & 1) * 2 + (suit >> 1)


cdef inline uint64_t suit_cards(int suit) noexcept nogil:
    return ((SECOND_SUIT if suit & 1 else FIRST_SUIT) << (suit >> 1)) & CARDS


cdef inline int suit_of_bit(int card) noexcept nogil:
    return (((card >> 2) ^ (card >> 1)) & 1) | (card & 1) << 1


cdef inline uint64_t suit_with(int card) noexcept nogil:
    return suit_cards(suit_of_bit(card))


cdef inline uint64_t lower_in_suit(int card) noexcept nogil:
    return suit_with(card) & (bit(card) - 1)


cdef inline uint64_t parents_of_twin(uint64_t cards, int twin) noexcept nogil:
    """The parents of those cards that are the first (0) or the second (1) of their pair."""
    return (cards >> twin & PAIRS) * 3 << 4


ctypedef uint64_t Cards

include "setwise.pxi"


cdef struct CardMap:
    # A number for each card, kept so that those of any set add up without a loop over its cards.
    uint64_t by_byte[7][256]


cdef inline void put_in_map(CardMap* numbers, int card, uint64_t number) noexcept nogil:
    """The map starts zeroed, and `finish_map` must follow."""
    numbers.by_byte[card >> 3][1 << (card & 7)] = number


cdef inline void finish_map(CardMap* numbers) noexcept nogil:
    cdef uint64_t* sums
    cdef size_t i, card, lower
    for i in range(7):
        sums = numbers.by_byte[i]
        for card in range(8):
            for lower in range(1, bit(card)):
                sums[bit(card) + lower] = sums[bit(card)] + sums[lower]


cdef inline uint64_t sum_over(const CardMap* numbers, uint64_t cards) noexcept nogil:
    cdef uint64_t total = 0
    cdef int i
    for i in range(7):
        total += numbers.by_byte[i][cards >> 8 * i & 255]
    return total
