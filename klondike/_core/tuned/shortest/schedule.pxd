"""The schedule of an anytime search: which beam search or sweep runs next.

Beams lower the upper bound, which is the length of the best win. A sweep that finds no win within its cost
limit raises the lower bound, as an iteration of IDA* does. So the sweep whose limit is one move below the
best win is the proof, and each move by which that win is too long makes the proof about 1.3 times larger.

A sweep therefore pauses between its layers for wider beams, which get a share of the work that is predicted
to come. If they find a shorter win, it goes on with a lower limit. Far smaller sweeps run before the proof,
so that a poor win cannot make it very large. No proof depends on these choices, but fast mode's length does.

Beams run in *rounds* of one width. The first of a round is unguided. The others are guided by the best win,
and may deviate from it by one talon card, then two, then four; after each shorter win they start from one.
"""

from libc.stdint cimport int64_t

from klondike._core.tuned.shortest.beam cimport ANY_DRIFT, WIDEST_BEAM


cdef enum:
    # Fitted by benchmarks/refit.py.
    FIRST_WIDTH = 32
    WIDENING = 3  # A round is at least so many times as wide as the last.
    SWEPT_FOR_A_WIDTH = 2200  # So many predicted states of the proof pay for one place in the beams.
    WIDTH_FOR_DRIFT_4 = 1200  # Narrower rounds stop at a drift of 2.
    STRIDE = 14  # The limits of two sweeps in a row are so many moves apart.
    TOO_CLOSE = 8  # A sweep whose limit is within so many moves of the proof's is abandoned for the proof.
    MOVES_FOR_A_SWEEP = 3  # Raising the limit by so many moves at least doubles a sweep.
    LARGE_SWEEP = 1000000
    WIDEST_WITHOUT_WIN = 1024  # Until a beam wins, rounds up to this width follow each other at once.
    FIRST_FAST_WIDTH = 128
    WIDEST_FAST_RETRY = 2048


cdef struct Schedule:
    int threads
    bint in_round
    int width, drift  # Those of the last beam. See beam.pxd for the drift.
    int length  # The length of the best win before that beam.
    bint beam_has_won, unguided_has_won
    bint looks_ahead  # Every round does but the first, which is too narrow to gain by it.
    bint beams_exhausted  # An unguided beam had room for every state, so no other can find more.
    # The sweep under way has this limit, has stored so many states, and is predicted to store so many more.
    int limit
    int64_t swept, to_come


cdef inline void hand_over(const Schedule* last, Schedule* schedule, int threads) noexcept nogil:
    """Each target has a schedule. They share the best win, and so whether a beam has found it."""
    schedule.threads = threads
    schedule.beam_has_won |= last.beam_has_won
    schedule.unguided_has_won |= last.unguided_has_won


cdef inline void note_layer(Schedule* schedule, int limit, int64_t arrivals, int layers_left) noexcept nogil:
    """Predict the rest of a sweep. An arrival brings about two states, but the last layers are small."""
    schedule.limit, schedule.to_come = limit, arrivals * layers_left


cdef inline int next_limit(int lower_bound, int length) noexcept nogil:
    """Choose the lowest limit that is whole strides below the proof's, and well above the lower bound."""
    return length - 1 - max(0, length - 1 - lower_bound - STRIDE // 3) // STRIDE * STRIDE


cdef inline bint gives_way_to_proof(const Schedule* schedule, int length) noexcept nogil:
    """Say whether to abandon the sweep under way, and begin the proof in its place.

    That pays when a shorter win has brought the proof's limit close to this sweep's. It also pays when this
    sweep is large: it has then funded wide beams, which seldom leave a poor win.
    """
    cdef bint large = schedule.swept + schedule.to_come > LARGE_SWEEP
    return 0 < length - 1 - schedule.limit <= (STRIDE if large else TOO_CLOSE)


cdef inline int next_width(const Schedule* schedule, int length, bint fast, bint by_size) noexcept nogil:
    """Give the width of a round that is worth running now, or 0 if none is."""
    cdef int wider = WIDENING * schedule.width
    if schedule.width == 0:
        return 1 if not by_size else FIRST_FAST_WIDTH if fast else FIRST_WIDTH
    if fast:
        # A win that only guided beams found is often far too long, so the search goes on for longer.
        if schedule.unguided_has_won or schedule.beam_has_won and wider > WIDEST_FAST_RETRY:
            return 0
        return wider if wider <= WIDEST_BEAM else 0
    if by_size and not schedule.beam_has_won and wider <= WIDEST_WITHOUT_WIN:
        return wider
    # The work to come is the rest of this sweep and, if its limit is below the proof's, the proof.
    cdef int64_t below = max(0, min(length - 1 - schedule.limit, 2 * STRIDE))
    cdef int64_t work = schedule.to_come + (schedule.swept + schedule.to_come) * below // MOVES_FOR_A_SWEEP
    # Threads share a sweep but not a beam, so more of them make a beam dearer.
    cdef int64_t width = work // (SWEPT_FOR_A_WIDTH * schedule.threads if by_size else 4)
    width = min(width, <int64_t>WIDEST_BEAM)
    return width if width >= wider else 0


cdef inline bint continue_round(Schedule* schedule, int length) noexcept nogil:
    """Set the drift of this round's next guided beam, and say whether there is one."""
    if schedule.drift == ANY_DRIFT or length < schedule.length:
        schedule.drift = 1
    else:
        schedule.drift *= 2
    return schedule.drift <= (4 if schedule.width >= WIDTH_FOR_DRIFT_4 else 2)


cdef inline bint begin_round(Schedule* schedule, int width) noexcept nogil:
    if width:
        schedule.looks_ahead = schedule.width != 0
        schedule.width, schedule.drift = width, ANY_DRIFT
    return width != 0


cdef inline bint choose_beam(Schedule* schedule, int length, bint fast, bint by_size) noexcept nogil:
    """Say whether a beam comes next, and if so set its width and drift. `length` is that of the best win."""
    if schedule.beams_exhausted:
        return False
    if not (schedule.in_round and continue_round(schedule, length)):
        schedule.in_round = begin_round(schedule, next_width(schedule, length, fast, by_size))
    schedule.length = length
    return schedule.in_round
