"""What every engine is asked, and what it answers."""

from libc.stdint cimport int64_t

cdef enum Mode:
    MODE_MINIMAL = 0
    MODE_FAST = 1
    MODE_ANY = 2
    MODE_SCORE = 3  # The most cards home.
    MODE_SUIT_SCORE = 4  # Plus a suit: the most cards of that one. Only in the tuned engine.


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


cdef inline Answer score_answer(int home, int upper_bound, int pack, int stop, int64_t states) noexcept nogil:
    """A score has the cards home in place of the length, and their upper bound in place of the lower."""
    cdef Status status = SOLVED if home == pack else IMPOSSIBLE if upper_bound < pack else UNKNOWN
    return Answer(status, home, upper_bound, stop, states)
