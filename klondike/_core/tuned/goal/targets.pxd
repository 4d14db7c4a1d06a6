"""Case splitting: a goal is met in one of several ways, and the fewest moves are sought for each in turn.

A *target* is a least set of foundations that meets the goal. Its cards are *required*, and the rest of the
pack is *optional*. A named card has one target, as a full win does, and three kings have up to four. The
heuristic can count only what every line must do, which is little for a goal and much for one of its targets.

A line that meets the goal reaches some target, so the least of their lower bounds holds for the goal. All
share one best line. They take turns as in iterative deepening: the one with the lowest bound goes next.
"""

from libc.stdint cimport uint64_t
from libc.string cimport memset

from klondike._core.shared.memory cimport Budget, Buffer, reserve
from klondike._core.shared.platform cimport lowest, popcount
from klondike._core.tuned.cardsets cimport one_down, pairs_with_both, suit_with, up_to_least
from klondike._core.tuned.goal.places cimport has_exact_targets
from klondike._core.tuned.layout cimport Layout, cards_above, uses
from klondike._core.tuned.shortest.schedule cimport FIRST_WIDTH, Schedule
from klondike._core.tuned.switches cimport IMPLIED_CARDS


cdef enum:
    SCOUTED = 6  # So many targets get a round of beams before any sweep. The others get what a sweep funds.


cdef struct Target:
    uint64_t required
    int lower_bound  # It is 0 before the target's first turn, which only finds the estimate of the start.
    bint is_reached  # Some line is known to reach it.
    bint has_begun  # It has had a beam or a sweep.
    Schedule schedule


cdef struct Targets:
    Buffer buffer
    size_t count, begun
    Target* current


cdef inline Target* target_at(const Targets* targets, size_t number) noexcept nogil:
    return <Target*>targets.buffer.data + number


cdef inline uint64_t with_implied_cards(const Layout* layout, uint64_t required) noexcept nogil:
    """Constraint propagation: add the cards that are home in every position in which these are.

    A card whose parents are both home cannot be loose, unless it is a king. So it is home too, if it cannot
    be unmoved: that is, if it has moved already, or if a card beneath it must. For three kings, this adds
    most of the fourth suit.
    """
    cdef uint64_t moved = layout.pack & ~(layout.locked | layout.talon), new = required
    while new and uses(layout, IMPLIED_CARDS):
        required |= new
        moved |= cards_above(layout, new)
        new = pairs_with_both(required | layout.absent) * 3 >> 4 & moved & ~layout.kings
        new = (new | one_down(required)) & layout.pack & ~required
    return required


cdef inline void add_target(
    Targets* targets, const Layout* layout, Budget* budget, uint64_t required
) noexcept nogil:
    """Of two targets, keep only the smaller if the other holds it, since no line reaches the other sooner."""
    cdef size_t i, kept = 0
    if required & ~layout.reachable or has_exact_targets(layout) and popcount(required) > layout.goal.count:
        return
    for i in range(targets.count):
        if not target_at(targets, i).required & ~required:
            return
    for i in range(targets.count):
        target_at(targets, kept).required = target_at(targets, i).required
        kept += required & ~target_at(targets, i).required != 0
    if reserve(budget, &targets.buffer, (kept + 1) * sizeof(Target)):
        memset(target_at(targets, kept), 0, sizeof(Target))
        target_at(targets, kept).required, targets.count = required, kept + 1


cdef inline void add_targets(
    Targets* targets, const Layout* layout, Budget* budget, uint64_t cards, int count, uint64_t required
) noexcept nogil:
    """Add each way to extend `required` by `count` of `cards`: with the lowest, or with none of its suit."""
    cdef uint64_t suit, lower
    if count == 0:
        add_target(targets, layout, budget, with_implied_cards(layout, required))
    elif count <= popcount(cards):
        suit = suit_with(lowest(cards)) & layout.pack
        lower = suit & up_to_least(cards)
        add_targets(targets, layout, budget, cards & ~lower, count - 1, required | lower)
        add_targets(targets, layout, budget, cards & ~suit, count, required)


cdef inline void list_targets(Targets* targets, const Layout* layout, Budget* budget) noexcept nogil:
    """There are at most 1,834, for 26 cards of any kind. The first becomes the current one."""
    targets.count = targets.begun = 0
    add_targets(targets, layout, budget, layout.goal.cards & layout.reachable, layout.goal.count, 0)
    targets.current = target_at(targets, 0)


cdef inline Target* with_least_bound(const Targets* targets) noexcept nogil:
    cdef Target* best = targets.current
    cdef size_t i
    for i in range(targets.count):
        if target_at(targets, i).lower_bound < best.lower_bound:
            best = target_at(targets, i)
    return best


cdef inline Target* next_to_scout(const Targets* targets, int length, uint64_t home) noexcept nogil:
    """Prefer a low bound. But begin with one that the best line reaches, since it can guide the beams."""
    cdef Target* best = NULL
    cdef Target* target
    cdef int rank, best_rank = length
    cdef size_t i
    for i in range(targets.count if targets.begun < SCOUTED else 0):
        target = target_at(targets, i)
        rank = target.lower_bound if targets.begun or target.required & ~home else -1
        if rank < best_rank and target.lower_bound < length and not target.has_begun:
            best, best_rank = target, rank
    return best


cdef inline void note_search(Targets* targets) noexcept nogil:
    targets.begun += not targets.current.has_begun
    targets.current.has_begun = True


cdef inline Target* next_target(Targets* targets, int length, uint64_t home, bint fast) noexcept nogil:
    """The best line has `length` moves, and ends with `home`. Fast mode gets NULL after the scouting."""
    cdef Target* target = with_least_bound(targets)
    cdef Target* scout = next_to_scout(targets, length, home) if target.lower_bound else target
    if scout != NULL or fast:
        return scout
    target.schedule.width = target.schedule.width or FIRST_WIDTH
    return target
