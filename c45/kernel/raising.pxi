# The part of subtree raising that touches rows. The decisions are made in pruning/ebp.py.


@cython.final
cdef class Draft(Placing):
    """A tree being pruned from the leaves up, in rounds, with its training cases in place.

    A node keeps its number, and `origin` says whose test it now has.
    """

    cdef readonly object origin
    cdef int32_t[::1] origins, label
    cdef const int32_t[::1] tie_order
    cdef int32_t* n_unjudged  # children
    cdef int32_t* queue
    cdef Py_ssize_t n_ready, n_leaves
    cdef Buffer leaves  # rows of (alternative, weight, errors)

    def __init__(self, tree, columns, labels, weights):
        Placing.__init__(self, tree, columns, labels, weights)
        self.origins = self.origin = np.arange(self.n_nodes, dtype=np.int32)
        self.label, self.tie_order = tree.label.copy(), tree.tie_order
        self.n_unjudged, self.queue = self.integers(self.n_nodes), self.integers(self.n_nodes)
        self.leaves = Buffer()
        with nogil:
            self.reopen(0)

    def ready(self):
        """The tests to judge next: those with none left to judge below them."""
        nodes = np.asarray(<int32_t[:self.n_nodes]>self.queue)[:self.n_ready].copy()
        self.n_ready = 0
        return nodes

    def alternatives(self, const int32_t[::1] nodes):
        """The leaves that each node would have: as a leaf, as it is, and as its largest branch.

        Returns three arrays with an item for each leaf that has cases: its alternative (the
        node's position in `nodes`, plus 0, 1 or 2 times their number), weight and errors.
        """
        cdef Py_ssize_t i, n = nodes.shape[0]
        cdef int32_t branch
        cdef const double* distribution = &self.distribution[0, 0]
        self.n_leaves = 0
        with nogil:
            for i in range(n):
                self.report(i, distribution + nodes[i] * self.n_classes)
            for i in range(n):
                self.report_leaves(n + i, nodes[i], distribution)
                branch = self.largest_child(nodes[i])
                if self.steps[branch].test.n_branches:
                    self.flow(branch, self.gather_all_but(nodes[i], branch))
                    self.report_leaves(2 * n + i, branch, self.flowed)
                else:
                    self.report(2 * n + i, distribution + nodes[i] * self.n_classes)
        slots, weights, errors = self.leaves.to_array(3 * self.n_leaves, float).reshape(-1, 3).T
        return slots.astype(np.intp), weights.copy(), errors.copy()

    def decide(self, const int32_t[::1] nodes, const uint8_t[::1] cut, const uint8_t[::1] lift):
        """Make each node a leaf, or replace it by its largest child to be judged again, or keep it."""
        cdef Py_ssize_t i
        cdef int32_t node, child, parent
        with nogil:
            for i in range(nodes.shape[0]):
                node = nodes[i]
                if lift[i]:
                    child = self.largest_child(node)
                    self.steps[node] = self.steps[child]
                    self.origins[node], self.label[node] = self.origins[child], self.label[child]
                    self.adopt_children(node)
                    self.reopen(node)
                    continue
                if cut[i]:
                    self.steps[node].test.n_branches = 0
                self.close(node)

    def finish(self):
        """For each node of the result, level by level: origin, is a leaf, distribution, label."""
        cdef Py_ssize_t i, n = self.list_subtree(0)
        cdef uint8_t[::1] is_leaf = np.empty(n, np.uint8)
        for i in range(n):
            is_leaf[i] = self.steps[self.subtree[i]].test.n_branches == 0
        nodes = np.asarray(<int32_t[:n]>self.subtree)
        return (
            self.origin[nodes],
            is_leaf.base.view(bool),
            self.distribution.base[nodes],
            self.label.base[nodes],
        )

    cdef int reopen(self, int32_t top) except -1 nogil:
        """Count a subtree's cases again, and put all its tests up for judgement."""
        cdef Py_ssize_t i, n = self.place(top)
        cdef int32_t node, parent
        for i in range(n):
            node = self.subtree[i]
            parent = self.places[node].parent
            self.n_unjudged[node] = 0
            if i and self.steps[node].test.n_branches:
                self.n_unjudged[parent] += 1
            self.label[node] = majority(
                &self.distribution[node, 0], self.n_classes, &self.tie_order[0],
                self.label[node if self.weight_of(node) else parent],
            )
        for i in range(n):
            node = self.subtree[i]
            if self.steps[node].test.n_branches and self.n_unjudged[node] == 0:
                self.enqueue(node)
        if n == 1:
            self.close(top)
        return 0

    cdef inline void close(self, int32_t node) noexcept nogil:
        cdef int32_t parent = self.places[node].parent
        self.forget(node)
        if node != 0:
            self.n_unjudged[parent] -= 1
            if self.n_unjudged[parent] == 0:
                self.enqueue(parent)

    cdef inline void enqueue(self, int32_t node) noexcept nogil:
        self.queue[self.n_ready] = node
        self.n_ready += 1

    cdef int32_t largest_child(self, int32_t node) noexcept nogil:
        """The last of the heaviest."""
        cdef int32_t child, first = self.steps[node].first_child, best = first
        cdef double weight, most = 0, tolerance = weight_tolerance(self.weight_of(node))
        for child in range(first, first + self.steps[node].test.n_branches):
            weight = self.weight_of(child)
            if weight >= most - tolerance:
                best, most = child, weight
        return best

    cdef Py_ssize_t gather_all_but(self, int32_t node, int32_t child) except -1 nogil:
        """Put all of a node's cases in the arena, but for the rows placed under one child."""
        cdef Py_ssize_t i, n = self.gather_loose(node)
        cdef Case* cases = <Case*>self.arena.data
        cdef Place outer = self.places[node], inner = self.places[child]
        for i in range(outer.start, outer.start + outer.n_rows - inner.n_rows):
            cases[n] = self.whole_case(i if i < inner.start else i + inner.n_rows)
            n += 1
        return n

    cdef int report_leaves(self, Py_ssize_t slot, int32_t top, const double* table) except -1 nogil:
        cdef Py_ssize_t i
        for i in range(self.list_subtree(top)):
            if self.steps[self.subtree[i]].test.n_branches == 0:
                self.report(slot, table + self.subtree[i] * self.n_classes)
        return 0

    cdef inline int report(self, Py_ssize_t slot, const double* classes) except -1 nogil:
        cdef double* row = <double*>self.leaves.reserve(3 * (self.n_leaves + 1) * sizeof(double))
        row += 3 * self.n_leaves
        row[0], row[1] = slot, total(classes, self.n_classes)
        row[2] = row[1] - largest(classes, self.n_classes)
        self.n_leaves += row[1] > 0
        return 0
