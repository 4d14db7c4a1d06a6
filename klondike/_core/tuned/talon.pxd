"""Which cards of the talon the draws can reach, and at what cost."""

from libc.stdint cimport uint64_t

from klondike._core.shared.board cimport UNLIMITED
from klondike._core.shared.platform cimport lowest, popcount
from klondike._core.tuned.layout cimport Layout, uses
from klondike._core.tuned.switches cimport SAFE_TALON


cdef inline int talon_place(const Layout* layout, uint64_t unmoved, int card) noexcept nogil:
    """How many cards of the talon come before this one."""
    return popcount(unmoved & layout.earlier[card])


cdef enum:
    NEVER = 1 << 14  # More than any line costs.


cdef inline int draws_between(
    const Layout* layout, int size, int waste, int* recycles, int target
) noexcept nogil:
    """The fewest draws that leave exactly `target` cards in the waste, or NEVER. Spends `recycles`."""
    if target >= waste and (target == size or layout.stride >> (target - waste) & 1):
        return layout.draws_for[target - waste]
    if recycles[0] and layout.stride >> target & 1:
        recycles[0] -= recycles[0] != UNLIMITED
        return layout.draws_for[size - waste] + layout.draws_for[target]
    return NEVER


cdef inline int draws_to_safe(
    const Layout* layout, uint64_t talon, int waste, int recycles, uint64_t safe_and_next
) noexcept nogil:
    """At draw 1, the draws to the first safe talon card, or NEVER. No step need draw more.

    On top of the waste such a card goes home at once: taking it only spares the later passes a draw.
    At other draws, taking it would shift the cards that they reach.
    """
    cdef int left, target, draws = NEVER
    cdef uint64_t cards = safe_and_next & talon
    if layout.board.draw > 1 or not uses(layout, SAFE_TALON):
        return NEVER
    while cards:
        left = recycles
        target = talon_place(layout, talon, lowest(cards)) + 1
        draws = min(draws, draws_between(layout, popcount(talon), waste, &left, target))
        cards &= cards - 1
    return draws
