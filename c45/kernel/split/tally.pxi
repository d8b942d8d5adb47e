# A *tally* is a table of the class weights of a node's cases, for one attribute. It has a row for
# each value of a counted column, or for each block of consecutive entries in a sorted list.
#
# Only the classes present at the node get a column, so deep nodes stay cheap with many classes.

cdef enum:
    BYTES_PER_WORD = 8
    BYTE = 255
    SHORT_LIST = 256


@cython.final
cdef class Tallier(MemoryOwner):
    cdef TrainingTable table
    cdef Task* task
    cdef InterruptCheck interrupts
    cdef Py_ssize_t n_classes  # Only those that are present at the node.
    cdef int32_t* column_of_label  # Each class's column in a tally.
    cdef const Node* last_node
    cdef double* weight_of_row  # It is negated for the first class: see `weigh_two_classes`.
    cdef uint64_t* byte_of_label  # What a case of each class adds in `count_in_bytes`.
    cdef Impurity impurity
    cdef Impurity measure  # The same, or the faster form of it that suits this node.
    cdef OwnCriterion own

    cdef BinCounter counter

    cdef Py_ssize_t max_rows
    cdef double* blocks
    cdef int32_t* block_start

    def __init__(self, TrainingTable table, Impurity impurity, own_score):
        self.table, self.impurity, self.interrupts = table, impurity, InterruptCheck()
        self.own = OwnCriterion(own_score, table.n_classes)
        self.column_of_label = <int32_t*>self.zeroed(table.n_classes * sizeof(int32_t))
        self.counter = BinCounter(table)
        self.counter.column_of_label = self.column_of_label
        self.weight_of_row = self.doubles(table.n_rows)
        self.byte_of_label = <uint64_t*>self.allocate(table.n_classes * sizeof(uint64_t))
        self.max_rows = 2 + max(
            SHORT_LIST, table.most_codes, table.max_branches, <Py_ssize_t>(8 * sqrt(table.n_rows))
        )
        self.blocks = self.doubles(self.max_rows * table.n_classes)
        self.block_start = self.integers(self.max_rows)

    cdef int enter(self, Task* task) except -1 nogil:
        """Get ready to tally a node, and count all its counted columns."""
        cdef const Node* node = task.node
        cdef Packing packing = self.table.packing
        cdef Py_ssize_t i, k
        cdef Case case
        # A class whose weight has underflowed keeps column 0. It adds nothing there.
        for k in range(self.n_classes):
            self.column_of_label[self.last_node.labels[k]] = 0
        self.task, self.last_node, self.n_classes = task, node, node.n_classes
        for k in range(self.n_classes):
            self.column_of_label[node.labels[k]] = k
            self.byte_of_label[node.labels[k]] = <uint64_t>1 << 8 * (k % BYTES_PER_WORD)
        self.measure = self.impurity
        if self.impurity == ENTROPY and task.whole_weights and node.weight < N_TABULATED:
            self.measure = TABULATED_ENTROPY
        if self.table.n_listed and not task.unit_weights:
            for i in range(task.n_cases):
                case = task.cases[i]
                self.weight_of_row[row_of(packing, case.entry)] = copysign(
                    case.weight, label_of(packing, case.entry) - 1
                )
        if task.n_varying:
            self.counter.count(task)
        return 0

    cdef inline double impurity_before(self, const double* known) except? -1 nogil:
        """The weighted impurity of the cases that a test divides."""
        if self.measure == OWN:
            return self.own.before(self.task.node, known, self.n_classes)
        return group_impurity(self.measure, known, self.n_classes)

    cdef inline double impurity_after(self, const double* rows, Py_ssize_t n_rows) except? -1 nogil:
        """The weighted impurity that a test leaves, from a row of classes for each branch."""
        cdef double impurity = 0
        cdef Py_ssize_t b
        if self.measure == OWN:
            return self.own.after(self.task.node, rows, n_rows, self.n_classes)
        for b in range(n_rows):
            impurity += group_impurity(self.measure, rows + b * self.n_classes, self.n_classes)
        return impurity

    cdef Tally in_blocks(self, SortedList rows, Py_ssize_t block) noexcept nogil:
        """Tally a list in blocks of `block` entries, each extended to the end of its last value."""
        cdef Py_ssize_t start = 0, stop, n_blocks = 0
        cdef Py_ssize_t n_values = count_values(rows.entries, rows.length * rows.has_ties)
        n_values = n_values or rows.length
        if block >= rows.length == self.task.n_cases:
            self.block_start[0], self.block_start[1] = 0, rows.length
            return Tally(self.task.node.distribution, 1, NULL, NULL, n_values)
        while start < rows.length:
            prefetch(rows.entries + start + ENTRIES_AHEAD)
            stop = min(start + block, rows.length)
            while stop < rows.length and not rows.entries[stop] & NEW_VALUE:
                stop += 1
            self.tally(rows.entries + start, stop - start, self.blocks + n_blocks * self.n_classes)
            self.block_start[n_blocks] = start
            n_blocks += 1
            start = stop
        self.block_start[n_blocks] = rows.length
        return Tally(self.blocks, n_blocks, NULL, NULL, n_values)

    cdef inline Tally by_value(self, SortedList rows) noexcept nogil:
        """Tally a short list in a table of two classes, with a row for each value."""
        cdef const uint32_t* entries = rows.entries
        cdef const double* weight_of_row = self.weight_of_row
        cdef double* out = self.blocks
        cdef int32_t* block_start = self.block_start
        cdef double weight, first = 0, second = 0
        cdef double[2] kept = [1, 0]
        cdef Py_ssize_t i, is_new, n = -1
        block_start[0] = 0
        for i in range(rows.length):
            weight, is_new = weight_of_row[entries[i] >> 2], (entries[i] & NEW_VALUE) | (i == 0)
            n += is_new
            first = first * kept[is_new] + (fabs(weight) - weight) / 2
            second = second * kept[is_new] + (fabs(weight) + weight) / 2
            out[2 * n], out[2 * n + 1], block_start[n + 1] = first, second, i + 1
        return Tally(out, n + 1, NULL, NULL, n + 1)

    cdef inline bint has_two_classes(self) noexcept nogil:
        return self.table.packing.label_mask == 1 and self.n_classes == 2

    cdef inline void tally(self, const uint32_t* entries, Py_ssize_t n, double* out) noexcept nogil:
        """Sum entries by class, in registers where they fit."""
        cdef bint two_classes = self.has_two_classes()
        if two_classes and self.task.unit_weights:
            count_two_classes(entries, n, out)
        elif two_classes:
            weigh_two_classes(entries, n, self.weight_of_row, out)
        elif self.task.unit_weights and self.n_classes <= BYTES_PER_WORD:
            self.count_in_bytes(entries, n, out)
        else:
            self.weigh_classes(entries, n, out)

    cdef inline void count_in_bytes(
        self, const uint32_t* entries, Py_ssize_t n, double* out
    ) noexcept nogil:
        """Count up to eight classes in one word, a byte each, and empty it before it overflows."""
        cdef Packing packing = self.table.packing
        cdef Py_ssize_t tile, first, i
        cdef uint64_t counts
        for tile in range(n_tiles(n, BYTE)):
            first = tile * BYTE
            counts = 0
            for i in range(first, min(first + BYTE, n)):
                counts += self.byte_of_label[label_of(packing, entries[i])]
            for i in range(self.n_classes):
                out[i] = (out[i] if first else 0) + <int>(counts >> 8 * i & BYTE)

    cdef inline void weigh_classes(
        self, const uint32_t* entries, Py_ssize_t n, double* out
    ) noexcept nogil:
        cdef Py_ssize_t i
        memset(out, 0, self.n_classes * sizeof(double))
        for i in range(n):
            out[self.column_of(entries[i])] += self.weight_of(entries[i])

    cdef inline Py_ssize_t column_of(self, uint32_t entry) noexcept nogil:
        return self.column_of_label[label_of(self.table.packing, entry)]

    cdef inline double weight_of(self, uint32_t entry) noexcept nogil:
        if self.task.unit_weights:
            return 1
        return fabs(self.weight_of_row[row_of(self.table.packing, entry)])


cdef inline void count_two_classes(
    const uint32_t* entries, Py_ssize_t n, double* out
) noexcept nogil:
    cdef int32_t second = 0
    cdef Py_ssize_t i
    for i in range(n):
        second += entries[i] >> 1 & 1
    out[0], out[1] = n - second, second


cdef inline void weigh_two_classes(
    const uint32_t* entries, Py_ssize_t n, const double* weight_of_row, double* out
) noexcept nogil:
    """The sign of a weight tells its class, so both totals follow from a sum and a difference."""
    cdef double both = 0, difference = 0
    cdef Py_ssize_t i
    for i in range(n):
        both += fabs(weight_of_row[entries[i] >> 2])
        difference += weight_of_row[entries[i] >> 2]
    out[0], out[1] = (both - difference) / 2, (both + difference) / 2
