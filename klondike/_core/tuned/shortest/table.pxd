"""A transposition table with dominance pruning, and a bucket queue of the states that are still to expand.

States are inserted many at a time. Each first goes to the front of its hash chain and into the queue, which
takes no branch. Those that found an older state in the chain are then compared with it, a vector of pairs at
a time, and go on down the chain. A dominated state is marked as dead, and the queue skips it.
"""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from klondike._core.shared.memory cimport Budget, Buffer, free_buffer, reserve
from klondike._core.shared.platform cimport spread
from klondike._core.tuned.lanes cimport (
    LANES, MOST_LANES, Kernel, Lanes, Mask, append_lanes, below, count_bits, equal, every, first_lanes, flag,
    has, load_padded, load_rows, nonzero, only, pick,
)
from klondike._core.tuned.layout cimport uses
from klondike._core.tuned.shortest.batch cimport Batch
from klondike._core.tuned.shortest.heuristic.outlooks cimport in_moves, is_ahead
from klondike._core.tuned.shortest.state cimport (
    ESTIMATES, ORIGIN_BITS, PRICE, RECYCLES, ROW_BITS, TALON_SIZE, WASTE, State, States, estimate_in, field,
    free_states, make_room,
)
from klondike._core.tuned.switches cimport DOMINANCE


cdef enum:
    PRIORITIES = ESTIMATES
    FEWEST_BUCKET_BITS = 6
    INSERTED_AT_ONCE = 512
    DEAD = 1  # In an entry of `Table.queued`, below the number of the next state.


cdef struct Table:
    Budget* budget
    States states  # Number 0 stands for none. New states are appended here, and then inserted.
    size_t inserted
    Buffer buckets  # For each hash, the newest state.
    int bits

    # The bucket queue has a stack of states for each priority, and serves the lowest first.
    uint32_t stacks[<int>PRIORITIES]
    size_t first, last  # The stacks outside these are empty.
    Buffer queued  # For each state, the next of its stack.

    # Each word of these lists has the number of one state in its low half, and another's in its high half.
    uint64_t pairs[<int>INSERTED_AT_ONCE + <int>MOST_LANES]  # A new state, and the next to compare it with.
    uint64_t deaths[4 * <int>INSERTED_AT_ONCE + <int>MOST_LANES]  # A dominated state, and its equal or 0.


cdef inline void free_table(Table* table, Budget* budget) noexcept nogil:
    free_states(budget, &table.states)
    free_buffer(budget, &table.buckets)
    free_buffer(budget, &table.queued)


cdef inline bint set_buckets(Table* table, size_t states) noexcept nogil:
    """Make empty buckets, at least twice as many as these states."""
    table.bits = FEWEST_BUCKET_BITS
    while <size_t>1 << table.bits < 2 * states:
        table.bits += 1
    cdef size_t size = sizeof(uint32_t) << table.bits
    if size <= table.buckets.capacity:
        memset(table.buckets.data, 0, size)
        return True
    free_buffer(table.budget, &table.buckets)
    return reserve(table.budget, &table.buckets, size)


cdef inline bint clear_table(Table* table, size_t expected) noexcept nogil:
    if table.first <= table.last:
        memset(&table.stacks[table.first], 0, (table.last - table.first + 1) * sizeof(uint32_t))
    table.first, table.last, table.states.count = PRIORITIES, 0, 0
    if not (make_room(table.budget, &table.states, 1) and set_buckets(table, expected)):
        return False
    table.states.count = table.inserted = 1
    return True


cdef inline uint32_t* queued(const Table* table) noexcept nogil:
    return <uint32_t*>table.queued.data


cdef inline uint32_t chain(State* state, uint32_t number, uint32_t* buckets, int bits) noexcept nogil:
    """Put a state first in its bucket, and return the one that was."""
    cdef uint32_t* bucket = buckets + spread(state.key, bits)
    cdef uint32_t older = bucket[0]
    bucket[0] = number
    state.links = state.links & ORIGIN_BITS | older
    return older


cdef inline bint grow_buckets(Table* table) noexcept nogil:
    cdef size_t i
    if not set_buckets(table, 2 * table.states.count):
        return False
    for i in range(1, table.inserted):
        if not queued(table)[i] & DEAD:
            chain(table.states.rows + i, i, <uint32_t*>table.buckets.data, table.bits)
    return True


cdef inline void enqueue(Table* table, uint32_t number, size_t priority) noexcept nogil:
    queued(table)[number] = table.stacks[priority] << 1
    table.stacks[priority] = number
    table.first, table.last = min(table.first, priority), max(table.last, priority)


