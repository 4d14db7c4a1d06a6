"""The cards that may go home at once, in a game of any shape."""

from libc.stdint cimport uint8_t

from klondike._core.shared.board cimport MAX_RANKS


cdef inline void find_safe_ranks(const uint8_t* home, int suits, int* safe_rank) noexcept nogil:
    """For each colour, the highest safe rank, from 0 for an ace.

    A card is safe when every card that could ever lie above it in a run is home or next to go home.
    Send it home now, and each of those when a winning line would first move it: they hold only each other,
    so nothing misses them, and each had to go home once. The line gets no longer.
    """
    cdef int suit, colour
    cdef int lowest_home[2]
    lowest_home[0] = lowest_home[1] = MAX_RANKS
    for suit in range(suits):
        lowest_home[suit & 1] = min(lowest_home[suit & 1], home[suit])
    for colour in range(2):
        safe_rank[colour] = min(lowest_home[1 - colour] + 1, lowest_home[colour] + 2)
