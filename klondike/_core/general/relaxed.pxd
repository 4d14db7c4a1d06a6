"""An easier game with far fewer states. If it is lost, so is the real one.

The stock is in hand, and only the *strict* cards need a place to go. Any other is lifted off as soon as it
is free, and from then on counts both as home and as a parent in the tableau. Each real move of a strict card
is then a move here, and every other real move has been made already. Arrangements are merged.
"""

from libc.stdint cimport uint8_t
from libc.string cimport memset

from klondike._core.general.key cimport (
    AT_HOME, IN_SPACE, IN_TALON, LOCKED, ON_PARENT, Key, Layout, place_of, set_place,
)
from klondike._core.shared.board cimport MAX_CARDS, MAX_RANKS, MAX_SUITS, Move
from klondike._core.shared.safe_ranks cimport find_safe_ranks


cdef enum:
    BOTH_PARITIES = 2


cdef struct Window:
    # The strict cards. A card, its parents and its children share the parity of rank + suit.
    int low, high, parity


cdef struct Census:
    # Twins share a kind: twice the rank plus the colour.
    uint8_t hosts[2 * MAX_RANKS + 2]  # Cards of a kind that can be built on.
    uint8_t guests[2 * MAX_RANKS + 2]  # Cards that lie on those.
    uint8_t is_head[MAX_CARDS]
    uint8_t home[MAX_SUITS]
    int last_home[MAX_SUITS]  # The highest strict card that is home, or -1.
    int spaces


cdef inline bint is_strict(const Layout* layout, Window window, int card) noexcept nogil:
    return window.low <= layout.rank[card] <= window.high and (
        window.parity == BOTH_PARITIES or window.parity == (layout.rank[card] + layout.suit[card]) & 1
    )


cdef inline int kind_of(const Layout* layout, int card) noexcept nogil:
    return 2 * layout.rank[card] + (layout.suit[card] & 1)


cdef inline int parent_kind(const Layout* layout, int card) noexcept nogil:
    return (kind_of(layout, card) + 2) ^ 1


cdef inline int lift_heads(const Layout* layout, Window window, Key* key) noexcept nogil:
    """Return how many cards stay face down. With none the game is won, for the lowest card is always free."""
    cdef int pile, depth, card, face_down = 0
    for pile in range(layout.start.piles):
        for depth in range(layout.locked_count[pile] - 1, -1, -1):
            card = layout.locked[pile][depth]
            if place_of(key, card) == LOCKED:
                if is_strict(layout, window, card):
                    face_down += depth
                    break
                set_place(key, card, AT_HOME)
    return face_down


cdef inline void relax(const Layout* layout, Window window, Key* key) noexcept nogil:
    cdef int card
    key.waste = key.recycles = 0
    for card in range(layout.start.ranks * layout.start.suits):
        if place_of(key, card) != LOCKED and not is_strict(layout, window, card):
            set_place(key, card, AT_HOME)


cdef inline void take_census(const Layout* layout, Window window, const Key* key, Census* out) noexcept nogil:
    cdef int pile, depth, card, place, suit
    memset(out, 0, sizeof(Census))
    memset(out.last_home, -1, sizeof(out.last_home))
    for pile in range(layout.start.piles):
        for depth in range(layout.locked_count[pile] - 1, -1, -1):
            if place_of(key, layout.locked[pile][depth]) == LOCKED:
                out.is_head[layout.locked[pile][depth]] = True
                break
        else:
            out.spaces += 1
    for card in range(layout.start.ranks * layout.start.suits):
        place, suit = place_of(key, card), layout.suit[card]
        if place == AT_HOME:
            out.home[suit] += out.home[suit] == layout.rank[card]
            if is_strict(layout, window, card):
                out.last_home[suit] = card
            else:
                out.hosts[kind_of(layout, card)] += 1
        elif place >= IN_SPACE or out.is_head[card]:
            out.hosts[kind_of(layout, card)] += 1
            out.guests[parent_kind(layout, card)] += place >= ON_PARENT
            out.spaces -= place == IN_SPACE


cdef inline bint has_room(const Census* census, int kind) noexcept nogil:
    return census.hosts[kind] > census.guests[kind]


cdef inline int list_relaxed_moves(
    const Layout* layout, Window window, const Key* key, Move* moves
) noexcept nogil:
    """Write up to two moves a card, each with its new place as the target, and return how many."""
    cdef Census census
    cdef int safe_rank[2]
    cdef int card, place, rank, suit, count = 0
    cdef bint safe, bare, wanted
    take_census(layout, window, key, &census)
    find_safe_ranks(census.home, layout.start.suits, safe_rank)
    for card in range(layout.start.ranks * layout.start.suits):
        place, rank, suit = place_of(key, card), layout.rank[card], layout.suit[card]
        if not is_strict(layout, window, card) or (place == LOCKED and not census.is_head[card]):
            continue
        # The lowest strict cards have nothing to hold, which makes them safe too.
        safe = rank == window.low or rank <= safe_rank[suit & 1]
        bare = has_room(&census, kind_of(layout, card))
        if rank == census.home[suit] and (bare or place == IN_TALON):
            if safe:
                moves[0] = Move(card, AT_HOME)
                return 1
            moves[count] = Move(card, AT_HOME)
            count += 1

        if place == IN_TALON:
            # A card in hand can stay there until a child finds no other parent.
            wanted = rank > window.low and not bare
        elif place == AT_HOME:
            wanted = layout.start.worry_back and card == census.last_home[suit] and not safe
        else:
            wanted = place == LOCKED
        if wanted and rank == layout.start.ranks - 1 and census.spaces:
            moves[count] = Move(card, IN_SPACE)
            count += 1
        elif wanted and has_room(&census, parent_kind(layout, card)):
            moves[count] = Move(card, ON_PARENT)
            count += 1
    return count


cdef inline bint next_window(Window* window, int ranks, bint was_won) noexcept nogil:
    """Widen a window that was won, and narrow one that took too long. Say whether there is another."""
    if not was_won:
        window.low += 1
    if was_won or window.low > window.high:
        window.high += 1
    if window.high == ranks:
        window[0] = Window(0, 0, window.parity + 1)
    return window.parity <= BOTH_PARITIES
