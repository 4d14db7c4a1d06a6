"""Winnable or not: three dives take turns.

The *ladder* searches a series of easier games, each harder than the last and ending with the real one. Losing
any of them loses the deal, and winning one gives a plan that orders the steps of the next. The *sieve* tries
to lose the ladder's present game with fewer strict cards. The *plain* dive searches the real game until the
ladder gets there. It settles most deals in its first turn, and a few whose easier games are much larger.
"""

from libc.stdint cimport int64_t, uint64_t

from klondike._core.shared.board cimport UNLIMITED, Board
from klondike._core.shared.memory cimport Budget
from klondike._core.shared.platform cimport popcount
from klondike._core.tuned.layout cimport Layout, uses
from klondike._core.tuned.switches cimport RELAXATIONS, SIZE_THRESHOLDS, STRICT_SETS
from klondike._core.tuned.verdict.order cimport StepOrder
from klondike._core.tuned.verdict.sieve cimport GROUPS, Sieve, begin_sieve, next_trial
from klondike._core.tuned.verdict.variant cimport (
    Goal, Variant, easiest_game, real_game, with_goal, with_in_hand,
)
from klondike._core.tuned.verdict.winnable cimport (
    GOING, LOST, WON, Dive, Outcome, begin_dive, free_dive, order_of_win, run_dive,
)


cdef enum:
    # In states; fitted.
    FIRST_TURN = 128  # Also what the ladder spends on a rung before the sieve joins in.
    PLAIN_TURN = 16
    LADDER_TURN = 384
    SIEVE_TURN = 512
    SIEVE_FADING = 32


cdef enum:
    # Without SIZE_THRESHOLDS, the easier games must finish before the real one hides their faults.
    SMALL_PLAIN_TURN = 1
    SMALL_LADDER_TURN = 4
    SMALL_SIEVE_TURN = 64


cdef enum Strand:
    PLAIN
    LADDER
    SIEVE
    STRANDS


cdef struct Verdict:
    const Layout* layout
    Budget* budget
    Goal goal
    Outcome outcome
    uint64_t refuting  # After a loss in the easiest game, its strict cards; otherwise 0.
    int64_t states
    int strand  # Whose turn it is; after a win, who won.
    int64_t turn_left  # States.
    int rung, top_rung  # The ladder's game, and the real one.
    bint sieve_is_behind  # It has not begun on this rung.
    Sieve sieve
    Dive dives[<int>STRANDS]


cdef inline int talon_rungs(const Layout* layout) noexcept nogil:
    """With unlimited passes, each has one more draw's worth of cards that must be drawn."""
    cdef const Board* board = &layout.board
    return 0 if board.deck_in_hand or board.draw == 1 else layout.draws_for[board.talon_size]


cdef inline Variant game_at(const Verdict* verdict, int rung) noexcept nogil:
    """From the easiest game, the real rules return one by one: coming back, the draws, and the passes."""
    cdef const Layout* layout = verdict.layout
    cdef Variant game = real_game(layout)
    cdef int drawn = (rung - (not layout.board.worry_back)) * layout.board.draw
    if rung == verdict.top_rung:
        return game
    if rung == 0:
        return easiest_game(layout)
    game.recycles = UNLIMITED
    if drawn >= layout.board.talon_size:
        return game
    return with_in_hand(game, ~layout.earlier[layout.talon_order[drawn]])


cdef inline void start_rung(Verdict* verdict, int rung, const StepOrder* order) noexcept nogil:
    cdef Variant game = with_goal(game_at(verdict, rung), verdict.goal)
    verdict.rung, verdict.sieve_is_behind = rung, True
    begin_dive(&verdict.dives[<int>LADDER], verdict.budget, game, order)


cdef inline int64_t sieve_turn(const Verdict* verdict) noexcept nogil:
    """The more cards must be drawn, the less often a few are enough to lose."""
    cdef const Dive* ladder = &verdict.dives[<int>LADDER]
    cdef int drawn = popcount(ladder.game.drawn)
    return 0 if ladder.states < FIRST_TURN else SIEVE_TURN // (1 + drawn * drawn // SIEVE_FADING)


