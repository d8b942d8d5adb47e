# Sending a node's cases through a test, and summing up what each branch gets.

cdef enum:
    N_COPIES = 4
    MAX_CELLS_TO_COPY = 128


cdef inline void branch_by_code(
    const Task* task, Packing packing, const uint16_t* code_of_row, const int32_t* branch_of_code
) noexcept nogil:
    cdef Case* cases = task.cases
    cdef Py_ssize_t i
    for i in range(task.n_cases):
        cases[i].branch = branch_of_code[code_of_row[row_of(packing, cases[i].entry)]]


cdef inline void branch_by_list(
    const Task* task, Packing packing, SortedList rows, Py_ssize_t cut, int8_t* branch_of_row
) noexcept nogil:
    """The sorted list is in the cache, unlike the column."""
    cdef Case* cases = task.cases
    cdef Py_ssize_t i, n_cases = task.n_cases
    for i in range(n_cases if rows.length < n_cases else 0):
        branch_of_row[row_of(packing, cases[i].entry)] = UNKNOWN
    for i in range(rows.length):
        branch_of_row[row_of(packing, rows.entries[i])] = i >= cut
    for i in range(n_cases):
        cases[i].branch = branch_of_row[row_of(packing, cases[i].entry)]


cdef inline void branch_by_value(
    const Task* task, Packing packing, Test test, Column column
) noexcept nogil:
    cdef Case* cases = task.cases
    cdef Py_ssize_t i
    for i in range(task.n_cases):
        cases[i].branch = branch_of(
            &test, column.data + row_of(packing, cases[i].entry) * column.stride
        )


@cython.final
cdef class BranchTable(MemoryOwner):
    """Where a test sent some cases. Both arrays start one row early, with the UNKNOWN branch."""

    cdef double* table  # The weight by branch, and by class as in a tally.
    cdef int32_t* counts  # The cases by branch.
    cdef double* space
    cdef Packing packing
    cdef const int32_t* column_of_label

    def __init__(self, TrainingTable table):
        cdef Py_ssize_t n_rows = table.max_branches + 1, spare = N_COPIES * MAX_CELLS_TO_COPY
        self.packing = table.packing
        self.space = self.doubles(n_rows * table.n_classes + spare)
        self.counts = self.integers(n_rows + spare) + 1

    cdef void sum_up(self, const Task* task, Py_ssize_t n_branches) noexcept nogil:
        """Cases take turns among copies of a small table, so that no sum waits for the last."""
        cdef Py_ssize_t n = task.node.n_classes, n_rows = n_branches + 1, size = n_rows * n
        cdef Py_ssize_t i, b, copy, n_copies = 1
        cdef const int32_t* column_of_label = self.column_of_label
        cdef const Case* cases = task.cases
        cdef Packing packing = self.packing
        cdef double* table = self.space + n
        cdef int32_t* counts = self.counts
        if size <= min(MAX_CELLS_TO_COPY, task.n_cases // N_COPIES):
            n_copies = N_COPIES
        memset(self.space, 0, n_copies * size * sizeof(double))
        memset(counts + UNKNOWN, 0, n_copies * n_rows * sizeof(int32_t))
        for i in range(task.n_cases):
            b = cases[i].branch + (i & n_copies - 1) * n_rows
            table[b * n + column_of_label[label_of(packing, cases[i].entry)]] += cases[i].weight
            counts[b] += 1
        for copy in range(1, n_copies):
            add(self.space, self.space + copy * size, 1, size)
            for b in range(UNKNOWN, n_branches):
                counts[b] += counts[copy * n_rows + b]
        self.table = table
