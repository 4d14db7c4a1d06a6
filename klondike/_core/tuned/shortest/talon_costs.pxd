"""What playing a talon card costs: the draws that reach it, and a bound on what the rest of the talon needs.

For the bound, the waste is one stack, and each draw to come is another. A card above a lower one of its suit
in its stack is *blocked*: it cannot go home first, so it either moves to the tableau, or stays for another
pass with the cards beneath it. *Prices* are in shares of a draw: a move costs `draw` of them, and drawing a
card again costs one. The draws that turn the stock once come on top.
"""

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint64_t

from klondike._core.shared.board cimport UNLIMITED
from klondike._core.shared.memory cimport Budget, allocate, deallocate
from klondike._core.shared.platform cimport all_if, bit, lowest, popcount, spread
from klondike._core.tuned.cardsets cimport (
    CARD_SLOTS, CardMap, finish_map, lower_in_suit, put_in_map, sum_over,
)
from klondike._core.tuned.layout cimport MAX_TALON, Layout, uses
from klondike._core.tuned.switches cimport TALON_BOUND
from klondike._core.tuned.talon cimport NEVER, draws_between


cdef enum:
    MOST_OUTLOOK_BITS = 9
    TURNS = 1 << 15  # In the table of draws, beside their number. That is NEVER for a card out of reach.
    # In the tag of an outlook, beside the talon's cards.
    CAN_TURN = 1
    IN_USE = 2
    # The most that a step adds to the estimate besides the talon's part: a card's return, and a landing.
    MOST_BESIDES = 3
    FREE = MOST_BESIDES + 1  # The index of price 0 in `Outlook.cheap`. Those below it have no cards.


cdef struct Prices:
    # By place.
    uint64_t cards[<int>MAX_TALON]
    uint64_t lower[<int>MAX_TALON]
    size_t waste[<int>MAX_TALON + 1]  # Of the first so many cards, as one stack.
    size_t stock[<int>MAX_TALON + 1]  # Of the cards from this place on, as draws.


cdef struct Outlook:
    # What follows from one talon, for every card that could be played next.
    uint64_t tag
    int64_t top  # The last index of `cheap` in use. From MOST_BESIDES below it, they have every card.
    uint64_t behind  # The cards that draws reach after a turn of the waste, if one is allowed.
    uint8_t moves[<int>CARD_SLOTS]  # By place: the bound on the rest, once the card there has been played.
    uint64_t ahead[<int>MAX_TALON + 1]  # By the waste's size: the cards that draws reach without a turn.
    # At FREE + n: the cards that leave the rest with a price of at most n moves.
    uint64_t cheap[<int>FREE + MAX_TALON + MOST_BESIDES + 1]


cdef struct Offer:
    # The talon cards that a step can play within the limit: home, to the tableau, and onto a returned card.
    uint64_t homing, landing, after_return


cdef struct TalonCosts:
    size_t draw  # 1 with the stock in hand.
    uint64_t per_draw  # Multiplying by this, and shifting by 32, divides a price by the draw.
    size_t span  # Of each index of `draws`: the talon's size, the waste's size now, and its size after.
    uint16_t* draws
    Outlook* outlooks  # A cache,
    int outlook_bits  # and the logarithm of its size.
    uint8_t draws_for[<int>MAX_TALON + 1]  # As the layout's, but 0 with the stock in hand.
    # By place at the start: the card there, and those that block it if they lie beneath it.
    uint64_t cards[<int>MAX_TALON]
    uint64_t lower[<int>MAX_TALON]
    CardMap places  # A bit for each card's place at the start.


cdef inline uint16_t* draws_from(const TalonCosts* costs, size_t size, size_t waste) noexcept nogil:
    return costs.draws + (size * costs.span + waste) * costs.span


cdef inline size_t bytes_of_draws(const TalonCosts* costs) noexcept nogil:
    return costs.span * costs.span * costs.span * sizeof(uint16_t)


