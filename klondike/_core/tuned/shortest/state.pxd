"""A state of the game in which every move counts, and the single moves that change it.

The moves have no branches, and keep the estimate up to date by differences.
"""

from libc.stdint cimport uint64_t
from libc.stdio cimport fprintf, stderr
from libc.string cimport memcmp

from klondike._core.shared.platform cimport bit, check, lowest, popcount
from klondike._core.tuned.cardsets cimport (
    CARDS, PAIRS, home_of_key, least, next_home, pairs_with_both, position_key, sum_over, with_twins,
)
from klondike._core.tuned.layout cimport Layout, bit_of_code, code_of_bit
from klondike._core.tuned.safe cimport safe_cards
from klondike._core.tuned.shortest.bounds cimport Bounds, forced_moves
from klondike._core.tuned.shortest.records cimport Link, Record
from klondike._core.tuned.shortest.talon_costs cimport TalonCosts, talon_moves
from klondike._core.tuned.show cimport check_places, show_cards, show_places


cdef struct State:
    Record record
    # What follows from the record:
    uint64_t unmoved, home, heads
    uint64_t homeward, safe  # The cards that are next for their foundations, and those that are safe.
    uint64_t locking
    int forced, talon_moves  # Two terms of the estimate.
    uint64_t wanted  # The cards that may move before the next talon card: all, until more is known.
    # How it was reached:
    State* parent
    uint64_t step


cdef inline uint64_t loose_cards(const Layout* layout, const State* state) noexcept nogil:
    return layout.pack & ~(state.unmoved | state.home)


cdef inline int progress(const State* state) noexcept nogil:
    """Cards home plus cards moved, up to a constant. Only a card coming back lowers it."""
    return 52 + popcount(state.home) - popcount(state.unmoved)


cdef inline void set_home(const Layout* layout, State* state, uint64_t home) noexcept nogil:
    state.home, state.record.key = home, position_key(state.unmoved, home)
    state.homeward, state.safe = next_home(home) & layout.pack, safe_cards(layout, home)
    state.record.forbidden &= with_twins(loose_cards(layout, state))


cdef inline void complete(Bounds* bounds, State* state) noexcept nogil:
    """Fill in what follows from the record."""
    cdef const Layout* layout = bounds.layout
    cdef const Link* link = &state.record.link
    cdef uint64_t home = home_of_key(state.record.key), unmoved = state.record.key & ~home
    state.unmoved = unmoved
    state.heads, state.locking = sum_over(&bounds.heads, unmoved), sum_over(&bounds.locking, unmoved)
    state.home, state.homeward, state.safe = home, next_home(home) & layout.pack, safe_cards(layout, home)
    state.wanted = CARDS
    state.forced = forced_moves(bounds, state.locking, unmoved, state.heads)
    state.talon_moves = link.estimate - link.cost - popcount(layout.pack & ~home) - state.forced


cdef inline uint64_t starting_arrangements(const Layout* layout) noexcept nogil:
    cdef uint64_t forbidden = 0, loose = layout.pack & ~(layout.locked | layout.talon | layout.home)
    cdef int card, parent
    while loose:
        card = lowest(loose)
        parent = bit_of_code(&layout.board, layout.board.under[code_of_bit(&layout.board, card)])
        forbidden |= bit((card & ~1) + ((card ^ parent) & 1 == 0))
        loose &= loose - 1
    return forbidden


cdef inline void first_state(Bounds* bounds, const TalonCosts* costs, State* state) noexcept nogil:
    cdef const Layout* layout = bounds.layout
    cdef Link* link = &state.record.link
    link[0] = Link(0, 0, 0, layout.board.waste * (not layout.board.deck_in_hand), layout.board.recycles)
    state.record.key = position_key(layout.locked | layout.talon, layout.home)
    state.record.forbidden = starting_arrangements(layout)
    complete(bounds, state)
    state.talon_moves = talon_moves(costs, layout.talon, link.waste, link.recycles != 0)
    link.estimate = popcount(layout.pack & ~layout.home) + state.forced + state.talon_moves
    state.parent, state.step = NULL, 0


cdef inline void leave_tableau(const Bounds* bounds, State* state, int card) noexcept nogil:
    cdef uint64_t if_head = 0 - (state.heads >> card & 1)
    state.heads ^= bounds.head_change[card] & if_head
    state.locking -= bounds.card_weight[card] & if_head
    state.unmoved &= ~bit(card)


