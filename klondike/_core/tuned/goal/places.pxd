"""When every card counts for the goal, an optional card moves only if it has a place to end in.

A move gets at most one card home, so a shortest line to a count of cards ends with exactly that many. It is
sought under the target that has just those cards. Each optional card that has moved is then loose: it is a
king, or it lies on a parent that is optional too. So a pair can move no more optional cards than it has
parents that may end in the tableau.

The other prunings put one shortest line in place of another. If that got an optional card home for good, it
would meet the goal a move sooner, so it ends with the same foundations and obeys this rule too.
"""

from libc.stdint cimport uint64_t

from klondike._core.tuned.cardsets cimport pairs_with_both, with_twins
from klondike._core.tuned.layout cimport Layout, uses
from klondike._core.tuned.switches cimport EXACT_TARGETS


cdef inline bint has_exact_targets(const Layout* layout) noexcept nogil:
    return layout.goal.cards == layout.pack and uses(layout, EXACT_TARGETS)


cdef inline void set_target(Layout* layout, uint64_t required) noexcept nogil:
    """A talon card that may not move is no parent either, so each rank depends on the one above it."""
    cdef uint64_t gone, scarce, cards = layout.pack & ~(required | layout.kings)
    cdef int _
    layout.optional, layout.barred, layout.rationed = layout.pack & ~required, 0, 0
    for _ in range(layout.board.ranks if has_exact_targets(layout) else 0):
        gone = ~layout.optional | layout.barred & layout.talon
        scarce = with_twins(gone) | pairs_with_both(layout.rationed & layout.talon) * 3
        layout.barred = pairs_with_both(gone) * 3 >> 4 & cards
        layout.rationed = layout.barred | scarce >> 4 & pairs_with_both(cards) * 3
