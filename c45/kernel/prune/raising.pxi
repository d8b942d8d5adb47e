# The part of subtree raising that touches rows. The decisions are made in pruning/ebp.py.
#
# In each round, Python asks which tests are `ready`, gets the leaves of their `alternatives`, and
# tells `decide` which alternative has won. A *trial* gives a node's cases to its largest branch.


@cython.final
cdef class RaisingTree(FractionalCases):
    """A tree being pruned from the leaves up, in rounds, with its training cases in place.

    A node keeps its number, and `origin` says whose test it now has.
    """

    cdef readonly object origin
    cdef readonly object estimate  # Python writes here the estimated errors of each kept subtree.
    cdef const double[::1] estimates
    cdef int32_t[::1] origins, label
    cdef int32_t* last_changed  # For each node, the number of the last trial that changed it.
    cdef int32_t trial
    cdef ClassChooser class_chooser
    cdef int32_t* n_unjudged  # For each node, the number of its children that await judgement.
    cdef int32_t[::1] queue
    cdef Py_ssize_t n_ready, n_leaves
    cdef Buffer leaves  # rows of (alternative, weight, errors, price of an error)

    def __init__(self, tree, columns, labels, weights, n_threads):
        FractionalCases.__init__(self, tree, columns, labels, weights, n_threads)
        self.origins = self.origin = np.arange(self.n_nodes, dtype=np.int32)
        self.label, self.class_chooser = tree.label.copy(), tree.decision_rule.class_chooser()
        self.n_unjudged, self.queue = self.integers(self.n_nodes), self.origin.copy()
        self.estimates = self.estimate = np.zeros(self.n_nodes)
        self.last_changed = <int32_t*>self.zeroed(self.n_nodes * sizeof(int32_t))
        self.leaves = Buffer()
        with nogil:
            self.reopen(0)

    def ready(self):
        """The tests to judge next: those with none left to judge below them."""
        nodes = self.queue.base[:self.n_ready].copy()
        self.n_ready = 0
        return nodes

    def alternatives(self, const int32_t[::1] nodes):
        """The leaves that each node would have: as a leaf, as it is, and as its largest branch.

        An alternative is the node's position in `nodes`, plus 0, 1 or 2 times their number. Returns
        the alternative, weight, errors and mean cost of an error of each leaf that has cases, and
        for each alternative the sum of `estimate` over the subtrees that it takes over unchanged.
        """
        cdef Py_ssize_t i, n_others, n_seen = 0, n = nodes.shape[0]
        cdef int32_t branch
        cdef bint whole
        cdef const double* distribution = self.distribution
        cdef double[::1] carried = np.zeros(3 * n)
        self.n_leaves = 0
        with nogil:
            for i in range(n):
                self.report(i, distribution + nodes[i] * self.n_classes)
            self.send_other_rows(nodes)
            for i in range(n):
                self.trial += 1
                carried[n + i] = self.report_leaves(n + i, nodes[i], False)
                branch = self.largest_child(nodes[i])
                if self.routes[branch].test.n_branches:
                    n_others = self.node_rows[nodes[i]].n_rows - self.node_rows[branch].n_rows
                    whole = self.add_whole(branch, n_seen, n_others)
                    if not whole:
                        self.send_into(branch, nodes[i], n_seen, n_others)
                    carried[2 * n + i] = self.report_leaves(2 * n + i, branch, not whole)
                    n_seen += n_others
                else:
                    self.report(2 * n + i, distribution + nodes[i] * self.n_classes)
        alternatives, weights, errors, prices = (
            self.leaves.to_array(4 * self.n_leaves, float).reshape(-1, 4).T
        )
        return alternatives.astype(np.intp), weights, errors, prices, carried.base

    def decide(self, const int32_t[::1] nodes, const uint8_t[::1] cut, const uint8_t[::1] raised):
        """Make each node a leaf, raise its largest child to be judged again, or keep it."""
        cdef Py_ssize_t i
        cdef int32_t node, child
        with nogil:
            for i in range(nodes.shape[0]):
                node = nodes[i]
                if raised[i]:
                    child = self.largest_child(node)
                    self.routes[node] = self.routes[child]
                    self.origins[node], self.label[node] = self.origins[child], self.label[child]
                    self.adopt_children(node)
                    self.reopen(node)
                    continue
                if cut[i]:
                    self.routes[node].test.n_branches = 0
                self.close(node)

    def finish(self):
        """For each node of the result, level by level: origin, is a leaf, distribution, label."""
        cdef Py_ssize_t i, n = self.list_subtree(0)
        cdef uint8_t[::1] is_leaf = np.empty(n, np.uint8)
        for i in range(n):
            is_leaf[i] = self.routes[self.subtree[i]].test.n_branches == 0
        nodes = np.asarray(<int32_t[:n]>self.subtree)
        return (
            self.origin[nodes],
            is_leaf.base.view(bool),
            np.asarray(<double[:self.n_nodes, :self.n_classes]>self.distribution).take(nodes, 0),
            self.label.base[nodes],
        )

    cdef int reopen(self, int32_t top) except -1 nogil:
        """Count a subtree's cases again, and put all its tests up for judgement."""
        cdef Py_ssize_t i, n = self.place(top)
        cdef int32_t node, parent
        for i in range(n):
            node = self.subtree[i]
            parent = self.node_rows[node].parent
            self.n_unjudged[node] = 0
            if i and self.routes[node].test.n_branches:
                self.n_unjudged[parent] += 1
            self.label[node] = self.class_chooser.label(
                self.distribution + node * self.n_classes,
                self.label[node if self.weight_of(node) else parent],
            )
        for i in range(n):
            node = self.subtree[i]
            if self.routes[node].test.n_branches and self.n_unjudged[node] == 0:
                self.enqueue(node)
        if n == 1:
            self.close(top)
        return 0

    cdef inline void close(self, int32_t node) noexcept nogil:
        cdef int32_t parent = self.node_rows[node].parent
        self.forget(node)
        if node != 0:
            self.n_unjudged[parent] -= 1
            if self.n_unjudged[parent] == 0:
                self.enqueue(parent)

    cdef inline void enqueue(self, int32_t node) noexcept nogil:
        self.queue[self.n_ready] = node
        self.n_ready += 1

    cdef int32_t largest_child(self, int32_t node) noexcept nogil:
        """The child with the most weight. The last one wins a tie."""
        cdef int32_t child, first = self.routes[node].first_child, best = first
        cdef double weight, most = 0, tolerance = weight_tolerance(self.weight_of(node))
        for child in range(first, first + self.routes[node].test.n_branches):
            weight = self.weight_of(child)
            if weight >= most - tolerance:
                best, most = child, weight
        return best

    cdef int send_other_rows(self, const int32_t[::1] nodes) except -1 nogil:
        """List the rows that each node's largest branch lacks and, if all are whole, send them."""
        cdef Py_ssize_t i, j, n = 0
        cdef int32_t branch
        cdef NodeRows outer, inner
        for i in range(nodes.shape[0]):
            branch = self.largest_child(nodes[i])
            outer, inner = self.node_rows[nodes[i]], self.node_rows[branch]
            if self.routes[branch].test.n_branches:
                for j in range(outer.start, outer.start + outer.n_rows - inner.n_rows):
                    self.sent[n] = self.order[j if j < inner.start else j + inner.n_rows]
                    self.reached[n] = branch
                    n += 1
        return 0 if self.has_fractional_cases() else self.send(n)

    cdef int send_into(
        self, int32_t branch, int32_t parent, Py_ssize_t first, Py_ssize_t n_rows
    ) except -1 nogil:
        """Fill in `recounted` for a branch that gets its parent's fractions and some sent rows."""
        cdef Py_ssize_t i, n_fractional = self.gather_fractional(parent)
        for i in range(n_rows):
            (<Case*>self.arena.data)[n_fractional + i] = self.whole_case(self.sent[first + i])
        return self.send_fractional(branch, n_fractional + n_rows)

    cdef bint add_whole(self, int32_t top, Py_ssize_t first, Py_ssize_t n) noexcept nogil:
        """Fill in `recounted` for the leaves that sent rows reached. False if any row is stuck."""
        cdef Py_ssize_t i, n_classes = self.n_classes
        cdef int32_t node
        cdef Case case
        if self.has_fractional_cases():
            return False
        self.last_changed[top] = self.trial
        for i in range(first, first + n):
            node = self.reached[i]
            prefetch(&self.labels[self.sent[i]])
            if self.routes[node].test.n_branches:
                return False
            if self.last_changed[node] != self.trial:
                memcpy(
                    self.recounted + node * n_classes,
                    self.placed + node * n_classes,
                    n_classes * sizeof(double),
                )
                while self.last_changed[node] != self.trial:
                    self.last_changed[node] = self.trial
                    node = self.node_rows[node].parent
        for i in range(first, first + n):
            case = self.whole_case(self.sent[i])
            self.recounted[self.reached[i] * n_classes + self.labels[case.row]] += case.weight
        return True

    cdef double report_leaves(
        self, Py_ssize_t alternative, int32_t top, bint all_changed
    ) except -1 nogil:
        """Report the leaves under a test, and sum up the subtrees that the trial left alone."""
        cdef Py_ssize_t i = 0, n = 1
        cdef int32_t child, first
        cdef double carried = 0
        cdef bint changed
        self.subtree[0] = top
        while i < n:
            first = self.routes[self.subtree[i]].first_child
            for child in range(first, first + self.routes[self.subtree[i]].test.n_branches):
                changed = all_changed or self.last_changed[child] == self.trial
                if self.routes[child].test.n_branches == 0:
                    self.report(
                        alternative,
                        (self.recounted if changed else self.distribution)
                        + child * self.n_classes,
                    )
                elif changed:
                    self.subtree[n] = child
                    n += 1
                else:
                    carried += self.estimates[child]
            i += 1
        return carried

    cdef inline int report(self, Py_ssize_t alternative, const double* classes) except -1 nogil:
        cdef double* row = <double*>self.leaves.reserve(4 * (self.n_leaves + 1) * sizeof(double))
        cdef int32_t label
        row += 4 * self.n_leaves
        row[0], row[1] = alternative, total(classes, self.n_classes)
        if self.class_chooser.costs is None:
            row[2], row[3] = row[1] - largest(classes, self.n_classes), 1
        else:
            label = self.class_chooser.label(classes, -1)
            row[2] = row[1] - classes[label]
            row[3] = self.class_chooser.price(classes, label, self.distribution)
        self.n_leaves += row[1] > 0
        return 0
