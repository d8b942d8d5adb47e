# Class histograms that keep only the classes that they have.


@cython.final
cdef class ClassSums(MemoryOwner):
    """One histogram that is being summed up."""

    cdef double* weights  # by label
    cdef int32_t* labels  # Those that have a weight.
    cdef Py_ssize_t n_labels

    def __init__(self, Py_ssize_t n_classes):
        self.weights = <double*>self.zeroed(n_classes * sizeof(double))
        self.labels = self.integers(n_classes + 1)

    cdef inline void add(self, int32_t label, double weight) noexcept nogil:
        self.labels[self.n_labels] = label
        self.n_labels += (self.weights[label] == 0) & (weight > 0)
        self.weights[label] += weight

    cdef inline void clear(self) noexcept nogil:
        cdef Py_ssize_t i
        for i in range(self.n_labels):
            self.weights[self.labels[i]] = 0
        self.n_labels = 0

    cdef inline double total(self) noexcept nogil:
        cdef double result = 0
        cdef Py_ssize_t i
        for i in range(self.n_labels):
            result += self.weights[self.labels[i]]
        return result

    cdef inline double largest(self) noexcept nogil:
        cdef double result = 0
        cdef Py_ssize_t i
        for i in range(self.n_labels):
            result = max(result, self.weights[self.labels[i]])
        return result


@cython.final
cdef class CountsWriter:
    """Collects the arrays of a `ClassCounts`, node by node."""

    cdef int64_t[::1] starts
    cdef Buffer labels, weights
    cdef Py_ssize_t n_nodes

    def __init__(self, Py_ssize_t most_nodes):
        self.starts = np.zeros(most_nodes + 1, np.int64)
        self.labels, self.weights = Buffer(), Buffer()

    cdef inline int append(self, ClassSums sums) except -1 nogil:
        cdef Py_ssize_t label = 0, start = self.starts[self.n_nodes], stop = start + sums.n_labels
        cdef int32_t* labels = <int32_t*>self.labels.reserve(stop * sizeof(int32_t))
        cdef double* weights = <double*>self.weights.reserve(stop * sizeof(double))
        while start < stop:  # In the order of the classes, so that sums always round alike.
            labels[start], weights[start] = label, sums.weights[label]
            start += sums.weights[label] > 0
            label += 1
        self.n_nodes += 1
        self.starts[self.n_nodes] = stop
        return 0

    cdef tuple arrays(self):
        cdef Py_ssize_t n = self.starts[self.n_nodes]
        starts = self.starts.base[:self.n_nodes + 1]
        return starts, self.labels.to_array(n, np.int32), self.weights.to_array(n, np.float64)
