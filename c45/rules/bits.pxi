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


cdef struct Near:
    # The rows of one word that come near to meeting some conditions.
    uint64_t fail_none
    uint64_t fail_one  # or none
    Py_ssize_t at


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
    """Add up the 2x2 table of each condition of some rules.

    Level d of a stack has the words near a rule's first d conditions. Sorted rules start alike,
    and each works out only the levels that it does not share with the one before.
    """
    cdef Py_ssize_t rule, i, j, d, at, length, shared, previous = 0, n_words = classes.shape[1]
    cdef Py_ssize_t n_levels = np.diff(starts[first:stop + 1]).max() + 1
    cdef const uint64_t[::1] everyone = np.bitwise_or.reduce(classes)
    cdef uint8_t[::1] memory = np.empty(n_levels * n_words * sizeof(Near), np.uint8)
    cdef int64_t[::1] sizes = np.full(n_levels, n_words, np.int64)
    cdef Near* stack = <Near*>&memory[0]
    cdef Near* near
    cdef const double* weight = NULL
    cdef const int64_t* body
    cdef const uint64_t* meets
    cdef const uint64_t* right
    if weights is not None:
        weight = &weights[0]
    with nogil:
        for j in range(n_words):
            stack[j] = Near(everyone[j], everyone[j], j)
        for rule in range(first, stop):
            body, length = &conditions[starts[rule]], starts[rule + 1] - starts[rule]
            shared = 0
            while shared < min(previous, length) and body[shared] == body[shared - previous]:
                shared += 1
            for d in range(shared, length):
                near = stack + d * n_words
                sizes[d + 1] = narrow(near, sizes[d], &meeting[body[d], 0], near + n_words)
            previous = length
            near, right = stack + length * n_words, &classes[labels[rule], 0]
            for j in range(sizes[length]):
                tally(&covered[rule, 0], near[j].fail_none, right, weight, near[j].at)
            for i in range(starts[rule], starts[rule + 1]):
                meets = &meeting[conditions[i], 0]
                for j in range(sizes[length]):
                    at = near[j].at
                    tally(&excluded[i, 0], near[j].fail_one & ~meets[at], right, weight, at)


cdef inline Py_ssize_t narrow(
    const Near* before, Py_ssize_t n_before, const uint64_t* meets, Near* after
) noexcept nogil:
    """Take one more condition into account, and return the number of words that are still near."""
    cdef Py_ssize_t j, n = 0
    cdef uint64_t met, fail_one
    for j in range(n_before):
        met = meets[before[j].at]
        fail_one = (before[j].fail_one & met) | before[j].fail_none
        after[n].fail_none, after[n].fail_one = before[j].fail_none & met, fail_one
        after[n].at = before[j].at
        n += fail_one != 0
    return n


def rows_at_most(const double[:] column, const double[::1] thresholds, uint64_t[:, ::1] sets):
    """Fill empty sets with the rows up to each rising threshold, and a last with all known ones."""
    cdef Py_ssize_t row, i, w, n, half
    cdef double value
    with nogil:
        for row in range(column.shape[0]):
            value, i, n = column[row], 0, thresholds.shape[0] + 1
            while n > 1:  # A binary search with no branch to mispredict.
                half = n >> 1
                i += half * (thresholds[i + half - 1] < value)
                n -= half
            sets[i, row >> 6] |= <uint64_t>(value == value) << (row & 63)
        for i in range(thresholds.shape[0]):
            for w in range(sets.shape[1]):
                sets[i + 1, w] |= sets[i, w]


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
