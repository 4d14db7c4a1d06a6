"""Depth-first search with randomised restarts, for any line to the goal in the real game or a relaxation.

Without restarts the search can spend all its time behind one early mistake. So after some failures it goes
back to an earlier frame, and tries another step there first, with the order of steps varied. The
transposition table holds only nodes that are proved lost, as *nogoods*, so it stays true across restarts.

Steps that move no new card can lead in a circle. A node that they reach is lost only when all the nodes with
the same unmoved cards are, so its frame stays on the stack until then, where no step enters it again.
"""

from libc.stdint cimport INT64_MAX, int64_t, uint32_t, uint64_t
from libc.string cimport memmove, memset

from klondike._core.shared.board cimport UNLIMITED
from klondike._core.shared.memory cimport Budget, Buffer, free_buffer, reserve
from klondike._core.shared.platform cimport CHECKING, all_if, bit, mix, popcount, prefetch
from klondike._core.tuned.cardsets cimport CARDS, CARD_SLOTS, position_key
from klondike._core.tuned.lanes cimport Kernel
from klondike._core.tuned.layout cimport Layout, uses
from klondike._core.tuned.line cimport Outline, begin_outline, outline_homecoming, outline_step
from klondike._core.tuned.step cimport MAKES_SPACE, STEP_CARD, TO_HOME, step_preparation
from klondike._core.tuned.switches cimport (
    DEAD_ENDS, KEPT_LOSSES, RESTARTS, SIZE_THRESHOLDS, SLEEPING_STEPS, WAITING_STEPS, WASTE_COVER,
)
from klondike._core.tuned.verdict.dead_end cimport Harm, harm_between, is_dead_end, unknown_harm
from klondike._core.tuned.verdict.free_moves cimport StepStack, push_steps, steps_of
from klondike._core.tuned.verdict.order cimport StepOrder, order_steps, plan_step, vary_order
from klondike._core.tuned.verdict.partial_order cimport keep_wanted
from klondike._core.tuned.verdict.reach cimport offers_beyond
from klondike._core.tuned.verdict.seen cimport (
    Seen, clear_seen, first_slot, free_seen, grow_seen, next_slot, seen_has_room,
)
from klondike._core.tuned.verdict.node cimport (
    Node, check_node, first_node, home_at_end, node_is_won, take_step,
)
from klondike._core.tuned.verdict.relaxation cimport Relaxation
from klondike._core.tuned.verdict.sleep_sets cimport (
    Asleep, asleep_after, keep_awake, put_to_sleep, waiting_for_parents,
)


cdef enum:
    # Fitted.
    RESTART_FAILURES = 18
    # Each so many states allow one failure more, as a restart wastes the frames that it leaves and their
    # sleep sets. With one pass, wins are found soon and restarts pay least.
    STATES_A_FAILURE = 128
    ONE_PASS_STATES = 2
    RESTARTS_A_ROOT = 2  # One in so many goes back to the start.
    FEWEST_TO_REDUCE = 256  # A search of fewer states most often wins, and sooner if no step waits.
    CACHED_BITS = 12  # A table of up to this size stays in the cache.


cdef enum Outcome:
    GOING
    WON
    LOST


cdef struct Frame:
    Node node
    Asleep asleep
    uint64_t held_back  # The sleeping cards that its dead-end test knew of.
    uint64_t step  # The one that led here.
    uint32_t first_step, end_step  # Where its untried steps lie on the stack.
    uint32_t parent, level
    uint32_t child  # Only while a line is outlined.


cdef struct Dfs:
    Relaxation game
    Outcome outcome
    int64_t states
    uint64_t moved  # The cards that have moved in any node.
    StepOrder order
    Buffer frames
    uint32_t depth  # How many frames there are. The last is the newest.
    uint32_t current  # The one whose steps are being tried. The frames after it have none left.
    int64_t restarts, failures_left
    StepStack steps
    Seen seen


cdef inline Frame* frames_of(const Dfs* dfs) noexcept nogil:
    return <Frame*>dfs.frames.data


cdef inline uint64_t key_of(const Node* node) noexcept nogil:
    """A slot holds the places of the cards with the recycles above them, then the offers that are lost."""
    return position_key(node.unmoved, node.home) | <uint64_t>node.reach.recycles << CARD_SLOTS


