"""A set of states in which none makes another needless, with a queue of those still to expand."""

from libc.stdint cimport uint16_t, uint64_t
from libc.string cimport memcpy, memset

from klondike._core.shared.memory cimport Buffer, free_buffer, reserve
from klondike._core.shared.platform cimport all_if, popcount, spread
from klondike._core.tuned.cardsets cimport CARDS
from klondike._core.tuned.shortest.records cimport (
    Block, List, Pool, Record, append, clear_list, first_item, item_count, seal,
)
from klondike._core.tuned.shortest.state cimport State
from klondike._core.tuned.shortest.talon_costs cimport TURNS, TalonCosts, draws_from, recycles_after


cdef enum:
    LANES = 4096  # Above any estimate: 51 talon cards, each after a full pass at draw 1, cost under 2,000.
    FEWEST_BUCKET_BITS = 6
    BLOCKS_AT_ONCE = 256  # Under a millisecond's work, so that a growing search stays quick to stop.


cdef enum Life:
    WAITING
    EXPANDED
    NEEDLESS


cdef struct Node:
    Node* same_bucket
    State state  # Only its record need be filled in.
    uint64_t to_try
    Node* same_lane
    Life life


cdef struct Table:
    const TalonCosts* costs
    size_t span  # That of `costs`.
    bint uses_dominance
    bint only_costs_count  # It does, and passes are unlimited.
    Pool* pool
    List nodes
    size_t count
    Buffer buckets
    int bits
    Block* unhashed  # While growing: the nodes not yet in the new buckets.
    Node* lanes[<int>LANES]  # Each is a stack. The lowest lane is served first.
    int first_lane, last_lane  # Those outside are empty.


cdef inline Node** bucket_of(const Table* table, uint64_t key) noexcept nogil:
    return <Node**>table.buckets.data + spread(key, table.bits)


cdef inline bint set_buckets(Table* table, int bits) noexcept nogil:
    cdef size_t size = sizeof(Node*) << bits
    table.bits = bits
    if size <= table.buckets.capacity:
        memset(table.buckets.data, 0, size)
        return True
    free_buffer(table.pool.budget, &table.buckets)
    return reserve(table.pool.budget, &table.buckets, size)


cdef inline bint clear_table(Table* table, size_t expected) noexcept nogil:
    cdef int bits = FEWEST_BUCKET_BITS
    clear_list(table.pool, &table.nodes)
    if table.first_lane <= table.last_lane:
        memset(&table.lanes[table.first_lane], 0, (table.last_lane - table.first_lane + 1) * sizeof(Node*))
    table.count, table.unhashed, table.first_lane, table.last_lane = 0, NULL, LANES, 0
    while <size_t>1 << bits < 2 * expected and bits < 20:
        bits += 1
    return set_buckets(table, bits)


cdef inline bint table_has_room(const Table* table) noexcept nogil:
    return table.unhashed == NULL and table.count <= <size_t>1 << table.bits


cdef inline void grow_table(Table* table) noexcept nogil:
    """Do a bounded part of the growing. Call it until there is room, or the budget reports a failure."""
    cdef Node* node
    cdef Node** bucket
    cdef size_t i
    cdef int _
    if table.unhashed == NULL:
        if not set_buckets(table, table.bits + 2):
            return
        table.unhashed = seal(&table.nodes)
    for _ in range(BLOCKS_AT_ONCE):
        for i in range(item_count(table.unhashed, sizeof(Node))):
            node = <Node*>first_item(table.unhashed) + i
            if node.life != NEEDLESS:
                bucket = bucket_of(table, node.state.record.key)
                node.same_bucket, bucket[0] = bucket[0], node
        table.unhashed = table.unhashed.next
        if table.unhashed == NULL:
            break


cdef inline bint are_alike(const Record* a, const Record* b) noexcept nogil:
    """Whether two states with the same key differ at most in cost."""
    cdef bint same_talon = (a.link.waste == b.link.waste) & (a.link.recycles == b.link.recycles)
    return same_talon & (a.forbidden == b.forbidden)


cdef inline bint dominates(
    const Table* table, const Record* a, const Record* b, const uint16_t* by_wastes
) noexcept nogil:
    """Whether `a`, which has the same key, can follow every line of `b` at no greater cost.

    It draws to the same waste, and pays at most one crossing for each pair that `b` may have arranged as it
    has not, when that comes to matter.
    """
    cdef int draws = by_wastes[a.link.waste * table.span + b.link.waste]
    if not table.only_costs_count:
        if recycles_after(a.link.recycles, draws) < b.link.recycles:
            return False
        if not table.uses_dominance and not are_alike(a, b):
            return False
    return a.link.cost + popcount(a.forbidden & ~b.forbidden) + (draws & ~TURNS) <= b.link.cost


cdef inline void put_in_lane(Table* table, Node* node, int lane) noexcept nogil:
    node.life, node.same_lane, table.lanes[lane] = WAITING, table.lanes[lane], node
    table.first_lane, table.last_lane = min(table.first_lane, lane), max(table.last_lane, lane)


cdef inline Node* add_state(
    Table* table, const Record* record, const uint16_t* draws, uint64_t to_try
) noexcept nogil:
    """Store a record in a node, which the caller puts in a lane; or NULL, if another state makes it needless.

    `draws` is the part of the table of draws for this size of talon.
    """
    cdef Node** bucket = bucket_of(table, record.key)
    cdef Node** link = bucket
    cdef Node* node
    cdef const Record* old
    while link[0] != NULL:
        node = link[0]
        if node.state.record.key == record.key:
            old = &node.state.record
            if dominates(table, old, record, draws):
                node.to_try &= to_try | ~all_if(are_alike(old, record) & (old.link.cost == record.link.cost))
                return NULL
            if dominates(table, record, old, draws):
                node.life = NEEDLESS
                link[0] = node.same_bucket
                continue
        link = &node.same_bucket
    node = <Node*>append(table.pool, &table.nodes, sizeof(Node))
    if node != NULL:
        memcpy(&node.state.record, record, sizeof(Record))
        node.to_try = to_try
        node.same_bucket, bucket[0] = bucket[0], node
        table.count += 1
    return node


cdef inline bint queue_record(Table* table, const Record* record, int talon_size, int lane) noexcept nogil:
    cdef Node* node = add_state(table, record, draws_from(table.costs, talon_size, 0), CARDS)
    if node != NULL:
        put_in_lane(table, node, lane)
    return node != NULL


cdef inline Node* next_state(Table* table) noexcept nogil:
    """The newest waiting state of the lowest lane, or NULL."""
    cdef Node* node
    while table.first_lane <= table.last_lane:
        node = table.lanes[table.first_lane]
        if node == NULL:
            table.first_lane += 1
            continue
        table.lanes[table.first_lane] = node.same_lane
        if node.life == WAITING:
            node.life = EXPANDED
            return node
    return NULL


cdef inline Node* next_in_lane(Table* table) noexcept nogil:
    """As `next_state`, from the lane of the state that it last gave."""
    cdef Node* node = table.lanes[table.first_lane]
    while node != NULL and node.life != WAITING:
        node = node.same_lane
    table.lanes[table.first_lane] = NULL
    if node != NULL:
        node.life, table.lanes[table.first_lane] = EXPANDED, node.same_lane
    return node
