"""Making moves, one in each lane, with the estimate kept up to date by differences.

The search takes macro-moves, called *steps*. Any win can be reordered, at no cost, so that a move which only
prepares another comes just before it:

- draws, before the talon card that they turn up;
- part of a run crossing to the twin of its parent, before that parent goes home;
- cards coming back from the foundations, highest first, before the move that lands on the last of them;
- a base moving to a parent, before the king that takes its place, and only when no other space is open;
  a king that comes back this way ends its step, and whatever needs it follows in the next.

Nothing in between touches the cards involved, so each lands on the same parent as before. A step of the last
two kinds is *compound*, and the others are *simple*. Every step ends with the tableau's safe cards going
home.

The estimate already counts one move home for each required card, so such a move leaves it as it is.
"""

from libc.stdint cimport uint64_t

from klondike._core.tuned.cardsets cimport PAIRS, RANK_ZERO
from klondike._core.tuned.lanes cimport (
    Lanes, Mask, count_bits, every, flag, has, index_of, least, look_up32, look_up64, mask_bits, meets,
    next_home, nonzero, only, pick, swap_twins, with_twins,
)
from klondike._core.tuned.layout cimport Layout
from klondike._core.tuned.shortest.batch cimport Batch
from klondike._core.tuned.shortest.heuristic.bounds cimport WEIGHT, forced_moves
from klondike._core.tuned.shortest.heuristic.outlooks cimport in_moves, is_ahead, price_after
from klondike._core.tuned.shortest.options cimport outlook_of, safe_in
from klondike._core.tuned.shortest.state cimport (
    ESTIMATE, FORCED, LOCKING, PRICE, RECYCLES, TALON_SIZE, WASTE, Field, StateLanes, field, loose_in,
)


cdef inline void add_to(StateLanes* state, Field position, Lanes change) noexcept nogil:
    state.tally += change << <int>position


cdef inline void set_term(StateLanes* state, Field term, Lanes moves) noexcept nogil:
    cdef Lanes change = moves - field(state.tally, term)
    add_to(state, term, change)
    add_to(state, ESTIMATE, change)


cdef inline Lanes card_beneath(Lanes leaving) noexcept nogil:
    """Read it from an entry of `Bounds.leaving`."""
    return every(1) << (leaving & 63) & ~<uint64_t>RANK_ZERO


cdef inline void leave_pile(const Batch* batch, StateLanes* state, Lanes head) noexcept nogil:
    """A lane may have no head."""
    cdef Lanes leaving = look_up32(batch.bounds.leaving, index_of(head))
    state.heads ^= head | card_beneath(leaving)
    state.unmoved ^= head
    state.tally -= leaving >> <int>WEIGHT << <int>LOCKING


cdef inline void land(const Layout* layout, StateLanes* state, Lanes card) noexcept nogil:
    """Put a card on a parent, or in a space. It cannot lie on a parent that is not face up."""
    cdef Lanes absent = (state.unmoved ^ state.heads | state.home | layout.absent) & layout.ranks
    absent = absent >> 4 & with_twins(card)
    # The second twin has its parents the other way round.
    state.forbidden |= pick(has(card, PAIRS), absent, swap_twins(absent))
    add_to(state, ESTIMATE, every(1))


cdef inline void move_head(Batch* batch, StateLanes* state, Lanes card) noexcept nogil:
    land(batch.layout, state, card)
    leave_pile(batch, state, card)
    set_term(state, FORCED, forced_moves(&batch.bounds, state))


cdef inline void worry_back(const Layout* layout, StateLanes* state, Lanes card) noexcept nogil:
    land(layout, state, card)
    state.home ^= card
    add_to(state, ESTIMATE, flag(has(card, ~layout.optional), 1))


cdef inline void put_on_foundation(const Layout* layout, StateLanes* state, Lanes card) noexcept nogil:
    state.home |= card
    add_to(state, ESTIMATE, flag(has(card, layout.optional), 1))


cdef inline void send_home(Batch* batch, StateLanes* state, Lanes card) noexcept nogil:
    """Move a tableau card home. A child must be on the card's twin, and crosses over if it is not."""
    cdef Lanes pair = with_twins(card) >> 4, child = loose_in(batch.layout, state) & pair
    # The child is on the twin in the crossed arrangement if both cards are first twins, or both second.
    cdef Lanes crossed = only(nonzero(child), pair & ~PAIRS), straight = crossed >> 1
    cdef Lanes needed = pick(meets(child, card >> 4), crossed, straight)
    add_to(state, ESTIMATE, flag(meets(state.forbidden, needed), 1))
    state.forbidden = (state.forbidden | crossed | straight) ^ needed
    leave_pile(batch, state, card & state.heads)
    put_on_foundation(batch.layout, state, card)
    if batch.layout.optional:
        set_term(state, FORCED, forced_moves(&batch.bounds, state))


cdef inline void take_from_talon(
    const Batch* batch, StateLanes* state, Lanes card, Lanes index
) noexcept nogil:
    """Draw to a card of the offer, and lift it off the waste."""
    cdef Lanes place = count_bits(state.unmoved & look_up64(batch.outlooks.earlier, index))
    cdef Lanes size = field(state.tally, TALON_SIZE), waste = field(state.tally, WASTE)
    cdef Mask turns = ~is_ahead(batch.layout, size, waste, place + 1)
    if not batch.layout.board.deck_in_hand:
        set_term(state, PRICE, price_after(&batch.outlooks, outlook_of(state), place))
        add_to(state, ESTIMATE, only(turns, in_moves(&batch.outlooks, size)))
        add_to(state, RECYCLES, flag(turns, 0 - batch.turn_cost))
        add_to(state, WASTE, place - waste)
    add_to(state, TALON_SIZE, every(<uint64_t>-1))
    state.unmoved ^= card


cdef inline Lanes safe_to_go(const Batch* batch, const StateLanes* state) noexcept nogil:
    cdef Lanes face_up = batch.layout.pack & (~state.unmoved | state.heads)
    return next_home(state.home) & safe_in(batch, state.home) & face_up


cdef inline void end_step(const Batch* batch, StateLanes* state) noexcept nogil:
    """Send the tableau's safe cards home. Their children are safe as well and go first, so none crosses."""
    cdef Lanes head, going = safe_to_go(batch, state)
    while mask_bits(nonzero(going)):
        head = least(going & state.heads)
        state.home |= going & ~state.heads | head
        leave_pile(batch, state, head)
        going = safe_to_go(batch, state)
    state.forbidden &= with_twins(loose_in(batch.layout, state))
