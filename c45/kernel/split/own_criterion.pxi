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
        cdef Py_ssize_t b, label, n_branches = 0
        cdef const double* weight = rows
        cdef double rounding = ROUNDING_PER_CASE * node.weight
        cdef double[:, ::1] table = np.zeros((n_rows, self.n_labels))
        for b in range(n_rows):
            for label in range(self.n_labels):
                if node.distribution[label] > 0:
                    # Subtraction can leave a trace, of either sign, of a class that is not there.
                    table[n_branches, label] = weight[0] if weight[0] > rounding else 0
                    weight += 1
            n_branches += total(&table[n_branches, 0], self.n_labels) > 0
        if n_branches < 2:  # All other branches are too light to tell from rounding.
            n_branches = 2
            for label in range(self.n_labels):
                table[0, label] = table[1, label] = node.distribution[label] / 2
        return -total(rows, n_rows * n) * <double>self.function(table.base[:n_branches])
