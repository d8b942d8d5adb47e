# Sorting a column's rows, once.
#
# An *entry* packs a row, its class and the NEW_VALUE bit. Values are scaled to short keys that
# keep their order, and the keys are radix-sorted. Each run of equal keys is then sorted in the same
# way on a finer scale. That takes about a third of the time of NumPy's `argsort`.

cdef enum:
    NEW_VALUE = 1  # This entry's value differs from the one before it.
    IS_PART = 1  # In a case, that bit says instead that its weight may not be a whole number.
    MAX_DIGIT_BITS = 9
    KEYS_PER_BATCH = 4
    SPARE_KEY_BITS = 6  # beyond those that number the rows, so that few keys are equal
    SHORT_RUN = 24

cdef const double MAX_WHOLE = 1e18  # within an int64

cdef struct Packing:
    int row_shift
    uint32_t label_mask  # 0 when rows and classes are too many to share an entry
    const int32_t* labels

cdef struct Case:
    uint32_t entry  # Its row and class, and the IS_PART bit.
    int32_t branch  # Its branch at the test that was applied last.
    double weight

cdef struct Keyed:
    uint32_t key
    uint32_t entry


cdef inline uint32_t entry_of(Packing packing, Py_ssize_t row) noexcept nogil:
    return row << packing.row_shift | (packing.labels[row] & packing.label_mask) << 1


cdef inline Py_ssize_t row_of(Packing packing, uint32_t entry) noexcept nogil:
    return entry >> packing.row_shift


cdef inline Py_ssize_t label_of(Packing packing, uint32_t entry) noexcept nogil:
    if packing.label_mask:
        return entry >> 1 & packing.label_mask
    return packing.labels[entry >> 1]


cdef inline double value_at(Column column, bint categorical, Py_ssize_t row) noexcept nogil:
    if not categorical:
        return number_at(column, row) + 0.0  # Adding zero turns -0 into 0.
    return NAN if code_at(column, row) == UNKNOWN else code_at(column, row)


cdef inline uint64_t ordered_bits(double value) noexcept nogil:
    """An integer that sorts as the value does."""
    cdef uint64_t bits = bits_of(value)
    return bits ^ (<uint64_t>(<int64_t>bits >> 63) | <uint64_t>1 << 63)


cdef inline int bit_length(uint64_t number) noexcept nogil:
    cdef int length = 0
    while number:
        number >>= 1
        length += 1
    return length


