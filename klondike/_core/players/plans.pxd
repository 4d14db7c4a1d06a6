"""Breadth-first search for plans: the shortest lines that end by showing a new card.

Until a card turns up nothing is left to chance, so a player need only choose among the ends of these lines.
A plan is needless if a shorter one leads on to the same sketch, for it is better to see the card first. To
find those, the search goes on past each end, without using the new card.
"""

from libc.stdint cimport uint16_t, uint64_t

from klondike._core.players.sketch cimport (
    LOOK, MAX_STEPS, Setting, Sketch, Step, cards_home, flips, is_for_good, list_steps, sketch_key, take_step,
)


cdef enum:
    MAX_NODES = 16000
    NODE_SLOTS = 32768
    ENOUGH_NODES = 400  # Once there is a plan, no further level is begun beyond this many.


cdef struct Node:
    Sketch sketch
    uint64_t key
    const Node* parent
    Step step
    int length
    bint arrived, needless


cdef struct Planner:
    bint any_progress  # End a plan at the first step that is for good, whether or not it shows a card.
    int count
    Node* nodes
    uint16_t* slots  # Indices in `nodes`, from 1.


cdef inline Node* find_or_add(Planner* planner) noexcept nogil:
    """Keep the node after the last, or else return the one that it repeats."""
    cdef Node* node = &planner.nodes[planner.count]
    node.key = sketch_key(&node.sketch) + node.arrived
    cdef unsigned slot = node.key % NODE_SLOTS
    while planner.slots[slot]:
        if planner.nodes[planner.slots[slot] - 1].key == node.key:
            return &planner.nodes[planner.slots[slot] - 1]
        slot = (slot + 1) % NODE_SLOTS
    planner.count += 1
    planner.slots[slot] = planner.count
    return node


cdef inline bint expand(const Setting* setting, Planner* planner, const Node* parent) noexcept nogil:
    """Add the nodes one step on, and say whether any ends a plan."""
    cdef Step steps[MAX_STEPS]
    cdef Node* node
    cdef bint ends, found = False
    cdef int i
    for i in range(list_steps(setting, &parent.sketch, steps)):
        if planner.any_progress:
            ends = is_for_good(steps[i])
        else:
            ends = steps[i].action == LOOK or flips(&parent.sketch, steps[i])
        if ends and parent.arrived:
            continue
        found |= ends
        node = &planner.nodes[planner.count]
        node[0] = parent[0]
        take_step(setting, &node.sketch, steps[i])
        node.parent, node.step = parent, steps[i]
        node.length += 1
        node.arrived |= ends
        node = find_or_add(planner)
        # Of two sketches that lead to each other, the one found first is kept.
        if parent.arrived and (node > parent or is_for_good(steps[i])):
            node.needless = True
    return found


cdef inline void find_plans(const Setting* setting, Planner* planner, const Sketch* start) noexcept nogil:
    """Fill `nodes`, shortest line first. The plans are those that have arrived and are not needless."""
    cdef Node* node = planner.nodes
    cdef int length = 0, done = 0
    cdef bint found = False
    node.sketch = start[0]
    node.length = node.arrived = node.needless = planner.count = 0
    find_or_add(planner)
    while done < planner.count <= MAX_NODES - MAX_STEPS:
        node = &planner.nodes[done]
        if node.length > length and found and planner.count > ENOUGH_NODES:
            break
        length = node.length
        done += 1
        if not (node.arrived and planner.any_progress):
            found |= expand(setting, planner, node)


cdef inline const Node* richest(const Planner* planner) noexcept nogil:
    """The nearest node with the most cards home, of those that end no plan."""
    cdef const Node* best = planner.nodes
    cdef int i
    for i in range(planner.count):
        if not planner.nodes[i].arrived and cards_home(&planner.nodes[i].sketch) > cards_home(&best.sketch):
            best = &planner.nodes[i]
    return best