cdef inline bint is_new(const Dfs* dfs, Node* node) noexcept nogil:
    """Duplicate detection with dominance. Say whether the node has an offer that is not known to lose.

    It drops the offers of lost nodes with the same cards and at least as many recycles. The recycles are a
    key's top bits, so comparing the keys compares them.
    """
    cdef const Layout* layout = dfs.game.layout
    cdef uint64_t key = key_of(node)
    cdef uint64_t* slot = first_slot(&dfs.seen, key)
    while slot[0]:
        if not (slot[0] ^ key) & CARDS and slot[0] >= key:
            if not node.unmoved & dfs.game.drawn:
                return False
            if uses(layout, WASTE_COVER):
                node.reach.offers = offers_beyond(layout, node.reach, slot[1], slot[0] > key)
                if not node.reach.offers:
                    return False
            elif slot[0] == key and slot[1] == node.reach.offers:
                return False
        slot = next_slot(&dfs.seen, slot)
    return True


cdef inline bint keeps_losses(const Relaxation* game) noexcept nogil:
    """Whether what is lost in this game is kept for a tighter one, in which more of the talon is drawn.

    The cards in hand here have the last places there. A line that begins with one of them can be followed
    here. Its first card that is drawn here too is the last such, or one that a turn of the waste shows. With
    unlimited passes every node offers those, so each lost node is also lost with any offer past its talon.
    """
    cdef bint is_on = uses(game.layout, KEPT_LOSSES) and uses(game.layout, WASTE_COVER)
    return is_on and game.drawn and game.recycles == UNLIMITED


cdef inline void record_loss(Dfs* dfs, const Node* node) noexcept nogil:
    cdef uint64_t key = key_of(node)
    cdef uint64_t* slot = first_slot(&dfs.seen, key)
    while slot[0] and not (slot[0] == key and uses(dfs.game.layout, WASTE_COVER)):
        slot = next_slot(&dfs.seen, slot)
    dfs.seen.count += not slot[0]
    slot[0] = key
    if dfs.game.drawn:
        slot[1] |= node.reach.offers
    if keeps_losses(&dfs.game):
        slot[1] |= 0 - bit(popcount(node.unmoved & dfs.game.drawn))


cdef inline bint is_on_stack(const Dfs* dfs, const Node* node) noexcept nogil:
    cdef const Frame* frame
    cdef uint32_t i = dfs.depth
    while i and frames_of(dfs)[i - 1].node.unmoved == node.unmoved:
        i -= 1
        frame = &frames_of(dfs)[i]
        if frame.node.home == node.home and not frame.step & MAKES_SPACE:
            if not node.reach.offers & ~frame.node.reach.offers:
                return True
    return False


cdef inline void prefetch_children(
    const Dfs* dfs, const Node* node, const uint64_t* steps, size_t count
) noexcept nogil:
    """Guess their keys as if no forced move followed. That saves a twentieth of a large search's time."""
    cdef uint64_t card, moving, home
    cdef size_t i
    for i in range(count):
        card = bit(steps[i] & STEP_CARD)
        moving = card | step_preparation(steps[i])
        home = node.home & ~moving | card & all_if(steps[i] & TO_HOME != 0)
        prefetch(first_slot(&dfs.seen, position_key(node.unmoved & ~moving, home)))


cdef inline bint steps_may_wait(const Dfs* dfs, const Node* node) noexcept nogil:
    cdef const Relaxation* game = &dfs.game
    cdef bint pays = dfs.states > FEWEST_TO_REDUCE or not uses(game.layout, SIZE_THRESHOLDS)
    return pays and node.unmoved & game.drawn and not game.easy and uses(game.layout, WAITING_STEPS)


cdef inline void expand(Dfs* dfs, Frame* frame) noexcept nogil:
    cdef const Relaxation* game = &dfs.game
    cdef const Frame* parent = &frames_of(dfs)[frame.parent]
    cdef uint64_t* steps
    cdef Harm harm = unknown_harm()
    frame.held_back = waiting_for_parents(game, &frame.node, frame.asleep)
    if frame.level and not game.goal.count:  # A goal may have risen since the parent passed the test.
        harm = harm_between(game, &parent.node, &frame.node)
        harm.crowded |= frame.held_back & ~parent.held_back
    if uses(game.layout, DEAD_ENDS) and is_dead_end(game, &frame.node, harm, frame.held_back):
        return
    push_steps(game, &frame.node, frame.step & MAKES_SPACE != 0, &dfs.steps)
    steps = steps_of(&dfs.steps) + frame.first_step
    cdef size_t count = keep_awake(frame.asleep, steps, dfs.steps.count - frame.first_step)
    if steps_may_wait(dfs, &frame.node):
        count = keep_wanted(game, &frame.node, frame.held_back, steps, count)
    frame.end_step = dfs.steps.count = frame.first_step + count
    if dfs.seen.bits > CACHED_BITS:
        prefetch_children(dfs, &frame.node, steps, count)
    if count > 1:
        order_steps(game, &frame.node, &dfs.order, steps, count)


