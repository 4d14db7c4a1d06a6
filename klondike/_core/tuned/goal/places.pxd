"""Constraint propagation on the last position: an optional card that moves must have a place to end in.

This is for a goal that every card counts for. A move gets at most one card home, so a shortest line to a
count of cards ends with exactly that many. It is sought under the target that has just those cards. Each
optional card that has moved is then loose: it is a king, or it lies on a parent that is optional too.

- A pair can move no more optional cards than it has parents that may end face up. With one such parent it is
  *rationed*. With none its cards are *barred*, and so is a rationed card whose twin must move.
- If the cards that must move need every such parent, those are *supports*. So the cards above a locked
  support must move, and so must a support in the talon. The heuristic counts those moves.
- If a barred card must move, no line ends with the target.

The other prunings put one shortest line in place of another. If that got an optional card home for good, it
would meet the goal a move sooner, so it ends with the same foundations and obeys these rules too.
"""

from libc.stdint cimport uint64_t

from klondike._core.shared.platform cimport all_if, bit
from klondike._core.tuned.cardsets cimport CARD_SLOTS, pairs_with_both, swap_twins, with_twins
from klondike._core.tuned.layout cimport Layout, cards_above, required_cards, uses
from klondike._core.tuned.switches cimport EXACT_TARGETS, SUPPORTS


cdef inline bint has_exact_targets(const Layout* layout) noexcept nogil:
    return layout.goal.cards == layout.pack and uses(layout, EXACT_TARGETS)


cdef inline uint64_t must_move(const Layout* layout) noexcept nogil:
    """Find the optional cards that are sure to end on a parent."""
    cdef uint64_t moved = ~(layout.locked | layout.talon) | layout.supports & layout.talon
    moved |= cards_above(layout, required_cards(layout) | layout.supports)
    return moved & layout.optional & ~layout.kings & all_if(uses(layout, SUPPORTS))


cdef inline uint64_t no_parents_at_end(const Layout* layout) noexcept nogil:
    """Find the cards that end at home, in the talon or face down, and the suits that the pack lacks."""
    cdef uint64_t cards = ~layout.optional | layout.barred & layout.talon
    cdef int card
    for card in range(<int>CARD_SLOTS):
        cards |= bit(card) & all_if(layout.above[card] & layout.barred != 0)
    return cards


cdef inline bint propagate(Layout* layout) noexcept nogil:
    """Apply each rule once, and say whether that found anything new."""
    cdef uint64_t cards = layout.optional & ~layout.kings
    cdef uint64_t moved = must_move(layout), gone = no_parents_at_end(layout)
    cdef uint64_t scarce = with_twins(gone) | pairs_with_both(layout.rationed & layout.talon) * 3
    cdef uint64_t barred = pairs_with_both(gone) * 3 >> 4 & cards | swap_twins(moved) & layout.rationed
    cdef uint64_t rationed = barred | scarce >> 4 & pairs_with_both(cards) * 3
    cdef uint64_t supports = with_twins(moved << 4) & swap_twins(gone) | pairs_with_both(moved) * 3 << 4
    cdef uint64_t new = barred & ~layout.barred | rationed & ~layout.rationed | supports & ~layout.supports
    layout.barred |= barred
    layout.rationed |= rationed
    layout.supports |= supports
    return new != 0


cdef inline bint set_target(Layout* layout, uint64_t required) noexcept nogil:
    """Say whether a line may end with it."""
    layout.optional, layout.barred, layout.rationed, layout.supports = layout.pack & ~required, 0, 0, 0
    while has_exact_targets(layout) and propagate(layout):
        pass
    return not must_move(layout) & layout.barred
