"""The steps of the game when every move counts.

Any win can be reordered, at no cost, so that a move which only prepares another comes just before it:

- draws, before the talon card that they turn up;
- part of a run crossing to the twin of its parent, before that parent goes home;
- cards coming back from the foundations, highest first, before the move that lands on the last of them;
- a base moving to a parent, before the king that takes its place, and only when no other space is open;
  a king that comes back this way ends its step, and whatever needs it follows in the next.

Nothing in between touches the cards involved, so each lands on the same parent as before. Every step ends by
sending the tableau's safe cards home.
"""

from libc.stdint cimport uint32_t, uint64_t

from klondike._core.shared.contract cimport STOP_MEMORY
from klondike._core.shared.memory cimport Budget, Buffer, reserve
from klondike._core.shared.platform cimport atomic_store, bit, lowest, popcount
from klondike._core.tuned.cardsets cimport (
    CARDS, children_of, foundation_tops, home_of_key, least, next_home, one_down, one_up, position_key,
    with_room, with_twins,
)
from klondike._core.tuned.layout cimport Layout, bit_of_code, code_of_bit, open_spaces, uses
from klondike._core.tuned.safe cimport safe_cards
from klondike._core.tuned.shortest.bounds cimport Bounds, forced_moves, parent_moves, talon_moves
from klondike._core.tuned.shortest.records cimport Link, Record
from klondike._core.tuned.step cimport STEP_CARD, STEP_TOP, TO_HOME, step_preparation
from klondike._core.tuned.switches cimport SAFE_TALON
from klondike._core.tuned.talon cimport NEVER, draws_between, draws_to_safe, talon_place


cdef enum:
    MOST_SUCCESSORS = 1 << 16  # What Link.ordinal can number. Twenty is a lot in practice.


cdef struct State:
    uint64_t unmoved, home, heads, forbidden
    uint32_t locking
    int cost, waste, recycles


cdef struct Successor:
    Record record
    uint64_t step
    uint64_t unmoved, home, heads
    uint64_t woken  # The cards whose moves this step may have allowed or improved.


cdef struct Expansion:
    const Layout* layout
    Budget* budget
    Bounds bounds
    int limit  # Successors with a higher estimate are left out.
    Buffer buffer
    int count
    # About the state being expanded:
    State parent
    int estimate
    uint64_t talon_bound
    uint64_t awake  # The steps of other cards are left out.
    int floor  # Moves that are needed besides sending cards home and bringing parents.
    int most_draws


cdef inline Successor* successors(const Expansion* at) noexcept nogil:
    return <Successor*>at.buffer.data


cdef inline uint64_t loose_cards(const Layout* layout, const State* state) noexcept nogil:
    return layout.pack & ~(state.unmoved | state.home)


cdef inline State unpack(const Bounds* bounds, const Record* record) noexcept nogil:
    cdef uint64_t home = home_of_key(record.key), unmoved = record.key & ~home, heads = 0
    cdef uint32_t locking = 0
    cdef int pile, size
    for pile in range(bounds.layout.board.piles):
        size = popcount(unmoved & bounds.pile_cards[pile])
        heads |= bit(bounds.pile_heads[pile][size])
        locking += size * bounds.pile_weight[pile]
    return State(
        unmoved,
        home,
        heads & unmoved,
        record.forbidden,
        locking,
        record.link.cost,
        record.link.waste,
        record.link.recycles,
    )


cdef inline void pick_up(const Expansion* at, State* state, int card) noexcept nogil:
    if state.heads & bit(card):
        state.heads ^= bit(card) | at.layout.under[card]
        state.locking -= at.bounds.card_weight[card]
    state.unmoved &= ~bit(card)
    state.cost += 1


cdef inline void land(const Expansion* at, State* state, int card) noexcept nogil:
    """Move a card to the tableau. It cannot lie on a parent that is not face up."""
    cdef uint64_t missing = ~(state.heads | loose_cards(at.layout, state))
    cdef uint64_t not_straight = missing >> (card + 4) & 1, not_crossed = missing >> ((card ^ 1) + 4) & 1
    if not bit(card) & at.layout.kings:
        state.forbidden |= (not_straight | not_crossed << 1) << (card & ~1)
    state.home &= ~bit(card)
    pick_up(at, state, card)


cdef inline void send_home(const Expansion* at, State* state, int card) noexcept nogil:
    """Move a tableau card home. A child must be on its twin, and crosses over if it is not."""
    cdef int pair = (card & ~1) - 4
    cdef int children = loose_cards(at.layout, state) >> pair & 3
    cdef uint64_t needed
    if children:
        needed = bit(pair + (children >> 1 == card & 1))
        state.cost += state.forbidden & needed != 0
        state.forbidden = state.forbidden & ~needed | with_twins(needed) ^ needed
    state.home |= bit(card)
    pick_up(at, state, card)


