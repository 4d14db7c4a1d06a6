"""What is true of each card in a block of states, as bit slices: the start of planning_graph.pxd."""

from libc.stdint cimport uint64_t, uint8_t

from klondike._core.shared.platform cimport bit, lowest
from klondike._core.tuned.cardsets cimport CARD_SLOTS, PAIRS, lower_in_suit
from klondike._core.tuned.lanes cimport (
    LANES, Lanes, count_bits, every, flag, greater, has, lesser, load_padded, swap_twins, times,
)
from klondike._core.tuned.layout cimport Layout
from klondike._core.tuned.shortest.batch cimport Batch
from klondike._core.tuned.shortest.heuristic.bit_slices cimport (
    DIGITS, SIGN, assign, everywhere, replace, subtract, transpose,
)
from klondike._core.tuned.shortest.options cimport Options, options_of
from klondike._core.tuned.shortest.state cimport (
    FIELD_MASK, FORCED, PRICE, RECYCLES, WASTE, State, StateLanes, field, load_states,
)


cdef enum:
    # Above its cards, a word has room for a number and a truth value, which are transposed along with them.
    NUMBER = CARD_SLOTS
    TRUTH = NUMBER + DIGITS
    ANY_TALON = 63  # No talon has more cards, so a greater number of them counts as this one.
    MOST_LEVELS = 12  # A block takes as long as its slowest state, and few that need more are past the limit.


ctypedef Lanes ByCard[65]  # The spare slice keeps the arrays from being 4 KiB apart, which would stall loads.


cdef struct Facts:
    # These stay as they are in the states.
    ByCard unmoved
    ByCard straight, crossed  # The card is loose, and may lie so on its parent.
    ByCard hindered  # It is covered, or it is home and may come back.
    ByCard paid  # The estimate has counted its landing: it is blocked, a blocker, or optional in the talon.
    Lanes can_turn
    Lanes unpaid[<int>DIGITS]  # It is -1, less the cards that the talon's price would pay to draw again.
    uint8_t over[<int>CARD_SLOTS]  # For a locked card, the one that lies on it; otherwise 0.

    # These say what may have come about, and only grow.
    ByCard home
    ByCard bare  # The card is in the tableau, with nothing on it.
    ByCard exposed  # It is unmoved, and a head or on top of the waste.
    ByCard gone  # It was unmoved, and has left its place.
    Lanes space, turned

    # The levels that are still allowed. Before transposition, each state has their number less its surplus.
    Lanes levels[<int>DIGITS]
    Lanes allowance[64]


cdef inline void read_vector(
    const Batch* batch, Facts* facts, size_t i, const StateLanes* state
) noexcept nogil:
    """The *surplus* is the forced moves that are not those of blockers."""
    cdef const Layout* layout = batch.layout
    cdef Options can = options_of(batch, state)
    cdef Lanes straight = can.loose & ~((state.forbidden & PAIRS) * 3)
    cdef Lanes crossed = can.loose & ~((state.forbidden >> 1 & PAIRS) * 3)
    cdef Lanes bare = can.face_up & can.room & ~((straight & ~crossed | swap_twins(crossed & ~straight)) << 4)
    cdef Lanes blockers = count_bits(batch.bounds.blockers & state.unmoved)
    cdef Lanes surplus = greater(field(state.tally, FORCED) - blockers, every(0))
    cdef Lanes levels = lesser(can.spare + surplus, every(MOST_LEVELS))
    cdef Lanes price = greater(field(state.tally, PRICE) - batch.outlooks.bias, every(0))
    cdef Lanes paid_for = lesser(times(price, batch.outlooks.draw), every(ANY_TALON))
    facts.unmoved[i] = state.unmoved | field(state.tally, WASTE) << <int>NUMBER
    facts.straight[i] = straight | ~paid_for << <int>NUMBER
    facts.crossed[i] = crossed | flag(has(state.tally, FIELD_MASK << <int>RECYCLES), bit(TRUTH))
    facts.hindered[i] = can.face_up & ~bare | can.unsafe
    facts.home[i] = state.home | levels << <int>NUMBER
    facts.bare[i] = bare | flag(has(can.fits, layout.kings), bit(TRUTH))
    facts.allowance[i] = levels - surplus


cdef inline void read_stacks(const Batch* batch, Facts* facts) noexcept nogil:
    """Find the top card of each stack of the talon, and the blocked cards, both as in outlooks.pxd."""
    cdef const Layout* layout = batch.layout
    cdef Lanes* to_top = &facts.unmoved[<int>NUMBER]  # It counts down through a stack, to -1 at its top.
    cdef Lanes in_a_draw[<int>DIGITS]
    cdef Lanes stacked, later = every(0)
    cdef uint64_t lower
    cdef int place, beneath, card, other
    assign(in_a_draw, min(batch.outlooks.draw, <size_t>ANY_TALON) - 1)
    subtract(to_top, 1, everywhere(True))
    for place in range(layout.board.talon_size):
        card = layout.talon_order[place]
        replace(to_top, in_a_draw, to_top[<int>SIGN])
        subtract(to_top, 1, facts.unmoved[card])
        facts.exposed[card] = to_top[<int>SIGN]
        stacked, beneath, lower = facts.unmoved[card], place, lower_in_suit(card) & layout.earlier[card]
        while lower:
            beneath -= 1
            other = layout.talon_order[beneath]
            stacked &= ~facts.exposed[other]
            if lower & bit(other):
                facts.paid[card] |= stacked & facts.unmoved[other]
                lower ^= bit(other)
    for place in reversed(range(layout.board.talon_size)):
        card = layout.talon_order[place]
        facts.exposed[card] |= facts.unmoved[card] & ~later
        later |= facts.unmoved[card]


cdef inline void read_facts(
    const Batch* batch, Facts* facts, const State* rows, const uint64_t* numbers, size_t count
) noexcept nogil:
    """Read from 1 to 64 * LANES states. The rest of the block repeats some of them."""
    cdef const Layout* layout = batch.layout
    cdef uint64_t paid = batch.bounds.blockers | layout.optional & layout.talon
    cdef StateLanes state
    cdef size_t i
    cdef int card
    for i in range(64):
        if i * LANES < count:
            state = load_states(layout, rows, load_padded(numbers + i * LANES, count - i * LANES))
        read_vector(batch, facts, i, &state)
    transpose(facts.unmoved)
    transpose(facts.straight)
    transpose(facts.crossed)
    transpose(facts.hindered)
    transpose(facts.home)
    transpose(facts.bare)
    for i in range(<size_t>DIGITS):
        facts.unpaid[i], facts.levels[i] = facts.straight[NUMBER + i], facts.home[NUMBER + i]
    facts.can_turn, facts.space, facts.turned = facts.crossed[<int>TRUTH], facts.bare[<int>TRUTH], every(0)
    for card in range(<int>CARD_SLOTS):
        facts.gone[card], facts.paid[card], facts.over[card] = every(0), everywhere(paid >> card & 1), 0
    for card in range(<int>CARD_SLOTS):
        if layout.under[card]:
            facts.over[lowest(layout.under[card])] = card
    for card in range(<int>CARD_SLOTS):
        facts.exposed[card] = facts.unmoved[card] & ~facts.unmoved[facts.over[card]]
    read_stacks(batch, facts)
