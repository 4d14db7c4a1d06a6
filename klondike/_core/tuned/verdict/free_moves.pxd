"""The steps of the game when length does not count.

A child can then cross from one parent to its twin for free, so only the *room* in a pair matters: its face-up
members less their children. Every move takes one unit of room (to land on, or to be bare for going home) and
gives one. Moves that do not feed each other commute, so a move that only prepares another can wait until
just before it. Such moves are: a card coming back from a foundation, a base moving to make a space and,
with the stock in hand, every talon move. A step is a main move with the least preparation that allows it.
The rest of a larger preparation can follow it, highest card first. A base is no part of a preparation, since
it could not always follow: its parent may be the king in its own space. It has a step of its own.
"""

from libc.stdint cimport uint64_t

from klondike._core.shared.board cimport UNLIMITED, Board
from klondike._core.shared.memory cimport Budget, Buffer, reserve
from klondike._core.shared.platform cimport bit, lowest, popcount
from klondike._core.tuned.cardsets cimport (
    children_of, least, lower_in_suit, next_home, pairs_with_more, suit_cards, suit_with, with_room,
)
from klondike._core.tuned.layout cimport Layout, heads_without, open_spaces, uses
from klondike._core.tuned.safe cimport safe_cards
from klondike._core.tuned.step cimport MAKES_SPACE, STEP_CARD, TO_HOME, step_preparation
from klondike._core.tuned.switches cimport EAGER_HOME, LATE_SPACES, SAFE_TALON
from klondike._core.tuned.talon cimport NEVER, draws_between, draws_to_safe, talon_place


cdef enum TalonKind:
    IN_HAND  # Also draw 1 with unlimited passes.
    CYCLING  # Unlimited passes.
    LIMITED


cdef struct Variant:
    # The game that is searched: the real one, or an easier one.
    const Layout* layout
    TalonKind talon_kind
    uint64_t drawn, hand  # The talon's cards: those that draws must reach, then those that need none.
    bint worry_back


cdef struct Spot:
    uint64_t unmoved, home, heads
    # CYCLING: a bit for each place in the talon whose card may be the next one played.
    # LIMITED: the size of the waste, plus 256 times the recycles left.
    uint64_t talon_state


cdef inline Variant variant(const Layout* layout, int drawn, bint worry_back) noexcept nogil:
    """The game in which only the talon's first `drawn` cards need draws, and the rest are in hand.

    It is at least as easy as the real game. No card's place depends on those after it, and a real draw that
    runs past the drawn cards leaves the same waste among them as one that stops at their end.
    """
    cdef const Board* board = &layout.board
    cdef uint64_t cards = layout.talon
    if drawn == 0 or board.deck_in_hand or (board.draw == 1 and board.recycles == UNLIMITED):
        return Variant(layout, IN_HAND, 0, cards, worry_back)
    if drawn < board.talon_size:
        cards = layout.earlier[layout.talon_order[drawn]]
    return Variant(
        layout, CYCLING if board.recycles == UNLIMITED else LIMITED, cards, layout.talon ^ cards, worry_back
    )


cdef inline Variant real_game(const Layout* layout) noexcept nogil:
    return variant(layout, layout.board.talon_size, layout.board.worry_back)


cdef inline uint64_t places_in_reach(const Layout* layout, int size, int waste) noexcept nogil:
    cdef uint64_t wastes = layout.stride << waste | layout.stride | bit(size)
    return (wastes >> 1) & (bit(size) - 1)


cdef inline void settle(const Variant* game, Spot* spot) noexcept nogil:
    """Make the moves that cannot hurt.

    Besides safe cards, any bare loose card goes home if it may come back: that can be undone at once.
    """
    cdef const Layout* layout = game.layout
    cdef uint64_t hand = game.hand if uses(layout, SAFE_TALON) else 0
    cdef uint64_t unmoved = spot.unmoved, home = spot.home, heads = spot.heads
    cdef uint64_t going, waiting, loose
    while True:
        waiting = next_home(home) & layout.pack & (~unmoved | heads | hand)
        going = waiting & safe_cards(layout, home)
        if waiting and not going and game.worry_back and uses(layout, EAGER_HOME):
            loose = layout.pack & ~unmoved & ~home
            going = least(waiting & loose & with_room(heads | loose, loose))
        if not going:
            break
        home |= going
        unmoved &= ~going
        heads = heads_without(layout, heads, going)
    spot.unmoved, spot.home, spot.heads = unmoved, home, heads


