"""What every engine is asked, and what it answers."""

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
