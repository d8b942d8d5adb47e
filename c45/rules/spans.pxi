# From a column's values to the set of rows that meets each condition on it.

def sort_between(const double[:] column, double least_known, const double[::1] edges):
    """The rows, sorted only as far as the edges of `Spans` part them, and the number below each."""
    cdef Py_ssize_t row, i, n, half, n_rows = column.shape[0]
    cdef int32_t[::1] bins = np.empty(n_rows, np.int32), order = np.empty(n_rows, np.int32)
    cdef int64_t[::1] below = np.zeros(edges.shape[0] + 3, np.int64)
    with nogil:
        for row in range(n_rows):
            i, n = 0, edges.shape[0]
            while n > 1:  # A binary search with no branch to mispredict.
                half = n >> 1
                i += half * (edges[i + half - 1] < column[row])
                n -= half
            bins[row] = i + (column[row] >= least_known)
        for row in range(n_rows):  # In a loop of its own, so that the searches can overlap.
            below[bins[row] + 2] += 1
        for i in range(edges.shape[0] + 1):
            below[i + 1] += below[i]
        for row in range(n_rows):
            order[below[bins[row] + 1]] = row
            below[bins[row] + 1] += 1
    return order, below


def flip_spans(
    const int32_t[::1] order,
    const int64_t[::1] below,
    const int64_t[:, ::1] ends,  # of spans, rising: the edge, the other end's edge, the condition
    const int64_t[::1] places,   # by condition, its position in `sets` or -1
    uint64_t[:, ::1] sets,
):
    """Flip the rows of each span in its condition's set.

    For a long span it is quicker to flip all the rows below each of its ends, a word at a time.
    """
    cdef Py_ssize_t end, i, here, there, n_passed = 0, n_words = sets.shape[1]
    cdef uint64_t[::1] passed = np.zeros(n_words, np.uint64)
    cdef uint64_t* target
    if not n_words:
        return
    with nogil:
        for end in range(ends.shape[0]):
            if places[ends[end, 2]] < 0:
                continue
            target = &sets[places[ends[end, 2]], 0]
            here, there = below[ends[end, 0]], below[ends[end, 1]]
            if 4 * max(here - there, there - here) <= n_words:
                flip_rows(target, &order[0], here, there)
            else:
                flip_rows(&passed[0], &order[0], n_passed, here)
                n_passed = here
                for i in range(n_words):
                    target[i] ^= passed[i]


def flip_ends(
    const uint64_t[:, ::1] above,  # by edge, the rows above it
    const int64_t[:, ::1] ends,
    const int64_t[::1] places,
    uint64_t[:, ::1] sets,
):
    """The same as `flip_spans`, for a column that has few enough edges to keep a set for each."""
    cdef Py_ssize_t end, i, place, edge
    with nogil:
        for end in range(ends.shape[0]):
            edge, place = ends[end, 0], places[ends[end, 2]]
            for i in range(sets.shape[1] if place >= 0 else 0):
                sets[place, i] ^= above[edge, i]


cdef inline void flip_rows(
    uint64_t* words, const int32_t* rows, Py_ssize_t first, Py_ssize_t stop
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(first, stop):
        words[rows[i] >> 6] ^= <uint64_t>1 << (rows[i] & 63)
