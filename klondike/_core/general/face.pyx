"""The engine for every shape, behind the interface in `protocol.py`. With `off=-1` it prunes nothing."""

from libc.stdint cimport int64_t, uint8_t, uint64_t

from klondike._core.general.engine cimport ENDED, Engine, free_engine, trace_farthest
from klondike._core.general.search cimport begin_search, run_search
from klondike._core.general.store cimport shrink_store
from klondike._core.shared.board cimport (
    MAX_MOVES, Board, Move, apply_move, deal_board, legal_moves, load_board,
)
from klondike._core.shared.platform cimport now


cdef enum:
    NODES_BETWEEN_CLOCKS = 128


cdef bint run_until(Engine* engine, double deadline) noexcept nogil:
    while not run_search(engine, NODES_BETWEEN_CLOCKS):
        if now() >= deadline:
            return False
    return True


cdef class Search:
    cdef Engine engine
    cdef Py_ssize_t row_under_way

    def __cinit__(self):
        self.row_under_way = -1

    def __dealloc__(self):
        free_engine(&self.engine)

    def begin(self, bytes start, int mode, int64_t max_states, uint64_t memory_limit, threads, int64_t off):
        cdef Board board
        load_board(&board, start)
        self.row_under_way = -1
        with nogil:
            begin_search(&self.engine, &board, mode, max_states, memory_limit, off & 0xFFFF)

    def advance(self, double seconds):
        cdef bint ended
        with nogil:
            ended = run_until(&self.engine, now() + seconds)
        return ended

    def memory_used(self):
        return self.engine.store.budget.used

    def set_memory_limit(self, uint64_t memory_limit):
        self.engine.store.budget.limit = memory_limit

    cdef bytes line(self):
        trace_farthest(&self.engine)
        if self.engine.line == NULL:
            return b""
        return (<char*>self.engine.line)[:self.engine.line_size * sizeof(Move)]

    def best(self):
        cdef Engine* engine = &self.engine
        line = self.line()
        return <int>engine.status, engine.length, engine.lower_bound, <int>engine.stop, engine.states, line

    def release(self):
        self.row_under_way = -1
        with nogil:
            trace_farthest(&self.engine)
            self.engine.stage = ENDED
            shrink_store(&self.engine.store, 0)

    def solve_batch(
        self,
        bytes header,
        const uint8_t[:, ::1] packs,
        int mode,
        int64_t max_states,
        uint64_t memory_limit,
        int64_t[:, ::1] answers,
        list lines,
        Py_ssize_t first,
        double seconds,
    ):
        cdef Engine* engine = &self.engine
        cdef const uint8_t* shape = header
        cdef bint wants_lines = lines is not None
        cdef double deadline = now() + seconds
        cdef Py_ssize_t row = first
        cdef Board board
        with nogil:
            while row < packs.shape[0]:
                if row != self.row_under_way:
                    deal_board(&board, shape, &packs[row, 0])
                    begin_search(engine, &board, mode, max_states, memory_limit, 0)
                    self.row_under_way = row
                engine.store.budget.limit = memory_limit
                if not run_until(engine, deadline):
                    break
                self.row_under_way = -1
                answers[row, 0], answers[row, 1] = engine.status, engine.length
                answers[row, 2], answers[row, 3] = engine.lower_bound, engine.stop
                answers[row, 4] = engine.states
                row += 1
                if wants_lines:
                    with gil:
                        lines.append(self.line())
                if now() >= deadline:
                    break
        return row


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
