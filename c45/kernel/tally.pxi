# From a node's cases to tables of class weights, with a row per value or per block of a list.
#
# Only the classes present at the node get a column, so deep nodes stay cheap with many classes.

cdef struct Tally:
    const double* rows
    Py_ssize_t n_rows
    Py_ssize_t n_values  # distinct values; filled in for lists only


@cython.final
cdef class Tallier(Owner):
    cdef TrainingTable table
    cdef Task* task
    cdef Py_ssize_t n_classes  # present at the node
    cdef int32_t* column_of_label
    cdef double* distribution  # the node's, over those classes
    cdef double* weight_of_row
    cdef int32_t* whole_counts

    cdef double* counts  # the tables of all counted columns, each starting with its unknown row
    cdef int32_t* table_start

    cdef Py_ssize_t max_rows
    cdef double* blocks
    cdef int32_t* block_start

    def __init__(self, TrainingTable table):
        cdef Py_ssize_t j, n_counted_rows = 0
        for j in range(table.n_counted):
            n_counted_rows += table.attributes[table.counted[j]].n_values + 1
        self.table = table
        self.column_of_label = self.integers(table.n_classes)
        self.distribution = self.doubles(table.n_classes)
        self.weight_of_row = self.doubles(table.n_rows)
        self.whole_counts = <int32_t*>self.zeroed(table.n_classes * sizeof(int32_t))
        self.counts = self.doubles(n_counted_rows * table.n_classes)
        self.table_start = self.integers(table.n_counted)
        self.max_rows = 2 + max(
            MAX_COUNTED_NUMBERS, table.max_branches, <Py_ssize_t>(8 * sqrt(table.n_rows))
        )
        self.blocks = self.doubles(self.max_rows * table.n_classes)
        self.block_start = self.integers(self.max_rows)

    cdef void enter(self, Task* task) noexcept nogil:
        """Get ready to tally a node, and count all its counted columns."""
        cdef Py_ssize_t i, label
        self.task = task
        self.n_classes = 0
        for label in range(self.table.n_classes):
            self.distribution[self.n_classes] = task.node.distribution[label]
            # A class whose weight has underflowed adds nothing, wherever it is counted.
            self.column_of_label[label] = self.n_classes if task.node.distribution[label] else 0
            self.n_classes += task.node.distribution[label] > 0
        if self.table.n_listed and not task.unit_weights:
            for i in range(task.n_cases):
                self.weight_of_row[task.cases[i].row] = task.cases[i].weight
        if task.n_varying:
            self.count_codes()

    cdef void count_codes(self) noexcept nogil:
        cdef const Case* cases = self.task.cases
        cdef const int32_t* varying = self.task.varying
        cdef int32_t* start = self.table_start
        cdef Py_ssize_t i, j, size = 0, n_classes = self.n_classes, n = self.task.n_varying
        cdef const uint8_t* codes
        cdef double* counts
        cdef double weight
        for j in range(n):
            start[j] = size
            size += (self.table.attributes[self.table.counted[varying[j]]].n_values + 1) * n_classes
        memset(self.counts, 0, size * sizeof(double))
        for i in range(self.task.n_cases):
            codes = self.table.codes + cases[i].row * self.table.n_counted
            counts = self.counts + self.column_of_label[self.table.labels[cases[i].row]]
            weight = cases[i].weight
            for j in range(n):
                counts[start[j] + codes[varying[j]] * n_classes] += weight

    cdef inline Tally counted(self, Py_ssize_t j, const Attribute* attribute) noexcept nogil:
        """The known rows of the j-th varying column's table."""
        return Tally(self.counts + self.table_start[j] + self.n_classes, attribute.n_values, 0)

    cdef Tally in_blocks(self, SortedList rows, Py_ssize_t block) noexcept nogil:
        """Tally a list in blocks of `block` entries, each extended to the end of its last value."""
        cdef Py_ssize_t start = 0, stop, n_blocks = 0
        while start < rows.length:
            stop = min(start + block, rows.length)
            while stop < rows.length and not rows.entries[stop] & NEW_VALUE:
                stop += 1
            self.tally(rows.entries + start, stop - start, self.blocks + n_blocks * self.n_classes)
            self.block_start[n_blocks] = start
            n_blocks += 1
            start = stop
        self.block_start[n_blocks] = rows.length
        return Tally(
            self.blocks,
            n_blocks,
            count_values(rows.entries, rows.length) if rows.has_ties else rows.length,
        )

    cdef inline void tally(self, const uint32_t* entries, Py_ssize_t n, double* out) noexcept nogil:
        """Sum entries by class. Two classes fit in registers, and integers add up fastest."""
        cdef Packing packing = self.table.packing
        cdef const int32_t* column_of_label = self.column_of_label
        cdef const double* weight_of_row = self.weight_of_row
        cdef int32_t* whole = self.whole_counts
        cdef bint two_classes = packing.label_mask == 1 and self.n_classes == 2
        cdef uint32_t second_class = 0
        cdef double first = 0, second = 0, weight, part
        cdef Py_ssize_t i
        if two_classes and self.task.unit_weights:
            for i in range(n):
                second_class += entries[i] >> 1 & 1
            out[0], out[1] = n - second_class, second_class
        elif two_classes:
            for i in range(n):
                weight = weight_of_row[entries[i] >> 2]
                part = weight * <int>(entries[i] >> 1 & 1)
                first += weight - part
                second += part
            out[0], out[1] = first, second
        elif self.task.unit_weights:
            for i in range(n):
                whole[column_of_label[label_of(packing, entries[i])]] += 1
            for i in range(self.n_classes):
                out[i], whole[i] = whole[i], 0
        else:
            memset(out, 0, self.n_classes * sizeof(double))
            for i in range(n):
                out[column_of_label[label_of(packing, entries[i])]] += (
                    weight_of_row[row_of(packing, entries[i])]
                )

    cdef inline double weight_of(self, uint32_t entry) noexcept nogil:
        if self.task.unit_weights:
            return 1
        return self.weight_of_row[row_of(self.table.packing, entry)]
