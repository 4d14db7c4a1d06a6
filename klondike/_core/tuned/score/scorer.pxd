"""The most cards home: the climb takes turns with a verdict, until the best line meets the upper bound.

The verdict first asks for every card, since it finds a win far sooner than the climb does. After that it asks
for one card more than the best line, which an easier game may refute long before the climb has ended.
"""

from libc.stdint cimport INT64_MAX, int64_t, uint64_t

from klondike._core.shared.contract cimport NOT_STOPPED, STOP_ALLOCATION, STOP_STATES, Stop
from klondike._core.shared.memory cimport Budget
from klondike._core.shared.platform cimport now, popcount
from klondike._core.tuned.layout cimport Layout, read_layout, uses
from klondike._core.tuned.score.climb cimport Climb, begin_climb, keep_line, run_climb
from klondike._core.tuned.switches cimport DEAD_ENDS, SIZE_THRESHOLDS
from klondike._core.tuned.verdict.dead_end cimport is_dead_end, unknown_harm
from klondike._core.tuned.verdict.spot cimport Spot, first_spot
from klondike._core.tuned.verdict.variant cimport Goal, Variant
from klondike._core.tuned.verdict.verdict cimport (
    LADDER, Verdict, begin_verdict, begin_verdict_for, free_verdict, run_verdict,
)
from klondike._core.tuned.verdict.winnable cimport GOING, LOST, WON, free_dive


cdef enum:
    # In states; fitted.
    FIRST_CLIMB = 256
    SHORT_TURN = 128
    LONG_TURN = 2048


cdef struct Scorer:
    Layout layout
    Budget budget
    Climb climb
    Verdict verdict
    int upper_bound
    bint running, verdicts_turn
    int64_t turn_left, states, max_states
    Stop stop


cdef inline int most_in_hope(Variant game) noexcept nogil:
    """The highest goal for which the start is no dead end."""
    cdef Spot spot = first_spot(&game)
    game.goal.cards = popcount(game.goal.counted)
    while uses(game.layout, DEAD_ENDS) and game.goal.cards and is_dead_end(&game, &spot, unknown_harm()):
        game.goal.cards -= 1
    return game.goal.cards


cdef inline void release_scorer(Scorer* scorer) noexcept nogil:
    """Free everything large. The result stays."""
    scorer.running = False
    free_dive(&scorer.climb.dive, &scorer.budget)
    free_verdict(&scorer.verdict, &scorer.budget)


cdef inline void begin_scorer(
    Scorer* scorer, uint64_t counted, int64_t max_states, int64_t memory_limit, unsigned off
) noexcept nogil:
    """Start from `scorer.layout.board`."""
    cdef Layout* layout = &scorer.layout
    release_scorer(scorer)
    read_layout(layout, off)
    scorer.budget.limit, scorer.budget.failure, scorer.stop = memory_limit, NOT_STOPPED, NOT_STOPPED
    scorer.running, scorer.states, scorer.max_states = True, 0, max_states or INT64_MAX
    scorer.verdicts_turn, scorer.turn_left = False, FIRST_CLIMB if uses(layout, SIZE_THRESHOLDS) else 1
    begin_climb(&scorer.climb, layout, &scorer.budget, counted & layout.pack)
    scorer.upper_bound = most_in_hope(scorer.climb.dive.game)
    begin_verdict(&scorer.verdict, layout, &scorer.budget)


cdef inline bint seeks_win(const Scorer* scorer) noexcept nogil:
    return scorer.upper_bound == popcount(scorer.layout.pack)


cdef inline void change_turns(Scorer* scorer) noexcept nogil:
    cdef Verdict* verdict = &scorer.verdict
    cdef Goal goal = scorer.climb.dive.game.goal
    scorer.verdicts_turn = not scorer.verdicts_turn
    if scorer.verdicts_turn and not seeks_win(scorer) and verdict.goal.cards != goal.cards:
        begin_verdict_for(verdict, &scorer.layout, &scorer.budget, goal)
    if not uses(&scorer.layout, SIZE_THRESHOLDS):
        scorer.turn_left = LONG_TURN if scorer.verdicts_turn else 1
    elif seeks_win(scorer):
        scorer.turn_left = LONG_TURN if scorer.verdicts_turn else SHORT_TURN
    elif scorer.verdicts_turn and verdict.rung == verdict.top_rung and verdict.dives[<int>LADDER].game.drawn:
        scorer.turn_left = SHORT_TURN  # Its ladder now only repeats the climb, and its sieve seldom helps.
    else:
        scorer.turn_left = LONG_TURN


cdef inline int64_t consult_verdict(Scorer* scorer, int64_t quota) noexcept nogil:
    """Return the states stored."""
    cdef Verdict* verdict = &scorer.verdict
    cdef int64_t before = verdict.states
    if run_verdict(verdict, quota) == WON:
        keep_line(&scorer.climb, &verdict.dives[verdict.strand])
    elif verdict.outcome == LOST:
        scorer.upper_bound = (verdict.goal.cards or scorer.upper_bound) - 1
    if verdict.outcome != GOING:
        scorer.turn_left = verdict.states - before
    return verdict.states - before


cdef inline int64_t climb_on(Scorer* scorer, int64_t quota) noexcept nogil:
    """Return the states stored."""
    cdef Climb* climb = &scorer.climb
    cdef int64_t before = climb.dive.states
    run_climb(climb, quota)
    if climb.dive.outcome == LOST:
        scorer.upper_bound = climb.most
    return climb.dive.states - before


cdef inline bint run_scorer(Scorer* scorer, double deadline) noexcept nogil:
    """Search until the deadline, and say whether the search has ended. Slices never change what it does."""
    cdef int64_t quota, stored
    while scorer.running and scorer.climb.most < scorer.upper_bound:
        if scorer.turn_left == 0:
            change_turns(scorer)
            if now() >= deadline:
                return False
        quota = min(scorer.turn_left, scorer.max_states - scorer.states)
        if quota == 0 or scorer.budget.failure:
            scorer.stop = <Stop>scorer.budget.failure if quota else STOP_STATES
            break
        stored = consult_verdict(scorer, quota) if scorer.verdicts_turn else climb_on(scorer, quota)
        scorer.states += stored
        scorer.turn_left -= stored
        if stored == 0 and now() >= deadline:  # A table is growing.
            return False
    if scorer.climb.outline_budget.failure:
        scorer.stop = STOP_ALLOCATION
    release_scorer(scorer)
    return True
