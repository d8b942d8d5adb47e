# Entropy, the Gini index, errors and chi-square.
#
# The kernel works with *weighted* impurity: a group's weight times its entropy or Gini index.
# That adds up over branches, and a gain is its fall divided by the node's weight. It is worked
# out in two steps, `class_term` and `impurity_from_terms`, so that a scan can update one class.
# Errors have no such terms, and only `group_impurity` knows them.

cpdef enum Impurity:
    ENTROPY
    GINI
    ERRORS  # The weight outside the largest class.
    OWN  # The user's function scores whole tests. For one group, entropy stands in for it.
    TABULATED_ENTROPY  # The same as ENTROPY, where every weight is a whole number in the table.

cdef enum:
    N_TABULATED = 1 << 14
    KNOT_BITS = 10
    N_KNOTS = 1 << KNOT_BITS

cdef const double LN_2 = 0.6931471805599453
cdef const uint64_t FRACTION_BITS = 0xFFFFFFFFFFFFF

cdef double XLOGX[N_TABULATED]
cdef double XLOGX_STEP[N_TABULATED]  # from n to n + 1
cdef double LOG2[N_KNOTS]
cdef double KNOT_LOG[N_KNOTS + 1]
cdef double KNOT_STEP[N_KNOTS + 1]
XLOGX = [0] + [n * log2(n) for n in range(1, N_TABULATED)]
XLOGX_STEP = [(n + 1) * log2(n + 1) - XLOGX[n] for n in range(N_TABULATED)]
LOG2 = [log2(n) for n in range(N_KNOTS)]
KNOT_LOG = [log2(1 + n / <double>N_KNOTS) for n in range(N_KNOTS + 1)]
KNOT_STEP = [2.0 ** -52 / (1 + n / <double>N_KNOTS) for n in range(N_KNOTS + 1)]


cdef inline double xlogx(double x) noexcept nogil:
    """x log2 x. It is about 0 for a tiny x of either sign, which rounding can leave.

    The logarithm is tabulated at evenly spaced *knots* between 1 and 2. Three terms of the series
    from the nearest knot give it within 3e-14, three times as fast as the C library does.
    """
    cdef uint64_t bits = bits_of(x)
    cdef int64_t fraction = bits & FRACTION_BITS
    cdef int64_t knot = (fraction + (<int64_t>1 << 51 - KNOT_BITS)) >> 52 - KNOT_BITS
    cdef double r = (fraction - (knot << 52 - KNOT_BITS)) * KNOT_STEP[knot]
    cdef double whole = <int>(bits >> 52 & 0x7FF) - 1023 + KNOT_LOG[knot]
    return x * (whole + r * (1 / LN_2 + r * (-1 / (2 * LN_2) + r * (1 / (3 * LN_2)))))


cdef inline double entropy_term(Impurity measure, double weight) noexcept nogil:
    if measure == TABULATED_ENTROPY:
        return XLOGX[<Py_ssize_t>weight]
    return xlogx(weight)


cdef inline bint has_class_terms(Impurity measure) noexcept nogil:
    return measure != ERRORS and measure != OWN


cdef inline double class_term(Impurity measure, double weight) noexcept nogil:
    """One class's part of a group's impurity. Rounding can make `weight` slightly negative."""
    return weight * weight if measure == GINI else entropy_term(measure, weight)


cdef inline double impurity_from_terms(
    Impurity measure, double weight, double terms
) noexcept nogil:
    """The impurity of a group, from its weight and the sum of its classes' terms."""
    if measure == GINI:
        return weight - terms / weight if weight > DELTA else 0
    return entropy_term(measure, weight) - terms


cdef inline double group_impurity(
    Impurity measure, const double* classes, Py_ssize_t n
) noexcept nogil:
    cdef double weight = 0, terms = 0
    cdef Py_ssize_t k
    if measure == ERRORS:
        return total(classes, n) - largest(classes, n)
    for k in range(n):
        weight += classes[k]
        terms += class_term(measure, classes[k])
    return impurity_from_terms(measure, weight, terms)


cdef inline double split_info(
    Impurity measure, double weight, double known, double branch_terms
) noexcept nogil:
    """The entropy of a test's branch weights. The unknown cases count as one more branch."""
    return (
        entropy_term(measure, weight) - branch_terms - entropy_term(measure, weight - known)
    ) / weight


def impurities(const double[:, ::1] distribution, Impurity measure):
    """The weight of each row times its entropy, Gini index or error rate."""
    cdef double[::1] result = np.empty(distribution.shape[0])
    cdef Py_ssize_t i
    for i in range(result.shape[0]):
        result[i] = group_impurity(measure, &distribution[i, 0], distribution.shape[1])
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
