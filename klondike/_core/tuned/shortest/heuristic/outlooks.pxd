"""The talon's term of the heuristic, memoised for each talon and each card that could be played next.

Take the waste as one stack, and each draw to come as another. A card above a lower one of its suit in its
stack is *blocked*: it cannot go home first, so it either moves to the tableau, or stays for another pass with
the cards beneath it. The *price* of a talon is the fewest moves that this forces. It is summed in shares of a
draw: a move costs `draw` of them, and drawing a card again costs one.

The estimate already counts the draws that finish this pass. So playing a card that is *ahead*, which draws
reach in this pass, only replaces the price by that of the talon which the card leaves. Playing any other card
also adds the draws of a whole pass. A talon's *outlook* has those prices, and its cards sorted by them, so
that a few masks give the cards that a state can play within the cost limit: its *offer*.
"""

from libc.stdint cimport uint16_t, uint32_t, uint64_t

from klondike._core.shared.memory cimport Budget, allocate, deallocate
from klondike._core.shared.platform cimport bit, spread
from klondike._core.tuned.cardsets cimport CARDS, CardMap, finish_map, lower_in_suit, put_in_map, sum_over
from klondike._core.tuned.lanes cimport (
    LANES, MOST_LANES, Kernel, Lanes, Mask, count_bits, equal, every, flag, gather, greater, has, index_of,
    least, lesser, load, load_rows, look_up64, mask_bits, meets, nonzero, only, pick, store, times,
)
from klondike._core.tuned.layout cimport MAX_TALON, Layout, required_cards, uses
from klondike._core.tuned.shortest.heuristic.prices cimport (
    Price, Stack, add_card, empty_stack, followed_by, price_of,
)
from klondike._core.tuned.shortest.state cimport FIELD_MASK, PRICE, RECYCLES, TALON_SIZE, WASTE, field
from klondike._core.tuned.switches cimport TALON_BOUND
from klondike._core.tuned.talon cimport NEVER


cdef enum:
    MOST_OUTLOOKS = 1024
    MOST_SLOT_BITS = 14
    CAN_TURN = 1  # In a tag, beside the talon's cards: the waste may be turned over again.
    TOP_BYTE = 56
    # The most that a step adds to the estimate besides the talon's part: a card's return, and a landing.
    MOST_BESIDES = 3
    FREE = MOST_BESIDES + 1  # The index of price 0 in a row of `cheap`. The entries below it have no cards.


cdef struct Outlooks:
    size_t draw  # It is 1 with the stock in hand,
    uint32_t per_draw  # and then this is 0. Otherwise it divides by the draw: see `in_moves`.
    # A target with optional cards may spare draws of this pass, so that its price is below 0. This is then
    # added to every price. For a full win it is 0.
    size_t bias
    uint64_t required, supports  # The supports are among the required cards here: see prices.pxd.
    # By place at the start: the card there, and those that block it if they lie beneath it.
    uint64_t cards[64]
    uint64_t lower[64]
    uint64_t earlier[64]  # For each talon card, those before it.
    CardMap places  # Each talon card has the bit of its place at the start.

    # The cache. Outlooks are numbered as they are asked for, and all are forgotten at once.
    size_t count, found, capacity
    int slot_bits
    uint16_t slots[1 << <int>MOST_SLOT_BITS]  # By the hash of a tag. An entry may be stale.
    uint64_t tags[<int>MOST_OUTLOOKS + <int>MOST_LANES]
    # A row for each size of the waste, with a word for each outlook: the cards ahead. In its top byte is the
    # price that playing the waste's top card leaves; or, for the empty waste, the last index of `cheap`.
    uint64_t* ahead
    # A row for each outlook. At FREE + n are the cards that leave a price of at most n moves. The last
    # 1 + MOST_BESIDES entries in use have every card.
    uint64_t* cheap
    size_t ahead_row, cheap_row  # The lengths of those rows.


cdef struct Offer:
    # The talon cards that a step can play within the limit: home, to the tableau, and onto a returned card.
    Lanes homing, landing, after_return
    Lanes ahead


cdef struct Prices:
    # By place, for a talon in each lane. Past the end of a short talon, a place has no card.
    size_t size
    Lanes last  # The talon's last card.
    Lanes cards[<int>MAX_TALON]
    Price waste[<int>MAX_TALON + 1]  # The price of the first so many cards, as one stack.
    Price stock[<int>MAX_TALON + 1]  # The price of the cards from this place on, as draws.
    Lanes count, up_to_required  # With optional cards: all the cards, and those up to the last required one.
    Lanes supports  # Those that are in the talon.


