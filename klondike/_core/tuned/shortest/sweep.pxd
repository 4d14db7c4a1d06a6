"""Breadth-first heuristic search: visit every state within a cost limit, one size of talon at a time.

Talon cards never return, so a *layer* needs only the one before it. The states that a talon step brings into
a layer are its *arrivals*. They are hashed by their talons into *parts*, which fit the cache and share no
state, as in structured duplicate detection. Each part is closed under the steps that leave the talon alone,
and the other steps go to the next layer. Threads take parts as they come.

No parent pointers are kept. As in frontier search, each state remembers its talon at the halfway layer, which
narrows a second search for the line to a small share of the first.
"""

from libc.stdint cimport int64_t, uint64_t

from klondike._core.shared.memory cimport Budget, allocate, deallocate
from klondike._core.shared.platform cimport all_if, atomic_add, atomic_load, bit, prefetch
from klondike._core.tuned.lanes cimport LANES, Kernel, Lanes, Mask, first_lanes, load_rows, numbers_from
from klondike._core.tuned.layout cimport Layout, uses
from klondike._core.tuned.shortest.batch cimport BATCH_SIZE, Batch
from klondike._core.tuned.shortest.expansion cimport expand, within_limit
from klondike._core.tuned.shortest.heuristic.planning_graph cimport StateBlock, add_to_block, find_extra_moves
from klondike._core.tuned.shortest.pool cimport (
    Block, List, append, clear_list, first_item, give_back, item_count, prefetch_block, take_blocks,
)
from klondike._core.tuned.shortest.state cimport (
    State, StateLanes, States, append_states, estimate_of, fresh_states, is_won, make_room, unmoved_of,
)
from klondike._core.tuned.shortest.table cimport (
    DEAD, INSERTED_AT_ONCE, Table, clear_table, dequeue, has_waiting_states, insert_new_states, queued,
)
from klondike._core.tuned.shortest.worker cimport Worker, set_search, start_within
from klondike._core.tuned.switches cimport PLANNING_GRAPH, SIZE_THRESHOLDS
from klondike._core.tuned.talon cimport NEVER


cdef enum:
    # Larger parts give larger batches. An arrival brings two or three rows, which should stay in the cache.
    ARRIVALS_IN_A_PART = 3000
    MOST_PART_BITS = 15
    FEWEST_TO_PRUNE = 100  # A block of the planning graph costs as much as expanding about so many states.


cdef struct Arrival:
    # These words of a State give the rest.
    uint64_t key, forbidden, tally, heads


cdef struct Sweeper:
    Worker worker
    List* arriving  # What this thread handed to each part of the current layer,
    List* leaving  # and to each part of the next.
    int64_t handed_on
    int64_t part  # The one that it is working on, or -1.
    int source  # The next thread whose list for that part is to be read. One past the last, it is pruned.
    Block* unread
    int shortest  # The best win that it has met, or NEVER,
    uint64_t halfway  # and that win's talon at the halfway layer.


cdef struct Sweep:
    const Layout* layout
    Budget* budget
    Sweeper* sweepers
    int threads
    int limit
    int layer  # The size of the talon.
    int64_t arrivals  # In this layer.
    int arriving_bits, leaving_bits  # Logarithms of the numbers of parts.
    int64_t next_part


