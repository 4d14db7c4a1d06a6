"""The players' searches, for Python. A sketch crosses the boundary as bytes, and a step as a tuple."""

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcpy, memset

from klondike._core.players.merit cimport Frame, Weights
from klondike._core.players.plans cimport MAX_NODES, NODE_SLOTS, Node, Planner, find_plans, richest
from klondike._core.players.playout cimport (
    MAX_LINE, SEEN_SLOTS, Playout, Style, guess, list_unseen, worth_of_playout,
)
from klondike._core.players.reach cimport OUT_OF_ROOM, Reach, Visit, find_unseen
from klondike._core.players.sketch cimport (
    CARD_CODES, KINDS, NOWHERE, NO_HEAD, SPACE, UNSEEN, Setting, Sketch, Step, goes_home, is_for_good,
    set_head, set_waste, take_step, toggle_loose,
)
from klondike._core.players.tree cimport MAX_TREE_DEPTH, Tree, best_step
from klondike._core.shared.board cimport MAX_CARDS
from klondike._core.shared.platform cimport bit


cdef enum:
    TREE_STATES = 1000000  # A fraction of a second. Depth 5 on a standard deal needs a few thousand.
    CHOICES_IF_ALL_SEEN = 20000  # With no card to guess there is only one playout, so it can be thorough.

UNSEEN_CARD = UNSEEN
MAX_DEPTH = MAX_TREE_DEPTH


cdef void count_hidden_children(Setting* setting, Sketch* sketch) noexcept:
    cdef uint8_t cards[MAX_CARDS]
    cdef int i
    memset(setting.hidden, UNSEEN, MAX_CARDS)  # Face-down cards count, even those that are known.
    memset(sketch.hidden_children, 0, KINDS)
    for i in range(list_unseen(setting, sketch, cards)):
        sketch.hidden_children[setting.parent[cards[i]]] += 1


cdef bytes frozen(const Setting* setting, const Sketch* sketch):
    """The sketch as far as the end of its talon, and then its face-down cards."""
    cdef Sketch copy = sketch[0]
    cdef char* data = <char*>&copy  # The talon's room is for the whole pack.
    cdef int pile, size = <char*>copy.talon - data + sketch.talon_size
    for pile in range(setting.piles):
        memcpy(data + size, setting.hidden + setting.bottom[pile], sketch.buried[pile])
        size += sketch.buried[pile]
    return data[:size]


cdef void lay_face_down(Setting* setting, const Sketch* sketch, const char* cards) noexcept:
    cdef int pile
    memcpy(setting.hidden, cards, sketch.face_down)
    for pile in range(1, setting.piles):
        setting.bottom[pile] = setting.bottom[pile - 1] + sketch.buried[pile - 1]


cdef Sketch thawed(Setting* setting, bytes data):
    cdef Sketch sketch
    memset(&sketch, 0, sizeof(Sketch))
    memcpy(&sketch, <const char*>data, <char*>sketch.talon - <char*>&sketch)
    memcpy(&sketch, <const char*>data, len(data) - sketch.face_down)
    lay_face_down(setting, &sketch, <const char*>data + len(data) - sketch.face_down)
    return sketch


cdef tuple described(const Setting* setting, Step step, const Sketch* following):
    return step.card, goes_home(step), None if is_for_good(step) else frozen(setting, following)


cdef tuple line_to(const Setting* setting, const Node* node):
    if not node.length:
        return ()
    return (*line_to(setting, node.parent), described(setting, node.step, &node.sketch))


cdef void* checked(void* block) except NULL:
    if block == NULL:
        raise MemoryError("no memory for a player's search")
    return block


