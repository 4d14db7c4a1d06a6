"""A position of any shape as the players think of it: cards may be unseen, and runs have no address.

Cards of one rank and colour are of one *kind*, and a run can always be moved from one of them to another.
So it is enough to count the bare cards of each kind. A pile's lowest face-up card is its *head*. Every other
face-up card is *loose*, as is a king at the bottom of a pile. A card is suit * ranks + rank - 1.
"""

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy, memmove

from klondike._core.shared.board cimport MAX_CARDS, MAX_PILES, MAX_SUITS, UNLIMITED
from klondike._core.shared.platform cimport bit
from klondike._core.shared.safe_ranks cimport find_safe_ranks


cdef enum:
    UNSEEN = MAX_CARDS
    NO_HEAD = MAX_CARDS + 1
    CARD_CODES = MAX_CARDS + 2

    # Kinds are 2 * rank + colour, from 0 to 39, and then these two.
    SPACE = 40
    NOWHERE = 41  # Never bare.
    KINDS = 42

    # Two for each head, three for each foundation, a talon card onto each pile in each suit, and a look.
    # One more is written and not counted.
    MAX_STEPS = 2 * MAX_PILES + 3 * MAX_SUITS + MAX_PILES * MAX_SUITS + 2
    KEY_WORDS = 7
    USUAL_TALON = 32


cdef enum Action:
    HEAD_HOME = 0
    HEAD_BUILD = 1
    TALON_HOME = 2
    TALON_BUILD = 3
    LOOSE_HOME = 4
    WORRY_BACK = 5
    LOOK = 6  # Draw until an unseen card is on top of the waste.


cdef struct Step:
    # One card played, with whatever draws or move of a run it takes to get at it.
    uint8_t action, card
    uint8_t place  # The head's pile; the index in the talon; or for a loose card, 1 if it is home to stay.
    uint8_t recycles  # 1 if the waste is turned on the way.


cdef struct Setting:
    # What no move changes.
    int piles, ranks, suits, draw
    bint worry_back, deck_in_hand
    uint64_t stride  # The first 64 places in the talon: those that a whole pass puts on top.
    uint8_t rank[CARD_CODES]  # From 0 for an ace.
    uint8_t suit[CARD_CODES]
    uint8_t kind[CARD_CODES]
    uint8_t parent[CARD_CODES]  # The kind that a card can lie on.
    uint8_t hidden[MAX_CARDS]  # The face-down cards, or UNSEEN.
    uint8_t bottom[MAX_PILES]  # Where each pile's cards start in it.
    uint8_t guessed[MAX_CARDS]  # A stack. Its top stands in for the next unseen card to turn up, in any pile.


cdef struct Sketch:
    # The first KEY_WORDS words tell apart the sketches that one search can meet.
    uint64_t loose[2]
    uint8_t home[MAX_SUITS]
    uint8_t head[MAX_PILES]
    uint8_t buried[MAX_PILES]  # Face-down cards.
    uint8_t face_down  # Their total.
    uint8_t talon_size, waste, recycles
    uint8_t undrawn  # In a playout, the talon's cards that are still UNSEEN.
    uint8_t padding[3]
    uint8_t unseen_down  # The face-down cards that are UNSEEN.
    uint8_t bare[KINDS]
    uint8_t hidden_children[KINDS]  # The cards, face down or unseen, that could lie on each kind.
    uint8_t talon[MAX_CARDS]  # The waste from its bottom, then the stock in the order it is drawn.


cdef inline uint64_t sketch_key(const Sketch* sketch) noexcept nogil:
    """A hash. Nothing is proved with it alone, so a collision costs at worst one poor move."""
    cdef uint64_t words[KEY_WORDS]
    cdef uint64_t key = 0
    cdef int i
    memcpy(words, sketch, sizeof(words))
    for i in range(KEY_WORDS):
        key = (key ^ words[i]) * 0x9E3779B97F4A7C15ULL
        key ^= key >> 32
    return key


cdef inline void copy_sketch(Sketch* copy, const Sketch* sketch) noexcept nogil:
    """A compiler copies the whole of one by a slow loop, and this much by a few wide moves."""
    memcpy(copy, sketch, sizeof(Sketch) - MAX_CARDS + USUAL_TALON)
    if sketch.talon_size > USUAL_TALON:
        memcpy(copy.talon, sketch.talon, MAX_CARDS)


