"""Visit every state within a limit, one size of talon at a time.

Talon cards never return, so a *layer* needs only the one before it. A layer is cut by its talons into *parts*
that fit the cache and share no state. Each is closed under the steps that leave the talon alone, and the
others go to the next layer. Threads take parts as they come.

Most steps are *asleep*, and left out. A step that the one before it did not *wake* commutes with it, at no
greater cost, so it is enough to try one order: talon steps first, and tableau steps by rising card. The other
order may pass through a state that dominates, which can follow the same steps. It leaves from an earlier
state, and its second step is a later one in that ranking, so the argument cannot go round in a circle.

No links are kept. Each state remembers its talon at the halfway layer, which narrows a second search for the
line to a small share of the first.
"""

from libc.stdint cimport int64_t, uint64_t

from klondike._core.shared.memory cimport Budget, allocate, deallocate
from klondike._core.shared.platform cimport atomic_add, atomic_load, popcount, prefetch
from klondike._core.tuned.cardsets cimport CARDS
from klondike._core.tuned.layout cimport Layout, uses
from klondike._core.tuned.shortest.movegen cimport Successor, expand, expand_start, successors
from klondike._core.tuned.shortest.records cimport (
    Block, List, Record, append, clear_list, first_item, give_back, item_count, prefetch_block, take_blocks,
)
from klondike._core.tuned.shortest.table cimport (
    Node, add_state, clear_table, grow_table, next_state, table_has_room,
)
from klondike._core.tuned.shortest.worker cimport Worker, progress, winning_key
from klondike._core.tuned.switches cimport SIZE_THRESHOLDS, SLEEPING
from klondike._core.tuned.talon cimport NEVER


cdef enum:
    ARRIVALS_IN_A_PART = 256  # Each brings about three states, and the whole part stays in the cache.
    MOST_PART_BITS = 15


cdef struct Sweeper:
    Worker worker
    List* arriving  # What this thread handed to each part of the current layer,
    List* leaving  # and to each part of the next.
    int64_t handed_on
    int64_t part  # The one that it is working on, or -1.
    int source  # The next thread whose list for that part is to be read.
    Block* unread
    int shortest  # The best win that it has met, or NEVER,
    uint64_t halfway  # and that win's talon at the halfway layer.


cdef struct Sweep:
    const Layout* layout
    Budget* budget
    Sweeper* sweepers
    int threads
    int layer  # The size of the talon.
    int64_t arrivals  # In this layer.
    int arriving_bits, leaving_bits  # Logarithms of the numbers of parts.
    int64_t next_part


cdef inline void hand_on(Sweep* sweep, Sweeper* sweeper, Record* record, uint64_t talon) noexcept nogil:
    cdef size_t part = (talon * 0xD6E8FEB86659FD93ULL) >> 32 >> (32 - sweep.leaving_bits)
    cdef Record* copy = <Record*>append(&sweeper.worker.pool, &sweeper.leaving[part], sizeof(Record))
    if sweep.layer - 1 == sweep.layout.board.talon_size // 2:
        record.link.origin = talon
    if copy != NULL:
        copy[0] = record[0]
        prefetch(copy + 2)
        sweeper.handed_on += 1


cdef inline void free_parts(Sweep* sweep, Sweeper* sweeper) noexcept nogil:
    deallocate(sweep.budget, sweeper.arriving, sizeof(List) << sweep.arriving_bits)
    deallocate(sweep.budget, sweeper.leaving, sizeof(List) << sweep.leaving_bits)
    sweeper.arriving = sweeper.leaving = NULL


cdef inline void next_layer(Sweep* sweep) noexcept nogil:
    cdef Sweeper* sweeper
    cdef int i, bits = 0 if uses(sweep.layout, SIZE_THRESHOLDS) else 3
    sweep.arrivals = 0
    for i in range(sweep.threads):
        sweep.arrivals += sweep.sweepers[i].handed_on
    # Writing to very many lists misses the cache too, so a large layer has larger parts as well as more.
    while sweep.arrivals >> bits > max(<int>ARRIVALS_IN_A_PART, 1 << bits) and bits < MOST_PART_BITS:
        bits += 1
    for i in range(sweep.threads):
        sweeper = &sweep.sweepers[i]
        deallocate(sweep.budget, sweeper.arriving, sizeof(List) << sweep.arriving_bits)
        sweeper.arriving, sweeper.handed_on = sweeper.leaving, 0
        sweeper.leaving = <List*>allocate(sweep.budget, sizeof(List) << bits)
    sweep.arriving_bits, sweep.leaving_bits = sweep.leaving_bits, bits
    sweep.layer -= 1
    sweep.next_part = 0


