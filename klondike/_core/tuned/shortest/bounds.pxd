"""A lower bound on the moves still to make.

Every card must go home, and the stock must be turned once. Three terms add moves of other kinds, so that no
move is counted twice: heads that move to the tableau, talon cards that block lower ones, and cards that come
to the tableau as parents.
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from klondike._core.shared.memory cimport Budget, allocate, deallocate
from klondike._core.shared.platform cimport bit, lowest, popcount, spread
from klondike._core.tuned.cardsets cimport CARD_SLOTS, PAIRS, lower_in_suit, pairs_with_any, with_twins
from klondike._core.tuned.layout cimport MAX_TALON, TUNED_PILES, Layout, uses
from klondike._core.tuned.safe cimport safe_cards
from klondike._core.tuned.switches cimport FORCED_BOUND, PARENT_BOUND, TALON_BOUND
from klondike._core.tuned.talon cimport NEVER


cdef enum:
    MOST_LOCKINGS = 1 << 22  # A nine-pile deal has 3.6 million; only a made-up position has more.
    TALON_CACHE_BITS = 11


cdef struct TalonBound:
    uint64_t tag  # The talon's cards, with the waste's size above them and whether it can still turn.
    uint64_t answer  # The blocked cards, with the number of moves above them.


cdef struct Bounds:
    const Layout* layout
    uint64_t pile_cards[<int>TUNED_PILES]
    uint8_t pile_heads[<int>TUNED_PILES][<int>MAX_TALON + 1]  # By the number of cards still locked.
    # A *locking* numbers the sizes of the locked piles, in mixed radix.
    uint32_t pile_weight[<int>TUNED_PILES]
    uint32_t card_weight[<int>CARD_SLOTS]
    size_t lockings
    uint8_t* forced  # For each locking, 1 + forced_moves once it is known. NULL if there are too many.
    uint64_t lower[<int>CARD_SLOTS]
    uint64_t blockers  # Locked cards that lie above a lower card of their suit.
    uint64_t buried[2]  # The parents that lie under the first or the second twin of their children.
    TalonBound talon_cache[1 << <int>TALON_CACHE_BITS]


cdef inline void read_locked_pile(Bounds* bounds, int pile, int head) noexcept nogil:
    cdef const Layout* layout = bounds.layout
    cdef uint64_t beneath = 0
    cdef int size, card = head
    for size in range(layout.depth[head] + 1, 0, -1):
        bounds.pile_heads[pile][size] = card
        card = lowest(layout.under[card] or 1)
    for size in range(1, layout.depth[head] + 2):
        card = bounds.pile_heads[pile][size]
        bounds.card_weight[card] = bounds.lockings
        if beneath & bounds.lower[card]:
            bounds.blockers |= bit(card)
        bounds.buried[card & 1] |= beneath & with_twins(bit(card)) << 4
        beneath |= bit(card)
    bounds.pile_cards[pile], bounds.pile_weight[pile] = beneath, bounds.lockings
    bounds.lockings *= layout.depth[head] + 2


cdef inline void begin_bounds(Bounds* bounds, const Layout* layout, Budget* budget) noexcept nogil:
    cdef uint64_t heads = layout.heads
    cdef int i
    memset(bounds, 0, sizeof(Bounds))
    bounds.layout, bounds.lockings = layout, 1
    for i in range(<int>CARD_SLOTS):
        bounds.lower[i] = lower_in_suit(i)
    for i in range(popcount(heads)):
        read_locked_pile(bounds, i, lowest(heads))
        heads &= heads - 1
    if bounds.lockings <= MOST_LOCKINGS and uses(layout, FORCED_BOUND):
        bounds.forced = <uint8_t*>allocate(budget, bounds.lockings)


cdef inline void free_bounds(Bounds* bounds, Budget* budget) noexcept nogil:
    deallocate(budget, bounds.forced, bounds.lockings)
    bounds.forced = NULL


cdef inline int solve_forced(
    Bounds* bounds, uint32_t locking, uint64_t locked, uint64_t heads
) noexcept nogil:
    cdef uint64_t choices = heads
    cdef int card, price = 1, best = NEVER if heads else 0
    if bounds.forced[locking]:
        return bounds.forced[locking] - 1
    while choices and price:
        price = locked & bounds.lower[lowest(choices)] != 0
        choices = choices & (choices - 1) if price else choices & (0 - choices)
    # A head that leaves for free hinders no other, so it is the only choice worth trying.
    choices = choices or heads
    while choices:
        card = lowest(choices)
        best = min(best, price + solve_forced(
            bounds,
            locking - bounds.card_weight[card],
            locked ^ bit(card),
            heads ^ bit(card) | bounds.layout.under[card],
        ))
        choices &= choices - 1
    bounds.forced[locking] = best + 1
    return best


cdef inline int forced_moves(
    Bounds* bounds, uint32_t locking, uint64_t unmoved, uint64_t heads
) noexcept nogil:
    """The fewest heads that must move to the tableau.

    This is exact for an easier game: a head leaves for free when no lower card of its suit is locked, and
    for one move otherwise.
    """
    if bounds.forced == NULL:
        return popcount(unmoved & bounds.blockers) if uses(bounds.layout, FORCED_BOUND) else 0
    if bounds.forced[locking]:
        return bounds.forced[locking] - 1
    return solve_forced(bounds, locking, unmoved & bounds.layout.locked, heads)


cdef inline uint64_t solve_talon(
    const Bounds* bounds, uint64_t talon, int waste, bint can_turn
) noexcept nogil:
    """The waste is one stack, and each draw to come is another. A card above a lower one of its suit in its
    stack is *blocked*: it either moves to the tableau, or stays for another pass with the cards beneath it.

    Prices are in shares of a draw: a move costs `draw` of them, and drawing a card again costs one.
    """
    cdef const Layout* layout = bounds.layout
    cdef uint8_t cards[<int>MAX_TALON + 1]
    cdef uint64_t starts = layout.stride << waste, stack = 0, blocked = 0, same_stack, is_blocked
    cdef int i, size = 0, draw = layout.board.draw, price = 0
    cdef int barred = 0 if can_turn else NEVER
    cdef int staying = barred  # The price if this stack, up to here, waits for another pass.
    # Written without branches, which would be mispredicted for every other card.
    for i in range(layout.board.talon_size):
        cards[size] = layout.talon_order[i]
        size += talon >> cards[size] & 1
    for i in range(0 if not uses(layout, TALON_BOUND) else waste if draw == 1 else size):
        same_stack = (starts >> i & 1) - 1
        stack &= same_stack
        staying = 1 + ((staying & same_stack) | ((price + barred) & ~same_stack))
        is_blocked = stack & bounds.lower[cards[i]] != 0
        blocked |= is_blocked << cards[i]
        price = min(price + draw * <int>is_blocked, staying)
        stack |= bit(cards[i])
    return blocked | <uint64_t>(<unsigned>(price + draw - 1) // draw + layout.draws_for[size - waste]) << 56


cdef inline uint64_t talon_moves(Bounds* bounds, uint64_t talon, int waste, bint can_turn) noexcept nogil:
    """The blocked cards and, in the top byte, the moves that the talon needs besides going home."""
    if bounds.layout.board.deck_in_hand:
        return 0
    cdef uint64_t tag = talon | <uint64_t>(waste << 1 | can_turn) << 56
    cdef TalonBound* entry = &bounds.talon_cache[spread(tag, TALON_CACHE_BITS)]
    if entry.tag != tag:
        entry[0] = TalonBound(tag, solve_talon(bounds, talon, waste, can_turn))
    return entry.answer


cdef inline int parent_moves(
    const Bounds* bounds, uint64_t unmoved, uint64_t home, uint64_t blocked
) noexcept nogil:
    """The moves that bring missing parents to the tableau, or NEVER.

    A blocker must land on a parent. If neither is in the tableau, or only beneath it, one comes from the
    talon for a move or from a foundation for two, and needs a parent in its turn. A pair with a blocked
    talon card is not charged, since that card's move may be counted already.
    """
    cdef const Layout* layout = bounds.layout
    cdef uint64_t talon = unmoved & layout.talon, tableau = layout.pack & ~talon & ~home
    cdef uint64_t landing = (unmoved & bounds.blockers & ~layout.kings) << 4
    cdef uint64_t missing = (
        landing & PAIRS & ~pairs_with_any(tableau & ~bounds.buried[0])
        | landing >> 1 & PAIRS & ~pairs_with_any(tableau & ~bounds.buried[1])
    )
    cdef uint64_t newest = missing, recalled
    if not missing or not uses(layout, PARENT_BOUND):
        return 0
    while newest:
        newest = (newest & ~layout.kings) << 4 & ~pairs_with_any(tableau) & ~missing
        missing |= newest
    recalled = missing & ~pairs_with_any(talon)
    if recalled and not layout.board.worry_back:
        return NEVER
    if recalled and recalled & ~pairs_with_any(home & ~safe_cards(layout, home)):
        return NEVER
    return popcount(missing & ~pairs_with_any(blocked)) + popcount(recalled)