cdef inline Mask dominates(const Batch* batch, Lanes tally, Lanes other, Lanes crossings) noexcept nogil:
    """Say whether a state can follow every line of another with the same key, at no greater cost.

    It draws to the other's waste, and pays at most one crossing for each pair that the other may have
    arranged as it has not. An estimate less its price counts the moves made and the draws to the end of this
    pass, so drawing on changes nothing in it, and turning the waste over adds the draws of a whole pass.
    """
    cdef Lanes size = field(tally, TALON_SIZE), target = field(other, WASTE)
    cdef Mask turns = ~is_ahead(batch.layout, size, field(tally, WASTE), target)
    cdef Lanes cost = estimate_in(tally) - field(tally, PRICE) + only(turns, in_moves(&batch.outlooks, size))
    cdef Mask reaches = ~turns | has(every(1) << target, batch.layout.stride)
    cdef Lanes recycles = field(tally, RECYCLES) - flag(turns, batch.turn_cost)
    cdef Mask dearer = below(estimate_in(other) - field(other, PRICE), cost + crossings)
    return reaches & ~(dearer | below(recycles, field(other, RECYCLES)))


cdef inline void mark_dead(Table* table, size_t deaths, bint merges_sleep_sets) noexcept nogil:
    """A step sleeps or waits in a state if it does in an equal one. The newest go first, to pass that on."""
    cdef State* rows = table.states.rows
    cdef uint32_t* entries = queued(table)
    cdef uint64_t death
    while deaths:
        deaths -= 1
        death = table.deaths[deaths]
        entries[<uint32_t>death] |= DEAD
        if merges_sleep_sets:
            rows[death >> 32].entry &= rows[<uint32_t>death].entry
            rows[death >> 32].wanted &= rows[<uint32_t>death].wanted


cdef inline Kernel compare_pairs(Table* table, const Batch* batch, size_t left) noexcept nogil:
    """A tie goes to the older state. Dominance is transitive, so a dead state may dominate too."""
    cdef Lanes new[4]
    cdef Lanes old[4]
    cdef Lanes pair, number, death, further
    cdef Mask valid, same, alike, old_wins, new_wins
    cdef size_t i, count, deaths = 0
    cdef bint only_alike = not uses(batch.layout, DOMINANCE)
    while left:
        i, count, left = 0, left, 0
        while i < count:
            pair, valid = load_padded(&table.pairs[i], count - i), first_lanes(count - i)
            number = pair & <uint32_t>-1
            load_rows(new, 4, table.states.rows, number << <int>ROW_BITS)
            load_rows(old, 4, table.states.rows, pair >> 32 << <int>ROW_BITS)
            same = valid & equal(old[0], new[0])
            if only_alike:
                same &= equal(old[1], new[1]) & ~has(old[2] ^ new[2], (1 << <int>PRICE) - 1)
            old_wins = same & dominates(batch, old[2], new[2], count_bits(old[1] & ~new[1]))
            new_wins = same & dominates(batch, new[2], old[2], count_bits(new[1] & ~old[1]))
            alike = equal(old[1], new[1]) & equal(old[2], new[2])
            death = pick(old_wins, pick(alike, pair, number), pair >> 32)
            deaths += append_lanes(&table.deaths[deaths], old_wins | new_wins, death)
            further = old[3] << 32
            left += append_lanes(&table.pairs[left], valid & ~old_wins & nonzero(further), number | further)
            i += LANES
        if deaths > 3 * INSERTED_AT_ONCE or not left:
            mark_dead(table, deaths, batch.in_sweep)
            deaths = 0


cdef inline void insert_some(Table* table, const Batch* batch, size_t end) noexcept nogil:
    cdef State* rows = table.states.rows
    cdef uint32_t* buckets = <uint32_t*>table.buckets.data
    cdef uint32_t* entries = queued(table)
    cdef size_t i, priority, pairs = 0, first = table.first, last = table.last
    cdef uint64_t older
    cdef int bits = table.bits
    for i in range(table.inserted, end):
        priority = <uint32_t>rows[i].links
        entries[i] = table.stacks[priority] << 1
        table.stacks[priority] = i
        first, last = min(first, priority), max(last, priority)
        older = chain(rows + i, i, buckets, bits)
        table.pairs[pairs] = i | older << 32
        pairs += older != 0
    table.inserted, table.first, table.last = end, first, last
    compare_pairs(table, batch, pairs)


cdef inline void insert_new_states(Table* table, const Batch* batch) noexcept nogil:
    """Store and queue the states that have been appended, each at the priority in its `links`."""
    cdef size_t count = table.states.count
    if not reserve(table.budget, &table.queued, count * sizeof(uint32_t)):
        return
    if count >> table.bits and not grow_buckets(table):
        return
    while table.inserted < count:
        insert_some(table, batch, min(count, table.inserted + INSERTED_AT_ONCE))


cdef inline bint has_waiting_states(Table* table) noexcept nogil:
    """If so, `table.first` is their lowest priority. They may all be dead."""
    while table.first <= table.last and not table.stacks[table.first]:
        table.first += 1
    return table.first <= table.last


cdef inline size_t dequeue(Table* table, uint32_t* numbers, size_t most) noexcept nogil:
    """Take live states of the lowest priority, the newest first, and return how many."""
    cdef const uint32_t* entries = queued(table)
    cdef uint32_t number = table.stacks[table.first]
    cdef size_t count = 0
    while number and count < most:
        numbers[count] = number
        count += ~entries[number] & DEAD
        number = entries[number] >> 1
    table.stacks[table.first] = number
    return count
