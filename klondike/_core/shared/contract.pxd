"""What every engine is asked, and what it answers."""

from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.string cimport memset

from klondike._core.shared.board cimport MAX_SUITS, Board, rank_of, suit_of
from klondike._core.shared.platform cimport popcount


cdef struct Goal:
    # A goal is met as soon as `count` of its cards are home at one time.
    uint32_t cards[MAX_SUITS]  # For each suit, a bit for each rank, from bit 0 for the ace.
    int count
    bint is_best_score  # See protocol.py.


cdef enum Mode:
    MODE_MINIMAL = 0
    MODE_FAST = 1
    MODE_ANY = 2
    MODE_SCORE = 3  # The others ask for the goal. This asks for the most of its cards, up to its count.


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


cdef struct Best:
    # The best so far. `Best` in protocol.py has these fields in this order, and says what they mean.
    int64_t status, length, lower_bound, cards, upper_bound, stop, states


cdef inline Best line_found(int status, int length, int lower_bound, int stop, int64_t states) noexcept nogil:
    return Best(status, length, lower_bound, 0, 0, stop, states)


cdef inline Best score_found(int count, int cards, int upper_bound, int stop, int64_t states) noexcept nogil:
    """The status says whether the goal's `count` is reached."""
    cdef Status status = SOLVED if cards >= count else IMPOSSIBLE if upper_bound < count else UNKNOWN
    return Best(status, -1, 0, cards, upper_bound, stop, states)


cdef inline Goal whole_pack(const Board* board) noexcept nogil:
    cdef Goal goal
    cdef int suit
    for suit in range(<int>MAX_SUITS):
        goal.cards[suit] = (1 << board.ranks) - 1 if suit < board.suits else 0
    goal.count, goal.is_best_score = board.ranks * board.suits, False
    return goal


cdef inline Goal read_goal(goal, const Board* board):
    """From a `protocol.Goal`, or None for the whole pack."""
    cdef Goal result = whole_pack(board)
    cdef int code
    if goal is not None:
        memset(result.cards, 0, sizeof(result.cards))
        for code in goal.cards:
            result.cards[suit_of(board, code)] |= 1 << rank_of(board, code)
        result.count, result.is_best_score = goal.count, goal.is_best_score
    return result


cdef inline bint is_whole_pack(const Goal* goal, const Board* board) noexcept nogil:
    return goal.count == board.ranks * board.suits


cdef inline int goal_cards_home(const Goal* goal, const uint8_t* heights) noexcept nogil:
    """`heights` has a foundation's height for each of MAX_SUITS."""
    cdef int suit, total = 0
    for suit in range(<int>MAX_SUITS):
        total += popcount(goal.cards[suit] & ((1 << heights[suit]) - 1))
    return total


cdef inline bint meets_goal(const Goal* goal, const Board* board) noexcept nogil:
    return goal_cards_home(goal, board.home) >= goal.count
