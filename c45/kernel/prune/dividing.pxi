# Sorting a node's cases by the branch that each takes, in place.

cdef enum:
    MEMBERS_PER_BATCH = 4

cdef struct Member:  # A case whose class and fraction are those of its group. See walking.pxi.
    int32_t row
    int32_t group

cdef struct Sides:  # Where the next member goes, for each outcome of a test with two branches.
    Member* first
    Member* second
    Member* unknown  # This one moves backwards.


cdef inline void send_batch(
    Sides* to, const Member* members, int n, const Test* test, Column column
) noexcept nogil:
    """Loading all before storing any lets the loads overlap."""
    cdef Member batch[MEMBERS_PER_BATCH]
    cdef int32_t branch[MEMBERS_PER_BATCH]
    cdef int i
    for i in range(n):
        batch[i] = members[i]
        branch[i] = branch_of(test, column.data + batch[i].row * column.stride)
    for i in range(n):
        to.first[0] = to.second[0] = to.unknown[0] = batch[i]
        to.first += branch[i] == 0
        to.second += branch[i] == 1
        to.unknown -= branch[i] == UNKNOWN


cdef inline Sides send_all(
    Sides to, const Member* members, Py_ssize_t n, Test test, TestKind kind, Column column
) noexcept nogil:
    cdef const Member* end = members + n
    test.kind = kind  # A constant lets the compiler make a loop for each kind.
    while members + MEMBERS_PER_BATCH <= end:
        send_batch(&to, members, MEMBERS_PER_BATCH, &test, column)
        members += MEMBERS_PER_BATCH
    while members < end:
        send_batch(&to, members, 1, &test, column)
        members += 1
    return to


@cython.final
cdef class Divider(MemoryOwner):
    cdef ColumnView view
    cdef Member* spare
    cdef int32_t* branches
    cdef int32_t* places

    def __init__(self, ColumnView view, Py_ssize_t max_branches):
        self.view = view
        self.spare = <Member*>self.allocate((view.n_rows + 2) * sizeof(Member))
        self.branches = self.integers(view.n_rows)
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
        if test.kind == THRESHOLD:
            to = send_all(to, members, n, test[0], THRESHOLD, column)
        else:
            to = send_all(to, members, n, test[0], test.kind, column)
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
