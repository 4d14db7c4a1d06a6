"""Winnable or not: three depth-first searches take turns.

The *plain* one searches the real game, and settles most deals alone. The *ladder* searches a series of easier
games, each harder than the last and ending with the real one. Losing any of them loses the deal, and winning
one gives a plan that orders the steps of the next. The *probe* climbs the same ladder in a shuffled order and
starts again whenever it is slow, so that no win stays hidden behind one hopeless subtree.
"""

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset

from klondike._core.shared.memory cimport Budget
from klondike._core.shared.platform cimport mix
from klondike._core.tuned.cardsets cimport least
from klondike._core.tuned.layout cimport Layout, uses
from klondike._core.tuned.switches cimport PROBES, RELAXATIONS, SIZE_THRESHOLDS
from klondike._core.tuned.verdict.free_moves cimport IN_HAND, Variant, real_game, variant
from klondike._core.tuned.verdict.winnable cimport (
    GOING, WON, Dive, Outcome, StepOrder, begin_dive, free_dive, order_of_win, run_dive,
)


cdef enum:
    # In states; fitted on shuffled deals at draws 1 and 3.
    PLAIN_TURN = 128
    LADDER_TURN = 512
    PROBE_TURN = 64
    LEAST_PROBE_QUOTA = 50


cdef enum Strand:
    PLAIN
    LADDER
    PROBE
    STRANDS


cdef struct Verdict:
    const Layout* layout
    Budget* budget
    Outcome outcome
    int64_t states
    int strand  # Whose turn it is; after a win, who won.
    int64_t turn_left  # States.
    int rungs[<int>STRANDS]  # -1 before a strand's first turn.
    int top_rung  # The real game.
    uint64_t probes
    int64_t probe_quota  # The states that the probe may spend on one rung.
    Dive dives[<int>STRANDS]


cdef inline int cards_a_rung(const Layout* layout) noexcept nogil:
    return 4 if layout.board.draw <= 2 else layout.board.draw


cdef inline Variant game_at(const Layout* layout, int rung) noexcept nogil:
    """The lowest rung has the stock in hand and lets cards come back. The real rules return bit by bit."""
    cdef int drawn = max(0, rung - (not layout.board.worry_back)) * cards_a_rung(layout)
    return variant(layout, drawn, layout.board.worry_back or rung == 0)


cdef inline void start_rung(Verdict* verdict, int strand, int rung, const StepOrder* order) noexcept nogil:
    cdef uint64_t noise = mix(verdict.probes + rung) | 1 if strand == PROBE else 0
    verdict.rungs[strand] = rung
    begin_dive(&verdict.dives[strand], verdict.budget, game_at(verdict.layout, rung), order, noise)


cdef inline void start_unplanned(Verdict* verdict, int strand, int rung) noexcept nogil:
    cdef StepOrder order
    memset(&order, 0, sizeof(StepOrder))
    start_rung(verdict, strand, rung, &order)


cdef inline int64_t turn_length(const Verdict* verdict, int strand) noexcept nogil:
    cdef const Layout* layout = verdict.layout
    if strand == LADDER and not (verdict.top_rung and uses(layout, RELAXATIONS)):
        return 0
    if strand == PROBE and not uses(layout, PROBES):
        return 0
    if not uses(layout, SIZE_THRESHOLDS):
        return 1 if strand == PLAIN else 8
    return PLAIN_TURN if strand == PLAIN else LADDER_TURN if strand == LADDER else PROBE_TURN


cdef inline void begin_verdict(Verdict* verdict, const Layout* layout, Budget* budget) noexcept nogil:
    cdef int step = cards_a_rung(layout)
    verdict.layout, verdict.budget, verdict.outcome = layout, budget, GOING
    verdict.top_rung = not layout.board.worry_back
    if real_game(layout).talon_kind != IN_HAND:
        verdict.top_rung += (layout.board.talon_size + step - 1) // step
    verdict.states = verdict.probes = 0
    verdict.rungs[<int>LADDER] = verdict.rungs[<int>PROBE] = -1
    verdict.strand, verdict.turn_left = PLAIN, turn_length(verdict, PLAIN)
    start_unplanned(verdict, PLAIN, verdict.top_rung)


cdef inline void restart_probe(Verdict* verdict) noexcept nogil:
    """Most probes start from the ladder's rung, with gaps in its plan; the rest from its foot."""
    cdef StepOrder order
    cdef size_t i
    verdict.probes += 1
    # The ruler sequence 1, 1, 2, 2, 1, 1, 4, 4 and so on shares the time among all sizes of quota.
    verdict.probe_quota = LEAST_PROBE_QUOTA * least((verdict.probes + 1) // 2)
    if verdict.rungs[<int>LADDER] <= 0 or verdict.probes % 4 == 0:
        start_unplanned(verdict, PROBE, 0 if uses(verdict.layout, RELAXATIONS) else verdict.top_rung)
        return
    order = verdict.dives[<int>LADDER].order
    for i in range(sizeof(order.urgency)):
        if mix(verdict.probes << 8 | i) % 4 == 0:
            order.urgency[i] = 0
    start_rung(verdict, PROBE, verdict.rungs[<int>LADDER], &order)


cdef inline void climb(Verdict* verdict) noexcept nogil:
    """After a win in an easier game. A probe that overtakes the ladder takes it along."""
    cdef int rung = verdict.rungs[verdict.strand] + 1
    cdef StepOrder order = order_of_win(&verdict.dives[verdict.strand])
    if verdict.strand == PROBE:
        start_rung(verdict, PROBE, rung, &order)
    if rung > verdict.rungs[<int>LADDER]:
        start_rung(verdict, LADDER, rung, &order)


cdef inline Outcome run_verdict(Verdict* verdict, int64_t quota) noexcept nogil:
    """Store at most `quota` more states. How the work is sliced never changes what is searched."""
    cdef Dive* dive
    cdef int64_t before, spent
    while verdict.turn_left == 0:
        verdict.strand = (verdict.strand + 1) % <int>STRANDS
        verdict.turn_left = turn_length(verdict, verdict.strand)
    dive = &verdict.dives[verdict.strand]
    quota = min(quota, verdict.turn_left)
    if verdict.strand == PROBE:
        if verdict.rungs[<int>PROBE] < 0 or dive.states >= verdict.probe_quota:
            restart_probe(verdict)
        quota = min(quota, verdict.probe_quota - dive.states)
    elif verdict.rungs[verdict.strand] < 0:
        start_unplanned(verdict, LADDER, 0)

    before = dive.states
    run_dive(dive, quota)
    spent = dive.states - before
    verdict.states += spent
    verdict.turn_left -= spent
    if dive.outcome == WON and verdict.rungs[verdict.strand] < verdict.top_rung:
        climb(verdict)
    else:
        verdict.outcome = dive.outcome
    return verdict.outcome


cdef inline void free_verdict(Verdict* verdict, Budget* budget) noexcept nogil:
    cdef int strand
    for strand in range(<int>STRANDS):
        free_dive(&verdict.dives[strand], budget)
