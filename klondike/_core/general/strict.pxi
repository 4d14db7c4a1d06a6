# The easier game of one set of strict cards after another, for finding a small set that loses.

from libc.stdint cimport int64_t
from libc.string cimport memset

from klondike._core.general.key cimport Key, Layout, make_layout
from klondike._core.general.store cimport Account, shrink_store
from klondike._core.general.verdict.trial cimport GOING, LOST, Trial, advance_trial, begin_trial
from klondike._core.general.verdict.variant cimport Cards, card_for, toggle, variant
from klondike._core.shared.board cimport Board, load_board
from klondike._core.shared.contract cimport NOT_STOPPED
from klondike._core.shared.platform cimport now


cdef class StrictSearch:
    """It is driven like a `Search`. The limits are for all its sets together."""

    cdef Layout layout
    cdef Account account
    cdef Trial trial
    cdef int off
    cdef int64_t allowance

    def __cinit__(self, bytes start, int64_t max_states, int64_t memory_limit, int off):
        cdef Board board
        cdef Key key
        load_board(&board, start)
        make_layout(&self.layout, &board, &key)
        self.account.max_states, self.account.budget.limit, self.off = max_states, memory_limit, off

    def __dealloc__(self):
        shrink_store(&self.trial.store, 0)

    def begin(self, bytes codes, int64_t allowance):
        cdef Cards strict
        cdef int code
        memset(&strict, 0, sizeof(Cards))
        for code in codes:
            toggle(&strict, card_for(&self.layout, code))
        self.allowance = allowance
        begin_trial(&self.trial, &self.account, variant(&self.layout, self.off, strict, 0, True), NULL)

    def advance(self, double seconds):
        cdef double deadline = now() + seconds
        cdef int nodes = 0
        with nogil:
            while self.trial.outcome == GOING and self.account.stop == NOT_STOPPED:
                if <int64_t>self.trial.store.node_count > self.allowance:
                    break
                advance_trial(&self.trial)
                nodes += 1
                if nodes % NODES_BETWEEN_CLOCKS == 0 and now() >= deadline:
                    nodes = -1
                    break
        return nodes >= 0

    def memory_used(self):
        return self.account.budget.used

    def set_memory_limit(self, int64_t memory_limit):
        self.account.budget.limit = memory_limit

    def best(self):
        """Whether the set is lost, or None if that is not known; the stop; and the states of this set."""
        lost = None if self.trial.outcome == GOING else self.trial.outcome == LOST
        return lost, self.account.stop, self.trial.store.node_count - 1