@cython.final
cdef class Sorter(MemoryOwner):
    cdef Packing packing
    cdef Py_ssize_t n_rows
    cdef Column column
    cdef Keyed* keyed
    cdef double* values  # whose space the radix sort then takes over
    cdef uint32_t* starts

    @staticmethod
    cdef Sorter make(Packing packing, Py_ssize_t n_rows):
        cdef Sorter sorter = Sorter()
        sorter.packing, sorter.n_rows = packing, n_rows
        sorter.keyed = <Keyed*>sorter.allocate(n_rows * sizeof(Keyed))
        sorter.values = sorter.doubles(n_rows)
        sorter.starts = <uint32_t*>sorter.integers(1 << MAX_DIGIT_BITS)
        return sorter

    cdef Py_ssize_t sort(self, Column column, bint categorical, uint32_t* entries) noexcept nogil:
        """Fill `entries` with the known rows in rising order, and return their number."""
        cdef Packing packing = self.packing
        cdef double* values = self.values
        cdef Keyed* keyed = self.keyed
        cdef double value, low = INFINITY, high = -INFINITY, scale
        cdef Py_ssize_t i, n = 0
        cdef bint whole
        cdef int bits
        self.column = column
        for i in range(self.n_rows):
            value = values[n] = value_at(column, categorical, i)
            entries[n] = entry_of(packing, i)
            low, high = value if value < low else low, value if value > high else high
            n += value == value
        bits = key_bits(n)
        scale = ((<int64_t>1 << bits) - 1) / (high - low)
        if n <= SHORT_RUN or not 0 < scale < INFINITY:
            self.sort_run(entries, n, categorical)
            return n
        whole, i = scale >= 1 and fabs(low) < MAX_WHOLE, 0
        while whole and i < n:
            whole = <int64_t>values[i] == values[i]
            i += 1
        if whole:  # Such numbers are their own keys.
            scale, bits = 1, bit_length(<uint64_t>(high - low))
        for i in range(n):
            keyed[i] = Keyed(<int64_t>((values[i] - low) * scale), entries[i])
        self.sort_keys(entries, n, bits)
        if not whole:
            self.sort_equal_keys(entries, n, categorical)
        return n

    cdef void sort_equal_keys(
        self, uint32_t* entries, Py_ssize_t n, bint categorical
    ) noexcept nogil:
        cdef Py_ssize_t start, i = 1
        while i < n:
            if entries[i] & NEW_VALUE:
                i += 1
                continue
            start = i - 1
            while i < n and not entries[i] & NEW_VALUE:
                i += 1
            self.sort_run(entries + start, i - start, categorical)

    cdef void sort_run(self, uint32_t* entries, Py_ssize_t n, bint categorical) noexcept nogil:
        """Sort by the values' bits. Each round settles ten or more, so this nests only so deep."""
        cdef uint64_t* order = <uint64_t*>self.values
        cdef uint64_t low = <uint64_t>-1, high = 0
        cdef Py_ssize_t i
        cdef int shift
        for i in range(n):
            entries[i] &= ~NEW_VALUE
            order[i] = ordered_bits(
                value_at(self.column, categorical, row_of(self.packing, entries[i]))
            )
            low, high = min(low, order[i]), max(high, order[i])
        if n <= SHORT_RUN or low == high:
            insertion_sort(order, entries, n)
            return
        shift = max(bit_length(high - low) - key_bits(n), 0)
        for i in range(n):
            self.keyed[i] = Keyed(order[i] - low >> shift, entries[i])
        self.sort_keys(entries, n, key_bits(n))
        if shift:
            self.sort_equal_keys(entries, n, categorical)

    cdef void sort_keys(self, uint32_t* entries, Py_ssize_t n, int bits) noexcept nogil:
        """Radix-sort `keyed` into `entries`, and mark each new key."""
        cdef int n_digits = max(n_tiles(bits, min(bit_length(n), MAX_DIGIT_BITS)), 1), digit, shift
        cdef int digit_bits = n_tiles(bits, n_digits)
        cdef uint32_t mask = (1 << digit_bits) - 1, total, count
        cdef Keyed* source = self.keyed
        cdef Keyed* target = <Keyed*>self.values
        cdef uint32_t* starts = self.starts
        cdef Py_ssize_t i
        for digit in range(n_digits):
            shift, total = digit * digit_bits, 0
            memset(starts, 0, (mask + 1) * sizeof(uint32_t))
            for i in range(n):
                starts[source[i].key >> shift & mask] += 1
            for i in range(mask + 1):
                count, starts[i] = starts[i], total
                total += count
            for i in range(n // KEYS_PER_BATCH):
                scatter(source + i * KEYS_PER_BATCH, KEYS_PER_BATCH, shift, mask, starts, target)
            for i in range(n - n % KEYS_PER_BATCH, n):
                scatter(source + i, 1, shift, mask, starts, target)
            source, target = target, source
        entries[0] = source[0].entry | NEW_VALUE
        for i in range(1, n):
            entries[i] = source[i].entry | (source[i].key != source[i - 1].key)


cdef inline void scatter(
    const Keyed* source, int n, int shift, uint32_t mask, uint32_t* starts, Keyed* target
) noexcept nogil:
    cdef Keyed items[KEYS_PER_BATCH]
    cdef uint32_t places[KEYS_PER_BATCH]
    cdef int i
    for i in range(n):
        items[i] = source[i]
    for i in range(n):
        places[i] = starts[items[i].key >> shift & mask]
        starts[items[i].key >> shift & mask] = places[i] + 1
    for i in range(n):
        target[places[i]] = items[i]


cdef inline int key_bits(Py_ssize_t n) noexcept nogil:
    return min(bit_length(n) + SPARE_KEY_BITS, 31)


cdef inline void insertion_sort(uint64_t* order, uint32_t* entries, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t i, j
    for i in range(1, n):
        j = i
        while j and order[j - 1] > order[j]:
            order[j - 1], order[j] = order[j], order[j - 1]
            entries[j - 1], entries[j] = entries[j], entries[j - 1]
            j -= 1
    for i in range(n):
        entries[i] |= i == 0 or order[i] != order[i - 1]