cdef inline size_t bytes_of_outlooks(const Outlooks* outlooks) noexcept nogil:
    return 2 * outlooks.ahead_row * outlooks.cheap_row * sizeof(uint64_t)


cdef inline void begin_outlooks(
    Outlooks* outlooks, const Layout* layout, Budget* budget, size_t at_once
) noexcept nogil:
    """`outlooks` is zeroed memory. At most `at_once` talons are asked for between two `make_way`."""
    cdef int card, place, size = layout.board.talon_size
    outlooks.draw = 1 if layout.board.deck_in_hand else layout.board.draw
    outlooks.per_draw = 0 if layout.board.deck_in_hand else bit(31) // outlooks.draw + 1
    outlooks.required, outlooks.supports = required_cards(layout) | layout.supports, layout.supports
    outlooks.bias = layout.draws_for[size] if layout.optional and not layout.board.deck_in_hand else 0
    for place in range(size):
        card = layout.talon_order[place]
        put_in_map(&outlooks.places, card, bit(place))
        outlooks.cards[place], outlooks.earlier[card] = bit(card), layout.earlier[card]
        if uses(layout, TALON_BOUND) and not (layout.board.deck_in_hand or layout.supports & bit(card)):
            outlooks.lower[place] = lower_in_suit(card)
    finish_map(&outlooks.places)
    outlooks.slot_bits = min(size + 2, <int>MOST_SLOT_BITS)
    outlooks.capacity = min(at_once + bit(size // 2), <uint64_t>MOST_OUTLOOKS)
    outlooks.ahead_row = outlooks.capacity + MOST_LANES
    outlooks.cheap_row = FREE + outlooks.bias + size + MOST_BESIDES + 1
    outlooks.ahead = <uint64_t*>allocate(budget, bytes_of_outlooks(outlooks))
    if outlooks.ahead != NULL:
        outlooks.cheap = outlooks.ahead + outlooks.ahead_row * outlooks.cheap_row


cdef inline void free_outlooks(Outlooks* outlooks, Budget* budget) noexcept nogil:
    deallocate(budget, outlooks.ahead, bytes_of_outlooks(outlooks))
    outlooks.ahead = NULL


cdef inline Lanes in_moves(const Outlooks* outlooks, Lanes shares) noexcept nogil:
    """Divide by the draw, rounding up. That also gives the draws that turn so many cards."""
    return times(shares + (outlooks.draw - 1), outlooks.per_draw) >> 31


cdef inline Lanes stock_draws(const Outlooks* outlooks, Lanes tally) noexcept nogil:
    return in_moves(outlooks, field(tally, TALON_SIZE) - field(tally, WASTE))


cdef inline Mask is_ahead(const Layout* layout, Lanes size, Lanes waste, Lanes target) noexcept nogil:
    """Say whether draws can make the waste hold `target` cards, without turning it over."""
    return has(every(1) << target >> waste, layout.stride) | equal(target, size)


cdef inline void find_prices(
    const Outlooks* outlooks, Lanes places, Mask can_turn, Prices* prices
) noexcept nogil:
    """Price each stack by dynamic programming, from its bottom card up.

    One more card gives the lesser of the price so far, plus a move if that card is blocked, and one share for
    each card so far, all of which then stay for the next pass.
    """
    cdef Lanes lower[<int>MAX_TALON]
    cdef Lanes place, card, stack = every(0), price = every(0), last = every(0)
    cdef Lanes staying = pick(can_turn, every(1), every(NEVER))  # The price for a stack's first card to stay.
    cdef size_t i, first, size = 0, draw = outlooks.draw
    if outlooks.bias:
        find_target_prices(outlooks, places, can_turn, prices)
        return
    prices.waste[0].passed = price
    while mask_bits(nonzero(places)):
        place = index_of(least(places))
        card = only(nonzero(places), look_up64(outlooks.cards, place))
        lower[size] = only(nonzero(places), look_up64(outlooks.lower, place))
        price = lesser(price + flag(meets(stack, lower[size]), draw), staying + size)
        prices.cards[size], prices.waste[size + 1].passed, prices.stock[size].passed = card, price, every(0)
        stack, last, places = stack | card, pick(nonzero(places), card, last), places & (places - 1)
        size += 1
    prices.size, prices.last, prices.stock[size].passed = size, last, every(0)
    first = size if draw > 1 else 0
    while first:
        first -= 1
        price, stack = every(0), prices.cards[first]
        for i in range(first + 1, min(first + draw, size)):
            price = lesser(price + flag(meets(stack, lower[i]), draw), staying + (i - first))
            stack |= prices.cards[i]
        prices.stock[first].passed = price + prices.stock[min(first + draw, size)].passed


cdef inline void find_target_prices(
    const Outlooks* outlooks, Lanes places, Mask can_turn, Prices* prices
) noexcept nogil:
    """Do what `find_prices` does, in each case of prices.pxd. A full win needs only `passed`."""
    cdef Lanes lower[<int>MAX_TALON]
    cdef Lanes place, card, staying = pick(can_turn, every(1), every(NEVER))
    cdef Stack stack = empty_stack()
    cdef size_t i, first, size = 0, draw = outlooks.draw
    cdef Price nothing = price_of(&stack)
    prices.waste[0], prices.supports = nothing, every(0)
    prices.count, prices.up_to_required, prices.last = count_bits(places), every(0), every(0)
    while mask_bits(nonzero(places)):
        place = index_of(least(places))
        card = prices.cards[size] = only(nonzero(places), look_up64(outlooks.cards, place))
        lower[size] = only(nonzero(places), look_up64(outlooks.lower, place))
        add_card(&stack, card, lower[size], outlooks.required, draw, staying + size)
        size += 1
        prices.waste[size] = price_of(&stack)
        prices.supports |= card & outlooks.supports
        prices.up_to_required = pick(has(card, outlooks.required), every(size), prices.up_to_required)
        prices.last, places = pick(nonzero(places), card, prices.last), places & (places - 1)
    prices.size, prices.stock[size], first = size, nothing, size
    while first:
        first -= 1
        stack = empty_stack()
        for i in range(first, min(first + draw, size)):
            add_card(&stack, prices.cards[i], lower[i], outlooks.required, draw, staying + (i - first))
        prices.stock[first] = followed_by(price_of(&stack), &prices.stock[min(first + draw, size)])


cdef inline Lanes total_price(
    const Outlooks* outlooks, const Prices* prices, size_t waste, size_t stock
) noexcept nogil:
    """Price the first `waste` cards and those from `stock` on. A target need not draw the stock's end."""
    if not outlooks.bias:
        return in_moves(outlooks, prices.waste[waste].passed + prices.stock[stock].passed)
    cdef Price price = followed_by(prices.waste[waste], &prices.stock[stock])
    cdef Lanes spared = in_moves(outlooks, greater(prices.count - stock, every(0)))
    spared -= in_moves(outlooks, greater(prices.up_to_required - stock, every(0)))
    cdef Lanes moves = lesser(in_moves(outlooks, price.last), in_moves(outlooks, price.cleared) - spared)
    moves += count_bits(prices.supports & ~prices.cards[waste] if stock > waste else prices.supports)
    return lesser(moves + outlooks.bias, every(FIELD_MASK))


cdef inline int talon_price(
    const Outlooks* outlooks, uint64_t talon, int waste, bint can_turn
) noexcept nogil:
    cdef uint64_t each[<int>MOST_LANES]
    cdef Prices prices
    find_prices(outlooks, every(sum_over(&outlooks.places, talon)), nonzero(every(can_turn)), &prices)
    store(each, total_price(outlooks, &prices, waste, waste))
    return each[0]


cdef inline void sort_by_price(
    Outlooks* outlooks, size_t number, const uint64_t* cards, size_t size
) noexcept nogil:
    """Fill in one outlook's row of `cheap`. Its cards are in every LANES-th word of `cards`."""
    cdef const uint64_t* ahead = outlooks.ahead + number
    cdef uint64_t* cheap = outlooks.cheap + number * outlooks.cheap_row
    cdef uint64_t so_far = 0
    cdef size_t i, row = outlooks.ahead_row, top = ahead[0] >> <int>TOP_BYTE
    for i in range(<size_t>FREE, top + 1):
        cheap[i] = 0
    for i in range(size):
        ahead += row
        cheap[FREE + (ahead[0] >> <int>TOP_BYTE)] |= cards[i * LANES]
    for i in range(<size_t>FREE, top + 1):
        so_far = cheap[i] = cheap[i] | so_far


cdef inline void find_some_outlooks(Outlooks* outlooks, size_t first, size_t count) noexcept nogil:
    """Work out as many as there are lanes, or fewer."""
    cdef uint64_t places[<int>MOST_LANES]
    cdef uint64_t* ahead = outlooks.ahead + first
    cdef size_t i, waste, draw = outlooks.draw, row = outlooks.ahead_row
    cdef Lanes cards, price, dearest = every(0)
    cdef Prices prices
    for i in range(LANES):
        places[i] = sum_over(&outlooks.places, outlooks.tags[first + i]) if i < count else 0
    find_prices(outlooks, load(places), has(load(outlooks.tags + first), CAN_TURN), &prices)
    waste = prices.size
    while waste:
        cards = prices.cards[waste - 1]
        price = only(nonzero(cards), total_price(outlooks, &prices, waste - 1, waste))
        cards |= CARDS & load(ahead + (waste + draw) * row) if waste + draw <= prices.size else prices.last
        store(ahead + waste * row, cards | price << <int>TOP_BYTE)
        dearest, waste = greater(dearest, price), waste - 1
    cards = CARDS & load(ahead + draw * row) if draw <= prices.size else prices.last
    store(ahead, cards | dearest + <uint64_t>(FREE + MOST_BESIDES) << <int>TOP_BYTE)
    for i in range(count):
        sort_by_price(outlooks, first + i, <const uint64_t*>prices.cards + i, prices.size)


cdef inline void make_way(Outlooks* outlooks, size_t more) noexcept nogil:
    """Forget every outlook, unless so many more would fit."""
    if outlooks.count + more > outlooks.capacity:
        outlooks.count = outlooks.found = 0


cdef inline size_t ask_for_outlook(Outlooks* outlooks, size_t* count, uint64_t tag) noexcept nogil:
    """Give the number of a talon's outlook, without a branch. `count` stands for `outlooks.count`."""
    cdef uint16_t* slot = &outlooks.slots[spread(tag, outlooks.slot_bits)]
    cdef size_t number = min(<size_t>slot[0], count[0])
    outlooks.tags[count[0]] = tag
    number = number if outlooks.tags[number] == tag else count[0]
    slot[0] = number
    count[0] += number == count[0]
    return number


cdef inline Kernel find_outlooks(Outlooks* outlooks) noexcept nogil:
    """Work out those that have been asked for and are new."""
    cdef size_t count
    while outlooks.found < outlooks.count:
        count = min(outlooks.count - outlooks.found, LANES)
        find_some_outlooks(outlooks, outlooks.found, count)
        outlooks.found += count


cdef inline Lanes ahead_of(const Outlooks* outlooks, Lanes number, Lanes waste) noexcept nogil:
    return gather(outlooks.ahead, times(waste, outlooks.ahead_row) + number << 3)


cdef inline Lanes price_after(const Outlooks* outlooks, Lanes number, Lanes place) noexcept nogil:
    """Give the price of the talon that is left when the card at this place has been played."""
    return ahead_of(outlooks, number, place + 1) >> <int>TOP_BYTE


cdef inline Offer offer_within(
    const Outlooks* outlooks, Lanes number, Lanes tally, Lanes spare
) noexcept nogil:
    """Find the talon cards whose steps raise the estimate by at most `spare`.

    `now[3 - k]` has the cards that are cheap enough if the step adds k besides the talon's part: 0 to go
    home, 1 to land, and 3 to land on a card that comes back. `later` has the same after paying for a pass.
    """
    cdef Lanes now[4]
    cdef Lanes later[4]
    cdef Offer offer
    cdef Lanes first = gather(outlooks.ahead, number << 3), top = first >> <int>TOP_BYTE
    cdef Lanes ahead = ahead_of(outlooks, number, field(tally, WASTE)) & CARDS
    cdef Lanes in_next_pass = only(has(tally, 63 << <int>RECYCLES), first)
    cdef Lanes index = spare + field(tally, PRICE) + <uint64_t>FREE, lowest_index = every(MOST_BESIDES)
    cdef Lanes row = times(number, outlooks.cheap_row) - lowest_index
    load_rows(now, 4, outlooks.cheap, row + lesser(greater(index, lowest_index), top) << 3)
    index -= in_moves(outlooks, field(tally, TALON_SIZE))
    load_rows(later, 4, outlooks.cheap, row + lesser(greater(index, lowest_index), top) << 3)
    offer.homing = now[3] & ahead | later[3] & in_next_pass
    offer.landing = now[2] & ahead | later[2] & in_next_pass
    offer.after_return, offer.ahead = now[0] & ahead | later[0] & in_next_pass, ahead
    return offer