cdef inline void begin_talon_costs(TalonCosts* costs, const Layout* layout, Budget* budget) noexcept nogil:
    """`costs` is zeroed memory. With the stock in hand, every draw stays 0."""
    cdef int size, waste, target, draws, recycles, card, place
    costs.draw = 1 if layout.board.deck_in_hand else layout.board.draw
    costs.per_draw, costs.span = bit(32) // costs.draw + 1, layout.board.talon_size + 1
    for place in range(layout.board.talon_size):
        card = layout.talon_order[place]
        put_in_map(&costs.places, card, bit(place))
        costs.cards[place] = bit(card)
        if uses(layout, TALON_BOUND) and not layout.board.deck_in_hand:
            costs.lower[place] = lower_in_suit(card)
    finish_map(&costs.places)
    costs.outlook_bits = min(layout.board.talon_size // 2 + 1, <int>MOST_OUTLOOK_BITS)
    costs.outlooks = <Outlook*>allocate(budget, sizeof(Outlook) << costs.outlook_bits)
    costs.draws = <uint16_t*>allocate(budget, bytes_of_draws(costs))
    for size in range(0 if costs.draws == NULL or layout.board.deck_in_hand else <int>costs.span):
        costs.draws_for[size] = layout.draws_for[size]
        for waste in range(size + 1):
            for target in range(size + 1):
                recycles = 1
                draws = draws_between(layout, size, waste, &recycles, target)
                draws_from(costs, size, waste)[target] = draws + TURNS * (not recycles)


cdef inline void free_talon_costs(TalonCosts* costs, Budget* budget) noexcept nogil:
    deallocate(budget, costs.draws, bytes_of_draws(costs))
    deallocate(budget, costs.outlooks, sizeof(Outlook) << costs.outlook_bits)
    costs.draws, costs.outlooks = NULL, NULL


cdef inline int recycles_after(int recycles, int draws) noexcept nogil:
    """Below 0 if the draws need a turn that is not allowed."""
    return recycles - ((draws >= TURNS) & (recycles != UNLIMITED))


cdef inline size_t price_with(size_t price, bint blocked, size_t draw, size_t staying) noexcept nogil:
    """Of a stack with one more card, given the price if all of it stays for another pass."""
    return min(price + (draw & all_if(blocked)), staying)


cdef inline void find_prices(
    const TalonCosts* costs, uint64_t talon, bint can_turn, Prices* prices
) noexcept nogil:
    cdef uint64_t stack = 0, places = sum_over(&costs.places, talon)
    cdef size_t i, first, price = 0, size = popcount(talon), draw = costs.draw
    cdef size_t staying = 1 if can_turn else NEVER  # For a stack's first card.
    prices.waste[0] = prices.stock[size] = 0
    for i in range(size):
        prices.cards[i], prices.lower[i] = costs.cards[lowest(places)], costs.lower[lowest(places)]
        price = price_with(price, stack & prices.lower[i] != 0, draw, staying + i)
        prices.waste[i + 1], prices.stock[i] = price, 0
        stack |= prices.cards[i]
        places &= places - 1
    first = size if draw > 1 else 0
    while first:
        first -= 1
        price, stack = 0, prices.cards[first]
        for i in range(first + 1, min(first + draw, size)):
            price = price_with(price, stack & prices.lower[i] != 0, draw, staying + i - first)
            stack |= prices.cards[i]
        prices.stock[first] = price + prices.stock[min(first + draw, size)]


cdef inline size_t in_moves(size_t price, size_t draw, uint64_t per_draw) noexcept nogil:
    return (price + draw - 1) * per_draw >> 32


cdef inline int talon_moves(const TalonCosts* costs, uint64_t talon, int waste, bint can_turn) noexcept nogil:
    """The moves that the talon needs besides going home."""
    cdef Prices prices
    find_prices(costs, talon, can_turn, &prices)
    return costs.draws_for[popcount(talon) - waste] + in_moves(
        prices.waste[waste] + prices.stock[waste], costs.draw, costs.per_draw
    )


cdef inline void find_outlook(const TalonCosts* costs, uint64_t tag, Outlook* outlook) noexcept nogil:
    cdef Prices prices
    cdef uint64_t talon = tag & ~(CAN_TURN | IN_USE)
    cdef size_t i, price, dearest = 0, size = popcount(talon), draw = costs.draw, place = size
    cdef uint64_t cheap = 0, per_draw = costs.per_draw
    find_prices(costs, talon, tag & CAN_TURN, &prices)
    for i in range(<size_t>outlook.top + 1):
        outlook.cheap[i] = 0
    outlook.ahead[size] = 0
    while place:
        outlook.ahead[place] = prices.cards[place - 1] | outlook.ahead[min(place + draw, size)]
        price = in_moves(prices.waste[place - 1] + prices.stock[place], draw, per_draw)
        outlook.moves[place - 1] = price + costs.draws_for[size - place]
        outlook.cheap[FREE + price] |= prices.cards[place - 1]
        dearest, place = max(dearest, price), place - 1
    outlook.ahead[0] = outlook.ahead[min(draw, size)]
    outlook.tag, outlook.behind = tag, outlook.ahead[0] & all_if(tag & CAN_TURN)
    outlook.top = FREE + dearest + MOST_BESIDES
    for i in range(<size_t>FREE, <size_t>outlook.top + 1):
        cheap = outlook.cheap[i] = outlook.cheap[i] | cheap


cdef inline const Outlook* outlook_of(TalonCosts* costs, uint64_t talon, bint can_turn) noexcept nogil:
    """It lasts until the next call."""
    cdef Outlook* outlook = &costs.outlooks[spread(talon, costs.outlook_bits)]
    cdef uint64_t tag = talon | IN_USE | CAN_TURN * can_turn
    if outlook.tag != tag:
        find_outlook(costs, tag, outlook)
    return outlook


cdef inline Offer offer_within(
    const TalonCosts* costs, const Outlook* outlook, size_t size, size_t waste, int64_t moves
) noexcept nogil:
    """The cards whose steps, with the bound on the rest, cost at most `moves`: the bound now, or more.

    The draws to a card and those from it to the stock's end add up to the same for every card ahead. For a
    card that needs a turn of the waste, they are a whole pass more.
    """
    cdef int64_t price = FREE + moves - costs.draws_for[size - waste]
    cdef int64_t now = min(price, outlook.top)
    cdef int64_t later = min(max(price - costs.draws_for[size], <int64_t>MOST_BESIDES), outlook.top)
    cdef uint64_t ahead = outlook.ahead[waste], behind = outlook.behind
    return Offer(
        outlook.cheap[now] & ahead | outlook.cheap[later] & behind,
        outlook.cheap[now - 1] & ahead | outlook.cheap[later - 1] & behind,
        outlook.cheap[now - MOST_BESIDES] & ahead | outlook.cheap[later - MOST_BESIDES] & behind,
    )
