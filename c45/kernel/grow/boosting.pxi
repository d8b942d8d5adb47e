# The two passes over the cases that a round of boosting makes, besides growing its tree.

cdef const double LEAST_DOUBT = 1e-12  # It keeps the weight of every case positive.
cdef const double LEAST_CHANCE = 1e-100  # Once 0, a probability could never rise again.


def slopes_and_curvatures(
    const int32_t[::1] leaves,
    Py_ssize_t n_nodes,
    const int32_t[::1] labels,
    const double[::1] weights,
    const double[:, ::1] chances,
):
    """By node and class, the first two derivatives of the log likelihood of a leaf's cases."""
    cdef Py_ssize_t i, k, n_classes = chances.shape[1]
    cdef double[:, :, ::1] sums = np.zeros((2, n_nodes, n_classes))
    cdef double expected
    with nogil:
        for i in range(leaves.shape[0]):
            sums[0, leaves[i], labels[i]] += weights[i]
            for k in range(n_classes):
                expected = weights[i] * chances[i, k]
                sums[0, leaves[i], k] -= expected
                sums[1, leaves[i], k] += expected * (1 - chances[i, k])
    return sums.base


def revise_chances(
    const int32_t[::1] leaves,
    const double[:, ::1] odds,
    const int32_t[::1] labels,
    const double[::1] weights,
    double[:, ::1] chances,
):
    """Multiply each case's `chances` by the `odds` of its leaf, and make them add up to 1 again.

    Returns each case's weight times the chance that is left for the wrong classes.
    """
    cdef Py_ssize_t i, k, n_classes = chances.shape[1]
    cdef double[::1] doubts = np.empty(leaves.shape[0])
    cdef double scale
    with nogil:
        for i in range(leaves.shape[0]):
            scale = 0
            for k in range(n_classes):
                chances[i, k] = chances[i, k] * odds[leaves[i], k] + LEAST_CHANCE
                scale += chances[i, k]
            scale = 1 / scale
            for k in range(n_classes):
                chances[i, k] *= scale
            doubts[i] = weights[i] * max(1 - chances[i, labels[i]], LEAST_DOUBT)
    return doubts.base
