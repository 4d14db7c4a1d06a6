"""Beam search for a short win, unproved: advance a level of progress at a time, and keep the best states.

A state's *rank* is the beam's evaluation of it, of which less is better: see ranking.pxd.

An unguided beam can lose every winning line to a dead end that looks cheap. There are two remedies. A beam
may be *guided* by the order in which the best win so far played its talon cards: a state's talon then holds
at most `drift` cards that the win had played when its own talon was that size. And a beam may *look ahead*:
it then pays for the planning graph, which drops some candidates and adds to the rank of others.
"""

from libc.stdint cimport int64_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcpy, memset

from klondike._core.shared.platform cimport bit, popcount, spread
from klondike._core.tuned.cardsets cimport CARDS
from klondike._core.tuned.lanes cimport LANES, MOST_LANES, Kernel, numbers_from, store
from klondike._core.tuned.layout cimport MAX_TALON, Layout
from klondike._core.tuned.line cimport Outline
from klondike._core.tuned.shortest.batch cimport BATCH_SIZE, Batch
from klondike._core.tuned.shortest.expansion cimport expand
from klondike._core.tuned.shortest.heuristic.planning_graph cimport StateBlock, add_to_block, find_extra_moves
from klondike._core.tuned.shortest.options cimport RETURNS
from klondike._core.tuned.shortest.pool cimport (
    Block, List, append, first_item, give_back, item_count, seal, take_blocks,
)
from klondike._core.tuned.shortest.ranking cimport (
    FOR_AN_EXTRA_MOVE, FOR_THE_SAME_PILES, FOR_THE_SAME_TALON, MOST_ALIKE, Depths, depths_in, rank_states,
)
from klondike._core.tuned.shortest.state cimport (
    ORIGIN_BITS, State, StateLanes, States, estimate_of, is_won, load_states, make_room, unmoved_of,
)
from klondike._core.tuned.shortest.table cimport (
    Table, clear_table, dequeue, enqueue, has_waiting_states, insert_new_states,
)
from klondike._core.tuned.shortest.worker cimport Worker, add_parent, start_within
from klondike._core.tuned.step cimport STEP_CARD


cdef enum:
    WIDEST_BEAM = 1 << 15  # Opening a level is one piece of work, and takes some 20 ms at this width.
    ANY_DRIFT = MAX_TALON  # This drift makes a beam unguided.
    LEVELS = 256  # That is twice the most progress, as a step that makes none still goes to the next level.
    RANKS = 512
    ALIKE_BITS = 14


cdef enum:
    # Fitted by benchmarks/refit.py.
    SURPLUS = 4  # So many candidates are kept for each place in the beam, since many dominate each other.
    HEADROOM = 2  # In a narrow beam, no step may pass a crowded level's worst estimate by more moves.
    NARROW = 400


cdef struct Level:
    List candidates  # Each is a State whose priority is its rank, less `base`.
    int count, base
    int worst_rank  # Enough better candidates have come that those of this rank or worse need not be kept.
    int recount_at


cdef struct Beam:
    int width, drift, limit
    bint looks_ahead
    uint64_t guide[<int>MAX_TALON + 1]  # The best win's talon, by its size.
    Depths depths
    int level
    int left  # This level may still expand so many states,
    int worst_estimate  # and this is the highest estimate of those that it has.
    uint8_t alike[2][1 << <int>ALIKE_BITS]  # The level's states, counted by talon and by locked cards.
    int alike_bits
    Level levels[<int>LEVELS]
    bint crowded  # Some level had no room for all its states.
    bint won
    State win


cdef inline void recount(const Beam* beam, Level* level) noexcept nogil:
    """Lower the level's worst rank as far as its candidates allow."""
    cdef int counts[<int>RANKS]
    cdef Block* block = seal(&level.candidates)
    cdef int i, total = 0
    memset(counts, 0, sizeof(counts))
    while block != NULL:
        for i in range(<int>item_count(block, sizeof(State))):
            counts[<uint32_t>(<State*>first_item(block))[i].links] += 1
        block = block.next
    for i in range(level.worst_rank):
        total += counts[i]
        if total >= SURPLUS * beam.width:
            level.worst_rank = i
            break
    level.recount_at = level.count + SURPLUS * beam.width


