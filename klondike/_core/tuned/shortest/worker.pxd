"""What one thread needs for any of the costed searches."""

from libc.stdint cimport int64_t, uint16_t, uint64_t

from klondike._core.shared.memory cimport Budget, Buffer, free_buffer, reserve
from klondike._core.shared.platform cimport popcount
from klondike._core.tuned.cardsets cimport CARDS, home_of_key
from klondike._core.tuned.layout cimport Layout
from klondike._core.tuned.line cimport Outline, begin_outline, outline_homecoming, outline_step
from klondike._core.tuned.shortest.bounds cimport begin_bounds, free_bounds
from klondike._core.tuned.shortest.movegen cimport Expansion, Successor, expand, expand_start, successors
from klondike._core.tuned.shortest.records cimport Link, Pool, free_pool
from klondike._core.tuned.shortest.table cimport Table
from klondike._core.tuned.step cimport STEP_TOP


cdef struct Worker:
    Expansion expansion
    Pool pool
    Table table
    int64_t states  # Stored since its owner last collected the count.


cdef inline void begin_worker(Worker* worker, const Layout* layout, Budget* budget) noexcept nogil:
    """`worker` is zeroed memory."""
    worker.expansion.layout, worker.expansion.budget, worker.pool.budget = layout, budget, budget
    worker.table.layout, worker.table.pool = layout, &worker.pool
    begin_bounds(&worker.expansion.bounds, layout, budget)


cdef inline void free_worker(Worker* worker) noexcept nogil:
    cdef Budget* budget = worker.pool.budget
    free_bounds(&worker.expansion.bounds, budget)
    free_buffer(budget, &worker.expansion.buffer)
    free_buffer(budget, &worker.table.buckets)
    free_pool(&worker.pool)


cdef inline int progress(uint64_t unmoved, uint64_t home) noexcept nogil:
    """Cards home plus cards moved, up to a constant. Only a card coming back lowers it."""
    return 52 + popcount(home) - popcount(unmoved)


cdef inline uint64_t talon_of(const Layout* layout, uint64_t key) noexcept nogil:
    return key & ~home_of_key(key) & layout.talon


cdef inline uint64_t winning_key(const Layout* layout) noexcept nogil:
    return layout.kings | layout.absent & 0xF


cdef inline void outline_links(Worker* worker, const Link* last, Outline* outline) noexcept nogil:
    """Follow the links back to the start, then take the same successors again. The limit must be the same."""
    cdef Expansion* at = &worker.expansion
    cdef Buffer buffer = Buffer(NULL, 0)
    cdef Successor chosen
    cdef size_t count = 0
    # Every step costs a move, and the start has a link too.
    if not reserve(at.budget, &buffer, (last.cost + 1) * sizeof(uint16_t)):
        return
    cdef uint16_t* ordinals = <uint16_t*>buffer.data
    while last.origin:
        ordinals[count] = last.ordinal
        count += 1
        last = <const Link*><size_t>last.origin
    begin_outline(outline, at.layout, at.budget)
    expand_start(at)
    chosen = successors(at)[0]
    outline_homecoming(outline, home_of_key(chosen.record.key))
    while count:
        count -= 1
        expand(at, &chosen.record, CARDS)
        chosen = successors(at)[ordinals[count]]
        outline_step(outline, chosen.step, chosen.step >> <int>STEP_TOP, home_of_key(chosen.record.key))
    free_buffer(at.budget, &buffer)
