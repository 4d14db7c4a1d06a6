"""What every engine is asked, and what it answers."""

from libc.stdint cimport int64_t

cdef enum Mode:
    MODE_MINIMAL = 0
    MODE_FAST = 1
    MODE_ANY = 2


cdef enum Status:
    UNKNOWN = 0
    IMPOSSIBLE = 1
    SOLVED = 2
    MINIMAL = 3


cdef enum Stop:
    NOT_STOPPED = 0
    STOP_STATES = 1
    STOP_MEMORY = 2  # The byte budget ran out.
    STOP_ALLOCATION = 3  # The system refused memory.


cdef struct Answer:
    # The best so far. `protocol.py` gives these to Python in this order.
    int64_t status
    int64_t length  # -1 without a win.
    int64_t lower_bound, stop, states
