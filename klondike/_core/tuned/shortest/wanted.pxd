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

from libc.stdint cimport uint8_t, uint64_t

from klondike._core.shared.platform cimport lowest, popcount
from klondike._core.tuned.cardsets cimport CARDS, next_home, one_down, one_up, with_twins
from klondike._core.tuned.layout cimport Layout, heads_without
from klondike._core.tuned.shortest.movegen cimport RETURNS, Batch, Options, affords_coming_back
from klondike._core.tuned.shortest.records cimport Link
from klondike._core.tuned.shortest.state cimport State, loose_cards
from klondike._core.tuned.shortest.talon_costs cimport TURNS, Outlook, draws_from, most_draws_with, outlook_of
from klondike._core.tuned.talon cimport talon_place


cdef struct Possible:
    # Before the next talon card:
    uint64_t home, face_up  # Cards that may be so at some time.
    uint64_t leaving  # Locked cards that may leave their piles.
    uint64_t returning  # Cards that may come back.
    uint64_t room  # Both cards of each pair that may have room.
    uint64_t fits  # Cards that may find a parent or a space.


cdef inline Possible find_possible(const Batch* batch, const State* state, const Options* can) noexcept nogil:
    cdef const Layout* layout = batch.layout
    cdef uint64_t loose = loose_cards(layout, state), heads = state.heads
    cdef uint64_t going, leaving, returning, turned_up
    cdef bint may_come_back = layout.board.worry_back and affords_coming_back(batch, state)
    cdef uint64_t may_return = ~state.safe if may_come_back else 0
    cdef bint has_space = can.fits & layout.kings != 0
    cdef Possible may = Possible(state.home, can.face_up, 0, 0, can.room, 0)
    while True:
        may.fits = may.room >> 4 | layout.kings & (0 - <uint64_t>has_space)
        going = next_home(may.home) & may.face_up & may.room
        leaving = heads & (going | may.fits)
        returning = may.home & may_return & may.fits & ~may.returning & ~one_down(state.home & ~may.returning)
        if not going | leaving | returning:
            return may
        heads = heads_without(layout, heads, leaving)
        turned_up = heads & ~may.face_up
        may.home, may.face_up = may.home | going, may.face_up | turned_up
        may.leaving, may.returning = may.leaving | leaving, may.returning | returning
        may.room |= with_twins(turned_up | returning | (going & loose) << 4)
        has_space |= (leaving & layout.bases | going & layout.kings) != 0


cdef inline uint64_t wanted_cards(Batch* batch, const State* state, const Options* can) noexcept nogil:
    cdef const Layout* layout = batch.layout
    cdef const Link* link = &state.record.link
    cdef uint64_t talon = state.unmoved & layout.talon
    if not talon:
        return CARDS
    cdef Possible may = find_possible(batch, state, can)
    cdef uint64_t going = may.home & ~state.home | may.returning, movable = going | may.leaving
    cdef const Outlook* outlook = outlook_of(&batch.costs, talon, link.recycles != 0)
    cdef const uint8_t* draws = draws_from(&batch.costs, popcount(talon), link.waste) + 1
    cdef uint64_t homeward = next_home(may.home), cards = talon & (homeward | may.fits)
    cdef uint64_t landing = 0, homing = 0, wanted = 0, new, above, room
    cdef int card, place, spare, most_draws = most_draws_with(link.recycles)
    cdef int slack = batch.limit - link.estimate + state.talon_moves
    while cards:
        card = lowest(cards)
        place = talon_place(layout, talon, card)
        spare = slack - outlook.moves[place] - (draws[place] & ~TURNS)
        spare |= -<int>(draws[place] > most_draws)
        homing |= <uint64_t>(spare >= 0) << card
        landing |= <uint64_t>(spare >= 1) << card
        cards &= cards - 1
    homing &= homeward
    new = landing & may.fits
    while True:
        # What the newest cards' landings need, and what the wanted cards need to go home.
        landing = new & (talon | may.leaving | may.returning) & may.fits
        room = with_twins(landing << 4 | wanted & going)
        cards = (room & may.face_up | new & may.leaving) & state.unmoved & ~state.heads & ~talon
        above = 0
        while cards:
            above |= batch.bounds.above[lowest(cards)]
            cards &= cards - 1
        new = above | room >> 4 & going | room & may.returning
        new |= one_down(homing | wanted & going) & going | one_up(wanted & may.returning) & may.returning
        new |= (layout.bases | layout.kings & going) & (0 - <uint64_t>(landing & layout.kings != 0))
        new &= movable & ~wanted
        if not new:
            return wanted | talon | RETURNS
        wanted |= new
