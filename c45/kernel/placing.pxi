# Keeping track of the training cases in a tree whose tests change.
#
# Every row is *placed* at the node where it comes to rest, and the rows are ordered so that each
# subtree's are contiguous. A row placed at a test could not answer it, and reaches the nodes below
# as a *loose* case with part of its weight. Only loose cases ever have to be sent down again.

cdef struct Place:
    int32_t parent
    int32_t start  # of its subtree's rows, those stuck at its own test first
    int32_t n_rows
    int32_t n_stuck
    double placed_weight
    Case* loose  # a cache, valid if n_loose >= 0
    int32_t n_loose

cdef struct Flow:  # The loose cases bound for one node: two ranges of the arena.
    int32_t node
    double share  # of the unknown ones' weight
    Py_ssize_t known_start
    Py_ssize_t known_stop
    Py_ssize_t unknown_start
    Py_ssize_t unknown_stop
    Py_ssize_t arena_top  # What lies above is free once they have been read.


cdef class Placing(Routes):
    cdef ColumnView view
    cdef const int32_t[::1] labels
    cdef const double[::1] weights
    cdef Place* places
    cdef double* placed  # class weights of each subtree's rows
    cdef double[:, ::1] distribution  # the same, with the loose cases
    cdef bint has_unknowns  # Some row has been stuck at a test.
    cdef int32_t* order
    cdef int32_t* rests
    cdef int32_t* copies
    cdef int32_t* path

    cdef int32_t* subtree  # out: nodes, parents first
    cdef double* flowed  # out: class weights by node
    cdef double* outcome
    cdef int32_t* outcome_counts
    cdef Py_ssize_t* group_start
    cdef Flow* flows
    cdef Buffer arena, arrivals
    cdef Py_ssize_t n_cached, max_cached

    def __init__(self, tree, columns, labels, weights):
        Routes.__init__(self, tree)
        cdef Py_ssize_t i, child, n = self.n_nodes, max_branches = tree.n_children.max()
        self.view, self.labels, self.weights = ColumnView(columns), labels, weights
        self.places = <Place*>self.zeroed(n * sizeof(Place))
        self.placed = self.doubles(n * self.n_classes)
        self.flowed = self.doubles(n * self.n_classes)
        self.distribution = np.empty((n, self.n_classes))
        self.order = self.integers(3 * self.view.n_rows)
        self.rests, self.copies = self.order + self.view.n_rows, self.order + 2 * self.view.n_rows
        self.subtree, self.path = self.integers(n), self.integers(n)
        self.outcome = self.doubles((max_branches + 1) * self.n_classes) + self.n_classes
        self.outcome_counts = self.integers(max_branches + 1) + 1
        self.group_start = <Py_ssize_t*>self.allocate((max_branches + 1) * sizeof(Py_ssize_t)) + 1
        self.flows = <Flow*>self.allocate(n * sizeof(Flow))
        self.arena, self.arrivals = Buffer(), Buffer()
        # At most the size of the table itself.
        self.max_cached = max(self.view.n_rows * self.view.n_columns // 2, 1 << 16)
        for i in range(self.view.n_rows):
            self.order[i] = i
        self.places[0].n_rows = self.view.n_rows
        for i in range(n):
            self.adopt_children(i)

    def __dealloc__(self):
        if self.places != NULL:
            self.forget_all()

    @cython.final
    cdef inline void adopt_children(self, int32_t node) noexcept nogil:
        cdef int32_t b
        for b in range(self.steps[node].test.n_branches):
            self.places[self.steps[node].first_child + b].parent = node

    @cython.final
    cdef inline Case whole_case(self, Py_ssize_t position) noexcept nogil:
        cdef int32_t row = self.order[position]
        return Case(row, UNKNOWN, 1 if self.weights is None else self.weights[row])

    @cython.final
    cdef Py_ssize_t list_subtree(self, int32_t top) noexcept nogil:
        """Fill in `subtree`, level by level, and return its length."""
        cdef Py_ssize_t i = 0, n = 1
        cdef int32_t b
        self.subtree[0] = top
        while i < n:
            for b in range(self.steps[self.subtree[i]].test.n_branches):
                self.subtree[n] = self.steps[self.subtree[i]].first_child + b
                n += 1
            i += 1
        return n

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
        if self.has_unknowns:
            self.flow(top, self.gather_loose(top))
        for i in range(n):
            node = self.subtree[i]
            memcpy(
                &self.distribution[node, 0],
                (self.flowed if self.has_unknowns else self.placed) + node * n_classes,
                n_classes * sizeof(double),
            )
        return n

    @cython.final
    cdef void place_rows(self, int32_t top, Py_ssize_t n_nodes) noexcept nogil:
        """A counting sort of a subtree's rows by the node where each comes to rest."""
        cdef Place* places = self.places
        cdef Py_ssize_t first = places[top].start, n = places[top].n_rows, i, start
        cdef Py_ssize_t n_classes = self.n_classes
        cdef int32_t node, child
        cdef Case case
        self.descend(self.view.columns, top, self.order + first, 0, n, self.rests)
        for i in range(n_nodes):
            places[self.subtree[i]].n_rows = places[self.subtree[i]].n_stuck = 0
        for i in range(n):
            case = self.whole_case(first + i)
            self.copies[i] = case.row
            self.placed[self.rests[i] * n_classes + self.labels[case.row]] += case.weight
            places[self.rests[i]].n_rows += 1
        for i in reversed(range(n_nodes)):
            node = self.subtree[i]
            places[node].placed_weight = total(self.placed + node * n_classes, n_classes)
            if i:
                places[places[node].parent].n_rows += places[node].n_rows
                add(
                    self.placed + places[node].parent * n_classes,
                    self.placed + node * n_classes, 1, n_classes,
                )
        for i in range(n_nodes):
            node = self.subtree[i]
            start = places[node].start + places[node].n_rows
            for child in reversed(range(self.steps[node].test.n_branches)):
                start -= places[self.steps[node].first_child + child].n_rows
                places[self.steps[node].first_child + child].start = start
            if self.steps[node].test.n_branches and start > places[node].start:
                self.has_unknowns = True
        for i in range(n):
            node = self.rests[i]
            self.order[places[node].start + places[node].n_stuck] = self.copies[i]
            places[node].n_stuck += 1

    @cython.final
    cdef int flow(self, int32_t top, Py_ssize_t n_loose) except -1 nogil:
        """Fill in `flowed` for a subtree: its placed rows, and the loose cases in the arena."""
        cdef Py_ssize_t n_flows = 1, n = self.n_classes, i
        cdef const Case* loose = <Case*>self.arena.data
        memcpy(self.flowed + top * n, self.placed + top * n, n * sizeof(double))
        for i in range(n_loose):
            self.flowed[top * n + self.labels[loose[i].row]] += loose[i].weight
        self.flows[0] = Flow(top, 0, 0, n_loose, 0, 0, 0)
        while n_flows and self.steps[top].test.n_branches:
            n_flows = self.fork(self.flows[n_flows - 1], n_flows - 1)
        return 0

    @cython.final
    cdef Py_ssize_t fork(self, Flow flow, Py_ssize_t n_flows) except -1 nogil:
        """Take a flow through its node's test, and stack one for each child that has a test."""
        cdef const Step* step = &self.steps[flow.node]
        cdef Py_ssize_t n = self.n_classes, n_cases = self.gather(flow), i, first_flow = n_flows
        cdef Case* cases = <Case*>self.arrivals.data
        cdef Py_ssize_t* start = self.group_start
        cdef double* outcome = self.outcome
        cdef double known = 0, share, most = 0
        cdef int32_t b, child
        apply_test(step.test, self.view.columns, cases, n_cases)
        tally_branches(
            cases, n_cases, &self.labels[0], n, step.test.n_branches, outcome, self.outcome_counts
        )
        start[UNKNOWN] = flow.arena_top
        for b in range(step.test.n_branches):
            start[b] = start[b - 1] + self.outcome_counts[b - 1]
            add(outcome + b * n, self.placed + (step.first_child + b) * n, 1, n)
            known += total(outcome + b * n, n)
        for b in range(step.test.n_branches):
            child = step.first_child + b
            share = total(outcome + b * n, n) / known if known else 0
            memcpy(self.flowed + child * n, outcome + b * n, n * sizeof(double))
            add(self.flowed + child * n, outcome + UNKNOWN * n, share, n)
            if self.steps[child].test.n_branches:
                self.flows[n_flows] = Flow(
                    child, share, start[b], start[b] + self.outcome_counts[b],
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
        cdef const Place* place = &self.places[flow.node]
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
            cases[n + i] = self.whole_case(place.start + i)
        return n + place.n_stuck

    @cython.final
    cdef Py_ssize_t gather_loose(self, int32_t node) except -1 nogil:
        """Put the loose cases that reach a node at the start of the arena, and count them."""
        cdef Py_ssize_t n = 0
        cdef int32_t above = node
        while self.places[above].n_loose < 0 and above != 0:
            self.path[n] = above
            above = self.places[above].parent
            n += 1
        while n:
            n -= 1
            self.cache_loose(self.path[n])
        n = max(self.places[node].n_loose, 0)
        self.arena.reserve((n + self.places[node].n_rows) * sizeof(Case))
        if n:
            memcpy(self.arena.data, self.places[node].loose, n * sizeof(Case))
        return n

    @cython.final
    cdef int cache_loose(self, int32_t node) except -1 nogil:
        """Work out a node's loose cases from its parent's."""
        cdef int32_t parent = self.places[node].parent
        cdef Place above = self.places[parent]
        cdef Test test = self.steps[parent].test
        cdef int32_t branch, own = node - self.steps[parent].first_child
        cdef Py_ssize_t i, n = 0, n_above = max(above.n_loose, 0)
        cdef Case* cases = <Case*>self.arrivals.reserve((n_above + above.n_stuck) * sizeof(Case))
        cdef double scale[2]
        scale[0], scale[1] = 1, self.weight_of(node) / self.weight_of(parent)
        for i in range(n_above + above.n_stuck):
            cases[n] = above.loose[i] if i < n_above else self.whole_case(above.start + i - n_above)
            branch = branch_of(&test, cell_of(&test, self.view.columns, cases[n].row))
            cases[n].weight *= scale[branch == UNKNOWN]
            n += (branch == own) | (branch == UNKNOWN)
        if self.n_cached + n > self.max_cached:
            self.forget_all()
        if n:
            self.places[node].loose = <Case*>checked(malloc(n * sizeof(Case)))
            memcpy(self.places[node].loose, cases, n * sizeof(Case))
        self.places[node].n_loose = n
        self.n_cached += n
        return 0

    @cython.final
    cdef inline double weight_of(self, int32_t node) noexcept nogil:
        return total(&self.distribution[node, 0], self.n_classes)

    @cython.final
    cdef inline void forget(self, int32_t node) noexcept nogil:
        self.n_cached -= max(self.places[node].n_loose, 0)
        free(self.places[node].loose)
        self.places[node].loose, self.places[node].n_loose = NULL, -1

    @cython.final
    cdef void forget_all(self) noexcept nogil:
        cdef int32_t node
        for node in range(self.n_nodes):
            self.forget(node)
