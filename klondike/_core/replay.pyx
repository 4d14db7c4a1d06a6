"""The check of every line that a search returns: play it, card by card, on plain piles.

This file imports nothing from the engines and does not read their encoding of a start, so that no fault of
theirs can be repeated here. The tests hold it to the plain Python game.
"""

from libc.stdint cimport uint8_t
from libc.stdlib cimport free, malloc

cdef enum:
    CAPACITY = 128  # Cards in the largest pack.
    # Piles 0 to 11 are the columns.
    WASTE = 12
    STOCK = 13
    HAND = 14
    FOUNDATION = 254
    TURN = 255

cdef struct Piles:
    uint8_t cards[STOCK + 1][CAPACITY]  # Bottom first. A card is suit * ranks + rank - 1.
    int size[STOCK + 1]
    int face_down[STOCK + 1]
    int home[8]
    int columns, ranks, pack

cdef struct Played:
    int card, source, target, count  # The count is 0 if the move is illegal.
    int onto, turned  # The cards that it lands on and turns up, each plus 1, or 0 for none.


cdef Played taken(int source, int count, int turned) noexcept:
    return Played(0, source, 0, count, 0, turned)


cdef void fill(Piles* piles, int pile, cards, int face_down):
    piles.size[pile], piles.face_down[pile] = len(cards), face_down
    for depth, card in enumerate(cards):
        piles.cards[pile][depth] = <int>card.suit * piles.ranks + <int>card.rank - 1


cdef Played turn_over(Piles* piles, int source, int target, int most) noexcept:
    cdef int _, count = min(most, piles.size[source])
    for _ in range(count):
        piles.size[source] -= 1
        piles.cards[target][piles.size[target]] = piles.cards[source][piles.size[source]]
        piles.size[target] += 1
    return Played(0, source, target, count, 0, 0)


