"""A depth-first search for any win, in the real game or an easier one."""

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memset

from klondike._core.shared.memory cimport Budget, Buffer, free_buffer, reserve
from klondike._core.shared.platform cimport bit, lowest, popcount
from klondike._core.tuned.cardsets cimport least, lower_in_suit, position_key
from klondike._core.tuned.layout cimport Layout, uses
from klondike._core.tuned.line cimport Outline, begin_outline, outline_homecoming, outline_step
from klondike._core.tuned.step cimport MAKES_SPACE, STEP_CARD, STEP_TOP, TO_HOME, step_preparation
from klondike._core.tuned.switches cimport WASTE_COVER
from klondike._core.tuned.talon cimport NEVER, draws_between
from klondike._core.tuned.verdict.free_moves cimport (
    CYCLING, IN_HAND, LIMITED, Spot, StepStack, Variant, first_spot, pass_safe_last_card, push_steps,
    spot_is_won, take_step,
)
from klondike._core.tuned.verdict.seen cimport (
    Seen, clear_seen, first_slot, free_seen, grow_seen, next_slot, seen_has_room,
)


cdef enum:
    # A step's priority is a byte. Noise adds up to 31, and a step in the plan comes before any other.
    UNPLANNED_BEST = 126
    PLANNED = 160


cdef enum Outcome:
    GOING
    WON
    LOST


cdef struct Frame:
    Spot spot
    uint64_t step  # The one that led here.
    size_t first_step  # Where its untried steps begin on the stack.


cdef struct StepOrder:
    # How early an easier game's win made each move, indexed by a step's card and TO_HOME; 0 for never.
    uint8_t urgency[2 * TO_HOME]


cdef struct Dive:
    Variant game
    Outcome outcome
    int64_t states
    uint64_t noise  # A generator that shuffles the order of steps; 0 for the plain order.
    StepOrder order
    Buffer frames
    size_t depth
    StepStack steps
    Seen seen


cdef inline Frame* frames_of(const Dive* dive) noexcept nogil:
    return <Frame*>dive.frames.data


cdef inline bint talon_state_covers(
    const Layout* layout, int size, uint64_t old, uint64_t new
) noexcept nogil:
    """LIMITED: whether draws lead from the old waste to the new one, with as many recycles left."""
    cdef int recycles = old >> 8
    return old == new or (
        uses(layout, WASTE_COVER)
        and draws_between(layout, size, old & 255, &recycles, new & 255) != NEVER
        and recycles >= <int>(new >> 8)
    )


cdef inline bint is_new(Dive* dive, Spot* spot) noexcept nogil:
    """Record a spot, and say whether it offers anything that no earlier one did.

    With unlimited passes, what follows a talon card does not depend on the waste before it. So a position
    that was seen before is searched again only for the talon cards that were then out of reach.
    """
    cdef const Layout* layout = dive.game.layout
    cdef uint64_t key = position_key(spot.unmoved, spot.home)
    cdef uint64_t* slot = first_slot(&dive.seen, key)
    if dive.game.talon_kind == CYCLING:
        pass_safe_last_card(&dive.game, spot)
    while slot[0]:
        if slot[0] == key:
            if dive.game.talon_kind == IN_HAND:
                return False
            if dive.game.talon_kind == CYCLING and uses(layout, WASTE_COVER):
                spot.talon_state &= ~slot[1]
                slot[1] |= spot.talon_state
                return spot.talon_state != 0
            if slot[1] == spot.talon_state or dive.game.talon_kind == LIMITED and talon_state_covers(
                layout, popcount(spot.unmoved & dive.game.drawn), slot[1], spot.talon_state
            ):
                return False
        slot = next_slot(&dive.seen, slot)
    slot[dive.seen.width - 1] = spot.talon_state
    slot[0] = key
    dive.seen.count += 1
    return True


cdef inline int priority(const Layout* layout, const Spot* spot, uint64_t step) noexcept nogil:
    """A guess at how good a step is, from 0 to UNPLANNED_BEST. The weights were fitted on shuffled deals."""
    cdef int card = step & STEP_CARD, rank = card >> 2
    cdef int score = 50 - rank - 6 * popcount(step_preparation(step))
    if step & MAKES_SPACE:
        score += 20
    elif spot.heads & bit(card):
        score += 15 + 2 * layout.depth[card]
    elif not spot.unmoved & bit(card):
        score -= 10
    if step & TO_HOME:
        score += 10 - 3 * popcount(lower_in_suit(card) & ~spot.home)
    return max(0, min(score, <int>UNPLANNED_BEST))


