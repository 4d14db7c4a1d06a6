"""The search of one game, real or easier, for any win.

Spots wait in layers, by how many cards they have freed. The layers take turns to expand their most promising
spot, so the search is a beam that widens by one in each round, and no hopeless opening can hold it up.
"""

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy, memset

from klondike._core.general.key cimport Key
from klondike._core.general.store cimport (
    NO_NODE, Account, Store, add_node, clear_store, find_node, hash_key, node_at, take_next,
)
from klondike._core.general.verdict.free_steps cimport Visitor, visit_steps
from klondike._core.general.verdict.settle cimport settle
from klondike._core.general.verdict.spot cimport (
    MAX_DEEDS, Deed, Scene, Spot, in_talon, landed, set_first_scene, set_scene, spot_size,
)
from klondike._core.general.verdict.variant cimport CARD_SLOTS, Variant, has
from klondike._core.shared.board cimport MAX_SUITS, UNLIMITED, Board
from klondike._core.shared.platform cimport lowest, popcount

cdef enum Outcome:
    GOING
    WON
    LOST


cdef struct Plan:
    # For each card, how many others an easier game's win had freed before it.
    uint8_t turn[CARD_SLOTS]


cdef struct Trial:
    Variant game
    Outcome outcome
    bint planned
    Plan plan
    int to_free  # Face-down and drawn cards at the start.
    uint32_t expanding
    uint32_t farthest  # The win, or else the spot with most cards home.
    int most_home
    Store store


cdef inline const Spot* spot_at(const Trial* trial, uint32_t index) noexcept nogil:
    return <const Spot*>(node_at(&trial.store, index) + 1)


cdef inline Key key_of(const Scene* at) noexcept nogil:
    cdef Key key
    memset(&key, 0, sizeof(Key))
    memcpy(key.places, &at.spot, sizeof(Spot))
    return key


cdef inline int drawn_left(const Scene* at) noexcept nogil:
    cdef int rank, total = 0
    for rank in range(at.game.ranks if at.game.drawn else 0):
        total += popcount(at.spot.rows[rank].talon & ~at.game.hand.suits[rank])
    return total


cdef inline int left_to_free(const Scene* at) noexcept nogil:
    """With none, the game is won: the lowest card that is not home is always bare or in hand."""
    cdef int pile, total = drawn_left(at)
    for pile in range(at.game.layout.start.piles):
        total += max(0, at.spot.locked[pile] - 1)
    return total


cdef inline int trouble(const Trial* trial, const Scene* at, int layer) noexcept nogil:
    """Orders the spots of a layer, lowest first, and proves nothing.

    It counts tall piles, cards not home, cards spent from the hand, draws where they are limited, and cards
    that the plan has freed by now. The weights are round guesses, and matter little.
    """
    cdef const Variant* game = at.game
    cdef const Board* start = &game.layout.start
    cdef int pile, rank, suit, waiting, passed, total = 0
    for pile in range(start.piles):
        total += 3 * (at.spot.locked[pile] > 0) + at.spot.locked[pile] * at.spot.locked[pile] // 4
    for suit in range(start.suits):
        total += start.ranks - at.spot.home[suit]
    for rank in range(game.ranks):
        total += popcount(game.hand.suits[rank] & ~at.spot.rows[rank].talon)
        total += landed(at, 2 * rank) + landed(at, 2 * rank + 1)
    if at.spot.recycles != UNLIMITED and drawn_left(at):
        passed = at.spot.waste + (game.drawn + 1) * (start.recycles - at.spot.recycles)
        total += 2 * passed // start.draw
    for rank in range(game.ranks if trial.planned else 0):
        waiting = at.locked.suits[rank] | at.spot.rows[rank].talon & ~game.hand.suits[rank]
        while waiting:
            total += 8 * (trial.plan.turn[8 * rank + lowest(waiting)] < layer)
            waiting &= waiting - 1
    return total


cdef inline bint offer_spot(void* context, const Scene* at) noexcept nogil:
    cdef Trial* trial = <Trial*>context
    cdef Store* store = &trial.store
    cdef Key key = key_of(at)
    cdef uint32_t hash = hash_key(store, &key)
    if find_node(store, &key, hash) != NULL:
        return False
    cdef int suit, home = 0, left = left_to_free(at)
    cdef int layer = trial.to_free - left
    if not add_node(store, &key, hash, trial.expanding, 0, layer, trouble(trial, at, layer)):
        return True
    for suit in range(MAX_SUITS):
        home += at.spot.home[suit]
    if left == 0 or home > trial.most_home:
        trial.farthest, trial.most_home = <uint32_t>store.node_count - 1, home
        if trial.game.goal:
            trial.game.goal = home + 1
    if left == 0:
        trial.outcome = WON
    return left == 0


cdef inline void begin_trial(Trial* trial, Account* account, Variant game, const Plan* plan) noexcept nogil:
    """`plan` may be NULL."""
    cdef Deed deeds[MAX_DEEDS]
    cdef Scene at
    trial.game, trial.outcome = game, GOING
    trial.expanding, trial.farthest, trial.most_home = NO_NODE, NO_NODE, -1
    trial.planned = plan != NULL
    if trial.planned:
        trial.plan = plan[0]
    set_first_scene(&at, &trial.game, deeds)
    trial.to_free = left_to_free(&at)
    settle(&at)
    if clear_store(&trial.store, account, (spot_size(game.ranks) + 7) // 8, trial.to_free + 1, False):
        offer_spot(trial, &at)


cdef inline void visit_steps_from(
    const Trial* trial, uint32_t index, Visitor visit, void* context
) noexcept nogil:
    cdef Deed deeds[MAX_DEEDS]
    cdef Scene at
    set_scene(&at, &trial.game, spot_at(trial, index), deeds)
    settle(&at)
    visit_steps(&at, visit, context)


cdef inline void advance_trial(Trial* trial) noexcept nogil:
    """Expand one spot. The account must not have stopped, for then spots may be missing."""
    cdef uint32_t score
    if trial.store.waiting == 0:
        trial.outcome = LOST
    else:
        trial.expanding = take_next(&trial.store, &score)
        visit_steps_from(trial, trial.expanding, offer_spot, trial)


cdef inline Plan plan_of_win(const Trial* trial) noexcept nogil:
    cdef Plan plan
    cdef Scene at
    cdef int card, layer
    cdef uint32_t index = trial.farthest
    memset(&plan, 255, sizeof(Plan))
    while index != NO_NODE:
        set_scene(&at, &trial.game, spot_at(trial, index), NULL)
        layer = trial.to_free - left_to_free(&at)
        for card in range(8 * trial.game.ranks):
            if not has(&at.locked, card) and not in_talon(&at, card):
                plan.turn[card] = layer
        index = node_at(&trial.store, index).parent
    return plan
