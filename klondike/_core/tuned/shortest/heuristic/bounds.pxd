"""An admissible heuristic: a lower bound on the moves still to make, with a pattern database for the piles.

Its terms count moves of different kinds, so that none is counted twice. Each required card goes home; the
stock is turned once; some heads are *forced* to make another move; and the talon has a *price* (see
outlooks.pxd), which takes back the draws that a target can do without.

The forced moves depend only on how many cards must still leave each pile. A *locking* is those numbers as
one mixed-radix number, and indexes a table that is filled on demand.
"""

from libc.stdint cimport uint32_t, uint64_t, uint8_t

from klondike._core.shared.memory cimport Budget, allocate, deallocate
from klondike._core.shared.platform cimport bit, lowest, popcount
from klondike._core.tuned.cardsets cimport least, suit_cards, suit_with
from klondike._core.tuned.lanes cimport (
    LANES, MOST_LANES, Lanes, count_bits, equal, every, gather_bytes, mask_bits, store,
)
from klondike._core.tuned.layout cimport Layout, uses
from klondike._core.tuned.shortest.state cimport LOCKING, LOCKING_MASK, StateLanes
from klondike._core.tuned.switches cimport FORCED_BOUND
from klondike._core.tuned.talon cimport NEVER


cdef enum:
    MOST_LOCKINGS = LOCKING_MASK + 1  # A nine-pile deal has 3.6 million; only a made-up position has more.
    WEIGHT = 8  # The position of a card's weight in `Bounds.leaving`.


cdef struct Bounds:
    const Layout* layout
    # For each locked card, the index of the one beneath it, or 0, and the card's weight in a locking.
    uint32_t leaving[64]
    uint64_t to_dig  # The locked cards that must leave: the required ones, and all above those or supports.
    uint64_t blockers  # Those of them that are optional, or lie above a lower card of their suit.
    size_t lockings
    uint8_t* forced  # For each locking, 0 or 1 + its forced moves. It is NULL if there are too many.


cdef inline void read_locked_pile(Bounds* bounds, int head) noexcept nogil:
    cdef const Layout* layout = bounds.layout
    cdef uint64_t above, to_dig = 0
    cdef int _, card = head
    for _ in range(layout.depth[head] + 1):
        above, bounds.leaving[card] = layout.above[card], lowest(layout.under[card] or 1)
        if not layout.optional & bit(card):
            bounds.blockers |= above & (layout.optional | suit_with(card) & (0 - bit(card)))
            to_dig = above | bit(card)
        elif layout.supports & bit(card):
            bounds.blockers |= above & layout.optional
            to_dig = above
        card = bounds.leaving[card]
    for card in range(64):
        bounds.leaving[card] |= (to_dig >> card & 1) * bounds.lockings << <int>WEIGHT
    bounds.to_dig |= to_dig
    bounds.lockings *= popcount(to_dig) + 1


cdef inline void begin_bounds(Bounds* bounds, const Layout* layout, Budget* budget) noexcept nogil:
    """`bounds` is zeroed memory."""
    cdef uint64_t heads = layout.heads
    cdef int card
    bounds.layout, bounds.lockings = layout, 1
    while heads:
        read_locked_pile(bounds, lowest(heads))
        heads &= heads - 1
    if bounds.lockings > MOST_LOCKINGS or not uses(layout, FORCED_BOUND):
        bounds.lockings = 1
        for card in range(64):
            bounds.leaving[card] &= bit(WEIGHT) - 1
    else:
        bounds.forced = <uint8_t*>allocate(budget, bounds.lockings + MOST_LANES)


cdef inline void free_bounds(Bounds* bounds, Budget* budget) noexcept nogil:
    deallocate(budget, bounds.forced, bounds.lockings + MOST_LANES)
    bounds.forced = NULL


cdef inline uint64_t deadlock(const Layout* layout, uint64_t firsts, uint64_t heads) noexcept nogil:
    """Find a cycle of heads, of which each waits for the next, since that lies on the first of its suit.

    `firsts` has each suit's lowest locked card, and none of `heads` is among them. Whichever head of the
    cycle leaves first must pay, and may as well do so now. So no head outside the cycle need be tried.
    """
    cdef uint64_t seen = 0, cycle = 0, head = least(heads)
    while head & ~cycle:
        cycle |= head & seen
        seen |= head
        head = heads & layout.above[lowest(firsts & suit_with(lowest(head)))]
    return cycle


cdef inline int solve_forced(Bounds* bounds, size_t locking, uint64_t locked, uint64_t heads) noexcept nogil:
    """Find the fewest forced moves, by dynamic programming over the lockings.

    This is exact for a relaxation: a required head leaves for free when no lower card of its suit is locked,
    and any other for one move. So the answer stays the same when a required head goes home.
    """
    if bounds.forced[locking]:
        return bounds.forced[locking] - 1
    heads &= bounds.to_dig
    cdef uint64_t firsts = 0
    cdef int suit, card, best = NEVER if heads else 0
    for suit in range(4):
        firsts |= least(locked & suit_cards(suit))
    cdef uint64_t free = heads & firsts & ~bounds.blockers
    # A head that leaves for free hinders no other, so it is the only choice worth trying. So is a blocker,
    # which pays whenever it leaves.
    cdef uint64_t choices = least(free or heads & bounds.blockers) or deadlock(bounds.layout, firsts, heads)
    while choices:
        card = lowest(choices)
        best = min(best, (free == 0) + solve_forced(
            bounds,
            locking - (bounds.leaving[card] >> <int>WEIGHT),
            locked ^ bit(card),
            heads ^ bit(card) ^ bounds.layout.under[card],
        ))
        choices &= choices - 1
    bounds.forced[locking] = best + 1
    return best


cdef inline int forced_in(Bounds* bounds, size_t locking, uint64_t unmoved, uint64_t heads) noexcept nogil:
    """Without the table, count only the blockers."""
    if bounds.forced == NULL:
        return popcount(unmoved & bounds.blockers) if uses(bounds.layout, FORCED_BOUND) else 0
    return solve_forced(bounds, locking, unmoved & bounds.layout.locked, heads)


cdef inline Lanes forced_moves(Bounds* bounds, const StateLanes* state) noexcept nogil:
    """Do what `forced_in` does, for each lane."""
    cdef uint64_t each[3][<int>MOST_LANES]
    cdef Lanes known, locking = state.tally >> <int>LOCKING & <uint64_t>LOCKING_MASK
    cdef size_t i
    if bounds.forced == NULL:
        return count_bits(state.unmoved & (bounds.blockers if uses(bounds.layout, FORCED_BOUND) else 0))
    known = gather_bytes(bounds.forced, locking)
    if mask_bits(equal(known, every(0))):
        store(each[0], locking)
        store(each[1], state.unmoved)
        store(each[2], state.heads)
        for i in range(LANES):
            forced_in(bounds, each[0][i], each[1][i], each[2][i])
        known = gather_bytes(bounds.forced, locking)
    return known - 1
