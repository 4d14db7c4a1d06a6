"""The steps of the tuned searches."""

from libc.stdint cimport uint64_t


# A step is one main move and the moves that prepare it, in 64 bits:
#   0-5    the card
#   6      TO_HOME: it goes to its foundation, after any lower cards of its suit that are in the talon
#   7      MAKES_SPACE: it is a base, and moves only so that the next step can place a king
#   8-55   cards that first come to the tableau from the foundations or the talon, highest first
#   56-63  the costed searches: a base that then moves to make a space, or 0; the others: the step's priority
cdef enum:
    STEP_CARD = 63
    TO_HOME = 64
    MAKES_SPACE = 128
    STEP_TOP = 56


cdef inline uint64_t step_preparation(uint64_t step) noexcept nogil:
    return step & 0x00FFFFFFFFFFFF00ULL
