# Finding the rows that are equal in every column. Such rows are of one *kind*.


def kinds_of_rows(columns, n_categories, const double[::1] weights, Py_ssize_t most_kinds):
    """The first row and the total weight of each kind. None if there are too many kinds.

    A row's codes are the digits of its *key*. So columns with very many values give None too.
    """
    cdef ColumnView view = ColumnView(columns)
    cdef Py_ssize_t j, n_rows = view.n_rows
    cdef uint16_t[::1] codes = np.empty(n_rows, np.uint16)
    cdef uint64_t[::1] keys = np.zeros(n_rows, np.uint64)
    cdef double numbers[MAX_CODES]
    cdef int n_bits = 0
    cdef IndexedColumn coded
    for j in range(view.n_columns):
        coded.n_categories, coded.numbers, coded.counted = n_categories[j], numbers, False
        with nogil:
            if coded.n_categories >= 0:
                code_categories(&coded, view.columns[j], n_rows, MAX_CODES, &codes[0])
            else:
                code_numbers(&coded, view.columns[j], n_rows, MAX_CODES, &codes[0])
        if not coded.counted or n_bits + bit_length(coded.n_values) > 64:
            return None
        add_digit(&keys[0], &codes[0], n_rows, n_bits % 64)
        n_bits += bit_length(coded.n_values)
    return sum_by_key(keys, weights, most_kinds)


cdef void add_digit(
    uint64_t* keys, const uint16_t* codes, Py_ssize_t n, int shift
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(n):
        keys[i] |= <uint64_t>codes[i] << shift


cdef sum_by_key(const uint64_t[::1] keys, const double[::1] weights, Py_ssize_t most_kinds):
    cdef int bits = bit_length(most_kinds) + 1
    cdef int32_t[::1] slots = np.zeros(<Py_ssize_t>1 << bits, np.int32)  # A kind plus 1, or 0.
    cdef int32_t[::1] firsts = np.empty(most_kinds + 1, np.int32)
    cdef uint64_t[::1] key_of_kind = np.empty(most_kinds + 1, np.uint64)
    cdef double[::1] totals = np.empty(most_kinds + 1)
    cdef Py_ssize_t row, slot, n = 0
    with nogil:
        for row in range(keys.shape[0]):
            slot = keys[row] * HASH_FACTOR >> 64 - bits
            while slots[slot] and key_of_kind[slots[slot] - 1] != keys[row]:
                slot = (slot + 1) & slots.shape[0] - 1
            if not slots[slot]:
                firsts[n], key_of_kind[n], totals[n] = row, keys[row], 0
                n += 1
                slots[slot] = n
                if n > most_kinds:
                    break
            totals[slots[slot] - 1] += 1 if weights is None else weights[row]
    return None if n > most_kinds else (firsts.base[:n], totals.base[:n].copy())