cdef inline bint is_loose(const Sketch* sketch, unsigned card) noexcept nogil:
    return (sketch.loose[card >> 6] >> (card & 63)) & 1


cdef inline void toggle_loose(Sketch* sketch, unsigned card) noexcept nogil:
    sketch.loose[card >> 6] ^= bit(card & 63)


cdef inline int cards_short(const Setting* setting, const Sketch* sketch, int card) noexcept nogil:
    """How many cards must go home before this one."""
    return setting.rank[card] - sketch.home[setting.suit[card]]


cdef inline int cards_home(const Sketch* sketch) noexcept nogil:
    cdef uint64_t heights
    memcpy(&heights, sketch.home, MAX_SUITS)
    return (heights * 0x0101010101010101ULL) >> 56


cdef inline bint goes_home(Step step) noexcept nogil:
    return step.action in (HEAD_HOME, TALON_HOME, LOOSE_HOME)


cdef inline bint flips(const Sketch* sketch, Step step) noexcept nogil:
    return step.action <= HEAD_BUILD and sketch.buried[step.place] > 0


cdef inline bint shows_unseen(const Setting* setting, const Sketch* sketch, Step step) noexcept nogil:
    if flips(sketch, step):
        return setting.hidden[setting.bottom[step.place] + sketch.buried[step.place] - 1] == UNSEEN
    return step.action == LOOK


cdef inline bint is_for_good(Step step) noexcept nogil:
    """Whether no steps can undo this one."""
    return step.place == 1 if step.action == LOOSE_HOME else step.action != WORRY_BACK


cdef inline bint draws_are_free(const Sketch* sketch) noexcept nogil:
    """Whether a full turn of the talon comes back to this very position."""
    return sketch.recycles == UNLIMITED and sketch.waste == 0


cdef inline void set_waste(const Setting* setting, Sketch* sketch, unsigned waste) noexcept nogil:
    """Wastes that lead to one another by draws alone are all stored as the empty one."""
    if sketch.recycles == UNLIMITED and (waste == sketch.talon_size or waste % <unsigned>setting.draw == 0):
        waste = 0
    sketch.waste = waste


cdef inline bint is_safe(const Setting* setting, const int* safe, int card) noexcept nogil:
    return setting.rank[card] <= safe[setting.suit[card] & 1]


cdef inline int add_talon_steps(
    const Setting* setting, const Sketch* sketch, int place, int recycles, Step* steps, int count
) noexcept nogil:
    cdef int card = sketch.talon[place]
    # Writing each step before asking whether it counts spares a branch that cannot be foretold.
    steps[count] = Step(TALON_HOME, card, place, recycles)
    count += cards_short(setting, sketch, card) == 0
    steps[count] = Step(TALON_BUILD, card, place, recycles)
    return count + (sketch.bare[setting.parent[card]] > 0)


cdef inline int list_talon_steps(
    const Setting* setting, const Sketch* sketch, Step* steps, int count
) noexcept nogil:
    """Add a step for each use of each card that draws can reach, up to the first that is unseen."""
    cdef int size = sketch.talon_size, drawn = sketch.waste, end = size, recycles = 0
    while True:
        if drawn:
            if sketch.talon[drawn - 1] == UNSEEN and not setting.deck_in_hand:
                steps[count] = Step(LOOK, UNSEEN, drawn - 1, recycles)
                return count + 1
            count = add_talon_steps(setting, sketch, drawn - 1, recycles, steps, count)
        if drawn == size:
            if not (sketch.waste and sketch.recycles):
                return count
            # The next pass shows new cards until it falls into step with this one.
            end = size - 1 if sketch.waste % setting.draw else sketch.waste - 1
            drawn, recycles = 0, 1
        drawn = min(drawn + setting.draw, size)
        if drawn > end:
            return count


