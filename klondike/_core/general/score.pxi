# The fewest moves to the best score.

from libc.stdint cimport int64_t

from klondike._core.general.search cimport begin_goal_search
from klondike._core.shared.board cimport Board, load_board


cdef class GoalSearch(Search):
    def aim(
        self, bytes start, int cards, bytes caps, int64_t length, int64_t max_states, int64_t memory_limit,
        int64_t off,
    ):
        cdef Board board
        load_board(&board, start)
        begin_goal_search(&self.engine, &board, cards, caps, length, max_states, memory_limit, <int>off)
