# Shapley values, in time linear in the size of the tree.
#
# On the way to a leaf, let `own` be the share of the row that passes the tests on one column, and
# `blind` the share of the training weight that does. If each column is known with chance t, the
# row's expected share of the leaf is the product over the columns of
#
#     passing(t) = t * own + (1 - t) * blind.
#
# Knowing one column for sure, or surely not, changes that share by the factor
#
#     effect(t) = (own - blind) / passing(t),
#
# and the column's Shapley value is the integral from 0 to 1 of the change (Owen, 1972). That is a
# polynomial, so Gauss-Legendre quadrature is exact. As in Yu et al. (2022), each branch credits its
# column once for all the leaves below, and takes back what the column's last test above credited.

cdef extern from *:
    """
    #ifdef __GNUC__
    typedef double Lanes __attribute__((vector_size(16), aligned(8)));
    #define sum_of_lanes(x) ((x)[0] + (x)[1])
    #else
    typedef double Lanes;
    #define sum_of_lanes(x) (x)
    #endif
    """
    ctypedef double Lanes  # Two numbers that each operation handles at once, if the compiler can.
    double sum_of_lanes(Lanes lanes) noexcept nogil

cdef enum:
    WIDTH = 2

ctypedef Lanes AtPoints[WIDTH]  # A figure at each of the values of t that one walk handles.
POINTS_PER_WALK = sizeof(AtPoints) // sizeof(double)
cdef const double NEGLIGIBLE_SHARE = 1e-200  # Dividing by less could overflow.

cdef struct Passage:  # What gets through the tests so far on one column.
    double own, blind
    AtPoints inverse_passing
    AtPoints effect

cdef struct Stage:  # An inner node on the current path.
    Passage above  # For the column that its parent tests.
    AtPoints added_effect  # That column's effect, less its effect before the parent's test.
    AtPoints by_others  # The product of `passing` without its own column, times the point's weight.
    const Passage* before  # For its own column.
    double* values  # The row's values for its own column, by class.
    int32_t node, next_child, end_of_children

cdef struct Walk:  # What one thread needs to take a row through the tree.
    const Lanes* t
    const Lanes* weights
    const Column* columns
    Py_ssize_t row
    double* values  # The row's, by column and class.
    Stage* path  # by depth
    AtPoints* below  # By depth and class: output times expected share, summed over leaves.
    double* own  # By node: its part of the row at the test above it.
    Visit* visits