cdef inline void order_steps(Dive* dive, const Spot* spot, size_t first) noexcept nogil:
    """Sort the newest steps so that the most promising is on top."""
    cdef uint64_t* steps = <uint64_t*>dive.steps.buffer.data
    cdef uint64_t step, score
    cdef size_t i, place
    for i in range(first, dive.steps.count):
        score = priority(dive.game.layout, spot, steps[i])
        if dive.order.urgency[steps[i] & (STEP_CARD | TO_HOME)]:
            score = PLANNED + dive.order.urgency[steps[i] & (STEP_CARD | TO_HOME)]
        elif dive.noise:
            dive.noise = dive.noise * 6364136223846793005ULL + 1442695040888963407ULL | 1
            score += dive.noise >> 59
        step = steps[i] | score << STEP_TOP
        place = i
        while place > first and steps[place - 1] > step:
            steps[place] = steps[place - 1]
            place -= 1
        steps[place] = step


cdef inline void enter(Dive* dive, Spot* spot, uint64_t step) noexcept nogil:
    cdef size_t first = dive.steps.count
    cdef bint won = spot_is_won(&dive.game, spot)
    # A spot that must fill a space has only some of its steps, so it cannot stand for the same spot later.
    if not (won or step & MAKES_SPACE or is_new(dive, spot)):
        return
    if not reserve(dive.steps.budget, &dive.frames, (dive.depth + 1) * sizeof(Frame)):
        return
    frames_of(dive)[dive.depth] = Frame(spot[0], step, first)
    dive.depth += 1
    dive.states += 1
    if won:
        dive.outcome = WON
    else:
        push_steps(&dive.game, spot, step & MAKES_SPACE != 0, &dive.steps)
        if dive.steps.count > first + 1:
            order_steps(dive, spot, first)


cdef inline void begin_dive(
    Dive* dive, Budget* budget, Variant game, const StepOrder* order, uint64_t noise
) noexcept nogil:
    dive.order = order[0]
    dive.game, dive.outcome, dive.noise = game, GOING, noise
    dive.states = dive.depth = dive.steps.count = 0
    dive.steps.budget = budget
    clear_seen(&dive.seen, budget, 1 if game.talon_kind == IN_HAND else 2)


cdef inline Outcome run_dive(Dive* dive, int64_t quota) noexcept nogil:
    """Search until `quota` more states are stored. A win leaves its line in the frames."""
    cdef int64_t end = dive.states + quota
    cdef Frame* frame
    cdef Spot spot
    cdef uint64_t step
    # After a refused allocation steps may be missing, so the search must not go on to call the game lost.
    while dive.outcome == GOING and dive.states < end and not dive.steps.budget.failure:
        if not seen_has_room(&dive.seen):
            grow_seen(&dive.seen)
            break
        if dive.states == 0:
            spot, step = first_spot(&dive.game), 0
        else:
            frame = &frames_of(dive)[dive.depth - 1]
            if dive.steps.count == frame.first_step:
                dive.depth -= 1
                if dive.depth == 0:
                    dive.outcome = LOST
                continue
            dive.steps.count -= 1
            spot, step = frame.spot, (<uint64_t*>dive.steps.buffer.data)[dive.steps.count]
            take_step(&dive.game, &spot, step)
        enter(dive, &spot, step)
    return dive.outcome


cdef inline void free_dive(Dive* dive, Budget* budget) noexcept nogil:
    free_seen(&dive.seen)
    free_buffer(budget, &dive.frames)
    free_buffer(budget, &dive.steps.buffer)


cdef inline StepOrder order_of_win(const Dive* dive) noexcept nogil:
    """The order in which a won dive moved its cards."""
    cdef const Frame* frames = frames_of(dive)
    cdef StepOrder order
    cdef uint64_t step, cards
    cdef int i, urgency
    memset(&order, 0, sizeof(StepOrder))
    for i in range(<int>dive.depth - 1, 0, -1):
        step, urgency = frames[i].step, max(1, 255 - PLANNED - i)
        order.urgency[step & (STEP_CARD | TO_HOME)] = urgency
        cards = frames[i - 1].spot.unmoved & ~frames[i].spot.unmoved & ~bit(step & STEP_CARD)
        while cards:
            order.urgency[lowest(cards) | (0 if least(cards) & step_preparation(step) else TO_HOME)] = urgency
            cards &= cards - 1
    return order


cdef inline void outline_dive(const Dive* dive, Outline* outline) noexcept nogil:
    """Outline the way to the deepest frame of a dive in the real game."""
    cdef const Frame* frames = frames_of(dive)
    cdef size_t i
    begin_outline(outline, dive.game.layout, dive.steps.budget)
    outline_homecoming(outline, frames[0].spot.home)
    for i in range(1, dive.depth):
        outline_step(outline, frames[i].step, 0, frames[i].spot.home)
    if dive.outcome == WON:
        outline_homecoming(outline, dive.game.layout.pack)
