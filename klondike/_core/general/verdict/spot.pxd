"""A position when length does not count, and the moves that change it.

A child can then cross from a parent to a bare twin for free, so only a kind's *room* matters: its face-up
cards less their children. A card lands if its parents have room, and can be bare if its own kind has.

Twins from the hand differ only when one of them goes home. So a spot says how many of them have *landed*, but
not which: it stands for every choice, and the first to go home from the tableau turns out to have been one.
"""

from libc.stdint cimport int8_t, uint8_t
from libc.string cimport memcmp, memcpy, memset

from klondike._core.general.key cimport Layout
from klondike._core.general.verdict.variant cimport (
    KINDS, Cards, Variant, card_for, code_for, has, kind_of, of_kind, parent_kind, toggle,
)
from klondike._core.shared.board cimport MAX_CARDS, MAX_PILES, MAX_RANKS, MAX_SUITS, Board
from klondike._core.shared.platform cimport CHECKING, check, popcount


cdef struct Row:
    uint8_t talon  # The suits that are still in the talon, or may be.
    uint8_t landed  # How many of those are not: four bits for each colour.


cdef struct Spot:
    # It is stored as a key, without the rows of ranks that the pack lacks.
    uint8_t locked[MAX_PILES]
    uint8_t home[MAX_SUITS]  # One more than the rank of the highest strict card there, or 0.
    uint8_t waste, recycles
    Row rows[MAX_RANKS]


cdef enum Act:
    LANDS
    ONE_LANDS  # Some card of this one's kind, from the hand.
    HOME_FROM_TABLEAU
    HOME_FROM_TALON


cdef struct Deed:
    uint8_t card, act


cdef enum:
    MAX_DEEDS = 3 * MAX_CARDS  # In one step a card can go home, come back and go home again.


cdef struct Scene:
    # A spot with all that follows from it.
    Spot spot
    const Variant* game
    Cards locked, heads, lifted
    Cards safe  # Up to date after `settle`.
    int8_t room[KINDS]
    # What the step under way has done. Copies of a scene share the array, as each has its own length.
    Deed* deeds
    int deed_count


cdef inline int spot_size(int ranks) noexcept nogil:
    return sizeof(Spot) - (MAX_RANKS - ranks) * sizeof(Row)


cdef inline int head_card(const Scene* at, int pile) noexcept nogil:
    return card_for(at.game.layout, at.game.layout.locked[pile][at.spot.locked[pile] - 1])


cdef inline bint is_home(const Scene* at, int card) noexcept nogil:
    return card >> 3 < at.spot.home[card & 7]


cdef inline bint in_talon(const Scene* at, int card) noexcept nogil:
    return at.spot.rows[card >> 3].talon >> (card & 7) & 1


cdef inline bint is_loose(const Scene* at, int card) noexcept nogil:
    """For a strict card."""
    return not (is_home(at, card) or in_talon(at, card) or has(&at.locked, card))


cdef inline int hand_of(const Scene* at, int kind) noexcept nogil:
    return at.spot.rows[kind >> 1].talon & of_kind(&at.game.hand, kind)


cdef inline int landed(const Scene* at, int kind) noexcept nogil:
    return at.spot.rows[kind >> 1].landed >> 4 * (kind & 1) & 15


cdef inline void set_landed(Scene* at, int kind, int count) noexcept nogil:
    """Once all have landed there is no choice left, and they are loose like any others."""
    cdef Row* row = &at.spot.rows[kind >> 1]
    if count == popcount(hand_of(at, kind)):
        row.talon ^= hand_of(at, kind)
        count = 0
    row.landed ^= (count ^ landed(at, kind)) << 4 * (kind & 1)


cdef inline void note(Scene* at, int card, Act act) noexcept nogil:
    check(at.deed_count < MAX_DEEDS, "a step's deeds fit their array")
    at.deeds[at.deed_count] = Deed(card, act)
    at.deed_count += 1


cdef inline void expose(Scene* at, int pile) noexcept nogil:
    """Give a pile its head: the first strict card from the top. Those above it are lifted."""
    cdef int card
    while at.spot.locked[pile]:
        card = head_card(at, pile)
        at.room[kind_of(card)] += 1
        if has(&at.game.strict, card):
            toggle(&at.heads, card)
            return
        toggle(&at.lifted, card)
        toggle(&at.locked, card)
        at.spot.locked[pile] -= 1
    at.room[at.game.spaces] += 1


cdef inline void unlock(Scene* at, int card) noexcept nogil:
    """A head leaves its pile. It still counts as face up."""
    cdef int pile = at.game.layout.pile[code_for(at.game.layout, card)]
    toggle(&at.heads, card)
    toggle(&at.locked, card)
    at.spot.locked[pile] -= 1
    expose(at, pile)


