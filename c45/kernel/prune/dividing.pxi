# Sorting a node's cases by the branch that each takes, in place.

cdef struct Member:  # A case whose class and fraction are those of its group. See walking.pxi.
    int32_t row
    int32_t group

cdef struct RankTest:  # A threshold test on the codes from growth, which fit the cache far better.
    const uint16_t* codes  # By row, with 0 for unknown. NULL if the column has none.
    Py_ssize_t last_code  # The highest that takes the first branch.

cdef struct Sides:  # Where the next member goes, for each outcome of a test with two branches.
    Member* first
    Member* second
    Member* unknown  # This one moves backwards.


cdef inline void send(Sides* to, Member member, Py_ssize_t branch) noexcept nogil:
    if branch == UNKNOWN:
        to.unknown[0] = member
        to.unknown -= 1
    else:  # Writing to both sides saves the processor a guess.
        to.first[0] = to.second[0] = member
        to.first += 1 - branch
        to.second += branch


cdef inline Sides send_all(
    Sides to, const Member* members, Py_ssize_t n, Test test, Column column
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(n):
        if i + CASES_AHEAD < n:
            prefetch(column.data + members[i + CASES_AHEAD].row * column.stride)
        send(&to, members[i], branch_at(&test, &column, members[i].row))
    return to


cdef inline Sides send_by_rank(
    Sides to, const Member* members, Py_ssize_t n, RankTest test, int32_t unknown_branch
) noexcept nogil:
    cdef Py_ssize_t i
    cdef uint16_t code
    for i in range(n):
        code = test.codes[members[i].row]
        send(&to, members[i], code > test.last_code if code else unknown_branch)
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
        self, const Test* test, RankTest by_rank, Member* members, Py_ssize_t n, int32_t* sizes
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
        if by_rank.codes != NULL:
            to = send_by_rank(to, members, n, by_rank, test.unknown_branch)
        elif test.kind == THRESHOLD:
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
