# Classifying rows, each of which may reach several leaves.

cdef struct Visit:  # A part of a row at a node.
    int32_t node
    double share


@cython.final
cdef class Router(RoutingTable):
    """Classifies rows. One that cannot answer a test takes every branch, by training weight."""

    cdef const double[::1] share  # Each node's part of a row whose value is unknown above it.
    # The nodes' probabilities are a full table or, if that is None, the arrays of a `ClassCounts`.
    cdef const double[:, ::1] probabilities
    cdef const int64_t[::1] starts
    cdef const int32_t[::1] labels
    cdef const double[::1] chances
    cdef ClassChooser class_chooser
    cdef const int32_t[::1] prediction
    cdef const double[:, ::1] soft  # The two ends of each node's soft threshold, or None.
    cdef const double[::1] threshold
    cdef Range* aliases  # by node, if thresholds are soft
    cdef int32_t* parent
    cdef int32_t* depth
    cdef Py_ssize_t max_branches

    def __init__(self, tree):
        RoutingTable.__init__(self, tree)
        cdef const uint8_t[::1] precision = tree.schema.precisions
        cdef const Route* route
        cdef Py_ssize_t node, child
        if (sparse := tree._sparse_probabilities()) is None:
            self.probabilities = tree.probabilities
        else:
            self.probabilities = None
            self.starts, self.labels, self.chances = sparse.starts, sparse.labels, sparse.weights
        self.class_chooser, self.prediction = tree.decision_rule.class_chooser(), tree.prediction
        self.soft, self.max_branches = tree.tests.soft, tree.shape.n_children.max()
        self.share, self.threshold = tree.share, tree.tests.threshold
        if self.soft is not None:
            self.aliases = <Range*>self.allocate(self.n_nodes * sizeof(Range))
        self.parent, self.depth = self.integers(self.n_nodes), self.integers(self.n_nodes)
        self.parent[0] = self.depth[0] = 0
        for node in range(self.n_nodes):
            route = &self.routes[node]
            for child in range(route.first_child, route.first_child + route.test.n_branches):
                self.parent[child], self.depth[child] = node, self.depth[node] + 1
            if self.aliases and route.test.kind == THRESHOLD:
                self.aliases[node] = alias_range(
                    self.threshold[node], precision[route.test.attribute]
                )

    cdef inline void add_chances(self, double* sums, int32_t node, double share) noexcept nogil:
        """Add a share of a node's probabilities."""
        cdef Py_ssize_t i
        if self.probabilities is not None:
            add(sums, &self.probabilities[node, 0], share, self.n_classes)
        else:
            for i in range(self.starts[node], self.starts[node + 1]):
                sums[self.labels[i]] += share * self.chances[i]

    cdef inline void advance(
        self, const Column* columns, const int32_t* rows, Py_ssize_t first, Py_ssize_t n,
        int32_t* nodes,
    ) noexcept nogil:
        """Take rows as far as they surely go whole. At a soft threshold any row may divide."""
        if self.soft is None:
            descend(self.routes, columns, rows, first, n, nodes)

    cdef inline double soft_share(self, int32_t node, double value) noexcept nogil:
        """The share of a row that takes the first branch: 1, then 1/2 at the threshold, then 0."""
        cdef double low = self.soft[node, 0], high = self.soft[node, 1]
        cdef double threshold = self.threshold[node]
        if self.aliases[node].low <= value <= self.aliases[node].high:
            value = threshold
        if value <= threshold:
            return 1 - (value - low) / (threshold - low) / 2 if value > low else 1
        return (high - value) / (high - threshold) / 2 if value < high else 0

    cdef inline Py_ssize_t follow(
        self, const Column* columns, Py_ssize_t row, Visit visit, Visit* out
    ) noexcept nogil:
        """Take a row through one test. Fills `out` with its parts, and returns their number."""
        cdef const Route* step = &self.routes[visit.node]
        cdef int32_t child, branch = branch_at(&step.test, columns, row)
        cdef Py_ssize_t n = 0
        cdef double value, left, other = 0
        if branch == UNKNOWN:
            for child in range(step.first_child, step.first_child + step.test.n_branches):
                out[n] = Visit(child, visit.share * self.share[child])
                n += self.share[child] > 0
            return n
        if self.soft is not None and step.test.kind == THRESHOLD:
            value = number_at(columns[step.test.attribute], row)
            left = 1 - branch if isnan(value) else self.soft_share(visit.node, value)
            other = left if branch else 1 - left
            out[0] = Visit(step.first_child + 1 - branch, visit.share * other)
            n = other > 0
        out[n] = Visit(step.first_child + branch, visit.share * (1 - other))
        return n + 1

    cdef inline Visit* room(self, Buffer buffer, Py_ssize_t n) except NULL nogil:
        """Make room for `n` visits, and for those that one more test can add."""
        return <Visit*>buffer.reserve((n + self.max_branches) * sizeof(Visit))

    cdef Py_ssize_t spread(
        self, const Column* columns, Py_ssize_t row, int32_t top, Buffer buffer
    ) except -1 nogil:
        """Fill `buffer` with a Visit for each leaf that a row reaches, and return their number."""
        cdef Visit* visits = self.room(buffer, 1)
        cdef Py_ssize_t i = 0, n = 1
        cdef int32_t node
        visits[0] = Visit(top, 1)
        while i < n:
            node = visits[i].node
            if self.soft is None:
                node = visits[i].node = descend_alone(self.routes, columns, row, node)
            if self.routes[node].test.kind == LEAF:
                i += 1
                continue
            visits = self.room(buffer, n)
            n += self.follow(columns, row, Visit(node, visits[i].share), visits + n) - 1
            visits[i].node, visits[i].share = visits[n].node, visits[n].share
        return n

    def route(
        self,
        ColumnView view,
        Py_ssize_t start,
        Py_ssize_t stop,
        double[:, ::1] probabilities=None,
        int32_t[::1] predictions=None,
        int32_t[::1] leaves=None,
        const int32_t[::1] rows=None,
        const int32_t[::1] tops=None,
    ):
        """Fill in the given outputs for a range of rows, or of `rows`, from the root or `tops`.

        `leaves` gets the leaf that has the largest share of each row.
        """
        cdef int32_t reached[ROWS_IN_FLIGHT]
        cdef Buffer buffer = Buffer(), scratch = Buffer()
        cdef double* blend = <double*>scratch.reserve(self.n_classes * sizeof(double))
        cdef ClassChooser class_chooser = self.class_chooser.for_thread()
        cdef const int32_t* chosen = NULL
        cdef Py_ssize_t i, k, n, row
        cdef int32_t leaf, prediction
        with nogil:
            while start < stop:
                n = min(stop - start, ROWS_IN_FLIGHT)
                for i in range(n):
                    reached[i] = 0 if tops is None else tops[start + i]
                if rows is not None:
                    chosen = &rows[start]
                self.advance(view.columns, chosen, start, n, reached)
                if probabilities is not None:
                    memset(&probabilities[start, 0], 0, n * self.n_classes * sizeof(double))
                for i in range(n):
                    leaf = reached[i]
                    if self.routes[leaf].test.kind == LEAF:
                        prediction = self.prediction[leaf]
                        if probabilities is not None:
                            self.add_chances(&probabilities[start + i, 0], leaf, 1)
                    else:
                        row = start + i if rows is None else rows[start + i]
                        leaf = self.blend(view.columns, row, leaf, buffer, blend)
                        prediction = class_chooser.label(blend, -1)
                        for k in range(0 if probabilities is None else self.n_classes):
                            probabilities[start + i, k] = min(blend[k], 1)  # Sums can round up.
                    if predictions is not None:
                        predictions[start + i] = prediction
                    if leaves is not None:
                        leaves[start + i] = leaf
                start += n

    def add_votes(
        self,
        ColumnView view,
        Py_ssize_t start,
        Py_ssize_t stop,
        const double[:, ::1] votes,
        double[:, ::1] totals,
    ):
        """For a range of rows, add to their `totals` the `votes` of the leaves that they reach."""
        cdef int32_t reached[ROWS_IN_FLIGHT]
        cdef Buffer buffer = Buffer()
        cdef Visit visit
        cdef Py_ssize_t i, j, n
        with nogil:
            while start < stop:
                n = min(stop - start, ROWS_IN_FLIGHT)
                memset(reached, 0, sizeof(reached))
                self.advance(view.columns, NULL, start, n, reached)
                for i in range(n):
                    if self.routes[reached[i]].test.n_branches == 0:
                        add(&totals[start + i, 0], &votes[reached[i], 0], 1, self.n_classes)
                        continue
                    for j in range(self.spread(view.columns, start + i, reached[i], buffer)):
                        visit = (<Visit*>buffer.data)[j]
                        add(
                            &totals[start + i, 0], &votes[visit.node, 0], visit.share,
                            self.n_classes,
                        )
                start += n

    cdef int32_t blend(
        self, const Column* columns, Py_ssize_t row, int32_t top, Buffer buffer, double* out
    ) except -1 nogil:
        """Mix the probabilities of the leaves a row reaches. Returns the one with most of it."""
        cdef Py_ssize_t i, n = self.spread(columns, row, top, buffer)
        cdef const Visit* visits = <Visit*>buffer.data
        cdef Visit likeliest = visits[0]
        memset(out, 0, self.n_classes * sizeof(double))
        for i in range(n):
            self.add_chances(out, visits[i].node, visits[i].share)
            if visits[i].share > likeliest.share + DELTA:
                likeliest = visits[i]
        return likeliest.node

    def count(self, ColumnView view, const int32_t[::1] labels, const double[::1] weights):
        """Weight by leaf and class. A last column takes the classes that the tree has not seen."""
        cdef double[:, ::1] counts = np.zeros((self.n_nodes, self.n_classes + 1))
        cdef int32_t[::1] reached = np.zeros(view.n_rows, np.int32)
        cdef Buffer buffer = Buffer()
        cdef InterruptCheck interrupts = InterruptCheck()
        cdef Visit visit
        cdef Py_ssize_t row, i, label, n_leaves
        with nogil:
            self.advance(view.columns, NULL, 0, view.n_rows, &reached[0])
            for row in range(view.n_rows):
                label = labels[row] if labels[row] >= 0 else self.n_classes
                n_leaves = self.spread(view.columns, row, reached[row], buffer)
                interrupts.count(n_leaves)
                for i in range(n_leaves):
                    visit = (<Visit*>buffer.data)[i]
                    counts[visit.node, label] += visit.share * (
                        1 if weights is None else weights[row]
                    )
        return counts.base

    def answers(self, ColumnView view, const int32_t[::1] nodes, const int32_t[::1] rows):
        """For some rows, each at a test: its branch or -1, and its value if that is a number."""
        cdef int32_t[::1] branches = np.empty(rows.shape[0], np.int32)
        cdef double[::1] values = np.empty(rows.shape[0])
        cdef const Test* test
        cdef const char* cell
        cdef Py_ssize_t i
        for i in range(rows.shape[0]):
            test = &self.routes[nodes[i]].test
            cell = cell_of(test, view.columns, rows[i])
            branches[i] = branch_of(test, cell)
            values[i] = (<const double*>cell)[0] if test.kind == THRESHOLD else NAN
        return branches.base, values.base

    def paths(self, ColumnView view):
        """By row, the share of it at each node that it visits: the three arrays of a CSR matrix."""
        cdef Py_ssize_t[::1] starts = np.zeros(view.n_rows + 1, np.intp)
        cdef int32_t[::1] reached = np.zeros(view.n_rows + 1, np.int32)
        cdef Buffer below = Buffer()  # Row by row, the visits below the node where it came to rest.
        cdef InterruptCheck interrupts = InterruptCheck()
        cdef const Visit* visit
        cdef Py_ssize_t row, node, i, n_before, n_below = 0
        with nogil:
            self.advance(view.columns, NULL, 0, view.n_rows, &reached[0])
            for row in range(view.n_rows):
                starts[row + 1] = starts[row] + self.depth[reached[row]] + 1
                if self.routes[reached[row]].test.kind != LEAF:
                    n_before = n_below
                    n_below = self.trace(view.columns, row, reached[row], below, n_below)
                    starts[row + 1] += n_below - n_before
                    interrupts.count(n_below - n_before)
        cdef int32_t[::1] nodes = np.empty(starts[view.n_rows], np.int32)
        cdef double[::1] shares = np.empty(starts[view.n_rows])
        with nogil:
            visit = <Visit*>below.data
            for row in range(view.n_rows):
                node = reached[row]
                n_before = starts[row] + self.depth[node] + 1
                for i in reversed(range(starts[row], n_before)):
                    nodes[i], shares[i], node = node, 1, self.parent[node]
                for i in range(n_before, starts[row + 1]):
                    nodes[i], shares[i] = visit.node, visit.share
                    visit += 1
        return shares.base, nodes.base, starts.base

    cdef Py_ssize_t trace(
        self, const Column* columns, Py_ssize_t row, int32_t top, Buffer buffer, Py_ssize_t n
    ) except -1 nogil:
        """Add a row's visits below a test to the `n` in `buffer`, and return their new number."""
        cdef Visit* visits = self.room(buffer, n)
        cdef Py_ssize_t i = n
        n += self.follow(columns, row, Visit(top, 1), visits + n)
        while i < n:
            if self.routes[visits[i].node].test.kind != LEAF:
                visits = self.room(buffer, n)
                n += self.follow(columns, row, visits[i], visits + n)
            i += 1
        return n
