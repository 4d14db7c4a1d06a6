"""Winnable or not: three searches take turns, and a loss in any of them is a loss of the deal.

The *plain* one searches the real game. The *ladder* begins with the whole talon in hand, and has more of it
drawn on each rung, up to the real game; the win of one rung is the plan of the next. The *windows* are games
in which only the cards of some ranks are strict, and perhaps only those of one parity of rank + colour, which
is the parity of a card's parents and children too.
"""

from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memset

from klondike._core.general.key cimport Layout
from klondike._core.general.store cimport Account, shrink_store
from klondike._core.general.switches cimport OFF_HEAD_START, OFF_LADDER, OFF_WINDOWS
from klondike._core.general.verdict.trial cimport (
    GOING, LOST, WON, Outcome, Plan, Trial, advance_trial, begin_trial, plan_of_win,
)
from klondike._core.general.verdict.variant cimport (
    BLACK_SUITS, Cards, Variant, cards_drawn, variant, whole_pack,
)
from klondike._core.shared.board cimport MAX_RANKS


cdef enum Strand:
    PLAIN
    LADDER
    WINDOWS
    STRANDS


cdef enum:
    BOTH_PARITIES = 2
    CARDS_A_RUNG = 9
    # In states.
    HEAD_START = 1000  # The plain search decides most deals within this.
    FIRST_ALLOWANCE = 100
    ALLOWANCE_GROWTH = 4


cdef struct Windows:
    int parity, low  # Of the one that is being searched.
    int64_t allowance  # States for each window of this round.
    uint8_t won_below[BOTH_PARITIES + 1][MAX_RANKS]  # By parity and lowest rank: the rank to add next.


cdef struct Verdict:
    const Layout* layout
    Account* account
    int off
    Outcome outcome
    Trial* decider  # The trial that gave the outcome; until then, the plain one.
    Trial trials[<int>STRANDS]
    bint running[<int>STRANDS]
    int64_t spent[<int>STRANDS]  # States.
    int rung
    Windows windows


cdef inline Variant real_game(const Layout* layout, int off) noexcept nogil:
    return variant(layout, off, whole_pack(layout), cards_drawn(&layout.start), layout.start.worry_back)


cdef inline bint is_real(const Variant* game) noexcept nogil:
    """For a game in which every card is strict."""
    return game.drawn == cards_drawn(&game.layout.start) and game.worry_back == game.layout.start.worry_back


cdef inline void begin_rung(Verdict* verdict, int rung, const Plan* plan) noexcept nogil:
    cdef const Layout* layout = verdict.layout
    # Small packs would have no rung between the first and the last.
    cdef int cards_a_rung = 2 if verdict.off & OFF_HEAD_START else CARDS_A_RUNG
    cdef int drawn = max(0, rung - (not layout.start.worry_back)) * cards_a_rung
    cdef Variant game = variant(
        layout, verdict.off, whole_pack(layout), min(drawn, cards_drawn(&layout.start)),
        layout.start.worry_back or rung == 0,
    )
    verdict.rung = rung
    begin_trial(&verdict.trials[<int>LADDER], verdict.account, game, plan)


cdef inline void begin_window(Verdict* verdict) noexcept nogil:
    """Widen the window from this lowest rank, or else go on to the next one that can be widened."""
    cdef Windows* windows = &verdict.windows
    cdef Cards strict = whole_pack(verdict.layout)
    cdef int rank, high, _, ranks = verdict.layout.start.ranks
    for _ in range((BOTH_PARITIES + 1) * ranks + 1):
        if windows.low == ranks:
            windows.low, windows.parity = 0, (windows.parity + 1) % (BOTH_PARITIES + 1)
            windows.allowance *= ALLOWANCE_GROWTH if windows.parity == 0 else 1
        high = max(windows.low, windows.won_below[windows.parity][windows.low])
        # The whole pack is left to the other strands.
        if high < ranks - (windows.parity == BOTH_PARITIES and windows.low == 0):
            break
        windows.low += 1
    else:
        verdict.running[<int>WINDOWS] = False
        return
    for rank in range(ranks):
        if not windows.low <= rank <= high:
            strict.suits[rank] = 0
        elif windows.parity != BOTH_PARITIES:
            strict.suits[rank] &= BLACK_SUITS << ((rank + windows.parity) & 1)
    cdef Variant game = variant(verdict.layout, verdict.off, strict, 0, True)
    begin_trial(&verdict.trials[<int>WINDOWS], verdict.account, game, NULL)


