"""Choose the next beam or sweep. A proof never depends on these choices, but fast mode's length does.

The sweep whose limit is a move short of the best win is the proof, and each move that this win is too long
makes it about 1.3 times larger. So a sweep pauses between layers for beams, which get a share of the
work to come, and it goes on with a lower limit if they find a shorter win. Far smaller sweeps come first:
they raise the lower bound, and stop a poor win from making the proof very large.
"""

from libc.stdint cimport int64_t

from klondike._core.tuned.shortest.beam cimport ANY_DRIFT, WIDEST_BEAM


cdef enum:
    # Fitted by benchmarks/refit.py.
    FIRST_WIDTH = 48
    WIDENING = 3
    SWEPT_FOR_A_WIDTH = 2200  # Predicted states that pay for one place in the beams.
    WIDTH_FOR_DRIFT_4 = 1200  # Narrower rounds stop at a drift of 2.
    STRIDE = 14  # Between the limits of two sweeps.
    TOO_CLOSE = 8
    MOVES_FOR_A_SWEEP = 3  # So many more in the limit add at least a sweep's size again.
    LARGE_SWEEP = 1000000
    WIDEST_WITHOUT_WIN = 1024  # Until a beam wins, rounds up to this width follow at once.
    WARY_NARROWING = 4  # Of a wary free beam, which seldom wins.
    FIRST_FAST_WIDTH = 128
    WIDEST_FAST_RETRY = 2048


cdef struct Schedule:
    int threads
    # A *round* is a free beam and then some that follow the best win's course.
    int width, drift  # Of the last beam; the drift is 0 between rounds.
    int length  # Of the best win before that beam.
    bint beam_has_won, free_beam_has_won
    bint wary  # This round's beams are, since every free one so far has failed.
    bint beams_exhausted  # A free beam had room for every state, so no other can find more.
    # Of the sweep under way: its limit, its states so far, and those predicted to come.
    int limit
    int64_t swept, to_come


cdef inline void note_layer(Schedule* schedule, int limit, int64_t arrivals, int layers_left) noexcept nogil:
    """An arrival brings about two states, and the layers dwindle towards the end."""
    schedule.limit, schedule.to_come = limit, arrivals * layers_left


cdef inline int next_limit(int lower_bound, int length) noexcept nogil:
    """The lowest of those that lie whole strides below the proof's, and not close to the last."""
    return length - 1 - max(0, length - 1 - lower_bound - STRIDE // 3) // STRIDE * STRIDE


cdef inline bint gives_way_to_proof(const Schedule* schedule, int length) noexcept nogil:
    """Whether a shorter win has come too close to the last sweep before the proof, or that is too large.

    A large one has paid for wide beams, which seldom leave a win so poor that it would be needed.
    """
    cdef bint large = schedule.swept + schedule.to_come > LARGE_SWEEP
    return 0 < length - 1 - schedule.limit <= (STRIDE if large else TOO_CLOSE)


cdef inline int next_width(const Schedule* schedule, int length, bint fast, bint by_size) noexcept nogil:
    """The width of a round that is worth running now, or 0."""
    cdef int wider = WIDENING * schedule.width
    if schedule.width == 0:
        return 1 if not by_size else FIRST_FAST_WIDTH if fast else FIRST_WIDTH
    if fast:
        # A win that only followed a poor course is often far too long, so it ends the search later.
        if schedule.free_beam_has_won or schedule.beam_has_won and wider > WIDEST_FAST_RETRY:
            return 0
        return wider if wider <= WIDEST_BEAM else 0
    if by_size and not schedule.beam_has_won and wider <= WIDEST_WITHOUT_WIN:
        return wider
    cdef int64_t below = max(0, min(length - 1 - schedule.limit, 2 * STRIDE))
    cdef int64_t proof = schedule.to_come + (schedule.swept + schedule.to_come) * below // MOVES_FOR_A_SWEEP
    # Threads share a sweep, but not a beam.
    cdef int64_t width = proof // (SWEPT_FOR_A_WIDTH * schedule.threads if by_size else 4)
    width = min(width, <int64_t>WIDEST_BEAM)
    return width if width >= wider else 0


cdef inline bint choose_beam(Schedule* schedule, int length, bint fast, bint by_size) noexcept nogil:
    """Say whether a beam comes next, and set its width and drift. The drift grows until a beam gains."""
    cdef int width
    if schedule.beams_exhausted:
        return False
    if schedule.drift == ANY_DRIFT or schedule.drift and length < schedule.length:
        schedule.drift = 1
    elif schedule.drift < (4 if schedule.width >= WIDTH_FOR_DRIFT_4 else 2):
        schedule.drift *= 2
    else:
        schedule.drift = 0
    schedule.length = length
    width = 0 if schedule.drift else next_width(schedule, length, fast, by_size)
    if width:
        schedule.wary = schedule.width and not schedule.free_beam_has_won
        schedule.width, schedule.drift = width, ANY_DRIFT
    return schedule.drift != 0


cdef inline int beam_width(const Schedule* schedule, bint fast) noexcept nogil:
    cdef bint narrower = schedule.wary and schedule.drift == ANY_DRIFT and not fast
    return max(1, schedule.width // (WARY_NARROWING if narrower else 1))
