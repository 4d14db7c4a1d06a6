"""The successors of many states at once.

A state has about three, so a loop over one state's cards is mispredicted nearly every time. Instead each kind
of work is queued for the whole batch, and done in one long loop without branches.
"""

from libc.stdint cimport uint8_t, uint64_t

from klondike._core.shared.platform cimport CHECKING, lowest, popcount
from klondike._core.tuned.cardsets cimport CARDS, least
from klondike._core.tuned.layout cimport TUNED_PILES, Layout
from klondike._core.tuned.shortest.movegen cimport (
    BATCH_SIZE, Batch, Options, Parent, States, add_head_step, add_home_step, add_replacements, add_returns,
    add_talon_step, affords_coming_back, affords_talon_card, make_room, options_of, states_in,
    worth_coming_back,
)
from klondike._core.tuned.shortest.records cimport Link
from klondike._core.tuned.shortest.state cimport (
    State, check_state, first_state, safe_to_go, send_safe_cards_home,
)
from klondike._core.tuned.shortest.talon_costs cimport draws_from, most_draws_with, outlook_of
from klondike._core.tuned.shortest.wanted cimport wanted_cards
from klondike._core.tuned.step cimport TO_HOME
from klondike._core.tuned.talon cimport talon_place


cdef enum:
    OWNER_SHIFT = 56
    MOST_TABLEAU_STEPS = 4 + TUNED_PILES  # Simple ones, of one state.


cdef struct Queue:
    # A ring. An item is a set of cards, and above them the number of their state in the batch.
    uint64_t items[256]
    uint8_t front, back


cdef inline void enqueue(Queue* queue, int owner, uint64_t cards) noexcept nogil:
    queue.items[queue.back] = cards | <uint64_t>owner << <int>OWNER_SHIFT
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


cdef inline void add_parent(Batch* batch, State* state, uint64_t to_try) noexcept nogil:
    """The state must be complete, and stay where it is while its successors are in use."""
    state.parent = state  # Its successors start as copies.
    batch.parents[batch.count].state, batch.parents[batch.count].to_try = state, to_try
    batch.count += 1


cdef inline void read_talon(Batch* batch, Parent* parent) noexcept nogil:
    """Set the parent up for its talon steps. At draw 1, none draws past a safe card: see `draws_to_safe`."""
    cdef const Layout* layout = batch.layout
    cdef const Link* link = &parent.state.record.link
    cdef uint64_t talon = parent.state.unmoved & layout.talon
    cdef uint64_t safe = talon & parent.state.homeward & parent.state.safe & batch.taken_at_once
    parent.outlook = outlook_of(&batch.costs, talon, link.recycles != 0)[0]
    parent.draws = draws_from(&batch.costs, popcount(talon), link.waste) + 1
    parent.most_draws = most_draws_with(link.recycles)
    while safe:
        parent.most_draws = min(parent.most_draws, parent.draws[talon_place(layout, talon, lowest(safe))])
        safe &= safe - 1


cdef inline uint64_t forced_card(const Batch* batch, const State* state) noexcept nogil:
    """A safe card that is in hand or, at draw 1, on top of the waste. Its step home is the only one."""
    cdef const Layout* layout = batch.layout
    cdef uint64_t safe = state.unmoved & state.homeward & state.safe & batch.taken_at_once
    while safe and not layout.board.deck_in_hand:
        if talon_place(layout, state.unmoved, lowest(safe)) + 1 == state.record.link.waste:
            break
        safe &= safe - 1
    return least(safe)


cdef inline void add_talon_steps(Batch* batch, Queue* queue, uint64_t flag) noexcept nogil:
    cdef uint64_t affordable[256]
    cdef uint64_t item
    cdef Parent* parent
    cdef int i, count
    while queue.front != queue.back:
        count = 0
        while (queue.front != queue.back) & (count < 256):
            item = affordable[count] = dequeue(queue)
            parent = owner_of(batch, item)
            count += affords_talon_card(batch, parent, parent.state, lowest(item), not flag)
        for i in range(count if make_room(batch, &batch.less_talon, count) else 0):
            parent = owner_of(batch, affordable[i])
            add_talon_step(batch, parent, parent.state, lowest(affordable[i]), flag)


cdef inline void add_steps(Batch* batch, bint puts_off) noexcept nogil:
    cdef const Layout* layout = batch.layout
    cdef Queue going_home, heads, talon_home, talon_landing, compound
    cdef Parent* needing_talon[<int>BATCH_SIZE]
    cdef uint64_t item, to_try, going, landing, bases, returns
    cdef Parent* parent
    cdef State* state
    cdef Options can
    cdef int i, count = 0
    going_home.front = going_home.back = heads.front = heads.back = compound.front = compound.back = 0
    talon_home.front = talon_home.back = talon_landing.front = talon_landing.back = 0
    for i in range(batch.count):
        parent, state = &batch.parents[i], batch.parents[i].state
        can = options_of(layout, state)
        to_try, parent.replacing = parent.to_try & (forced_card(batch, state) or CARDS), can.replacing
        going, landing = state.homeward & can.face_up & can.room, can.movers & can.fits
        if puts_off & (state.wanted == CARDS) & ((going | landing & ~can.talon) & to_try != 0):
            state.wanted = wanted_cards(batch, state, &can)
        to_try &= state.wanted
        landing &= to_try
        bases = state.heads & layout.bases & can.fits & to_try & (0 - <uint64_t>(can.replacing != 0))
        returns = worth_coming_back(state, &can) & (0 - (to_try & affords_coming_back(batch, state)))
        enqueue(&going_home, i, going & to_try)
        enqueue(&talon_home, i, state.homeward & to_try & can.talon)
        enqueue(&heads, i, landing & ~can.talon)
        enqueue(&talon_landing, i, landing & can.talon)
        enqueue(&compound, i, bases | returns)
        needing_talon[count] = parent
        count += ((state.homeward & to_try | landing) & can.talon | bases | returns) != 0

    if not make_room(batch, &batch.same_talon, batch.count * MOST_TABLEAU_STEPS):
        return
    while going_home.front != going_home.back:
        item = dequeue(&going_home)
        add_home_step(batch, owner_of(batch, item).state, lowest(item), 0)
    while heads.front != heads.back:
        item = dequeue(&heads)
        add_head_step(batch, owner_of(batch, item).state, lowest(item), 0)
    for i in range(count):
        read_talon(batch, needing_talon[i])
    add_talon_steps(batch, &talon_home, TO_HOME)
    add_talon_steps(batch, &talon_landing, 0)
    while compound.front != compound.back:
        item = dequeue(&compound)
        parent = owner_of(batch, item)
        if parent.state.home & least(item):
            add_returns(batch, parent, parent.state, least(item), 0)
        else:
            add_replacements(batch, parent, parent.state, least(item), parent.replacing, 0)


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
    batch.same_talon.count = batch.less_talon.count = 0
    add_steps(batch, puts_off)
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


cdef inline int successor_count(const Batch* batch) noexcept nogil:
    return batch.same_talon.count + batch.less_talon.count


cdef inline State* successor(const Batch* batch, int number) noexcept nogil:
    if number < batch.same_talon.count:
        return states_in(&batch.same_talon) + number
    return states_in(&batch.less_talon) + (number - batch.same_talon.count)
