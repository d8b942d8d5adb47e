# Sharing a pruning pass among threads, and the entry point that Python calls.
#
# A judge hands its large side branches to *deputies*, which are judges with their own copies of
# the cases, groups and parcels. Which branches those are does not depend on the number of threads,
# so every sum is made in the same order.

cdef enum:
    FEWEST_TO_DELEGATE = 1 << 10
    MOST_DEPUTIES = 64  # Roughly.


cdef class Deputy(Judge):
    cdef object errands
    cdef Py_ssize_t fewest_to_delegate
    cdef list record_parts  # Arrays of judgements. A deputy that is still out has an empty place.
    cdef list deputies  # Those that are still out, each with a function that waits for it.
    cdef int32_t awaited_at  # The parent of the last of them, or -1.
    cdef int32_t parent, place  # The parent of its `top`, and its place in its chief's record.
    cdef int32_t* outer_groups  # For each of its known groups, the number that its chief uses.

    def __init__(self, JudgedTree tree, int32_t top, Py_ssize_t n_members, errands):
        Judge.__init__(self, tree, top, n_members)
        self.errands, self.record_parts, self.deputies, self.awaited_at = errands, [], [], -1
        self.fewest_to_delegate = max(FEWEST_TO_DELEGATE, tree.view.n_rows // MOST_DEPUTIES)

    def __call__(self):
        try:
            with nogil:
                self.walk()
        except BaseException as error:
            self.errands.fail(error)
            self.cancel()
            raise
        self.file_judgements()

    def record(self):
        """A row for each judgement, in the order of a single walk. See `Judgement`."""
        return np.concatenate(self.record_parts)

    def cancel(self):
        self.interrupts.cancelled = True
        for deputy, _ in self.deputies:
            deputy.cancel()

    cdef file_judgements(self):
        cdef Py_ssize_t width = sizeof(Judgement) // sizeof(double)
        judgements = self.judgements.to_array(width * self.n_judgements, float)
        self.record_parts.append(judgements.reshape(-1, width))
        self.n_judgements = 0

    cdef int delegate(self) except -1 nogil:
        cdef const Stay* stay = self.stay
        cdef Py_ssize_t n_known = self.n_arrived[stay.child]
        # A branch with half of the cases stays, so deputies nest only a few deep.
        if n_known < self.fewest_to_delegate or 2 * n_known >= stay.n_members - stay.n_unknown:
            return False
        if 2 * stay.n_unknown > n_known:  # Copying those for every branch would take much memory.
            return False
        self.send_out(n_known + stay.n_unknown)
        return True

    cdef int send_out(self, Py_ssize_t n_members) except -1 with gil:
        cdef Deputy deputy = Deputy(self.judged, self.stay.child, n_members, self.errands)
        self.brief(deputy)
        self.file_judgements()
        deputy.place = len(self.record_parts)
        self.record_parts.append(None)
        self.deputies.append((deputy, self.errands.start(deputy)))
        self.awaited_at = self.stay.node
        return 0

    cdef int brief(self, Deputy deputy) except -1:
        """Give a deputy the members whose turn it is, with their groups numbered afresh."""
        cdef const Stay* stay = self.stay
        cdef Py_ssize_t i, n_known = self.n_arrived[stay.child]
        cdef Parcels known
        self.pack(stay.turn, n_known, &known)
        deputy.parent, deputy.n_known_groups = stay.node, known.stop - known.start
        deputy.outer_groups = deputy.integers(deputy.n_known_groups)
        for i in range(deputy.n_known_groups):
            deputy.outer_groups[i] = self.parcels[known.start + i].group
        self.copy_members(deputy, 0, n_known, known, 1)
        self.copy_members(
            deputy, n_known, deputy.n_members, stay.unknown, self.holdings[stay.child].share
        )
        self.n_parcels = known.start
        return 0

    cdef int copy_members(
        self, Deputy deputy, Py_ssize_t start, Py_ssize_t stop, Parcels parcels, double share
    ) except -1:
        cdef const Member* members = self.stay.turn
        cdef Group* group
        cdef Py_ssize_t i
        for i in range(parcels.start, parcels.stop):
            group = &self.groups[self.parcels[i].group]
            group.slot = deputy.n_groups
            deputy.add_groups(1)[0] = Group(group.fraction * share, group.label, -1)
        for i in range(start, stop):
            deputy.members[i] = Member(members[i].row, self.groups[members[i].group].slot)
        self.seal(parcels.start, parcels.stop)
        return 0

    cdef int take_back(self) except -1 nogil:
        while self.awaited_at == self.stay.node:
            self.await_last()
        return 0

    cdef int await_last(self) except -1 with gil:
        cdef Py_ssize_t last = len(self.deputies) - 1
        deputy, wait = self.deputies[last]
        wait()
        self.debrief(deputy)
        del self.deputies[last]
        self.awaited_at = (<Deputy>self.deputies[last - 1][0]).parent if last else -1
        return 0

    cdef int debrief(self, Deputy deputy) except -1:
        """Take over a deputy's groups and parcels, and number them again in its subtree."""
        cdef int32_t n_known = deputy.n_known_groups, n_founded = deputy.n_groups - n_known
        cdef int32_t group_shift = self.n_groups - n_known, shift = self.n_parcels
        cdef int32_t node, child, group
        cdef Py_ssize_t i, n = 1
        cdef Holding* holding
        cdef Buffer stack = Buffer()
        memcpy(self.add_groups(n_founded), deputy.groups + n_known, n_founded * sizeof(Group))
        self.make_room(deputy.n_parcels)
        for i in range(deputy.n_parcels):
            group = deputy.parcels[i].group
            group = deputy.outer_groups[group] if group < n_known else group + group_shift
            self.parcels[shift + i] = Parcel(group, deputy.parcels[i].weight)
        self.n_parcels += deputy.n_parcels
        cdef int32_t* nodes = <int32_t*>stack.reserve(sizeof(int32_t))
        nodes[0] = deputy.top
        while n:
            n -= 1
            node, holding = nodes[n], &self.holdings[nodes[n]]
            holding.known = Parcels(holding.known.start + shift, holding.known.stop + shift)
            holding.unknown = Parcels(holding.unknown.start + shift, holding.unknown.stop + shift)
            holding.first_group += group_shift
            self.note_newest_group(node)
            nodes = <int32_t*>stack.reserve((n + self.tree.max_branches) * sizeof(int32_t))
            for child in range(self.routes[node].test.n_branches):
                nodes[n] = self.routes[node].first_child + child
                n += 1
        self.record_parts[deputy.place] = deputy.record()
        return 0


@cython.final
cdef class RaisingTree(Deputy):
    """A tree that is counted afresh and, given a `bound`, pruned."""

    def __init__(self, tree, cases, ranks=None, bound=None, double slack=0, int n_threads=1):
        cdef const int32_t[::1] labels = cases.labels
        cdef Py_ssize_t i
        judged = JudgedTree(tree, cases, ranks or {}, bound, slack)
        Deputy.__init__(self, judged, 0, labels.shape[0], Errands(n_threads))
        self.n_known_groups = self.tree.n_classes
        for i in range(self.n_known_groups):
            self.add_groups(1)[0] = Group(1, i, -1)
        for i in range(labels.shape[0]):
            self.members[i] = Member(i, labels[i])
        try:
            self()
        finally:
            self.errands.close()

    def finish(self):
        """For the nodes that are left, level by level: origin, is a leaf, counts and label."""
        cdef int32_t[::1] nodes = np.zeros(self.tree.n_nodes, np.int32)
        cdef uint8_t[::1] is_leaf = np.empty(self.tree.n_nodes, np.uint8)
        cdef CountsWriter counts = CountsWriter(self.tree.n_nodes)
        cdef Py_ssize_t i = 0, n = 1
        cdef int32_t node, child, first
        with nogil:
            self.sums.clear()
            self.sum_up(self.sums, self.holdings[0].known, 1)
            counts.append(self.sums)
            while i < n:
                node, first = nodes[i], self.routes[nodes[i]].first_child
                is_leaf[i] = self.is_leaf(node)
                if not is_leaf[i]:
                    self.set_shares(node, NULL, 0)  # Trials have left theirs behind.
                for child in range(first, first + self.routes[node].test.n_branches):
                    self.sum_up_child(node, child)
                    counts.append(self.sums)
                    self.refound(node, child)
                    if self.sums.n_labels == 0:
                        self.label[child] = self.label[node]
                    nodes[n] = child
                    n += 1
                i += 1
        kept = nodes.base[:n]
        return (
            self.judged.origin.base[kept], is_leaf.base[:n].view(bool), counts.arrays(),
            self.judged.label.base[kept],
        )