cdef inline void send_safe_cards_home(const Expansion* at, State* state) noexcept nogil:
    """A safe card's children are safe as well and go first, so no crossing is ever needed."""
    cdef uint64_t going
    while True:
        going = next_home(state.home) & at.layout.pack & (~state.unmoved | state.heads)
        if going:
            going &= safe_cards(at.layout, state.home)
        if not going:
            break
        state.home |= going
        while going:
            pick_up(at, state, lowest(going))
            going &= going - 1
    state.forbidden &= with_twins(loose_cards(at.layout, state))


cdef inline uint64_t woken_cards(const Expansion* at, const State* new, uint64_t step) noexcept nogil:
    """The cards whose steps do not commute with this one, or may not be left to the other order."""
    cdef const Layout* layout = at.layout
    cdef const State* old = &at.parent
    # A card that comes back may be home again by the end of the step, and has then moved both ways.
    cdef uint64_t lowered = step_preparation(step) | old.home & bit(step & STEP_CARD)
    cdef uint64_t raised = new.home & (~old.home | lowered)
    cdef uint64_t revealed = old.unmoved & ~old.heads & layout.locked & (new.heads | ~new.unmoved)
    cdef uint64_t roomier = with_twins(revealed | lowered | raised << 4)
    cdef uint64_t talon = old.unmoved & layout.talon
    cdef uint64_t woken = roomier >> 4 | roomier & ~talon | one_up(raised) | one_down(lowered)
    if (old.unmoved ^ new.unmoved | raised | lowered) & (layout.bases | layout.kings):
        woken |= layout.kings
    # Of two tableau steps that commute, the one with the lower card goes first. Compound steps are
    # left out of this: in the other order they may need other preparation.
    return woken | ~(talon | new.home) & (CARDS if step >> 8 else 0 - bit(step & STEP_CARD))


cdef inline void finish_step(Expansion* at, State* state, uint64_t step) noexcept nogil:
    cdef const Layout* layout = at.layout
    cdef uint64_t talon_bound = at.talon_bound
    cdef Successor* successor
    cdef int estimate
    send_safe_cards_home(at, state)
    if (state.unmoved ^ at.parent.unmoved) & layout.talon:
        talon_bound = talon_moves(&at.bounds, state.unmoved & layout.talon, state.waste, state.recycles != 0)
    estimate = state.cost + popcount(layout.pack & ~state.home) + (talon_bound >> 56)
    estimate += forced_moves(&at.bounds, state.locking, state.unmoved, state.heads)
    if estimate > at.limit:
        return
    estimate += parent_moves(&at.bounds, state.unmoved, state.home, talon_bound & CARDS)
    if estimate > at.limit:
        return
    if at.count == MOST_SUCCESSORS:
        atomic_store(&at.budget.failure, STOP_MEMORY)
    elif reserve(at.budget, &at.buffer, (at.count + 1) * sizeof(Successor)):
        successor = &successors(at)[at.count]
        successor.record.link = Link(
            0, at.count, state.cost, max(estimate, at.estimate), state.waste, state.recycles
        )
        successor.record.key = position_key(state.unmoved, state.home)
        successor.record.forbidden = state.forbidden
        successor.step = step
        successor.unmoved, successor.home, successor.heads = state.unmoved, state.home, state.heads
        successor.woken = woken_cards(at, state, step)
        at.count += 1


cdef inline bint draw_to(const Expansion* at, State* state, int card) noexcept nogil:
    """Draw until a talon card is on top of the waste, and count it as taken. False if it never is."""
    cdef const Layout* layout = at.layout
    cdef int draws, place, size = popcount(state.unmoved & layout.talon)
    if layout.board.deck_in_hand:
        return True
    place = talon_place(layout, state.unmoved, card)
    draws = draws_between(layout, size, state.waste, &state.recycles, place + 1)
    state.cost += draws
    state.waste = place
    return draws <= at.most_draws


cdef inline void add_landings(
    Expansion* at, const State* before, uint64_t cards, uint64_t step
) noexcept nogil:
    cdef State state
    cdef int card
    while cards:
        card, state = lowest(cards), before[0]
        if not bit(card) & state.unmoved & at.layout.talon or draw_to(at, &state, card):
            land(at, &state, card)
            finish_step(at, &state, step | card)
        cards &= cards - 1


cdef inline void add_homecomings(
    Expansion* at, const State* before, uint64_t cards, uint64_t step
) noexcept nogil:
    cdef State state
    cdef int card
    while cards:
        card, state = lowest(cards), before[0]
        cards &= cards - 1
        if not bit(card) & state.unmoved & at.layout.talon:
            send_home(at, &state, card)
        elif draw_to(at, &state, card):
            state.home |= bit(card)
            pick_up(at, &state, card)
        else:
            continue
        finish_step(at, &state, step | card | TO_HOME)


