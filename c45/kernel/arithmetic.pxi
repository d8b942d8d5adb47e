# Ties, impurity and majorities.
#
# Impurity is kept as a *cost*: a group's weight times its entropy or Gini index. Costs add up
# over branches, and a gain is a fall in cost divided by the node's weight.

cdef const double DELTA = 1e-9  # Numbers this close are equal, so rounding never breaks a tie.
cdef const double EPSILON = 1e-3  # C4.5's margin for the average gain, split info and collapsing.
cdef const double ROUNDING_PER_CASE = 1e-12

TIE_TOLERANCE = DELTA

cdef enum:
    N_TABULATED = 1 << 14

cdef double XLOGX[N_TABULATED]
XLOGX = [0] + [n * log2(n) for n in range(1, N_TABULATED)]


cdef inline double weight_tolerance(double weight) noexcept nogil:
    """Weights at a node are equal within this: rounding in a sum grows with the sum."""
    return max(DELTA, ROUNDING_PER_CASE * weight)


cdef inline double xlogx(double x) noexcept nogil:
    if x < N_TABULATED and <int>x == x:
        return XLOGX[<int>x]
    return x * log2(x) if x > 0 else 0


cdef inline double class_term(bint gini, double weight) noexcept nogil:
    return weight * weight if gini else xlogx(weight)


cdef inline double cost_from_terms(bint gini, double weight, double terms) noexcept nogil:
    """The cost of a group, from its weight and the sum of its classes' terms."""
    if gini:
        return weight - terms / weight if weight > DELTA else 0
    return xlogx(weight) - terms


cdef inline double total(const double* weights, Py_ssize_t n) noexcept nogil:
    cdef double result = 0
    cdef Py_ssize_t i
    for i in range(n):
        result += weights[i]
    return result


cdef inline double group_cost(bint gini, const double* classes, Py_ssize_t n) noexcept nogil:
    cdef double weight = 0, terms = 0
    cdef Py_ssize_t k
    for k in range(n):
        weight += classes[k]
        terms += class_term(gini, classes[k])
    return cost_from_terms(gini, weight, terms)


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


def majorities(const double[:, ::1] distribution, const int32_t[::1] tie_order):
    """The heaviest class of each row, the first in `tie_order` on a tie."""
    cdef int32_t[::1] labels = np.empty(distribution.shape[0], np.int32)
    cdef Py_ssize_t i
    with nogil:
        for i in range(labels.shape[0]):
            labels[i] = majority(&distribution[i, 0], tie_order.shape[0], &tie_order[0], -1)
    return labels.base


def costs(const double[:, ::1] distribution, bint gini):
    """The weight of each row times its entropy or Gini index."""
    cdef double[::1] result = np.empty(distribution.shape[0])
    cdef Py_ssize_t i
    for i in range(result.shape[0]):
        result[i] = group_cost(gini, &distribution[i, 0], distribution.shape[1])
    return result.base


cdef double chi_square(
    const double* table, Py_ssize_t n_branches, Py_ssize_t n_classes, Py_ssize_t* freedom
) noexcept nogil:
    """Pearson's statistic for a branch-by-class table, leaving out empty branches and classes."""
    cdef double weight = total(table, n_branches * n_classes), ratios = 0, in_class, in_branch
    cdef Py_ssize_t b, k, branches = 0, classes = 0
    for k in range(n_classes):
        in_class = 0
        for b in range(n_branches):
            in_class += table[b * n_classes + k]
        if in_class == 0:
            continue
        classes += 1
        branches = 0
        for b in range(n_branches):
            in_branch = total(table + b * n_classes, n_classes)
            if in_branch > 0:
                branches += 1
                ratios += table[b * n_classes + k] ** 2 / (in_branch * in_class)
    freedom[0] = max(branches - 1, 0) * max(classes - 1, 0)
    return weight * (ratios - 1)


cdef inline double at_least(double minimum, double node_weight) noexcept nogil:
    """The least weight that counts as reaching `minimum` and as more than nothing."""
    cdef double tolerance = weight_tolerance(node_weight)
    return max(minimum - tolerance, tolerance)


cdef inline double split_info(double weight, double known, double branch_terms) noexcept nogil:
    """The entropy of a test's branch weights. The unknown cases count as one more branch."""
    return (xlogx(weight) - branch_terms - xlogx(weight - known)) / weight


cdef inline void add(double* sums, const double* more, double times, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(n):
        sums[i] += times * more[i]
