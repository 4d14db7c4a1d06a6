"""The state of a search in which every move counts: one cache line, or one lane of several vectors."""

from libc.stdint cimport uint64_t
from libc.stdio cimport fprintf, stderr
from libc.string cimport memcpy

from klondike._core.shared.memory cimport Budget, Buffer, free_buffer, reserve
from klondike._core.tuned cimport cardsets
from klondike._core.tuned.lanes cimport (
    MOST_LANES, Lanes, Mask, append_rows, count_bits, count_lanes, every, home_of_key, load_rows,
    position_key,
)
from klondike._core.tuned.layout cimport Layout, required_cards
from klondike._core.tuned.show cimport show_cards, show_places


# A state's numbers are packed in one word, its *tally*. These are the positions of the fields.
cdef enum Field:
    WASTE = 0  # The cards in the waste.
    RECYCLES = 6  # The turns of the waste that are left. With no limit, this stays at 1.
    TALON_SIZE = 12
    PRICE = 18  # Two terms of the lower bound: see heuristic/outlooks.pxd for this one,
    FORCED = 24  # and heuristic/bounds.pxd for this one and the next field.
    LOCKING = 30
    ESTIMATE = 52  # The moves made plus the lower bound, f = g + h. In a won state, that is the win's length.


cdef enum:
    FIELD_MASK = 63  # Each field has six bits, but for the last two.
    LOCKING_MASK = (1 << 22) - 1
    ESTIMATES = 1 << 12
    # A step adds less than 256 to an estimate, which therefore cannot overflow. No shortest win comes near:
    # 52 talon cards, each after a whole pass at draw 1, cost under 2,000 moves.
    HIGHEST_LIMIT = ESTIMATES - 256

    ROW_BITS = 6  # A State has 2 to this power of bytes.
    ORIGIN = 32  # The position of the upper half of `links`.


cdef extern from *:
    const uint64_t ORIGIN_BITS "0xFFFFFFFF00000000ULL"


cdef struct State:
    # The table compares states by these four words alone.
    uint64_t key  # Where each card is: see `position_key`.
    # For each pair with a loose card, the *arrangements* that are ruled out. The low bit rules out that each
    # twin lies on the parent with its own parity of bit (straight), and the high bit the opposite (crossed).
    # With neither, both parents were bare when the child landed, and the choice is still open.
    uint64_t forbidden
    uint64_t tally
    # The low half has the state's priority until the table stores it, and then the next state of its bucket.
    # In a source of a batch it has the number of the outlook.
    # The high half has its origin: the number of its parent in the trail, if the search keeps one.
    uint64_t links

    uint64_t home
    # The heads, which are locked cards. In the bits of the talon's cards, a sweep keeps the talon that the
    # state's ancestor had at the halfway layer.
    uint64_t heads
    uint64_t wanted  # The cards that may move before the next talon card: see partial_order.pxd.
    # In a state that is to be expanded, the cards to try. In a source of a batch, the step so far. In a new
    # successor, the step that made it; or, in a sweep, the cards whose steps are not in the sleep set.
    uint64_t entry


cdef struct StateLanes:
    # A State in each lane, with the key and the halfway talon unpacked. The *unmoved* cards are those that
    # are still locked or in the talon.
    Lanes unmoved, forbidden, tally, links, home, heads, wanted, entry, halfway


cdef struct States:
    # A growing array, aligned to the cache lines.
    Buffer buffer
    State* rows
    size_t count, capacity


cdef inline bint grow_states(Budget* budget, States* states, size_t count) noexcept nogil:
    cdef Buffer buffer = Buffer(NULL, 0)
    cdef size_t capacity = max(count, 2 * states.capacity)
    if not reserve(budget, &buffer, (capacity + MOST_LANES + 1) * sizeof(State)):
        return False
    cdef State* rows = <State*>(buffer.data + (0 - <size_t>buffer.data) % sizeof(State))
    if states.capacity:
        memcpy(rows, states.rows, states.count * sizeof(State))
    free_buffer(budget, &states.buffer)
    states[0] = States(buffer, rows, states.count, capacity)
    return True