@cython.final
cdef class ShapleyWalker(MemoryOwner):
    """Divides a tree's output among the columns.

    From `starts[node]` on, `classes` lists those with an output other than 0 in some leaf at or
    below the node. At a leaf, `outputs` has those outputs.
    """

    cdef Router router
    cdef const double[::1] blind, outputs
    cdef const Py_ssize_t[::1] starts
    cdef const int32_t[::1] classes, all_classes
    cdef int32_t* earlier  # By node: the depth just below the last test on its column, or 0.
    cdef Py_ssize_t depth
    cdef readonly Py_ssize_t most_columns  # on any one path

    def __init__(self, Router router, blind, starts, classes, outputs):
        self.router, self.blind = router, blind
        self.starts, self.classes, self.outputs = starts, classes, outputs
        self.all_classes = np.arange(router.n_classes, dtype=np.int32)
        self.earlier = self.integers(router.n_nodes)
        self.survey()

    cdef int survey(self) except -1:
        """Fill in `earlier`, `depth` and `most_columns`."""
        cdef const Route* routes = self.router.routes
        cdef Py_ssize_t node, branch, n_columns = 0, n_on_path = 0, depth = 0, n_pending = 1
        cdef const Test* test
        for node in range(self.router.n_nodes):
            n_columns = max(n_columns, routes[node].test.attribute + 1)
        cdef int32_t[::1] latest = np.zeros(n_columns, np.int32)
        # A node is pending as itself until the walk enters it, and then as ~node until it leaves.
        cdef int32_t[::1] pending = np.zeros(self.router.n_nodes, np.int32)
        with nogil:
            while n_pending:
                n_pending -= 1
                node = pending[n_pending]
                if node < 0:
                    latest[routes[~node].test.attribute] = self.earlier[~node]
                    n_on_path -= self.earlier[~node] == 0
                    depth -= 1
                elif routes[node].test.n_branches:
                    test = &routes[node].test
                    depth += 1
                    self.earlier[node], latest[test.attribute] = latest[test.attribute], depth
                    n_on_path += self.earlier[node] == 0
                    self.depth = max(self.depth, depth)
                    self.most_columns = max(self.most_columns, n_on_path)
                    pending[n_pending] = ~node
                    n_pending += 1
                    for branch in range(test.n_branches):
                        pending[n_pending] = routes[node].first_child + branch
                        n_pending += 1
        return 0

    def add_values(
        self,
        ColumnView view,
        Py_ssize_t start,
        Py_ssize_t stop,
        const double[:, ::1] points,
        const double[:, ::1] weights,
        double[:, :, ::1] values,
    ):
        """Add to `values` for a range of rows. `points` has POINTS_PER_WALK for each walk."""
        cdef Buffer path = Buffer(), below = Buffer(), own = Buffer(), visits = Buffer()
        cdef size_t n_bytes = self.depth * self.router.n_classes * sizeof(AtPoints)
        cdef Walk walk
        cdef Py_ssize_t row, group, w
        with nogil:
            walk.columns, walk.visits = view.columns, self.router.room(visits, 1)
            walk.path = <Stage*>path.reserve(self.depth * sizeof(Stage))
            walk.below = <AtPoints*>memset(below.reserve(n_bytes), 0, n_bytes)
            walk.own = <double*>own.reserve(self.router.n_nodes * sizeof(double))
            memset(walk.path, 0, sizeof(Stage))  # Above the root everything passes, to no effect.
            walk.path.above.own = walk.path.above.blind = 1
            for w in range(WIDTH):
                walk.path.above.inverse_passing[w] += 1
            for row in range(start, stop):
                walk.row, walk.values = row, &values[row, 0, 0]
                for group in range(points.shape[0]):
                    walk.t = <const Lanes*>&points[group, 0]
                    walk.weights = <const Lanes*>&weights[group, 0]
                    self.walk_tree(&walk)

    cdef void walk_tree(self, const Walk* walk) noexcept nogil:
        """Visit the nodes depth first, and add to the row's values."""
        cdef Py_ssize_t w, n_classes = self.router.n_classes
        cdef Stage* stage = walk.path
        cdef AtPoints* below = walk.below
        cdef AtPoints passing, reach, change
        cdef double own, blind
        cdef int32_t child
        self.enter(walk, stage, 0, walk.weights)
        while True:
            while stage.next_child == stage.end_of_children:
                if stage == walk.path:
                    return
                self.credit_subtree(stage, below, below - n_classes, (stage - 1).values)
                stage, below = stage - 1, below - n_classes
            child = stage.next_child
            stage.next_child += 1
            own, blind = stage.before.own * walk.own[child], stage.before.blind * self.blind[child]
            if own + blind < NEGLIGIBLE_SHARE:
                continue
            for w in range(WIDTH):
                passing[w] = walk.t[w] * own + (1 - walk.t[w]) * blind
                reach[w] = stage.by_others[w] * passing[w]
            if self.router.routes[child].test.n_branches == 0:
                for w in range(WIDTH):  # This is reach * added_effect, without the division.
                    change[w] = stage.by_others[w] * (own - blind)
                    change[w] -= reach[w] * stage.before.effect[w]
                self.credit_leaf(child, reach, sum_over_points(change), below, stage.values)
                continue
            stage, below = stage + 1, below + n_classes
            stage.above.own, stage.above.blind = own, blind
            for w in range(WIDTH):
                stage.above.inverse_passing[w] = 1 / passing[w]
                stage.above.effect[w] = (own - blind) * stage.above.inverse_passing[w]
                stage.added_effect[w] = stage.above.effect[w] - (stage - 1).before.effect[w]
            self.enter(walk, stage, child, reach)

    cdef inline void enter(
        self, const Walk* walk, Stage* stage, int32_t node, const Lanes* reach
    ) noexcept nogil:
        """Put a node on the path, and divide the row at its test."""
        cdef const Route* route = &self.router.routes[node]
        cdef double* own = walk.own + route.first_child
        cdef Py_ssize_t i
        prefetch(&self.outputs[0] + self.starts[route.first_child])
        prefetch(&self.outputs[0] + self.starts[route.first_child + 1])
        stage.node, stage.before = node, &walk.path[self.earlier[node]].above
        for i in range(WIDTH):
            stage.by_others[i] = reach[i] * stage.before.inverse_passing[i]
        stage.next_child = route.first_child
        stage.end_of_children = route.first_child + route.test.n_branches
        stage.values = walk.values + route.test.attribute * self.router.n_classes
        own[0] = own[route.test.n_branches - 1] = 0  # Most tests have only these two branches.
        for i in range(1, route.test.n_branches - 1):
            own[i] = 0
        for i in range(self.router.follow(walk.columns, walk.row, Visit(node, 1), walk.visits)):
            walk.own[walk.visits[i].node] = walk.visits[i].share

    cdef inline void credit_leaf(
        self, int32_t leaf, const Lanes* reach, double change, AtPoints* at_parent,
        double* values,
    ) noexcept nogil:
        """Credit the column above a leaf, and add the leaf to its parent's sums."""
        cdef const int32_t* classes = self.classes_at(leaf)
        cdef const double* outputs = &self.outputs[0] + self.starts[leaf]
        cdef double output
        cdef Py_ssize_t i, k, w
        for i in range(self.n_classes_at(leaf)):
            k, output = classes[i], outputs[i]
            for w in range(WIDTH):
                at_parent[k][w] += reach[w] * output
            values[k] += change * output

    cdef inline void credit_subtree(
        self, const Stage* stage, AtPoints* below, AtPoints* at_parent, double* values
    ) noexcept nogil:
        """Credit the column above a finished subtree, and move its sums to its parent."""
        cdef const int32_t* classes = self.classes_at(stage.node)
        cdef AtPoints change
        cdef Py_ssize_t i, k, w
        for i in range(self.n_classes_at(stage.node)):
            k = classes[i]
            for w in range(WIDTH):
                change[w] = below[k][w] * stage.added_effect[w]
                at_parent[k][w] += below[k][w]
            memset(&below[k], 0, sizeof(AtPoints))
            values[k] += sum_over_points(change)

    cdef inline Py_ssize_t n_classes_at(self, int32_t node) noexcept nogil:
        return self.starts[node + 1] - self.starts[node]

    cdef inline const int32_t* classes_at(self, int32_t node) noexcept nogil:
        if self.n_classes_at(node) == self.router.n_classes:
            return &self.all_classes[0]  # This list stays in the cache.
        return &self.classes[0] + self.starts[node]


cdef inline double sum_over_points(const Lanes* figures) noexcept nogil:
    cdef Lanes sums = figures[0]
    cdef Py_ssize_t w
    for w in range(1, WIDTH):
        sums += figures[w]
    return sum_of_lanes(sums)
