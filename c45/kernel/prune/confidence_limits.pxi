# Upper confidence limits on the errors of a leaf with n cases and e errors, where n > 0.

cdef const double NO_ERRORS = 1e-6
cdef const double ONE_ERROR = 0.9999


cdef class ErrorBound:
    """Gives n times the limit on the error rate. A subclass in Python overrides `limit`."""

    cpdef double limit(self, double n, double e) except -1:
        raise NotImplementedError

    cdef double estimate(self, double n, double e) except -1 nogil:
        with gil:
            return self.limit(n, e)

    def __call__(self, const double[:] n, const double[:] e):
        cdef double[::1] limits = np.empty(n.shape[0])
        cdef Py_ssize_t i
        for i in range(n.shape[0]):
            limits[i] = self.estimate(n[i], e[i])
        return limits.base


cdef class WilsonBound(ErrorBound):
    """The normal approximation (Wilson, 1927)."""

    cdef double z

    def __init__(self, double z):
        self.z = z

    cdef double estimate(self, double n, double e) except -1 nogil:
        cdef double z = self.z, variance = max(e * (1 - e / n), 0)
        return n * (e + z * z / 2 + z * sqrt(variance + z * z / 4)) / (n + z * z)


@cython.final
cdef class QuinlanBound(WilsonBound):
    """Exact with no errors, `corrected` from one error on, and a straight line between."""

    cdef double log_confidence, crowded

    def __init__(self, double z, double confidence, double crowded):
        self.z, self.log_confidence, self.crowded = z, log2(confidence), crowded

    cdef double estimate(self, double n, double e) except -1 nogil:
        if e >= ONE_ERROR:
            return self.corrected(n, e)
        cdef double flawless = n - n * exp2(self.log_confidence / n)
        return flawless + e * (1 if e < NO_ERRORS else self.corrected(n, 1) - flawless)

    cdef inline double corrected(self, double n, double e) except -1 nogil:
        """Wilson's limit with a continuity correction of half an error.

        If no more than half a case is right, the share `crowded` of the right ones is added.
        """
        if e + 0.5 >= n:
            return e + self.crowded * (n - e)
        return WilsonBound.estimate(self, n, e + 0.5)