cdef inline int list_steps(const Setting* setting, const Sketch* sketch, Step* steps) noexcept nogil:
    """Write the steps worth a thought, and return how many: one alone if it is sure to lose nothing."""
    cdef int pile, suit, card, i, first, count = 0
    cdef int safe[2]
    find_safe_ranks(sketch.home, setting.suits, safe)
    for pile in range(setting.piles):
        card = sketch.head[pile]
        if cards_short(setting, sketch, card) == 0 and sketch.bare[setting.kind[card]]:
            steps[count] = Step(HEAD_HOME, card, pile, 0)
            if is_safe(setting, safe, card):
                steps[0] = steps[count]
                return 1
            count += 1
        steps[count] = Step(HEAD_BUILD, card, pile, 0)
        count += sketch.bare[setting.parent[card]] > 0
    for suit in range(setting.suits):
        card = suit * setting.ranks + sketch.home[suit]
        if sketch.home[suit] < setting.ranks and is_loose(sketch, card) and sketch.bare[setting.kind[card]]:
            if is_safe(setting, safe, card):
                steps[0] = Step(LOOSE_HOME, card, 1, 0)
                return 1
            steps[count] = Step(LOOSE_HOME, card, not setting.worry_back, 0)
            count += 1
        card -= 1
        # A safe card stays home. So the cards that made it safe do too, since they are safe as well.
        if (
            sketch.home[suit] > safe[suit & 1] + 1 and setting.worry_back
            and sketch.bare[setting.parent[card]]
        ):
            steps[count] = Step(WORRY_BACK, card, 0, 0)
            count += 1
    first = count
    count = list_talon_steps(setting, sketch, steps, count)
    if count > first and draws_are_free(sketch):
        if steps[count - 1].action == LOOK:
            steps[0] = steps[count - 1]
            return 1
        # At any other draw, taking a card shifts the cards that later draws show.
        if setting.draw == 1:
            for i in range(first, count):
                if steps[i].action == TALON_HOME and is_safe(setting, safe, steps[i].card):
                    steps[0] = steps[i]
                    return 1
    return count


cdef inline void set_head(const Setting* setting, Sketch* sketch, int pile, int card) noexcept nogil:
    sketch.head[pile] = card
    if card == UNSEEN:
        return
    sketch.bare[setting.kind[card]] += 1
    sketch.hidden_children[setting.parent[card]] -= 1
    if setting.parent[card] == SPACE and not sketch.buried[pile]:
        sketch.head[pile] = NO_HEAD
        toggle_loose(sketch, card)


cdef inline void uncover(const Setting* setting, Sketch* sketch, int pile) noexcept nogil:
    cdef int card
    if sketch.buried[pile]:
        sketch.buried[pile] -= 1
        sketch.face_down -= 1
        card = setting.hidden[setting.bottom[pile] + sketch.buried[pile]]
        if card == UNSEEN:
            sketch.unseen_down -= 1
            card = setting.guessed[sketch.unseen_down]
        set_head(setting, sketch, pile, card)
    else:
        sketch.head[pile] = NO_HEAD
        sketch.bare[SPACE] += 1


cdef inline void take_step(const Setting* setting, Sketch* sketch, Step step) noexcept nogil:
    cdef int card = step.card
    if step.recycles and sketch.recycles != UNLIMITED:
        sketch.recycles -= 1
    if step.action == LOOK:
        set_waste(setting, sketch, step.place + 1)
        return

    # Lift the card.
    if step.action <= HEAD_BUILD:
        sketch.bare[setting.kind[card]] -= 1
        uncover(setting, sketch, step.place)
    elif step.action <= TALON_BUILD:
        sketch.talon_size -= 1
        memmove(&sketch.talon[step.place], &sketch.talon[step.place + 1], sketch.talon_size - step.place)
        set_waste(setting, sketch, step.place)
    elif step.action == LOOSE_HOME:
        toggle_loose(sketch, card)
        sketch.bare[setting.kind[card]] -= 1
        sketch.bare[setting.parent[card]] += 1
    else:
        sketch.home[setting.suit[card]] -= 1

    # Put it down. A covered head took its kind's count below zero, which this undoes.
    if goes_home(step):
        sketch.home[setting.suit[card]] += 1
    else:
        toggle_loose(sketch, card)
        sketch.bare[setting.kind[card]] += 1
        sketch.bare[setting.parent[card]] -= 1
