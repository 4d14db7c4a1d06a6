"""How promising each step looks at a glance, from the cards that can be seen."""

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from klondike._core.players.sketch cimport (
    HEAD_BUILD, HEAD_HOME, KINDS, LOOK, LOOSE_HOME, MAX_STEPS, SPACE, TALON_BUILD, TALON_HOME, WORRY_BACK,
    Setting, Sketch, Step, cards_short, flips, goes_home,
)
from klondike._core.shared.board cimport UNLIMITED
from klondike._core.shared.platform cimport bit, popcount
from klondike._core.shared.safe_ranks cimport find_safe_ranks


cdef enum:
    POINTLESS = -1000000


cdef struct Weights:
    # What a step gains for each of these. A look has merit 0. `_players/weights.py` has the numbers.
    # A card's *children* could lie on it. Its *rivals* want the last bare place that it takes.

    # Turning up a card: for each one under the head; if it is the last; by going home; by moving a king.
    int flip, flip_depth, flip_last, flip_home, flip_home_risk, flip_king, flip_rank, flip_rivals
    # Making a space: by going home or by building; for a king at a head; for one in the talon that links.
    int clear_home, clear_home_risk, clear_build, clear_rivals, clear_for_head, clear_for_link
    # A loose card home: if the card beneath it is the place that a head, or a talon card, lacks.
    int loose_home, loose_home_risk, loose_for_head, loose_for_talon
    # Any card home: if the next of its suit is a head, or in the talon; for each child left without a parent.
    int home_for_head, home_for_talon, strands_head, strands_talon, strands_hidden
    # A card back from home: to take a head, or a talon card that takes one.
    int back_for_head, back_for_link
    # A talon card home.
    int talon_home, talon_home_risk, talon_home_safe, talon_home_last_pass
    # A talon card built: for its children; with a place to spare; if its twin is bare already; for its
    # rivals; for each card that must go home before it.
    int build, build_rank, build_king, build_last_pass
    int build_for_head, build_for_depth, build_for_link, build_for_talon, build_for_hidden
    int build_spare, build_twin, rival_head, rival_talon, rival_hidden, king_rival_hidden, build_far
    # Where a talon card lies: for each card before it; for each that is passed over for a limited pass, and
    # each of those that could be played; past a turn of the waste; on top already; last.
    int place, skips, skips_playable, turns, on_top, at_end
    # What taking it does: the card beneath can be played; the later draws do not shift; for each playable
    # card that they then show.
    int uncovers, no_shift, opens


cdef struct Frame:
    # One level of a search.
    Sketch sketch
    Step steps[MAX_STEPS]
    int merit[MAX_STEPS]


cdef struct Needs:
    # What the cards are waiting for. A head counts only if it lies on face-down cards.
    uint8_t by_head[KINDS]  # For each kind, the most face-down cards under a head that could lie on it.
    uint8_t by_talon[KINDS]  # For each kind, the talon cards that could lie on it.
    uint64_t head_suits, talon_suits  # Those with a head, or talon card, one card short of going home.
    uint64_t playable  # The places in the talon, modulo 64, whose cards have somewhere to go.
    int safe[2]


cdef inline void find_needs(const Setting* setting, const Sketch* sketch, Needs* needs) noexcept nogil:
    cdef int pile, card, parent, gap, i
    cdef uint64_t suits = 0, playable = 0
    memset(needs, 0, sizeof(Needs))
    find_safe_ranks(sketch.home, setting.suits, needs.safe)
    for pile in range(setting.piles):
        card = sketch.head[pile]
        parent, gap = setting.parent[card], cards_short(setting, sketch, card)
        needs.by_head[parent] = max(needs.by_head[parent], sketch.buried[pile])
        suits |= <uint64_t>((gap == 1) & (sketch.buried[pile] > 0)) << setting.suit[card]
    needs.head_suits, suits = suits, 0
    for i in range(0 if sketch.recycles else max(sketch.waste - 1, 0), sketch.talon_size):
        card = sketch.talon[i]
        parent, gap = setting.parent[card], cards_short(setting, sketch, card)
        needs.by_talon[parent] += 1
        suits |= <uint64_t>(gap == 1) << setting.suit[card]
        playable |= <uint64_t>((gap == 0) | (sketch.bare[parent] > 0)) << (i & 63)
    needs.talon_suits, needs.playable = suits, playable


cdef inline bint links(const Sketch* sketch, const Needs* needs, int kind) noexcept nogil:
    """Whether a talon card could lie on this kind, and then take a head that has no place."""
    cdef int child = (kind - 2) ^ 1
    return kind >= 2 and needs.by_talon[kind] and needs.by_head[child] and not sketch.bare[child]


cdef inline bint king_links(const Setting* setting, const Sketch* sketch, const Needs* needs) noexcept nogil:
    cdef int i, kind
    for i in range(0 if sketch.recycles else max(sketch.waste - 1, 0), sketch.talon_size):
        kind = setting.kind[sketch.talon[i]]
        if setting.parent[sketch.talon[i]] == SPACE and needs.by_head[kind] and not sketch.bare[kind]:
            return True
    return False


