# Keeping track of the training cases in a tree whose tests change.
#
# Every row is *placed* at the node where it comes to rest, and the rows are ordered so that each
# subtree's are contiguous. A row whose value is unknown at a test is *stuck* there, and reaches
# the nodes below as a *fractional* case with part of its weight.

cdef enum:
    MIN_ROWS_TO_SHARE = 1 << 11

cdef struct NodeRows:
    int32_t parent
    int32_t start  # Where its subtree's rows start in `order`. Its own stuck rows come first.
    int32_t n_rows
    int32_t n_stuck
    Case* fractional  # A cache of the fractional cases that reach it, if n_fractional >= 0.
    int32_t n_fractional


@cython.final
cdef class Descent(Loop):
    cdef const Route* routes
    cdef const Column* columns
    cdef const int32_t* rows
    cdef int32_t* nodes

    cdef void work(self, Py_ssize_t start, Py_ssize_t stop) noexcept nogil:
        descend(self.routes, self.columns, self.rows + start, 0, stop - start, self.nodes + start)


cdef class WholeCases(RoutingTable):
    cdef ColumnView view
    cdef const int32_t[::1] labels
    cdef const double[::1] weights
    cdef NodeRows* node_rows
    cdef double* placed  # The class weights of the rows that are placed in each subtree.
    cdef double* distribution  # Those plus the fractional cases. With none, it is `placed` itself.
    cdef double* spare  # It becomes `distribution` when the first fractional case appears.
    cdef int32_t* order
    cdef int32_t* sent  # The rows that are on their way down,
    cdef int32_t* reached  # and the node that each has reached.
    cdef Descent descent

    cdef int32_t* subtree  # The nodes that `list_subtree` found, parents first.

    def __init__(self, tree, columns, labels, weights, n_threads):
        RoutingTable.__init__(self, tree)
        cdef Py_ssize_t i, n = self.n_nodes
        self.view, self.labels, self.weights = ColumnView(columns), labels, weights
        self.node_rows = <NodeRows*>self.zeroed(n * sizeof(NodeRows))
        self.placed = self.doubles(n * self.n_classes)
        self.distribution, self.spare = self.placed, self.doubles(n * self.n_classes)
        self.order = self.integers(3 * self.view.n_rows)
        self.reached, self.sent = self.order + self.view.n_rows, self.order + 2 * self.view.n_rows
        self.descent = Descent(n_threads)
        self.descent.routes, self.descent.columns = self.routes, self.view.columns
        self.descent.rows, self.descent.nodes = self.sent, self.reached
        self.subtree = self.integers(n)
        for i in range(self.view.n_rows):
            self.order[i] = i
        self.node_rows[0].n_rows = self.view.n_rows
        for i in range(n):
            self.adopt_children(i)

    @cython.final
    cdef inline void adopt_children(self, int32_t node) noexcept nogil:
        cdef int32_t b
        for b in range(self.routes[node].test.n_branches):
            self.node_rows[self.routes[node].first_child + b].parent = node

    @cython.final
    cdef inline Case whole_case(self, int32_t row) noexcept nogil:
        return Case(row, UNKNOWN, 1 if self.weights is None else self.weights[row])

    @cython.final
    cdef Py_ssize_t list_subtree(self, int32_t top) noexcept nogil:
        """Fill in `subtree`, level by level, and return its length."""
        cdef Py_ssize_t i = 0, n = 1
        cdef int32_t b
        self.subtree[0] = top
        while i < n:
            for b in range(self.routes[self.subtree[i]].test.n_branches):
                self.subtree[n] = self.routes[self.subtree[i]].first_child + b
                n += 1
            i += 1
        return n

    @cython.final
    cdef int place_rows(self, int32_t top, Py_ssize_t n_nodes) except -1 nogil:
        """A counting sort of a subtree's rows by the node where each comes to rest."""
        cdef NodeRows* node_rows = self.node_rows
        cdef Py_ssize_t first = node_rows[top].start, n = node_rows[top].n_rows, i, start
        cdef Py_ssize_t n_classes = self.n_classes
        cdef int32_t node, child
        cdef Case case
        for i in range(n):
            self.sent[i], self.reached[i] = self.order[first + i], top
        self.send(n)
        for i in range(n_nodes):
            node_rows[self.subtree[i]].n_rows = node_rows[self.subtree[i]].n_stuck = 0
        for i in range(n):
            case = self.whole_case(self.sent[i])
            self.placed[self.reached[i] * n_classes + self.labels[case.row]] += case.weight
            node_rows[self.reached[i]].n_rows += 1
        for i in reversed(range(n_nodes)):
            node = self.subtree[i]
            if i:
                node_rows[node_rows[node].parent].n_rows += node_rows[node].n_rows
                add(
                    self.placed + node_rows[node].parent * n_classes,
                    self.placed + node * n_classes, 1, n_classes,
                )
        for i in range(n_nodes):
            node = self.subtree[i]
            start = node_rows[node].start + node_rows[node].n_rows
            for child in reversed(range(self.routes[node].test.n_branches)):
                start -= node_rows[self.routes[node].first_child + child].n_rows
                node_rows[self.routes[node].first_child + child].start = start
            if self.routes[node].test.n_branches and start > node_rows[node].start:
                self.expect_fractional_cases()
        for i in range(n):
            node = self.reached[i]
            self.order[node_rows[node].start + node_rows[node].n_stuck] = self.sent[i]
            node_rows[node].n_stuck += 1
        return 0

    @cython.final
    cdef int send(self, Py_ssize_t n) except -1 nogil:
        return self.descent.run(n, n >= MIN_ROWS_TO_SHARE)

    @cython.final
    cdef inline bint has_fractional_cases(self) noexcept nogil:
        return self.distribution != self.placed

    @cython.final
    cdef inline void expect_fractional_cases(self) noexcept nogil:
        if not self.has_fractional_cases():
            self.distribution = <double*>memcpy(
                self.spare, self.placed, self.n_nodes * self.n_classes * sizeof(double)
            )
