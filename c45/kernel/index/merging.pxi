# Finding the rows that are equal in every column. Such rows are of one *kind*.

cdef enum:
    ROWS_PER_LOOK = 1 << 9


cdef inline uint64_t bits_at(Column column, Py_ssize_t width, Py_ssize_t row) noexcept nogil:
    return bits_of(number_at(column, row)) if width == sizeof(double) else code_at(column, row)


@cython.final
cdef class RowMerger(MemoryOwner):
    """Sorts rows into kinds by a hash of their cells, and then checks that they are the same."""

    cdef ColumnView view
    cdef Py_ssize_t[::1] widths

    def __init__(self, columns):
        self.view = ColumnView(columns)
        self.widths = np.array([column.itemsize for column in columns], np.intp)

    def merge(self, const double[::1] weights, Py_ssize_t most_kinds):
        """The first row and the total weight of each kind. None if there are too many kinds."""
        cdef Py_ssize_t look, first, n, i, slot, n_kinds = 0, room = most_kinds + ROWS_PER_LOOK
        cdef int32_t[::1] firsts = np.empty(room, np.int32)
        cdef double[::1] totals = np.zeros(room)
        cdef int bits = bit_length(room) + 1
        cdef int32_t* slots = <int32_t*>self.zeroed(sizeof(int32_t) << bits)  # A kind plus 1, or 0.
        cdef uint64_t* hash_of_kind = <uint64_t*>self.allocate(room * sizeof(uint64_t))
        cdef uint64_t hashes[ROWS_PER_LOOK]
        cdef int32_t models[ROWS_PER_LOOK]
        with nogil:
            for look in range(n_tiles(self.view.n_rows, ROWS_PER_LOOK)):
                first = look * ROWS_PER_LOOK
                n = min(self.view.n_rows - first, ROWS_PER_LOOK)
                self.hash_rows(first, n, hashes)
                for i in range(n):
                    prefetch(slots + (hashes[i] >> 64 - bits))
                for i in range(n):
                    slot = hashes[i] >> 64 - bits
                    while slots[slot] and hash_of_kind[slots[slot] - 1] != hashes[i]:
                        slot = (slot + 1) & (<Py_ssize_t>1 << bits) - 1
                    if not slots[slot]:
                        firsts[n_kinds], hash_of_kind[n_kinds] = first + i, hashes[i]
                        n_kinds += 1
                        slots[slot] = n_kinds
                    models[i] = firsts[slots[slot] - 1]
                    totals[slots[slot] - 1] += 1 if weights is None else weights[first + i]
                if n_kinds > most_kinds or not self.are_same(first, n, models):
                    with gil:
                        return None
        return firsts.base[:n_kinds], totals.base[:n_kinds].copy()

    cdef void hash_rows(self, Py_ssize_t first, Py_ssize_t n, uint64_t* hashes) noexcept nogil:
        cdef Py_ssize_t i, j, width
        cdef Column column
        cdef uint64_t mixed
        memset(hashes, 0, n * sizeof(uint64_t))
        for j in range(self.view.n_columns):
            column, width = self.view.columns[j], self.widths[j]
            for i in range(n):
                mixed = hashes[i] + bits_at(column, width, first + i)
                hashes[i] = (mixed ^ mixed >> 32) * HASH_FACTOR + 1

    cdef bint are_same(self, Py_ssize_t first, Py_ssize_t n, const int32_t* models) noexcept nogil:
        cdef Py_ssize_t i, j, width
        cdef uint64_t differences = 0
        cdef Column column
        for j in range(self.view.n_columns):
            column, width = self.view.columns[j], self.widths[j]
            for i in range(n):
                differences |= bits_at(column, width, first + i) ^ bits_at(column, width, models[i])
        return differences == 0
