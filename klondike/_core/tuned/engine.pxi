# The Python face of the tuned engine (see protocol.py), compiled once for each kind of processor.

from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memset

from klondike._core.shared.board cimport Move, deal_board, load_board
from klondike._core.shared.contract cimport SOLVED
from klondike._core.shared.memory cimport Budget, free_buffer
from klondike._core.shared.platform cimport now, popcount
from klondike._core.tuned.layout cimport Layout
from klondike._core.tuned.line cimport Line, Outline, write_line
from klondike._core.tuned.pipeline cimport Pipeline, begin_search, end_search, free_pipeline, run_search
from klondike._core.tuned.verdict.free_moves cimport real_game
from klondike._core.tuned.verdict.winnable cimport (
    GOING, Dive, Plan, begin_dive, frames_of, free_dive, outline_dive, run_dive,
)


cdef enum:
    WANDERING_STATES = 400


cdef bytes bytes_of(const Line* line):
    return line.moves.data[:line.count * sizeof(Move)] if line.count else b""


cdef bytes wander(const Layout* layout):
    """For a result without a win: the line, from a short search, that sends most cards home."""
    cdef Budget budget = Budget(0, 0, 0)
    cdef Dive dive
    cdef Plan plan
    cdef Outline outline
    cdef Line line
    cdef int home, most = 0
    memset(&dive, 0, sizeof(dive))
    memset(&plan, 0, sizeof(plan))
    memset(&outline, 0, sizeof(outline))
    memset(&line, 0, sizeof(line))
    begin_dive(&dive, &budget, real_game(layout), &plan, 0)
    while run_dive(&dive, 1) == GOING and dive.states < WANDERING_STATES and not budget.failure:
        home = popcount(frames_of(&dive)[dive.depth - 1].spot.home)
        if home > most:
            most = home
            outline_dive(&dive, &outline)
    try:
        if most:
            write_line(&outline, &line)
        return b"" if budget.failure else bytes_of(&line)
    finally:
        free_dive(&dive, &budget)
        free_buffer(&budget, &outline.moves)
        free_buffer(&budget, &line.moves)


cdef class Search:
    cdef Pipeline pipeline
    cdef Py_ssize_t row_under_way

    def __cinit__(self):
        self.row_under_way = -1

    def __dealloc__(self):
        free_pipeline(&self.pipeline)

    def begin(
        self, bytes start, int mode, int64_t max_states, int64_t memory_limit, int threads, int64_t off
    ):
        load_board(&self.pipeline.layout.board, start)
        self.row_under_way = -1
        begin_search(&self.pipeline, mode, max_states, memory_limit, threads, off & 0xFFFF)

    def advance(self, double seconds):
        cdef bint ended
        with nogil:
            ended = run_search(&self.pipeline, now() + seconds)
        return ended

    def memory_used(self):
        return self.pipeline.budget.used

    def set_memory_limit(self, int64_t memory_limit):
        self.pipeline.budget.limit = memory_limit

    cdef bytes line(self):
        if self.pipeline.status >= SOLVED:
            return bytes_of(&self.pipeline.line)
        return wander(&self.pipeline.layout)

    cdef int length(self) noexcept nogil:
        return self.pipeline.line.length if self.pipeline.status >= SOLVED else -1

    def best(self):
        cdef Pipeline* pipeline = &self.pipeline
        cdef int status = pipeline.status, stop = pipeline.stop
        return status, self.length(), pipeline.lower_bound, stop, pipeline.states, self.line()

    def release(self):
        self.row_under_way = -1
        with nogil:
            end_search(&self.pipeline)

    def solve_batch(
        self,
        bytes header,
        const uint8_t[:, ::1] packs,
        int mode,
        int64_t max_states,
        int64_t memory_limit,
        int64_t[:, ::1] answers,
        list lines,
        Py_ssize_t first,
        double seconds,
    ):
        cdef Pipeline* pipeline = &self.pipeline
        cdef const uint8_t* shape = header
        cdef bint wants_lines = lines is not None
        cdef double deadline = now() + seconds
        cdef Py_ssize_t row = first
        with nogil:
            while row < packs.shape[0]:
                if row != self.row_under_way:
                    deal_board(&pipeline.layout.board, shape, &packs[row, 0])
                    begin_search(pipeline, mode, max_states, memory_limit, 1, 0)
                    self.row_under_way = row
                pipeline.budget.limit = memory_limit
                if run_search(pipeline, deadline):
                    self.row_under_way = -1
                    answers[row, 0], answers[row, 1] = pipeline.status, self.length()
                    answers[row, 2], answers[row, 3] = pipeline.lower_bound, pipeline.stop
                    answers[row, 4] = pipeline.states
                    row += 1
                    if wants_lines:
                        with gil:
                            lines.append(self.line())
                if now() >= deadline:
                    break
        return row