cdef inline void note_lost_step(Dfs* dfs, uint64_t step) noexcept nogil:
    cdef Frame* frame = &frames_of(dfs)[dfs.current]
    if uses(dfs.game.layout, SLEEPING_STEPS):
        put_to_sleep(&dfs.game, &frame.node, &frame.asleep, step)


cdef inline void enter(Dfs* dfs, Node* node, uint64_t step) noexcept nogil:
    """The step leads from the current frame, if there is one."""
    cdef bint won = node_is_won(&dfs.game, node)
    cdef const Frame* parent
    cdef Frame* frame
    if CHECKING:
        check_node(&dfs.game, node)
    if dfs.depth and not (won or step & MAKES_SPACE) and (not is_new(dfs, node) or is_on_stack(dfs, node)):
        note_lost_step(dfs, step)
        return
    if not reserve(dfs.steps.budget, &dfs.frames, (dfs.depth + 1) * sizeof(Frame)):
        return
    frame, parent = &frames_of(dfs)[dfs.depth], &frames_of(dfs)[dfs.current]
    frame[0] = Frame(node[0], Asleep(0, 0), 0, step, dfs.steps.count, dfs.steps.count, dfs.current, 0, 0)
    if dfs.depth:
        frame.level = parent.level + 1
        frame.asleep = asleep_after(&dfs.game, &parent.node, parent.asleep, step, node)
    dfs.current, dfs.depth = dfs.depth, dfs.depth + 1
    dfs.states += 1
    dfs.moved |= ~node.unmoved
    if won:
        dfs.outcome = WON
    else:
        expand(dfs, frame)


cdef inline uint64_t home_of_win(const Dfs* dfs) noexcept nogil:
    return home_at_end(&dfs.game, &frames_of(dfs)[dfs.depth - 1].node)


cdef inline void raise_goal(Dfs* dfs, int cards) noexcept nogil:
    """A search that was won goes on from the node that won it."""
    cdef Frame frame
    dfs.game.goal.count = cards
    if dfs.outcome == WON:
        dfs.outcome, dfs.depth, dfs.states = GOING, dfs.depth - 1, dfs.states - 1
        frame = frames_of(dfs)[dfs.depth]
        dfs.current = frame.parent
        enter(dfs, &frame.node, frame.step)


cdef inline int64_t failures_allowed(const Dfs* dfs) noexcept nogil:
    cdef int64_t failures = dfs.states // (STATES_A_FAILURE if dfs.game.recycles else ONE_PASS_STATES)
    failures += RESTART_FAILURES if uses(dfs.game.layout, SIZE_THRESHOLDS) else 1
    return failures if uses(dfs.game.layout, RESTARTS) else INT64_MAX


cdef inline void go_to_start(Dfs* dfs, Relaxation game, const StepOrder* order) noexcept nogil:
    if order == NULL:
        memset(&dfs.order, 0, sizeof(StepOrder))
    else:
        dfs.order = order[0]
    dfs.game, dfs.outcome = game, GOING
    dfs.states = dfs.moved = dfs.restarts = dfs.steps.count = 0
    dfs.depth = dfs.current = 0
    dfs.failures_left = failures_allowed(dfs)


cdef inline void begin_dfs(Dfs* dfs, Budget* budget, Relaxation game, const StepOrder* order) noexcept nogil:
    """`order` may be NULL."""
    dfs.steps.budget = budget
    clear_seen(&dfs.seen, budget, 2 if game.drawn else 1)
    go_to_start(dfs, game, order)


cdef inline void tighten(Dfs* dfs, Relaxation game) noexcept nogil:
    """Go on from a game that is won to a tighter one, with the win as its plan."""
    cdef StepOrder order = order_of_win(dfs)
    if not keeps_losses(&dfs.game):
        clear_seen(&dfs.seen, dfs.steps.budget, 2 if game.drawn else 1)
    go_to_start(dfs, game, &order)