cdef inline void leave_window(Verdict* verdict) noexcept nogil:
    cdef Windows* windows = &verdict.windows
    cdef uint8_t* won_below = windows.won_below[windows.parity]
    cdef int low, high = max(windows.low, won_below[windows.low])
    if verdict.trials[<int>WINDOWS].outcome == WON:
        for low in range(windows.low, verdict.layout.start.ranks):
            won_below[low] = max(won_below[low], high + 1)
    else:
        windows.low += 1
    begin_window(verdict)


cdef inline void begin_verdict(
    Verdict* verdict, const Layout* layout, Account* account, int off, bint scoring
) noexcept nogil:
    """With `scoring`, the plain trial comes to the spot with most cards home before it is lost."""
    cdef Variant game = real_game(layout, off)
    game.goal = scoring
    verdict.layout, verdict.account, verdict.off = layout, account, off
    verdict.outcome, verdict.decider = GOING, &verdict.trials[<int>PLAIN]
    verdict.running[<int>PLAIN] = True
    verdict.running[<int>LADDER] = not off & OFF_LADDER and (game.drawn or not game.worry_back)
    verdict.running[<int>WINDOWS] = not off & OFF_WINDOWS
    verdict.spent[<int>PLAIN] = 100 * HEAD_START if off & OFF_HEAD_START else -HEAD_START
    verdict.spent[<int>LADDER] = verdict.spent[<int>WINDOWS] = 0
    memset(&verdict.windows, 0, sizeof(Windows))
    verdict.windows.allowance = FIRST_ALLOWANCE
    begin_trial(verdict.decider, account, game, NULL)


cdef inline void advance_verdict(Verdict* verdict) noexcept nogil:
    """Give one turn to the strand that has stored the fewest states."""
    cdef int other, strand = PLAIN
    cdef int64_t before = verdict.account.states
    cdef Plan plan
    for other in range(<int>STRANDS):
        if verdict.running[other] and verdict.spent[other] <= verdict.spent[strand]:
            strand = other
    cdef Trial* trial = &verdict.trials[strand]
    if strand == LADDER and verdict.spent[strand] == 0:
        begin_rung(verdict, 0, NULL)
    elif strand == WINDOWS and verdict.spent[strand] == 0:
        begin_window(verdict)
    elif strand == WINDOWS and trial.outcome != LOST and (
        trial.outcome == WON or <int64_t>trial.store.node_count > verdict.windows.allowance
    ):
        leave_window(verdict)
    elif trial.outcome == GOING:
        advance_trial(trial)
    elif trial.outcome == WON and not is_real(&trial.game):
        verdict.running[<int>WINDOWS] = False  # None of them is harder than the first rung.
        plan = plan_of_win(trial)
        begin_rung(verdict, verdict.rung + 1, &plan)
    else:
        verdict.outcome, verdict.decider = trial.outcome, trial
    verdict.spent[strand] += verdict.account.states - before


cdef inline void resume_plain(Verdict* verdict) noexcept nogil:
    """After a loss in another trial, go on with the plain one alone."""
    verdict.running[<int>LADDER] = verdict.running[<int>WINDOWS] = False
    verdict.outcome, verdict.decider = GOING, &verdict.trials[<int>PLAIN]


cdef inline void shrink_verdict(Verdict* verdict, int chunks) noexcept nogil:
    cdef int strand
    for strand in range(<int>STRANDS):
        shrink_store(&verdict.trials[strand].store, chunks)