cdef inline Spot first_spot(const Variant* game) noexcept nogil:
    cdef const Layout* layout = game.layout
    cdef Spot spot = Spot(layout.locked | layout.talon, layout.home, layout.heads, 0)
    cdef int size = popcount(game.drawn), waste = min(size, layout.board.waste)
    if game.talon_kind == CYCLING:
        spot.talon_state = places_in_reach(layout, size, waste)
    elif game.talon_kind == LIMITED:
        spot.talon_state = waste | layout.board.recycles << 8
    settle(game, &spot)
    return spot


cdef inline bint spot_is_won(const Variant* game, const Spot* spot) noexcept nogil:
    return not game.layout.pack & ~spot.home & ~(spot.unmoved & game.hand)


cdef inline void take_step(const Variant* game, Spot* spot, uint64_t step) noexcept nogil:
    cdef const Layout* layout = game.layout
    cdef int size, place, recycles, card = step & STEP_CARD
    cdef uint64_t moving = bit(card)
    if moving & spot.unmoved & game.drawn:
        size = popcount(spot.unmoved & game.drawn)
        place = talon_place(layout, spot.unmoved, card)
        if game.talon_kind == CYCLING:
            spot.talon_state = places_in_reach(layout, size - 1, place)
        else:
            recycles = spot.talon_state >> 8
            draws_between(layout, size, spot.talon_state & 255, &recycles, place + 1)
            spot.talon_state = place | recycles << 8
    spot.heads = heads_without(layout, spot.heads, moving)
    spot.home &= ~step_preparation(step)
    if step & TO_HOME:
        moving |= lower_in_suit(card)
        spot.home |= moving
    spot.unmoved &= ~(moving | step_preparation(step))
    if not step & MAKES_SPACE:
        settle(game, spot)


cdef inline void pass_safe_last_card(const Variant* game, Spot* spot) noexcept nogil:
    """CYCLING: a line that turns the waste while the talon's last card is safe might as well take that card.

    It is on top of the waste before every turn, and no other card's place depends on it.
    """
    cdef const Layout* layout = game.layout
    cdef uint64_t talon = spot.unmoved & game.drawn
    cdef uint64_t cards = talon & next_home(spot.home) & safe_cards(layout, spot.home)
    cdef uint64_t after_turn = layout.stride >> 1
    cdef int last = popcount(talon) - 1
    while cards and uses(layout, SAFE_TALON):
        if talon_place(layout, talon, lowest(cards)) == last and spot.talon_state & after_turn:
            spot.talon_state = spot.talon_state & ~after_turn | bit(last)
        cards &= cards - 1


cdef inline uint64_t playable_talon(const Variant* game, const Spot* spot, uint64_t cards) noexcept nogil:
    """Those of these talon cards that draws can bring to the top of the waste."""
    cdef const Layout* layout = game.layout
    cdef uint64_t playable = 0, talon = spot.unmoved & game.drawn
    cdef int card, recycles, most_draws
    cdef int waste = spot.talon_state & 255, size = popcount(spot.unmoved & game.drawn)
    if game.talon_kind == CYCLING:
        while cards:
            card = lowest(cards)
            playable |= (spot.talon_state >> talon_place(layout, spot.unmoved, card) & 1) << card
            cards &= cards - 1
        return playable
    most_draws = min(NEVER - 1, draws_to_safe(
        layout, talon, waste, spot.talon_state >> 8, next_home(spot.home) & safe_cards(layout, spot.home)
    ))
    while cards:
        card = lowest(cards)
        recycles = spot.talon_state >> 8
        if draws_between(layout, size, waste, &recycles, talon_place(layout, talon, card) + 1) <= most_draws:
            playable |= bit(card)
        cards &= cards - 1
    return playable


cdef struct StepStack:
    Budget* budget
    Buffer buffer
    size_t count


cdef struct Preparer:
    const Variant* game
    StepStack* steps
    uint64_t home, heads, loose, face_up
    uint64_t supply  # Cards that can come to the tableau to make room.
    bint needs_king  # Only steps that place a king are wanted, and bases that make a further space.


cdef inline void push_step(StepStack* steps, uint64_t step) noexcept nogil:
    if reserve(steps.budget, &steps.buffer, (steps.count + 1) * sizeof(uint64_t)):
        (<uint64_t*>steps.buffer.data)[steps.count] = step
        steps.count += 1


