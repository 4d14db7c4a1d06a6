"""Breadth-first search for a line that shows an unseen card, or a proof that there is none.

If there is none, the game is lost in every order of the unseen cards. For take an order that can be won.
`list_steps` drops no win, and what it drops depends only on cards that are in sight, so some line of its
steps wins. That line brings each unseen card to the head of a pile or the top of the waste. Up to the first
time that it does, it has met no unseen card, so it is a line of this search too. Keys are compared whole.
"""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcmp, memcpy

from klondike._core.players.sketch cimport (
    KEY_WORDS, MAX_STEPS, UNSEEN, Setting, Sketch, Step, list_steps, shows_unseen, sketch_key, take_step,
)


cdef enum:
    OUT_OF_REACH = -1
    OUT_OF_ROOM = -2


cdef struct Visit:
    # Its sketch is made again from the start, which takes a fifth of the memory that storing it would.
    uint64_t key[KEY_WORDS]
    uint32_t parent
    Step step


cdef struct Reach:
    uint32_t count, room
    Visit* visits
    uint32_t* slots  # Indices in `visits`, from 1. There are twice `room`.


cdef inline bint is_new(Reach* reach, const Sketch* sketch) noexcept nogil:
    """If it is, it gets the next visit."""
    cdef uint32_t slot = ((sketch_key(sketch) >> 32) * 2 * reach.room) >> 32
    while reach.slots[slot]:
        if memcmp(reach.visits[reach.slots[slot] - 1].key, sketch, KEY_WORDS * sizeof(uint64_t)) == 0:
            return False
        slot = slot + 1 if slot + 1 < 2 * reach.room else 0
    memcpy(reach.visits[reach.count].key, sketch, KEY_WORDS * sizeof(uint64_t))
    reach.count += 1
    reach.slots[slot] = reach.count
    return True


cdef inline void retrace(
    const Setting* setting, const Reach* reach, uint32_t index, Sketch* sketch
) noexcept nogil:
    if index:
        retrace(setting, reach, reach.visits[index].parent, sketch)
        take_step(setting, sketch, reach.visits[index].step)


cdef inline int find_unseen(const Setting* setting, Reach* reach, const Sketch* start) noexcept nogil:
    """The visit whose step shows an unseen card, or OUT_OF_REACH, or OUT_OF_ROOM."""
    cdef Step steps[MAX_STEPS]
    cdef Sketch sketch, following
    cdef uint32_t done = 0
    cdef int i
    for i in range(setting.piles):
        if start.head[i] == UNSEEN:
            return 0
    is_new(reach, start)
    while done < reach.count:
        if reach.count + MAX_STEPS > reach.room:
            return OUT_OF_ROOM
        sketch = start[0]
        retrace(setting, reach, done, &sketch)
        for i in range(list_steps(setting, &sketch, steps)):
            reach.visits[reach.count].parent, reach.visits[reach.count].step = done, steps[i]
            if shows_unseen(setting, &sketch, steps[i]):
                return reach.count
            following = sketch
            take_step(setting, &following, steps[i])
            is_new(reach, &following)
        done += 1
    return OUT_OF_REACH
