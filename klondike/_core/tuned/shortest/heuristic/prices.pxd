"""The talon's term of the heuristic, for a target that leaves some cards out.

As in outlooks.pxd, the waste is one stack and each draw to come is another, and prices are in shares
of a draw. A card that leaves the talon *pays* a move that no other term counts if it is optional, or if it
leaves before a lower card of its suit. The game may now end in this pass, so there are two cases.

- Every required card leaves in this pass. So does each card above one in its stack, and the stock is drawn as
  far as its last required card.
- Some required card stays, so the stock is drawn to its end. The next pass must reach the last such card, and
  each card before that one has either left or is drawn again. The stacks after it are as in the first case.

A support (see goal/places.pxd) must leave too, so here it counts as a required card that is never blocked.
Its own move is added once, for the whole talon, by `total_price`.
"""

from libc.stdint cimport uint64_t

from klondike._core.tuned.lanes cimport Lanes, Mask, every, flag, has, lesser, meets, only, pick
from klondike._core.tuned.talon cimport NEVER


cdef struct Price:
    # The price of one or more stacks, in each of three cases.
    Lanes passed  # A required card of a later stack stays.
    Lanes last  # The last required card that stays is here.
    Lanes cleared  # Every required card here and in the later stacks leaves.


cdef struct Stack:
    Lanes cards
    Lanes passed, cleared
    # `Price.last` is the lesser of these two. In the first, the stack's top required card stays, so the
    # optional cards above it may stay at no price. In the second it leaves, and so must they.
    Lanes top_stays, top_leaves


cdef inline Stack empty_stack() noexcept nogil:
    cdef Stack stack
    stack.cards = stack.passed = stack.cleared = every(0)
    stack.top_stays = stack.top_leaves = every(NEVER)
    return stack


cdef inline void add_card(
    Stack* stack, Lanes card, Lanes lower, uint64_t required, uint64_t draw, Lanes staying
) noexcept nogil:
    """Put a card on top. `staying` is the price of drawing it again with all the cards beneath it."""
    cdef Mask is_required = has(card, required)
    cdef Lanes pays = flag(meets(stack.cards, lower) | has(card, ~required), draw)
    stack.passed = lesser(stack.passed + pays, staying)
    stack.cleared += only(has(stack.cards, required), pays)
    stack.top_leaves = pick(is_required, lesser(stack.top_leaves, stack.top_stays), stack.top_leaves) + pays
    stack.top_stays = pick(is_required, staying, stack.top_stays)
    stack.cards |= card


cdef inline Price price_of(const Stack* stack) noexcept nogil:
    cdef Price price
    price.passed, price.cleared = stack.passed, stack.cleared
    price.last = lesser(stack.top_stays, stack.top_leaves)
    return price


cdef inline Price followed_by(Price first, const Price* later) noexcept nogil:
    first.last = lesser(first.last + later.cleared, first.passed + later.last)
    first.passed += later.passed
    first.cleared += later.cleared
    return first
