"""A tableau move is put off, unless the next talon card may need it.

Think of room as tokens. A pair gains one when a member turns up or comes back, or a child goes home. It loses
one when a child lands, or a member goes home. Spaces are the kings' tokens in the same way. A move *feeds*
another if it gives a token of the pair that the other takes one from, uncovers its card, is an earlier move
of that card, or is a move of its suit to or from the foundation that it must follow.

Take a shortest win, up to its next talon card. *Keep* the moves that feed that card, directly or through
others, and make the rest just after it instead, in their order. If a kept move takes a token of some pair,
every earlier gain of that pair is kept too. So it finds its parent face up and bare, as before. A move that
was put off finds its own parent bare too: any kept move that used that parent later would have needed it to
leave again, which is a gain. The one exception is a child that crossed over for a kept move, and it lands on
the twin at once. So the line stays legal, with no more crossings and the same draws.

Hence some shortest win makes only moves that feed its next talon card. `wanted_cards` finds a set that holds
the cards of all such moves: first what could happen before any talon card, if no token were ever used up;
then, back from the talon cards that the limit allows, what could feed them. That covers every line from the
state, so its successors inherit the set.
"""

from libc.stdint cimport uint64_t

from klondike._core.shared.platform cimport all_if, lowest
from klondike._core.tuned.cardsets cimport foundation_tops, next_home, one_down, one_up, with_twins
from klondike._core.tuned.layout cimport Layout, heads_without
from klondike._core.tuned.shortest.batch cimport Batch, Columns
from klondike._core.tuned.shortest.options cimport FOR_A_RETURN, RETURNS


cdef struct Possible:
    # Before the next talon card:
    uint64_t home, face_up  # Cards that may be so at some time.
    uint64_t leaving  # Locked cards that may leave their piles.
    uint64_t returning  # Cards that may come back.
    uint64_t fits  # Cards that may find a parent or a space.


cdef inline Possible find_possible(const Batch* batch, size_t i, uint64_t room, uint64_t fits) noexcept nogil:
    cdef const Layout* layout = batch.layout
    cdef const Columns* columns = &batch.columns
    cdef uint64_t home = columns.home[i], heads = columns.heads[i], homeward = columns.homeward[i]
    cdef uint64_t loose = layout.pack & ~(columns.unmoved[i] | home)
    cdef uint64_t may_return = batch.roles.may_return & ~columns.safe[i]
    may_return &= all_if(columns.spare[i] >= FOR_A_RETURN)
    cdef uint64_t going, leaving, returning, gaining, tops = foundation_tops(home) & may_return
    cdef Possible may = Possible(home, heads | loose, 0, 0, fits)
    while True:
        going = homeward & may.face_up & room
        leaving, returning = heads & (going | may.fits), tops & may.fits
        if not going | leaving | returning:
            return may
        heads = heads_without(layout, heads, leaving)
        gaining = heads & ~may.face_up
        may.face_up, may.leaving = may.face_up | gaining, may.leaving | leaving
        if going | returning:
            may.home, may.returning = may.home | going, may.returning | returning
            homeward = next_home(may.home)
            tops = may.home & may_return & ~may.returning & ~one_down(home & ~may.returning)
            gaining |= returning | (going & loose) << 4
            may.fits |= layout.kings & all_if(going & layout.kings != 0)
        room |= with_twins(gaining)
        may.fits |= room >> 4 | layout.kings & all_if(leaving & layout.bases != 0)


cdef inline uint64_t wanted_cards(const Batch* batch, size_t i, uint64_t room, uint64_t fits) noexcept nogil:
    """Of one parent of the batch, given its `Options.room` and `Options.fits`. Its talon is not empty."""
    cdef const Layout* layout = batch.layout
    cdef const Columns* columns = &batch.columns
    cdef Possible may = find_possible(batch, i, room, fits)
    cdef uint64_t talon = columns.unmoved[i] & layout.talon
    cdef uint64_t buried = columns.unmoved[i] & may.face_up & ~columns.heads[i]
    cdef uint64_t going = may.home & ~columns.home[i] | may.returning, movable = going | may.leaving
    cdef uint64_t landers = (talon | may.leaving | may.returning) & may.fits
    cdef uint64_t homing = columns.homing[i] & next_home(may.home), new = columns.landing[i] & may.fits
    cdef uint64_t wanted = 0, landing, cards, above
    while True:
        # What the newest cards' landings need, and what the wanted cards need to go home.
        landing = new & landers
        room = with_twins(landing << 4 | wanted & going)
        cards, above = (room | new) & buried, 0
        while cards:
            above |= batch.bounds.above[lowest(cards)]
            cards &= cards - 1
        buried &= ~(room | new | above)
        new = above & columns.unmoved[i] | room >> 4 & going | room & may.returning
        new |= one_down(homing | wanted & going) & going | one_up(wanted & may.returning) & may.returning
        new |= (layout.bases | layout.kings & going) & all_if(landing & layout.kings != 0)
        new &= movable & ~wanted
        if not new:
            return wanted | talon | RETURNS
        wanted |= new
