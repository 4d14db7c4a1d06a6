"""Bit slicing: a *slice* is a vector with one bit of each of 64 * LANES states, so one operation serves all.

State i is bit i // LANES of lane i % LANES. A number is an array of slices, with its lowest digit first.
"""

from libc.stdint cimport uint64_t

from klondike._core.shared.platform cimport all_if
from klondike._core.tuned.lanes cimport Lanes, every, mask_bits, nonzero


cdef enum:
    DIGITS = 7  # A number is in two's complement, from -64 to 63.
    SIGN = DIGITS - 1


cdef inline void transpose(Lanes* words) noexcept nogil:
    """Turn 64 vectors of words into 64 slices, by exchanging ever smaller blocks of bits within each lane."""
    cdef uint64_t lower = 0xFFFFFFFF
    cdef int i, block, half = 32
    cdef Lanes change
    while half:
        for block in range(32 // half):
            for i in range(2 * half * block, 2 * half * block + half):
                change = (words[i] >> half ^ words[i + half]) & lower
                words[i] ^= change << half
                words[i + half] ^= change
        half >>= 1
        lower ^= lower << half


cdef inline Lanes everywhere(bint truth) noexcept nogil:
    return every(all_if(truth))


cdef inline bint anywhere(Lanes states) noexcept nogil:
    return mask_bits(nonzero(states)) != 0


cdef inline void assign(Lanes* number, int value) noexcept nogil:
    cdef int i
    for i in range(<int>DIGITS):
        number[i] = everywhere(value >> i & 1)


cdef inline Lanes numbers_at(const Lanes* number, size_t row) noexcept nogil:
    """Give the numbers of the states that stood in this vector before `transpose`."""
    cdef Lanes value = 0 - (number[<int>SIGN] >> row & 1)
    cdef int i
    for i in reversed(range(<int>SIGN)):
        value = value << 1 | number[i] >> row & 1
    return value


cdef inline void count_two(Lanes* number, Lanes one, Lanes other) noexcept nogil:
    """Add 1 for each of two slices, which costs little more than to add one."""
    cdef Lanes carry = one & other | (one ^ other) & number[0]
    cdef int i
    number[0] ^= one ^ other
    for i in range(1, <int>DIGITS):
        number[i], carry = number[i] ^ carry, number[i] & carry


cdef inline void subtract(Lanes* number, int amount, Lanes states) noexcept nogil:
    """Lower the number of these states alone."""
    cdef Lanes digit, borrow = every(0)
    cdef int i
    for i in range(<int>DIGITS):
        digit = states & everywhere(amount >> i & 1)
        number[i], borrow = number[i] ^ digit ^ borrow, digit & borrow | (digit ^ borrow) & ~number[i]


cdef inline void replace(Lanes* number, const Lanes* other, Lanes states) noexcept nogil:
    cdef int i
    for i in range(<int>DIGITS):
        number[i] ^= (number[i] ^ other[i]) & states


cdef inline Lanes less(const Lanes* number, const Lanes* other) noexcept nogil:
    """The highest digit in which the two differ decides."""
    cdef Lanes so_far = every(0)
    cdef int i
    for i in range(<int>SIGN):
        so_far ^= (so_far ^ other[i]) & (number[i] ^ other[i])
    return so_far ^ (so_far ^ number[<int>SIGN]) & (number[<int>SIGN] ^ other[<int>SIGN])
