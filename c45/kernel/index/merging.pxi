# Finding the rows that are equal in every column. Such rows are of one *kind*.

cdef enum:
    KEY_BITS = 64
    ROWS_PER_LOOK = 1 << 9


@cython.final
cdef class RowKinds(MemoryOwner):
    """A row's codes are the digits of its *key*, so this works only if all of them fit in one."""

    cdef ColumnView view
    cdef const uint16_t* codes[KEY_BITS]  # Of each numeric column. Categories are their own codes.
    cdef int widths[KEY_BITS]
    cdef bint fits

    def __init__(self, columns, n_categories):
        cdef double numbers[MAX_CODES]
        cdef IndexedColumn coded
        cdef uint16_t* codes
        cdef Py_ssize_t j, n_bits = 0
        self.view = ColumnView(columns)
        for j in range(self.view.n_columns):
            coded.counted, coded.n_values, codes = n_categories[j] >= 0, n_categories[j], NULL
            if not coded.counted:
                codes = <uint16_t*>self.allocate(self.view.n_rows * sizeof(uint16_t))
                coded.numbers = numbers
                with nogil:
                    code_numbers(&coded, self.view.columns[j], self.view.n_rows, MAX_CODES, codes)
            n_bits += bit_length(coded.n_values | 1)
            if not coded.counted or n_bits > KEY_BITS:
                return
            self.codes[j], self.widths[j] = codes, bit_length(coded.n_values | 1)
        self.fits = True

    def find(self, const double[::1] weights, Py_ssize_t most_kinds):
        """The first row and the total weight of each kind, or None if there are too many."""
        if not self.fits:
            return None
        cdef Py_ssize_t i, slot, first = 0, n = 0, room = most_kinds + ROWS_PER_LOOK
        cdef int bits = bit_length(room + room // 2)
        cdef int32_t* slots = <int32_t*>self.zeroed(sizeof(int32_t) << bits)  # A kind plus 1, or 0.
        cdef uint64_t* key_of_kind = <uint64_t*>self.allocate(room * sizeof(uint64_t))
        cdef int32_t[::1] firsts = np.empty(room, np.int32)
        cdef double[::1] totals = np.empty(room)
        cdef uint64_t keys[ROWS_PER_LOOK]
        with nogil:
            while first < self.view.n_rows and n <= most_kinds:
                for i in range(self.make_keys(first, keys)):
                    slot = keys[i] * HASH_FACTOR >> 64 - bits
                    while slots[slot] and key_of_kind[slots[slot] - 1] != keys[i]:
                        slot = (slot + 1) & (<Py_ssize_t>1 << bits) - 1
                    if not slots[slot]:
                        firsts[n], key_of_kind[n], totals[n] = first + i, keys[i], 0
                        n += 1
                        slots[slot] = n
                    totals[slots[slot] - 1] += 1 if weights is None else weights[first + i]
                first += ROWS_PER_LOOK
        return None if n > most_kinds else (firsts.base[:n], totals.base[:n].copy())

    cdef inline Py_ssize_t make_keys(self, Py_ssize_t first, uint64_t* keys) noexcept nogil:
        """For the rows of one look. Returns their number."""
        cdef Py_ssize_t i, j, n = min(self.view.n_rows - first, ROWS_PER_LOOK)
        cdef const uint16_t* codes
        cdef Column column
        cdef int width
        memset(keys, 0, n * sizeof(uint64_t))
        for j in range(self.view.n_columns):
            codes, column, width = self.codes[j], self.view.columns[j], self.widths[j]
            if codes != NULL:
                for i in range(n):
                    keys[i] = keys[i] << width | codes[first + i]
            else:
                for i in range(n):
                    keys[i] = keys[i] << width | <uint32_t>(code_at(column, first + i) + 1)
        return n
