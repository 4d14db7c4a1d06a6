"""The *extra* moves, which a win needs beyond the estimate: the max heuristic of a relaxed planning graph.

In the delete relaxation, no move undoes a fact: a card that has been bare can take a child for ever. A move
is *free* if the estimate has counted it: a move home, a draw of this pass, or a paid card's landing (see
facts.pxd). The others cost: any other landing, a crossing, and a card's return.

Make every free move until none is left. If that does not win, make all the costly moves that are possible,
which is one *level*, and repeat. A real win's first move to a fact beyond a level is one of that level's
costly moves, and no move is in two levels. So it makes at least as many of them as there are levels. Only
the surplus of the forced moves can be among those, and it is taken off. If no move is left, there is no win.

A turn of the waste exposes the whole talon. A line that turns it before a level's moves draws every talon
card again that is not gone by then, and each paid card lands or is drawn again too. What that costs beyond
the talon's price is still *due*, and the turn stands among the moves of so many further levels. Then it is
made for free. For a target, only the cards up to the last required one that is not gone count so.

The graph is too slow for one state at a time, so it is built for a block of them, in bit slices. Each state
goes through its levels at its own pace, and its answer does not depend on the others.
"""

from libc.stdint cimport uint64_t

from klondike._core.shared.platform cimport bit, lowest
from klondike._core.tuned.cardsets cimport foundation_tops
from klondike._core.tuned.lanes cimport LANES, MOST_LANES, Kernel, Lanes, every, greater, has, pick, store
from klondike._core.tuned.layout cimport Layout, required_cards
from klondike._core.tuned.shortest.batch cimport Batch
from klondike._core.tuned.shortest.heuristic.bit_slices cimport (
    DIGITS, SIGN, anywhere, assign, count_two, everywhere, less, numbers_at, replace, subtract,
)
from klondike._core.tuned.shortest.heuristic.facts cimport ANY_TALON, Facts, read_facts
from klondike._core.tuned.shortest.state cimport State
from klondike._core.tuned.talon cimport NEVER


cdef struct StateBlock:
    # Up to 64 * LANES states, by their numbers, and their extra moves. Those of a lost state are NEVER.
    size_t count
    uint64_t numbers[65 * <int>MOST_LANES]
    uint64_t extra[64 * <int>MOST_LANES]


cdef inline Lanes room_for(const Layout* layout, const Facts* facts, int card) noexcept nogil:
    return facts.space if layout.kings & bit(card) else facts.bare[card + 4 & ~1] | facts.bare[card + 4 | 1]


cdef inline void turn_if_paid(const Layout* layout, Facts* facts, Lanes* due) noexcept nogil:
    """`due` is 1 less than the cards whose draws the cheapest turn so far has yet to pay for."""
    cdef Lanes now[<int>DIGITS]
    cdef Lanes counts, odd_one = every(0), reached = everywhere(not layout.optional)
    cdef int place, card
    for place in range(<int>DIGITS):
        now[place] = facts.unpaid[place]
    for place in reversed(range(layout.board.talon_size)):
        card = layout.talon_order[place]
        if not layout.optional & bit(card):
            reached |= facts.unmoved[card] & ~facts.gone[card]
        counts = reached & facts.unmoved[card] & (facts.paid[card] | ~facts.gone[card])
        if place & 1:
            odd_one = counts
        else:
            count_two(now, odd_one, counts)
    replace(due, now, less(now, due))
    facts.turned |= due[<int>SIGN] & facts.can_turn


cdef inline void note_consequences(const Layout* layout, Facts* facts) noexcept nogil:
    """A talon card that has gone exposes the one before it. A base or a loose king leaves a space."""
    cdef uint64_t cards = layout.bases | layout.kings
    cdef Lanes uncovered = every(0)
    cdef int place, card
    for place in reversed(range(layout.board.talon_size)):
        card = layout.talon_order[place]
        facts.exposed[card] |= (uncovered | facts.turned) & facts.unmoved[card]
        uncovered = facts.gone[card] | uncovered & ~facts.unmoved[card]
    while cards:
        card = lowest(cards)
        if layout.bases & bit(card):
            facts.space |= facts.gone[card]
        if layout.kings & bit(card):
            facts.space |= facts.home[card] & (facts.straight[card] | facts.crossed[card])
        cards &= cards - 1


