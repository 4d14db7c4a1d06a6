"""Of two steps that commute, the sweep tries one order. In the other, the second step is *asleep*.

Simple tableau steps rank by rising card, and all others rank below them. After a tableau step A, a step B is
asleep if it plays a talon card, or if A is simple and ranks higher; unless cards come back in either, or A
*woke* B: gave it something that it needs or gains by. B could then have come first, and would have taken
nothing that A needs, as both were possible with A first. So B then A reaches the same places at no greater
cost, or else B makes A's card safe, which saves the step.

Call a state *good* if a shortest win passes through it. If a layer has a good arrival, so has the next:

1. Of the ways from an arrival, by tableau steps, to a state that has a good talon step (or is won), take
   those with fewest steps. Of these, take the one whose ranks, read from the last step back, are highest.
2. Suppose that a stored state can finish that way from its step B on, and B is asleep there after A. The path
   to that state, with A and B exchanged, and then the later steps, is such a way too. It has the same steps
   after B's place, and in that place A, which ranks higher. That contradicts the choice. So B is tried, and
   the table keeps its result or a state that dominates it, which can finish the same way.
3. If the talon step is asleep at the end, it was possible and good one state earlier. Going back so, we come
   to a state where it is tried, at the latest to an arrival, where nothing sleeps.

Points 2 and 3 hold for every path to a state at its cost, so a step sleeps there if it sleeps after any of
them. For that, one bit must decide each step: its card's or, if a king replaces a base, the base's.
"""

from libc.stdint cimport uint64_t

from klondike._core.shared.platform cimport all_if, bit
from klondike._core.tuned.cardsets cimport with_twins
from klondike._core.tuned.shortest.options cimport RETURNS, Roles
from klondike._core.tuned.shortest.state cimport State
from klondike._core.tuned.step cimport STEP_CARD, step_preparation


cdef inline uint64_t woken_cards(const Roles* roles, const State* new) noexcept nogil:
    cdef const State* old = new.parent
    cdef uint64_t raised = new.home & ~old.home, kings_and_bases = roles.kings | roles.bases
    cdef uint64_t revealed = (old.unmoved ^ old.heads) & ~(new.unmoved ^ new.heads)
    # A card that turns up, or whose child goes home, gives its pair room: to be landed on, or to be bare.
    cdef uint64_t roomier = with_twins(revealed | raised << 4)
    cdef uint64_t woken = roomier >> 4 | roomier & ~(old.unmoved & roles.talon) | new.homeward & ~old.homeward
    # A space or a king has come or gone.
    cdef uint64_t spaces = (old.unmoved ^ new.unmoved | raised) & kings_and_bases | revealed & roles.kings
    return RETURNS | woken | kings_and_bases & all_if(spaces != 0)


cdef inline uint64_t awake_after_simple_step(const Roles* roles, const State* new) noexcept nogil:
    """The cards whose steps are not asleep, after one that leaves the talon alone."""
    # A base's bit also decides its step home, which ranks by its card.
    cdef uint64_t simple = ~(new.unmoved & roles.talon | roles.bases & ~new.homeward)
    return woken_cards(roles, new) | simple & (0 - bit(new.step & STEP_CARD))


cdef inline uint64_t awake_after_compound_step(const Roles* roles, const State* new) noexcept nogil:
    cdef uint64_t worried_back = step_preparation(new.step) | new.parent.home & bit(new.step & STEP_CARD)
    return woken_cards(roles, new) | ~(new.unmoved & roles.talon) | all_if(worried_back != 0)
