"""Bitboard move generation: which cards of a state could move, and which of the talon's are worth playing."""

from libc.stdint cimport uint32_t, uint64_t

from klondike._core.tuned.lanes cimport (
    Lanes, Mask, below, count_bits, equal, every, flag, foundation_tops, has, index_of, least, look_up64,
    mask_bits, meets, next_home, nonzero, one_down, one_up, only, pick, safe_when, swap_twins,
    with_room, with_twins,
)
from klondike._core.tuned.layout cimport Layout, required_cards, uses
from klondike._core.tuned.shortest.batch cimport Batch
from klondike._core.tuned.shortest.heuristic.outlooks cimport Offer, offer_within
from klondike._core.tuned.shortest.state cimport FIELD_MASK, WASTE, StateLanes, estimate_in, loose_in
from klondike._core.tuned.switches cimport WAITING_HAND


cdef enum:
    RETURNS = 1  # Among the cards to try, this one of rank 0 stands for the steps in which cards come back.


cdef struct Options:
    Lanes spare  # The moves between the estimate and the limit.
    Lanes talon, loose, face_up, safe
    Lanes room  # Both cards of each pair that has a bare member.
    Lanes homeward  # The cards that are next for their foundations,
    Lanes rising  # and those of them that are face up, though perhaps not bare.
    Lanes fits  # The cards that would find a parent or a space.
    Lanes movers  # The cards that may move to the tableau by themselves, if they fit.
    Lanes unsafe  # The cards at home that may come back.
    Lanes replacing  # The kings that could move if a base made a space for them.


cdef inline Lanes safe_in(const Batch* batch, Lanes home) noexcept nogil:
    return safe_when(home | batch.layout.absent) & batch.may_be_safe


cdef inline Options options_of(const Batch* batch, const StateLanes* state) noexcept nogil:
    cdef const Layout* layout = batch.layout
    cdef Options can
    can.spare = <uint64_t>batch.limit - estimate_in(state.tally)
    can.talon, can.loose = layout.talon & state.unmoved, loose_in(layout, state)
    can.face_up, can.safe = state.heads | can.loose, safe_in(batch, state.home)
    can.room, can.homeward = with_room(can.face_up, can.loose), layout.pack & next_home(state.home)
    can.rising = can.homeward & can.face_up
    cdef Lanes piles = count_bits(state.heads | can.loose & layout.kings)
    cdef Lanes kings_that_fit = flag(below(piles, every(layout.board.piles)), layout.kings)
    can.fits = can.room >> 4 | kings_that_fit
    cdef Lanes better_home = can.homeward & (can.safe | batch.no_parents)
    can.movers = state.heads & batch.moving_alone | can.talon & ~better_home
    if layout.rationed:
        can.movers &= ~(swap_twins(~state.unmoved) & layout.rationed | layout.barred)
    can.unsafe = state.home & ~can.safe & batch.may_return
    can.replacing = (can.movers | can.unsafe) & layout.kings & ~kings_that_fit
    return can


cdef inline Mask affords(const Options* can, uint64_t moves) noexcept nogil:
    return below(every(moves - 1), can.spare)


cdef inline Lanes worth_coming_back(
    const Batch* batch, const StateLanes* state, const Options* can, Lanes after_return
) noexcept nogil:
    """Find the cards that can come back within the limit, and may have a use.

    In a shortest win a card comes back only to take a child, or to uncover the card beneath it, which then
    comes back too; otherwise it and its return home could both be left out. It comes just before that use. So
    the next move is one of these: a child lands on it from the talon, a head or a foundation; a loose child
    crosses to it, which is needed only when its twin goes home; or the next card of its suit comes back.
    These are the ways in which `choose_after_return` goes on, so it would find no step for any other card.

    Partial-order reduction treats a return like any other move, so it and its use must both be wanted.
    """
    cdef Lanes following = only(affords(can, 2 * batch.return_cost), can.unsafe)
    cdef Lanes children = (can.movers & after_return | state.heads | following) & state.wanted
    cdef Lanes useful = with_twins(children << 4 | can.rising & state.wanted) | one_up(following)
    useful &= foundation_tops(can.unsafe) & can.fits & state.wanted
    return only(affords(can, batch.return_cost), useful)


