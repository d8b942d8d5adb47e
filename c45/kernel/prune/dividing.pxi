# Sorting a node's cases by the branch that each takes, in place.

cdef struct Member:  # A case whose class and fraction are those of its group. See walking.pxi.
    int32_t row
    int32_t group

cdef struct Sides:  # Where the next member goes, for each outcome of a test with two branches.
    Member* first
    Member* second
    Member* unknown  # This one moves backwards.


cdef inline Sides send_all(
    Sides to, const Member* members, Py_ssize_t n, Test test, Column column
) noexcept nogil:
    cdef Py_ssize_t i, branch
    cdef Member member
    for i in range(n):
        if i + CASES_AHEAD < n:
            prefetch(column.data + members[i + CASES_AHEAD].row * column.stride)
        member = members[i]
        branch = branch_of(&test, column.data + member.row * column.stride)
        to.first[0] = to.second[0] = to.unknown[0] = member
        # The branch is -1, 0 or 1. Comparing would make the processor guess.
        to.first += ~branch & 1
        to.second += branch + 1 >> 1
        to.unknown += branch >> 1
    return to


@cython.final
cdef class Divider(MemoryOwner):
    cdef ColumnView view
    cdef Member* spare
    cdef int32_t* branches
    cdef int32_t* places

    def __init__(self, ColumnView view, Py_ssize_t n_members, Py_ssize_t max_branches):
        self.view = view
        self.spare = <Member*>self.allocate((n_members + 2) * sizeof(Member))
        self.branches = self.integers(n_members)
        self.places = self.integers(max_branches + 1) + 1

    cdef inline Py_ssize_t divide(
        self, const Test* test, Member* members, Py_ssize_t n, int32_t* sizes
    ) noexcept nogil:
        """Put the first branch's members first, then the unknown ones, then the other branches'.

        Fills in the `sizes` of the branches, and returns the number of unknown members.
        """
        cdef Column column = self.view.columns[test.attribute]
        if test.n_branches > 2:
            return self.divide_in_many(test[0], column, members, n, sizes)
        cdef Sides to = Sides(members, self.spare, self.spare + n + 1)
        if test.kind == THRESHOLD and test.alias == -INFINITY and test.unknown_branch == UNKNOWN:
            # Constants let the compiler make a faster loop for the usual test.
            to = send_all(to, members, n, Test(THRESHOLD, 0, 2, NAN, test.threshold, NULL, UNKNOWN), column)
        else:
            to = send_all(to, members, n, test[0], column)
        sizes[0], sizes[1] = to.first - members, to.second - self.spare
        n -= sizes[0] + sizes[1]
        if n:
            memcpy(to.first, to.unknown + 1, n * sizeof(Member))
        memcpy(to.first + n, self.spare, sizes[1] * sizeof(Member))
        return n

    cdef Py_ssize_t divide_in_many(
        self, Test test, Column column, Member* members, Py_ssize_t n, int32_t* sizes
    ) noexcept nogil:
        cdef int32_t* places = self.places
        cdef int32_t* branches = self.branches
        cdef Member* spare = self.spare
        cdef Py_ssize_t i, b, n_unknown, start
        for i in range(n):
            spare[i] = members[i]
            branches[i] = branch_of(&test, column.data + members[i].row * column.stride)
        memset(places + UNKNOWN, 0, (test.n_branches + 1) * sizeof(int32_t))
        for i in range(n):
            places[branches[i]] += 1
        start = n_unknown = places[UNKNOWN]
        for b in range(test.n_branches):
            sizes[b], places[b] = places[b], start
            start += sizes[b]
        places[0], places[UNKNOWN] = 0, sizes[0]
        for i in range(n):
            members[places[branches[i]]] = spare[i]
            places[branches[i]] += 1
        return n_unknown
