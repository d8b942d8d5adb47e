# Upper confidence limits on the errors of a leaf with n cases and e errors, where n > 0.
#
# They are compiled because subtree raising asks for a few at a time, over and over.

cdef const double NO_ERRORS = 1e-6
cdef const double ONE_ERROR = 0.9999


cdef inline double wilson(double n, double e, double z) noexcept nogil:
    """The normal approximation (Wilson, 1927)."""
    cdef double variance = max(e * (1 - e / n), 0)
    return n * (e + z * z / 2 + z * sqrt(variance + z * z / 4)) / (n + z * z)


cdef inline double corrected(double n, double e, double z, double crowded) noexcept nogil:
    """Wilson's limit with a continuity correction of half an error.

    If no more than half a case is right, the share `crowded` of the right ones is added instead.
    """
    return e + crowded * (n - e) if e + 0.5 >= n else wilson(n, e + 0.5, z)


def wilson_limits(const double[:] n, const double[:] e, double z):
    cdef double[::1] limits = np.empty(n.shape[0])
    cdef Py_ssize_t i
    for i in range(n.shape[0]):
        limits[i] = wilson(n[i], e[i], z)
    return limits.base


def quinlan_limits(
    const double[:] n, const double[:] e, double confidence, double z, double crowded
):
    """Exact with no errors, `corrected` from one error on, and a straight line between."""
    cdef double[::1] limits = np.empty(n.shape[0])
    cdef double flawless
    cdef Py_ssize_t i
    for i in range(n.shape[0]):
        if e[i] >= ONE_ERROR:
            limits[i] = corrected(n[i], e[i], z, crowded)
            continue
        flawless = n[i] - n[i] * pow(confidence, 1 / n[i])
        limits[i] = flawless + e[i] * (
            1 if e[i] < NO_ERRORS else corrected(n[i], 1, z, crowded) - flawless
        )
    return limits.base