cdef inline uint64_t with_cards_on_top(const Preparer* at, int card) noexcept nogil:
    return bit(card) | at.home & suit_with(card) & (0 - bit(card))


cdef inline void prepare(Preparer* at, uint64_t step, uint64_t landing) noexcept nogil:
    """Push `step` with each least preparation after which every card in `landing` has a place.

    A pair that lacks room needs one of its own cards, which in turn needs room a rank higher.
    """
    cdef const Layout* layout = at.game.layout
    cdef uint64_t loose = at.loose | landing, face_up = at.face_up | landing
    cdef uint64_t lacking = pairs_with_more((loose & ~layout.kings) << 4, face_up)
    cdef uint64_t more, choices = least(lacking) * 3 & at.supply & ~landing
    while choices:
        more = with_cards_on_top(at, lowest(choices))
        prepare(at, step | more, landing | more)
        choices &= choices - 1
    if lacking:
        return
    if not landing & layout.kings:
        if step & MAKES_SPACE or not at.needs_king:
            push_step(at.steps, step)
    elif open_spaces(layout, at.heads, loose) >= 0:
        # A base that borrows a space cannot wait for the king that wants its own.
        push_step(at.steps, step & ~<uint64_t>MAKES_SPACE)


cdef inline void prepare_landings(Preparer* at, uint64_t cards, uint64_t flags) noexcept nogil:
    while cards:
        prepare(at, lowest(cards) | flags, least(cards))
        cards &= cards - 1


cdef inline int most_kings(const Preparer* at, uint64_t playable) noexcept nogil:
    """The most kings that one step could place. With so many spaces open, making another can wait.

    Whether a step lacks a space now is no guide: it may need a king only once the base has taken its room.
    """
    cdef const Layout* layout = at.game.layout
    cdef int any_king = layout.kings & (at.supply | playable | at.heads & ~layout.bases) != 0
    # A preparation branches only where a card must come back to uncover another.
    return max(any_king, popcount(layout.kings & at.supply) if at.supply & at.home else 0)


cdef inline void push_steps(
    const Variant* game, const Spot* spot, bint needs_king, StepStack* steps
) noexcept nogil:
    cdef const Layout* layout = game.layout
    cdef uint64_t talon = spot.unmoved & game.drawn, hand = spot.unmoved & game.hand
    cdef uint64_t loose = layout.pack & ~spot.unmoved & ~spot.home
    cdef uint64_t safe = safe_cards(layout, spot.home)
    cdef uint64_t supply = hand | (spot.home & ~safe if game.worry_back else 0)
    cdef Preparer at = Preparer(
        game, steps, spot.home, spot.heads, loose, spot.heads | loose, supply, needs_king
    )
    cdef uint64_t room = with_room(at.face_up, loose)
    cdef uint64_t may_land = children_of(room | supply) | layout.kings
    cdef uint64_t cards, more, bases, homeward = 0
    cdef int card
    for card in range(4):
        homeward |= least(suit_cards(card) & ~(spot.home | hand))

    if talon:
        talon = playable_talon(game, spot, talon & (homeward | may_land))
        cards = talon & homeward
        if game.talon_kind == CYCLING and cards & safe and uses(layout, SAFE_TALON):
            # Only the last card is left to play, it is safe, and taking it changes no later draw.
            if spot.talon_state == bit(popcount(spot.unmoved & game.drawn) - 1):
                push_step(steps, lowest(cards) | TO_HOME)
                return
        while cards and not needs_king:
            push_step(steps, lowest(cards) | TO_HOME)
            cards &= cards - 1
        prepare_landings(&at, talon & may_land & ~(homeward & safe), 0)

    cards = homeward & (spot.heads | loose)
    while cards:
        card = lowest(cards)
        if room & bit(card):
            prepare(&at, card | TO_HOME, 0)
        elif supply & bit(card ^ 1):
            more = with_cards_on_top(&at, card ^ 1)
            prepare(&at, card | TO_HOME | more, more)
        cards &= cards - 1
    prepare_landings(&at, spot.heads & may_land & ~layout.bases, 0)

    bases = spot.heads & may_land & layout.bases & ~layout.kings
    if not uses(layout, LATE_SPACES):
        prepare_landings(&at, bases, 0)
    elif bases and open_spaces(layout, spot.heads, loose) < most_kings(&at, talon):
        prepare_landings(&at, bases, MAKES_SPACE)
    elif bases and supply & layout.kings:
        at.needs_king = True
        prepare_landings(&at, bases, 0)