cdef Played lift(Piles* piles, int card, uint8_t* run, bint worry_back, bint deck_in_hand) noexcept:
    """Take up `card` and all that lies on it, if it is free to move."""
    cdef int pile, depth, i, count, flips
    run[0] = card
    if worry_back and piles.home[card // piles.ranks] == card % piles.ranks + 1:
        piles.home[card // piles.ranks] -= 1
        return taken(FOUNDATION, 1, 0)
    for pile in range(piles.columns):
        for depth in range(piles.face_down[pile], piles.size[pile]):
            if piles.cards[pile][depth] == card:
                count, flips = piles.size[pile] - depth, 0 < depth == piles.face_down[pile]
                for i in range(count):
                    run[i] = piles.cards[pile][depth + i]
                piles.size[pile] = depth
                piles.face_down[pile] -= flips
                return taken(pile, count, piles.cards[pile][depth - 1] + 1 if flips else 0)
    for pile in range(WASTE, STOCK + 1):
        for depth in range(piles.size[pile]):
            if piles.cards[pile][depth] == card:
                if not (deck_in_hand or (pile == WASTE and depth == piles.size[pile] - 1)):
                    return taken(0, 0, 0)
                piles.size[pile] -= 1
                for i in range(depth, piles.size[pile]):
                    piles.cards[pile][i] = piles.cards[pile][i + 1]
                return taken(HAND if deck_in_hand else WASTE, 1, 0)
    return taken(0, 0, 0)


cdef bint put(Piles* piles, const uint8_t* run, Played* played, const uint8_t* fits) noexcept:
    cdef int i, below, card = run[0], count = played.count, target = played.target
    if target == FOUNDATION:
        piles.home[card // piles.ranks] += 1
        return count == 1 and piles.home[card // piles.ranks] == card % piles.ranks + 1
    if target >= piles.columns:
        return False
    below = piles.cards[target][piles.size[target] - 1] if piles.size[target] else piles.pack
    played.onto = below + 1 if piles.size[target] else 0
    for i in range(count):
        piles.cards[target][piles.size[target] + i] = run[i]
    piles.size[target] += count
    return fits[below * piles.pack + card]


cdef long long key_of(Played played) noexcept:
    """From the lowest: 7 bits of card, 4 each of target and source, one for a flip, and the count.

    The fields that vary most come first and close together, since a dictionary probes by the low bits.
    """
    cdef int places = min(played.target, 15) | min(played.source, 15) << 4
    return played.card | places << 7 | (played.turned != 0) << 15 | <long long>played.count << 16


cdef class Replay:
    """A line that has been played, with its `length` and the `foundations` after it.

    `fits` has a row for each card, and a last one for a space, that marks the cards that may go there. An
    illegal move raises RuntimeError: the fault is ours, and must not pass for bad input.
    """

    cdef Played* played
    cdef bytes line
    cdef int count, ranks
    cdef readonly int length
    cdef readonly tuple foundations

    def __cinit__(self, position, rules, bytes fits, bytes line):
        cdef Piles piles
        cdef Played played
        cdef uint8_t run[CAPACITY]
        cdef const uint8_t* codes = line
        cdef const uint8_t* fitting = fits
        cdef int i, card, target, draw = rules.draw, suits = position.suits
        cdef bint worry_back = rules.worry_back, deck_in_hand = rules.deck_in_hand
        cdef Py_ssize_t turns_left = rules.passes - 1 - position.passes_used if rules.passes else len(line)
        piles.columns, piles.ranks = position.piles, position.ranks
        piles.pack = piles.ranks * suits
        for i in range(piles.columns):
            fill(&piles, i, position.tableau[i], position.face_down[i])
        fill(&piles, WASTE, position.waste, 0)
        fill(&piles, STOCK, position.stock, 0)
        for i in range(suits):
            piles.home[i] = position.foundations[i]

        self.line, self.count, self.ranks = line, len(line) // 2, piles.ranks
        self.played = <Played*>malloc((self.count + 1) * sizeof(Played))
        if self.played == NULL:
            raise MemoryError
        for i in range(self.count):
            card, target, played = codes[2 * i], codes[2 * i + 1], taken(0, 0, 0)
            if card < piles.pack:
                played = lift(&piles, card, run, worry_back, deck_in_hand)
                played.card, played.target = card, target
                if played.count and (played.source == target or not put(&piles, run, &played, fitting)):
                    played.count = 0
            elif card == TURN and not deck_in_hand:
                if target == 0:
                    played = turn_over(&piles, STOCK, WASTE, draw)
                elif target == 1 and not piles.size[STOCK] and turns_left > 0:
                    played = turn_over(&piles, WASTE, STOCK, CAPACITY)
                    turns_left -= 1
            if not played.count:
                raise RuntimeError(f"the search returned an illegal move, number {i + 1}")
            self.length += played.target != STOCK
            self.played[i] = played
        self.foundations = tuple([piles.home[i] for i in range(suits)])

    def __dealloc__(self):
        free(self.played)

    def moves(self, known):
        """What `known` has for each move's `key_of`."""
        cdef int i
        return [known[key_of(self.played[i])] for i in range(self.count)]

    def tokens(self, known):
        """As `moves`, but a key has only what the compact notation says.

        Draws in a row share one, which counts them. An ace stands for each card of its suit, unless in hand.
        """
        cdef Played played
        cdef int i, draws = 0
        found = []
        for i in range(self.count):
            played = self.played[i]
            if played.source == STOCK:
                draws += 1
                if i + 1 < self.count and self.played[i + 1].source == STOCK:
                    continue
                played.count, draws = draws, 0
            elif played.source != HAND:
                played.card -= played.card % self.ranks
            found.append(known[key_of(played)])
        return found

    def steps(self, openings, known, endings):
        """Three lists, with an item for each card's move: for the draws before it, itself, and its outcome.

        Their keys are that part of the line; its `key_of`; and bytes of `onto`, `turned` and going home.
        """
        cdef Played played
        cdef int i, first = 0
        before, moves, after = [], [], []
        for i in range(self.count):
            played = self.played[i]
            if played.source != STOCK and played.target != STOCK:
                before.append(openings[self.line[2 * first : 2 * i]])
                after.append(endings[played.onto | played.turned << 8 | (played.target == FOUNDATION) << 16])
                played.turned, first = 0, i + 1
                moves.append(known[key_of(played)])
        return before, moves, after
