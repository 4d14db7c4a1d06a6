"""A *dive*: a depth-first search for any win, in the real game or an easier one.

A plain one can spend all its time behind one early mistake. So a dive is a series of *probes*. After a few
failures it sets its frames aside, and goes on from an earlier frame, often in a shuffled order. All the
probes share one record of spots, and every frame is taken up again, so a loss costs no more than it would
without them.
"""

from libc.stdint cimport INT64_MAX, int64_t, uint32_t, uint64_t
from libc.string cimport memset

from klondike._core.shared.memory cimport Budget, Buffer, free_buffer, reserve
from klondike._core.shared.platform cimport CHECKING, mix
from klondike._core.tuned.cardsets cimport CARDS, CARD_SLOTS, position_key
from klondike._core.tuned.layout cimport Layout, uses
from klondike._core.tuned.line cimport Outline, begin_outline, outline_homecoming, outline_step
from klondike._core.tuned.step cimport MAKES_SPACE
from klondike._core.tuned.switches cimport DEAD_ENDS, PROBES, SIZE_THRESHOLDS, WASTE_COVER
from klondike._core.tuned.verdict.dead_end cimport harm_between, is_dead_end, unknown_harm
from klondike._core.tuned.verdict.free_moves cimport StepStack, push_steps, steps_of
from klondike._core.tuned.verdict.order cimport StepOrder, order_steps, plan_step
from klondike._core.tuned.verdict.reach cimport offers_beyond
from klondike._core.tuned.verdict.seen cimport (
    Seen, clear_seen, first_slot, free_seen, grow_seen, next_slot, seen_has_room,
)
from klondike._core.tuned.verdict.spot cimport (
    Spot, check_spot, first_spot, home_at_end, spot_is_won, take_step,
)
from klondike._core.tuned.verdict.variant cimport Variant


cdef enum:
    # Fitted.
    PROBE_FAILURES = 12
    PROBES_A_FAILURE = 512  # After so many, probes allow one failure more. It keeps the frames few.
    PROBES_A_RESTART = 4  # One in so many starts from the oldest frame, the rest from the last one's line.


cdef enum Outcome:
    GOING
    WON
    LOST


cdef struct Frame:
    Spot spot
    uint64_t step  # The one that led here.
    uint32_t first_step, end_step  # Where its untried steps lie on the stack.
    uint32_t parent, level
    uint32_t child  # Only while a line is outlined.


cdef struct Dive:
    Variant game
    Outcome outcome
    int64_t states
    uint64_t moved  # The cards that have moved in any spot.
    StepOrder order
    uint64_t noise  # A generator that shuffles the order of steps; 0 for the plain order.
    Buffer frames
    uint32_t depth  # How many frames there are. The last is the newest.
    uint32_t set_aside  # The frames of earlier probes, which come first. The rest are a stack.
    uint32_t root  # The one among them that this probe goes on from.
    uint32_t oldest  # No frame before this one has a step left.
    int64_t probes, failures_left
    StepStack steps
    Seen seen


cdef inline Frame* frames_of(const Dive* dive) noexcept nogil:
    return <Frame*>dive.frames.data


cdef inline bint is_new(Dive* dive, Spot* spot) noexcept nogil:
    """Record a spot, and say whether it offers anything that no earlier one did. It keeps only such offers.

    A slot holds the places of the cards with the recycles above them, then the offers made so far.
    """
    cdef const Layout* layout = dive.game.layout
    cdef uint64_t cards = position_key(spot.unmoved, spot.home), talon = spot.unmoved & dive.game.drawn
    cdef uint64_t key = cards | <uint64_t>spot.reach.recycles << CARD_SLOTS
    cdef uint64_t* slot = first_slot(&dive.seen, key)
    cdef uint64_t* own = NULL
    while slot[0]:
        if slot[0] & CARDS == cards and slot[0] >= key:
            if not talon:
                return False
            if uses(layout, WASTE_COVER):
                spot.reach.offers = offers_beyond(layout, spot.reach, slot[1], slot[0] > key)
                if not spot.reach.offers:
                    return False
                if slot[0] == key:
                    own = slot
            elif slot[0] == key and slot[1] == spot.reach.offers:
                return False
        slot = next_slot(&dive.seen, slot)
    if own == NULL:
        own = slot
        own[0] = key
        dive.seen.count += 1
    if talon:
        own[1] |= spot.reach.offers
    return True


