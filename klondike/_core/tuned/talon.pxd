"""Which cards of the talon the draws can reach, and at what cost."""

from libc.stdint cimport uint64_t

from klondike._core.shared.board cimport UNLIMITED
from klondike._core.shared.platform cimport popcount
from klondike._core.tuned.layout cimport Layout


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
