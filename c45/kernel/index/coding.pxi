# Giving each row a one-byte code, in a column with few values.

cdef enum:
    MAX_COUNTED_NUMBERS = 32
    MAX_COUNTED_CATEGORIES = 64
    HASH_BITS = 10

cdef const double USUAL_SHARE = 0.7
cdef const uint64_t HASH_FACTOR = 0x61C8864680B583EB  # from the golden ratio

cdef struct SortedList:
    uint32_t* entries
    int32_t length
    bint has_ties

cdef struct IndexedColumn:
    int32_t n_categories  # -1 if numeric
    double filler  # The value or code that stands for unknown in it, or NaN if none does.
    bint counted  # If not, it is listed. table.pxi explains both.
    bint needs_doubles  # Whether two of its numbers are `too_close_for_floats`.
    int32_t place  # Its position among the counted columns, or among the listed ones.
    # Only a counted column has the next four.
    int32_t n_values  # Its codes run from 1 to this, and 0 is unknown.
    int32_t first_bin  # The histogram's bin for its code 0. Those of its other codes follow.
    int32_t usual_code  # The code of most rows, which is not stored, or -1.
    double* numbers  # If it is numeric, the values of the codes from 1 on.
    SortedList rows  # Only a listed column has this.


cdef void code_categories(
    IndexedColumn* attribute, Column column, Py_ssize_t n_rows, uint8_t* codes
) noexcept nogil:
    cdef Py_ssize_t row
    if attribute.n_categories <= MAX_COUNTED_CATEGORIES:
        attribute.counted, attribute.n_values = True, attribute.n_categories
        for row in range(n_rows):
            codes[row] = code_at(column, row) + 1


cdef void code_numbers(
    IndexedColumn* attribute, Column column, Py_ssize_t n_rows, uint8_t* codes
) noexcept nogil:
    """Code a column by rank, or give up as soon as it shows too many values."""
    cdef uint8_t buckets[1 << HASH_BITS]
    cdef uint8_t rank[MAX_COUNTED_NUMBERS + 1]
    cdef double found[MAX_COUNTED_NUMBERS + 1]
    cdef Py_ssize_t row, bucket, code, other, n = 0
    cdef double value
    memset(buckets, 0, sizeof(buckets))
    found[0] = NAN
    for row in range(n_rows):
        value = value_at(column, False, row)
        bucket = bits_of(value) * HASH_FACTOR >> 64 - HASH_BITS
        while found[buckets[bucket]] != value and buckets[bucket]:
            bucket = (bucket + 1) % (1 << HASH_BITS)
        if buckets[bucket] == 0 and not isnan(value):
            if n == MAX_COUNTED_NUMBERS:
                return
            n += 1
            buckets[bucket], found[n] = n, value
        codes[row] = buckets[bucket]
    rank[0] = 0
    for code in range(1, n + 1):
        rank[code] = 0
        for other in range(1, n + 1):
            rank[code] += found[other] <= found[code]
        attribute.numbers[rank[code] - 1] = found[code]
    for row in range(n_rows):
        codes[row] = rank[codes[row]]
    attribute.counted, attribute.n_values = True, n


cdef int32_t usual_code(
    const IndexedColumn* attribute, const uint8_t* codes, Py_ssize_t n_rows
) noexcept nogil:
    """The code of nearly all rows of a two-valued column, such as an indicator, or else -1."""
    cdef uint32_t first = 0, second = 0
    cdef Py_ssize_t row
    if attribute.n_values != 2:
        return -1
    for row in range(n_rows):
        first += codes[row] == 1
        second += codes[row] == 2
    if max(first, second) < USUAL_SHARE * n_rows:
        return -1
    return 1 if first > second else 2
