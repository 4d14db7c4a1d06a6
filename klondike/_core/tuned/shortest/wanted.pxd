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
then, back from the talon cards of its offer, what could feed them. No tableau step lowers the estimate or
makes a safe card unsafe, so no later offer has another card. That covers every line from the state, so its
successors inherit the set.
"""

from libc.stdint cimport uint64_t

from klondike._core.shared.platform cimport all_if, bit, highest, lowest
from klondike._core.tuned.cardsets cimport CARD_SLOTS, next_home, one_down, one_up, with_twins
from klondike._core.tuned.shortest.batch cimport Batch, Column, Columns, in_fours
from klondike._core.tuned.shortest.options cimport FOR_A_RETURN, RETURNS, Roles


cdef struct Possible:
    # For some parents of a batch. Before the next talon card:
    Column home, face_up  # Cards that may be so at some time.
    Column leaving  # Locked cards that may leave their piles.
    Column returning  # Cards that may come back.
    Column room  # Both cards of each pair that may have room.
    Column fits  # Cards that may find a parent or a space.
    Column heads, just_left  # While the piles are dug.
    Column loose, home_now, may_return  # As they are in the parent.


cdef inline void begin_possible(
    const Batch* batch, size_t owner, uint64_t room, uint64_t fits, Possible* may, size_t i
) noexcept nogil:
    cdef const Columns* columns = &batch.columns
    cdef uint64_t if_afforded = all_if(columns.spare[owner] >= FOR_A_RETURN)
    may.home[i] = may.home_now[i] = columns.home[owner]
    may.loose[i] = batch.roles.pack & ~(columns.home[owner] | columns.unmoved[owner])
    may.heads[i], may.face_up[i] = columns.heads[owner], columns.heads[owner] | may.loose[i]
    may.room[i], may.fits[i], may.leaving[i], may.returning[i] = room, fits, 0, 0
    may.may_return[i] = batch.roles.may_return & ~columns.safe[owner] & if_afforded


cdef inline void find_possible(const Batch* batch, Possible* may, size_t count) noexcept nogil:
    """All go on until none changes, which is quicker than a mispredicted loop for each."""
    cdef const uint64_t* head_change = &batch.bounds.head_change[0]
    cdef uint64_t kings = batch.roles.kings, bases = batch.roles.bases
    cdef uint64_t turned_up, going, leaving, returning, news = 1
    cdef size_t i
    for i in range(count, in_fours(count)):
        begin_possible(batch, 0, 0, 0, may, i)
        may.heads[i] = may.face_up[i] = 0
    while news:
        news = 0
        for i in range(in_fours(count)):
            turned_up = may.heads[i] & ~may.face_up[i]
            may.face_up[i] |= turned_up
            may.room[i] |= with_twins(turned_up)
            may.fits[i] |= may.room[i] >> 4
            going = next_home(may.home[i]) & may.face_up[i] & may.room[i]
            may.home[i] |= going
            leaving = may.just_left[i] = may.heads[i] & (may.home[i] | may.fits[i])
            may.leaving[i] |= leaving
            returning = may.home[i] & may.may_return[i] & may.fits[i] & ~may.returning[i]
            returning &= ~one_down(may.home_now[i] & ~may.returning[i])
            may.returning[i] |= returning
            may.room[i] |= with_twins(returning | (going & may.loose[i]) << 4)
            may.fits[i] |= kings & all_if((leaving & bases | going & kings) != 0)
            news |= going | leaving | returning
        for i in range(count):  # Any heads between these two leave in the next turns.
            leaving = may.just_left[i]
            may.heads[i] ^= head_change[lowest(leaving | bit(CARD_SLOTS))] | head_change[highest(leaving | 1)]


cdef inline uint64_t wanted_cards(
    const Batch* batch, size_t owner, const Possible* may, size_t i
) noexcept nogil:
    """The parent's talon must not be empty."""
    cdef const Roles* roles = &batch.roles
    cdef const Columns* columns = &batch.columns
    cdef uint64_t unmoved = columns.unmoved[owner], talon = unmoved & roles.talon
    cdef uint64_t buried = unmoved & may.face_up[i] & ~columns.heads[owner], returning = may.returning[i]
    cdef uint64_t going = may.home[i] & ~may.home_now[i] | returning, movable = going | may.leaving[i]
    cdef uint64_t landers = (talon | may.leaving[i] | returning) & may.fits[i]
    cdef uint64_t homing = columns.homing[owner] & next_home(may.home[i])
    cdef uint64_t new = columns.landing[owner] & may.fits[i], wanted = 0, landing, room, cards, above
    while True:
        # What the newest cards' landings need, and what the wanted cards need to go home.
        landing = new & landers
        room = with_twins(landing << 4 | wanted & going)
        cards, above = (room | new) & buried, 0
        while cards:
            above |= batch.bounds.above[lowest(cards)]
            cards &= cards - 1
        buried &= ~(room | new | above)
        new = above & unmoved | room >> 4 & going | room & returning
        new |= one_down(homing | wanted & going) & going | one_up(wanted & returning) & returning
        new |= (roles.bases | roles.kings & going) & all_if(landing & roles.kings != 0)
        new &= movable & ~wanted
        if not new:
            return wanted | talon | RETURNS
        wanted |= new
