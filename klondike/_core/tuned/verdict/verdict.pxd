"""Whether the goal can be met: a portfolio of three depth-first searches, which take turns.

HIERARCHY searches a series of relaxations, each tighter than the last and ending with the real game. Losing
any level loses the deal, and winning one gives a plan that orders the steps of the next. CORE tries to lose
the hierarchy's present game with fewer strict cards. PLAIN searches the real game until the hierarchy gets
there. It settles most deals in its first turn, and a few whose relaxations are much larger.
"""

from libc.stdint cimport int64_t, uint64_t

from klondike._core.shared.board cimport UNLIMITED, Board
from klondike._core.shared.memory cimport Budget
from klondike._core.shared.platform cimport popcount
from klondike._core.tuned.layout cimport GoalMask, Layout, uses
from klondike._core.tuned.switches cimport RELAXATIONS, SIZE_THRESHOLDS, CORES
from klondike._core.tuned.verdict.core cimport GROUPS, CoreSearch, begin_core_search, next_test
from klondike._core.tuned.verdict.relaxation cimport (
    Relaxation, most_relaxed, real_game, with_goal, with_in_hand,
)
from klondike._core.tuned.verdict.dfs cimport (
    GOING, LOST, WON, Dfs, Outcome, begin_dfs, free_dfs, order_of_win, run_dfs, tighten,
)


cdef enum:
    # In states; fitted.
    FIRST_TURN = 192  # Also what the hierarchy spends on a level before the core search joins in.
    PLAIN_TURN = 16
    HIERARCHY_TURN = 384
    CORE_TURN = 400
    CORE_FADING = 12


cdef enum:
    # Without SIZE_THRESHOLDS, the relaxations must finish before the real one hides their faults.
    SMALL_PLAIN_TURN = 1
    SMALL_HIERARCHY_TURN = 4
    SMALL_CORE_TURN = 64


cdef enum Strand:
    PLAIN
    HIERARCHY
    CORE
    STRANDS


cdef struct Verdict:
    const Layout* layout
    Budget* budget
    GoalMask goal
    Outcome outcome
    uint64_t refuting  # After a loss in the most relaxed game, its strict cards; otherwise 0.
    int64_t states
    int strand  # Whose turn it is; after a win, who won.
    int64_t turn_left  # States.
    int level, top_level  # The hierarchy's game, and the real one.
    bint core_is_behind  # It has not begun on this level.
    CoreSearch core
    Dfs searches[<int>STRANDS]


cdef inline int talon_levels(const Layout* layout) noexcept nogil:
    """With unlimited passes, each has one more draw's worth of cards that must be drawn."""
    cdef const Board* board = &layout.board
    return 0 if board.deck_in_hand or board.draw == 1 else layout.draws_for[board.talon_size]


cdef inline Relaxation game_at(const Verdict* verdict, int level) noexcept nogil:
    """From level 0 the real rules return one by one: coming back, the draws, and the passes."""
    cdef const Layout* layout = verdict.layout
    cdef Relaxation game = real_game(layout)
    cdef int drawn = (level - (not layout.board.worry_back)) * layout.board.draw
    if level == verdict.top_level:
        return game
    if level == 0:
        return most_relaxed(layout)
    game.recycles = UNLIMITED
    if drawn >= layout.board.talon_size:
        return game
    return with_in_hand(game, ~layout.earlier[layout.talon_order[drawn]])


cdef inline Relaxation enter_level(Verdict* verdict, int level) noexcept nogil:
    verdict.level, verdict.core_is_behind = level, True
    return with_goal(game_at(verdict, level), verdict.goal)


cdef inline int64_t core_turn(const Verdict* verdict) noexcept nogil:
    """The more cards must be drawn, the less often a few are enough to lose."""
    cdef const Dfs* hierarchy = &verdict.searches[<int>HIERARCHY]
    cdef int drawn = popcount(hierarchy.game.drawn)
    return 0 if hierarchy.states < FIRST_TURN else CORE_TURN // (1 + drawn * drawn // CORE_FADING)


