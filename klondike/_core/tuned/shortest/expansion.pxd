"""Batched node expansion: the successors of many states at once.

A state has two or three, so a loop over one state's moves would be mispredicted nearly every time, and would
fill no vector. Instead the moves of each kind are listed for the whole batch, and made in one long loop.
"""

from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from klondike._core.shared.platform cimport CHECKING, all_if, bit, check, lowest, popcount
from klondike._core.tuned cimport cardsets
from klondike._core.tuned.cardsets cimport CARDS
from klondike._core.tuned.lanes cimport (
    LANES, Kernel, Lanes, Mask, append_lanes, below, every, first_lanes, flag, has, index_of, lane_numbers,
    least, load, load_padded, nonzero, store,
)
from klondike._core.tuned.layout cimport Layout, bit_of_code, code_of_bit, required_cards, uses
from klondike._core.tuned.safe cimport safe_cards
from klondike._core.tuned.shortest.batch cimport (
    BASE_LANDS, BATCH_SIZE, CARD_RETURNS, HEAD_LANDS, KING_RETURNS, TABLEAU_HOME, TALON_HOME, Batch, Kind,
    chosen, make_room_for_sources,
)
from klondike._core.tuned.shortest.choices cimport add_sources, choose_for_parents, returned_in
from klondike._core.tuned.shortest.heuristic.bounds cimport WEIGHT, forced_in
from klondike._core.tuned.shortest.heuristic.outlooks cimport (
    CAN_TURN, ask_for_outlook, find_outlooks, make_way, talon_price,
)
from klondike._core.tuned.shortest.moves cimport (
    end_step, land, move_head, put_on_foundation, send_home, take_from_talon, worry_back,
)
from klondike._core.tuned.shortest.sleep_sets cimport awake_after
from klondike._core.tuned.shortest.state cimport (
    ESTIMATE, FIELD_MASK, FORCED, LOCKING, LOCKING_MASK, ORIGIN_BITS, PRICE, RECYCLES, TALON_SIZE, WASTE,
    State, StateLanes, States, append_states, estimate_in, field_of, fresh_states, load_states, make_room,
    progress_of, unmoved_of,
)
from klondike._core.tuned.show cimport check_places
from klondike._core.tuned.step cimport STEP_CARD, STEP_TOP, TO_HOME
from klondike._core.tuned.switches cimport LATE_SPACES, SLEEP_SETS


cdef enum:
    SOURCE = 56  # The position of a source's number, above a set of its cards or the index of one.


cdef inline void take_parents(Batch* batch, const State* rows) noexcept nogil:
    """Copy the parents into the batch, and give each its outlook."""
    cdef uint64_t tag, talon = batch.layout.talon
    cdef State* source = batch.sources.rows
    cdef const State* parent
    cdef size_t i, count = batch.count
    make_way(&batch.outlooks, count)
    cdef size_t outlooks = batch.outlooks.count
    for i in range(count):
        parent = rows + batch.parents[i]
        tag = unmoved_of(parent) & talon | CAN_TURN * (field_of(parent, RECYCLES) != 0)
        memcpy(source + i, parent, sizeof(State))
        source[i].links = parent.links & ORIGIN_BITS | ask_for_outlook(&batch.outlooks, &outlooks, tag)
        source[i].entry, batch.to_try[i] = 0, parent.entry
    batch.sources.count, batch.outlooks.count = count, outlooks
    find_outlooks(&batch.outlooks)


cdef inline size_t list_moves(Batch* batch, Kind kind, size_t first, size_t count) noexcept nogil:
    """List the chosen moves of some sources: the lowest card of each, then the second lowest, and so on."""
    cdef const uint64_t* sets = chosen(batch, kind) + first
    cdef uint64_t* pending = &batch.pending[0]
    cdef size_t i = 0, left = 0, listed = 0
    cdef Lanes items, card
    while i < count:
        items = load(sets + i)
        left += append_lanes(
            pending + left, nonzero(items) & first_lanes(count - i), items | lane_numbers() + i << <int>SOURCE
        )
        i += LANES
    while left:
        i, count, left = 0, left, 0
        while i < count:
            items = load(pending + i)
            card = least(items)
            store(&batch.moves[listed + i], items & ~CARDS | index_of(card))
            items ^= card
            left += append_lanes(pending + left, has(items, CARDS) & first_lanes(count - i), items)
            i += LANES
        listed += count
    return listed


