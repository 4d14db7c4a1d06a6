"""Move ordering for the depth-first search. It decides how soon the answer comes, and which win is found."""

from libc.stdint cimport int64_t, uint8_t, uint64_t

from klondike._core.shared.board cimport UNLIMITED
from klondike._core.shared.platform cimport bit, lowest, mix, popcount
from klondike._core.tuned.cardsets cimport children_of, least, lower_in_suit
from klondike._core.tuned.step cimport MAKES_SPACE, STEP_CARD, STEP_TOP, TO_HOME, step_preparation
from klondike._core.tuned.talon cimport talon_place
from klondike._core.tuned.verdict.node cimport Node
from klondike._core.tuned.verdict.relaxation cimport Relaxation


cdef enum:
    # A step's priority is a byte. Without noise, a step in the plan comes before any other.
    UNPLANNED_USUAL = 50
    UNPLANNED_BEST = 126
    PLANNED = 160


cdef enum:
    # Fitted: what each feature of a step adds to its priority, or takes from it.
    HEAD_GAIN = 21
    DEPTH_GAIN = 3  # For each card beneath the head.
    HOME_GAIN = 2
    TALON_GAIN = 5
    PARENT_GAIN = 5  # A talon card lands that a head can lie on.
    PREPARATION_LOSS = 16  # For each card.
    LOOSE_LOSS = 15
    HAND_LOSS = 2  # For each card in hand that goes home first.
    RIVAL_LOSS = 4  # A card lands whose twin may want the place.
    SKIP_LOSS = 11  # With limited passes, for every four cards drawn past.


cdef enum:
    # Fitted.
    NOISY_IN_EIGHT = 3  # Of the restarts.
    NOISE_BITS = 5  # Noise moves a step by up to 31 places in the plan.
    GUESSES_A_PLACE = 4  # Under noise, so many points of the guess count as one place.
    HOPEFUL_FAILURES = 12  # After so many, a loss is likely. The plain order proves that soonest.


cdef struct StepOrder:
    # How early a relaxation's win made each move, indexed by a step's card and TO_HOME; 0 for never.
    uint8_t urgency[2 * TO_HOME]
    # How the order is varied since the last restart.
    uint64_t noise  # A seed that shifts each move in the plan, or 0.
    uint64_t deferred[2]  # The cards whose landings, and whose moves home, come last without noise.
    int64_t failures


cdef inline void vary_order(StepOrder* order, uint64_t abandoned, uint64_t chance) noexcept nogil:
    """Defer the step that a restart has left, or the search would soon make it again and be where it was."""
    if not chance >> 4 & 3:
        order.deferred[0] = order.deferred[1] = 0
    order.deferred[abandoned & TO_HOME != 0] |= bit(abandoned & STEP_CARD)
    order.noise, order.failures = chance | 1 if chance & 7 < NOISY_IN_EIGHT else 0, 0


cdef inline int cards_skipped(const Relaxation* game, const Node* node, int card) noexcept nogil:
    cdef uint64_t talon = node.unmoved & game.drawn
    cdef int place = talon_place(game.layout, talon, card)
    return place - node.reach.waste + (0 if node.reach.offers & bit(place) else popcount(talon))


cdef inline int priority(const Relaxation* game, const Node* node, uint64_t step) noexcept nogil:
    """A guess at how good a step is, from 0 to UNPLANNED_BEST."""
    cdef int card = step & STEP_CARD
    cdef int score = UNPLANNED_USUAL - PREPARATION_LOSS * popcount(step_preparation(step) & ~game.easy)
    if node.heads & bit(card):
        if not step & MAKES_SPACE:
            score += HEAD_GAIN + DEPTH_GAIN * game.layout.depth[card]
    elif not node.unmoved & bit(card):
        score -= LOOSE_LOSS
    elif game.drawn & bit(card):
        score += TALON_GAIN
        if not step & TO_HOME and children_of(bit(card)) & node.heads:
            score += PARENT_GAIN
        if game.recycles != UNLIMITED:
            score -= SKIP_LOSS * cards_skipped(game, node, card) // 4
    if step & TO_HOME:
        score += HOME_GAIN - HAND_LOSS * popcount(lower_in_suit(card) & node.unmoved)
    elif node.unmoved & ~game.hand & bit(card ^ 1):
        score -= RIVAL_LOSS
    return max(0, min(score, <int>UNPLANNED_BEST))


cdef inline void order_steps(
    const Relaxation* game, const Node* node, StepOrder* order, uint64_t* steps, size_t count
) noexcept nogil:
    """Sort the steps so that the most promising is last."""
    cdef uint64_t step, move, score
    cdef size_t i, place
    for i in range(count):
        move = steps[i] & (STEP_CARD | TO_HOME)
        if order.failures > HOPEFUL_FAILURES:
            score = priority(game, node, steps[i])
        elif order.noise:  # A rare win most often lies near the plan, so noise only varies that.
            score = order.urgency[move] + (mix(order.noise + move) >> 64 - NOISE_BITS)
            score += priority(game, node, steps[i]) // GUESSES_A_PLACE
        elif order.deferred[move & TO_HOME != 0] & bit(move & STEP_CARD):
            score = 0
        elif order.urgency[move]:
            score = PLANNED + order.urgency[move]
        else:
            score = priority(game, node, steps[i])
        step = steps[i] | score << STEP_TOP
        place = i
        while place and steps[place - 1] > step:
            steps[place] = steps[place - 1]
            place -= 1
        steps[place] = step


cdef inline void plan_step(StepOrder* order, uint64_t step, uint64_t moved, int level) noexcept nogil:
    """Note the step of a win at this level, with all the cards that first moved in it."""
    cdef int urgency = max(1, 255 - PLANNED - level)
    order.urgency[step & (STEP_CARD | TO_HOME)] = urgency
    moved &= ~bit(step & STEP_CARD)
    while moved:
        order.urgency[lowest(moved) | (0 if least(moved) & step_preparation(step) else TO_HOME)] = urgency
        moved &= moved - 1
