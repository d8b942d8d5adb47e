# Sorting a column, once.
#
# NumPy's vectorised sort is several times faster than its argsort, so each row number rides in
# the low bits of its value. Values that differed only in those bits are put right afterwards.

cdef const uint64_t NORMAL_FLOAT = 0x1000000000000000

cdef enum:
    SPARE_BITS = 2  # Given up so that every key is a normal float, the kind NumPy sorts fastest.
    NEW_VALUE = 1  # The bit of an entry that says its value differs from the one before.


cdef inline double value_at(Column column, bint categorical, Py_ssize_t row) noexcept nogil:
    if not categorical:
        return number_at(column, row) + 0.0  # Adding zero turns -0 into 0.
    return NAN if code_at(column, row) == UNKNOWN else code_at(column, row)


cdef inline uint64_t ordered_bits(double value) noexcept nogil:
    """An integer that sorts as the value does."""
    cdef uint64_t bits = bits_of(value)
    return bits ^ (<uint64_t>(<int64_t>bits >> 63) | <uint64_t>1 << 63)


cdef int compare_keys(const void* a, const void* b) noexcept nogil:
    cdef uint64_t first = (<const uint64_t*>a)[0], second = (<const uint64_t*>b)[0]
    return (first > second) - (first < second)


cdef Py_ssize_t sort_column(
    Column column,
    bint categorical,
    Py_ssize_t n_rows,
    const uint32_t* entry_of_row,
    uint64_t[::1] keys,  # scratch, one per row
    uint32_t* entries,  # out: the known rows' entries in rising order, with NEW_VALUE set
) except -1:
    """Sort a column and return the number of known rows."""
    cdef int row_bits = (<object>n_rows).bit_length()
    cdef uint64_t row_mask = (<uint64_t>1 << row_bits) - 1
    cdef uint64_t lost_mask = (<uint64_t>1 << row_bits + SPARE_BITS) - 1, seen = 0, previous = 0
    cdef Py_ssize_t i, n = 0
    cdef uint64_t order
    cdef double value
    with nogil:
        for i in range(n_rows):
            value = value_at(column, categorical, i)
            order = ordered_bits(value) | -<uint64_t>(value != value)  # Unknowns go last.
            keys[i] = ((order >> SPARE_BITS) + NORMAL_FLOAT) & ~row_mask | i
            seen |= bits_of(value)
            n += value == value
    keys.base.view(np.float64).sort()
    with nogil:
        for i in range(n):
            entries[i] = entry_of_row[keys[i] & row_mask] | ((keys[i] ^ previous) > row_mask)
            previous = keys[i]
        if seen & lost_mask:
            separate_lookalikes(column, row_bits, entry_of_row, &keys[0], entries, n)
    return n


cdef void separate_lookalikes(
    Column column,
    int row_bits,
    const uint32_t* entry_of_row,
    uint64_t* keys,
    uint32_t* entries,
    Py_ssize_t n,
) noexcept nogil:
    """Sort each run of equal keys by the bits that the keys left out."""
    cdef uint64_t row_mask = (<uint64_t>1 << row_bits) - 1
    cdef uint64_t lost_mask = (<uint64_t>1 << row_bits + SPARE_BITS) - 1, row, differences
    cdef Py_ssize_t i, start, stop = 0
    while stop < n:
        start = stop
        stop += 1
        while stop < n and not entries[stop] & NEW_VALUE:
            stop += 1
        if stop - start == 1:
            continue
        differences = 0
        for i in range(start, stop):
            row = keys[i] & row_mask
            keys[i] = (ordered_bits(value_at(column, False, row)) & lost_mask) << row_bits | row
            differences |= keys[i] ^ keys[start]
        if differences > row_mask:
            qsort(keys + start, stop - start, sizeof(uint64_t), compare_keys)
            for i in range(start, stop):
                entries[i] = entry_of_row[keys[i] & row_mask] | (
                    i == start or (keys[i] ^ keys[i - 1]) > row_mask
                )
