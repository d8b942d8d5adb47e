# A criterion that is a Python function of a test's table.
#
# The searches look for the least weighted impurity, so a score becomes one: the weight of the known
# cases times minus the score. The impurity *before* a test is that of a test that tells nothing.
# A function that computes a gain then gives the very figures of the built-in criterion.


@cython.final
cdef class OwnCriterion(MemoryOwner):
    cdef object function
    cdef Py_ssize_t n_labels
    cdef double* halves

    def __init__(self, function, Py_ssize_t n_labels):
        self.function, self.n_labels = function, n_labels
        self.halves = self.doubles(2 * n_labels)

    cdef double before(self, const Node* node, const double* known, Py_ssize_t n) except? -1 nogil:
        cdef Py_ssize_t k
        for k in range(n):
            self.halves[k] = self.halves[n + k] = known[k] / 2
        return self.after(node, self.halves, 2, n)

    cdef double after(
        self, const Node* node, const double* rows, Py_ssize_t n_rows, Py_ssize_t n
    ) except? -1 with gil:
        """The rows have the `n` classes present at the node. The function is given all classes."""
        cdef Py_ssize_t b, k, n_branches = 0
        cdef double weight, rounding = ROUNDING_PER_CASE * node.weight
        cdef double[:, ::1] table = np.zeros((max(n_rows, 2), self.n_labels))
        for b in range(n_rows):
            for k in range(n):
                # Subtraction can leave a trace, of either sign, of a class that is not there.
                weight = rows[b * n + k]
                table[n_branches, node.labels[k]] = weight if weight > rounding else 0
            n_branches += total(&table[n_branches, 0], self.n_labels) > 0
        if n_branches < 2:  # All other branches are too light to tell from rounding.
            n_branches = 2
            for k in range(n):
                table[0, node.labels[k]] = table[1, node.labels[k]] = node.distribution[k] / 2
        return -total(rows, n_rows * n) * <double>self.function(table.base[:n_branches])
