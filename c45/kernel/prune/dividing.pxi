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
        branch = branch_at(&test, &column, member.row)
        if branch == UNKNOWN:
            to.unknown[0] = member
            to.unknown -= 1
        else:  # Writing to both sides saves the processor a guess.
            to.first[0] = to.second[0] = member
            to.first += 1 - branch
            to.second += branch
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
        cdef Test own = test[0]
        own.attribute = 0  # As `send_all` has only the one column.
        if test.kind == THRESHOLD:
            own.kind = THRESHOLD  # A constant lets the compiler make a faster loop.
            to = send_all(to, members, n, own, column)
        else:
            to = send_all(to, members, n, own, column)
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