cdef inline void restart(Dfs* dfs) noexcept nogil:
    """Leave an early frame of the current line unfinished. Its step becomes its parent's last."""
    cdef Frame* frames = frames_of(dfs)
    cdef uint64_t chance = mix(dfs.restarts + 1)
    cdef const Frame* left = frames + dfs.current
    cdef uint32_t level = min((chance >> 40) % left.level, (chance >> 16 & 0xFFFFFF) % left.level)
    while left.level > (level + 1 if dfs.restarts % RESTARTS_A_ROOT else 1):
        left = frames + left.parent
    cdef Frame* parent = frames + left.parent
    cdef uint64_t* steps = steps_of(&dfs.steps) + parent.first_step
    memmove(steps + 1, steps, (parent.end_step - parent.first_step) * sizeof(uint64_t))
    steps[0], parent.end_step = left.step, parent.end_step + 1
    dfs.depth, dfs.current, dfs.steps.count = left - frames, left.parent, left.first_step
    vary_order(&dfs.order, left.step, chance)
    dfs.restarts, dfs.failures_left = dfs.restarts + 1, failures_allowed(dfs)


cdef inline void back_up(Dfs* dfs, const Frame* frame) noexcept nogil:
    """Leave the current frame, which has no step left."""
    if not dfs.current:
        dfs.outcome = LOST
    dfs.current, dfs.steps.count = frame.parent, frame.first_step
    dfs.failures_left -= 1
    dfs.order.failures += 1
    note_lost_step(dfs, frame.step)


cdef inline Kernel try_next_step(Dfs* dfs, Frame* frame) noexcept nogil:
    cdef Node node = frame.node
    frame.end_step -= 1
    cdef uint64_t step = steps_of(&dfs.steps)[frame.end_step]
    take_step(&dfs.game, &node, step)
    enter(dfs, &node, step)


cdef inline Outcome run_dfs(Dfs* dfs, int64_t quota) noexcept nogil:
    """Search until `quota` more states are stored. A win is the newest frame."""
    cdef int64_t end = dfs.states + quota
    cdef Frame* frame
    cdef const Frame* newest
    cdef Node node
    # After a refused allocation steps may be missing, so the search must not go on to call the game lost.
    while dfs.outcome == GOING and dfs.states < end and not dfs.steps.budget.failure:
        if not seen_has_room(&dfs.seen):
            grow_seen(&dfs.seen)
            break
        if not dfs.depth:
            node = first_node(&dfs.game)
            enter(dfs, &node, 0)
            continue
        frame, newest = &frames_of(dfs)[dfs.current], &frames_of(dfs)[dfs.depth - 1]
        if newest.node.unmoved != frame.node.unmoved:
            dfs.depth -= 1
            # A node that must fill a space has had only some of its steps.
            if not newest.step & MAKES_SPACE:
                record_loss(dfs, &newest.node)
        elif frame.end_step == frame.first_step:
            back_up(dfs, frame)
        elif dfs.failures_left <= 0 and dfs.current:
            restart(dfs)
        else:
            try_next_step(dfs, frame)
    return dfs.outcome


cdef inline void free_dfs(Dfs* dfs, Budget* budget) noexcept nogil:
    free_seen(&dfs.seen)
    free_buffer(budget, &dfs.frames)
    free_buffer(budget, &dfs.steps.buffer)


cdef inline StepOrder order_of_win(const Dfs* dfs) noexcept nogil:
    """The order in which a won search moved its cards."""
    cdef const Frame* frame = &frames_of(dfs)[dfs.depth - 1]
    cdef const Frame* parent
    cdef StepOrder order
    memset(&order, 0, sizeof(StepOrder))
    while frame.level:
        parent = &frames_of(dfs)[frame.parent]
        plan_step(&order, frame.step, parent.node.unmoved & ~frame.node.unmoved, frame.level)
        frame = parent
    return order


cdef inline void outline_frames(Dfs* dfs, Outline* outline) noexcept nogil:
    """Add the way to the newest frame of a search in the real game to an empty outline."""
    cdef Frame* frames = frames_of(dfs)
    cdef uint32_t i = dfs.depth - 1
    while i:
        frames[frames[i].parent].child = i
        i = frames[i].parent
    outline_homecoming(outline, frames[0].node.home)
    while i != dfs.depth - 1:
        i = frames[i].child
        outline_step(outline, frames[i].step, 0, frames[i].node.home)
    outline_homecoming(outline, home_of_win(dfs))


cdef inline void outline_dfs(Dfs* dfs, Outline* outline) noexcept nogil:
    begin_outline(outline, dfs.game.layout, dfs.steps.budget)
    outline_frames(dfs, outline)