cdef inline int merit_of_home(
    const Setting* setting, const Weights* w, const Sketch* sketch, const Needs* needs, Step step
) noexcept nogil:
    cdef int card = step.card, suit = setting.suit[card], kind = setting.kind[card]
    cdef int parent = setting.parent[card], risk = max(0, setting.rank[card] - needs.safe[suit & 1])
    cdef int merit = w.home_for_talon * ((needs.talon_suits >> suit) & 1)
    if risk and sketch.bare[kind] == (step.action != TALON_HOME):
        merit += w.strands_head * (needs.by_head[kind] > 0) + w.strands_talon * needs.by_talon[kind]
        merit += w.strands_hidden * sketch.hidden_children[kind]
    if flips(sketch, step):
        return merit + w.flip_home + w.flip_home_risk * risk
    merit += w.home_for_head * ((needs.head_suits >> suit) & 1)
    if step.action == HEAD_HOME:
        return merit + w.clear_home + w.clear_home_risk * risk + w.clear_for_head * (needs.by_head[SPACE] > 0)
    if step.action == LOOSE_HOME:
        if not sketch.bare[parent]:
            merit += w.loose_for_head * (needs.by_head[parent] > 0)
            merit += w.loose_for_talon * (needs.by_talon[parent] > 0)
        return merit + w.loose_home + w.loose_home_risk * risk
    merit += w.talon_home + w.talon_home_risk * risk + w.talon_home_safe * (risk == 0)
    return merit + w.talon_home_last_pass * (sketch.recycles == 0)


cdef inline int merit_of_building(
    const Setting* setting, const Weights* w, const Sketch* sketch, const Needs* needs, Step step
) noexcept nogil:
    cdef int card = step.card, kind = setting.kind[card], parent = setting.parent[card]
    cdef bint is_king = parent == SPACE, is_needed = not sketch.bare[kind], is_last = sketch.bare[parent] == 1
    cdef int unburies = is_needed * needs.by_head[kind]
    cdef int merit, rivals = is_last * (sketch.hidden_children[parent] + needs.by_talon[parent])
    if flips(sketch, step):
        return w.flip_king * is_king + w.flip_rivals * rivals
    if step.action == HEAD_BUILD:
        if sketch.bare[SPACE] or not (needs.by_head[SPACE] or needs.by_talon[SPACE]):
            return POINTLESS  # The space can be made when a king needs it.
        merit = w.clear_build + w.clear_rivals * rivals + w.clear_for_head * (needs.by_head[SPACE] > 0)
        return merit + w.clear_for_link * king_links(setting, sketch, needs)
    if step.action == WORRY_BACK:
        if unburies:
            return w.back_for_head
        return w.back_for_link if is_needed and links(sketch, needs, kind) else POINTLESS
    merit = w.build + w.build_rank * setting.rank[card] + w.build_king * is_king
    merit += w.build_last_pass * (sketch.recycles == 0) + w.build_far * cards_short(setting, sketch, card)
    merit += w.build_for_head * (unburies > 0) + w.build_for_depth * unburies
    merit += w.build_for_link * (is_needed and links(sketch, needs, kind))
    merit += w.build_for_talon * (needs.by_talon[kind] > 0) + w.build_twin * (not is_needed)
    merit += w.build_for_hidden * sketch.hidden_children[kind]
    if not is_last:
        return merit + w.build_spare
    merit += w.rival_head * (needs.by_head[parent] > 0) + w.rival_talon * (needs.by_talon[parent] > 1)
    return merit + (w.king_rival_hidden if is_king else w.rival_hidden) * sketch.hidden_children[parent]


cdef inline int merit_of_place(
    const Setting* setting, const Weights* w, const Sketch* sketch, const Needs* needs, Step step
) noexcept nogil:
    """For a talon card."""
    cdef int place = step.place, merit = 0
    cdef uint64_t before = bit(place & 63) - 1
    cdef uint64_t left = (needs.playable & before) | (needs.playable >> 1 & ~before)
    if sketch.recycles != UNLIMITED:
        merit = w.skips * (place + 1 - sketch.waste + step.recycles * sketch.talon_size)
        merit += w.turns * step.recycles
    elif setting.draw == 1:
        return 0
    else:
        merit = w.place * place
    merit += w.on_top * (place + 1 == sketch.waste) + w.at_end * (place + 1 == sketch.talon_size)
    merit += w.uncovers * ((needs.playable << 1 >> (place & 63)) & 1)
    if sketch.recycles and setting.draw > 1:
        merit += w.no_shift * ((setting.stride << 1 >> (place & 63)) & 1)
        merit += w.opens * popcount(left & setting.stride)
    return merit


cdef inline void rate_steps(const Setting* setting, const Weights* w, Frame* frame, int count) noexcept nogil:
    """Only the order of the merits matters."""
    cdef const Sketch* sketch = &frame.sketch
    cdef Needs needs
    cdef Step step
    cdef int i, merit, passed = 0
    find_needs(setting, sketch, &needs)
    for i in range(count):
        step = frame.steps[i]
        if step.action == LOOK:
            merit = 0
        elif goes_home(step):
            merit = merit_of_home(setting, w, sketch, &needs, step)
        else:
            merit = merit_of_building(setting, w, sketch, &needs, step)
        if flips(sketch, step):
            merit += w.flip + w.flip_depth * sketch.buried[step.place] + w.flip_rank * setting.rank[step.card]
            merit += w.flip_last * (sketch.buried[step.place] == 1)
        elif step.action == TALON_HOME or step.action == TALON_BUILD:
            # A card's two steps are listed together, and the cards in the order that they come.
            passed += passed == 0 or frame.steps[i - 1].card != step.card
            merit += merit_of_place(setting, w, sketch, &needs, step) + w.skips_playable * (passed - 1)
        frame.merit[i] = merit
