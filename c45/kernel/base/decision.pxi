# The class that a leaf should have, and what its errors cost.


@cython.final
cdef class ClassChooser:
    """Chooses the class of least cost or, with no costs, the heaviest.

    `costs` has a row for each actual class, a column for each predicted one, and a zero diagonal.
    """

    cdef const int32_t[::1] tie_order
    cdef const double[:, ::1] costs  # or None
    cdef double[::1] losses  # by label, of the class weights last weighed
    cdef Py_ssize_t n_classes

    def __init__(self, tie_order, costs):
        self.tie_order, self.costs, self.n_classes = tie_order, costs, len(tie_order)
        if costs is not None:
            self.losses = np.empty(self.n_classes)

    cdef ClassChooser for_thread(self):
        """Threads cannot share `losses`."""
        return self if self.costs is None else ClassChooser(self.tie_order, self.costs)

    cdef double least_loss(self, const double* classes) noexcept nogil:
        """What a leaf with these class weights costs at best. With costs, this fills `losses`."""
        cdef Py_ssize_t k, n = self.n_classes
        cdef double least = INFINITY
        if self.costs is None:
            return total(classes, n) - largest(classes, n)
        memset(&self.losses[0], 0, n * sizeof(double))
        for k in range(n):
            if classes[k]:
                add(&self.losses[0], &self.costs[k, 0], classes[k], n)
        for k in range(n):
            least = min(least, self.losses[k])
        return least

    cdef inline int32_t label(self, const double* classes, int32_t incumbent) noexcept nogil:
        """A tie goes to `incumbent` (unless -1), then to the first declared."""
        cdef Py_ssize_t k
        if self.costs is None:
            return majority(classes, self.n_classes, &self.tie_order[0], incumbent)
        cdef double enough = self.least_loss(classes)
        enough += weight_tolerance(enough)
        if incumbent >= 0 and self.losses[incumbent] <= enough:
            return incumbent
        for k in range(self.n_classes):
            if self.losses[self.tie_order[k]] <= enough:
                return self.tie_order[k]
        return self.tie_order[0]

    cdef double price(
        self, const double* classes, int32_t label, const double* overall
    ) noexcept nogil:
        """The mean cost of a leaf's errors. With none, of those that its label makes `overall`."""
        cdef Py_ssize_t k
        cdef double errors = 0, loss = 0
        if self.costs is None:
            return 1
        for k in range(self.n_classes):
            errors += classes[k] if k != label else 0
            loss += classes[k] * self.costs[k, label]
        if errors > DELTA:
            return loss / errors
        return 1 if classes == overall else self.price(overall, label, overall)

    def labels(self, const double[:, ::1] table):
        """The label for each row of class weights."""
        cdef int32_t[::1] labels = np.empty(table.shape[0], np.int32)
        cdef Py_ssize_t i
        with nogil:
            for i in range(table.shape[0]):
                labels[i] = self.label(&table[i, 0], -1)
        return labels.base

    def least_losses(self, const double[:, ::1] table):
        """What each row of class weights costs under its label."""
        cdef double[::1] losses = np.empty(table.shape[0])
        cdef Py_ssize_t i
        with nogil:
            for i in range(table.shape[0]):
                losses[i] = self.least_loss(&table[i, 0])
        return losses.base

    def prices(self, const double[:, ::1] distribution, const int32_t[::1] labels):
        """The mean cost of an error at each node of a tree."""
        cdef double[::1] prices = np.empty(labels.shape[0])
        cdef Py_ssize_t i
        with nogil:
            for i in range(labels.shape[0]):
                prices[i] = self.price(&distribution[i, 0], labels[i], &distribution[0, 0])
        return prices.base
