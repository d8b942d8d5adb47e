# The training rows, indexed once for any number of trees.
#
# A column with few values is *counted*: a node sums class weights by value. Any other column is
# *listed*: its known rows are sorted once, and every split keeps the order.

cdef enum:
    COLUMNS_PER_GATHER = 4


@cython.final
cdef class TrainingTable(MemoryOwner):
    """Call `index` on every column, then `place`, and then `lay_out` on every row.

    Both loops can be shared among threads.
    """

    cdef ColumnView view
    cdef const int32_t[::1] labels
    cdef Py_ssize_t n_rows, n_classes, n_attributes, n_counted, n_listed, max_branches
    cdef bint count_numbers
    cdef IndexedColumn* attributes
    cdef int32_t* counted  # The attributes that are counted, in column order,
    cdef int32_t* listed  # and those that are listed.
    cdef Packing packing
    cdef uint32_t* entries
    cdef uint16_t[:, ::1] codes  # By attribute and row. They are in the `records` too.
    cdef Records records
    cdef Py_ssize_t n_bins, most_codes

    def __init__(self, columns, n_categories, fillers, labels, int n_classes, bint count_numbers):
        cdef double* numbers
        cdef Py_ssize_t j
        self.view = ColumnView(columns)
        self.labels = labels
        self.n_rows, self.n_attributes = self.view.n_rows, self.view.n_columns
        self.n_classes = n_classes
        self.max_branches = max(2, *n_categories)
        self.count_numbers = count_numbers
        self.attributes = <IndexedColumn*>self.zeroed(self.n_attributes * sizeof(IndexedColumn))
        self.most_codes = most_codes(self.n_rows, n_classes)
        numbers = self.doubles(self.n_attributes * self.most_codes)
        for j in range(self.n_attributes):
            self.attributes[j].n_categories = n_categories[j]
            self.attributes[j].filler = fillers[j]
            self.attributes[j].numbers = numbers + j * self.most_codes

        label_bits = (<object>n_classes - 1).bit_length()
        if label_bits + (<object>self.n_rows - 1).bit_length() > 31:
            label_bits = 0
        self.packing = Packing(label_bits + 1, (1 << label_bits) - 1, &self.labels[0])
        # A column uses only one of these two arrays. Pages that are never touched take no memory.
        self.entries = <uint32_t*>self.integers(self.n_attributes * self.n_rows)
        self.codes = np.empty((self.n_attributes, self.n_rows), np.uint16)

    def index(self, Py_ssize_t start, Py_ssize_t stop):
        """Code or sort the columns from `start` up to `stop`."""
        cdef Sorter sorter = Sorter.make(self.packing, self.n_rows)
        cdef double[:, ::1] gathered = np.empty((COLUMNS_PER_GATHER, self.n_rows))
        cdef Column columns[COLUMNS_PER_GATHER]
        cdef Py_ssize_t first, j, n
        for first in range(start, stop, COLUMNS_PER_GATHER):
            n = min(stop - first, COLUMNS_PER_GATHER)
            with nogil:
                self.gather(first, n, gathered, columns)
                for j in range(first, first + n):
                    self.code(j, columns[j - first])
                    if not self.attributes[j].counted:
                        self.sort(j, columns[j - first], sorter)
                    if self.attributes[j].n_categories < 0:
                        self.check_precision(&self.attributes[j], columns[j - first])

    def needing_doubles(self):
        """The positions of the columns with values that are too close for 32-bit floats."""
        return [j for j in range(self.n_attributes) if self.attributes[j].needs_doubles]

    def ranks(self, Py_ssize_t j):
        """A counted column's codes by row, and its numbers in rising order. Otherwise None."""
        cdef const IndexedColumn* attribute = &self.attributes[j]
        if not attribute.counted or attribute.n_categories >= 0 or attribute.n_values == 0:
            return None
        return self.codes.base[j], np.array(<double[:attribute.n_values]>attribute.numbers)

    cdef void check_precision(self, IndexedColumn* attribute, Column column) noexcept nogil:
        cdef const uint32_t* entries = attribute.rows.entries
        cdef double value, previous = NAN
        cdef Py_ssize_t i
        if not attribute.counted and not may_be_too_close(column, self.n_rows):
            return
        for i in range(attribute.n_values if attribute.counted else attribute.rows.length):
            if attribute.counted:
                value = attribute.numbers[i]
            elif entries[i] & NEW_VALUE:
                value = number_at(column, row_of(self.packing, entries[i]))
            else:
                continue
            if too_close_for_floats(previous, value):
                attribute.needs_doubles = True
                return
            previous = value

    cdef void gather(
        self, Py_ssize_t first, Py_ssize_t n, double[:, ::1] space, Column* columns
    ) noexcept nogil:
        """Make columns contiguous. Those of a row-major table share their cache lines."""
        cdef Py_ssize_t tile, j, row, n_rows = self.n_rows, width = sizeof(double)
        cdef Column source
        for j in range(n):
            columns[j] = self.view.columns[first + j]
            if self.attributes[first + j].n_categories < 0 and columns[j].stride > width:
                columns[j] = Column(<char*>&space[j, 0], width)
        for tile in range(n_tiles(self.n_rows, ROWS_PER_TILE)):
            for j in range(n):
                source = self.view.columns[first + j]
                if columns[j].data == source.data:
                    continue
                for row in range(tile * ROWS_PER_TILE, min((tile + 1) * ROWS_PER_TILE, n_rows)):
                    space[j, row] = number_at(source, row)

    cdef void code(self, Py_ssize_t j, Column column) noexcept nogil:
        cdef IndexedColumn* attribute = &self.attributes[j]
        if attribute.n_categories >= 0:
            code_categories(attribute, column, self.n_rows, self.most_codes, &self.codes[j, 0])
        elif self.count_numbers:
            code_numbers(attribute, column, self.n_rows, self.most_codes, &self.codes[j, 0])
        if attribute.counted:
            attribute.usual_code = usual_code(attribute, &self.codes[j, 0], self.n_rows)

    cdef void sort(self, Py_ssize_t j, Column column, Sorter sorter) noexcept nogil:
        cdef IndexedColumn* attribute = &self.attributes[j]
        cdef uint32_t* entries = self.entries + j * self.n_rows
        cdef Py_ssize_t n = sorter.sort(column, attribute.n_categories >= 0, entries)
        attribute.counted, attribute.n_values = False, 0
        attribute.rows = SortedList(entries, n, count_values(entries, n) < n)

    def lay_out(self, Py_ssize_t start, Py_ssize_t stop):
        """Write the records of the rows from `start` up to `stop`."""
        with nogil:
            self.records.fill(
                self.attributes, self.counted, self.n_counted, self.codes, start, stop
            )

    def place(self):
        """Give the columns their places, and make room for the records."""
        cdef IndexedColumn* attribute
        cdef Py_ssize_t j
        self.counted = self.integers(self.n_attributes)
        self.listed = self.integers(self.n_attributes)
        self.n_bins = BINS_PER_BATCH
        for j in range(self.n_attributes):
            attribute = &self.attributes[j]
            if attribute.counted and self.n_bins + attribute.n_values + 1 >= MAX_BINS:
                self.sort(j, self.view.columns[j], Sorter.make(self.packing, self.n_rows))
            if attribute.counted:
                attribute.place, self.counted[self.n_counted] = self.n_counted, j
                self.n_counted += 1
                attribute.first_bin = self.n_bins
                self.n_bins += attribute.n_values + 1
            else:
                attribute.place, self.listed[self.n_listed] = self.n_listed, j
                self.n_listed += 1
        self.records = Records()
        self.records.make_room(self.attributes, self.counted, self.n_counted, self.codes)

    cdef void snap(self, const int32_t* attributes, double* limits, Py_ssize_t n) noexcept nogil:
        """Lower each limit to its numeric column's largest value that is not above it.

        The binary searches advance side by side, so that their cache misses overlap. A NaN stays.
        """
        cdef Py_ssize_t found[ROWS_PER_TILE]
        cdef Py_ssize_t tile, first, i, bit, probe
        for tile in range(n_tiles(n, ROWS_PER_TILE)):
            first = tile * ROWS_PER_TILE
            memset(found, 0, sizeof(found))
            for bit in reversed(range(bit_length(self.n_rows))):
                for i in range(first, min(first + ROWS_PER_TILE, n)):
                    if not isnan(limits[i]):
                        probe = found[i - first] + (<Py_ssize_t>1 << bit)
                        found[i - first] += (
                            <Py_ssize_t>(self.ranked(attributes[i], probe) <= limits[i]) << bit
                        )
            for i in range(first, min(first + ROWS_PER_TILE, n)):
                if not isnan(limits[i]):
                    limits[i] = self.ranked(attributes[i], found[i - first])

    cdef inline double ranked(self, int32_t j, Py_ssize_t rank) noexcept nogil:
        """A whole column's value at a rank, or its largest if there are not that many."""
        cdef const IndexedColumn* attribute = &self.attributes[j]
        cdef Py_ssize_t n = attribute.n_values if attribute.counted else attribute.rows.length
        return self.value_in_order(j, attribute.rows.entries, min(rank, n - 1))

    cdef inline double value_in_order(
        self, int32_t j, const uint32_t* entries, Py_ssize_t i
    ) noexcept nogil:
        """The i-th distinct number of a counted column, or the number at a list's i-th entry."""
        if self.attributes[j].counted:
            return self.attributes[j].numbers[i]
        return value_at(self.view.columns[j], False, row_of(self.packing, entries[i]))


cdef bint may_be_too_close(Column column, Py_ssize_t n_rows) noexcept nogil:
    """It takes a value that is exactly a float, and one that is no small whole number.

    Reading a column in its own order to see that is far quicker than reading it in sorted order.
    """
    cdef bint has_float = False, has_other = False
    cdef Py_ssize_t row
    cdef double value
    for row in range(n_rows):
        value = number_at(column, row)
        has_float |= <float>value == value
        has_other |= fabs(value - <int32_t>(value if fabs(value) < 1 << 22 else 0)) > 0
        if has_float & has_other:
            return True
    return False


cdef inline Py_ssize_t count_values(const uint32_t* entries, Py_ssize_t n) noexcept nogil:
    cdef uint32_t count = 0
    cdef Py_ssize_t i
    for i in range(n):
        count += entries[i] & NEW_VALUE
    return count
