# Sharing one long loop among threads, where there are too few tasks to keep them busy.

cdef class Loop:
    """Subclasses hold the arguments and define `work`."""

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
