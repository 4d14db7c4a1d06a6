"""The *climb*: one dive in the real game, whose goal is always one card more than the best line so far.

A spot from which the goal is out of reach stays so when the goal rises, so nothing is searched twice. When
the dive is lost, the best line is proved best.
"""

from libc.stdint cimport int64_t, uint64_t

from klondike._core.shared.memory cimport Budget, free_buffer
from klondike._core.shared.platform cimport check, popcount
from klondike._core.tuned.layout cimport Layout
from klondike._core.tuned.line cimport Outline, begin_outline
from klondike._core.tuned.verdict.variant cimport Goal, real_game, with_goal
from klondike._core.tuned.verdict.winnable cimport (
    WON, Dive, begin_dive, free_dive, outline_frames, raise_goal, run_dive,
)


cdef struct Climb:
    Dive dive
    int most  # The counted cards that the outline gets home.
    Outline outline
    Budget outline_budget  # With no limit: a search that has spent all its memory still has a line.


cdef inline void begin_climb(
    Climb* climb, const Layout* layout, Budget* budget, uint64_t counted
) noexcept nogil:
    climb.most, climb.outline_budget.failure = popcount(layout.home & counted), 0
    begin_outline(&climb.outline, layout, &climb.outline_budget)
    begin_dive(&climb.dive, budget, with_goal(real_game(layout), Goal(counted, climb.most + 1)), NULL)


cdef inline void keep_line(Climb* climb, Dive* winner) noexcept nogil:
    """Take the line of a dive that has reached its goal in the real game, which is at least the climb's."""
    begin_outline(&climb.outline, winner.game.layout, &climb.outline_budget)
    outline_frames(winner, &climb.outline)
    climb.most = popcount(climb.outline.home & climb.dive.game.goal.counted)
    check(climb.most >= climb.dive.game.goal.cards, "the outline reaches the goal")
    raise_goal(&climb.dive, climb.most + 1)


cdef inline void run_climb(Climb* climb, int64_t quota) noexcept nogil:
    """Search until `quota` more states are stored, or the line is bettered."""
    if run_dive(&climb.dive, quota) == WON:
        keep_line(climb, &climb.dive)


cdef inline void free_climb(Climb* climb, Budget* budget) noexcept nogil:
    free_dive(&climb.dive, budget)
    free_buffer(&climb.outline_budget, &climb.outline.moves)