cdef inline void add_replacements(
    Expansion* at, const State* before, uint64_t landing, uint64_t kings, uint64_t step
) noexcept nogil:
    """Each base among `landing` moves, and each of `kings` takes its place."""
    cdef uint64_t bases = before.heads & at.layout.bases & landing if kings else 0
    cdef State state
    while bases:
        state = before[0]
        land(at, &state, lowest(bases))
        add_landings(at, &state, kings, step | <uint64_t>lowest(bases) << <int>STEP_TOP)
        bases &= bases - 1


cdef inline void add_steps(Expansion* at, const State* before, uint64_t recalled) noexcept nogil:
    """Add every step that begins by bringing back `recalled`, which has been done in `before`."""
    cdef const Layout* layout = at.layout
    cdef uint64_t loose = loose_cards(layout, before), face_up = before.heads | loose
    cdef uint64_t room = with_room(face_up, loose), safe = safe_cards(layout, before.home)
    cdef uint64_t homeward = next_home(before.home), last = least(recalled)
    cdef uint64_t talon = before.unmoved & layout.talon
    cdef uint64_t awake = CARDS if recalled else at.awake  # Only the steps of a single card ever sleep.
    cdef uint64_t movers = before.heads & ~layout.bases | talon & ~(safe & homeward)
    cdef uint64_t unsafe = before.home & ~safe if layout.board.worry_back else 0
    cdef uint64_t tops = foundation_tops(before.home) & unsafe
    cdef bint has_space = open_spaces(layout, before.heads, loose) > 0
    cdef uint64_t fits = room >> 4 | (layout.kings if has_space else 0)
    cdef uint64_t landing = children_of(last) if recalled else fits, cards, kings
    cdef State state

    if not recalled:
        add_homecomings(at, before, homeward & awake & (face_up & room | talon), 0)
    elif loose & landing:
        add_homecomings(at, before, homeward & face_up & with_twins(last), recalled)
    add_landings(at, before, movers & landing & awake, recalled)

    if not has_space:
        kings = (movers | tops) & layout.kings
        add_replacements(at, before, landing, kings, recalled)
        # Kings that come back for one move may outnumber the open spaces, and the last ones need bases moved.
        if recalled and not recalled & ~layout.kings:
            add_replacements(at, before, fits & ~landing, kings & tops, recalled)

    # A card that comes back must go home again: two moves more. Something must then need it, or what it
    # uncovers.
    cards = tops & fits & (last - 1)
    cards &= with_twins(movers | before.heads | unsafe) << 4 | with_twins(homeward & face_up) | one_up(unsafe)
    if cards and before.cost + popcount(layout.pack & ~before.home) + 2 + at.floor <= at.limit:
        while cards:
            state = before[0]
            land(at, &state, lowest(cards))
            add_steps(at, &state, recalled | least(cards))
            cards &= cards - 1


cdef inline void expand(Expansion* at, const Record* record, uint64_t awake) noexcept nogil:
    cdef const Layout* layout = at.layout
    cdef State* state = &at.parent
    state[0] = unpack(&at.bounds, record)
    cdef uint64_t talon = state.unmoved & layout.talon
    cdef uint64_t forced = talon & next_home(state.home) & safe_cards(layout, state.home)
    at.count, at.estimate, at.awake, at.most_draws = 0, record.link.estimate, awake, NEVER - 1
    at.talon_bound = talon_moves(&at.bounds, talon, state.waste, state.recycles != 0)
    at.floor = (at.talon_bound >> 56) + forced_moves(&at.bounds, state.locking, state.unmoved, state.heads)
    if forced and layout.board.deck_in_hand and uses(layout, SAFE_TALON):
        add_homecomings(at, state, least(forced), 0)
        return
    if forced:
        at.most_draws = min(NEVER - 1, draws_to_safe(layout, talon, state.waste, state.recycles, forced))
    if at.most_draws == 0:
        add_homecomings(at, state, forced & awake, 0)
    else:
        add_steps(at, state, 0)


cdef inline uint64_t starting_arrangements(const Layout* layout) noexcept nogil:
    cdef uint64_t forbidden = 0, loose = layout.pack & ~(layout.locked | layout.talon | layout.home)
    cdef int card, parent
    while loose:
        card = lowest(loose)
        parent = bit_of_code(&layout.board, layout.board.under[code_of_bit(&layout.board, card)])
        forbidden |= bit((card & ~1) + ((card ^ parent) & 1 == 0))
        loose &= loose - 1
    return forbidden


cdef inline void expand_start(Expansion* at) noexcept nogil:
    """The start, after its safe moves, becomes the only successor; unless it is past the limit."""
    cdef const Layout* layout = at.layout
    cdef Record start = Record(
        Link(0, 0, 0, 0, layout.board.waste * (not layout.board.deck_in_hand), layout.board.recycles),
        position_key(layout.locked | layout.talon, layout.home),
        starting_arrangements(layout),
    )
    cdef State state = unpack(&at.bounds, &start)
    at.parent, at.count, at.estimate = state, 0, 0
    at.talon_bound = talon_moves(&at.bounds, layout.talon, state.waste, state.recycles != 0)
    finish_step(at, &state, 0)