cdef inline Lanes make_free_moves(const Layout* layout, Facts* facts) noexcept nogil:
    """Try each card once, and return the states that changed. From the aces up, one round clears a run."""
    cdef Lanes bare, home, gone, lands, changed = every(0)
    cdef uint64_t cards = layout.pack
    cdef int card, child
    while cards:
        card = lowest(cards)
        child = card - 4  # It lies straight on this card, and its twin crossed. Bit 2 changes its colour.
        bare = facts.bare[card] | facts.home[child] & facts.straight[child]
        bare |= facts.home[child ^ 1] & facts.crossed[child ^ 1]
        if layout.talon & bit(card):
            lands = facts.exposed[card] & facts.paid[card] & room_for(layout, facts, card)
            bare |= lands
            home = facts.home[card] | facts.home[child ^ 2] & (bare | facts.exposed[card])
        else:
            facts.exposed[card] |= facts.gone[facts.over[card]]
            lands = facts.exposed[card] & facts.paid[card] & room_for(layout, facts, card)
            bare |= facts.gone[facts.over[card]]
            home = facts.home[card] | facts.home[child ^ 2] & bare
        gone = facts.gone[card] | lands | facts.exposed[card] & home
        changed |= bare ^ facts.bare[card] | home ^ facts.home[card] | gone ^ facts.gone[card]
        facts.bare[card], facts.home[card], facts.gone[card] = bare, home, gone
        cards &= cards - 1
    return changed


cdef inline Lanes make_costly_moves(const Layout* layout, Facts* facts, Lanes stuck) noexcept nogil:
    """Make one level in these states, and return those that changed.

    Parents come after their children, so no move of the level prepares another. A card that goes home from
    the talon and comes back could have landed, and one from the tableau was bare before.
    """
    cdef Lanes room, lands, bare, twins = every(0), changed = every(0)
    cdef uint64_t cards = layout.pack
    cdef int card
    while cards:
        card = lowest(cards)
        if not (card & 1 and layout.pack & bit(card - 1)):
            twins = (facts.bare[card] | facts.bare[card ^ 1]) & stuck
        room = room_for(layout, facts, card) & stuck
        lands = facts.exposed[card] & room
        # The card comes back from home, or its child crosses to its twin.
        bare = facts.hindered[card] & (facts.home[card] & room | ~facts.home[card] & twins)
        if layout.talon & bit(card):
            bare |= lands
        changed |= bare & ~facts.bare[card] | lands & ~facts.gone[card]
        facts.bare[card] |= bare
        facts.gone[card] |= lands
        cards &= cards - 1
    return changed


cdef inline Lanes has_won(const Layout* layout, const Facts* facts) noexcept nogil:
    cdef uint64_t cards = foundation_tops(required_cards(layout))
    cdef Lanes won = everywhere(True)
    while cards:
        won &= facts.home[lowest(cards)]
        cards &= cards - 1
    return won


cdef inline Kernel find_extra_moves(const Batch* batch, const State* rows, StateBlock* block) noexcept nogil:
    """Count no further than is needed to pass the batch's limit."""
    cdef const Layout* layout = batch.layout
    cdef Facts facts
    cdef Lanes due[<int>DIGITS]
    cdef Lanes stuck, extra, lost = every(0), going = everywhere(True)
    cdef size_t i
    read_facts(batch, &facts, rows, block.numbers, block.count)
    assign(due, ANY_TALON)
    while anywhere(going):
        turn_if_paid(layout, &facts, due)
        note_consequences(layout, &facts)
        stuck = ~make_free_moves(layout, &facts)
        going &= ~has_won(layout, &facts)
        stuck &= going
        subtract(facts.levels, 1, stuck)
        subtract(due, min(batch.outlooks.draw, <size_t>ANY_TALON), stuck)
        lost |= stuck & ~make_costly_moves(layout, &facts, stuck) & (facts.turned | ~facts.can_turn)
        going &= ~(lost | facts.levels[<int>SIGN])
    for i in range((block.count + LANES - 1) // LANES):
        extra = greater(facts.allowance[i] - numbers_at(facts.levels, i), every(0))
        store(&block.extra[i * LANES], pick(has(lost, bit(i)), every(NEVER), extra))


cdef inline bint add_to_block(StateBlock* block, size_t number, bint wanted, bint is_last) noexcept nogil:
    """Add a state if it is wanted, without a branch. Say whether the block should now be worked out."""
    block.numbers[block.count] = number
    block.count += wanted
    return block.count == 64 * LANES or is_last and block.count
