# The training rows, indexed once for any number of trees.
#
# A column with few values is *counted*: each row gets a one-byte code, and a node fills a
# value-by-class table. Any other column is *listed*: its known rows are sorted once, and every
# split keeps the order. An entry of a list packs a row, its class and the NEW_VALUE bit.

cdef enum:
    MAX_COUNTED_NUMBERS = 32
    MAX_COUNTED_CATEGORIES = 64
    HASH_BITS = 10

cdef const uint64_t GOLDEN_RATIO = 0x9E3779B97F4A7C15ULL

cdef struct SortedList:
    uint32_t* entries
    int32_t length
    bint has_ties

cdef struct Attribute:
    int32_t n_categories  # -1 if numeric
    bint counted
    int32_t place  # among the counted columns, or among the listed ones
    int32_t n_values  # counted: codes run from 1 to this, and 0 is unknown
    double* numbers  # counted and numeric: the value of code 1, 2, ...
    SortedList rows  # listed

cdef struct Packing:
    int row_shift
    uint32_t label_mask  # 0 when rows and classes are too many to share an entry
    const int32_t* labels


cdef inline Py_ssize_t row_of(Packing packing, uint32_t entry) noexcept nogil:
    return entry >> packing.row_shift


cdef inline Py_ssize_t label_of(Packing packing, uint32_t entry) noexcept nogil:
    if packing.label_mask:
        return entry >> 1 & packing.label_mask
    return packing.labels[entry >> 1]


@cython.final
cdef class TrainingTable(Owner):
    """Call `index` on every column, from any threads, and then `finish`."""

    cdef ColumnView view
    cdef const int32_t[::1] labels
    cdef Py_ssize_t n_rows, n_classes, n_attributes, n_counted, n_listed, max_branches
    cdef bint count_numbers
    cdef Attribute* attributes
    cdef int32_t* counted  # the attribute at each place
    cdef int32_t* listed
    cdef Packing packing
    cdef uint32_t* entry_of_row
    cdef uint32_t* entries
    cdef uint8_t* codes  # column after column while indexing, row after row once finished
    cdef object code_block

    def __init__(self, columns, n_categories, labels, int n_classes, bint count_numbers):
        cdef double* numbers
        cdef Py_ssize_t j, row
        self.view = ColumnView(columns)
        self.labels = labels
        self.n_rows, self.n_attributes = self.view.n_rows, self.view.n_columns
        self.n_classes = n_classes
        self.max_branches = max(2, *n_categories)
        self.count_numbers = count_numbers
        self.attributes = <Attribute*>self.zeroed(self.n_attributes * sizeof(Attribute))
        numbers = self.doubles(self.n_attributes * MAX_COUNTED_NUMBERS)
        for j in range(self.n_attributes):
            self.attributes[j].n_categories = n_categories[j]
            self.attributes[j].numbers = numbers + j * MAX_COUNTED_NUMBERS

        label_bits = (<object>n_classes - 1).bit_length()
        if label_bits + (<object>self.n_rows - 1).bit_length() > 31:
            label_bits = 0
        self.packing = Packing(label_bits + 1, (1 << label_bits) - 1, &self.labels[0])
        self.entry_of_row = <uint32_t*>self.integers(self.n_rows)
        for row in range(self.n_rows):
            self.entry_of_row[row] = (
                row << self.packing.row_shift | (self.labels[row] & self.packing.label_mask) << 1
            )
        # Each column touches its share of one of these, and untouched pages cost nothing.
        self.entries = <uint32_t*>self.integers(self.n_attributes * self.n_rows)
        self.replace_codes(self.n_attributes)

    cdef replace_codes(self, Py_ssize_t n_columns):
        cdef uint8_t[::1] block = np.empty(n_columns * self.n_rows + 1, np.uint8)
        self.code_block, self.codes = block, &block[0]

    def index(self, Py_ssize_t start, Py_ssize_t stop):
        """Code or sort the columns from `start` up to `stop`."""
        cdef uint64_t[::1] keys = np.empty(self.n_rows, np.uint64)
        cdef Attribute* attribute
        cdef Column column
        cdef Py_ssize_t j
        for j in range(start, stop):
            attribute, column = &self.attributes[j], self.view.columns[j]
            with nogil:
                if attribute.n_categories >= 0:
                    code_categories(attribute, column, self.n_rows, self.codes + j * self.n_rows)
                elif self.count_numbers:
                    code_numbers(attribute, column, self.n_rows, self.codes + j * self.n_rows)
            if not attribute.counted:
                attribute.rows.entries = self.entries + j * self.n_rows
                attribute.rows.length = sort_column(
                    column, attribute.n_categories >= 0, self.n_rows, self.entry_of_row, keys,
                    attribute.rows.entries,
                )
                attribute.rows.has_ties = (
                    count_values(attribute.rows.entries, attribute.rows.length)
                    < attribute.rows.length
                )
            PyErr_CheckSignals()

    def finish(self):
        """Give the columns their places, and lay the codes out by row."""
        cdef const uint8_t[::1] by_column = self.code_block
        cdef Py_ssize_t j, row, n_rows = self.n_rows, width
        cdef uint8_t* by_row
        cdef int32_t* counted = self.integers(self.n_attributes)
        self.counted, self.listed = counted, self.integers(self.n_attributes)
        for j in range(self.n_attributes):
            if self.attributes[j].counted:
                self.attributes[j].place, counted[self.n_counted] = self.n_counted, j
                self.n_counted += 1
            else:
                self.attributes[j].place, self.listed[self.n_listed] = self.n_listed, j
                self.n_listed += 1
        self.replace_codes(self.n_counted)
        by_row, width = self.codes, self.n_counted
        with nogil:
            for row in range(n_rows):
                for j in range(width):
                    by_row[row * width + j] = by_column[counted[j] * n_rows + row]

    cdef double largest_value(self, int32_t j, double limit) noexcept nogil:
        """The largest value of a numeric column that is at most `limit`. There must be one."""
        cdef const Attribute* attribute = &self.attributes[j]
        cdef Py_ssize_t low = 0, middle
        cdef Py_ssize_t high = attribute.n_values if attribute.counted else attribute.rows.length
        while high - low > 1:
            middle = (low + high) // 2
            if self.value_in_order(j, attribute.rows.entries, middle) <= limit:
                low = middle
            else:
                high = middle
        return self.value_in_order(j, attribute.rows.entries, low)

    cdef inline double value_in_order(
        self, int32_t j, const uint32_t* entries, Py_ssize_t i
    ) noexcept nogil:
        """The i-th distinct number of a counted column, or the number at a list's i-th entry."""
        if self.attributes[j].counted:
            return self.attributes[j].numbers[i]
        return value_at(self.view.columns[j], False, row_of(self.packing, entries[i]))


cdef inline Py_ssize_t count_values(const uint32_t* entries, Py_ssize_t n) noexcept nogil:
    cdef uint32_t count = 0
    cdef Py_ssize_t i
    for i in range(n):
        count += entries[i] & NEW_VALUE
    return count


cdef void code_categories(
    Attribute* attribute, Column column, Py_ssize_t n_rows, uint8_t* codes
) noexcept nogil:
    cdef Py_ssize_t row
    if attribute.n_categories <= MAX_COUNTED_CATEGORIES:
        attribute.counted, attribute.n_values = True, attribute.n_categories
        for row in range(n_rows):
            codes[row] = code_at(column, row) + 1


cdef void code_numbers(
    Attribute* attribute, Column column, Py_ssize_t n_rows, uint8_t* codes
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
        bucket = bits_of(value) * GOLDEN_RATIO >> 64 - HASH_BITS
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
