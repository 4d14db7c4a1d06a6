"""The search for a few strict cards that are enough to lose a game.

Most hard losses have a small cause, and are hard only because the other cards can move in so many ways. Wins
are found far sooner than losses are proved. So the sieve makes one group of cards after another easy, and
gives each trial a few states. If it is won, the group must stay strict. If it is not, it is presumed lost,
and the group stays easy. The game shrinks until a trial is really lost, which is the only result that counts.
If the presumption was wrong, the next round tries the groups in another order, with twice the states.
"""

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset

from klondike._core.shared.memory cimport Budget
from klondike._core.shared.platform cimport bit, mix
from klondike._core.tuned.cardsets cimport CARD_SLOTS, EVEN
from klondike._core.tuned.layout cimport Layout, uses
from klondike._core.tuned.switches cimport SIZE_THRESHOLDS
from klondike._core.tuned.verdict.order cimport StepOrder
from klondike._core.tuned.verdict.variant cimport Variant, easiest_game, may_be_easy, with_easy
from klondike._core.tuned.verdict.winnable cimport GOING, LOST, WON, Dive, begin_dive, order_of_win, run_dive


cdef enum:
    FIRST_TRIAL = 100  # Fitted: the states of each trial in the first round.
    SMALL_FIRST_TRIAL = 8  # Without SIZE_THRESHOLDS.
    SHRINKING_TRIAL = 2000


cdef enum:
    # The groups, in the order in which they are tried.
    PARITY_GROUPS = 2  # All the cards of one parity; in every other round.
    RANK_GROUPS = 13
    PAIR_GROUPS = 26
    GROUPS = PARITY_GROUPS + RANK_GROUPS + PAIR_GROUPS


cdef struct Sieve:
    Variant whole  # What is to be proved lost.
    Variant game  # An easier form of it, presumed lost.
    uint64_t moved  # The cards that moved there. To make only others easy would save nothing.
    uint64_t needed  # A bit for each group without which it is won.
    int round
    int group  # On trial; GROUPS in the last trial of a round, which is of `game` itself.
    int64_t quota  # The states that the trial may take.
    int64_t spent  # In this round.
    StepOrder order  # Of the last win.


cdef inline uint64_t group_cards(const Sieve* sieve, int group) noexcept nogil:
    """Each round goes through the ranks and the pairs with its own start and stride."""
    cdef uint64_t chance = mix(sieve.round + 1)
    cdef uint64_t place = (chance >> 32) + group * (1 + 2 * (chance % 6))  # The stride is prime to 26.
    if group < PARITY_GROUPS:
        return 0 if sieve.round & 1 else EVEN << 2 * group
    if group < PARITY_GROUPS + RANK_GROUPS:
        return <uint64_t>0xF0 << 4 * (place % RANK_GROUPS)
    return <uint64_t>0x30 << 2 * (place % PAIR_GROUPS)


cdef inline void begin_trial(Sieve* sieve, Dive* dive, Budget* budget) noexcept nogil:
    cdef uint64_t cards = 0, worth_trying = may_be_easy(&sieve.game) & sieve.moved
    cdef int64_t first = FIRST_TRIAL if uses(sieve.game.layout, SIZE_THRESHOLDS) else SMALL_FIRST_TRIAL
    sieve.group = 0
    while sieve.group < GROUPS:
        if not sieve.needed & bit(sieve.group) and group_cards(sieve, sieve.group) & worth_trying:
            cards = group_cards(sieve, sieve.group)
            break
        sieve.group += 1
    sieve.quota = (first << min(sieve.round, 40)) + (0 if cards else sieve.spent)
    begin_dive(dive, budget, with_easy(sieve.game, cards), &sieve.order)


cdef inline void begin_round(Sieve* sieve, int round) noexcept nogil:
    sieve.round, sieve.game, sieve.moved = round, sieve.whole, ~<uint64_t>0
    sieve.needed = sieve.spent = 0


cdef inline void begin_sieve(Sieve* sieve, Dive* dive, Budget* budget, Variant game) noexcept nogil:
    sieve.whole = game
    memset(&sieve.order, 0, sizeof(StepOrder))
    begin_round(sieve, 0)
    begin_trial(sieve, dive, budget)


cdef inline void next_trial(Sieve* sieve, Dive* dive, Budget* budget) noexcept nogil:
    """After a trial that was won, or ran out of states."""
    sieve.spent += dive.states
    if dive.outcome == WON:
        sieve.order = order_of_win(dive)
    if sieve.group == GROUPS:
        begin_round(sieve, sieve.round + 1)
    elif dive.outcome == WON:
        sieve.needed |= bit(sieve.group)
    else:
        sieve.game, sieve.moved = dive.game, dive.moved
    begin_trial(sieve, dive, budget)


cdef inline uint64_t fewest_strict(
    const Layout* layout, Dive* dive, Budget* budget, uint64_t known
) noexcept nogil:
    """A set of strict cards that loses the easiest game, or 0. `known` is such a set, or 0.

    It drops whole ranks and then single cards, each time only if a short search proves the game still lost.
    """
    cdef Variant game = with_easy(easiest_game(layout), ~known if known else 0)
    cdef uint64_t cards
    cdef int i
    for i in range(RANK_GROUPS + CARD_SLOTS):
        cards = <uint64_t>0xF0 << 4 * i if i < RANK_GROUPS else bit(i - RANK_GROUPS)
        if cards & may_be_easy(&game):
            begin_dive(dive, budget, with_easy(game, cards), NULL)
            while dive.outcome == GOING and dive.states < SHRINKING_TRIAL and not budget.failure:
                run_dive(dive, SHRINKING_TRIAL - dive.states)
            if dive.outcome == LOST:
                game, known = dive.game, layout.pack & ~dive.game.easy
    return known
