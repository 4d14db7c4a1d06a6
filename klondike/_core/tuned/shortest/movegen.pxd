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

from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from klondike._core.shared.platform cimport bit, lowest
from klondike._core.tuned.cardsets cimport children_of, least, with_twins
from klondike._core.tuned.layout cimport Layout
from klondike._core.tuned.shortest.batch cimport Batch, Parent, States, make_room, states_in
from klondike._core.tuned.shortest.options cimport Options, options_of, places_in, worth_coming_back
from klondike._core.tuned.shortest.records cimport Link
from klondike._core.tuned.shortest.state cimport (
    State, land, loose_cards, move_head, send_home, set_home, worry_back,
)
from klondike._core.tuned.shortest.talon_costs cimport TURNS, recycles_after
from klondike._core.tuned.step cimport STEP_TOP, TO_HOME
from klondike._core.tuned.talon cimport talon_place


cdef inline State* draft(States* states, const State* before, uint64_t step) noexcept nogil:
    """A copy, which the caller changes and perhaps counts. There must be room for it."""
    cdef State* state = states_in(states) + states.count
    memcpy(state, before, sizeof(State))
    state.step = step
    return state


cdef inline void add_home_step(Batch* batch, const State* before, int card, uint64_t step) noexcept nogil:
    cdef State* state = draft(&batch.same_talon, before, step | card | TO_HOME)
    send_home(&batch.bounds, state, card)
    batch.same_talon.count += state.record.link.estimate <= batch.limit


cdef inline void add_head_step(Batch* batch, const State* before, int card, uint64_t step) noexcept nogil:
    cdef State* state = draft(&batch.same_talon, before, step | card)
    move_head(&batch.bounds, state, card)
    batch.same_talon.count += state.record.link.estimate <= batch.limit


cdef inline void add_talon_step(
    Batch* batch, const Parent* parent, const State* before, int card, uint64_t step
) noexcept nogil:
    """The card must be within reach."""
    cdef const Layout* layout = batch.layout
    cdef int place = talon_place(layout, before.unmoved, card), draws = parent.draws[place]
    cdef State* state = draft(&batch.less_talon, before, step | card)
    cdef Link* link = &state.record.link
    link.waste = 0 if layout.board.deck_in_hand else place
    link.recycles = recycles_after(link.recycles, draws)
    link.cost += draws & ~TURNS
    link.estimate += (draws & ~TURNS) + parent.moves[place] - state.talon_moves
    state.talon_moves = parent.moves[place]
    state.unmoved ^= bit(card)
    if step & TO_HOME:
        set_home(layout, state, state.home | bit(card))
        link.cost += 1
    else:
        state.record.key ^= bit(card)
        land(layout, state, card)
    batch.less_talon.count += link.estimate <= batch.limit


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
        else:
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
    Batch* batch, size_t owner, const State* before, uint64_t cards, uint64_t worried_back
) noexcept nogil:
    """Add the steps in which `worried_back` came back, as they have in `before`, and then one of `cards`."""
    cdef const Layout* layout = batch.layout
    cdef const Parent* parent = &batch.parents[owner]
    cdef uint64_t wanted = before.wanted, offered = batch.columns.after_return[owner]
    cdef uint64_t allowed = wanted & (offered | ~(before.unmoved & layout.talon))
    cdef uint64_t last, step, children, going, kings, following
    cdef State state
    cdef Options can
    while cards:
        state, last = before[0], least(cards)
        cards ^= last
        step, children = worried_back | last, children_of(last)
        worry_back(layout, &state, lowest(last))
        can = options_of(&batch.roles, places_in(layout, &state))
        going, kings = can.rising & with_twins(last) & ~last & wanted, can.replacing & allowed
        if going and loose_cards(layout, &state) & children and make_room(batch, &batch.same_talon, 1):
            add_home_step(batch, &state, lowest(going), step)
        add_landings(batch, parent, &state, can.movers & children & allowed, step)
        add_replacements(batch, parent, &state, children, kings, step)
        # Kings that come back for one move may outnumber the open spaces, and the last ones need bases moved.
        if not step & ~layout.kings:
            add_replacements(batch, parent, &state, can.fits & ~children, kings & state.home, step)
        following = worth_coming_back(&can, wanted, offered, batch.limit - state.record.link.estimate)
        add_returns(batch, owner, &state, following & (last - 1), step)
