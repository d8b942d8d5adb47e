# Giving each row a small code, in a column with few values.

cdef enum:
    MIN_CODES = 32  # A column with up to so many numbers, or twice the categories, is counted.
    MAX_CODES = 512
    HASH_BITS = 13
    ROWS_SAMPLED = 256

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

cdef struct Found:
    double value
    Py_ssize_t code


cdef inline Py_ssize_t most_codes(Py_ssize_t n_rows, Py_ssize_t n_classes) noexcept nogil:
    """Counting pays while a column's values are few. Each costs a row of classes at a node."""
    return max(MIN_CODES, min(4 * MAX_CODES // (n_classes * n_classes), MAX_CODES, n_rows // 2))


cdef void code_categories(
    IndexedColumn* attribute, Column column, Py_ssize_t n_rows, Py_ssize_t most, uint16_t* codes
) noexcept nogil:
    cdef Py_ssize_t row
    if attribute.n_categories <= max(most, 2 * MIN_CODES):
        attribute.counted, attribute.n_values = True, attribute.n_categories
        for row in range(n_rows):
            codes[row] = code_at(column, row) + 1


cdef int compare_found(const void* a, const void* b) noexcept nogil:
    return 1 if (<const Found*>a).value > (<const Found*>b).value else -1


cdef void code_numbers(
    IndexedColumn* attribute, Column column, Py_ssize_t n_rows, Py_ssize_t most, uint16_t* codes
) noexcept nogil:
    """Code a column by rank, or give up as soon as it shows too many values.

    Values are hashed by their bits, so that NaN is like any other.
    """
    cdef uint16_t buckets[1 << HASH_BITS]
    cdef uint16_t rank[MAX_CODES + 1]
    cdef uint64_t bits_of_code[MAX_CODES + 1]
    cdef Found found[MAX_CODES]
    cdef int hash_bits = bit_length(most - 1) + 4
    cdef Py_ssize_t row, bucket, code, n = 0, n_numbers = 0
    cdef uint64_t bits
    memset(buckets, 0, sizeof(uint16_t) << hash_bits)
    bits_of_code[0] = bits_of(-0.0)  # No value has these.
    for row in range(n_rows):
        bits = bits_of(value_at(column, False, row))
        bucket = (bits ^ bits >> 32) * HASH_FACTOR >> 64 - hash_bits
        while bits_of_code[buckets[bucket]] != bits:
            if buckets[bucket]:
                bucket = (bucket + 1) & (1 << hash_bits) - 1
                continue
            if n == most:
                return
            n += 1
            buckets[bucket], bits_of_code[n], rank[n] = n, bits, 0
            found[n_numbers] = Found(value_at(column, False, row), n)
            n_numbers += not isnan(found[n_numbers].value)
        codes[row] = buckets[bucket]
    qsort(found, n_numbers, sizeof(Found), compare_found)
    for code in range(n_numbers):
        attribute.numbers[code], rank[found[code].code] = found[code].value, code + 1
    for row in range(n_rows):
        codes[row] = rank[codes[row]]
    attribute.counted, attribute.n_values = True, n_numbers


cdef int32_t usual_code(
    const IndexedColumn* attribute, const uint16_t* codes, Py_ssize_t n_rows
) noexcept nogil:
    """The code of nearly all rows, if it is unknown or one of two, as in an indicator. Else -1."""
    cdef Py_ssize_t i, code, n_found, n = min(n_rows, ROWS_SAMPLED), step = n_rows // n
    for code in range(3 if attribute.n_values == 2 else 1):
        n_found = 0
        for i in range(n):
            n_found += codes[i * step] == code
        if n_found >= (USUAL_SHARE if code else 0.5) * n:
            return code
    return -1
