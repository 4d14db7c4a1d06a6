"""The *climb*: one dive in the real game, whose goal is always one card more than the best line so far.

A spot from which the goal is out of reach stays so when the goal rises, so nothing is searched twice. When
the dive is lost, the best line is proved best.

The verdict's prunings were argued for a win. They hold for any line that ends with most cards home:

- Preparations and bases wait. To reorder a line leaves its end as it was. Of the moves that are then left
  after its last step, only those from the hand to a foundation add a card, and `home_at_end` counts them.
- Safe cards go home, from the tableau or where a draw would pass them. Follow the line, but send home
  whatever would land on a safe card. At each point the cards home include the line's own, so nothing rests
  on their having to go there in the end.
- A safe card that is the only offer goes home. A line that plays another talon card plays this one first. A
  line that plays none loses nothing by it.
- A bare loose card goes home if it may come back. A line that goes on undoes that in its next preparation,
  and one that ends here has a card more.
- A second visit keeps only new offers. What a spot scores depends on its cards alone, and the first visit
  tried every line that plays no talon card.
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
