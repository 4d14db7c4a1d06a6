# The tuned engine as shared/face.pxi wants it, compiled once for each kind of processor.

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset

from klondike._core.shared.board cimport Board, Move
from klondike._core.shared.contract cimport IMPOSSIBLE, SOLVED, Answer
from klondike._core.shared.memory cimport Budget, free_buffer
from klondike._core.shared.platform cimport bit, popcount
from klondike._core.tuned.cardsets cimport CARD_SLOTS
from klondike._core.tuned.layout cimport Layout, code_of_bit
from klondike._core.tuned.line cimport Line, Outline, write_line
from klondike._core.tuned.pipeline cimport Pipeline, begin_search, end_search, free_pipeline, run_search
from klondike._core.tuned.switches cimport DEAD_ENDS, PROBES, switches_by_name
from klondike._core.tuned.verdict.sieve cimport fewest_strict
from klondike._core.tuned.verdict.variant cimport real_game
from klondike._core.tuned.verdict.winnable cimport (
    GOING, Dive, begin_dive, frames_of, free_dive, outline_dive, run_dive,
)


cdef enum:
    WANDERING_STATES = 400


cdef bytes bytes_of(const Line* line):
    return line.moves.data[:line.count * sizeof(Move)] if line.count else b""


cdef bytes wander(const Layout* layout):
    """For a result without a win: the line, from a short search, that sends most cards home."""
    cdef Budget budget = Budget(0, 0, 0)
    cdef Dive dive
    cdef Outline outline
    cdef Line line
    cdef int home, most = 0
    cdef Layout hopeful = layout[0]
    hopeful.off |= DEAD_ENDS | PROBES  # Cards go home in a lost game too.
    memset(&dive, 0, sizeof(dive))
    memset(&outline, 0, sizeof(outline))
    memset(&line, 0, sizeof(line))
    begin_dive(&dive, &budget, real_game(&hopeful), NULL)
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


ctypedef Pipeline Engine


cdef inline void begin_engine(
    Engine* engine, const Board* board, int mode, int64_t max_states, int64_t memory_limit, int threads,
    unsigned off,
) noexcept nogil:
    engine.layout.board = board[0]
    begin_search(engine, mode, max_states, memory_limit, threads, off)


cdef inline Budget* budget_of(Engine* engine) noexcept nogil:
    return &engine.budget


cdef inline Answer answer_of(const Engine* engine) noexcept nogil:
    cdef int length = engine.line.length if engine.status >= SOLVED else -1
    return Answer(engine.status, length, engine.lower_bound, engine.stop, engine.states)


cdef bytes line_of(const Engine* engine):
    return bytes_of(&engine.line) if engine.status >= SOLVED else wander(&engine.layout)


cdef list refuting_cards_of(const Engine* engine):
    cdef const Layout* layout = &engine.layout
    cdef Budget budget = Budget(0, 0, 0)
    cdef uint64_t cards = 0
    cdef Dive dive
    memset(&dive, 0, sizeof(dive))
    if engine.status == IMPOSSIBLE:
        with nogil:
            cards = fewest_strict(layout, &dive, &budget, engine.verdict.refuting)
            free_dive(&dive, &budget)
    return sorted([code_of_bit(&layout.board, card) for card in range(<int>CARD_SLOTS) if cards & bit(card)])


cdef inline bint run_engine(Engine* engine, double deadline) noexcept nogil:
    return run_search(engine, deadline)


cdef inline void release_engine(Engine* engine) noexcept nogil:
    end_search(engine)


cdef inline void free_engine(Engine* engine) noexcept nogil:
    free_pipeline(engine)


include "../shared/face.pxi"

SWITCHES = switches_by_name()