cdef inline bint make_room(Budget* budget, States* states, size_t more) noexcept nogil:
    """The rows may move."""
    return states.count + more <= states.capacity or grow_states(budget, states, states.count + more)


cdef inline void free_states(Budget* budget, States* states) noexcept nogil:
    free_buffer(budget, &states.buffer)
    states[0] = States(states.buffer, NULL, 0, 0)


cdef inline Lanes progress_of(Lanes unmoved, Lanes home) noexcept nogil:
    """Count the cards home plus the cards moved, up to a constant. Only a card coming back lowers that."""
    return 52 + count_bits(home) - count_bits(unmoved)


cdef inline StateLanes load_states(const Layout* layout, const State* rows, Lanes numbers) noexcept nogil:
    cdef Lanes words[8]
    cdef StateLanes state
    load_rows(words, 8, rows, numbers << <int>ROW_BITS)
    state.unmoved, state.forbidden = words[0] & ~words[4], words[1]
    state.tally, state.links = words[2], words[3]
    state.home, state.heads, state.halfway = words[4], ~layout.talon & words[5], layout.talon & words[5]
    state.wanted, state.entry = words[6], words[7]
    return state


cdef inline StateLanes fresh_states(Lanes key, Lanes forbidden, Lanes tally, Lanes heads) noexcept nogil:
    """Make states in which every card is wanted and awake. Their priority is their progress."""
    cdef StateLanes state
    state.home, state.forbidden, state.tally, state.heads = home_of_key(key), forbidden, tally, heads
    state.unmoved, state.halfway = key & ~state.home, every(0)
    state.links = progress_of(state.unmoved, state.home)
    state.wanted = state.entry = every(cardsets.CARDS)
    return state


cdef inline void append_states(States* states, Mask kept, const StateLanes* state) noexcept nogil:
    cdef Lanes words[8]
    words[0], words[1], words[2] = position_key(state.unmoved, state.home), state.forbidden, state.tally
    words[3], words[4], words[5] = state.links, state.home, state.heads | state.halfway
    words[6], words[7] = state.wanted, state.entry
    append_rows(states.rows + states.count, kept, words)
    states.count += count_lanes(kept)


cdef inline Lanes field(Lanes tally, Field position) noexcept nogil:
    return tally >> <int>position & <uint64_t>FIELD_MASK


cdef inline Lanes estimate_in(Lanes tally) noexcept nogil:
    return tally >> <int>ESTIMATE


cdef inline Lanes loose_in(const Layout* layout, const StateLanes* state) noexcept nogil:
    return layout.pack & ~(state.unmoved | state.home)


cdef inline int field_of(const State* state, Field position) noexcept nogil:
    return state.tally >> <int>position & FIELD_MASK


cdef inline int estimate_of(const State* state) noexcept nogil:
    return state.tally >> <int>ESTIMATE


cdef inline uint64_t unmoved_of(const State* state) noexcept nogil:
    return state.key & ~state.home


cdef inline bint is_won(const Layout* layout, const State* state) noexcept nogil:
    return not required_cards(layout) & ~state.home


cdef inline void show_state(const Layout* layout, const State* state) noexcept nogil:
    cdef uint64_t loose = layout.pack & ~(state.key | state.home)
    fprintf(
        stderr, "estimate %d, forced %d, price %d, waste %d, recycles %d\n", estimate_of(state),
        field_of(state, FORCED), field_of(state, PRICE), field_of(state, WASTE), field_of(state, RECYCLES),
    )
    show_places(layout, unmoved_of(state), state.home, state.heads & layout.locked)
    show_cards("  crossed", cardsets.with_twins(state.forbidden & cardsets.PAIRS) & loose)
    show_cards("  straight", cardsets.with_twins(state.forbidden & ~cardsets.PAIRS) & loose)