cdef inline void expand(Dive* dive, Frame* frame) noexcept nogil:
    cdef const Variant* game = &dive.game
    cdef const Spot* before = &frames_of(dive)[frame.parent].spot
    cdef uint64_t* steps
    cdef bint passed_before = frame.level and not game.goal.cards  # A goal may have risen since.
    if uses(game.layout, DEAD_ENDS) and is_dead_end(
        game, &frame.spot, harm_between(game, before, &frame.spot) if passed_before else unknown_harm()
    ):
        return
    push_steps(game, &frame.spot, frame.step & MAKES_SPACE != 0, &dive.steps)
    frame.end_step = dive.steps.count
    if frame.end_step > frame.first_step + 1:
        steps = steps_of(&dive.steps) + frame.first_step
        order_steps(game, &frame.spot, &dive.order, &dive.noise, steps, frame.end_step - frame.first_step)


cdef inline void enter(Dive* dive, Spot* spot, uint64_t step, uint32_t parent) noexcept nogil:
    cdef bint won = spot_is_won(&dive.game, spot)
    cdef Frame* frame
    if CHECKING:
        check_spot(&dive.game, spot)
    # A spot that must fill a space has only some of its steps, so it cannot stand for the same spot later.
    if not (won or step & MAKES_SPACE or is_new(dive, spot)):
        return
    if not reserve(dive.steps.budget, &dive.frames, (dive.depth + 1) * sizeof(Frame)):
        return
    frame = &frames_of(dive)[dive.depth]
    frame[0] = Frame(spot[0], step, dive.steps.count, dive.steps.count, parent, 0, 0)
    if dive.depth:
        frame.level = frames_of(dive)[parent].level + 1
    dive.depth += 1
    dive.states += 1
    dive.moved |= ~spot.unmoved
    if won:
        dive.outcome = WON
    else:
        expand(dive, frame)


cdef inline bint has_won_game(const Dive* dive) noexcept nogil:
    """For a dive that has reached its goal: whether every card gets home."""
    return not frames_of(dive)[dive.depth - 1].spot.unmoved & ~dive.game.hand


cdef inline void raise_goal(Dive* dive, int cards) noexcept nogil:
    """A dive that was won goes on from the spot that won it."""
    cdef Frame frame
    dive.game.goal.cards = cards
    if dive.outcome == WON:
        dive.outcome, dive.depth, dive.states = GOING, dive.depth - 1, dive.states - 1
        frame = frames_of(dive)[dive.depth]
        enter(dive, &frame.spot, frame.step, frame.parent)


cdef inline int64_t probe_length(const Dive* dive) noexcept nogil:
    cdef int failures = PROBE_FAILURES if uses(dive.game.layout, SIZE_THRESHOLDS) else 1
    return failures + dive.probes // PROBES_A_FAILURE if uses(dive.game.layout, PROBES) else INT64_MAX


cdef inline void begin_dive(Dive* dive, Budget* budget, Variant game, const StepOrder* order) noexcept nogil:
    """`order` may be NULL."""
    if order == NULL:
        memset(&dive.order, 0, sizeof(StepOrder))
    else:
        dive.order = order[0]
    dive.game, dive.outcome, dive.steps.budget = game, GOING, budget
    dive.states = dive.moved = dive.noise = dive.probes = dive.steps.count = 0
    dive.depth = dive.set_aside = dive.root = dive.oldest = 0
    dive.failures_left = probe_length(dive)
    clear_seen(&dive.seen, budget, 2 if game.drawn else 1)


