"""Some states that are expanded together, and their successors."""

from libc.stdint cimport uint8_t, uint16_t, uint64_t

from klondike._core.shared.memory cimport Budget, Buffer, reserve
from klondike._core.tuned.cardsets cimport CARD_SLOTS
from klondike._core.tuned.layout cimport Layout
from klondike._core.tuned.shortest.bounds cimport Bounds
from klondike._core.tuned.shortest.options cimport Roles
from klondike._core.tuned.shortest.state cimport State
from klondike._core.tuned.shortest.talon_costs cimport TalonCosts


cdef enum:
    BATCH_SIZE = 128


cdef struct States:
    Buffer buffer
    int count


cdef struct Parent:
    State* state
    # By the place of a talon card: the draws to it, and the bound on the rest of the talon.
    const uint16_t* draws
    uint8_t moves[<int>CARD_SLOTS]


ctypedef uint64_t Column[<int>BATCH_SIZE]


cdef struct Columns:
    # More about the parents, a field at a time, so that the compiler can choose the steps of several at once.
    Column to_try  # The steps of other cards are left out.
    Column unmoved, home, heads, homeward, safe, if_space
    Column wanted
    Column spare  # The moves between the estimate and the limit.
    Column homing, landing, after_return  # The talon's offer; then, of the first two, the steps chosen.
    Column going_home, moving_heads, compound  # The other steps chosen, by their first cards.
    Column replacing  # The kings that may follow a base.


cdef struct Batch:
    const Layout* layout
    Budget* budget
    Roles roles
    uint64_t taken_at_once  # The talon's cards, if a safe one goes home as soon as it can; else none.
    int limit  # Successors with a higher estimate are left out.
    int count
    States same_talon, less_talon  # The successors that keep the talon, and those that play from it.
    int simple_steps  # So many of the former come from simple steps, and before the others.
    Parent parents[<int>BATCH_SIZE]
    Columns columns
    Bounds bounds
    TalonCosts costs


cdef inline size_t in_fours(size_t count) noexcept nogil:
    """Rounded up, so that a loop over columns has no remainder. What it finds past the count is not used."""
    return count + 3 & ~<size_t>3


cdef inline void add_parent(Batch* batch, State* state, uint64_t to_try) noexcept nogil:
    """The state must be complete, within the limit, and stay where it is while its successors are in use."""
    state.parent = state  # Its successors start as copies.
    batch.parents[batch.count].state, batch.columns.to_try[batch.count] = state, to_try
    batch.count += 1


cdef inline State* states_in(const States* states) noexcept nogil:
    return <State*>states.buffer.data


cdef inline bint make_room(Batch* batch, States* states, int more) noexcept nogil:
    return reserve(batch.budget, &states.buffer, (states.count + more) * sizeof(State))


cdef inline int successor_count(const Batch* batch) noexcept nogil:
    return batch.same_talon.count + batch.less_talon.count


cdef inline State* successor(const Batch* batch, int number) noexcept nogil:
    if number < batch.same_talon.count:
        return states_in(&batch.same_talon) + number
    return states_in(&batch.less_talon) + (number - batch.same_talon.count)
