"""What the general engine knows during a search, and how it turns a chain of nodes into moves."""

from libc.stdint cimport int64_t, uint32_t

from klondike._core.general.bound cimport Bounds
from klondike._core.general.key cimport IN_TALON, Key, Layout, move_in_key, place_of
from klondike._core.general.relaxed cimport Window
from klondike._core.general.steps cimport Step, Steps, list_steps
from klondike._core.general.store cimport NO_NODE, Node, Store, has_key, node_at, read_key, shrink_store
from klondike._core.general.switches cimport OFF_SAFE
from klondike._core.shared.board cimport DRAW, NO_CARD, RECYCLE, TURN, Board, Move, apply_move
from klondike._core.shared.contract cimport Status, Stop
from klondike._core.shared.platform cimport system_allocate, system_free


cdef enum Stage:
    ENDED = 0
    FIRST_WIN = 1  # No costs. It ends with a win or a proof that there is none.
    REFUTE = 2  # Relaxed games, which take turns with FIRST_WIN on growing allowances.
    SHORTER_WIN = 3  # A widening beam on cost plus bound, which proves nothing.
    SHORTEST_WIN = 4  # A*.


cdef struct Engine:
    # The best so far. Without a win, `line` is up to date only after `trace_farthest`.
    Status status
    Stop stop
    int64_t length, lower_bound, states
    Move* line
    int64_t line_size

    int mode, off
    int64_t max_states, stage_limit
    int64_t allowance  # The states that this round of FIRST_WIN may store.
    Stage stage
    Window window
    bint merge_wastes
    uint32_t farthest  # The expanded node with most cards home, until it is traced.
    int most_home
    Key start_key
    Layout layout
    Bounds bounds
    Store store


cdef inline void free_line(Engine* engine) noexcept nogil:
    if engine.line != NULL:
        system_free(engine.line, engine.line_size * sizeof(Move))
    engine.line, engine.line_size = NULL, 0


cdef inline void free_memory(Engine* engine) noexcept nogil:
    free_line(engine)
    shrink_store(&engine.store, 0)


cdef inline void merge_waste(const Engine* engine, Key* key, int talon_size) noexcept nogil:
    """With passes unlimited, a waste that a fresh pass comes to reaches the same cards as an empty one."""
    if engine.merge_wastes and (key.waste == talon_size or key.waste % engine.layout.start.draw == 0):
        key.waste = 0


cdef inline void step_in_key(const Engine* engine, const Board* board, Step step, Key* key) noexcept nogil:
    cdef bint from_talon = step.move.card != TURN and place_of(key, step.move.card) == IN_TALON
    key.waste, key.recycles = step.waste - (from_talon and not board.deck_in_hand), step.recycles
    merge_waste(engine, key, board.talon_size - from_talon)
    if step.uncover.card != NO_CARD:
        move_in_key(&engine.layout, board, step.uncover, key)
    if step.move.card != TURN:
        move_in_key(&engine.layout, board, step.move, key)


cdef inline int step_cost(Step step) noexcept nogil:
    return step.draws + (step.uncover.card != NO_CARD) + (step.move.card != TURN)


cdef inline void apply_step(Board* board, Step step) noexcept nogil:
    board.waste, board.recycles = step.waste, step.recycles
    if step.uncover.card != NO_CARD:
        apply_move(board, step.uncover)
    if step.move.card != TURN:
        apply_move(board, step.move)


cdef inline int64_t spell_move(Board* board, Move move, Move* line, int64_t size) noexcept nogil:
    apply_move(board, move)
    if line != NULL:
        line[size] = move
    return size + 1


cdef inline int64_t spell_step(Board* board, Step step, Move* line, int64_t size) noexcept nogil:
    """Play a step move by move, add those to `line` unless it is NULL, and return the new size."""
    cdef int _
    for _ in range(step.draws if step.move.card != TURN else 0):
        if board.waste == board.talon_size:
            size = spell_move(board, Move(TURN, RECYCLE), line, size)
        size = spell_move(board, Move(TURN, DRAW), line, size)
    if step.uncover.card != NO_CARD:
        size = spell_move(board, step.uncover, line, size)
    return spell_move(board, step.move, line, size)


cdef inline int64_t replay(Engine* engine, uint32_t index, Move* line, int64_t* length) noexcept nogil:
    """Follow the forward links from the first node on the real board, and return the number of moves.

    Nodes hold no moves, since their piles have no order: each step is found again by the key it leads to.
    """
    cdef Board board = engine.layout.start
    cdef Key key, following
    cdef Steps steps
    cdef Node* node = node_at(&engine.store, index)
    cdef int64_t size = 0
    cdef int i
    length[0] = 0
    while node.next_waiting != NO_NODE:
        read_key(&engine.store, node, &key)
        node = node_at(&engine.store, node.next_waiting)
        list_steps(&steps, &engine.layout, &board, engine.off | OFF_SAFE, False, False)
        for i in range(steps.count):
            following = key
            step_in_key(engine, &board, steps.steps[i], &following)
            if has_key(&engine.store, node, &following, False):
                length[0] += step_cost(steps.steps[i])
                size = spell_step(&board, steps.steps[i], line, size)
                break
    return size


cdef inline int64_t trace(Engine* engine, uint32_t index) noexcept nogil:
    """Make the way to an expanded node the engine's line. Return its length, or -1 if memory is refused."""
    cdef uint32_t first = NO_NODE
    cdef int64_t length
    while index != NO_NODE:
        node_at(&engine.store, index).next_waiting = first
        first, index = index, node_at(&engine.store, index).parent
    cdef int64_t size = replay(engine, first, NULL, &length)
    cdef Move* line = <Move*>system_allocate(size * sizeof(Move))
    if line == NULL:
        return -1
    replay(engine, first, line, &length)
    free_line(engine)
    engine.line, engine.line_size = line, size
    return length


cdef inline void trace_farthest(Engine* engine) noexcept nogil:
    if engine.farthest != NO_NODE and engine.length < 0:
        trace(engine, engine.farthest)
    engine.farthest = NO_NODE
