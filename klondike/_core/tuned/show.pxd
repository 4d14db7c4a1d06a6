"""For finding faults: cards and steps printed to standard error, and the checks of a position."""

from libc.stdint cimport uint64_t
from libc.stdio cimport fprintf, stderr

from klondike._core.shared.platform cimport CHECKING, bit, check, lowest
from klondike._core.tuned.cardsets cimport CARD_SLOTS, foundation_tops, one_down, pairs_with_more, suit_of_bit
from klondike._core.tuned.layout cimport Layout, open_spaces
from klondike._core.tuned.step cimport STEP_CARD, TO_HOME, step_preparation


cdef inline void show_cards(const char* label, uint64_t cards) noexcept nogil:
    cdef const char* ranks = "0A23456789TJQK"
    cdef const char* suits = "CDSH"
    cdef int card
    fprintf(stderr, "%s:", label)
    for card in range(4, <int>CARD_SLOTS):
        if cards & bit(card):
            fprintf(stderr, " %c%c", ranks[card >> 2], suits[suit_of_bit(card)])
    fprintf(stderr, "\n")


cdef inline void show_places(
    const Layout* layout, uint64_t unmoved, uint64_t home, uint64_t heads
) noexcept nogil:
    show_cards("  home to", foundation_tops(home))
    show_cards("  talon", unmoved & layout.talon)
    show_cards("  face down", unmoved & layout.locked & ~heads)
    show_cards("  heads", heads)
    show_cards("  loose", layout.pack & ~unmoved & ~home)


cdef inline void show_step(uint64_t step) noexcept nogil:
    if step_preparation(step):
        show_cards("first to the tableau", step_preparation(step))
    if step & TO_HOME:
        show_cards("step home", bit(step & STEP_CARD))
    else:
        show_cards("step to the tableau", bit(step & STEP_CARD))


cdef inline void check_places(
    const Layout* layout, uint64_t unmoved, uint64_t home, uint64_t heads
) noexcept nogil:
    """What holds of every position of the real game."""
    cdef uint64_t loose = layout.pack & ~unmoved & ~home, locked = unmoved & layout.locked
    cdef uint64_t piled = 0, level = heads, beneath
    if not CHECKING:
        return
    while level:
        piled |= level
        beneath = 0
        while level:
            beneath |= layout.under[lowest(level)]
            level &= level - 1
        check(not beneath & heads, "a pile has one head")
        level = beneath
    check(piled == locked, "the locked cards are the heads and those beneath them")
    check(not unmoved & home, "no card is both home and unmoved")
    check(not unmoved & ~(layout.locked | layout.talon), "an unmoved card is where it started")
    check(not one_down(home) & ~home, "a foundation has no gap")
    check(not pairs_with_more((loose & ~layout.kings) << 4, heads | loose), "each loose card has a parent")
    check(open_spaces(layout, heads, loose) >= 0, "each loose king has a pile")
