# Sending rows down a finished tree.

cdef enum:
    ROWS_IN_FLIGHT = 256

cdef struct Route:
    Test test
    int32_t first_child

cdef struct RowInFlight:
    int32_t row
    int32_t position  # Where its result goes in `nodes`.
    const Route* step
    const char* cell  # The value that the step is going to test.


cdef class RoutingTable(MemoryOwner):
    """A tree's tests, laid out for walking."""

    cdef Route* routes
    cdef Range* aliases  # by node
    cdef Py_ssize_t n_nodes, n_classes

    def __init__(self, tree):
        cdef const uint8_t[::1] kind = tree.tests.kind
        cdef const int32_t[::1] attribute = tree.tests.attribute, n_children = tree.shape.n_children
        cdef const int32_t[::1] subset_branches = tree.tests.subset_branches
        cdef const int64_t[::1] subset_start = tree.tests.subset_start
        cdef const int32_t[::1] unknown_branch = tree.tests.unknown_branch
        cdef const double[::1] threshold = tree.tests.threshold
        cdef const uint8_t[::1] precision = tree.schema.precisions
        cdef Py_ssize_t node, first_child = 1
        cdef Test* test
        self.blocks.append(subset_branches.base)
        self.n_nodes, self.n_classes = tree.n_nodes, tree.counts.n_classes
        self.routes = <Route*>self.allocate(self.n_nodes * sizeof(Route))
        self.aliases = <Range*>self.allocate(self.n_nodes * sizeof(Range))
        for node in range(self.n_nodes):
            test = &self.routes[node].test
            test.kind, test.attribute = <TestKind>kind[node], max(attribute[node], 0)
            test.n_branches, test.threshold, test.alias = n_children[node], threshold[node], NAN
            test.unknown_branch = unknown_branch[node]
            if test.kind == SUBSET:
                test.branch_of_value = &subset_branches[subset_start[node]]
            elif test.kind == THRESHOLD:
                self.aliases[node] = alias_range(test.threshold, precision[test.attribute])
                if self.aliases[node].low > test.threshold:
                    test.alias = self.aliases[node].high
                else:
                    test.threshold = max(test.threshold, self.aliases[node].high)
            self.routes[node].first_child = first_child
            first_child += n_children[node]

    def ends(self, ColumnView view, Py_ssize_t n_rows):
        """Where each row comes to rest. That is its leaf, if the tree divides no row."""
        cdef int32_t[::1] nodes = np.zeros(n_rows, np.int32)
        with nogil:
            descend(self.routes, view.columns, NULL, 0, n_rows, &nodes[0])
        return nodes.base


cdef void descend(
    const Route* routes,
    const Column* columns,
    const int32_t* rows,  # NULL for the rows from `first` on
    Py_ssize_t first,
    Py_ssize_t n,
    int32_t* nodes,  # The node at which each row starts. It is updated as the row moves.
) noexcept nogil:
    """Move rows down until they come to rest: at a leaf, or at a test that they cannot answer.

    Many rows take one step each in turn, so the processor can fetch each row's next value early
    and never has to guess a branch.
    """
    cdef RowInFlight moving[ROWS_IN_FLIGHT]
    cdef RowInFlight one
    cdef Py_ssize_t i, n_left, branch, n_moving = 0, n_started = 0
    while n_moving or n_started < n:
        while n_moving < ROWS_IN_FLIGHT and n_started < n:
            one.row, one.position = rows[n_started] if rows else first + n_started, n_started
            n_moving += approach(&moving[n_moving], one, routes + nodes[n_started], columns)
            n_started += 1
        n_left = 0
        for i in range(n_moving):
            one = moving[i]
            branch = branch_of(&one.step.test, one.cell)
            if branch != UNKNOWN:
                branch += one.step.first_child
                nodes[one.position] = branch
                n_left += approach(&moving[n_left], one, routes + branch, columns)
        n_moving = n_left


cdef inline bint approach(
    RowInFlight* out, RowInFlight one, const Route* step, const Column* columns
) noexcept nogil:
    """Bring a row to a step and ask for its value there. Returns whether the step has a test."""
    cdef const char* cell = cell_of(&step.test, columns, one.row)
    prefetch(cell if step.test.n_branches else <const char*>step)
    out.row, out.position, out.step, out.cell = one.row, one.position, step, cell
    return step.test.n_branches > 0
