# Sending rows down a finished tree.

cdef enum:
    ROWS_IN_FLIGHT = 256

cdef struct Step:
    Test test
    int32_t first_child

cdef struct Traveller:
    int32_t row
    int32_t position
    const Step* step
    const char* cell  # that its step tests


cdef class Routes(Owner):
    """A tree's tests, laid out for walking."""

    cdef Step* steps
    cdef Py_ssize_t n_nodes, n_classes

    def __init__(self, tree):
        cdef const int32_t[::1] attribute = tree.attribute, n_children = tree.n_children
        cdef const int32_t[::1] subset_branches = tree.subset_branches
        cdef const int64_t[::1] subset_start = tree.subset_start
        cdef const double[::1] threshold = tree.threshold
        cdef Py_ssize_t node, first_child = 1
        self.blocks.append(subset_branches.base)
        self.n_nodes, self.n_classes = tree.distribution.shape
        self.steps = <Step*>self.allocate(self.n_nodes * sizeof(Step))
        for node in range(self.n_nodes):
            self.steps[node].test = Test(
                max(attribute[node], 0), n_children[node], threshold[node], NULL
            )
            if subset_start[node] >= 0:
                self.steps[node].test.branch_of_value = &subset_branches[subset_start[node]]
            self.steps[node].first_child = first_child
            first_child += n_children[node]

    @cython.final
    cdef void descend(
        self,
        const Column* columns,
        int32_t top,
        const int32_t* rows,  # NULL for the rows from `first` on
        Py_ssize_t first,
        Py_ssize_t n,
        int32_t* rests,  # out
    ) noexcept nogil:
        """Find where each row comes to rest: at a leaf, or at a test that it cannot answer.

        Many rows take one step each in turn, so the processor overlaps their loads and never has
        to guess a branch.
        """
        cdef Traveller moving[ROWS_IN_FLIGHT]
        cdef const Step* steps = self.steps
        cdef const Step* step
        cdef const char* cell
        cdef Py_ssize_t tile, start, i, row, position, n_moving, n_left, branch, node
        for tile in range(n_tiles(n, ROWS_IN_FLIGHT)):
            start = tile * ROWS_IN_FLIGHT
            n_moving = min(n - start, ROWS_IN_FLIGHT)
            for i in range(n_moving):
                row = rows[start + i] if rows else first + start + i
                moving[i] = Traveller(row, start + i, steps + top, cell_of(&steps[top].test, columns, row))
                prefetch(moving[i].cell)
                rests[start + i] = top
            while n_moving and steps[top].test.n_branches:
                n_left = 0
                for i in range(n_moving):
                    row, position, step = moving[i].row, moving[i].position, moving[i].step
                    branch = branch_of(&step.test, moving[i].cell)
                    if branch == UNKNOWN:
                        continue
                    node = rests[position] = step.first_child + branch
                    step = steps + node
                    cell = cell_of(&step.test, columns, row)
                    prefetch(cell)
                    moving[n_left] = Traveller(row, position, step, cell)
                    n_left += step.test.n_branches > 0
                n_moving = n_left


cdef struct Visit:
    int32_t node
    double share