cdef inline Mask within_limit(const Batch* batch, const StateLanes* state) noexcept nogil:
    return below(estimate_in(state.tally), every(batch.limit + 1))


cdef inline Kernel prepare_steps(Batch* batch, Kind kind, size_t first, size_t sources) noexcept nogil:
    """Make the preparing moves of one kind from some sources. The states that they reach are new sources."""
    cdef size_t i = 0, count = list_moves(batch, kind, first, sources)
    cdef Lanes move, card
    cdef Mask kept
    cdef StateLanes state
    if not count or not make_room_for_sources(batch, count):
        return
    while i < count:
        move = load_padded(&batch.moves[i], count - i)
        state = load_states(batch.layout, batch.sources.rows + first, move >> <int>SOURCE)
        card = every(1) << (move & <uint64_t>STEP_CARD)
        if kind == BASE_LANDS:
            move_head(batch, &state, card)
            state.entry |= move << <int>STEP_TOP
        else:
            worry_back(batch.layout, &state, card)
            state.entry |= card
        kept = within_limit(batch, &state) & first_lanes(count - i)
        add_sources(batch, kept, &state, card, kind == CARD_RETURNS)
        i += LANES


cdef inline void set_priority(StateLanes* state) noexcept nogil:
    state.links = state.links & ORIGIN_BITS | progress_of(state.unmoved, state.home)


cdef inline Kernel finish_steps(Batch* batch, Kind kind, size_t first, size_t sources) noexcept nogil:
    """Make the main moves of one kind from some sources, and append the successors within the limit."""
    cdef const Layout* layout = batch.layout
    cdef size_t i = 0, count = list_moves(batch, kind, first, sources)
    cdef States* successors = batch.less_talon if kind >= TALON_HOME else batch.same_talon
    cdef size_t before = successors.count
    cdef uint64_t to_home = TO_HOME if kind == TABLEAU_HOME or kind == TALON_HOME else 0
    # A base's bit stands for the step in which a king replaces it. Without LATE_SPACES the base may also land
    # alone, and one bit cannot decide both, so nothing sleeps.
    cdef bint may_sleep = kind != KING_RETURNS and uses(layout, SLEEP_SETS) and uses(layout, LATE_SPACES)
    cdef uint64_t sleepless = all_if(not may_sleep)
    cdef Lanes move, index, card
    cdef StateLanes source, state
    if not count or not make_room(batch.budget, successors, count):
        return
    while i < count:
        move = load_padded(&batch.moves[i], count - i)
        source = state = load_states(layout, batch.sources.rows + first, move >> <int>SOURCE)
        index = move & <uint64_t>STEP_CARD
        card = every(1) << index
        if kind == TABLEAU_HOME:
            send_home(batch, &state, card)
        elif kind == HEAD_LANDS:
            move_head(batch, &state, card)
        elif kind == KING_RETURNS:
            worry_back(layout, &state, card)
        else:
            take_from_talon(batch, &state, card, index)
            if kind == TALON_HOME:
                put_on_foundation(layout, &state, card)
            else:
                land(layout, &state, card)
        end_step(batch, &state)
        if not batch.in_sweep:
            state.entry |= index | to_home
            set_priority(&state)
        elif kind < TALON_HOME:
            state.entry = awake_after(layout, &source, card, &state) | sleepless
            state.entry |= flag(nonzero(returned_in(&source)), CARDS)
            set_priority(&state)
        append_states(successors, within_limit(batch, &state) & first_lanes(count - i), &state)
        i += LANES
    if CHECKING:
        for i in range(before, successors.count):
            check_state(batch, successors.rows + i)


cdef inline void expand(Batch* batch, const State* rows) noexcept nogil:
    """Append the successors of the batch's parents, which are among these rows, and begin a new batch."""
    cdef size_t count, first = 0
    cdef int kind
    batch.sources.count = 0
    if batch.count and make_room_for_sources(batch, batch.count):
        take_parents(batch, rows)
        choose_for_parents(batch)
    while first < batch.sources.count:
        count = min(batch.sources.count - first, <size_t>BATCH_SIZE)
        for kind in range(<int>BASE_LANDS, <int>CARD_RETURNS + 1):
            prepare_steps(batch, <Kind>kind, first, count)
        first += count
    first = batch.count = 0
    while first < batch.sources.count:
        count = min(batch.sources.count - first, <size_t>BATCH_SIZE)
        for kind in range(<int>BASE_LANDS):
            finish_steps(batch, <Kind>kind, first, count)
        first += count


