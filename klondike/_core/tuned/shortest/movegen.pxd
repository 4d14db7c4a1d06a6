"""The steps of the game when every move counts.

Any win can be reordered, at no cost, so that a move which only prepares another comes just before it:

- draws, before the talon card that they turn up;
- part of a run crossing to the twin of its parent, before that parent goes home;
- cards coming back from the foundations, highest first, before the move that lands on the last of them;
- a base moving to a parent, before the king that takes its place, and only when no other space is open;
  a king that comes back this way ends its step, and whatever needs it follows in the next.

Nothing in between touches the cards involved, so each lands on the same parent as before. A step of the last
two kinds is *compound*, and the others are *simple*.
"""

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy

from klondike._core.shared.memory cimport Budget, Buffer, reserve
from klondike._core.shared.platform cimport bit, lowest
from klondike._core.tuned.cardsets cimport children_of, least, one_up, with_room, with_twins
from klondike._core.tuned.layout cimport Layout, open_spaces, uses
from klondike._core.tuned.shortest.bounds cimport Bounds
from klondike._core.tuned.shortest.records cimport Link
from klondike._core.tuned.shortest.state cimport (
    State, land, loose_cards, move_head, send_home, set_home, worry_back,
)
from klondike._core.tuned.shortest.talon_costs cimport TURNS, Outlook, TalonCosts, recycles_after
from klondike._core.tuned.step cimport STEP_TOP, TO_HOME
from klondike._core.tuned.switches cimport LATE_BASES
from klondike._core.tuned.talon cimport talon_place


cdef enum:
    BATCH_SIZE = 128
    RETURNS = 1  # Among the cards to try, this one of rank 0 stands for the steps in which cards come back.


cdef struct States:
    Buffer buffer
    int count


cdef struct Parent:
    State* state
    uint64_t to_try  # The steps of other cards are left out.
    uint64_t replacing
    Outlook outlook
    const uint8_t* draws  # By the place of a talon card.
    int most_draws


cdef struct Batch:
    # Some states, and their successors in two lists: those that keep the talon, and those that play from it.
    const Layout* layout
    Budget* budget
    Bounds bounds
    TalonCosts costs
    uint64_t taken_at_once  # The talon's cards, if a safe one goes home as soon as it can; else none.
    int limit  # Successors with a higher estimate are left out.
    int count
    Parent parents[<int>BATCH_SIZE]
    States same_talon, less_talon


cdef struct Options:
    # What the cards of one state could do.
    uint64_t talon, face_up, room
    uint64_t fits  # Would find a parent or a space.
    uint64_t movers  # May move to the tableau by themselves, if they fit.
    uint64_t unsafe  # At home, and may come back.
    uint64_t replacing  # Kings that lack a space.


cdef inline State* states_in(const States* states) noexcept nogil:
    return <State*>states.buffer.data


cdef inline bint make_room(Batch* batch, States* states, int more) noexcept nogil:
    return reserve(batch.budget, &states.buffer, (states.count + more) * sizeof(State))


cdef inline State* draft(States* states, const State* before, uint64_t step) noexcept nogil:
    """A copy, which the caller changes and perhaps counts. There must be room for it."""
    cdef State* state = states_in(states) + states.count
    memcpy(state, before, sizeof(State))
    state.step = step
    return state


cdef inline Options options_of(const Layout* layout, const State* state) noexcept nogil:
    cdef Options can
    cdef uint64_t loose = loose_cards(layout, state)
    cdef uint64_t if_space = 0 - <uint64_t>(open_spaces(layout, state.heads, loose) > 0)
    cdef uint64_t waiting = layout.bases if uses(layout, LATE_BASES) else layout.bases & layout.kings
    can.talon, can.face_up = state.unmoved & layout.talon, state.heads | loose
    can.room = with_room(can.face_up, loose)
    can.fits = can.room >> 4 | layout.kings & if_space
    can.movers = state.heads & ~waiting | can.talon & ~(state.homeward & state.safe)
    can.unsafe = state.home & ~state.safe if layout.board.worry_back else 0
    can.replacing = (can.movers | can.unsafe) & layout.kings & ~if_space
    return can


cdef inline uint64_t worth_coming_back(const State* state, const Options* can) noexcept nogil:
    """The cards that can come back, and may have a use.

    In a shortest win a card comes back only to take a child, or to uncover the card beneath it, which then
    comes back too; otherwise it and its return home could both be left out. It comes just before that use. So
    the next move is one of these: a child lands on it from the talon, a head or a foundation; a loose child
    crosses to it, which is wanted only when its twin goes home; or the next card of its suit comes back.
    These are the ways in which `add_returns` goes on, so it would find no step for any other card.
    """
    return state.record.key & can.unsafe & can.fits & (
        with_twins(can.movers | state.heads | can.unsafe) << 4
        | with_twins(state.homeward & can.face_up)
        | one_up(can.unsafe)
    )


