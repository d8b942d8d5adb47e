# Taking cases down a subtree, depth first, with the shares of each test worked out afresh.
#
# A *group* holds the cases of one class whose values were unknown at the same tests, and which
# took the same branches there. They all keep the same fraction of their weight. A node remembers
# its cases only as *parcels*: the full weight that it has of each group. So when a test's shares
# change, its subtree can be counted again from the parcels, without a look at any row.
#
# The first groups are the classes. A branch that leads to a test *founds* a new group for each
# group with unknown values above it. Groups are numbered in the order of their founding.

cdef struct Group:
    double fraction
    int32_t label
    int32_t slot  # The parcel in which its weight is being summed up, or -1.

cdef struct Parcel:
    int32_t group
    double weight

cdef struct Parcels:  # A run of them in the buffer.
    int32_t start
    int32_t stop

cdef struct Holding:  # What a node remembers.
    Parcels known  # The cases that came to it by a known value.
    Parcels unknown  # Those whose value is unknown at its own test.
    int32_t first_group  # The first that its branch founded. Any later one is from there or below.
    double share  # Its part of each case whose value is unknown at its parent.

cdef struct Ranks:
    const uint16_t* codes
    const double* numbers
    Py_ssize_t n_numbers

cdef struct Stay:  # The cases at one of the tests on the current path.
    int32_t node
    int32_t child  # The one whose turn it is. Its members lie together: first those that come by
    Member* turn  # a known value, from here on, and then the unknown ones.
    Member* members
    int32_t n_members
    int32_t n_unknown
    Parcels unknown  # It starts where the buffer ended on arrival.
    int32_t first_group  # The first that the branch to it founded.
    int32_t n_groups  # On arrival.


cdef class WalkedTree(RoutingTable):
    """What all walks share."""

    cdef ColumnView view
    cdef const double[::1] weights
    cdef RankTest* rank_tests
    cdef Holding* holdings
    cdef int32_t* n_arrived  # By node, the members that are on their way to it by a known value.
    cdef Py_ssize_t max_branches, n_levels

    def __init__(self, tree, cases, dict ranks):
        RoutingTable.__init__(self, tree)
        cdef Py_ssize_t first_of_level = 0
        self.view, self.weights = ColumnView(cases.columns), cases.weights
        self.holdings = <Holding*>self.zeroed(self.n_nodes * sizeof(Holding))
        self.n_arrived, self.max_branches = self.integers(self.n_nodes), tree.shape.n_children.max()
        while first_of_level < self.n_nodes:
            first_of_level = self.routes[first_of_level].first_child
            self.n_levels += 1
        self.rank_tests = <RankTest*>self.zeroed(self.n_nodes * sizeof(RankTest))
        self.use_ranks(ranks)

    cdef use_ranks(self, dict ranks):
        """They are those of the cases that grew the tree, so no value is an alias."""
        cdef const uint16_t[::1] codes
        cdef const double[::1] numbers
        cdef Ranks* columns = <Ranks*>self.zeroed(self.view.n_columns * sizeof(Ranks))
        cdef const Test* test
        cdef Py_ssize_t node, low, high, middle
        self.blocks.append(ranks)
        for j, (codes, numbers) in ranks.items():
            columns[j] = Ranks(&codes[0], &numbers[0], numbers.shape[0])
        for node in range(self.n_nodes):
            test = &self.routes[node].test
            if test.kind != THRESHOLD or columns[test.attribute].codes == NULL:
                continue
            low, high = 0, columns[test.attribute].n_numbers
            while low < high:
                middle = (low + high) // 2
                if columns[test.attribute].numbers[middle] > test.threshold:
                    high = middle
                else:
                    low = middle + 1
            self.rank_tests[node] = RankTest(columns[test.attribute].codes, low)


