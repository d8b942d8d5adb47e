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


cdef void descend(
    const Step* steps,
    const Column* columns,
    const int32_t* rows,  # NULL for the rows from `first` on
    Py_ssize_t first,
    Py_ssize_t n,
    int32_t* nodes,  # where each row is
) noexcept nogil:
    """Move rows down until they come to rest: at a leaf, or at a test that they cannot answer.

    Many rows take one step each in turn, so the processor can fetch each row's next value early
    and never has to guess a branch.
    """
    cdef Traveller moving[ROWS_IN_FLIGHT]
    cdef Traveller one
    cdef Py_ssize_t i, n_left, branch, n_moving = 0, n_started = 0
    while n_moving or n_started < n:
        while n_moving < ROWS_IN_FLIGHT and n_started < n:
            one.row, one.position = rows[n_started] if rows else first + n_started, n_started
            n_moving += approach(&moving[n_moving], one, steps + nodes[n_started], columns)
            n_started += 1
        n_left = 0
        for i in range(n_moving):
            one = moving[i]
            branch = branch_of(&one.step.test, one.cell)
            if branch != UNKNOWN:
                branch += one.step.first_child
                nodes[one.position] = branch
                n_left += approach(&moving[n_left], one, steps + branch, columns)
        n_moving = n_left


cdef inline bint approach(
    Traveller* out, Traveller one, const Step* step, const Column* columns
) noexcept nogil:
    """Bring a row to a step and ask for its value there. Returns whether the step has a test."""
    cdef const char* cell = cell_of(&step.test, columns, one.row)
    prefetch(cell if step.test.n_branches else <const char*>step)
    out.row, out.position, out.step, out.cell = one.row, one.position, step, cell
    return step.test.n_branches > 0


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
        cdef Py_ssize_t i, k, n
        cdef int32_t leaf, prediction
        with nogil:
            while start < stop:
                n = min(stop - start, ROWS_IN_FLIGHT)
                memset(rests, 0, n * sizeof(int32_t))
                descend(self.steps, view.columns, NULL, start, n, rests)
                for i in range(n):
                    leaf = rests[i]
                    result, prediction = &self.proportions[leaf, 0], self.prediction[leaf]
                    if self.steps[leaf].test.n_branches:
                        leaf = self.blend(view.columns, start + i, leaf, buffer, blend)
                        result = blend
                        prediction = majority(blend, self.n_classes, &self.tie_order[0], -1)
                    if probabilities is not None:
                        for k in range(self.n_classes):
                            probabilities[start + i, k] = result[k]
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
        cdef int32_t[::1] rests = np.zeros(view.n_rows, np.int32)
        cdef Buffer buffer = Buffer()
        cdef Visit visit
        cdef Py_ssize_t row, i, label
        with nogil:
            descend(self.steps, view.columns, NULL, 0, view.n_rows, &rests[0])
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
