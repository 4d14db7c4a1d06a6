"""The general engine: one loop over the waiting states, run in stages.

To use it from Cython, zero an `Engine`, and call `begin_search`, `run_search` and at last `free_engine`.
"""

from libc.stdint cimport int64_t, uint32_t

from klondike._core.general.bound cimport cards_to_free, make_bounds, moves_needed, trouble
from klondike._core.general.engine cimport (
    ENDED, FIRST_WIN, REFUTE, SHORTER_WIN, SHORTEST_WIN, Engine, Stage, apply_step, free_line, merge_waste,
    step_cost, step_in_key, trace, trace_farthest,
)
from klondike._core.general.key cimport Key, make_layout, set_place, unpack_key
from klondike._core.general.relaxed cimport Window, lift_heads, list_relaxed_moves, next_window, relax
from klondike._core.general.steps cimport Steps, list_steps
from klondike._core.general.store cimport (
    NO_NODE, Node, Store, add_node, clear_store, find_node, hash_key, node_at, read_key, shrink_store,
    take_next,
)
from klondike._core.general.switches cimport (
    OFF_BOUND, OFF_HEAD_START, OFF_MERGE_ARRANGEMENTS, OFF_MERGE_WASTES, OFF_PARTIAL_RUNS, OFF_RELAXED,
    OFF_STAGES, OFF_STEPS,
)
from klondike._core.shared.board cimport MAX_CARDS, UNLIMITED, Board, Move, board_is_won, cards_home
from klondike._core.shared.contract cimport (
    IMPOSSIBLE, MINIMAL, MODE_ANY, MODE_FAST, NOT_STOPPED, SOLVED, STOP_ALLOCATION, STOP_STATES, UNKNOWN,
    Stop,
)


cdef enum:
    FIRST_STATES_A_CARD = 200
    ALLOWANCE_GROWTH = 8
    WINDOWS_AN_ALLOWANCE = 16
    BEAM_STATES_A_CARD = 1000
    KEPT_CHUNKS = 16  # About 150 KB, so that a run of easy deals allocates nothing.


cdef inline void halt(Engine* engine, Stop stop) noexcept nogil:
    engine.stop, engine.stage = stop, ENDED


cdef inline void keep(
    Engine* engine, const Key* key, uint32_t hash, uint32_t parent, uint32_t cost, int layer, uint32_t score
) noexcept nogil:
    cdef Stop stop = STOP_STATES
    if not 0 < engine.max_states <= engine.states:
        stop = add_node(&engine.store, key, hash, parent, cost, layer, score)
    if stop == NOT_STOPPED:
        engine.states += 1
    else:
        halt(engine, stop)


cdef inline void offer_relaxed(Engine* engine, Key* key) noexcept nogil:
    cdef int face_down = lift_heads(&engine.layout, engine.window, key)
    cdef uint32_t hash = hash_key(&engine.store, key)
    if find_node(&engine.store, key, hash) == NULL:
        keep(engine, key, hash, NO_NODE, 0, 0, face_down)


cdef inline void offer(
    Engine* engine, const Board* board, const Key* key, uint32_t hash, uint32_t parent, uint32_t cost
) noexcept nogil:
    """Store a new state, unless it cannot beat the best win."""
    cdef int layer = 0
    cdef uint32_t score = cost
    if engine.stage == FIRST_WIN:
        score = trouble(&engine.bounds, &engine.layout.start, board)
    elif not engine.off & OFF_BOUND:
        score += moves_needed(&engine.bounds, &engine.layout, board)
    if 0 <= engine.length <= score:
        return
    if engine.stage != SHORTEST_WIN:
        layer = cards_to_free(&engine.layout.start) - cards_to_free(board) + cards_home(board)
    keep(engine, key, hash, parent, cost, layer, score)


cdef inline int64_t states_allowed(const Engine* engine, Stage stage) noexcept nogil:
    """How many states a stage may store before it gives way, or 0 if it never does."""
    if stage == FIRST_WIN and not engine.off & OFF_RELAXED:
        return engine.allowance
    if stage == REFUTE:
        return engine.allowance // WINDOWS_AN_ALLOWANCE
    if stage == SHORTER_WIN:
        return BEAM_STATES_A_CARD * engine.layout.start.ranks * engine.layout.start.suits
    return 0


cdef inline void begin_stage(Engine* engine, Stage stage) noexcept nogil:
    cdef const Board* start = &engine.layout.start
    cdef int layers = 1
    if stage == FIRST_WIN or stage == SHORTER_WIN:
        layers += cards_to_free(start) + start.ranks * start.suits
    # Where costs do not count, it never matters which parent a card lies on: while one of them is bare,
    # runs can be moved about until any other is, and while none is, no choice arises.
    cdef bint merge_arrangements = (
        stage != SHORTEST_WIN and not engine.off & (OFF_PARTIAL_RUNS | OFF_MERGE_ARRANGEMENTS)
    )
    engine.merge_wastes = (
        stage == FIRST_WIN and start.recycles == UNLIMITED and not engine.off & OFF_MERGE_WASTES
    )
    engine.stage, engine.stage_limit = stage, states_allowed(engine, stage)
    engine.farthest = NO_NODE
    cdef Stop stop = clear_store(&engine.store, engine.layout.key_words, layers, merge_arrangements)
    if stop != NOT_STOPPED:
        halt(engine, stop)
        return
    cdef Key key = engine.start_key
    if stage == REFUTE:
        relax(&engine.layout, engine.window, &key)
        offer_relaxed(engine, &key)
    else:
        merge_waste(engine, &key, start.talon_size)
        offer(engine, start, &key, hash_key(&engine.store, &key), NO_NODE, 0)


