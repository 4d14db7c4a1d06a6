"""The workspace in which many states are expanded together, so that vectors are full and loops are long.

A step has one main move, and perhaps some moves that prepare it: see moves.pxd. The *sources* of a batch are
the states that moves are made from. They are the parents, followed by the states that preparing moves reach.
"""

from libc.stdint cimport uint32_t, uint64_t

from klondike._core.shared.board cimport UNLIMITED
from klondike._core.shared.memory cimport Budget, Buffer, free_buffer, reserve
from klondike._core.shared.platform cimport all_if
from klondike._core.tuned.lanes cimport MOST_LANES
from klondike._core.tuned.layout cimport TUNED_PILES, Layout, uses
from klondike._core.tuned.safe cimport ACES, needless_parents, safe_for_target
from klondike._core.tuned.shortest.heuristic.bounds cimport Bounds, begin_bounds, free_bounds
from klondike._core.tuned.shortest.heuristic.outlooks cimport Outlooks, begin_outlooks, free_outlooks
from klondike._core.tuned.shortest.state cimport States, free_states, make_room
from klondike._core.tuned.switches cimport LATE_SPACES, SAFE_TALON


cdef enum:
    BATCH_SIZE = 256  # A source's number within a batch fits the byte above a set of cards.
    # One state has at most so many moves of one kind. Each pile takes two twins, and a space four kings.
    MOST_OF_A_KIND = 2 * TUNED_PILES + 4


cdef enum Kind:
    # These moves end a step.
    TABLEAU_HOME
    HEAD_LANDS
    KING_RETURNS  # Into the space that a base has just made.
    TALON_HOME
    TALON_LANDS
    # These prepare another.
    BASE_LANDS
    CARD_RETURNS
    KINDS


ctypedef uint64_t Column[<int>BATCH_SIZE + <int>MOST_LANES]


cdef struct Batch:
    const Layout* layout
    Budget* budget
    int limit  # Successors with a higher estimate are left out.
    bint in_sweep  # A sweep's successors carry sleep sets in place of their steps.

    # What the rules and switches allow, as masks.
    uint64_t moving_alone  # The heads that may land for their own sake, and not only to make a king's space.
    uint64_t no_parents, may_return, may_be_safe
    uint64_t taken_at_once  # The talon's cards, if a safe one goes home as soon as it can.
    # The least that a card's return adds to the estimate: that move and, if it is required, the one home.
    uint64_t return_cost
    uint64_t turn_cost  # What a turn of the waste takes from the recycles: 1, or 0 if they have no limit.

    size_t count
    uint32_t parents[<int>BATCH_SIZE + 1]  # Their numbers in the table.
    States sources  # In a source, `entry` has the step so far, and the low half of `links` its outlook.
    Buffer chosen[<int>KINDS]  # For each kind of move, a word for each source: the cards that make that move.
    States* same_talon  # Successors are appended here, unless they play a talon card,
    States* less_talon  # and then here.

    # Scratch words: each parent's cards to try, the work list of `list_moves`, and the parents that wait for
    # partial-order reduction, with the three sets of their offers.
    Column to_try, pending, undecided, homing, landing, after_return
    uint64_t moves[<int>BATCH_SIZE * <int>MOST_OF_A_KIND + <int>MOST_LANES]
    Bounds bounds
    Outlooks outlooks


cdef inline void begin_batch(Batch* batch, const Layout* layout, Budget* budget) noexcept nogil:
    """`batch` is zeroed memory."""
    batch.layout, batch.budget = layout, budget
    batch.moving_alone = ~(layout.bases if uses(layout, LATE_SPACES) else layout.bases & layout.kings)
    batch.no_parents = needless_parents(layout)
    batch.moving_alone &= ~(batch.no_parents & ACES)
    batch.may_return = all_if(layout.board.worry_back) & ~batch.no_parents
    batch.may_be_safe = safe_for_target(layout)
    batch.return_cost = 1 if layout.optional & layout.reachable else 2
    batch.taken_at_once = layout.talon if layout.board.draw == 1 and uses(layout, SAFE_TALON) else 0
    batch.turn_cost = layout.board.recycles != UNLIMITED
    begin_bounds(&batch.bounds, layout, budget)
    begin_outlooks(&batch.outlooks, layout, budget, BATCH_SIZE)


cdef inline void free_batch(Batch* batch, Budget* budget) noexcept nogil:
    cdef int kind
    free_bounds(&batch.bounds, budget)
    free_outlooks(&batch.outlooks, budget)
    free_states(budget, &batch.sources)
    for kind in range(<int>KINDS):
        free_buffer(budget, &batch.chosen[kind])


cdef inline uint64_t* chosen(const Batch* batch, Kind kind) noexcept nogil:
    return <uint64_t*>batch.chosen[<int>kind].data


cdef inline bint make_room_for_sources(Batch* batch, size_t more) noexcept nogil:
    cdef size_t size = (batch.sources.count + more + MOST_LANES) * sizeof(uint64_t)
    cdef int kind
    for kind in range(<int>KINDS):
        if not reserve(batch.budget, &batch.chosen[kind], size):
            return False
    return make_room(batch.budget, &batch.sources, more)
