"""Partial-order reduction by stubborn sets: a tableau move waits, unless the next talon card may need it.

Most states differ only in which of several independent tableau moves have been made so far. To say which
moves depend on which, see the game as a Petri net whose tokens are *room*. A pair of twins gains a token when
one of them turns face up or comes back, or when a child of theirs goes home. It loses one when a child lands
on it, or one of the twins goes home. Spaces are the kings' tokens in the same way.

A move *enables* a later one if it gives a token to the pair from which the later one takes one; if it
uncovers the later one's card; if it moves the same card; or if both move cards of one suit to or from its
foundation, where the order is fixed.

Claim: some shortest win makes, before its next talon card, only moves that enable that card, directly or
through others. Take any shortest win. Keep those moves, and make the rest just after the talon card, in their
order. When a kept move takes a token of some pair, every earlier gain of that pair is kept too, so it finds
its parent face up and bare, as before. A delayed move finds its own parent bare too: any kept move that used
that parent later would have needed it to leave again, which is a gain. The one exception is a child that a
delayed move landed and a kept move made cross: it lands on the twin directly. A delayed card that has become
safe need not come back at all. So the line stays legal, with no more crossings and the same draws.

The *wanted* cards are a superset of those that such moves move. They take two fixed points. The first goes
forward, and finds all that could happen before any talon card if no token were ever used up: the delete
relaxation of planning. The second goes backward from the talon cards on offer, and finds which of those moves
could enable them. No tableau step lowers the estimate, since a head's move lowers the forced moves by at most
what it costs; and a safe card that is next for its foundation stays safe. So no later offer has another card.
The set therefore covers every line from the state. Successors inherit it, and duplicates intersect theirs.

A target that leaves cards out may be reached with no further talon card. Where the first fixed point allows
that, the required cards' moves home are wanted too: a shortest line then has only moves that enable those.
"""

from libc.stdint cimport uint64_t

from klondike._core.tuned.lanes cimport (
    Lanes, every, flag, has, index_of, least, look_up32, look_up64, mask_bits, next_home, nonzero, one_down,
    one_up, only, with_twins,
)
from klondike._core.tuned.layout cimport Layout, required_cards
from klondike._core.tuned.shortest.batch cimport Batch
from klondike._core.tuned.shortest.moves cimport card_beneath
from klondike._core.tuned.shortest.options cimport RETURNS, Options, affords
from klondike._core.tuned.shortest.state cimport StateLanes


cdef struct Possible:
    # What may happen at some time before the next talon card.
    Lanes home, face_up  # These cards may be so.
    Lanes leaving  # These locked cards may leave their piles.
    Lanes returning  # These may come back from their foundations.
    Lanes fits  # These may find a parent or a space.


cdef inline Possible find_possible(
    const Batch* batch, const StateLanes* state, const Options* can
) noexcept nogil:
    """Make every move that has become possible, and repeat until there is no new one."""
    cdef const Layout* layout = batch.layout
    cdef Possible may
    cdef Lanes may_return = flag(affords(can, batch.return_cost), batch.may_return) & ~can.safe
    cdef Lanes room = can.room, heads = state.heads, going, leaving, returning, head, turned_up
    may.home, may.face_up, may.fits = state.home, can.face_up, can.fits
    may.leaving = may.returning = every(0)
    while True:
        going = next_home(may.home) & may.face_up & room
        may.home |= going
        leaving = heads & (may.home | may.fits)
        may.leaving |= leaving
        returning = may.home & may_return & may.fits & ~may.returning & ~one_down(state.home & ~may.returning)
        may.returning |= returning
        if not mask_bits(nonzero(going | leaving | returning)):
            return may
        # Only one pile is dug in each round, as that takes a lookup. A base has no card beneath it.
        head = least(leaving & ~layout.bases)
        turned_up = card_beneath(look_up32(batch.bounds.leaving, index_of(head)))
        heads ^= leaving & layout.bases | head | turned_up
        may.face_up |= turned_up
        room |= with_twins(turned_up | returning | (going & can.loose) << 4)
        may.fits |= room >> 4 | flag(nonzero(leaving & layout.bases | going & layout.kings), layout.kings)


cdef inline Lanes wanted_cards(
    const Batch* batch, const StateLanes* state, const Options* can, Lanes homing, Lanes landing
) noexcept nogil:
    """`homing` and `landing` are the offer. The talon must not be empty."""
    cdef const Layout* layout = batch.layout
    cdef Possible may = find_possible(batch, state, can)
    cdef Lanes going = may.home & ~state.home | may.returning  # These may go home.
    cdef Lanes landers = (can.talon | may.leaving | may.returning) & may.fits
    cdef Lanes buried = state.unmoved & may.face_up & ~state.heads
    cdef uint64_t required = required_cards(layout)
    cdef Lanes wanted = only(~has(~may.home, required), required & going)
    cdef Lanes new = landing & may.fits | wanted, to_uncover = every(0), room, card, above
    homing &= next_home(may.home)
    while True:
        # A landing takes a token from its parents' pair, and a move home takes one from the card's own.
        landing = new & landers
        room = with_twins(landing << 4 | wanted & going)
        # A buried card that must move, or turn up to give a token, needs those above it to leave first.
        to_uncover |= (room | new) & buried
        card = least(to_uncover)
        above = look_up64(layout.above, index_of(card))
        buried &= ~(card | above)
        to_uncover &= buried
        # The other tokens come from children that go home, and from twins that come back.
        new = above & state.unmoved | room >> 4 & going | room & may.returning
        # A foundation is built from below, and taken apart from above.
        new |= one_down(homing | wanted & going) & going | one_up(wanted & may.returning) & may.returning
        # A king's space comes from a base that leaves, or from another king that goes home.
        new |= only(has(landing, layout.kings), layout.bases | layout.kings & going)
        new &= (going | may.leaving) & ~wanted
        if not mask_bits(nonzero(new | to_uncover)):
            break
        wanted |= new
    return wanted | can.talon | <unsigned>RETURNS
