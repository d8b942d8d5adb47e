# Counting, listing and weighing the rows of one word.

cdef extern from *:
    const uint64_t BYTES "0x0101010101010101ULL"  # Its multiples repeat a byte eight times.


cdef inline int count_bits(uint64_t word) noexcept nogil:
    """Without the instruction for it, which not every processor has."""
    word -= (word >> 1) & (0x55 * BYTES)
    word = (word & (0x33 * BYTES)) + ((word >> 2) & (0x33 * BYTES))
    return (((word + (word >> 4)) & (0x0F * BYTES)) * BYTES) >> 56


cdef inline Py_ssize_t take_row(uint64_t* word, Py_ssize_t at) noexcept nogil:
    """Remove the first row from the word at a position, and return it."""
    cdef Py_ssize_t row = 64 * at + count_bits(~word[0] & (word[0] - 1))
    word[0] &= word[0] - 1
    return row


cdef inline double weigh(uint64_t word, const double* weights, Py_ssize_t at) noexcept nogil:
    """The weight of the rows in the word at a position. Without weights, their number."""
    cdef double total = 0
    if weights == NULL:
        return count_bits(word)
    while word:
        total += weights[take_row(&word, at)]
    return total
