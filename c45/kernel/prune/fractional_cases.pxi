# Sending fractional cases down a subtree, with the shares of each test taken afresh.
#
# Placed rows are already counted, so only fractional cases ever have to be sent down again. They
# wait in the *arena*, one buffer that is used as a stack. whole_cases.pxi explains the other terms.

cdef struct Flow:  # The fractional cases bound for one node: two ranges of the arena.
    int32_t node
    double share  # The part of their weight that the cases with an unknown value keep.
    Py_ssize_t known_start
    Py_ssize_t known_stop
    Py_ssize_t unknown_start
    Py_ssize_t unknown_stop
    Py_ssize_t arena_top  # What lies above is free once they have been read.


cdef class FractionalCases(WholeCases):
    cdef double* recounted  # The class weights by node, after more cases have been sent down.
    cdef BranchTable outcome
    cdef Py_ssize_t* group_start
    cdef Flow* flows
    cdef Buffer arena, arrivals
    cdef Py_ssize_t n_cached, max_cached
    cdef int32_t* path
    cdef InterruptCheck interrupts

    def __init__(self, tree, columns, labels, weights, n_threads):
        WholeCases.__init__(self, tree, columns, labels, weights, n_threads)
        cdef Py_ssize_t n = self.n_nodes, max_branches = tree.shape.n_children.max()
        self.recounted, self.path = self.doubles(n * self.n_classes), self.integers(n)
        self.outcome = BranchTable(labels, self.n_classes, max_branches)
        self.group_start = <Py_ssize_t*>self.allocate((max_branches + 1) * sizeof(Py_ssize_t)) + 1
        self.flows = <Flow*>self.allocate(n * sizeof(Flow))
        self.arena, self.arrivals = Buffer(), Buffer()
        self.interrupts = InterruptCheck()
        # At most the size of the table itself.
        self.max_cached = max(self.view.n_rows * self.view.n_columns // 2, 1 << 16)

    def __dealloc__(self):
        if self.path != NULL:
            self.forget_all()

    @cython.final
    cdef Py_ssize_t place(self, int32_t top) except -1 nogil:
        """Send a node's cases down its subtree afresh. Lists the subtree and returns its size."""
        cdef Py_ssize_t n = self.list_subtree(top), n_classes = self.n_classes, i
        cdef int32_t node
        for i in range(n):
            node = self.subtree[i]
            memset(self.placed + node * n_classes, 0, n_classes * sizeof(double))
            if i:
                self.forget(node)
        self.place_rows(top, n)
        if self.has_fractional_cases():
            self.send_fractional(top, self.gather_fractional(top))
            for i in range(n):
                node = self.subtree[i]
                memcpy(
                    self.distribution + node * n_classes,
                    self.recounted + node * n_classes,
                    n_classes * sizeof(double),
                )
        return n

    @cython.final
    cdef int send_fractional(self, int32_t top, Py_ssize_t n_fractional) except -1 nogil:
        """Fill in `recounted` for a subtree, from its placed rows and the cases in the arena."""
        cdef Py_ssize_t n_flows = 1, n = self.n_classes, i
        cdef const Case* fractional = <Case*>self.arena.data
        memcpy(self.recounted + top * n, self.placed + top * n, n * sizeof(double))
        for i in range(n_fractional):
            self.recounted[top * n + self.labels[fractional[i].row]] += fractional[i].weight
        self.flows[0] = Flow(top, 0, 0, n_fractional, 0, 0, 0)
        while n_flows and self.routes[top].test.n_branches:
            n_flows = self.divide_flow(self.flows[n_flows - 1], n_flows - 1)
        return 0

    @cython.final
    cdef Py_ssize_t divide_flow(self, Flow flow, Py_ssize_t n_flows) except -1 nogil:
        """Take a flow through its node's test, and stack one for each child that has a test."""
        cdef const Route* step = &self.routes[flow.node]
        cdef Py_ssize_t n = self.n_classes, n_cases = self.gather(flow), first_flow = n_flows
        cdef Case* cases = <Case*>self.arrivals.data
        cdef Py_ssize_t* start = self.group_start
        cdef double* outcome = self.outcome.table
        cdef double known = 0, share, most = 0
        cdef int32_t b, child
        self.interrupts.count(n_cases + step.test.n_branches * n)
        self.outcome.apply(step.test, self.view.columns[step.test.attribute], NULL, cases, n_cases)
        start[UNKNOWN] = flow.arena_top
        for b in range(step.test.n_branches):
            start[b] = start[b - 1] + self.outcome.counts[b - 1]
            add(outcome + b * n, self.placed + (step.first_child + b) * n, 1, n)
            known += total(outcome + b * n, n)
        for b in range(step.test.n_branches):
            child = step.first_child + b
            share = total(outcome + b * n, n) / known if known else 1.0 / step.test.n_branches
            memcpy(self.recounted + child * n, outcome + b * n, n * sizeof(double))
            add(self.recounted + child * n, outcome + UNKNOWN * n, share, n)
            if self.routes[child].test.n_branches:
                self.flows[n_flows] = Flow(
                    child, share, start[b], start[b] + self.outcome.counts[b],
                    start[UNKNOWN], start[0], flow.arena_top + n_cases,
                )
                if share > most:
                    most = share
                    self.flows[first_flow], self.flows[n_flows] = (
                        self.flows[n_flows], self.flows[first_flow]
                    )
                n_flows += 1
        if n_flows > first_flow:
            # The largest child goes last and reuses the space, so a long chain needs no more.
            self.flows[first_flow].arena_top = flow.arena_top
            self.group(cases, n_cases, flow.arena_top)
        return n_flows

    @cython.final
    cdef inline int group(self, const Case* cases, Py_ssize_t n, Py_ssize_t top) except -1 nogil:
        cdef Case* arena = <Case*>self.arena.reserve((top + n) * sizeof(Case))
        cdef Py_ssize_t* start = self.group_start
        cdef Py_ssize_t i
        for i in range(n):
            arena[start[cases[i].branch]] = cases[i]
            start[cases[i].branch] += 1
        return 0

    @cython.final
    cdef inline Py_ssize_t gather(self, Flow flow) except -1 nogil:
        """Fill `arrivals` with a flow's cases and the rows stuck at its node."""
        cdef const NodeRows* place = &self.node_rows[flow.node]
        cdef const Case* arena = <Case*>self.arena.data
        cdef Py_ssize_t i, n = flow.known_stop - flow.known_start
        cdef Case* cases = <Case*>self.arrivals.reserve(
            (n + flow.unknown_stop - flow.unknown_start + place.n_stuck) * sizeof(Case)
        )
        memcpy(cases, arena + flow.known_start, n * sizeof(Case))
        for i in range(flow.unknown_start, flow.unknown_stop):
            cases[n] = Case(arena[i].row, UNKNOWN, arena[i].weight * flow.share)
            n += 1
        for i in range(place.n_stuck):
            cases[n + i] = self.whole_case(self.order[place.start + i])
        return n + place.n_stuck

    @cython.final
    cdef Py_ssize_t gather_fractional(self, int32_t node) except -1 nogil:
        """Put the fractional cases that reach a node at the start of the arena, and count them."""
        cdef Py_ssize_t n = 0
        cdef int32_t above = node
        while self.node_rows[above].n_fractional < 0 and above != 0:
            self.path[n] = above
            above = self.node_rows[above].parent
            n += 1
        while n:
            n -= 1
            self.cache_fractional(self.path[n])
        n = max(self.node_rows[node].n_fractional, 0)
        self.arena.reserve((n + self.node_rows[node].n_rows) * sizeof(Case))
        if n:
            memcpy(self.arena.data, self.node_rows[node].fractional, n * sizeof(Case))
        return n

    @cython.final
    cdef int cache_fractional(self, int32_t node) except -1 nogil:
        """Work out a node's fractional cases from its parent's."""
        cdef int32_t parent = self.node_rows[node].parent
        cdef NodeRows above = self.node_rows[parent]
        cdef Test test = self.routes[parent].test
        cdef int32_t branch, own = node - self.routes[parent].first_child
        cdef Py_ssize_t i, n = 0, n_above = max(above.n_fractional, 0)
        cdef Case* cases = <Case*>self.arrivals.reserve((n_above + above.n_stuck) * sizeof(Case))
        cdef double scale[2]
        scale[0], scale[1] = 1, self.weight_of(node) / self.weight_of(parent)
        for i in range(n_above + above.n_stuck):
            if i + CASES_AHEAD < n_above:
                prefetch(cell_of(&test, self.view.columns, above.fractional[i + CASES_AHEAD].row))
            if i < n_above:
                cases[n] = above.fractional[i]
            else:
                cases[n] = self.whole_case(self.order[above.start + i - n_above])
            branch = branch_of(&test, cell_of(&test, self.view.columns, cases[n].row))
            cases[n].weight *= scale[branch == UNKNOWN]
            n += (branch == own) | (branch == UNKNOWN)
        if self.n_cached + n > self.max_cached:
            self.forget_all()
        if n:
            self.node_rows[node].fractional = <Case*>checked(malloc(n * sizeof(Case)))
            memcpy(self.node_rows[node].fractional, cases, n * sizeof(Case))
        self.node_rows[node].n_fractional = n
        self.n_cached += n
        return 0

    @cython.final
    cdef inline double weight_of(self, int32_t node) noexcept nogil:
        return total(self.distribution + node * self.n_classes, self.n_classes)

    @cython.final
    cdef inline void forget(self, int32_t node) noexcept nogil:
        self.n_cached -= max(self.node_rows[node].n_fractional, 0)
        free(self.node_rows[node].fractional)
        self.node_rows[node].fractional, self.node_rows[node].n_fractional = NULL, -1

    @cython.final
    cdef void forget_all(self) noexcept nogil:
        cdef int32_t node
        for node in range(self.n_nodes):
            self.forget(node)