cdef inline uint32_t current_frame(const Dive* dive) noexcept nogil:
    return dive.depth - 1 if dive.depth > dive.set_aside else dive.root


cdef inline void begin_probe(Dive* dive) noexcept nogil:
    cdef uint32_t _, root = current_frame(dive)
    cdef uint64_t chance = mix(dive.probes + 1)
    if dive.probes % PROBES_A_RESTART == 0:
        root = dive.oldest
    else:
        for _ in range((chance >> 32) % (frames_of(dive)[root].level + 1)):
            root = frames_of(dive)[root].parent
    dive.root, dive.set_aside, dive.noise = root, dive.depth, chance if chance & 1 else 0
    dive.probes += 1
    dive.failures_left = probe_length(dive)


cdef inline void back_up(Dive* dive, const Frame* frame) noexcept nogil:
    """Leave the current frame, which has no step left."""
    if dive.depth > dive.set_aside:
        dive.depth -= 1
        dive.steps.count = frame.first_step
        dive.failures_left -= 1
    else:
        dive.oldest += dive.root == dive.oldest
        dive.root = max(frame.parent, dive.oldest)
    if dive.oldest == dive.depth:
        dive.outcome = LOST
    elif dive.failures_left == 0:
        begin_probe(dive)


cdef inline Outcome run_dive(Dive* dive, int64_t quota) noexcept nogil:
    """Search until `quota` more states are stored. A win is the newest frame."""
    cdef int64_t end = dive.states + quota
    cdef uint32_t parent
    cdef Frame* frame
    cdef Spot spot
    cdef uint64_t step
    # After a refused allocation steps may be missing, so the search must not go on to call the game lost.
    while dive.outcome == GOING and dive.states < end and not dive.steps.budget.failure:
        if not seen_has_room(&dive.seen):
            grow_seen(&dive.seen)
            break
        if dive.states == 0:
            spot, step, parent = first_spot(&dive.game), 0, 0
        else:
            parent = current_frame(dive)
            frame = &frames_of(dive)[parent]
            if frame.end_step == frame.first_step:
                back_up(dive, frame)
                continue
            frame.end_step -= 1
            spot, step = frame.spot, steps_of(&dive.steps)[frame.end_step]
            take_step(&dive.game, &spot, step)
        enter(dive, &spot, step, parent)
    return dive.outcome


cdef inline void free_dive(Dive* dive, Budget* budget) noexcept nogil:
    free_seen(&dive.seen)
    free_buffer(budget, &dive.frames)
    free_buffer(budget, &dive.steps.buffer)


cdef inline StepOrder order_of_win(const Dive* dive) noexcept nogil:
    """The order in which a won dive moved its cards."""
    cdef const Frame* frame = &frames_of(dive)[dive.depth - 1]
    cdef const Frame* parent
    cdef StepOrder order
    memset(&order, 0, sizeof(StepOrder))
    while frame.level:
        parent = &frames_of(dive)[frame.parent]
        plan_step(&order, frame.step, parent.spot.unmoved & ~frame.spot.unmoved, frame.level)
        frame = parent
    return order


cdef inline void outline_frames(Dive* dive, Outline* outline) noexcept nogil:
    """Add the way to the newest frame of a dive in the real game to an empty outline."""
    cdef Frame* frames = frames_of(dive)
    cdef uint32_t i = dive.depth - 1
    while i:
        frames[frames[i].parent].child = i
        i = frames[i].parent
    outline_homecoming(outline, frames[0].spot.home)
    while i != dive.depth - 1:
        i = frames[i].child
        outline_step(outline, frames[i].step, 0, frames[i].spot.home)
    outline_homecoming(outline, home_at_end(&dive.game, &frames[i].spot))


cdef inline void outline_dive(Dive* dive, Outline* outline) noexcept nogil:
    begin_outline(outline, dive.game.layout, dive.steps.budget)
    outline_frames(dive, outline)
