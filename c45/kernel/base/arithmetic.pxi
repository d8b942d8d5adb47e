# Sums, ties and majorities.

cdef const double DELTA = 1e-9  # Numbers this close are equal, so rounding never breaks a tie.
cdef const double EPSILON = 1e-3  # C4.5's margin for the average gain, split info and collapsing.
cdef const double ROUNDING_PER_CASE = 1e-12

TIE_TOLERANCE = DELTA


cdef inline Py_ssize_t n_tiles(Py_ssize_t n, Py_ssize_t tile_size) noexcept nogil:
    return (n + tile_size - 1) // tile_size


cdef inline uint64_t bits_of(double value) noexcept nogil:
    cdef uint64_t bits
    memcpy(&bits, &value, sizeof(double))
    return bits


cdef inline double weight_tolerance(double weight) noexcept nogil:
    """Weights at a node are equal within this: rounding in a sum grows with the sum."""
    return max(DELTA, ROUNDING_PER_CASE * weight)


cdef inline double total(const double* weights, Py_ssize_t n) noexcept nogil:
    cdef double result = 0
    cdef Py_ssize_t i
    for i in range(n):
        result += weights[i]
    return result


cdef inline double largest(const double* weights, Py_ssize_t n) noexcept nogil:
    cdef double result = 0
    cdef Py_ssize_t i
    for i in range(n):
        result = max(result, weights[i])
    return result


cdef inline int32_t majority(
    const double* classes, Py_ssize_t n, const int32_t* tie_order, int32_t incumbent
) noexcept nogil:
    """The heaviest class. A tie goes to `incumbent` (unless -1), then to the first declared."""
    cdef double most = largest(classes, n)
    cdef double enough = most - weight_tolerance(most)
    cdef Py_ssize_t k
    if incumbent >= 0 and classes[incumbent] >= enough:
        return incumbent
    for k in range(n):
        if classes[tie_order[k]] >= enough:
            return tie_order[k]
    return tie_order[0]


cdef inline double at_least(double minimum, double node_weight) noexcept nogil:
    """The least weight that counts as reaching `minimum` and as more than nothing."""
    cdef double tolerance = weight_tolerance(node_weight)
    return max(minimum - tolerance, tolerance)


cdef inline void add(double* sums, const double* more, double times, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(n):
        sums[i] += times * more[i]
