# Sharing one long loop among threads, and letting Ctrl-C through while it runs.

cdef enum:
    STEPS_BETWEEN_CHECKS = 1 << 23  # some hundredths of a second


@cython.final
cdef class InterruptCheck:
    """Counts one thread's steps, and now and then raises any interrupt that is waiting."""

    cdef Py_ssize_t n_steps
    cdef public bint cancelled  # Only the main thread gets signals, so it tells the others.

    cdef inline int count(self, Py_ssize_t n_steps) except -1 nogil:
        self.n_steps += n_steps
        if self.n_steps > STEPS_BETWEEN_CHECKS:
            self.n_steps = 0
            with gil:
                PyErr_CheckSignals()
                if self.cancelled:
                    raise KeyboardInterrupt
        return 0


cdef class Loop:
    """A loop to share when tasks are too few to keep threads busy. Subclasses define `work`."""

    cdef int n_threads
    cdef object team

    def __init__(self, int n_threads):
        self.n_threads, self.team = n_threads, Team(n_threads)

    cdef void work(self, Py_ssize_t start, Py_ssize_t stop) noexcept nogil:
        pass

    def __call__(self, Py_ssize_t start, Py_ssize_t stop):
        with nogil:
            self.work(start, stop)

    cdef int run(self, Py_ssize_t n, bint worth_sharing) except -1 nogil:
        if self.n_threads > 1 and worth_sharing:
            with gil:
                self.team.for_each_range(self, n, n_tiles(n, 4 * self.n_threads))
        else:
            self.work(0, n)
        return 0
