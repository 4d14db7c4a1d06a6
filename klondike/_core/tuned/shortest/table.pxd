"""A set of states in which none makes another needless, with a queue of those still to expand."""

from libc.stdint cimport uint64_t
from libc.string cimport memset

from klondike._core.shared.memory cimport Buffer, free_buffer, reserve
from klondike._core.shared.platform cimport popcount, spread
from klondike._core.tuned.cardsets cimport home_of_key, pairs_with_any
from klondike._core.tuned.layout cimport Layout, uses
from klondike._core.tuned.shortest.records cimport (
    Block, List, Pool, Record, append, clear_list, first_item, item_count, seal,
)
from klondike._core.tuned.switches cimport DOMINANCE
from klondike._core.tuned.talon cimport draws_between


cdef enum:
    LANES = 4096  # Above any estimate: 51 talon cards, each after a full pass at draw 1, cost under 2,000.
    FEWEST_BUCKET_BITS = 6
    BLOCKS_AT_ONCE = 256  # Under a millisecond's work, so that a growing search stays quick to stop.


cdef enum Life:
    WAITING
    EXPANDED
    NEEDLESS


cdef struct Node:
    Record record
    uint64_t awake
    Node* same_bucket
    Node* same_lane
    Life life


cdef struct Table:
    const Layout* layout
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
                bucket = bucket_of(table, node.record.key)
                node.same_bucket, bucket[0] = bucket[0], node
        table.unhashed = table.unhashed.next
        if table.unhashed == NULL:
            break


cdef inline bint dominates(const Layout* layout, const Record* a, const Record* b) noexcept nogil:
    """Whether `a`, which has the same key, can follow every line of `b` at no greater cost.

    It draws to the same waste, and pays at most one crossing for each pair that `b` may have arranged as it
    has not, when that comes to matter.
    """
    cdef int recycles = a.link.recycles
    cdef int size, crossings = popcount(pairs_with_any(a.forbidden & ~b.forbidden))
    cdef int slack = <int>b.link.cost - <int>a.link.cost - crossings
    if slack < 0:
        return False
    if not uses(layout, DOMINANCE):
        return a.forbidden == b.forbidden and a.link.waste == b.link.waste and recycles == b.link.recycles
    if a.link.waste != b.link.waste:
        size = popcount(a.key & ~home_of_key(a.key) & layout.talon)
        slack -= draws_between(layout, size, a.link.waste, &recycles, b.link.waste)
    return slack >= 0 and recycles >= b.link.recycles


cdef inline bint add_state(Table* table, const Record* record, uint64_t awake, int lane) noexcept nogil:
    """Store and queue a state unless another makes it needless, and say whether it was stored."""
    cdef Node** bucket = bucket_of(table, record.key)
    cdef Node** link = bucket
    cdef Node* node
    while link[0] != NULL:
        node = link[0]
        if node.record.key == record.key:
            if dominates(table.layout, &node.record, record):
                # Two ways to one state: a step that either leaves to another order is not needed.
                if dominates(table.layout, record, &node.record):
                    node.awake &= awake
                return False
            if dominates(table.layout, record, &node.record):
                node.life = NEEDLESS
                link[0] = node.same_bucket
                continue
        link = &node.same_bucket
    node = <Node*>append(table.pool, &table.nodes, sizeof(Node))
    if node == NULL:
        return False
    node[0] = Node(record[0], awake, bucket[0], table.lanes[lane], WAITING)
    bucket[0] = table.lanes[lane] = node
    table.first_lane, table.last_lane = min(table.first_lane, lane), max(table.last_lane, lane)
    table.count += 1
    return True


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
