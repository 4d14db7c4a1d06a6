"""Choose the next beam or sweep. Only speed depends on these choices, never the answer.

A sweep's size grows by a fairly steady factor with each move added to its limit, and the one whose limit is
a move short of the best win is the proof. Smaller sweeps measure the factor and raise the lower bound. Each
move that the best win is too long multiplies the proof by that factor, so beams get a share of its predicted
size. The constants were fitted on deals outside the benchmarks.
"""

from libc.stdint cimport int64_t

from klondike._core.tuned.shortest.beam cimport ANY_DRIFT, WIDEST_BEAM


cdef enum:
    SMALLEST_SWEEP = 100  # States. Anything less says nothing about growth.
    NEAR = 20  # The proof comes next if it is at most this many times the last sweep.
    LEAP = 12  # Otherwise the next sweep is at most this many times the last,
    SHARE = 10  # and the proof at least this many times the next.

    FIRST_WIDTH = 32
    FIRST_FAST_WIDTH = 128
    WIDEST_FAST_RETRY = 2048
    WIDENING = 4
    WIDEST_WITHOUT_WIN = 1024  # Until a beam wins, rounds up to this width follow at once.
    STATES_FOR_A_WIDTH = 150  # In a whole round.


cdef struct Schedule:
    int threads
    # A *round* is a free beam and then some that follow the best win's course.
    int width, drift  # Of the last beam; the drift is 0 between rounds.
    int length  # Of the best win before that beam.
    bint beam_has_won, free_beam_has_won
    bint beams_exhausted  # A free beam had room for every state, so no other can find more.
    int limit  # Of the last sweep that ended,
    double size  # and its states.
    double growth


cdef inline Schedule first_schedule(int lower_bound, int threads) noexcept nogil:
    return Schedule(threads, 0, 0, 0, False, False, False, lower_bound - 1, 0, 1.6)


cdef inline double predicted_size(const Schedule* schedule, int limit) noexcept nogil:
    cdef double size = max(schedule.size, <double><int>SMALLEST_SWEEP)
    cdef int _
    for _ in range(min(limit - schedule.limit, 200)):
        size *= schedule.growth
    return size


cdef inline void fit_growth(Schedule* schedule, int limit, double states) noexcept nogil:
    schedule.growth = 1.08  # A plateau often ends where another pass through the stock comes within reach.
    while schedule.growth < 3 and predicted_size(schedule, limit) < states:
        schedule.growth += 0.01


cdef inline void note_sweep(Schedule* schedule, int limit, int64_t states) noexcept nogil:
    if schedule.size >= SMALLEST_SWEEP:
        fit_growth(schedule, limit, states)
    schedule.limit, schedule.size = limit, states


cdef inline bint abandon_sweep(Schedule* schedule, int limit, int64_t states) noexcept nogil:
    """Whether a sweep, not yet halfway, has so outgrown its prediction that a lower limit should go first."""
    if limit - schedule.limit <= 3 or schedule.growth >= 3:
        return False
    if states < 2 * max(predicted_size(schedule, limit), 5000.0):
        return False
    fit_growth(schedule, limit, 8.0 * states)
    return True


cdef inline int next_limit(const Schedule* schedule, int length) noexcept nogil:
    cdef double proof = predicted_size(schedule, length - 1), last = predicted_size(schedule, schedule.limit)
    cdef double most = min(last * <int>LEAP, proof / <int>SHARE)
    cdef int limit = schedule.limit + 1
    if proof <= last * <int>NEAR:
        return length - 1
    while predicted_size(schedule, limit + 1) <= most:
        limit += 1
    return min(limit, length - 1)


cdef inline int next_width(const Schedule* schedule, int length, bint fast, bint patient) noexcept nogil:
    """The width of a round that is worth running now, or 0."""
    cdef int wider = WIDENING * schedule.width
    cdef double states
    if schedule.width == 0:
        return 1 if not patient else FIRST_FAST_WIDTH if fast else FIRST_WIDTH
    if fast:
        # A win that only followed a poor course is often far too long, so it ends the search later.
        if schedule.free_beam_has_won or schedule.beam_has_won and wider > WIDEST_FAST_RETRY:
            return 0
        return wider if wider <= WIDEST_BEAM else 0
    if patient and not schedule.beam_has_won and wider <= WIDEST_WITHOUT_WIN:
        return wider
    states = min(
        0.04 * predicted_size(schedule, length - 1),
        0.4 * predicted_size(schedule, next_limit(schedule, length)),
    )
    states /= schedule.threads  # They share a sweep, but not a beam.
    cdef int width = <int>min(states / <int>STATES_FOR_A_WIDTH, <double><int>WIDEST_BEAM)
    return width if width >= wider else 0


cdef inline bint choose_beam(Schedule* schedule, int length, bint fast, bint patient) noexcept nogil:
    """Say whether a beam comes next, and set its width and drift. Each drift repeats while it gains."""
    cdef int width
    if schedule.beams_exhausted:
        return False
    if schedule.drift == ANY_DRIFT:
        schedule.drift = 1
    elif length == schedule.length:
        schedule.drift = 3 if schedule.drift == 1 else 0
    schedule.length = length
    width = 0 if schedule.drift else next_width(schedule, length, fast, patient)
    if width:
        schedule.width, schedule.drift = width, ANY_DRIFT
    return schedule.drift != 0