cdef inline int64_t turn_length(const Verdict* verdict) noexcept nogil:
    cdef bint small = not uses(verdict.layout, SIZE_THRESHOLDS)
    if verdict.strand == SIEVE and not uses(verdict.layout, STRICT_SETS):
        return 0
    if verdict.strand == SIEVE:
        return SMALL_SIEVE_TURN if small else sieve_turn(verdict)
    if verdict.strand == PLAIN and verdict.rung == verdict.top_rung:
        return 0
    if verdict.states == 0:
        return SMALL_PLAIN_TURN if small else FIRST_TURN
    if verdict.strand == PLAIN:
        return SMALL_PLAIN_TURN if small else PLAIN_TURN
    return SMALL_LADDER_TURN if small else LADDER_TURN


cdef inline void begin_verdict_for(
    Verdict* verdict, const Layout* layout, Budget* budget, Goal goal
) noexcept nogil:
    cdef Variant game = with_goal(real_game(layout), goal)
    verdict.layout, verdict.budget, verdict.goal, verdict.outcome = layout, budget, goal, GOING
    verdict.states = verdict.refuting = 0
    verdict.top_rung = (not game.worry_back) + talon_rungs(layout) + (game.recycles != UNLIMITED)
    start_rung(verdict, 0 if uses(layout, RELAXATIONS) else verdict.top_rung, NULL)
    verdict.strand = LADDER
    if verdict.rung < verdict.top_rung:
        verdict.strand = PLAIN
        begin_dive(&verdict.dives[<int>PLAIN], budget, game, NULL)
    verdict.turn_left = turn_length(verdict)


cdef inline void begin_verdict(Verdict* verdict, const Layout* layout, Budget* budget) noexcept nogil:
    begin_verdict_for(verdict, layout, budget, Goal(0, 0))


cdef inline int64_t ready_sieve(Verdict* verdict) noexcept nogil:
    """See that a trial is under way, and return the states that it has left."""
    cdef Sieve* sieve = &verdict.sieve
    cdef Dive* dive = &verdict.dives[<int>SIEVE]
    cdef Dive* ladder = &verdict.dives[<int>LADDER]
    if verdict.sieve_is_behind:
        verdict.sieve_is_behind = False
        begin_sieve(sieve, dive, verdict.budget, ladder.game)
    elif dive.outcome == WON or dive.states == sieve.quota:
        if dive.outcome == WON and sieve.group == GROUPS:
            ladder.order = order_of_win(dive)  # It gets past what seemed to lose the game.
        next_trial(sieve, dive, verdict.budget)
    return sieve.quota - dive.states


cdef inline Outcome run_verdict(Verdict* verdict, int64_t quota) noexcept nogil:
    """Store at most `quota` more states. How the work is sliced never changes what is searched."""
    cdef Dive* dive
    cdef StepOrder order
    cdef int64_t before
    while verdict.turn_left == 0:
        verdict.strand = (verdict.strand + 1) % <int>STRANDS
        verdict.turn_left = turn_length(verdict)
    if verdict.strand == SIEVE:
        quota = min(quota, ready_sieve(verdict))
    dive = &verdict.dives[verdict.strand]
    before = dive.states
    run_dive(dive, min(quota, verdict.turn_left))
    verdict.states += dive.states - before
    verdict.turn_left -= dive.states - before

    if dive.outcome == LOST:
        verdict.outcome = LOST
        if dive.game.worry_back and not dive.game.drawn:
            verdict.refuting = verdict.layout.pack & ~dive.game.easy
    elif dive.outcome == WON and verdict.strand == LADDER and verdict.rung < verdict.top_rung:
        order = order_of_win(dive)
        start_rung(verdict, verdict.rung + 1, &order)
    elif verdict.strand != SIEVE:
        verdict.outcome = dive.outcome
    return verdict.outcome


cdef inline void free_verdict(Verdict* verdict, Budget* budget) noexcept nogil:
    cdef int strand
    for strand in range(<int>STRANDS):
        free_dive(&verdict.dives[strand], budget)
