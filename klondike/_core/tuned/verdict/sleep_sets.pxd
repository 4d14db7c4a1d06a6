"""Sleep sets: a step that is proved to lose is not tried again after other steps that commute with it.

Say that a step loses from some node, and that a line from there makes it later. If nothing before it in the
line needed what the step takes, it could have come first, so that line loses too. The step *sleeps* until
something that may need this *wakes* it. Only a step with no preparation sleeps, of one of two kinds:

- A head or a talon card lands. That takes a unit of room from its parents, or a space. The other moves that
  take the same are its twin's landing, another king's, and a parent's going home.
- A talon card goes home. That takes nothing, unless the card beneath it was to come back, or a card in hand
  that goes with it was to land.

A talon step wakes the talon's cards, since to play one of them first may put the step out of reach. But where
taking a card shifts no draw, it can be played on the way to any later card. So the earlier cards sleep on,
and a card that a line has left in the waste stays there until its room is needed.
"""

from libc.stdint cimport uint64_t

from klondike._core.shared.platform cimport all_if, bit, lowest
from klondike._core.tuned.cardsets cimport children_of, least, with_twins
from klondike._core.tuned.step cimport MAKES_SPACE, STEP_CARD, TO_HOME, step_preparation
from klondike._core.tuned.talon cimport talon_place
from klondike._core.tuned.verdict.node cimport Node
from klondike._core.tuned.verdict.reach cimport shifts_draws
from klondike._core.tuned.verdict.relaxation cimport Relaxation


cdef struct Asleep:
    uint64_t landing, homing


cdef inline void put_to_sleep(
    const Relaxation* game, const Node* node, Asleep* asleep, uint64_t step
) noexcept nogil:
    """A step that makes a space is only half searched, and one that moves no new card may be on a cycle."""
    cdef uint64_t card = bit(step & STEP_CARD) & node.unmoved & ~game.hand
    card &= all_if(not step_preparation(step) | step & MAKES_SPACE)
    if card & game.drawn and game.layout.board.draw == 1:  # Behind a turn, it is not on the way to others.
        card &= all_if(node.reach.offers >> talon_place(game.layout, node.unmoved, step & STEP_CARD) & 1)
    asleep.landing |= card & all_if(not step & TO_HOME)
    asleep.homing |= card & game.drawn & all_if(step & TO_HOME != 0)


cdef inline Asleep asleep_after(
    const Relaxation* game, const Node* before, Asleep asleep, uint64_t step, const Node* node
) noexcept nogil:
    cdef uint64_t kings = game.layout.kings
    cdef uint64_t landed = step_preparation(step) | bit(step & STEP_CARD) & all_if(not step & TO_HOME)
    cdef uint64_t woken = game.drawn & all_if((before.unmoved ^ node.unmoved) & game.drawn != 0)
    if bit(step & STEP_CARD) & before.unmoved & game.drawn and not shifts_draws(game.layout, before.reach):
        woken &= ~game.layout.earlier[step & STEP_CARD]
    asleep.homing &= ~woken & all_if(not landed & ~before.heads)
    woken |= with_twins(landed) | children_of(node.home & ~before.home)
    asleep.landing &= node.unmoved & ~(woken | kings & all_if(landed & kings != 0))
    return asleep


cdef inline uint64_t waiting_for_parents(
    const Relaxation* game, const Node* node, Asleep asleep
) noexcept nogil:
    """The cards whose landing only a need for their parents' room can wake, whatever is drawn."""
    cdef uint64_t cards = asleep.landing & node.heads, talon = asleep.landing & game.drawn
    cdef int waste = node.reach.waste
    while talon and not shifts_draws(game.layout, node.reach):
        cards |= least(talon) & all_if(talon_place(game.layout, node.unmoved, lowest(talon)) < waste)
        talon &= talon - 1
    return cards & ~game.layout.kings


cdef inline size_t keep_awake(Asleep asleep, uint64_t* steps, size_t count) noexcept nogil:
    """Filter a list of steps, and return how many are left."""
    cdef size_t i, kept = 0
    cdef uint64_t step, cards
    for i in range(count):
        steps[kept] = step = steps[i]
        cards = asleep.homing if step & TO_HOME else asleep.landing
        kept += (step_preparation(step) != 0) | (not cards & bit(step & STEP_CARD))
    return kept
