"""A short win, unproved: advance a level of progress at a time, keeping only the most promising states.

A free beam can lose every winning line to a dead end that looks cheap. So a beam may instead follow the
*course* of the best win so far: its talon never holds more than `drift` cards that the win's had played.
"""

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset

from klondike._core.shared.platform cimport bit, popcount
from klondike._core.tuned.cardsets cimport CARDS, pairs_with_both, with_room
from klondike._core.tuned.layout cimport MAX_TALON, Layout
from klondike._core.tuned.line cimport Outline
from klondike._core.tuned.shortest.movegen cimport Expansion, Successor, expand, expand_start, successors
from klondike._core.tuned.shortest.records cimport (
    Block, Link, List, Record, append, clear_list, first_item, give_back, item_count, seal, take_blocks,
)
from klondike._core.tuned.shortest.table cimport Node, add_state, clear_table, next_state
from klondike._core.tuned.shortest.worker cimport Worker, progress, winning_key
from klondike._core.tuned.step cimport STEP_CARD


cdef enum:
    WIDEST_BEAM = 1 << 15  # Opening a level is one piece of work, and takes some 20 ms at this width.
    ANY_DRIFT = MAX_TALON
    LEVELS = 256  # Twice the most progress, as a step that makes none still goes to the next level.
    RANKS = 2048
    SURPLUS = 3  # Candidates for each place in the beam, since many make each other needless.


cdef struct Candidate:
    Record record
    int rank


cdef struct Level:
    List candidates
    int count
    int worst_rank  # Enough better candidates have come that those of this rank or worse need not be kept.
    int recount_at


cdef struct Beam:
    int width, drift
    uint64_t course[<int>MAX_TALON + 1]  # By the talon's size.
    int base  # The start's estimate.
    int level
    int left  # States that this level may still expand.
    Level levels[<int>LEVELS]
    List trail  # The links of the expanded states.
    bint crowded  # Some level had no room for all its states.
    bint won
    Link win


cdef inline int rank_state(const Beam* beam, const Expansion* at, const Successor* successor) noexcept nogil:
    """Lower is better, and a move is worth 16. The weights were fitted on deals outside the benchmarks."""
    cdef const Layout* layout = at.layout
    cdef const Link* link = &successor.record.link
    cdef uint64_t unmoved = successor.unmoved, home = successor.home, heads = successor.heads
    cdef uint64_t loose = layout.pack & ~unmoved & ~home
    cdef int pile, size, rank = 200 + 16 * (link.estimate - beam.base)
    rank += 8 * popcount(unmoved & layout.talon)
    rank -= 4 * (link.estimate - link.cost - popcount(layout.pack & ~home))
    rank -= 4 * popcount(with_room(heads | loose, loose) >> 4 & heads & ~layout.bases)
    rank -= 4 * popcount(pairs_with_both(home))
    for pile in range(layout.board.piles):
        size = popcount(unmoved & at.bounds.pile_cards[pile])
        rank += size * size
    return max(0, min(rank, RANKS - 1))


cdef inline void recount(const Beam* beam, Level* level) noexcept nogil:
    cdef int counts[<int>RANKS]
    cdef Block* block = seal(&level.candidates)
    cdef int i, total = 0
    memset(counts, 0, sizeof(counts))
    while block != NULL:
        for i in range(<int>item_count(block, sizeof(Candidate))):
            counts[(<Candidate*>first_item(block))[i].rank] += 1
        block = block.next
    for i in range(level.worst_rank):
        total += counts[i]
        if total >= SURPLUS * beam.width:
            level.worst_rank = i
            break
    level.recount_at = level.count + SURPLUS * beam.width


cdef inline void offer(Beam* beam, Worker* worker, const Successor* successor) noexcept nogil:
    cdef uint64_t talon = successor.unmoved & worker.expansion.layout.talon
    cdef int rank, number = max(beam.level + 1, progress(successor.unmoved, successor.home))
    cdef Candidate* candidate
    if number >= LEVELS or popcount(talon & ~beam.course[popcount(talon)]) > beam.drift:
        return
    cdef Level* level = &beam.levels[number]
    rank = rank_state(beam, &worker.expansion, successor)
    if rank >= level.worst_rank:
        return
    candidate = <Candidate*>append(&worker.pool, &level.candidates, sizeof(Candidate))
    if candidate != NULL:
        candidate[0] = Candidate(successor.record, rank)
        level.count += 1
        if level.count == level.recount_at:
            recount(beam, level)


cdef inline void offer_successors(Beam* beam, Worker* worker, const Link* parent) noexcept nogil:
    cdef Successor* successor
    cdef int i
    for i in range(worker.expansion.count):
        successor = &successors(&worker.expansion)[i]
        successor.record.link.origin = <size_t>parent
        if successor.record.key != winning_key(worker.expansion.layout):
            offer(beam, worker, successor)
        elif not beam.won or successor.record.link.cost < beam.win.cost:
            beam.won, beam.win = True, successor.record.link


cdef inline void begin_beam(
    Beam* beam, Worker* worker, int width, int limit, int drift, const Outline* best
) noexcept nogil:
    cdef uint64_t talon = best.layout.talon
    cdef size_t i
    clear_list(&worker.pool, &beam.trail)
    beam.width, beam.drift, beam.level, beam.left = width, drift, 0, 0
    beam.won = beam.crowded = False
    for i in range(best.count):
        beam.course[popcount(talon)] = talon
        talon &= ~bit(best.moves.data[i] & STEP_CARD)
    for i in range(<size_t>LEVELS):
        beam.levels[i] = Level(List(NULL, NULL), 0, RANKS, SURPLUS * width)
    worker.expansion.limit = limit
    expand_start(&worker.expansion)
    beam.base = successors(&worker.expansion).record.link.estimate if worker.expansion.count else 0
    offer_successors(beam, worker, NULL)


cdef inline void open_level(Beam* beam, Worker* worker) noexcept nogil:
    cdef Level* level = &beam.levels[beam.level]
    cdef Candidate* candidate
    cdef Block* block
    cdef size_t i
    cdef int room = SURPLUS * beam.width
    beam.crowded |= level.count > beam.width
    if level.count > room:
        recount(beam, level)
    if not clear_table(&worker.table, min(level.count, room)):
        return
    block = take_blocks(&level.candidates)
    while block != NULL:
        for i in range(item_count(block, sizeof(Candidate))):
            candidate = <Candidate*>first_item(block) + i
            if candidate.rank <= level.worst_rank:
                add_state(&worker.table, &candidate.record, CARDS, candidate.rank)
        block = give_back(&worker.pool, block)
    beam.left = beam.width


cdef inline bint run_beam(Beam* beam, Worker* worker, int64_t quota) noexcept nogil:
    """Expand at most `quota` states, and say whether the beam has ended."""
    cdef Node* node
    cdef Link* link
    while worker.states < quota and not worker.pool.budget.failure:
        node = next_state(&worker.table) if beam.left else NULL
        if node == NULL:
            beam.level += 1
            while beam.level < LEVELS and beam.levels[beam.level].count == 0:
                beam.level += 1
            if beam.level >= LEVELS:
                return True
            open_level(beam, worker)
            continue
        beam.left -= 1
        worker.states += 1
        link = <Link*>append(&worker.pool, &beam.trail, sizeof(Link))
        if link != NULL:
            link[0] = node.record.link
            expand(&worker.expansion, &node.record, CARDS)
            offer_successors(beam, worker, link)
    return False
