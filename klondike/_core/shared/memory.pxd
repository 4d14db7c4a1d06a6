"""All of a search's memory is drawn against one byte budget."""

from libc.stdint cimport int64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from klondike._core.shared.contract cimport STOP_ALLOCATION, STOP_MEMORY
from klondike._core.shared.platform cimport atomic_add, atomic_store, system_allocate, system_free


cdef enum:
    # Smaller blocks come from the heap, which reuses them. Mapping and unmapping the tables of one deal after
    # another holds up every thread of the process: it cost two workers a sixth of their time.
    FROM_SYSTEM = 1 << 22


cdef struct Budget:
    int64_t used
    int64_t limit  # 0 for none.
    int64_t failure  # The Stop that a refused request calls for.


cdef inline void* allocate(Budget* budget, size_t size) noexcept nogil:
    """Zeroed memory, or NULL with the reason in `budget.failure`."""
    cdef void* block = NULL
    if atomic_add(&budget.used, size) + <int64_t>size > budget.limit > 0:
        atomic_store(&budget.failure, STOP_MEMORY)
    else:
        block = calloc(size, 1) if size < FROM_SYSTEM else system_allocate(size)
        if block == NULL:
            atomic_store(&budget.failure, STOP_ALLOCATION)
    if block == NULL:
        atomic_add(&budget.used, -<int64_t>size)
    return block


cdef inline void deallocate(Budget* budget, void* block, size_t size) noexcept nogil:
    if block == NULL:
        return
    if size < FROM_SYSTEM:
        free(block)
    else:
        system_free(block, size)
    atomic_add(&budget.used, -<int64_t>size)


cdef enum:
    SMALLEST_BUFFER = 1000  # Enough for most searches, and within the C allocator's fast path.


cdef struct Buffer:
    char* data
    size_t capacity


cdef inline bint grow_buffer(Budget* budget, Buffer* buffer, size_t size) noexcept nogil:
    cdef size_t capacity = max(size, 2 * buffer.capacity, <size_t>SMALLEST_BUFFER)
    cdef char* data = <char*>allocate(budget, capacity)
    if data == NULL:
        return False
    if buffer.capacity:
        memcpy(data, buffer.data, buffer.capacity)
    deallocate(budget, buffer.data, buffer.capacity)
    buffer[0] = Buffer(data, capacity)
    return True


cdef inline bint reserve(Budget* budget, Buffer* buffer, size_t size) noexcept nogil:
    """Make the buffer hold `size` bytes, keeping its contents. It may move."""
    return size <= buffer.capacity or grow_buffer(budget, buffer, size)


cdef inline void free_buffer(Budget* budget, Buffer* buffer) noexcept nogil:
    deallocate(budget, buffer.data, buffer.capacity)
    buffer[0] = Buffer(NULL, 0)