cdef inline void land(const Layout* layout, State* state, int card) noexcept nogil:
    """Put a card on a parent, or in a space. It cannot lie on a parent that is not face up."""
    cdef uint64_t absent = (state.unmoved ^ state.heads | state.home | layout.absent) & layout.ranks
    cdef uint64_t parents = absent >> ((card & ~1) + 4) & 3
    # The second twin has its parents the other way round.
    state.record.forbidden |= (parents * 5 >> (card & 1) & 3) << (card & ~1)
    state.record.link.cost += 1
    state.record.link.estimate += 1


cdef inline int forced_without(Bounds* bounds, const State* state, int head) noexcept nogil:
    cdef uint64_t heads = state.heads ^ bounds.head_change[head]
    return forced_moves(bounds, state.locking - bounds.card_weight[head], state.unmoved ^ bit(head), heads)


cdef inline void move_head(Bounds* bounds, State* state, int card) noexcept nogil:
    cdef int forced = forced_without(bounds, state, card)
    land(bounds.layout, state, card)
    state.heads ^= bounds.head_change[card]
    state.locking -= bounds.card_weight[card]
    state.unmoved ^= bit(card)
    state.record.key ^= bit(card)
    state.record.link.estimate += forced - state.forced
    state.forced = forced


cdef inline void worry_back(const Layout* layout, State* state, int card) noexcept nogil:
    land(layout, state, card)
    set_home(layout, state, state.home ^ bit(card))
    state.record.link.estimate += 1


cdef inline void send_home(const Bounds* bounds, State* state, int card) noexcept nogil:
    """Move a tableau card home. A child must be on its twin, and crosses over if it is not."""
    cdef int pair = (card & ~1) - 4
    cdef uint64_t children = loose_cards(bounds.layout, state) >> pair & 3
    cdef uint64_t needed = <uint64_t>(children != 0) << (pair + (children >> 1 == <uint64_t>(card & 1)))
    cdef int crosses = state.record.forbidden & needed != 0
    state.record.forbidden = state.record.forbidden & ~needed | with_twins(needed) ^ needed
    leave_tableau(bounds, state, card)
    set_home(bounds.layout, state, state.home | bit(card))
    state.record.link.cost += 1 + crosses
    state.record.link.estimate += crosses


cdef inline uint64_t safe_to_go(const State* state) noexcept nogil:
    return state.homeward & state.safe & (~state.unmoved | state.heads)


cdef inline void send_safe_cards_home(const Bounds* bounds, State* state) noexcept nogil:
    """Send the loose ones and one head. Their children are safe as well and go first, so none crosses."""
    cdef uint64_t going = safe_to_go(state), head = least(going & state.heads)
    going = going & ~state.heads | head
    leave_tableau(bounds, state, lowest(head | (head == 0)))
    set_home(bounds.layout, state, state.home | going)
    state.record.link.cost += popcount(going)


cdef inline void show_state(const Layout* layout, const State* state) noexcept nogil:
    cdef const Link* link = &state.record.link
    cdef uint64_t loose = loose_cards(layout, state)
    fprintf(
        stderr, "cost %d, estimate %d, waste %d, recycles %d\n",
        link.cost, link.estimate, link.waste, link.recycles,
    )
    show_places(layout, state.unmoved, state.home, state.heads)
    show_cards("  crossed", with_twins(state.record.forbidden & PAIRS) & loose)
    show_cards("  straight", with_twins(state.record.forbidden & ~PAIRS) & loose)


cdef inline void check_state(Bounds* bounds, const TalonCosts* costs, const State* state) noexcept nogil:
    cdef const Layout* layout = bounds.layout
    cdef const Link* link = &state.record.link
    cdef uint64_t talon = state.unmoved & layout.talon
    cdef State stored = state[0]
    check_places(layout, state.unmoved, state.home, state.heads)
    complete(bounds, &stored)
    stored.wanted = state.wanted
    check(memcmp(&stored, state, sizeof(State)) == 0, "the differences add up to what the record says")
    check(not safe_to_go(state), "the tableau's safe cards are home")
    check(not pairs_with_both(state.record.forbidden), "each pair has an arrangement")
    check(link.waste <= popcount(talon), "the waste is part of the talon")
    check(
        state.talon_moves <= talon_moves(costs, talon, link.waste, link.recycles != 0),
        "the talon's term is at most its bound",
    )
