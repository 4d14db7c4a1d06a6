"""Dead-end detection by a delete relaxation: a game in which no move can hurt, so that it needs no search.

In it a card that has been face up stays a parent for ever, even after it goes home, and a card that lands
takes no room. A move is hindered only by cards that must then be loose in every real line, unless they have
been home. These are the cards that are loose at the start, and the move's *landmarks*, which must have left
their piles before it: those above the card, and for a move home also those above a lower card of its suit.
So by induction on the moves of a real line, the cards that are free, home, parents or playable here include
those of that line, and each pile is dug at least as deep. If a card is left behind here, no line wins; and no
line gets a card home that does not get there here.

The waste is still a stack. Taking a card shifts no draw of the same pass. In a later pass, a draw is taken to
end at every place where it could, had any of the taken cards been taken. Limited passes are played in order.
With unlimited ones the order is given up, which is far quicker and misses few dead ends.
"""

from libc.stdint cimport uint64_t

from klondike._core.shared.board cimport UNLIMITED
from klondike._core.shared.platform cimport bit, highest, lowest, popcount
from klondike._core.tuned.cardsets cimport (
    children_of, least, next_home, one_down, pairs_with_both, parents_of_twin, swap_twins, with_room,
)
from klondike._core.tuned.layout cimport MAX_TALON, Layout, heads_without, open_spaces
from klondike._core.tuned.safe cimport safe_cards
from klondike._core.tuned.talon cimport talon_place
from klondike._core.tuned.verdict.reach cimport places_in_this_pass, shifts_draws
from klondike._core.tuned.verdict.node cimport Node, face_up_cards, loose_cards
from klondike._core.tuned.verdict.relaxation cimport Relaxation, reaches_goal


cdef struct Closure:
    uint64_t free  # Cards that can move as soon as they have a place.
    uint64_t home, parents, heads
    uint64_t loose  # At the start.
    uint64_t covered  # At the start: the unmoved cards that are not heads.
    uint64_t returning  # The cards that are home at the start, if they may come back.
    uint64_t asleep  # Cards whose landing sleeps.
    uint64_t away, rivals  # At the start: the cards that are not home, and those that may yet take room.
    uint64_t fits, playable  # Cards that have a place in the tableau; and there or at home.


cdef struct Harm:
    # What the last step took away, for an early exit. The node before it passed the test, so once the closure
    # has regained this, the answer is "no dead end". That is a guess, but a wrong one only costs search.
    uint64_t crowded  # Cards with less room to land than before.
    uint64_t skipped  # The places of the talon that the step drew past, if no pass shifts them.


cdef inline Harm unknown_harm() noexcept nogil:
    return Harm(~<uint64_t>0, 0)


cdef inline Harm harm_between(const Relaxation* game, const Node* before, const Node* node) noexcept nogil:
    cdef uint64_t gone = node.home & ~(before.home | game.easy | safe_cards(game.layout, node.home))
    cdef uint64_t landed = loose_cards(game, node) & ~loose_cards(game, before)
    cdef Harm harm = Harm(landed | children_of(gone) & node.unmoved, 0)
    if (before.unmoved ^ node.unmoved) & game.drawn and not shifts_draws(game.layout, node.reach):
        harm.skipped = bit(node.reach.waste) - 1
        if node.reach.recycles == before.reach.recycles:
            harm.skipped &= 0 - bit(before.reach.waste)
    return harm


cdef inline Closure closure_at(const Relaxation* game, const Node* node, uint64_t asleep) noexcept nogil:
    """To land any card of `asleep` now is known to lose: see sleep_sets.pxd."""
    cdef uint64_t loose = loose_cards(game, node), face_up = face_up_cards(game, node)
    cdef uint64_t returning = node.home if game.worry_back else 0
    cdef uint64_t uncovered = returning & ~one_down(node.home & ~game.easy)
    cdef uint64_t rivals = ~(loose | node.home & safe_cards(game.layout, node.home))
    return Closure(
        face_up | node.unmoved & game.hand | uncovered, node.home, face_up, node.heads, loose,
        node.unmoved & ~node.heads, returning, asleep, ~node.home, rivals, 0, 0,
    )


cdef inline uint64_t still_asleep(const Closure* at) noexcept nogil:
    """A card whose landing sleeps must wait until another move has taken the last of its parents' room.

    Otherwise it could have landed first, which loses. That move is a parent's going home, or its twin's
    landing. In the second case the room must also come back, so the twin goes home or both parents turn up.
    """
    cdef uint64_t twins = at.free & at.rivals & (at.home | pairs_with_both(at.parents) * 3 >> 4)
    return at.asleep & ~(children_of(at.home & at.away) | swap_twins(twins))


cdef inline uint64_t with_place_to_land(const Relaxation* game, const Closure* at) noexcept nogil:
    """A card needs both its parents if its twin must be loose by then, and has not been home.

    That holds if the twin lies above it. It also holds if a child lies above it, and the twin is a talon
    card. While the card is covered, that child can only go home, or lie on the twin once that has landed.
    """
    cdef const Layout* layout = game.layout
    cdef uint64_t away = ~(at.home | game.easy)
    cdef uint64_t second = layout.under_child[0] & parents_of_twin(away, 0)
    second |= layout.under_child[1] & parents_of_twin(away, 1) | layout.under_twin
    second &= at.covered & swap_twins(away)
    return with_room(at.parents, at.loose & away) >> 4 & (~second | pairs_with_both(at.parents) * 3 >> 4)