cdef inline void add_candidate(Beam* beam, Worker* worker, const State* state, int rank) noexcept nogil:
    cdef int number = max(beam.level + 1, <int><uint32_t>state.links)
    cdef State* candidate
    if number >= LEVELS:
        return
    cdef Level* level = &beam.levels[number]
    if level.count == 0:
        level.base = rank - RANKS // 2
    rank = max(0, min(rank - level.base, RANKS - 1))
    if rank >= level.worst_rank:
        return
    candidate = <State*>append(&worker.pool, &level.candidates, sizeof(State))
    if candidate != NULL:
        memcpy(candidate, state, sizeof(State))
        candidate.links = state.links & ORIGIN_BITS | rank
        level.count += 1
        if level.count == level.recount_at:
            recount(beam, level)


cdef inline Kernel add_candidates(Beam* beam, Worker* worker) noexcept nogil:
    """Move the worker's successors to their levels."""
    cdef const Layout* layout = worker.batch.layout
    cdef uint64_t ranks[<int>BATCH_SIZE + <int>MOST_LANES]
    cdef States* successors = &worker.successors
    cdef const State* state
    cdef StateLanes states
    cdef size_t i, count, first = 0
    while first < successors.count:
        i, count = 0, min(successors.count - first, <size_t>BATCH_SIZE)
        while i < count:
            states = load_states(layout, successors.rows + first, numbers_from(i, count))
            store(&ranks[i], rank_states(&worker.batch, &beam.depths, &states))
            i += LANES
        for i in range(count):
            state = successors.rows + first + i
            if not is_won(layout, state):
                add_candidate(beam, worker, state, <int>ranks[i])
            elif not beam.won or estimate_of(state) < estimate_of(&beam.win):
                beam.won, beam.win = True, state[0]
                if layout.optional:  # A target can be won at many levels, and later wins must be shorter.
                    worker.batch.limit = beam.limit = estimate_of(state) - 1
        first += count
    successors.count = 0


cdef inline void begin_beam(
    Beam* beam, Worker* worker, int width, int limit, int drift, bint looks_ahead, const Outline* best
) noexcept nogil:
    cdef uint64_t talon = best.layout.talon
    cdef size_t i
    start_within(worker, limit, False)
    beam.width, beam.drift, beam.limit = width, drift, worker.batch.limit
    beam.looks_ahead, beam.depths = looks_ahead, depths_in(best.layout)
    beam.level = beam.left = 0
    beam.won = beam.crowded = False
    for i in range(best.count):
        beam.guide[popcount(talon)] = talon
        talon &= ~bit(best.moves.data[i] & STEP_CARD)
    for i in range(<size_t>popcount(talon) + 1):
        beam.guide[i] = talon
    for i in range(<size_t>LEVELS):
        beam.levels[i] = Level(List(NULL, NULL), 0, 0, RANKS, SURPLUS * width)
    add_candidates(beam, worker)


cdef inline bint is_crowded(const Beam* beam) noexcept nogil:
    return beam.levels[beam.level].count > beam.width


cdef inline void look_ahead(const Batch* batch, States* candidates) noexcept nogil:
    """The candidates start at number 1."""
    cdef State* rows = candidates.rows
    cdef StateBlock block
    cdef size_t i, number, kept = 1
    block.count = 0
    for number in range(1, candidates.count):
        if add_to_block(&block, number, True, number + 1 == candidates.count):
            find_extra_moves(batch, rows, &block)
            for i in range(block.count):
                rows[kept] = rows[block.numbers[i]]
                rows[kept].links += FOR_AN_EXTRA_MOVE * block.extra[i]
                kept += estimate_of(rows + kept) + <int>block.extra[i] <= batch.limit
            block.count = 0
    candidates.count = kept


