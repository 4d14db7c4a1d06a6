"""What one thread needs for any of the costed searches."""

from libc.stdint cimport int64_t, uint64_t

from klondike._core.shared.board cimport UNLIMITED
from klondike._core.shared.memory cimport Budget, Buffer, free_buffer, reserve
from klondike._core.tuned.cardsets cimport CARDS
from klondike._core.tuned.layout cimport Layout, uses
from klondike._core.tuned.line cimport Outline, begin_outline, outline_homecoming, outline_step
from klondike._core.tuned.shortest.batch cimport Batch, add_parent, successor, successor_count
from klondike._core.tuned.shortest.bounds cimport begin_bounds, free_bounds
from klondike._core.tuned.shortest.expansion cimport expand, expand_start
from klondike._core.tuned.shortest.options cimport roles_in
from klondike._core.tuned.shortest.records cimport Pool, Record, free_pool
from klondike._core.tuned.shortest.state cimport State, complete
from klondike._core.tuned.shortest.table cimport Table
from klondike._core.tuned.shortest.talon_costs cimport begin_talon_costs, free_talon_costs
from klondike._core.tuned.step cimport STEP_TOP
from klondike._core.tuned.switches cimport DOMINANCE, SAFE_TALON


cdef struct Worker:
    Batch batch
    Pool pool
    Table table
    int64_t states  # Stored since its owner last collected the count.


cdef inline void begin_worker(Worker* worker, const Layout* layout, Budget* budget) noexcept nogil:
    """`worker` is zeroed memory."""
    worker.batch.layout, worker.batch.budget, worker.pool.budget = layout, budget, budget
    worker.table.costs, worker.table.pool = &worker.batch.costs, &worker.pool
    if layout.board.draw == 1 and uses(layout, SAFE_TALON):
        worker.batch.taken_at_once = layout.talon
    worker.batch.roles = roles_in(layout)
    begin_bounds(&worker.batch.bounds, layout, budget)
    begin_talon_costs(&worker.batch.costs, layout, budget)
    worker.table.span, worker.table.uses_dominance = worker.batch.costs.span, uses(layout, DOMINANCE)
    worker.table.only_costs_count = uses(layout, DOMINANCE) and layout.board.recycles == UNLIMITED


cdef inline void free_worker(Worker* worker) noexcept nogil:
    cdef Budget* budget = worker.pool.budget
    free_bounds(&worker.batch.bounds, budget)
    free_talon_costs(&worker.batch.costs, budget)
    free_buffer(budget, &worker.batch.same_talon.buffer)
    free_buffer(budget, &worker.batch.less_talon.buffer)
    free_buffer(budget, &worker.table.buckets)
    free_pool(&worker.pool)


cdef inline uint64_t winning_key(const Layout* layout) noexcept nogil:
    return layout.kings | layout.absent & 0xF


cdef inline const State* step_to(Batch* batch, const Record* wanted) noexcept nogil:
    """The successor of the record's parent that it was made from; NULL only if memory was refused."""
    cdef State parent
    cdef const Record* record
    cdef int i
    if wanted.link.origin == 0:
        expand_start(batch, batch.limit)
    else:
        parent.record = (<const Record*><size_t>wanted.link.origin)[0]
        complete(&batch.bounds, &parent)
        add_parent(batch, &parent, CARDS)
        expand(batch, False)
    for i in range(successor_count(batch)):
        record = &successor(batch, i).record
        if (
            record.key == wanted.key and record.forbidden == wanted.forbidden
            and record.link.cost == wanted.link.cost
            and record.link.waste == wanted.link.waste and record.link.recycles == wanted.link.recycles
        ):
            return successor(batch, i)
    return NULL


cdef inline void outline_links(Worker* worker, const Record* last, Outline* outline) noexcept nogil:
    """Follow the links back to the start, and then find each step again. The limit must be the same."""
    cdef Batch* batch = &worker.batch
    cdef Buffer buffer = Buffer(NULL, 0)
    cdef const State* state
    cdef size_t count = 0
    # Every step costs a move, and the start has a record too.
    if not reserve(batch.budget, &buffer, (last.link.cost + 1) * sizeof(Record*)):
        return
    cdef const Record** records = <const Record**>buffer.data
    while last != NULL:
        records[count] = last
        count += 1
        last = <const Record*><size_t>last.link.origin
    begin_outline(outline, batch.layout, batch.budget)
    while count:
        count -= 1
        state = step_to(batch, records[count])
        if state == NULL:
            break
        if state.step:
            outline_step(outline, state.step, state.step >> <int>STEP_TOP, state.home)
        else:
            outline_homecoming(outline, state.home)
    free_buffer(batch.budget, &buffer)
