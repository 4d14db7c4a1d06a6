"""The successors of many states at once.

A state has about three, so a loop over one state's cards is mispredicted nearly every time. Instead each kind
of work is queued for the whole batch, and done in one long loop without branches.
"""

from libc.stdint cimport uint8_t, uint64_t

from klondike._core.shared.platform cimport CHECKING, lowest
from klondike._core.tuned.cardsets cimport CARDS, least
from klondike._core.tuned.layout cimport TUNED_PILES
from klondike._core.tuned.shortest.batch cimport Batch, Columns, Parent, States, make_room, states_in
from klondike._core.tuned.shortest.choices cimport choose_steps
from klondike._core.tuned.shortest.movegen cimport (
    add_head_step, add_home_step, add_replacements, add_returns, add_talon_step,
)
from klondike._core.tuned.shortest.state cimport (
    State, check_state, first_state, safe_to_go, send_safe_cards_home,
)
from klondike._core.tuned.step cimport TO_HOME


cdef enum:
    OWNER_SHIFT = 56
    # Simple ones, of one state. Each pile takes either of two twins, or a space any of four kings.
    MOST_TABLEAU_STEPS = 4 + TUNED_PILES
    MOST_TALON_STEPS = 4 + 2 * TUNED_PILES + 4


cdef struct Queue:
    # A ring. An item is a set of cards, and above them the number of their state in the batch.
    uint64_t items[256]
    uint8_t front, back


cdef inline void enqueue(Queue* queue, uint64_t owner, uint64_t cards) noexcept nogil:
    queue.items[queue.back] = cards | owner << <int>OWNER_SHIFT
    queue.back += cards != 0


cdef inline uint64_t dequeue(Queue* queue) noexcept nogil:
    """The first item. Its lowest card is to be dealt with now, and the others go to the back."""
    cdef uint64_t item = queue.items[queue.front], rest = item & (item - 1)
    queue.front += 1
    queue.items[queue.back] = rest
    queue.back += rest & CARDS != 0
    return item


cdef inline Parent* owner_of(Batch* batch, uint64_t item) noexcept nogil:
    return &batch.parents[item >> <int>OWNER_SHIFT]


cdef inline void add_steps(Batch* batch) noexcept nogil:
    cdef const Columns* columns = &batch.columns
    cdef Queue going_home, heads, homing, landing, compound
    cdef uint64_t item
    cdef Parent* parent
    cdef size_t i
    if not make_room(batch, &batch.same_talon, batch.count * MOST_TABLEAU_STEPS):
        return
    if not make_room(batch, &batch.less_talon, batch.count * MOST_TALON_STEPS):
        return
    going_home.front = going_home.back = heads.front = heads.back = compound.front = compound.back = 0
    homing.front = homing.back = landing.front = landing.back = 0
    for i in range(<size_t>batch.count):
        enqueue(&going_home, i, columns.going_home[i])
        enqueue(&heads, i, columns.moving_heads[i])
        enqueue(&homing, i, columns.homing[i])
        enqueue(&landing, i, columns.landing[i])
        enqueue(&compound, i, columns.compound[i])
    while going_home.front != going_home.back:
        item = dequeue(&going_home)
        add_home_step(batch, owner_of(batch, item).state, lowest(item), 0)
    while heads.front != heads.back:
        item = dequeue(&heads)
        add_head_step(batch, owner_of(batch, item).state, lowest(item), 0)
    batch.simple_steps = batch.same_talon.count
    while homing.front != homing.back:
        item = dequeue(&homing)
        add_talon_step(batch, owner_of(batch, item), owner_of(batch, item).state, lowest(item), TO_HOME)
    while landing.front != landing.back:
        item = dequeue(&landing)
        add_talon_step(batch, owner_of(batch, item), owner_of(batch, item).state, lowest(item), 0)
    while compound.front != compound.back:
        item = dequeue(&compound)
        parent, i = owner_of(batch, item), item >> <int>OWNER_SHIFT
        if parent.state.home & least(item):
            add_returns(batch, i, parent.state, least(item), 0)
        else:
            add_replacements(batch, parent, parent.state, least(item), columns.replacing[i], 0)


cdef inline void settle_all(Batch* batch, States* successors) noexcept nogil:
    """Every step ends by sending the tableau's safe cards home, which changes no estimate."""
    cdef State* ring[256]
    cdef State* state = states_in(successors)
    cdef State* end = state + successors.count
    cdef uint8_t front = 0, back = 0
    cdef int i, _
    while state != end:
        for _ in range(min(255, end - state)):
            ring[back] = state
            back += safe_to_go(state) != 0
            state += 1
        while front != back:
            send_safe_cards_home(&batch.bounds, ring[front])
            ring[back] = ring[front]
            back += safe_to_go(ring[front]) != 0
            front += 1
    for i in range(successors.count if CHECKING else 0):
        check_state(&batch.bounds, &batch.costs, states_in(successors) + i)


cdef inline void expand(Batch* batch, bint puts_off) noexcept nogil:
    """List the successors of the states that were added. Each state's come in the same order in any batch.

    The next state to be added starts a new batch.
    """
    batch.same_talon.count = batch.less_talon.count = batch.simple_steps = 0
    choose_steps(batch, puts_off)
    add_steps(batch)
    settle_all(batch, &batch.same_talon)
    settle_all(batch, &batch.less_talon)
    batch.count = 0


cdef inline void expand_start(Batch* batch, int limit) noexcept nogil:
    """The start, after its safe moves, becomes the only successor; unless it is past the limit."""
    batch.limit, batch.count, batch.same_talon.count, batch.less_talon.count = limit, 0, 0, 0
    if make_room(batch, &batch.same_talon, 1):
        first_state(&batch.bounds, &batch.costs, states_in(&batch.same_talon))
        batch.same_talon.count = states_in(&batch.same_talon).record.link.estimate <= limit
        settle_all(batch, &batch.same_talon)
