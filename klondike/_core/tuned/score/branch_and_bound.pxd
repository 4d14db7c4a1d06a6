"""Depth-first branch and bound in the real game: the goal is always one card more than the best line so far.

A node from which the goal is out of reach stays so when the goal rises, so nothing is searched twice. When
the search is lost, the best line is proved best.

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
- A second visit keeps only new offers. What a node scores depends on its cards alone, and the first visit
  tried every line that plays no talon card.
- A step sleeps. Making it first leaves the end of the line as it was.
"""

from libc.stdint cimport int64_t, uint64_t

from klondike._core.shared.memory cimport Budget, free_buffer
from klondike._core.shared.platform cimport check, popcount
from klondike._core.tuned.layout cimport GoalMask, Layout
from klondike._core.tuned.line cimport Outline, begin_outline
from klondike._core.tuned.verdict.relaxation cimport real_game, with_goal
from klondike._core.tuned.verdict.dfs cimport (
    WON, Dfs, begin_dfs, free_dfs, outline_frames, raise_goal, run_dfs,
)


cdef struct BranchAndBound:
    Dfs dfs
    int most  # The counted cards that the outline gets home.
    Outline outline
    Budget outline_budget  # With no limit: a search that has spent all its memory still has a line.


cdef inline void begin_branching(BranchAndBound* search, const Layout* layout, Budget* budget) noexcept nogil:
    cdef GoalMask goal = layout.goal
    search.most, search.outline_budget.failure = popcount(layout.home & goal.cards), 0
    goal.count = search.most + 1
    begin_outline(&search.outline, layout, &search.outline_budget)
    begin_dfs(&search.dfs, budget, with_goal(real_game(layout), goal), NULL)


cdef inline void keep_line(BranchAndBound* search, Dfs* winner) noexcept nogil:
    """Take the line of a search in the real game that has reached this goal or a higher one."""
    begin_outline(&search.outline, winner.game.layout, &search.outline_budget)
    outline_frames(winner, &search.outline)
    search.most = popcount(search.outline.home & search.dfs.game.goal.cards)
    check(search.most >= search.dfs.game.goal.count, "the outline reaches the goal")
    raise_goal(&search.dfs, search.most + 1)


cdef inline void run_branching(BranchAndBound* search, int64_t quota) noexcept nogil:
    """Search until `quota` more states are stored, or the line is bettered."""
    if run_dfs(&search.dfs, quota) == WON:
        keep_line(search, &search.dfs)


cdef inline void free_branching(BranchAndBound* search, Budget* budget) noexcept nogil:
    free_dfs(&search.dfs, budget)
    free_buffer(&search.outline_budget, &search.outline.moves)