cdef inline void hand_on(const Sweep* sweep, Sweeper* sweeper) noexcept nogil:
    """Move the worker's successors to their parts of the next layer."""
    cdef States* successors = &sweeper.worker.successors
    cdef const State* state
    cdef uint64_t talon, part, talon_cards = sweep.layout.talon, last_part = bit(sweep.leaving_bits) - 1
    cdef uint64_t if_halfway = all_if(sweep.layer - 1 == sweep.layout.board.talon_size // 2)
    cdef List* leaving = sweeper.leaving
    cdef Arrival* arrival
    cdef size_t i
    for i in range(successors.count):
        state = successors.rows + i
        talon = unmoved_of(state) & talon_cards
        part = talon * 0xD6E8FEB86659FD93ULL >> 64 - MOST_PART_BITS & last_part
        arrival = <Arrival*>append(&sweeper.worker.pool, &leaving[part], sizeof(Arrival))
        if arrival == NULL:
            break
        arrival[0] = Arrival(state.key, state.forbidden, state.tally, state.heads | talon & if_halfway)
        prefetch(arrival + 2)
    sweeper.handed_on += successors.count
    successors.count = 0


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


cdef inline const Sweeper* best_sweeper(const Sweep* sweep) noexcept nogil:
    cdef const Sweeper* best = sweep.sweepers
    cdef int i
    for i in range(sweep.threads):
        if sweep.sweepers[i].shortest < best.shortest:
            best = &sweep.sweepers[i]
    return best


cdef inline void set_limit(Sweep* sweep, int limit) noexcept nogil:
    """Between layers, the limit may fall: all that is within the new one was within the old."""
    cdef int i
    sweep.limit = limit
    for i in range(sweep.threads):
        set_search(&sweep.sweepers[i].worker, limit, True)


cdef inline void begin_sweep(Sweep* sweep, int limit) noexcept nogil:
    cdef Sweeper* sweeper
    cdef int i, part
    for i in range(sweep.threads):
        sweeper = &sweep.sweepers[i]
        if sweeper.arriving != NULL:
            for part in range(1 << sweep.arriving_bits):  # An abandoned sweep leaves a layer behind.
                clear_list(&sweeper.worker.pool, &sweeper.arriving[part])
        free_parts(sweep, sweeper)
        sweeper.handed_on, sweeper.part, sweeper.shortest = 0, -1, NEVER
    # Begin above the top layer. The first `next_layer` makes lists for the start, and the second reads them.
    sweep.layer = sweep.layout.board.talon_size + 2
    next_layer(sweep)
    set_limit(sweep, limit)
    start_within(&sweep.sweepers.worker, limit, True)
    if not sweep.budget.failure:
        hand_on(sweep, sweep.sweepers)
    next_layer(sweep)


cdef inline Kernel read_arrivals(const Sweep* sweep, Sweeper* sweeper) noexcept nogil:
    """Append one block of them to the table. The limit may have fallen since they were made."""
    cdef Table* table = &sweeper.worker.table
    cdef size_t i = 0, count = item_count(sweeper.unread, sizeof(Arrival))
    cdef Lanes words[4]
    cdef Mask kept
    cdef StateLanes state
    prefetch_block(sweeper.unread.next)
    if not make_room(sweep.budget, &table.states, count):
        return
    while i < count:
        load_rows(words, 4, first_item(sweeper.unread), numbers_from(i, count) * sizeof(Arrival))
        state = fresh_states(words[0], words[1], words[2], words[3])
        kept = within_limit(&sweeper.worker.batch, &state) & first_lanes(count - i)
        append_states(&table.states, kept, &state)
        i += LANES
    sweeper.unread = give_back(&sweeper.worker.pool, sweeper.unread)
    if sweeper.unread == NULL or table.states.count - table.inserted > INSERTED_AT_ONCE - count:
        insert_new_states(table, &sweeper.worker.batch)


cdef inline void prune_arrivals(Worker* worker) noexcept nogil:
    """Drop those whose extra moves pass the limit. They stay in the table, where they still dominate others.

    The states that tableau steps reach are not tested, since they come too few at a time to fill a block.
    """
    cdef const Layout* layout = worker.batch.layout
    cdef Table* table = &worker.table
    cdef StateBlock block
    cdef size_t i, number, end = table.states.count
    cdef int estimate
    if not uses(layout, PLANNING_GRAPH) or end < FEWEST_TO_PRUNE and uses(layout, SIZE_THRESHOLDS):
        return
    block.count = 0
    for number in range(1, end):
        if add_to_block(&block, number, ~queued(table)[number] & DEAD, number + 1 == end):
            find_extra_moves(&worker.batch, table.states.rows, &block)
            for i in range(block.count):
                estimate = estimate_of(table.states.rows + block.numbers[i]) + block.extra[i]
                queued(table)[block.numbers[i]] |= DEAD * (estimate > worker.batch.limit)
            block.count = 0


cdef inline void sweep_batch(const Sweep* sweep, Sweeper* sweeper, size_t most) noexcept nogil:
    """Expand states of the least progress, so that nearly every state has met its duplicates by its turn."""
    cdef Table* table = &sweeper.worker.table
    cdef Batch* batch = &sweeper.worker.batch
    cdef const State* state
    cdef size_t i
    batch.count = dequeue(table, batch.parents, most)
    sweeper.worker.states += batch.count
    for i in range(batch.count if sweep.layout.optional or not sweep.layer else 0):
        state = table.states.rows + batch.parents[i]
        if is_won(sweep.layout, state) and estimate_of(state) < sweeper.shortest:
            # A win that comes before the halfway layer gives its own talon.
            sweeper.shortest = estimate_of(state)
            sweeper.halfway = (state.heads | unmoved_of(state)) & sweep.layout.talon
    expand(batch, table.states.rows)
    hand_on(sweep, sweeper)
    insert_new_states(table, batch)


cdef inline bint run_sweeper(Sweep* sweep, Sweeper* sweeper, int64_t quota) noexcept nogil:
    """Work until the worker's count reaches `quota`, or a little. True when the layer has no more for it."""
    cdef Worker* worker = &sweeper.worker
    cdef int blocks_left = 1024
    while worker.states < quota and blocks_left and not atomic_load(&sweep.budget.failure):
        if sweeper.part < 0:
            sweeper.part, sweeper.source = atomic_add(&sweep.next_part, 1), 0
            if sweeper.part >> sweep.arriving_bits:
                sweeper.part = -1
                return True
            clear_table(&worker.table, 4 * sweep.arrivals >> sweep.arriving_bits)
        elif sweeper.unread != NULL:
            read_arrivals(sweep, sweeper)
            blocks_left -= 1
        elif sweeper.source < sweep.threads:
            sweeper.unread = take_blocks(&sweep.sweepers[sweeper.source].arriving[sweeper.part])
            prefetch_block(sweeper.unread)
            sweeper.source += 1
        elif sweeper.source == sweep.threads:
            prune_arrivals(worker)
            sweeper.source += 1
        elif has_waiting_states(&worker.table):
            sweep_batch(sweep, sweeper, min(quota - worker.states, <int>BATCH_SIZE))
        else:
            sweeper.part = -1
    return False
