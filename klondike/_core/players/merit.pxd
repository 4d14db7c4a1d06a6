"""How promising each step looks at a glance, from the cards that can be seen."""

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from klondike._core.players.sketch cimport (
    HEAD_BUILD, HEAD_HOME, KINDS, LOOK, LOOSE_HOME, MAX_STEPS, SPACE, TALON_HOME, WORRY_BACK, Setting, Sketch,
    Step,
)
from klondike._core.shared.board cimport UNLIMITED
from klondike._core.shared.platform cimport bit
from klondike._core.shared.safe_ranks cimport find_safe_ranks


cdef enum:
    POINTLESS = -1000000


cdef struct Frame:
    # One level of a search.
    Sketch sketch
    Step steps[MAX_STEPS]
    int merit[MAX_STEPS]


cdef struct Needs:
    # What the cards are waiting for. A head counts only if it lies on face-down cards.
    uint8_t by_head[KINDS]  # For each kind, the most face-down cards under a head that could lie on it.
    uint64_t by_talon  # The kinds that a talon card could lie on.
    uint64_t by_link  # The kinds that a talon card could lie on, and then take a head that has no place.
    uint64_t suits  # Those with a head that is one card short of going home.
    int safe[2]


cdef inline void find_needs(const Setting* setting, const Sketch* sketch, Needs* needs) noexcept nogil:
    cdef int pile, card, i
    memset(needs, 0, sizeof(Needs))
    find_safe_ranks(sketch.home, setting.suits, needs.safe)
    for pile in range(setting.piles):
        card = sketch.head[pile]
        if sketch.buried[pile]:
            needs.by_head[setting.parent[card]] = max(
                needs.by_head[setting.parent[card]], sketch.buried[pile]
            )
            if sketch.home[setting.suit[card]] + 1 == setting.rank[card]:
                needs.suits |= bit(setting.suit[card])
    for i in range(0 if sketch.recycles else max(sketch.waste - 1, 0), sketch.talon_size):
        card = sketch.talon[i]
        needs.by_talon |= bit(setting.parent[card])
        if needs.by_head[setting.kind[card]] and not sketch.bare[setting.kind[card]]:
            needs.by_link |= bit(setting.parent[card])


cdef inline int merit_of(
    const Setting* setting, const Sketch* sketch, const Needs* needs, Step step
) noexcept nogil:
    """Only the order matters. The weights were fitted by stochastic search, to win most often at draw 3."""
    cdef int card = step.card, kind = setting.kind[card], parent = setting.parent[card]
    cdef int risk = max(0, setting.rank[card] - needs.safe[setting.suit[card] & 1])
    cdef int lets_head_home = 216 * ((needs.suits >> setting.suit[card]) & 1)
    cdef int lets_king_move = 160 * (needs.by_head[SPACE] > 0)
    cdef int unburies = 0 if sketch.bare[kind] else needs.by_head[kind]
    cdef bint links = not sketch.bare[kind] and (needs.by_link >> kind) & 1
    cdef int merit

    if step.action <= HEAD_BUILD and sketch.buried[step.place]:
        return 319 + 18 * sketch.buried[step.place] - (10 + 10 * risk if step.action == HEAD_HOME else 0)
    if step.action == HEAD_HOME:
        return 184 - 10 * risk + lets_king_move + lets_head_home
    if step.action == HEAD_BUILD:
        if sketch.bare[SPACE] or not (lets_king_move or (needs.by_talon >> SPACE) & 1):
            return POINTLESS  # The space can be made when a king needs it.
        return 120 + lets_king_move + 39 * ((needs.by_link >> SPACE) & 1)
    if step.action == LOOSE_HOME:
        merit = 252 if needs.by_head[parent] and not sketch.bare[parent] else 0
        return merit + 21 - 53 * risk + lets_head_home
    if step.action == WORRY_BACK:
        return 70 if unburies else 55 if links else POINTLESS
    if step.action == LOOK:
        return 0

    if step.action == TALON_HOME:
        merit = 132 - 45 * risk + 139 * (risk == 0) + lets_head_home
    else:
        merit = 17 + 12 * setting.rank[card] + 146 * (unburies > 0) + 34 * unburies + 158 * links
        merit += 49 * ((needs.by_talon >> kind) & 1) + 34 * (sketch.bare[parent] > 1)
        merit -= 33 * (sketch.bare[kind] > 0)
    if sketch.recycles != UNLIMITED:
        # Cards that are passed over may not come round again.
        return merit - 100 * (step.place + 1 - sketch.waste + step.recycles * sketch.talon_size)
    return merit - 4 * step.place if setting.draw > 1 else merit


cdef inline void rate_steps(const Setting* setting, Frame* frame, int count) noexcept nogil:
    cdef Needs needs
    cdef int i
    find_needs(setting, &frame.sketch, &needs)
    for i in range(count):
        frame.merit[i] = merit_of(setting, &frame.sketch, &needs, frame.steps[i])
