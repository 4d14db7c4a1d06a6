"""The check of every line that a search returns: play it, card by card, on plain piles.

This file imports nothing from the engines and does not read their encoding of a start, so that no fault of
theirs can be repeated here. The tests hold it to the plain Python game.
"""

from libc.stdint cimport uint8_t
from libc.stdlib cimport free, malloc

cdef enum:
    CAPACITY = 128  # Cards in the largest pack.
    LONGEST_TOKEN = 18  # A space and "(11)(12)-20 F(11)".
    # Piles 0 to 11 are the columns.
    WASTE = 12
    STOCK = 13
    HAND = 14
    FOUNDATION = 254
    TURN = 255

cdef struct Piles:
    uint8_t cards[STOCK + 1][CAPACITY]  # Bottom first. A card is suit * ranks + rank - 1.
    uint8_t pile_of[CAPACITY]  # For each card that is not home,
    uint8_t depth_of[CAPACITY]  # and the number of cards beneath it.
    int size[STOCK + 1]
    int face_down[STOCK + 1]
    int home[8]
    int columns, ranks, pack

cdef struct Played:
    int card, source, target, count  # The count is 0 if the move is illegal.
    int onto, turned  # The cards that it lands on and turns up, each plus 1, or 0 for none.


cdef Played taken(int source, int count, int turned) noexcept:
    return Played(0, source, 0, count, 0, turned)


cdef void push(Piles* piles, int pile, int card) noexcept:
    piles.pile_of[card], piles.depth_of[card] = pile, piles.size[pile]
    piles.cards[pile][piles.size[pile]] = card
    piles.size[pile] += 1


cdef void fill(Piles* piles, int pile, tuple cards, int face_down, dict numbers):
    piles.size[pile], piles.face_down[pile] = 0, face_down
    for card in cards:
        push(piles, pile, numbers[card])


cdef Played turn_over(Piles* piles, int source, int target, int most) noexcept:
    cdef int _, count = min(most, piles.size[source])
    for _ in range(count):
        piles.size[source] -= 1
        push(piles, target, piles.cards[source][piles.size[source]])
    return Played(0, source, target, count, 0, 0)


cdef Played lift(Piles* piles, int card, uint8_t* run, bint worry_back, bint deck_in_hand) noexcept:
    """Take up `card` and all that lies on it, if it is free to move."""
    cdef int suit = card // piles.ranks, rank = card % piles.ranks + 1
    run[0] = card
    if piles.home[suit] >= rank:
        piles.home[suit] -= 1
        return taken(FOUNDATION, worry_back and piles.home[suit] == rank - 1, 0)
    cdef int i, pile = piles.pile_of[card], depth = piles.depth_of[card], count = piles.size[pile] - depth
    cdef bint flips = 0 < depth == piles.face_down[pile]
    for i in range(count):
        run[i] = piles.cards[pile][depth + i]
    piles.size[pile] = depth
    if pile < WASTE and depth >= piles.face_down[pile]:
        piles.face_down[pile] -= flips
        return taken(pile, count, piles.cards[pile][depth - 1] + 1 if flips else 0)
    if pile >= WASTE and deck_in_hand:
        for i in range(1, count):
            push(piles, pile, run[i])
        return taken(HAND, 1, 0)
    return taken(WASTE, pile == WASTE and count == 1, 0)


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
        push(piles, target, run[i])
    return fits[below * piles.pack + card]


cdef long long key_of(Played played) noexcept:
    """From the lowest: 7 bits of card, 4 each of target and source, one for a flip, and the count.

    The fields that vary most come first and close together, since a dictionary probes by the low bits.
    """
    cdef int places = min(played.target, 15) | min(played.source, 15) << 4
    return played.card | places << 7 | (played.turned != 0) << 15 | <long long>played.count << 16


cdef char* write(char* end, const char* text) noexcept:
    while text[0]:
        end[0] = text[0]
        end, text = end + 1, text + 1
    return end


cdef char* write_number(char* end, int number) noexcept:
    if number > 9:
        end = write_number(end, number // 10)
    end[0] = c"0" + number % 10
    return end + 1


cdef char* write_place(char* end, int place, char suit) noexcept:
    if 9 <= place < WASTE:
        return write(write_number(write(end, "("), place + 1), ")")
    end[0] = c"1" + place if place < WASTE else suit if place == FOUNDATION else c"W"
    return end + 1


cdef class Replay:
    """A line that has been played, with its `length` and the `foundations` after it.

    `numbers` has the code of each card. `fits` has a row for each card, and a last one for a space, that
    marks the cards that may go there. An illegal move raises RuntimeError: the fault is ours, and must not
    pass for bad input.
    """

    cdef Played* played
    cdef bytes line
    cdef int count, ranks
    cdef readonly int length
    cdef readonly tuple foundations

    def __cinit__(self, position, rules, dict numbers, bytes fits, bytes line):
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
            fill(&piles, i, position.tableau[i], position.face_down[i], numbers)
        fill(&piles, WASTE, position.waste, 0, numbers)
        fill(&piles, STOCK, position.stock, 0, numbers)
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

    def compact(self, tuple names, bytes suits):
        """The line as `compact_line` writes it, with these names of the cards and letters of the suits."""
        cdef Played played
        cdef int i, draws = 0
        cdef bytearray text = bytearray(LONGEST_TOKEN * self.count + 1)
        cdef char* start = text
        cdef char* end = start
        cdef const char* letters = suits
        for i in range(self.count):
            played = self.played[i]
            if played.source == STOCK:
                draws += 1
                if i + 1 == self.count or self.played[i + 1].source != STOCK:
                    end, draws = write_number(write(end, " DR"), draws), 0
            elif played.target == STOCK:
                end = write(end, " NEW")
            else:
                end = write_place(write(end, " "), played.source, letters[played.card // self.ranks])
                if played.source == HAND:
                    name = f"({names[played.card]})".encode()
                    end = write(end, name)
                end = write_place(end, played.target, letters[played.card // self.ranks])
                if played.count > 1:
                    end = write_number(write(end, "-"), played.count)
                if played.turned:
                    end = write_place(write(end, " F"), played.source, 0)
        return start[1 : max(1, end - start)].decode("ascii")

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
