# Sharing one long loop among threads, where there are too few tasks to keep them busy.

cdef class Loop:
    """Subclasses hold the arguments and define `work`."""

    cdef void work(self, Py_ssize_t start, Py_ssize_t stop) noexcept nogil:
        pass

    def __call__(self, Py_ssize_t start, Py_ssize_t stop):
        with nogil:
            self.work(start, stop)

    cdef int run(self, Py_ssize_t n, int n_threads) except -1 nogil:
        if n_threads == 1:
            self.work(0, n)
        else:
            with gil:
                for_each_range(self, n, n_tiles(n, 2 * n_threads), n_threads)
        return 0
