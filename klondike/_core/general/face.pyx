"""The engine for every shape, behind the interface in `protocol.py`. With `off=-1` it prunes nothing."""

from libc.stdint cimport int64_t, uint64_t

from klondike._core.general.engine cimport ENDED, Engine, free_memory, trace_farthest
from klondike._core.general.search cimport begin_search, run_search
from klondike._core.general.store cimport shrink_store
from klondike._core.general.switches cimport switches_by_name
from klondike._core.shared.board cimport MAX_MOVES, Board, Move, apply_move, legal_moves, load_board
from klondike._core.shared.contract cimport Answer
from klondike._core.shared.memory cimport Budget
from klondike._core.shared.platform cimport now


cdef enum:
    NODES_BETWEEN_CLOCKS = 128


cdef bint run_engine(Engine* engine, double deadline) noexcept nogil:
    while not run_search(engine, NODES_BETWEEN_CLOCKS):
        if now() >= deadline:
            return False
    return True


cdef inline void begin_engine(
    Engine* engine, const Board* board, int mode, int64_t max_states, int64_t memory_limit, int threads,
    unsigned off,
) noexcept nogil:
    begin_search(engine, board, mode, max_states, memory_limit, off)


cdef inline Budget* budget_of(Engine* engine) noexcept nogil:
    return &engine.store.budget


cdef inline Answer answer_of(const Engine* engine) noexcept nogil:
    return Answer(engine.status, engine.length, engine.lower_bound, engine.stop, engine.states)


cdef bytes line_of(Engine* engine):
    trace_farthest(engine)
    if engine.line == NULL:
        return b""
    return (<char*>engine.line)[:engine.line_size * sizeof(Move)]


cdef inline void release_engine(Engine* engine) noexcept nogil:
    trace_farthest(engine)
    engine.stage = ENDED
    shrink_store(&engine.store, 0)


cdef inline void free_engine(Engine* engine) noexcept nogil:
    free_memory(engine)


include "../shared/face.pxi"

SWITCHES = switches_by_name()


cdef uint64_t leaves_below(const Board* board, int depth) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef Board after
    cdef uint64_t total = 0
    cdef int i
    if depth == 0:
        return 1
    for i in range(legal_moves(board, moves)):
        after = board[0]
        apply_move(&after, moves[i])
        total += leaves_below(&after, depth - 1)
    return total


def count_leaves(bytes start, int depth):
    """The number of legal lines of this many moves, to compare with another statement of the rules."""
    cdef Board board
    load_board(&board, start)
    return leaves_below(&board, depth)
