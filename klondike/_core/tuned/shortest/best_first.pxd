"""A*: expand states in order of their estimate, until none can beat the best win."""

from libc.stdint cimport int64_t, uint64_t

from klondike._core.tuned.cardsets cimport CARDS
from klondike._core.tuned.layout cimport Layout
from klondike._core.tuned.shortest.movegen cimport expand, expand_start, successors
from klondike._core.tuned.shortest.records cimport Link, Record
from klondike._core.tuned.shortest.table cimport (
    Node, add_state, clear_table, grow_table, next_state, table_has_room,
)
from klondike._core.tuned.shortest.worker cimport Worker, talon_of, winning_key


cdef struct BestFirst:
    # With `narrowed`, only lines on which the talon is at some time exactly `halfway`.
    bint narrowed
    uint64_t halfway
    int lower_bound
    Link* parent  # Of the successors that are being stored,
    int stored  # and how many of them have been.
    bint won
    Link win


cdef inline void begin_best_first(
    BestFirst* search, Worker* worker, int limit, bint narrowed, uint64_t halfway
) noexcept nogil:
    search.narrowed, search.halfway, search.won = narrowed, halfway, False
    search.lower_bound, search.parent, search.stored = 0, NULL, 0
    worker.expansion.limit = limit
    clear_table(&worker.table, 0)
    expand_start(&worker.expansion)


cdef inline bint on_course(const BestFirst* search, const Layout* layout, uint64_t key) noexcept nogil:
    cdef uint64_t talon = talon_of(layout, key), common = talon & search.halfway
    return not search.narrowed or common == talon or common == search.halfway


cdef inline bint run_best_first(BestFirst* search, Worker* worker, int64_t quota) noexcept nogil:
    """Store at most `quota` states, and say whether the search has ended, with or without a win."""
    cdef const Layout* layout = worker.expansion.layout
    cdef Record* record
    cdef Node* node
    while worker.states < quota and not worker.pool.budget.failure:
        if not table_has_room(&worker.table):
            grow_table(&worker.table)
            break
        if search.stored < worker.expansion.count:
            record = &successors(&worker.expansion)[search.stored].record
            record.link.origin = <size_t>search.parent
            search.stored += 1
            if on_course(search, layout, record.key):
                worker.states += add_state(&worker.table, record, CARDS, record.link.estimate)
            continue
        node = next_state(&worker.table)
        if node == NULL:
            return True
        search.lower_bound = node.record.link.estimate
        if node.record.key == winning_key(layout):
            search.won, search.win = True, node.record.link
            return True
        expand(&worker.expansion, &node.record, CARDS)
        search.parent, search.stored = &node.record.link, 0
    return False
