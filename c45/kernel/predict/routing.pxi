# Sending rows down a finished tree.

cdef extern from "<math.h>":
    bint islessgreater(double a, double b) noexcept nogil  # Like a != b, but false for NaN.

cdef enum:
    ROWS_IN_FLIGHT = 256

cdef struct Route:
    Test test
    int32_t first_child


cdef class RoutingTable(MemoryOwner):
    """A tree's tests, laid out for walking."""

    cdef Route* routes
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
        cdef Range same
        self.blocks.append(subset_branches.base)
        self.n_nodes, self.n_classes = tree.n_nodes, tree.counts.n_classes
        self.routes = <Route*>self.allocate(self.n_nodes * sizeof(Route))
        for node in range(self.n_nodes):
            test = &self.routes[node].test
            test.kind, test.attribute = <TestKind>kind[node], max(attribute[node], 0)
            test.n_branches, test.threshold = n_children[node], threshold[node]
            test.alias = -INFINITY  # This changes no branch, and unlike NaN it can be compared.
            test.unknown_branch = unknown_branch[node]
            if test.kind == SUBSET:
                test.branch_of_value = &subset_branches[subset_start[node]]
            elif test.kind == THRESHOLD:
                same = alias_range(test.threshold, precision[test.attribute])
                if same.low > test.threshold:
                    test.alias = same.high
                else:
                    test.threshold = max(test.threshold, same.high)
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

    Many rows take one step each in turn, so the processor can work on several at once, and never
    has to guess which way a row goes.
    """
    cdef int32_t consecutive[ROWS_IN_FLIGHT]
    cdef int32_t moving[ROWS_IN_FLIGHT]
    cdef Py_ssize_t i, size, n_moving, start = 0
    while start < n:
        size, n_moving = min(n - start, ROWS_IN_FLIGHT), 0
        for i in range(size):
            consecutive[i], moving[n_moving] = first + start + i, i
            n_moving += routes[nodes[start + i]].test.kind != LEAF
        while n_moving:
            n_moving = step(
                routes, columns, rows + start if rows else consecutive, nodes + start, moving,
                n_moving,
            )
        start += size


cdef inline Py_ssize_t step(
    const Route* routes, const Column* columns, const int32_t* rows, int32_t* nodes,
    int32_t* moving,  # Positions in `rows` and `nodes`. Those that come to rest are taken out.
    Py_ssize_t n_moving,
) noexcept nogil:
    """Take some rows through one test each. Returns how many have another test ahead."""
    cdef const Route* route
    cdef Py_ssize_t i, at, branch, n_left = 0
    for i in range(n_moving):
        at = moving[i]
        route = routes + nodes[at]
        branch = branch_at(&route.test, columns, rows[at])
        if branch == UNKNOWN:
            continue
        branch += route.first_child
        nodes[at], moving[n_left] = branch, at
        n_left += routes[branch].test.kind != LEAF
    return n_left


cdef inline int32_t descend_alone(
    const Route* routes, const Column* columns, Py_ssize_t row, int32_t node
) noexcept nogil:
    """Like `descend`, for one row."""
    cdef int32_t branch
    while routes[node].test.kind != LEAF:
        branch = branch_at(&routes[node].test, columns, row)
        if branch == UNKNOWN:
            break
        node = routes[node].first_child + branch
    return node


cdef inline int32_t branch_at(
    const Test* test, const Column* columns, Py_ssize_t row
) noexcept nogil:
    """Like `branch_of`, with a short cut for a number that is known and is no alias."""
    cdef const char* cell = cell_of(test, columns, row)
    if test.kind == THRESHOLD and islessgreater((<const double*>cell)[0], test.alias):
        return (<const double*>cell)[0] > test.threshold
    return branch_of(test, cell)