cdef inline void leave_window(Engine* engine, bint was_won) noexcept nogil:
    if next_window(&engine.window, engine.layout.start.ranks, was_won):
        begin_stage(engine, REFUTE)
    else:
        engine.window = Window(0, 0, 0)
        engine.allowance *= ALLOWANCE_GROWTH
        begin_stage(engine, FIRST_WIN)


cdef inline void end_stage(Engine* engine) noexcept nogil:
    if engine.length < 0:
        engine.status, engine.lower_bound, engine.stage = IMPOSSIBLE, 0, ENDED
    elif engine.stage == SHORTEST_WIN or (engine.mode != MODE_ANY and engine.length == engine.lower_bound):
        engine.status, engine.lower_bound, engine.stage = MINIMAL, engine.length, ENDED
    elif engine.stage == FIRST_WIN and engine.mode != MODE_ANY:
        begin_stage(engine, SHORTER_WIN)
    elif engine.stage == SHORTER_WIN and engine.mode != MODE_FAST:
        begin_stage(engine, SHORTEST_WIN)
    else:
        engine.stage = ENDED


cdef inline void give_way(Engine* engine) noexcept nogil:
    if engine.stage == FIRST_WIN:
        trace_farthest(engine)
        begin_stage(engine, REFUTE)
    elif engine.stage == REFUTE:
        leave_window(engine, False)
    else:
        end_stage(engine)


cdef inline void record_win(Engine* engine, uint32_t index) noexcept nogil:
    cdef int64_t length = trace(engine, index)
    if length < 0:
        halt(engine, STOP_ALLOCATION)
        return
    engine.status, engine.length = SOLVED, length
    if engine.stage != SHORTER_WIN:
        end_stage(engine)


cdef inline void expand(Engine* engine, uint32_t index) noexcept nogil:
    cdef Store* store = &engine.store
    cdef Board board, after
    cdef Key key, following
    cdef Steps steps
    cdef Node* known
    cdef uint32_t hash, cost, paid = node_at(store, index).cost
    cdef int i
    read_key(store, node_at(store, index), &key)
    unpack_key(&engine.layout, &key, &board)
    if board_is_won(&board):
        record_win(engine, index)
        return
    if cards_home(&board) > engine.most_home:
        engine.farthest, engine.most_home = index, cards_home(&board)

    list_steps(&steps, &engine.layout, &board, engine.off, store.merge_arrangements, engine.merge_wastes)
    for i in range(steps.count):
        following = key
        step_in_key(engine, &board, steps.steps[i], &following)
        cost = 0 if engine.stage == FIRST_WIN else paid + step_cost(steps.steps[i])
        hash = hash_key(store, &following)
        known = find_node(store, &following, hash)
        if known != NULL:
            if known.cost <= cost:
                continue
            known.superseded = True
        after = board
        apply_step(&after, steps.steps[i])
        offer(engine, &after, &following, hash, index, cost)
        if engine.stage == ENDED:
            return


cdef inline void expand_relaxed(Engine* engine, uint32_t index) noexcept nogil:
    cdef Move moves[2 * MAX_CARDS]
    cdef Key key, following
    cdef int i
    read_key(&engine.store, node_at(&engine.store, index), &key)
    for i in range(list_relaxed_moves(&engine.layout, engine.window, &key, moves)):
        following = key
        set_place(&following, moves[i].card, moves[i].target)
        offer_relaxed(engine, &following)
        if engine.stage == ENDED:
            return


cdef inline void visit_next(Engine* engine) noexcept nogil:
    cdef uint32_t score
    cdef uint32_t index = take_next(&engine.store, &score)
    if engine.stage == SHORTEST_WIN:
        # Some shortest win passes through a waiting node, and none of those scores less.
        engine.lower_bound = max(engine.lower_bound, <int64_t>score)
    if engine.stage == REFUTE and score == 0:
        leave_window(engine, True)
    elif engine.stage == REFUTE:
        expand_relaxed(engine, index)
    elif not node_at(&engine.store, index).superseded and not 0 <= engine.length <= score:
        expand(engine, index)


cdef inline void begin_search(
    Engine* engine, const Board* start, int mode, int64_t max_states, int64_t memory_limit, int off
) noexcept nogil:
    """A limit of 0 is none."""
    free_line(engine)
    shrink_store(&engine.store, 0 if 0 < memory_limit < 4 * engine.store.budget.used else KEPT_CHUNKS)
    engine.store.budget.limit = memory_limit
    engine.mode, engine.max_states, engine.off = mode, max_states, off
    engine.status, engine.stop, engine.length, engine.states = UNKNOWN, NOT_STOPPED, -1, 0
    engine.most_home = cards_home(start)
    make_layout(&engine.layout, start, &engine.start_key)
    make_bounds(&engine.bounds, &engine.layout)
    engine.lower_bound = 0 if off & OFF_BOUND else moves_needed(&engine.bounds, &engine.layout, start)
    engine.allowance, engine.window = FIRST_STATES_A_CARD * start.ranks * start.suits, Window(0, 0, 0)
    if off & (OFF_STAGES | OFF_STEPS):
        begin_stage(engine, SHORTEST_WIN)
    else:
        begin_stage(engine, REFUTE if off & OFF_HEAD_START else FIRST_WIN)


cdef inline bint run_search(Engine* engine, int64_t nodes) noexcept nogil:
    """Take up to so many waiting nodes, and say whether the search has ended."""
    while nodes > 0 and engine.stage != ENDED:
        nodes -= 1
        if engine.store.waiting == 0:
            end_stage(engine)
        elif 0 < engine.stage_limit < <int64_t>engine.store.node_count:
            give_way(engine)
        else:
            visit_next(engine)
    return engine.stage == ENDED