cdef inline uint64_t starting_arrangements(const Layout* layout) noexcept nogil:
    cdef uint64_t forbidden = 0, loose = layout.pack & ~(layout.locked | layout.talon | layout.home)
    cdef int card, parent
    while loose:
        card = lowest(loose)
        parent = bit_of_code(&layout.board, layout.board.under[code_of_bit(&layout.board, card)])
        forbidden |= bit((card & ~1) + ((card ^ parent) & 1 == 0))
        loose &= loose - 1
    return forbidden


cdef inline uint64_t starting_tally(Batch* batch) noexcept nogil:
    cdef const Layout* layout = batch.layout
    cdef bint drawn = not layout.board.deck_in_hand
    cdef uint64_t size = layout.board.talon_size, waste = layout.board.waste if drawn else 0
    cdef uint64_t recycles = min(layout.board.recycles, <int>FIELD_MASK) if batch.turn_cost else 1
    cdef uint64_t locking = batch.bounds.lockings - 1
    cdef uint64_t forced = forced_in(&batch.bounds, locking, layout.locked, layout.heads)
    cdef uint64_t price = talon_price(&batch.outlooks, layout.talon, waste, recycles != 0)
    cdef uint64_t estimate = popcount(required_cards(layout) & ~layout.home) + forced + price
    estimate += layout.draws_for[size - waste] - batch.outlooks.bias if drawn else 0
    return (
        waste << <int>WASTE | recycles << <int>RECYCLES | size << <int>TALON_SIZE | price << <int>PRICE
        | forced << <int>FORCED | locking << <int>LOCKING | estimate << <int>ESTIMATE
    )


cdef inline void append_start(Batch* batch, States* states) noexcept nogil:
    """Append the start, after its safe moves, unless it is past the limit."""
    cdef const Layout* layout = batch.layout
    cdef StateLanes state = fresh_states(
        every(cardsets.position_key(layout.locked | layout.talon, layout.home)),
        every(starting_arrangements(layout)), every(starting_tally(batch)), every(layout.heads),
    )
    state.entry = every(0)
    end_step(batch, &state)
    set_priority(&state)
    if make_room(batch.budget, states, 1):
        append_states(states, within_limit(batch, &state) & first_lanes(1), &state)


cdef inline void check_state(Batch* batch, const State* state) noexcept nogil:
    """Check that the differences add up to what the cards' places say."""
    cdef const Layout* layout = batch.layout
    cdef uint64_t unmoved = unmoved_of(state), heads = state.heads & layout.locked
    cdef uint64_t locking = 0, locked = unmoved & layout.locked, talon = unmoved & layout.talon
    cdef uint64_t face_up = layout.pack & (~unmoved | heads)
    cdef int waste = field_of(state, WASTE)
    while locked:
        locking += batch.bounds.leaving[lowest(locked)] >> <int>WEIGHT
        locked &= locked - 1
    check_places(layout, unmoved, state.home, heads)
    check(state.home == cardsets.home_of_key(state.key), "the key has the foundations")
    check(state.tally >> <int>LOCKING & LOCKING_MASK == locking, "the locking is that of the piles")
    if not state.home & layout.optional & batch.may_be_safe:  # Otherwise it is lost: see `safe_for_target`.
        check(field_of(state, FORCED) == forced_in(&batch.bounds, locking, unmoved, heads), "FORCED is right")
    check(waste <= field_of(state, TALON_SIZE) == popcount(talon), "the waste is part of the talon")
    check(
        field_of(state, PRICE) <= talon_price(&batch.outlooks, talon, waste, field_of(state, RECYCLES) != 0),
        "the talon's price is at most its bound",
    )
    check(not cardsets.pairs_with_both(state.forbidden), "each pair has an arrangement")
    check(
        not cardsets.next_home(state.home) & safe_cards(layout, state.home) & batch.may_be_safe & face_up,
        "the tableau's safe cards are home",
    )
