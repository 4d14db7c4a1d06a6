"""Probing: verdicts with a few states each, which rule out what no line can reach before moves are counted.

The first probes ask for single cards of the goal, and find the *cap* that each suit cannot pass. Caps leave
fewer targets, and more safe moves.

Later probes ask for targets. To lose one may take a search of every position, and the same for the next. So
a probe asks for any of the *family* of targets that could give a shorter line, but are not known to be
reached. Of the dozens of ways to a best score, this leaves one or two. Only a lost probe rules anything out.
"""

from libc.stdint cimport int64_t, uint64_t

from klondike._core.shared.memory cimport Budget, Buffer, reserve
from klondike._core.shared.platform cimport lowest
from klondike._core.tuned.cardsets cimport least, suit_with
from klondike._core.tuned.goal.targets cimport Target, Targets, target_at
from klondike._core.tuned.layout cimport GoalMask, Layout, is_met, uses
from klondike._core.tuned.switches cimport PROBES, SIZE_THRESHOLDS
from klondike._core.tuned.talon cimport NEVER
from klondike._core.tuned.verdict.dfs cimport GOING, LOST, WON, home_of_win
from klondike._core.tuned.verdict.verdict cimport Verdict, begin_verdict, run_verdict


cdef enum:
    # Fitted: the states of a probe.
    FOR_A_CARD = 20_000
    FOR_A_FAMILY = 400_000
    FOR_A_TARGET = 2000
    FOR_A_SWEPT_STATE = 4  # A target is probed before each of its sweeps, which far outgrows the last.
    SMALL_FAMILY = 8  # Without SIZE_THRESHOLDS, so that small searches go on to ask for single targets.


cdef struct Probe:
    Verdict* verdict
    Layout* layout
    Budget* budget
    GoalMask goal
    int64_t limit
    int64_t stake, wasted  # The states that this probe of a family may take, and those of all that ran out.
    uint64_t untried  # The cards that are still to be probed. If there are any, the lowest is under way.
    Buffer family


cdef inline void begin_probe(Probe* probe, GoalMask goal, int64_t limit) noexcept nogil:
    probe.goal, probe.limit = goal, limit
    begin_verdict(probe.verdict, probe.layout, probe.budget, goal)


cdef inline void probe_lowest(Probe* probe, uint64_t cards) noexcept nogil:
    probe.untried = cards
    if cards:
        begin_probe(probe, GoalMask(least(cards), 1, NULL), FOR_A_CARD)


cdef inline void probe_cards(Probe* probe, uint64_t home) noexcept nogil:
    """Begin the first probes. Some line is known to get these cards `home`."""
    probe_lowest(probe, probe.layout.goal.cards & ~home if uses(probe.layout, PROBES) else 0)


cdef inline void probe_target(
    Probe* probe, const Targets* targets, const Target* target, int length
) noexcept nogil:
    """The best line has `length` moves. The sweeps that a probe could spare pay for it.

    If the family has lately been too hard, ask for this target alone.
    """
    cdef int64_t stake = FOR_A_FAMILY if uses(probe.layout, SIZE_THRESHOLDS) else SMALL_FAMILY
    cdef const Target* other
    cdef size_t i, members = 0
    if not reserve(probe.budget, &probe.family, (targets.count + 1) * sizeof(uint64_t)):
        return
    cdef uint64_t* family = <uint64_t*>probe.family.data
    for i in range(targets.count):
        other = target_at(targets, i)
        if not other.is_reached and other.lower_bound < length:
            family[members], members = other.required, members + 1
            stake += FOR_A_SWEPT_STATE * other.schedule.swept
    probe.stake = stake
    if stake <= 2 * probe.wasted:
        family[0], members, probe.stake = target.required, 1, 0
        stake = FOR_A_TARGET + FOR_A_SWEPT_STATE * target.schedule.swept
    family[members] = 0
    begin_probe(probe, GoalMask(probe.layout.goal.cards, probe.layout.goal.count, family), stake)


cdef inline int64_t run_probe(Probe* probe, int64_t quota) noexcept nogil:
    """Store at most `quota` states, and return how many."""
    cdef int64_t before = probe.verdict.states
    run_verdict(probe.verdict, min(quota, probe.limit - before))
    return probe.verdict.states - before


cdef inline bint is_over(const Probe* probe) noexcept nogil:
    return probe.verdict.outcome != GOING or probe.verdict.states == probe.limit


cdef inline void probe_next_card(Probe* probe) noexcept nogil:
    """Note how a card's probe ended. If it ran out of states, its suit has no cap."""
    cdef const Verdict* verdict = probe.verdict
    cdef uint64_t settled, card = least(probe.untried)
    if verdict.outcome == WON:
        settled = home_of_win(&verdict.searches[verdict.strand])
    else:
        settled = suit_with(lowest(card)) & (0 - card)
        probe.layout.reachable &= ~settled if verdict.outcome == LOST else ~<uint64_t>0
    probe_lowest(probe, probe.untried & ~settled)


cdef inline bint settle_targets(Probe* probe, Targets* targets) noexcept nogil:
    """Note how the probe of a target ended, and say whether that is news of any."""
    cdef const Verdict* verdict = probe.verdict
    cdef uint64_t home = home_of_win(&verdict.searches[verdict.strand]) if verdict.outcome == WON else 0
    cdef Target* target
    cdef bint is_news = verdict.outcome == LOST
    cdef size_t i
    probe.wasted += probe.stake if verdict.outcome == GOING else 0
    for i in range(targets.count):
        target = target_at(targets, i)
        if verdict.outcome == LOST and is_met(probe.goal, target.required):
            target.lower_bound = NEVER
        elif not (target.is_reached or target.required & ~home):
            target.is_reached = is_news = True
    return is_news