cdef inline void keep_in_hand(
    const Batch* batch, const StateLanes* state, const Options* can, Offer* offer
) noexcept nogil:
    """With the stock in hand, a card waits there until the move that needs it.

    Playing it later costs nothing, and meanwhile it takes no room. So it goes home only if it is safe, or if
    the next card of its suit that is not in hand is face up. It lands only if cards in hand can lead down
    from it to a head, to a card that comes back, or to a child that crosses so that its parent can go home.
    When all the required cards are home or in hand, the lowest of the latter goes home.
    """
    cdef uint64_t required = required_cards(batch.layout)
    cdef Lanes ending = only(~has(~(state.home | can.talon), required), least(can.talon & required))
    cdef Lanes children = state.heads | only(affords(can, batch.return_cost + 1), can.unsafe)
    cdef Lanes homing = one_down(can.face_up) & can.talon, landing, new = homing
    while mask_bits(nonzero(new)):
        new = one_down(new) & can.talon
        homing |= new
    landing = with_twins(children << 4) | with_twins(can.rising) & with_twins(can.loose << 4)
    new = landing = landing & can.talon
    while mask_bits(nonzero(new)):
        new = with_twins(new << 4) & can.talon & ~landing
        landing |= new
    offer.homing &= homing | can.safe | ending
    offer.landing &= landing
    offer.after_return &= landing


cdef inline Lanes stop_at_safe_cards(
    const Batch* batch, const StateLanes* state, const Options* can, Offer* offer
) noexcept nogil:
    """Let no step draw past a safe card that can go home. Return the one that needs no draw, if any does.

    At draw 1, such a card goes home as soon as it is on top: taking it only spares the later passes a draw.
    At other draws, taking it would shift the cards that they reach, so `taken_at_once` has none.
    """
    cdef Lanes safe = can.talon & can.homeward & can.safe & batch.taken_at_once
    cdef Lanes card, up_to_it, nearer = can.talon, on_top = every(0)
    if batch.layout.board.deck_in_hand:
        return least(safe)
    while mask_bits(nonzero(safe)):
        card = least(safe)
        up_to_it = look_up64(batch.outlooks.earlier, index_of(card)) | card
        up_to_it = pick(meets(card, offer.ahead), up_to_it & offer.ahead, up_to_it | offer.ahead)
        nearer = pick(nonzero(card), nearer & up_to_it, nearer)
        on_top |= only(equal(up_to_it, card), card)
        safe ^= card
    offer.homing &= nearer
    offer.landing &= nearer
    offer.after_return &= nearer
    return only(has(state.tally, FIELD_MASK << <int>WASTE), on_top)


cdef inline Lanes outlook_of(const StateLanes* source) noexcept nogil:
    return source.links & <uint32_t>-1


cdef inline Lanes find_offer(
    const Batch* batch, const StateLanes* source, const Options* can, Offer* offer
) noexcept nogil:
    """Find the talon cards that are worth playing. Return the one that must be played at once, if any."""
    offer[0] = offer_within(&batch.outlooks, outlook_of(source), source.tally, can.spare)
    if batch.layout.optional:
        # An optional card's move home costs as a landing does, and its return less than the offer assumes.
        offer.homing &= ~batch.layout.optional | offer.landing
        offer.after_return = offer.after_return if batch.return_cost == 2 else offer.landing
    if uses(batch.layout, WAITING_HAND):
        keep_in_hand(batch, source, can, offer)
    return stop_at_safe_cards(batch, source, can, offer) if batch.taken_at_once else every(0)
