# Who owns the kernel's raw pointers.

cdef extern from *:
    """
    #ifndef __GNUC__
    #define __builtin_prefetch(address)
    #endif
    """
    void prefetch "__builtin_prefetch"(const void* address) noexcept nogil

cdef enum:
    LARGE_BLOCK = 1 << 22

cdef struct Link:  # It heads a block.
    Link* next
    double padding


@cython.no_gc  # Or the cycle collector could free the blocks before a `__dealloc__` reads them.
cdef class MemoryOwner:
    """Hands out memory that lives as long as the object does."""

    cdef list blocks  # The objects whose memory it uses.
    cdef Link* own_blocks

    def __cinit__(self):
        self.blocks = []

    def __dealloc__(self):
        cdef Link* block
        while self.own_blocks != NULL:
            block, self.own_blocks = self.own_blocks, self.own_blocks.next
            free(block)

    cdef void* allocate(self, size_t n_bytes) except NULL:
        if n_bytes < LARGE_BLOCK:
            return self.keep(malloc(sizeof(Link) + n_bytes))
        # NumPy asks for huge pages, which makes large blocks much cheaper to touch.
        cdef uint8_t[::1] block = np.empty(n_bytes, np.uint8)
        self.blocks.append(block.base)
        return &block[0]

    cdef void* zeroed(self, size_t n_bytes) except NULL:
        return self.keep(calloc(sizeof(Link) + n_bytes, 1))  # Pages that are not used stay free.

    cdef inline void* keep(self, void* block) except NULL nogil:
        (<Link*>checked(block)).next = self.own_blocks
        self.own_blocks = <Link*>block
        return self.own_blocks + 1

    cdef double* doubles(self, size_t n) except NULL:
        return <double*>self.allocate(n * sizeof(double))

    cdef int32_t* integers(self, size_t n) except NULL:
        return <int32_t*>self.allocate(n * sizeof(int32_t))


cdef inline void* checked(void* block) except NULL nogil:
    if block == NULL:
        with gil:
            raise MemoryError
    return block


@cython.final
cdef class Pool(MemoryOwner):
    """Many small blocks, taken without the GIL and freed together."""

    cdef char* spare
    cdef size_t n_spare, chunk

    cdef inline void* take(self, size_t n_bytes) except NULL nogil:
        n_bytes = (n_bytes + 7) // 8 * 8
        if n_bytes >= self.n_spare:
            self.chunk = min(2 * self.chunk + (1 << 14), <size_t>1 << 20)
            self.n_spare = max(n_bytes, self.chunk)
            self.spare = <char*>self.keep(malloc(sizeof(Link) + self.n_spare))
        self.spare += n_bytes
        self.n_spare -= n_bytes
        return self.spare - n_bytes


@cython.final
cdef class Buffer:
    """A block that grows on demand and keeps its contents. Growing moves it."""

    cdef void* data
    cdef size_t size

    cdef inline void* reserve(self, size_t n_bytes) except NULL nogil:
        if n_bytes >= self.size:
            self.data = checked(realloc(self.data, 2 * n_bytes + 64))
            self.size = 2 * n_bytes + 64
        return self.data

    cdef to_array(self, Py_ssize_t n, dtype):
        """A copy of the first `n` items."""
        array = np.empty(n, dtype)
        cdef uint8_t[::1] target = array.view(np.uint8)
        if n:
            memcpy(&target[0], self.data, target.shape[0])
        return array

    def __dealloc__(self):
        free(self.data)