cdef inline int64_t turn_length(const Verdict* verdict) noexcept nogil:
    cdef bint small = not uses(verdict.layout, SIZE_THRESHOLDS)
    if verdict.strand == CORE and not uses(verdict.layout, CORES):
        return 0
    if verdict.strand == CORE:
        return SMALL_CORE_TURN if small else core_turn(verdict)
    if verdict.strand == PLAIN and verdict.level == verdict.top_level:
        return 0
    if verdict.states == 0:
        return SMALL_PLAIN_TURN if small else FIRST_TURN
    if verdict.strand == PLAIN:
        return SMALL_PLAIN_TURN if small else PLAIN_TURN
    return SMALL_HIERARCHY_TURN if small else HIERARCHY_TURN


cdef inline void begin_verdict(
    Verdict* verdict, const Layout* layout, Budget* budget, GoalMask goal
) noexcept nogil:
    if goal.count == popcount(layout.pack):
        goal = GoalMask(0, 0, NULL)
    cdef Relaxation game = with_goal(real_game(layout), goal)
    verdict.layout, verdict.budget, verdict.goal, verdict.outcome = layout, budget, goal, GOING
    verdict.states = verdict.refuting = 0
    verdict.top_level = (not game.worry_back) + talon_levels(layout) + (game.recycles != UNLIMITED)
    cdef int level = 0 if uses(layout, RELAXATIONS) else verdict.top_level
    begin_dfs(&verdict.searches[<int>HIERARCHY], budget, enter_level(verdict, level), NULL)
    verdict.strand = HIERARCHY
    if verdict.level < verdict.top_level:
        verdict.strand = PLAIN
        begin_dfs(&verdict.searches[<int>PLAIN], budget, game, NULL)
    verdict.turn_left = turn_length(verdict)


cdef inline int64_t ready_core_search(Verdict* verdict) noexcept nogil:
    """See that a test is under way, and return the states that it has left."""
    cdef CoreSearch* core = &verdict.core
    cdef Dfs* dfs = &verdict.searches[<int>CORE]
    cdef Dfs* hierarchy = &verdict.searches[<int>HIERARCHY]
    if verdict.core_is_behind:
        verdict.core_is_behind = False
        begin_core_search(core, dfs, verdict.budget, hierarchy.game)
    elif dfs.outcome == WON or dfs.states == core.quota:
        if dfs.outcome == WON and core.group == GROUPS:
            hierarchy.order = order_of_win(dfs)  # It gets past what seemed to lose the game.
        next_test(core, dfs, verdict.budget)
    return core.quota - dfs.states


cdef inline Outcome run_verdict(Verdict* verdict, int64_t quota) noexcept nogil:
    """Store at most `quota` more states. How the work is sliced never changes what is searched."""
    cdef Dfs* dfs
    cdef int64_t before
    while verdict.turn_left == 0:
        verdict.strand = (verdict.strand + 1) % <int>STRANDS
        verdict.turn_left = turn_length(verdict)
    if verdict.strand == CORE:
        quota = min(quota, ready_core_search(verdict))
    dfs = &verdict.searches[verdict.strand]
    before = dfs.states
    run_dfs(dfs, min(quota, verdict.turn_left))
    verdict.states += dfs.states - before
    verdict.turn_left -= dfs.states - before

    if dfs.outcome == LOST:
        verdict.outcome = LOST
        if dfs.game.worry_back and not dfs.game.drawn:
            verdict.refuting = verdict.layout.pack & ~dfs.game.easy
    elif dfs.outcome == WON and verdict.strand == HIERARCHY and verdict.level < verdict.top_level:
        tighten(dfs, enter_level(verdict, verdict.level + 1))
    elif verdict.strand != CORE:
        verdict.outcome = dfs.outcome
    return verdict.outcome


cdef inline void free_verdict(Verdict* verdict, Budget* budget) noexcept nogil:
    cdef int strand
    for strand in range(<int>STRANDS):
        free_dfs(&verdict.searches[strand], budget)