cdef class Lookahead:
    """The searches for one shape and set of rules. It never changes, so threads can share it.

    Nothing is checked here: the arguments must come from a validated position of that shape.
    """

    cdef Setting setting
    cdef Weights weights
    cdef Style style

    def __cinit__(
        self, int piles, int ranks, int suits, int draw, bint worry_back, bint deck_in_hand, weights, style
    ):
        cdef Setting* setting = &self.setting
        cdef int card, place
        self.weights, self.style = weights, style
        for place in range(64):
            setting.stride |= bit(place) if (place + 1) % draw == 0 else 0
        setting.piles, setting.ranks, setting.suits, setting.draw = piles, ranks, suits, draw
        setting.worry_back, setting.deck_in_hand = worry_back, deck_in_hand
        memset(setting.guessed, UNSEEN, MAX_CARDS)
        # The codes that are not cards fit nowhere: no foundation is this high.
        memset(setting.rank, 255, CARD_CODES)
        memset(setting.kind, NOWHERE, CARD_CODES)
        memset(setting.parent, NOWHERE, CARD_CODES)
        for card in range(ranks * suits):
            setting.rank[card], setting.suit[card] = card % ranks, card // ranks
            setting.kind[card] = 2 * setting.rank[card] + (setting.suit[card] & 1)
            setting.parent[card] = SPACE if setting.rank[card] == ranks - 1 else (setting.kind[card] + 2) ^ 1

    def sketch(
        self, list runs, tuple face_down, bytes hidden, tuple home, bytes talon, int waste, int recycles
    ):
        cdef Setting own = self.setting
        cdef Setting* setting = &own
        cdef Sketch sketch
        cdef bytes run
        cdef int pile, suit, card
        memset(&sketch, 0, sizeof(Sketch))
        for pile, run in enumerate(runs):
            sketch.buried[pile] = face_down[pile]
            sketch.face_down += sketch.buried[pile]
            if not run:
                sketch.head[pile] = NO_HEAD
                sketch.bare[SPACE] += 1
                continue
            set_head(setting, &sketch, pile, run[0])
            for card in run[1:]:
                toggle_loose(&sketch, card)
                sketch.bare[setting.kind[card]] += 1
                sketch.bare[setting.parent[card]] -= 1
        for suit in range(setting.suits):
            sketch.home[suit] = home[suit]
        sketch.talon_size, sketch.recycles = len(talon), recycles
        memcpy(sketch.talon, <const char*>talon, sketch.talon_size)
        set_waste(setting, &sketch, waste)
        sketch.unseen_down = hidden.count(UNSEEN)
        count_hidden_children(setting, &sketch)
        lay_face_down(setting, &sketch, hidden)
        return frozen(setting, &sketch)

    def plans(self, bytes sketch, bint any_progress, int most):
        cdef Setting setting = self.setting
        cdef Sketch start = thawed(&setting, sketch)
        cdef Planner planner = Planner(any_progress, 0, NULL, NULL)
        cdef const Node* node
        cdef int i
        cdef list plans = []
        try:
            planner.nodes = <Node*>checked(malloc(MAX_NODES * sizeof(Node)))
            planner.slots = <uint16_t*>checked(calloc(NODE_SLOTS, sizeof(uint16_t)))
            with nogil:
                find_plans(&setting, &planner, &start)
            for i in range(planner.count):
                node = &planner.nodes[i]
                if node.arrived and not node.needless and len(plans) < most:
                    plans.append((line_to(&setting, node), frozen(&setting, &node.sketch)))
            node = richest(&planner)
            if self.style.for_score and node.length and not any_progress:
                plans.append((line_to(&setting, node), frozen(&setting, &node.sketch)))
        finally:
            free(planner.nodes)
            free(planner.slots)
        return plans

    def way_to_unseen(self, bytes sketch, int room):
        cdef Setting setting = self.setting
        cdef Sketch start = thawed(&setting, sketch)
        cdef Reach reach = Reach(0, room, NULL, NULL)
        cdef int index
        cdef list line = []
        try:
            reach.visits = <Visit*>checked(malloc(room * sizeof(Visit)))
            reach.slots = <uint32_t*>checked(calloc(2 * room, sizeof(uint32_t)))
            with nogil:
                index = find_unseen(&setting, &reach, &start)
            if index < 0:
                return None if index == OUT_OF_ROOM else False, ()
            while index:
                line.append((reach.visits[index].step.card, goes_home(reach.visits[index].step), None))
                index = reach.visits[index].parent
            return True, tuple(reversed(line))
        finally:
            free(reach.visits)
            free(reach.slots)

    def scores(self, bytes sketch, uint64_t seed, int first, int last):
        cdef Setting setting = self.setting
        cdef Sketch start = thawed(&setting, sketch)
        cdef Playout playout
        cdef uint8_t unseen[MAX_CARDS]
        cdef int i, count = list_unseen(&setting, &start, unseen)
        cdef int choices = self.style.choices if count else CHOICES_IF_ALL_SEEN
        cdef double* worths = NULL
        memset(&playout, 0, sizeof(Playout))
        playout.style, playout.weights = self.style, &self.weights
        try:
            playout.seen = <uint64_t*>checked(calloc(SEEN_SLOTS, sizeof(uint64_t)))
            playout.frames = <Frame*>checked(malloc(MAX_LINE * sizeof(Frame)))
            worths = <double*>checked(malloc((last - first) * sizeof(double)))
            with nogil:
                for i in range(last - first):
                    playout.frames[0].sketch = start
                    guess(&setting, &playout.frames[0].sketch, unseen, count, seed, first + i)
                    worths[i] = worth_of_playout(&setting, &playout, choices)
            return [worths[i] for i in range(last - first)]
        finally:
            free(playout.seen)
            free(playout.frames)
            free(worths)

    def tree_step(self, bytes sketch, int depth, bint naive):
        cdef Setting setting = self.setting
        cdef Sketch start = thawed(&setting, sketch)
        cdef Tree* tree = NULL
        cdef Frame* frames = NULL
        cdef int best
        try:
            tree = <Tree*>checked(malloc(sizeof(Tree)))
            frames = <Frame*>checked(malloc(MAX_TREE_DEPTH * sizeof(Frame)))
            frames[0].sketch = start
            with nogil:
                while True:
                    memset(tree.keys, 0, sizeof(tree.keys))
                    tree.naive, tree.states_left = naive, TREE_STATES
                    best = best_step(&setting, &self.weights, tree, frames, depth)
                    if tree.states_left >= 0:
                        break
                    depth = depth * 3 // 4
            if best < 0:
                return None
            take_step(&setting, &start, frames[0].steps[best])
            return described(&setting, frames[0].steps[best], &start)
        finally:
            free(tree)
            free(frames)
