"""A quick proof that a spot is lost, by a game in which no move can hurt, so that it needs no search.

In it a card that has been face up stays a parent for ever, even after it goes home, and a card that lands
takes no room. Only the cards that are loose at the start take any, each until it goes home: really they
cannot leave their parents sooner. So by induction on the moves of a real line, each set of `Hope` holds at
least the cards that it would in that line, and each pile is dug at least as deep. If a card is left behind
here, no line wins; and no line gets a card home that does not get there here.

The waste is still a stack, and the passes are played in order. Taking a card shifts no draw of the same pass.
In a later pass, a draw is taken to end at every place where it could, had any of the taken cards been taken.
"""

from libc.stdint cimport uint8_t, uint64_t

from klondike._core.shared.board cimport UNLIMITED
from klondike._core.shared.platform cimport bit, highest, popcount
from klondike._core.tuned.cardsets cimport children_of, least, next_home, one_down, with_room
from klondike._core.tuned.layout cimport MAX_TALON, Layout, heads_without, open_spaces
from klondike._core.tuned.safe cimport safe_cards
from klondike._core.tuned.verdict.reach cimport places_in_this_pass
from klondike._core.tuned.verdict.spot cimport Spot, face_up_cards, loose_cards
from klondike._core.tuned.verdict.variant cimport Variant, meets_goal


cdef enum:
    # Fitted. Taking a card shifts the later passes, but once so many more can be taken, it has done no harm.
    REASSURING_TAKES = 8


cdef struct Hope:
    uint64_t free  # Cards that can move as soon as they have a place.
    uint64_t home, parents, heads
    uint64_t loose  # At the start.
    uint64_t returning  # The cards that are home at the start, if they may come back.
    uint64_t playable  # Cards that have a place, at home or in the tableau.


cdef struct Harm:
    # What the last step cost. The spot before it passed the test, so the test ends once this is made good.
    # That is a guess, but a spot that is let through by mistake is only searched in vain.
    uint64_t crowded  # Cards with less room to land than before.
    uint64_t skipped  # The places of the talon that the step drew past, if no pass shifts them.
    int takes  # Otherwise, how many talon cards must be taken.


cdef inline Harm unknown_harm() noexcept nogil:
    return Harm(~<uint64_t>0, 0, 0)


cdef inline Harm harm_between(const Variant* game, const Spot* before, const Spot* spot) noexcept nogil:
    cdef uint64_t gone = spot.home & ~(before.home | game.easy | safe_cards(game.layout, spot.home))
    cdef uint64_t landed = loose_cards(game, spot) & ~loose_cards(game, before)
    cdef Harm harm = Harm(landed | children_of(gone) & game.layout.pack & ~spot.home, 0, 0)
    if not (before.unmoved ^ spot.unmoved) & game.drawn:
        return harm
    if spot.reach.recycles and game.layout.board.draw > 1:
        harm.takes = REASSURING_TAKES
    else:
        harm.skipped = bit(spot.reach.waste) - 1
        if spot.reach.recycles == before.reach.recycles:
            harm.skipped &= 0 - bit(before.reach.waste)
    return harm


cdef inline bint spread_hope(const Variant* game, Hope* hope, Harm harm) noexcept nogil:
    """Play all that can be played without a drawn card, unless the harm is made good. Say whether it is.

    Nothing harms a game whose goal is met.
    """
    cdef const Layout* layout = game.layout
    cdef uint64_t staying, room, landing, going, landed
    cdef uint64_t bare = ~(layout.locked | hope.loose) | game.easy
    cdef uint64_t crowded = ~<uint64_t>0 if harm.skipped or harm.takes > 0 else harm.crowded
    cdef Hope at = hope[0]
    while True:
        staying = at.loose & ~at.home
        room = with_room(at.parents, staying)
        landing = room >> 4 | game.easy
        if open_spaces(layout, at.heads, staying) > 0:
            landing |= layout.kings & ~(layout.bases & at.heads)
        if not crowded & ~landing:
            return True
        going = next_home(at.home) & at.free & (room | bare)
        landed = landing & at.free & (~at.parents | at.heads)
        if not going | landed:
            break
        at.home |= going
        at.heads = heads_without(layout, at.heads, going | landed)
        at.parents |= landed | at.heads
        at.free |= at.heads | one_down(landed) & at.returning
    at.playable = landing | next_home(at.home)
    hope[0] = at
    return meets_goal(game, at.home)


cdef inline uint64_t draw_ends(const Layout* layout, int size, uint64_t taken) noexcept nogil:
    """The places where a draw of a new pass can end, if any of the cards at the places `taken` are gone."""
    cdef uint64_t ends = layout.stride >> 1
    cdef int _
    for _ in range(min(layout.board.draw - 1, popcount(taken))):
        ends |= (ends & (0 - least(taken))) << 1
        taken &= taken - 1
    return ends & (bit(size) - 1) | bit(size - 1)


cdef inline bint talon_is_stuck(const Variant* game, const Spot* spot, Hope* hope, Harm harm) noexcept nogil:
    cdef const Layout* layout = game.layout
    cdef uint64_t talon = spot.unmoved & game.drawn
    cdef uint8_t cards[MAX_TALON + 1]
    cdef int place, size = 0, recycles = spot.reach.recycles
    for place in range(layout.board.talon_size):
        cards[size] = layout.talon_order[place]
        size += talon >> layout.talon_order[place] & 1
    cdef uint64_t waste, left = bit(size) - 1, left_before = 0
    cdef uint64_t ends = places_in_this_pass(layout, size, spot.reach.waste)
    cdef bint in_turn = True  # A whole pass that will come again can leave the tableau till its end.
    while True:
        while ends:
            waste = left & (ends ^ (ends - 1))
            ends &= ends - 1
            while waste and hope.playable & bit(cards[highest(waste)]):
                place = highest(waste)
                waste ^= bit(place)
                left ^= bit(place)
                hope.free |= bit(cards[place])
                harm.skipped &= left
                harm.takes -= 1
                if in_turn and spread_hope(game, hope, harm):
                    return False
        if not in_turn and left != left_before and spread_hope(game, hope, harm):
            return False
        if not left or left == left_before or recycles == 0:
            return left | hope.heads != 0
        in_turn = recycles != UNLIMITED
        recycles -= in_turn
        left_before, ends = left, draw_ends(layout, size, left ^ (bit(size) - 1))


cdef inline bint is_dead_end(const Variant* game, const Spot* spot, Harm harm) noexcept nogil:
    cdef uint64_t loose = loose_cards(game, spot), face_up = face_up_cards(game, spot)
    cdef uint64_t returning = spot.home if game.worry_back else 0
    cdef uint64_t uncovered = returning & ~one_down(spot.home & ~game.easy)
    cdef Hope hope = Hope(
        face_up | spot.unmoved & game.hand | uncovered, spot.home, face_up, spot.heads, loose, returning, 0
    )
    if spread_hope(game, &hope, harm):
        return False
    return talon_is_stuck(game, spot, &hope, harm) if spot.unmoved & game.drawn else hope.heads != 0
