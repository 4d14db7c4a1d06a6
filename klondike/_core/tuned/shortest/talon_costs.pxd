"""What playing a talon card costs: the draws that reach it, and a bound on what the rest of the talon needs.

For the bound, the waste is one stack, and each draw to come is another. A card above a lower one of its suit
in its stack is *blocked*: it cannot go home first, so it either moves to the tableau, or stays for another
pass with the cards beneath it. *Prices* are in shares of a draw: a move costs `draw` of them, and drawing a
card again costs one. The draws that turn the stock once come on top.
"""

from libc.stdint cimport uint8_t, uint64_t

from klondike._core.shared.board cimport UNLIMITED
from klondike._core.shared.memory cimport Budget, allocate, deallocate
from klondike._core.shared.platform cimport bit, spread
from klondike._core.tuned.cardsets cimport CARD_SLOTS, lower_in_suit
from klondike._core.tuned.layout cimport MAX_TALON, Layout, uses
from klondike._core.tuned.switches cimport TALON_BOUND
from klondike._core.tuned.talon cimport NEVER, draws_between


cdef enum:
    OUTLOOK_BITS = 9
    # In the table of draws, beside their number.
    TURNS = 128
    OUT_OF_REACH = 255


cdef struct Outlook:
    uint64_t tag  # The talon's cards, and in bit 0 whether the waste can still be turned.
    uint8_t moves[<int>CARD_SLOTS]  # By place: the bound on the rest, once the card there has been played.


cdef struct Prices:
    int size
    int waste[<int>MAX_TALON + 1]  # Of the first so many cards, as one stack.
    int stock[<int>MAX_TALON + 1]  # Of the cards from this place on, as draws.


cdef struct TalonCosts:
    const Layout* layout
    size_t span  # Of each index of `draws`: the talon's size, the waste's size now, and its size after.
    uint8_t* draws
    uint64_t lower[<int>CARD_SLOTS]
    uint64_t per_draw  # Multiplying by this, and shifting by 32, divides a price by the draw.
    Outlook outlooks[1 << <int>OUTLOOK_BITS]


cdef inline uint8_t* draws_from(const TalonCosts* costs, int size, int waste) noexcept nogil:
    return costs.draws + (size * costs.span + waste) * costs.span


cdef inline void begin_talon_costs(TalonCosts* costs, const Layout* layout, Budget* budget) noexcept nogil:
    """`costs` is zeroed memory. With the stock in hand, every draw stays 0."""
    cdef int size, waste, target, draws, recycles, card
    costs.layout, costs.span = layout, layout.board.talon_size + 1
    costs.per_draw = bit(32) // layout.board.draw + 1
    for card in range(<int>CARD_SLOTS):
        costs.lower[card] = lower_in_suit(card) if uses(layout, TALON_BOUND) else 0
    costs.draws = <uint8_t*>allocate(budget, costs.span * costs.span * costs.span)
    for size in range(0 if costs.draws == NULL or layout.board.deck_in_hand else <int>costs.span):
        for waste in range(size + 1):
            for target in range(size + 1):
                recycles = 1
                draws = draws_between(layout, size, waste, &recycles, target)
                draws_from(costs, size, waste)[target] = min(draws + TURNS * (not recycles), OUT_OF_REACH)


cdef inline void free_talon_costs(TalonCosts* costs, Budget* budget) noexcept nogil:
    deallocate(budget, costs.draws, costs.span * costs.span * costs.span)
    costs.draws = NULL


cdef inline int recycles_after(int recycles, int draws) noexcept nogil:
    return recycles - ((draws >= TURNS) & (recycles != UNLIMITED))


cdef inline int most_draws_with(int recycles) noexcept nogil:
    return OUT_OF_REACH - 1 if recycles else TURNS - 1


cdef inline void find_prices(
    const TalonCosts* costs, uint64_t talon, bint can_turn, Prices* prices
) noexcept nogil:
    cdef const Layout* layout = costs.layout
    cdef uint8_t cards[<int>MAX_TALON + 1]
    cdef uint64_t stack = 0
    cdef int i, first, price = 0, size = 0, draw = layout.board.draw
    cdef int staying = 1 if can_turn else NEVER  # The price if the stack's first card waits for another pass.
    for i in range(layout.board.talon_size):
        cards[size] = layout.talon_order[i]
        size += talon >> cards[size] & 1
    prices.size, prices.waste[0], prices.stock[size] = size, 0, 0
    for i in range(size):
        price = min(price + draw * <int>(stack & costs.lower[cards[i]] != 0), staying + i)
        prices.waste[i + 1], prices.stock[i] = price, 0
        stack |= bit(cards[i])
    for first in range(size - 2 if draw > 1 else -1, -1, -1):
        price, stack = 0, bit(cards[first])
        for i in range(first + 1, min(first + draw, size)):
            price = min(price + draw * <int>(stack & costs.lower[cards[i]] != 0), staying + i - first)
            stack |= bit(cards[i])
        prices.stock[first] = price + prices.stock[min(first + draw, size)]


cdef inline int moves_for(const TalonCosts* costs, const Prices* prices, int waste, int stock) noexcept nogil:
    """The bound, when the places before `waste` are the waste, and those from `stock` on are the stock."""
    cdef const Layout* layout = costs.layout
    cdef uint64_t price = prices.waste[waste] + prices.stock[stock] + layout.board.draw - 1
    if layout.board.deck_in_hand:
        return 0
    return (price * costs.per_draw >> 32) + layout.draws_for[prices.size - stock]


cdef inline int talon_moves(const TalonCosts* costs, uint64_t talon, int waste, bint can_turn) noexcept nogil:
    """The moves that the talon needs besides going home."""
    cdef Prices prices
    find_prices(costs, talon, can_turn, &prices)
    return moves_for(costs, &prices, waste, waste)


cdef inline const Outlook* outlook_of(TalonCosts* costs, uint64_t talon, bint can_turn) noexcept nogil:
    """The same for every card that could be played next. It lasts until the next call."""
    cdef Outlook* outlook = &costs.outlooks[spread(talon, OUTLOOK_BITS)]
    cdef Prices prices
    cdef int place
    if outlook.tag != talon | can_turn:
        outlook.tag = talon | can_turn
        find_prices(costs, talon, can_turn, &prices)
        for place in range(prices.size):
            outlook.moves[place] = moves_for(costs, &prices, place, place + 1)
    return outlook
