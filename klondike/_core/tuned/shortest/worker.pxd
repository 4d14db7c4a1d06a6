"""The context of one thread, which serves each of the searches in turn, and its trail of parent pointers."""

from libc.stdint cimport int64_t, uint32_t, uint64_t

from klondike._core.shared.memory cimport Budget, Buffer, free_buffer, reserve
from klondike._core.tuned.cardsets cimport CARDS, home_of_key
from klondike._core.tuned.layout cimport Layout
from klondike._core.tuned.line cimport Outline, begin_outline, outline_homecoming, outline_step
from klondike._core.tuned.shortest.batch cimport Batch, begin_batch, free_batch
from klondike._core.tuned.shortest.expansion cimport append_start
from klondike._core.tuned.shortest.pool cimport Pool, free_pool
from klondike._core.tuned.shortest.state cimport HIGHEST_LIMIT, ORIGIN, State, States, free_states
from klondike._core.tuned.shortest.table cimport Table, free_table
from klondike._core.tuned.step cimport STEP_TOP


cdef struct Footprint:
    # What the trail keeps of a state that a beam or A* has expanded.
    uint64_t key, step
    uint32_t origin  # The parent's number in the trail, which counts from 1; or 0 for the start.


cdef struct Worker:
    Batch batch
    Table table
    States successors  # Those that do not go straight into the table.
    Pool pool
    Buffer trail
    size_t trail_length
    int64_t states  # Expanded since the worker's owner last collected the count.


cdef inline void begin_worker(Worker* worker, const Layout* layout, Budget* budget) noexcept nogil:
    """`worker` is zeroed memory."""
    worker.pool.budget = worker.table.budget = budget
    begin_batch(&worker.batch, layout, budget)


cdef inline void free_worker(Worker* worker) noexcept nogil:
    cdef Budget* budget = worker.pool.budget
    free_batch(&worker.batch, budget)
    free_table(&worker.table, budget)
    free_states(budget, &worker.successors)
    free_buffer(budget, &worker.trail)
    free_pool(&worker.pool)


cdef inline void set_search(Worker* worker, int limit, bint in_sweep) noexcept nogil:
    """Make the worker ready for a sweep, or for a search that keeps a trail."""
    cdef Batch* batch = &worker.batch
    batch.limit, batch.in_sweep = min(limit, <int>HIGHEST_LIMIT), in_sweep
    batch.same_talon = &worker.table.states if in_sweep else &worker.successors
    batch.less_talon = &worker.successors
    batch.count = worker.successors.count = worker.trail_length = 0


cdef inline const State* start_within(Worker* worker, int limit, bint in_sweep) noexcept nogil:
    """Set a search up, with the start as the only successor. Return it, or NULL if it is past the limit."""
    set_search(worker, limit, in_sweep)
    append_start(&worker.batch, &worker.successors)
    return worker.successors.rows if worker.successors.count else NULL


cdef inline Footprint* footprint(const Worker* worker, size_t number) noexcept nogil:
    return <Footprint*>worker.trail.data + (number - 1)


cdef inline size_t extend_trail(Worker* worker, const State* state) noexcept nogil:
    """Return the state's number in the trail, or 0 if memory is refused."""
    if not reserve(worker.pool.budget, &worker.trail, (worker.trail_length + 1) * sizeof(Footprint)):
        return 0
    worker.trail_length += 1
    footprint(worker, worker.trail_length)[0] = Footprint(state.key, state.entry, state.links >> <int>ORIGIN)
    return worker.trail_length


cdef inline void add_parent(Worker* worker, uint32_t number, uint64_t to_try) noexcept nogil:
    """Add a state of the table to the batch and to the trail. Its successors inherit its place there."""
    cdef State* state = worker.table.states.rows + number
    state.links = <uint32_t>state.links | <uint64_t>extend_trail(worker, state) << <int>ORIGIN
    state.wanted, state.entry = CARDS, to_try
    worker.batch.parents[worker.batch.count] = number
    worker.batch.count += 1


cdef inline void outline_trail(Worker* worker, const State* last, Outline* outline) noexcept nogil:
    """Write out the path to a state. This reverses the path's links, and so spoils the trail."""
    cdef uint32_t later = 0, number = extend_trail(worker, last)
    cdef Footprint* at
    while number:
        at = footprint(worker, number)
        at.origin, later, number = later, number, at.origin
    begin_outline(outline, worker.batch.layout, worker.batch.budget)
    while later:
        at = footprint(worker, later)
        if at.step:
            outline_step(outline, at.step, at.step >> <int>STEP_TOP, home_of_key(at.key))
        else:
            outline_homecoming(outline, home_of_key(at.key))
        later = at.origin
