"""Partial-order reduction by stubborn sets: a tableau step waits, unless the next drawn card may need it.

The idea, the word *enables* and the tokens of room are those of shortest/partial_order.pxd. Here cards in
hand count as tableau moves: like a card that comes back, one that lands gives its pair a token. And no token
need be given to a landing that is *sure*: its parents have room now, which no other move may take first.

If the goal is out of reach without a drawn card, take a win with the fewest main moves before its next one.
Each of those moves enables that card, directly or through others, since it could otherwise come just after
the card. So the first is *wanted*. The forced moves that follow it add no main move to the rest: a card that
they send home can come back as a preparation. The node after it thus has such a win with fewer main moves,
and no cycle of steps can put the drawn card off for ever.

The dead-end test's closure, played without a drawn card, holds all that a win can do before one.
"""

from libc.stdint cimport uint64_t

from klondike._core.shared.platform cimport all_if, bit
from klondike._core.tuned.cardsets cimport (
    children_of, next_home, one_down, one_up, swap_twins, with_room, with_twins,
)
from klondike._core.tuned.layout cimport Layout, cards_above
from klondike._core.tuned.safe cimport safe_cards
from klondike._core.tuned.step cimport STEP_CARD
from klondike._core.tuned.verdict.dead_end cimport Closure, closure_at, extend_closure, unknown_harm
from klondike._core.tuned.verdict.node cimport Node, face_up_cards
from klondike._core.tuned.verdict.reach cimport offered
from klondike._core.tuned.verdict.relaxation cimport Relaxation


cdef inline uint64_t enabling_cards(
    const Relaxation* game, const Node* node, const Closure* may, uint64_t tried
) noexcept nogil:
    """Go backward from the cards on offer, and stop as soon as all the `tried` cards are wanted."""
    cdef const Layout* layout = game.layout
    cdef uint64_t talon = node.unmoved & game.drawn, safe = safe_cards(layout, node.home)
    cdef uint64_t offer = offered(layout, node.reach, talon, talon & may.playable)
    cdef uint64_t returning = may.home & may.free & may.fits & ~safe & all_if(game.worry_back)
    cdef uint64_t supply = returning | node.unmoved & game.hand & may.fits
    cdef uint64_t going = may.home & ~node.home | returning
    cdef uint64_t leaving = node.unmoved & layout.locked & may.parents & ~may.heads
    cdef uint64_t buried = node.unmoved & layout.locked & may.parents & ~node.heads
    cdef uint64_t takers = (leaving | supply) & may.fits, landers = takers | offer & may.fits
    # A drawn twin is no rival. If it is the next card, its own landing is not sure, and asks for the tokens.
    cdef uint64_t rivalled = swap_twins(takers) | children_of(going)
    cdef uint64_t sure = with_room(face_up_cards(game, node), may.loose) >> 4 & ~rivalled
    cdef uint64_t homing = offer & next_home(may.home), new = offer & ~(next_home(node.home) & safe)
    cdef uint64_t wanted = 0, landing, room
    while tried & ~wanted:
        landing = new & landers & ~sure
        room = with_twins(landing << 4 | wanted & going)
        new = cards_above(layout, (room | new) & buried) & node.unmoved
        new |= children_of(room) & going | room & supply
        new |= one_down(homing | wanted & going) & going | one_up(wanted & returning) & returning
        new |= (layout.bases | layout.kings & going) & all_if(landing & layout.kings != 0)
        new &= (going | leaving | supply) & ~wanted
        if not new:
            break
        wanted |= new
    return wanted


cdef inline size_t keep_wanted(
    const Relaxation* game, const Node* node, uint64_t asleep, uint64_t* steps, size_t count
) noexcept nogil:
    """Filter a list of steps, and return how many are left. No card may be easy."""
    cdef uint64_t waiting = 0
    cdef size_t i, kept = 0
    for i in range(count):
        waiting |= bit(steps[i] & STEP_CARD)
    waiting &= ~(node.unmoved & game.drawn)
    cdef Closure may = closure_at(game, node, asleep)
    if not waiting or extend_closure(game, &may, unknown_harm()):
        return count
    waiting &= ~enabling_cards(game, node, &may, waiting)
    for i in range(count):
        steps[kept] = steps[i]
        kept += ~waiting >> (steps[i] & STEP_CARD) & 1
    return kept
