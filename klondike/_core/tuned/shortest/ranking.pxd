"""The evaluation function of the beams: how promising a state is."""

from libc.stdint cimport uint64_t

from klondike._core.shared.platform cimport bit, lowest
from klondike._core.tuned.lanes cimport Lanes, count_bits, pairs_with_both, times, with_room
from klondike._core.tuned.layout cimport Layout
from klondike._core.tuned.shortest.batch cimport Batch
from klondike._core.tuned.shortest.heuristic.outlooks cimport stock_draws
from klondike._core.tuned.shortest.state cimport FORCED, PRICE, StateLanes, estimate_in, field, loose_in


cdef enum:
    # Fitted by benchmarks/refit.py. In a rank, a move is worth 16.
    FOR_A_TALON_CARD = 8
    FOR_A_FORESEEN_MOVE = 4  # The bound has counted it, so it is surer than the others that are to come.
    FOR_A_FREE_HEAD = 4
    FOR_A_PAIR_HOME = 4
    FOR_A_STRANDED_CARD = 32  # It must land, but both its parents are home.
    FOR_AN_EXTRA_MOVE = 16  # See planning_graph.pxd.
    FOR_THE_SAME_TALON = 12
    FOR_THE_SAME_PILES = 2
    MOST_ALIKE = 60


cdef struct Depths:
    # The locked cards by each bit of their depth, which is taken to be at most 7.
    uint64_t ones, twos, fours


cdef inline Depths depths_in(const Layout* layout) noexcept nogil:
    cdef Depths depths = Depths(0, 0, 0)
    cdef uint64_t card, depth, locked = layout.locked
    while locked:
        card, depth = bit(lowest(locked)), min(layout.depth[lowest(locked)], 7)
        depths.ones |= card * (depth & 1)
        depths.twos |= card * (depth >> 1 & 1)
        depths.fours |= card * (depth >> 2)
        locked ^= card
    return depths


cdef inline Lanes rank_states(
    const Batch* batch, const Depths* depths, const StateLanes* state
) noexcept nogil:
    """Lower is better. Beside the fitted terms stands the sum of the squares of the locked piles' sizes."""
    cdef const Layout* layout = batch.layout
    cdef Lanes loose = loose_in(layout, state), tally = state.tally
    cdef Lanes unmoved = batch.bounds.to_dig & state.unmoved
    cdef Lanes pairs_home = pairs_with_both(state.home) >> 4
    cdef Lanes foreseen = field(tally, FORCED) + field(tally, PRICE) + stock_draws(&batch.outlooks, tally)
    cdef Lanes free_heads = with_room(state.heads | loose, loose) >> 4 & state.heads & unmoved & ~layout.bases
    cdef Lanes depth = count_bits(unmoved & depths.ones) + (count_bits(unmoved & depths.twos) << 1)
    depth += count_bits(unmoved & depths.fours) << 2
    return (
        (estimate_in(tally) << 4) + (depth << 1) + count_bits(unmoved)
        + times(count_bits(state.unmoved & layout.talon & ~layout.optional), FOR_A_TALON_CARD)
        + times(count_bits(unmoved & batch.bounds.blockers & pairs_home * 3), FOR_A_STRANDED_CARD)
        - times(foreseen, FOR_A_FORESEEN_MOVE)
        - times(count_bits(free_heads), FOR_A_FREE_HEAD)
        - times(count_bits(pairs_home), FOR_A_PAIR_HOME)
    )