cdef class CaseWalk(MemoryOwner):
    """One thread's walk. Several can be in different subtrees of the same tree."""

    cdef WalkedTree tree
    cdef Route* routes
    cdef Holding* holdings
    cdef int32_t* n_arrived
    cdef const double* weights  # or NULL
    cdef Divider divider
    cdef Buffer group_space, parcel_space
    cdef Group* groups
    cdef Parcel* parcels
    cdef int32_t n_groups, n_parcels
    cdef Stay* stay  # The top of a stack.
    cdef InterruptCheck interrupts

    def __init__(self, WalkedTree tree, Py_ssize_t n_members):
        self.tree, self.routes, self.holdings = tree, tree.routes, tree.holdings
        self.n_arrived = tree.n_arrived
        if tree.weights is not None:
            self.weights = &tree.weights[0]
        self.divider = Divider(tree.view, n_members, tree.max_branches)
        self.stay = <Stay*>self.zeroed((tree.n_levels + 1) * sizeof(Stay))
        self.group_space, self.parcel_space, self.interrupts = Buffer(), Buffer(), InterruptCheck()

    @cython.final
    cdef inline Group* add_groups(self, Py_ssize_t n) except NULL nogil:
        """Make room for more groups, and return the first of them."""
        self.n_groups += n
        self.groups = <Group*>self.group_space.reserve(self.n_groups * sizeof(Group))
        return self.groups + self.n_groups - n

    # Moving through the tree.

    @cython.final
    cdef inline int arrive(
        self, int32_t node, Member* members, Py_ssize_t n, int32_t first_group
    ) except -1 nogil:
        """Start a stay at a test."""
        cdef const Route* route = &self.routes[node]
        cdef int32_t* sizes = self.n_arrived + route.first_child
        cdef Py_ssize_t n_unknown = self.divider.divide(
            &route.test, self.tree.rank_tests[node], members, n, sizes
        )
        self.interrupts.count(n + route.test.n_branches)
        self.stay += 1
        self.stay[0] = Stay(
            node, route.first_child - 1, members, members, n, n_unknown,
            Parcels(0, 0), first_group, self.n_groups,
        )
        return self.pack(members + sizes[0], n_unknown, &self.stay.unknown)

    @cython.final
    cdef inline int32_t next_child(self) noexcept nogil:
        """Give the next child its turn, or return -1 if there is none."""
        cdef Stay* stay = self.stay
        cdef const Route* route = &self.routes[stay.node]
        cdef Py_ssize_t i, n_known, n_swapped
        cdef Member* far
        stay.child += 1
        if stay.child == route.first_child + route.test.n_branches:
            return -1
        if stay.child > route.first_child:  # The unknown members move past this child's.
            stay.turn += self.n_arrived[stay.child - 1]
            n_known = self.n_arrived[stay.child]
            n_swapped = min(n_known, stay.n_unknown)
            far = stay.turn + n_known + stay.n_unknown - n_swapped
            for i in range(n_swapped):
                stay.turn[i], far[i] = far[i], stay.turn[i]
        return stay.child

    @cython.final
    cdef inline int descend(self) except -1 nogil:
        """Go on to the test whose turn it is. The unknown members join the groups it founds."""
        cdef Stay* stay = self.stay
        cdef Member* unknown = stay.turn + self.n_arrived[stay.child]
        cdef int32_t i, first = self.n_groups
        if stay.n_unknown:
            self.add_groups(stay.unknown.stop - stay.unknown.start)
            self.found(first, stay.unknown, self.holdings[stay.child].share)
            for i in range(stay.unknown.start, stay.unknown.stop):
                self.groups[self.parcels[i].group].slot = first + i - stay.unknown.start
            for i in range(stay.n_unknown):
                unknown[i].group = self.groups[unknown[i].group].slot
            self.seal(stay.unknown.start, stay.unknown.stop)
        return self.arrive(stay.child, stay.turn, unknown + stay.n_unknown - stay.turn, first)

    @cython.final
    cdef inline void ascend(self) noexcept nogil:
        """End a stay. The members that were unknown above it return to their place and groups."""
        cdef Stay* left = self.stay
        cdef Member* known = left.members
        cdef Member* spare = self.divider.spare
        cdef Py_ssize_t i, n = 0
        cdef int32_t first_group = left.first_group
        cdef Member member
        self.stay -= 1
        if self.stay.n_unknown == 0:
            return
        for i in range(left.n_members):
            member = known[0] = spare[n] = left.members[i]
            known += member.group < first_group
            n += member.group >= first_group
        cdef const Parcel* founders = self.parcels + self.stay.unknown.start
        for i in range(n):
            known[i] = Member(spare[i].row, founders[spare[i].group - first_group].group)

    @cython.final
    cdef void set_shares(self, int32_t node, const Member* members, Py_ssize_t gap) noexcept nogil:
        """From the children's parcels, plus any members that are divided as on arrival."""
        cdef int32_t first = self.routes[node].first_child, n = self.routes[node].test.n_branches
        cdef int32_t child, i
        cdef double known = 0, weight
        cdef Parcels held
        for child in range(first, first + n):
            held, weight = self.holdings[child].known, 0
            for i in range(held.start, held.stop):
                weight += self.parcels[i].weight * self.groups[self.parcels[i].group].fraction
            if members != NULL:
                for i in range(self.n_arrived[child]):
                    weight += self.weight_of(members[i]) * self.groups[members[i].group].fraction
                members += self.n_arrived[child] + (gap if child == first else 0)
            self.holdings[child].share = weight
            known += weight
        for child in range(first, first + n):
            self.holdings[child].share = self.holdings[child].share / known if known else 1.0 / n

    @cython.final
    cdef inline void found(self, int32_t first, Parcels founders, double share) noexcept nogil:
        """Make groups, or make them anew with another share."""
        cdef Group group
        cdef int32_t i
        for i in range(founders.start, founders.stop):
            group = self.groups[self.parcels[i].group]
            self.groups[first + i - founders.start] = Group(group.fraction * share, group.label, -1)

    # Making parcels: `make_room`, `deposit` any number of weights, and then `seal`.

    @cython.final
    cdef inline int pack(self, const Member* members, Py_ssize_t n, Parcels* out) except -1 nogil:
        cdef int32_t start = self.n_parcels
        cdef Py_ssize_t i
        if n:
            self.make_room(min(n, self.n_groups))
            for i in range(n):
                self.deposit(members[i].group, self.weight_of(members[i]))
        out[0] = self.seal(start, self.n_parcels)
        return 0

    @cython.final
    cdef inline int make_room(self, Py_ssize_t n) except -1 nogil:
        n += self.n_parcels
        if n > INT32_MAX:
            checked(NULL)
        self.parcels = <Parcel*>self.parcel_space.reserve(n * sizeof(Parcel))
        return 0

    @cython.final
    cdef inline void deposit(self, int32_t group, double weight) noexcept nogil:
        if self.groups[group].slot < 0:
            self.groups[group].slot = self.n_parcels
            self.parcels[self.n_parcels] = Parcel(group, 0)
            self.n_parcels += 1
        self.parcels[self.groups[group].slot].weight += weight

    @cython.final
    cdef inline Parcels seal(self, int32_t start, int32_t stop) noexcept nogil:
        cdef int32_t i
        for i in range(start, stop):
            self.groups[self.parcels[i].group].slot = -1
        return Parcels(start, stop)

    @cython.final
    cdef inline double weight_of(self, Member member) noexcept nogil:
        return 1 if self.weights == NULL else self.weights[member.row]

    @cython.final
    cdef inline void sum_up(self, ClassSums sums, Parcels parcels, double share) noexcept nogil:
        cdef const Group* group
        cdef int32_t i
        for i in range(parcels.start, parcels.stop):
            group = &self.groups[self.parcels[i].group]
            sums.add(group.label, self.parcels[i].weight * group.fraction * share)
