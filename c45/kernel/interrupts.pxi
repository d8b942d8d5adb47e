# Letting Ctrl-C through in loops that can run for long without returning to Python.

cdef enum:
    STEPS_BETWEEN_CHECKS = 1 << 23  # some hundredths of a second


@cython.final
cdef class Watch:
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