cdef inline bint affords_coming_back(const Batch* batch, const State* state) noexcept nogil:
    """The move and the one that undoes it are of a kind that the estimate does not count."""
    return state.record.link.estimate + 2 <= batch.limit


cdef inline void add_home_step(Batch* batch, const State* before, int card, uint64_t step) noexcept nogil:
    cdef State* state = draft(&batch.same_talon, before, step | card | TO_HOME)
    send_home(&batch.bounds, state, card)
    batch.same_talon.count += state.record.link.estimate <= batch.limit


cdef inline void add_head_step(Batch* batch, const State* before, int card, uint64_t step) noexcept nogil:
    cdef State* state = draft(&batch.same_talon, before, step | card)
    move_head(&batch.bounds, state, card)
    batch.same_talon.count += state.record.link.estimate <= batch.limit


cdef inline bint affords_talon_card(
    const Batch* batch, const Parent* parent, const State* before, int card, bint lands
) noexcept nogil:
    cdef int place = talon_place(batch.layout, before.unmoved, card), draws = parent.draws[place]
    cdef int more = (draws & ~TURNS) + lands + parent.outlook.moves[place] - before.talon_moves
    return (draws <= parent.most_draws) & (before.record.link.estimate + more <= batch.limit)


cdef inline void add_talon_step(
    Batch* batch, const Parent* parent, const State* before, int card, uint64_t step
) noexcept nogil:
    """The step must be one that `affords_talon_card` allows."""
    cdef const Layout* layout = batch.layout
    cdef int place = talon_place(layout, before.unmoved, card), draws = parent.draws[place]
    cdef State* state = draft(&batch.less_talon, before, step | card)
    cdef Link* link = &state.record.link
    link.waste = 0 if layout.board.deck_in_hand else place
    link.recycles = recycles_after(link.recycles, draws)
    link.cost += draws & ~TURNS
    link.estimate += (draws & ~TURNS) + parent.outlook.moves[place] - state.talon_moves
    state.talon_moves = parent.outlook.moves[place]
    state.unmoved ^= bit(card)
    if step & TO_HOME:
        set_home(layout, state, state.home | bit(card))
        link.cost += 1
    else:
        state.record.key ^= bit(card)
        land(layout, state, card)
    batch.less_talon.count += 1


cdef inline void add_landings(
    Batch* batch, const Parent* parent, const State* before, uint64_t cards, uint64_t step
) noexcept nogil:
    """End a compound step with each of these cards moving to the tableau."""
    cdef State* state
    cdef int card
    while cards and make_room(batch, &batch.same_talon, 1) and make_room(batch, &batch.less_talon, 1):
        card = lowest(cards)
        cards &= cards - 1
        if before.heads & bit(card):
            add_head_step(batch, before, card, step)
        elif before.home & bit(card):
            state = draft(&batch.same_talon, before, step | card)
            worry_back(batch.layout, state, card)
            batch.same_talon.count += state.record.link.estimate <= batch.limit
        elif affords_talon_card(batch, parent, before, card, True):
            add_talon_step(batch, parent, before, card, step)


cdef inline void add_replacements(
    Batch* batch, const Parent* parent, const State* before, uint64_t landing, uint64_t kings, uint64_t step
) noexcept nogil:
    """Each base among `landing` moves, and each of `kings` takes its place."""
    cdef uint64_t bases = before.heads & batch.layout.bases & landing if kings else 0
    cdef State state
    while bases:
        state = before[0]
        move_head(&batch.bounds, &state, lowest(bases))
        add_landings(batch, parent, &state, kings, step | <uint64_t>lowest(bases) << <int>STEP_TOP)
        bases &= bases - 1


cdef inline void add_returns(
    Batch* batch, const Parent* parent, const State* before, uint64_t cards, uint64_t worried_back
) noexcept nogil:
    """Add the steps in which `worried_back` came back, as they have in `before`, and then one of `cards`."""
    cdef const Layout* layout = batch.layout
    cdef State state
    cdef Options can
    cdef uint64_t last, step, children, going
    while cards:
        state, last = before[0], least(cards)
        cards ^= last
        step, children = worried_back | last, children_of(last)
        worry_back(layout, &state, lowest(last))
        can = options_of(layout, &state)
        going = state.homeward & can.face_up & with_twins(last) & ~last & state.wanted
        if going and loose_cards(layout, &state) & children and make_room(batch, &batch.same_talon, 1):
            add_home_step(batch, &state, lowest(going), step)
        add_landings(batch, parent, &state, can.movers & children & state.wanted, step)
        add_replacements(batch, parent, &state, children, can.replacing, step)
        # Kings that come back for one move may outnumber the open spaces, and the last ones need bases moved.
        if not step & ~layout.kings:
            add_replacements(batch, parent, &state, can.fits & ~children, can.replacing & state.home, step)
        if affords_coming_back(batch, &state):
            add_returns(batch, parent, &state, worth_coming_back(&state, &can) & (last - 1), step)
