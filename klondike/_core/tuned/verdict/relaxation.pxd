"""Relaxations of the game. To lose one is to lose the deal. The real game is the one that relaxes nothing.

There are four ways to relax the game, and they combine freely. Cards may come back. Passes may be
unlimited. Talon cards may be put *in hand*, where they need no draw. And cards may be made *easy*.

An easy card needs no place. It is *lifted* as soon as no locked card lies on it, and for ever after it counts
both as home and as a face-up parent, and takes up no room. The other cards are *strict*, and move as ever.
Follow a real line with its strict cards alone. At each point the strict cards are where they really are, and
each easy card that is really face up or home is lifted. So there are no more locked or loose cards and no
fewer face-up ones, a foundation that really takes a strict card takes it here, and the next strict move is
legal.

A game may have a *goal* short of a win: so many cards home at one time. Each relaxation can follow a real
line with at least the same cards home, so a goal that is out of reach there is really out of reach.
"""

from libc.stdint cimport uint64_t

from klondike._core.shared.board cimport UNLIMITED, Board
from klondike._core.tuned.layout cimport GoalMask, Layout, is_met


cdef struct Relaxation:
    const Layout* layout
    uint64_t drawn, hand  # The talon's cards: those that draws must reach, then those that need none.
    uint64_t easy  # None of them is drawn.
    int recycles
    bint worry_back
    GoalMask goal  # A count of 0 asks for the whole pack, which is quicker to test.


cdef inline Relaxation with_goal(Relaxation game, GoalMask goal) noexcept nogil:
    game.goal = goal
    return game


cdef inline bint reaches_goal(const Relaxation* game, uint64_t home) noexcept nogil:
    return game.goal.count and is_met(game.goal, home)


cdef inline Relaxation with_in_hand(Relaxation game, uint64_t cards) noexcept nogil:
    """The game in which these cards need no draw. At draws above 1, they must be a suffix of the talon.

    No card's place then depends on theirs, and a real draw that runs past the drawn cards leaves the same
    waste among them as one that stops at their end. At draw 1, a real draw of a card in hand is left out.
    """
    game.hand |= game.drawn & cards
    game.drawn &= ~cards
    if not game.drawn:
        game.recycles = UNLIMITED
    return game


cdef inline Relaxation real_game(const Layout* layout) noexcept nogil:
    """At draw 1 with unlimited passes any card can be reached at any time, as if the stock were in hand."""
    cdef const Board* board = &layout.board
    cdef GoalMask win = GoalMask(0, 0, NULL)
    cdef Relaxation game = Relaxation(layout, layout.talon, 0, 0, board.recycles, board.worry_back, win)
    cdef bint in_hand = board.deck_in_hand or (board.draw == 1 and board.recycles == UNLIMITED)
    return with_in_hand(game, layout.talon if in_hand else 0)


cdef inline Relaxation most_relaxed(const Layout* layout) noexcept nogil:
    """Of those in which every card is strict. To lose it is to lose whatever the draw and passes."""
    return Relaxation(layout, 0, layout.talon, 0, UNLIMITED, True, GoalMask(0, 0, NULL))


cdef inline uint64_t may_be_easy(const Relaxation* game) noexcept nogil:
    """At draws above 1, the drawn cards must stay where they are, to keep the others in their places."""
    return game.layout.pack & ~game.easy & ~(game.drawn if game.layout.board.draw > 1 else 0)


cdef inline Relaxation with_easy(Relaxation game, uint64_t cards) noexcept nogil:
    cards &= may_be_easy(&game)
    game.easy |= cards
    return with_in_hand(game, cards)