cdef inline uint64_t with_place_at_home(const Relaxation* game, const Closure* at) noexcept nogil:
    """The cards that are next, and whose twin can hold the children that must be loose when they go."""
    cdef const Layout* layout = game.layout
    cdef uint64_t away = ~(at.home | game.easy)
    cdef uint64_t first = (layout.after_child[0] | parents_of_twin(at.loose, 0)) & parents_of_twin(away, 0)
    cdef uint64_t second = (layout.after_child[1] | parents_of_twin(at.loose, 1)) & parents_of_twin(away, 1)
    return next_home(at.home) & (~(first | second) | swap_twins(at.parents) & ~(first & second) | game.easy)


cdef inline bint extend_closure(const Relaxation* game, Closure* closure, Harm harm) noexcept nogil:
    """Play to a fixed point without a drawn card.

    Return True if the test may stop, because the harm is made good or the goal is met.
    """
    cdef const Layout* layout = game.layout
    cdef uint64_t landing, homing, going, landed
    cdef uint64_t crowded = ~<uint64_t>0 if harm.skipped else harm.crowded
    cdef Closure at = closure[0]
    while True:
        if at.asleep:
            at.asleep = still_asleep(&at)
        landing = with_place_to_land(game, &at) & ~at.asleep | game.easy
        if open_spaces(layout, at.heads, at.loose & ~at.home) > 0:
            landing |= layout.kings & ~(layout.bases & at.heads)
        if not crowded & ~landing:
            return True
        homing = with_place_at_home(game, &at)
        going = homing & at.free
        landed = landing & at.free & (~at.parents | at.heads)
        if not going | landed:
            break
        at.home |= going
        at.heads = heads_without(layout, at.heads, going | landed)
        at.parents |= landed | at.heads
        at.free |= at.heads | one_down(landed) & at.returning
    at.fits, at.playable = landing, landing | homing
    closure[0] = at
    return reaches_goal(game, at.home)


cdef inline uint64_t draw_ends(const Layout* layout, int size, uint64_t taken) noexcept nogil:
    """The places where a draw of a new pass can end, if any of the cards at the places `taken` are gone."""
    cdef uint64_t ends = layout.stride >> 1
    cdef int _
    for _ in range(min(layout.board.draw - 1, popcount(taken))):
        ends |= (ends & (0 - least(taken))) << 1
        taken &= taken - 1
    return ends & (bit(size) - 1) | bit(size - 1)


cdef inline uint64_t dug_from(uint64_t ends, uint64_t playable) noexcept nogil:
    """The places that can be played from these ends of draws, each card uncovering the one before it."""
    cdef uint64_t dug = ends & playable
    cdef int doubling
    for doubling in range(6):
        dug |= dug >> (1 << doubling) & playable
        playable &= playable >> (1 << doubling)
    return dug


cdef inline bint talon_is_stuck(
    const Relaxation* game, const Node* node, Closure* closure, Harm harm
) noexcept nogil:
    """A card that is playable stays so, and a card that is taken keeps its place, to be dug through."""
    cdef const Layout* layout = game.layout
    cdef uint64_t talon = node.unmoved & game.drawn, waiting = talon
    cdef int place, size = popcount(talon), recycles = node.reach.recycles
    cdef uint64_t card_at[MAX_TALON]
    # These are sets of places. Cards are taken from `ends`, and the draws of this pass go on to `ahead`.
    cdef uint64_t new, playable = 0, taken = 0, taken_at_turn = ~taken
    cdef uint64_t ends = 0, ahead = places_in_this_pass(layout, size, node.reach.waste)
    while True:
        while waiting & closure.playable:
            place = talon_place(layout, talon, lowest(waiting & closure.playable))
            card_at[place] = least(waiting & closure.playable)
            waiting ^= card_at[place]
            playable |= bit(place)
        if recycles == UNLIMITED:
            ends = ahead | draw_ends(layout, size, taken)
        new = dug_from(ends, playable) & ~taken
        while not new:
            if recycles != UNLIMITED and ahead & playable:
                ends = least(ahead & playable)
                if layout.board.draw == 1:  # A run of playable cards is taken at once.
                    ends = playable & ~(playable + ends) & (0 - ends)
                ahead &= 0 - (bit(highest(ends)) << 1)
                new = dug_from(ends, playable) & ~taken
            elif recycles == UNLIMITED or recycles == 0 or taken == taken_at_turn:
                return taken != bit(size) - 1 or closure.heads != 0
            else:
                recycles, taken_at_turn, ahead = recycles - 1, taken, draw_ends(layout, size, taken)
        taken |= new
        harm.skipped &= ~taken
        while new:
            closure.free |= card_at[lowest(new)]
            new &= new - 1
        if extend_closure(game, closure, harm):
            return False


cdef inline bint is_dead_end(
    const Relaxation* game, const Node* node, Harm harm, uint64_t asleep
) noexcept nogil:
    if not harm.crowded | harm.skipped:
        return False
    cdef Closure closure = closure_at(game, node, asleep)
    if extend_closure(game, &closure, harm):
        return False
    return talon_is_stuck(game, node, &closure, harm) if node.unmoved & game.drawn else closure.heads != 0
