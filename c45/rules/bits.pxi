# Conditions as sets of rows: what a rule covers, and what each of its conditions keeps out.

cdef extern from *:
    const uint64_t BYTES "0x0101010101010101ULL"  # Its multiples repeat a byte eight times.


cdef inline int count_bits(uint64_t word) noexcept nogil:
    """Without the instruction for it, which not every processor has."""
    word -= (word >> 1) & (0x55 * BYTES)
    word = (word & (0x33 * BYTES)) + ((word >> 2) & (0x33 * BYTES))
    return (((word + (word >> 4)) & (0x0F * BYTES)) * BYTES) >> 56


cdef inline int lowest_bit(uint64_t word) noexcept nogil:
    return count_bits(~word & (word - 1))


cdef inline double weigh(uint64_t word, const double* weights, Py_ssize_t at) noexcept nogil:
    """The weight of the rows in the word at a position. Without weights, their number."""
    cdef double total = 0
    if weights == NULL:
        return count_bits(word)
    while word:
        total += weights[64 * at + lowest_bit(word)]
        word &= word - 1
    return total


cdef inline void tally(
    double* cells, uint64_t word, const uint64_t* right, const double* weights, Py_ssize_t at
) noexcept nogil:
    """Add a word's rows to the right and the wrong cases. Most words have one class."""
    if word:
        if word & right[at]:
            cells[0] += weigh(word & right[at], weights, at)
        if word & ~right[at]:
            cells[1] += weigh(word & ~right[at], weights, at)


def tabulate(
    const uint64_t[:, ::1] meeting,  # by condition, the rows that meet it
    const uint64_t[:, ::1] classes,  # by class, its rows
    const double[::1] weights,       # or None
    const int64_t[::1] starts,
    const int64_t[::1] conditions,
    const int32_t[::1] labels,
    double[:, ::1] covered,          # out, by rule: the right and wrong cases that it covers
    double[:, ::1] excluded,         # out, like `conditions`: those that fail only this one
    Py_ssize_t first,
    Py_ssize_t stop,
):
    """Add up the 2x2 table of each condition of some rules."""
    cdef Py_ssize_t rule, i, j, w, n_near, n_words = classes.shape[1]
    cdef const uint64_t[::1] everyone = np.bitwise_or.reduce(classes)
    cdef uint64_t[::1] fail_none = np.empty(n_words, np.uint64)
    cdef uint64_t[::1] fail_one = np.empty(n_words, np.uint64)  # or none
    cdef int32_t[::1] near = np.empty(n_words, np.int32)  # the words with a row that fails one
    cdef const double* weight = NULL
    cdef const uint64_t* meets
    cdef const uint64_t* right
    if weights is not None:
        weight = &weights[0]
    with nogil:
        for rule in range(first, stop):
            right = &classes[labels[rule], 0]
            for w in range(n_words):
                fail_none[w] = fail_one[w] = everyone[w]
            for i in range(starts[rule], starts[rule + 1]):
                narrow(&fail_none[0], &fail_one[0], &meeting[conditions[i], 0], n_words)
            n_near = 0
            for w in range(n_words):
                near[n_near] = w
                n_near += fail_one[w] != fail_none[w]
                tally(&covered[rule, 0], fail_none[w], right, weight, w)
            for i in range(starts[rule], starts[rule + 1]):
                meets = &meeting[conditions[i], 0]
                for j in range(n_near):
                    w = near[j]
                    tally(&excluded[i, 0], fail_one[w] & ~meets[w], right, weight, w)


cdef inline void narrow(
    uint64_t* fail_none, uint64_t* fail_one, const uint64_t* meets, Py_ssize_t n_words
) noexcept nogil:
    """Take one more condition into account."""
    cdef Py_ssize_t w
    for w in range(n_words):
        fail_one[w] = (fail_one[w] & meets[w]) | fail_none[w]
        fail_none[w] &= meets[w]


def rows_meeting(const uint64_t[:, ::1] meeting, const int64_t[::1] conditions):
    """The positions of the rows that meet all of one or more conditions."""
    cdef Py_ssize_t i, w, n = 0
    cdef uint64_t[::1] words = np.array(meeting[conditions[0]])
    cdef int32_t[::1] rows
    with nogil:
        for i in range(1, conditions.shape[0]):
            for w in range(words.shape[0]):
                words[w] &= meeting[conditions[i], w]
        for w in range(words.shape[0]):
            n += count_bits(words[w])
    rows = result = np.empty(n, np.int32)
    with nogil:
        n = 0
        for w in range(words.shape[0]):
            while words[w]:
                rows[n] = 64 * w + lowest_bit(words[w])
                words[w] &= words[w] - 1
                n += 1
    return result