cdef inline void begin_sweep(Sweep* sweep, int limit) noexcept nogil:
    cdef Sweeper* sweeper
    cdef int i, part
    for i in range(sweep.threads):
        sweeper = &sweep.sweepers[i]
        if sweeper.arriving != NULL:
            for part in range(1 << sweep.arriving_bits):  # An abandoned sweep leaves a layer behind.
                clear_list(&sweeper.worker.pool, &sweeper.arriving[part])
        free_parts(sweep, sweeper)
        sweeper.worker.expansion.limit = limit
        sweeper.handed_on, sweeper.part, sweeper.shortest = 0, -1, NEVER
    sweep.layer = sweep.layout.board.talon_size + 2
    next_layer(sweep)
    sweeper = sweep.sweepers
    expand_start(&sweeper.worker.expansion)
    if sweeper.worker.expansion.count and not sweep.budget.failure:
        hand_on(sweep, sweeper, &successors(&sweeper.worker.expansion).record, sweep.layout.talon)
    next_layer(sweep)


cdef inline void read_arrivals(Sweeper* sweeper) noexcept nogil:
    cdef Record* records = <Record*>first_item(sweeper.unread)
    cdef size_t i
    prefetch_block(sweeper.unread.next)
    for i in range(item_count(sweeper.unread, sizeof(Record))):
        add_state(&sweeper.worker.table, &records[i], CARDS, records[i].link.ordinal)
    sweeper.unread = give_back(&sweeper.worker.pool, sweeper.unread)


cdef inline void sweep_state(Sweep* sweep, Sweeper* sweeper, const Node* node) noexcept nogil:
    cdef const Layout* layout = sweep.layout
    cdef Worker* worker = &sweeper.worker
    cdef Successor* successor
    cdef uint64_t talon
    cdef int i
    if node.record.key == winning_key(layout) and node.record.link.cost < sweeper.shortest:
        sweeper.shortest, sweeper.halfway = node.record.link.cost, node.record.link.origin
    expand(&worker.expansion, &node.record, node.awake if uses(layout, SLEEPING) else CARDS)
    for i in range(worker.expansion.count):
        successor = &successors(&worker.expansion)[i]
        successor.record.link.origin = node.record.link.origin
        talon = successor.unmoved & layout.talon
        successor.record.link.ordinal = progress(successor.unmoved, successor.home)
        if popcount(talon) < sweep.layer:
            hand_on(sweep, sweeper, &successor.record, talon)
        else:
            add_state(&worker.table, &successor.record, successor.woken, successor.record.link.ordinal)


cdef inline bint run_sweeper(Sweep* sweep, Sweeper* sweeper, int64_t quota) noexcept nogil:
    """Work until the worker's count reaches `quota`, or a little. True when the layer has no more for it."""
    cdef Worker* worker = &sweeper.worker
    cdef Node* node
    cdef int blocks_left = 1024
    while worker.states < quota and blocks_left and not atomic_load(&sweep.budget.failure):
        if sweeper.part < 0:
            sweeper.part, sweeper.source = atomic_add(&sweep.next_part, 1), 0
            if sweeper.part >> sweep.arriving_bits:
                sweeper.part = -1
                return True
            clear_table(&worker.table, 4 * sweep.arrivals >> sweep.arriving_bits)
        elif not table_has_room(&worker.table):
            grow_table(&worker.table)
            break
        elif sweeper.unread != NULL:
            read_arrivals(sweeper)
            blocks_left -= 1
        elif sweeper.source < sweep.threads:
            sweeper.unread = take_blocks(&sweep.sweepers[sweeper.source].arriving[sweeper.part])
            prefetch_block(sweeper.unread)
            sweeper.source += 1
        else:
            node = next_state(&worker.table)
            if node == NULL:
                sweeper.part = -1
            else:
                worker.states += 1
                sweep_state(sweep, sweeper, node)
    return False