@cython.final
cdef class Router(Routes):
    """Classifies rows. One that cannot answer a test takes every branch, by training weight."""

    cdef const double[::1] share  # of its parent's weight
    cdef const double[:, ::1] proportions
    cdef const int32_t[::1] tie_order
    cdef const int32_t[::1] prediction

    def __init__(self, tree):
        Routes.__init__(self, tree)
        self.share, self.proportions = tree.share, tree.proportions
        self.tie_order, self.prediction = tree.tie_order, tree.prediction

    cdef Py_ssize_t spread(
        self, const Column* columns, Py_ssize_t row, int32_t top, Buffer buffer
    ) except -1 nogil:
        """Fill `buffer` with a Visit for each leaf that a row reaches, and return their number."""
        cdef Visit* visits = <Visit*>buffer.reserve(sizeof(Visit))
        cdef Visit visit
        cdef const Step* step
        cdef Py_ssize_t i = 0, n = 1
        cdef int32_t branch, child
        visits[0] = Visit(top, 1)
        while i < n:
            visit = visits[i]
            step = &self.steps[visit.node]
            if step.test.n_branches == 0:
                i += 1
                continue
            branch = branch_of(&step.test, cell_of(&step.test, columns, row))
            if branch != UNKNOWN:
                visits[i].node = step.first_child + branch
                continue
            visits = <Visit*>buffer.reserve((n + step.test.n_branches) * sizeof(Visit))
            for child in range(step.first_child, step.first_child + step.test.n_branches):
                visits[n] = Visit(child, visit.share * self.share[child])
                n += self.share[child] > 0
            n -= 1
            visits[i] = visits[n]
        return n

    def route(
        self,
        ColumnView view,
        Py_ssize_t start,
        Py_ssize_t stop,
        double[:, ::1] probabilities=None,
        int32_t[::1] predictions=None,
        int32_t[::1] leaves=None,
    ):
        """Fill in the given outputs for a range of rows. `leaves` gets each row's likeliest."""
        cdef int32_t rests[ROWS_IN_FLIGHT]
        cdef Buffer buffer = Buffer(), scratch = Buffer()
        cdef double* blend = <double*>scratch.reserve(self.n_classes * sizeof(double))
        cdef const double* result
        cdef Py_ssize_t i, n
        cdef int32_t leaf, prediction
        with nogil:
            while start < stop:
                n = min(stop - start, ROWS_IN_FLIGHT)
                self.descend(view.columns, 0, NULL, start, n, rests)
                for i in range(n):
                    leaf = rests[i]
                    result, prediction = &self.proportions[leaf, 0], self.prediction[leaf]
                    if self.steps[leaf].test.n_branches:
                        leaf = self.blend(view.columns, start + i, leaf, buffer, blend)
                        result = blend
                        prediction = majority(blend, self.n_classes, &self.tie_order[0], -1)
                    if probabilities is not None:
                        memcpy(&probabilities[start + i, 0], result, self.n_classes * sizeof(double))
                    if predictions is not None:
                        predictions[start + i] = prediction
                    if leaves is not None:
                        leaves[start + i] = leaf
                start += n

    cdef int32_t blend(
        self, const Column* columns, Py_ssize_t row, int32_t top, Buffer buffer, double* out
    ) except -1 nogil:
        """Mix the proportions of the leaves a row reaches. Returns the one with most of it."""
        cdef Py_ssize_t i, n = self.spread(columns, row, top, buffer)
        cdef const Visit* visits = <Visit*>buffer.data
        cdef Visit likeliest = visits[0]
        memset(out, 0, self.n_classes * sizeof(double))
        for i in range(n):
            add(out, &self.proportions[visits[i].node, 0], visits[i].share, self.n_classes)
            if visits[i].share > likeliest.share + DELTA:
                likeliest = visits[i]
        return likeliest.node

    def count(self, ColumnView view, const int32_t[::1] labels, const double[::1] weights):
        """Weight by leaf and class. A last column takes the classes that the tree has not seen."""
        cdef double[:, ::1] counts = np.zeros((self.n_nodes, self.n_classes + 1))
        cdef int32_t[::1] rests = np.empty(view.n_rows, np.int32)
        cdef Buffer buffer = Buffer()
        cdef Visit visit
        cdef Py_ssize_t row, i, label
        with nogil:
            self.descend(view.columns, 0, NULL, 0, view.n_rows, &rests[0])
            for row in range(view.n_rows):
                label = labels[row] if labels[row] >= 0 else self.n_classes
                for i in range(self.spread(view.columns, row, rests[row], buffer)):
                    visit = (<Visit*>buffer.data)[i]
                    counts[visit.node, label] += visit.share * (
                        1 if weights is None else weights[row]
                    )
        return counts.base

    def branches(self, ColumnView view, int32_t node):
        """The branch that each row would take at one node's test, or -1."""
        cdef int32_t[::1] branches = np.empty(view.n_rows, np.int32)
        cdef const Test* test = &self.steps[node].test
        cdef Py_ssize_t row
        for row in range(view.n_rows):
            branches[row] = branch_of(test, cell_of(test, view.columns, row))
        return branches.base