cdef inline void arrive(Scene* at, int kind, int count) noexcept nogil:
    """Count cards that come to the tableau. This may leave their parents' room below zero."""
    at.room[kind] += count
    at.room[parent_kind(at.game, kind)] -= count


cdef inline void leave_talon(Scene* at, int card) noexcept nogil:
    at.spot.rows[card >> 3].talon ^= 1 << (card & 7)
    set_landed(at, kind_of(card), landed(at, kind_of(card)))


cdef inline void prove_landed(Scene* at, int card) noexcept nogil:
    """Decide that this card from the hand is one of those that landed."""
    at.spot.rows[card >> 3].talon ^= 1 << (card & 7)
    set_landed(at, kind_of(card), landed(at, kind_of(card)) - 1)


cdef inline void send_home(Scene* at, int card) noexcept nogil:
    note(at, card, HOME_FROM_TALON if in_talon(at, card) else HOME_FROM_TABLEAU)
    if in_talon(at, card):
        leave_talon(at, card)
    elif has(&at.heads, card):
        at.room[kind_of(card)] -= 1
        unlock(at, card)
    else:
        arrive(at, kind_of(card), -1)
    at.spot.home[card & 7] = (card >> 3) + 1


cdef inline void bring_back(Scene* at, int card) noexcept nogil:
    """A strict card comes back from home, after those on top of it."""
    cdef int suit = card & 7, other = 8 * (at.spot.home[card & 7] - 1) + (card & 7)
    while other >= 0 and (other >= card or not has(&at.game.strict, other)):
        if has(&at.game.strict, other):
            note(at, other, LANDS)
            arrive(at, kind_of(other), 1)
        other -= 8
    at.spot.home[suit] = (other + 8) >> 3


cdef inline int next_for_home(const Scene* at, int suit) noexcept nogil:
    """The lowest card of a suit that is neither home nor lifted, or -1."""
    cdef int card = 8 * at.spot.home[suit] + suit
    while card < 8 * at.game.ranks and has(&at.lifted, card):
        card += 8
    return card if card < 8 * at.game.ranks else -1


cdef inline void set_scene(Scene* at, const Variant* game, const Spot* spot, Deed* deeds) noexcept nogil:
    cdef const Layout* layout = game.layout
    cdef int pile, depth, rank, suit, card
    memset(at, 0, sizeof(Scene))
    memcpy(&at.spot, spot, spot_size(game.ranks))
    at.game, at.deeds = game, deeds
    for pile in range(layout.start.piles):
        for depth in range(spot.locked[pile]):
            toggle(&at.locked, card_for(layout, layout.locked[pile][depth]))
    for rank in range(game.ranks):
        for card in range(8 * rank, 8 * rank + layout.start.suits):
            if not has(&game.strict, card) and not has(&at.locked, card):
                toggle(&at.lifted, card)
                at.room[kind_of(card)] += 1
            elif is_loose(at, card):
                arrive(at, kind_of(card), 1)
        for suit in range(2):
            arrive(at, 2 * rank + suit, landed(at, 2 * rank + suit))
    for pile in range(layout.start.piles):
        expose(at, pile)


cdef inline void set_first_scene(Scene* at, const Variant* game, Deed* deeds) noexcept nogil:
    cdef const Board* start = &game.layout.start
    cdef Spot spot
    cdef int place, suit, rank, card
    memset(&spot, 0, sizeof(Spot))
    memcpy(spot.locked, game.layout.locked_count, start.piles)
    if game.drawn:
        spot.waste, spot.recycles = min(start.waste, game.drawn), start.recycles
    for place in range(start.talon_size):
        card = card_for(game.layout, start.talon[place])
        spot.rows[card >> 3].talon |= has(&game.strict, card) << (card & 7)
    for suit in range(start.suits):
        for rank in range(start.home[suit]):
            if has(&game.strict, 8 * rank + suit):
                spot.home[suit] = rank + 1
    set_scene(at, game, &spot, deeds)


cdef inline void check_scene(const Scene* at) noexcept nogil:
    cdef Scene fresh
    cdef int kind
    if not CHECKING:
        return
    set_scene(&fresh, at.game, &at.spot, NULL)
    check(not memcmp(&fresh.spot, &at.spot, sizeof(Spot)), "every head is strict")
    check(not memcmp(fresh.room, at.room, KINDS), "the rooms follow from the spot")
    check(not memcmp(&fresh.locked, &at.locked, 3 * sizeof(Cards)), "the sets follow from the spot")
    for kind in range(at.game.spaces + 1):
        check(at.room[kind] >= 0, "each loose card has a place")
    for kind in range(at.game.spaces):
        check(landed(at, kind) < max(1, popcount(hand_of(at, kind))), "a hand holds more than have landed")