cdef inline void open_level(Beam* beam, Worker* worker) noexcept nogil:
    """Move the level's best candidates to the table, which drops the dominated ones and queues the rest."""
    cdef Level* level = &beam.levels[beam.level]
    cdef Table* table = &worker.table
    cdef const State* candidate
    cdef State* row
    cdef Block* block
    cdef size_t i
    cdef int room = SURPLUS * beam.width
    beam.crowded |= is_crowded(beam)
    if level.count > room:
        recount(beam, level)
    if not clear_table(table, 2 * min(level.count, room)):
        return
    if not make_room(table.budget, &table.states, level.count):
        return
    block, row = take_blocks(&level.candidates), table.states.rows + table.states.count
    while block != NULL:
        for i in range(item_count(block, sizeof(State))):
            candidate = <State*>first_item(block) + i
            memcpy(row, candidate, sizeof(State))
            row += <int><uint32_t>candidate.links <= level.worst_rank
        block = give_back(&worker.pool, block)
    table.states.count = row - table.states.rows
    if beam.looks_ahead and is_crowded(beam):
        look_ahead(&worker.batch, &table.states)
    insert_new_states(table, &worker.batch)
    beam.left, beam.worst_estimate, beam.alike_bits = beam.width, 0, min(table.bits, <int>ALIKE_BITS)
    memset(beam.alike[0], 0, 1 << beam.alike_bits)
    memset(beam.alike[1], 0, 1 << beam.alike_bits)


cdef inline uint32_t next_in_beam(Beam* beam, Worker* worker) noexcept nogil:
    """Take the level's best state, or return 0. For diversity, each is first queued again at a worse rank,
    by how many better states share its talon or its locked cards."""
    cdef const Layout* layout = worker.batch.layout
    cdef Table* table = &worker.table
    cdef uint8_t* same_talon
    cdef uint8_t* same_piles
    cdef State* state
    cdef uint32_t number = 0
    cdef int delay
    while has_waiting_states(table):
        if not dequeue(table, &number, 1):
            continue
        state = table.states.rows + number
        if not state.wanted:  # `add_parent` sets this anew, so it can mark the states that were queued again.
            return number
        same_talon = &beam.alike[0][spread(unmoved_of(state) & layout.talon, beam.alike_bits)]
        same_piles = &beam.alike[1][spread(unmoved_of(state) & layout.locked, beam.alike_bits)]
        delay = FOR_THE_SAME_TALON * same_talon[0] + FOR_THE_SAME_PILES * same_piles[0]
        same_talon[0] += same_talon[0] < MOST_ALIKE
        same_piles[0] += same_piles[0] < MOST_ALIKE
        if delay == 0:
            return number
        state.wanted = 0
        enqueue(table, number, table.first + delay)
    return 0


cdef inline uint64_t cards_to_try(const Beam* beam, uint64_t talon) noexcept nogil:
    """Keep to the guide. Coming back seldom helps, so a crowded level leaves that to its best states."""
    cdef uint64_t cards = CARDS, guide = beam.guide[max(0, popcount(talon) - 1)]
    if popcount(talon & ~guide) > beam.drift:
        cards ^= talon & guide
    if is_crowded(beam) and beam.left < beam.width - beam.width // 8 - 1:
        cards ^= RETURNS
    return cards


cdef inline void take_up(Beam* beam, Worker* worker, uint32_t number) noexcept nogil:
    cdef const State* state = worker.table.states.rows + number
    beam.left, beam.worst_estimate = beam.left - 1, max(beam.worst_estimate, estimate_of(state))
    add_parent(worker, number, cards_to_try(beam, unmoved_of(state) & worker.batch.layout.talon))


cdef inline void advance_batch(Beam* beam, Worker* worker) noexcept nogil:
    """A narrow beam lowers the limit, which spares the steps that it would not keep.

    But that may bar an early turn of the waste that pays later, so the wider beams do without it.
    """
    if is_crowded(beam) and beam.width < NARROW:
        worker.batch.limit = min(beam.limit, beam.worst_estimate + HEADROOM)
    expand(&worker.batch, worker.table.states.rows)
    worker.batch.limit = beam.limit
    add_candidates(beam, worker)


cdef inline bint run_beam(Beam* beam, Worker* worker, int64_t quota) noexcept nogil:
    """Expand at most `quota` states, and say whether the beam has ended."""
    cdef uint32_t number
    while worker.states < quota and not worker.pool.budget.failure:
        number = next_in_beam(beam, worker) if beam.left else 0
        if number:
            worker.states += 1
            take_up(beam, worker, number)
        if worker.batch.count == BATCH_SIZE or not number:
            advance_batch(beam, worker)
        if not number:
            beam.level += 1
            while beam.level < LEVELS and beam.levels[beam.level].count == 0:
                beam.level += 1
            if beam.level >= LEVELS:
                return True
            open_level(beam, worker)
    return False
