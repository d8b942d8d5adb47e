# Error-based pruning with subtree raising (Quinlan, 1993, chapter 4). pruning/ebp.py has the rule.
#
# The cases walk down the tree, and each test is judged on the way back up. A *trial* finds what
# its largest branch would make of all its cases. That branch remembers its own as parcels, so only
# the cases of the other branches have to walk down it.

cpdef enum Decision:
    KEEP_TEST
    PRUNE
    RAISE

cdef struct Standing:  # A node that has been counted and, if it is a test, judged.
    double weight
    double estimate  # The estimated errors of its subtree.
    int32_t newest_group  # Among those of its known parcels.

cdef struct Judgement:
    double node, decision, cases, errors, as_leaf, as_subtree, as_branch


cdef class JudgedTree(WalkedTree):
    """What all judges share. A node keeps its number, and `origin` says whose test it now has."""

    cdef ErrorBound bound  # With None, the tree is only counted.
    cdef double slack
    cdef ClassChooser class_chooser
    cdef const double[::1] class_totals
    cdef Standing* standings
    cdef int32_t[::1] origin, label

    def __init__(self, tree, cases, ranks, ErrorBound bound, double slack):
        WalkedTree.__init__(self, tree, cases, ranks)
        self.bound, self.slack = bound, slack
        self.class_chooser = tree.decision_rule.class_chooser()
        if self.class_chooser.costs is not None:
            self.class_totals = np.bincount(cases.labels, cases.row_weights, self.n_classes)
        self.origin, self.label = np.arange(self.n_nodes, dtype=np.int32), tree.label.copy()
        self.standings = <Standing*>self.allocate(self.n_nodes * sizeof(Standing))


cdef class Judge(CaseWalk):
    """Counts and prunes the subtree under `top`, once it has been given members and groups."""

    cdef JudgedTree judged
    cdef ErrorBound bound
    cdef ClassChooser class_chooser
    cdef Standing* standings
    cdef int32_t* origin
    cdef int32_t* label
    cdef ClassSums sums
    cdef int32_t top, n_known_groups
    cdef Member* members
    cdef Py_ssize_t n_members
    cdef Member* others  # Those that walk in a trial.
    cdef Buffer judgements
    cdef Py_ssize_t n_judgements

    def __init__(self, JudgedTree tree, int32_t top, Py_ssize_t n_members):
        CaseWalk.__init__(self, tree, n_members)
        self.judged, self.bound, self.standings = tree, tree.bound, tree.standings
        self.origin, self.label = &tree.origin[0], &tree.label[0]
        self.class_chooser = tree.class_chooser.for_thread()
        self.sums, self.judgements = ClassSums(tree.n_classes), Buffer()
        self.top, self.n_members = top, n_members
        self.members = <Member*>self.allocate(2 * n_members * sizeof(Member))
        self.others = self.members + n_members

    cdef int delegate(self) except -1 nogil:
        """Hand over the subtree whose turn it is, if that is worth it. Returns whether it was."""
        return False

    cdef int take_back(self) except -1 nogil:
        """Wait for the current test's subtrees that were handed over, and learn their results."""
        return 0

    @cython.final
    cdef int walk(self) except -1 nogil:
        cdef Stay* outside = self.stay
        cdef int32_t child
        if self.is_leaf(self.top):  # Only a root can be.
            self.pack(self.members, self.n_members, &self.holdings[0].known)
            self.sum_up(self.sums, self.holdings[0].known, 1)
            self.stand(0)
            return 0
        self.arrive(self.top, self.members, self.n_members, self.n_known_groups)
        self.start_afresh()
        while self.stay != outside:
            child = self.next_child()
            if child < 0:
                self.take_back()
                self.close()
            elif self.is_leaf(child):
                self.pack(self.stay.turn, self.n_arrived[child], &self.holdings[child].known)
                self.note_newest_group(child)
                self.sum_up_child(self.stay.node, child)
                self.stand(child)
            elif not self.delegate():
                self.descend()
                self.start_afresh()
        return 0

    @cython.final
    cdef inline void start_afresh(self) noexcept nogil:
        """Forget what was counted below the test that the cases have just reached."""
        cdef const Stay* stay = self.stay
        cdef int32_t child, first = self.routes[stay.node].first_child
        self.holdings[stay.node].unknown = stay.unknown
        self.holdings[stay.node].first_group = stay.first_group
        if stay.n_unknown:
            for child in range(first, first + self.routes[stay.node].test.n_branches):
                self.holdings[child].known = Parcels(0, 0)
            self.set_shares(stay.node, stay.members, stay.n_unknown)

    @cython.final
    cdef int close(self) except -1 nogil:
        """Count and judge a test whose children are done."""
        cdef Stay stay = self.stay[0]
        cdef int32_t node = stay.node
        cdef Parcels cases
        self.merge_children(node, &cases)
        self.sums.clear()
        self.sum_up(self.sums, cases, 1)
        cdef double errors = self.stand(node)
        cdef int32_t branch = self.largest_child(node)
        cdef int decision = KEEP_TEST if self.bound is None else self.judge(branch, errors)
        if decision != KEEP_TEST:  # All that lies below it is forgotten.
            self.n_groups, self.n_parcels = stay.n_groups, stay.unknown.start
        if decision == RAISE:
            self.routes[node] = self.routes[branch]
            self.tree.rank_tests[node] = self.tree.rank_tests[branch]
            self.origin[node], self.label[node] = self.origin[branch], self.label[branch]
            self.stay -= 1
            self.arrive(node, stay.members, stay.n_members, stay.first_group)
            self.start_afresh()
            return 0
        if decision == PRUNE:
            self.routes[node].test.n_branches = 0
        self.holdings[node].known = self.keep_known(cases, stay.first_group, decision == PRUNE)
        self.note_newest_group(node)
        self.ascend()
        return 0

    @cython.final
    cdef inline int merge_children(self, int32_t node, Parcels* out) except -1 nogil:
        """All the cases at a test."""
        cdef int32_t i, child, first = self.routes[node].first_child, start = self.n_parcels
        cdef Parcels held
        for child in range(first - 1, first + self.routes[node].test.n_branches):
            held = self.holdings[node].unknown if child < first else self.holdings[child].known
            self.make_room(held.stop - held.start)
            for i in range(held.start, held.stop):
                self.deposit(self.parcels[i].group, self.parcels[i].weight)
        out[0] = self.seal(start, self.n_parcels)
        return 0

    @cython.final
    cdef inline Parcels keep_known(
        self, Parcels cases, int32_t first_group, bint is_cut
    ) noexcept nogil:
        """Drop the parcels of the groups that a node founded: its parent remembers those cases."""
        cdef int32_t i, start = self.n_parcels if is_cut else cases.start
        self.n_parcels = start
        for i in range(cases.start, cases.stop):
            self.parcels[self.n_parcels] = self.parcels[i]
            self.n_parcels += self.parcels[i].group < first_group
        return Parcels(start, self.n_parcels)

    @cython.final
    cdef inline void note_newest_group(self, int32_t node) noexcept nogil:
        cdef Parcels known = self.holdings[node].known
        cdef int32_t i, newest = -1
        for i in range(known.start, known.stop):
            newest = max(newest, self.parcels[i].group)
        self.standings[node].newest_group = newest

    @cython.final
    cdef inline double stand(self, int32_t node) except -1 nogil:
        """Label and rate a node as a leaf with the cases in `sums`. Returns its errors."""
        cdef double errors = 0
        self.standings[node].weight, self.standings[node].estimate = self.sums.total(), 0
        if self.sums.n_labels:
            self.label[node] = self.class_chooser.label(self.sums.weights, self.label[node])
            if self.bound is not None:
                self.standings[node].estimate = self.estimate_as_leaf(&errors)
        return errors

    @cython.final
    cdef inline double estimate_as_leaf(self, double* errors) except -1 nogil:
        """For the cases in `sums`. It also sets their `errors`."""
        cdef double weight = self.sums.total(), price = 1
        cdef int32_t label
        if weight == 0:
            return 0
        if self.class_chooser.costs is None:
            errors[0] = weight - self.sums.largest()
        else:
            label = self.class_chooser.label(self.sums.weights, -1)
            errors[0] = weight - self.sums.weights[label]
            price = self.class_chooser.price(self.sums.weights, label, &self.judged.class_totals[0])
        return self.bound.estimate(weight, errors[0]) * price

    @cython.final
    cdef int32_t largest_child(self, int32_t node) noexcept nogil:
        """The child with the most weight. The last one wins a tie."""
        cdef int32_t child, first = self.routes[node].first_child, best = first
        cdef double most = 0, tolerance = weight_tolerance(self.standings[node].weight)
        for child in range(first, first + self.routes[node].test.n_branches):
            if self.standings[child].weight >= most - tolerance:
                best, most = child, self.standings[child].weight
        return best

    @cython.final
    cdef int judge(self, int32_t branch, double errors) except -1 nogil:
        cdef int32_t child, node = self.stay.node, first = self.routes[node].first_child
        cdef double as_leaf = self.standings[node].estimate, as_subtree = 0
        cdef double as_branch = as_leaf if self.is_leaf(branch) else self.trial(branch)
        cdef int decision = KEEP_TEST
        for child in range(first, first + self.routes[node].test.n_branches):
            as_subtree += self.standings[child].estimate
            if self.standings[child].weight == 0:
                self.label[child] = self.label[node]  # It wins any tie if raising sends it cases.
        if as_leaf <= min(as_subtree, as_branch) + self.judged.slack + DELTA:
            decision = PRUNE
        elif as_branch <= as_subtree + self.judged.slack + DELTA:
            decision = RAISE
        else:
            self.standings[node].estimate = as_subtree
        self.n_judgements += 1
        cdef Judgement* record = <Judgement*>self.judgements.reserve(
            self.n_judgements * sizeof(Judgement)
        )
        record[self.n_judgements - 1] = Judgement(
            self.origin[node], decision, self.standings[node].weight, errors,
            as_leaf, as_subtree, as_branch,
        )
        return decision

    @cython.final
    cdef double trial(self, int32_t branch) except -1 nogil:
        """The estimated errors of a branch's subtree, if it had all the current test's cases."""
        cdef const Stay* outside = self.stay
        cdef int32_t child, node, oldest_changed = self.holdings[branch].first_group
        cdef Py_ssize_t n_before = 0, n_known = outside.n_members - outside.n_unknown
        cdef Py_ssize_t n_others = n_known - self.n_arrived[branch]
        cdef double estimate = 0, errors
        for child in range(self.routes[outside.node].first_child, branch):
            n_before += self.n_arrived[child]
        memcpy(self.others, outside.members, n_before * sizeof(Member))
        memcpy(
            self.others + n_before,
            outside.members + n_before + self.n_arrived[branch],
            (n_others - n_before) * sizeof(Member),
        )
        self.found(oldest_changed, outside.unknown, 1)
        self.arrive(branch, self.others, n_others, self.n_groups)
        self.update_shares()
        while True:
            node, child = self.stay.node, self.next_child()
            if child < 0:
                self.n_groups, self.n_parcels = self.stay.n_groups, self.stay.unknown.start
                if self.stay - 1 == outside:
                    self.stay -= 1
                    return estimate
                self.ascend()
            elif not (
                self.n_arrived[child]
                | self.has_unknowns()
                | (self.standings[child].newest_group >= oldest_changed)
            ):
                estimate += self.standings[child].estimate
            elif self.is_leaf(child):
                self.sum_up_child(node, child)
                self.sum_up_arrivals(child)
                estimate += self.estimate_as_leaf(&errors)
            else:
                self.refound(node, child)
                self.descend()
                self.update_shares()

    @cython.final
    cdef inline bint has_unknowns(self) noexcept nogil:
        cdef Parcels held = self.holdings[self.stay.node].unknown
        return self.stay.n_unknown | (held.stop > held.start)

    @cython.final
    cdef inline void update_shares(self) noexcept nogil:
        if self.has_unknowns():
            self.set_shares(self.stay.node, self.stay.members, self.stay.n_unknown)

    @cython.final
    cdef inline void refound(self, int32_t node, int32_t child) noexcept nogil:
        """Give the groups that a branch has founded its present share."""
        cdef const Holding* holding = &self.holdings[child]
        if not self.is_leaf(child):
            self.found(holding.first_group, self.holdings[node].unknown, holding.share)

    @cython.final
    cdef inline void sum_up_child(self, int32_t node, int32_t child) noexcept nogil:
        self.sums.clear()
        self.sum_up(self.sums, self.holdings[child].known, 1)
        self.sum_up(self.sums, self.holdings[node].unknown, self.holdings[child].share)

    @cython.final
    cdef inline void sum_up_arrivals(self, int32_t leaf) noexcept nogil:
        cdef const Member* members = self.stay.turn
        cdef const Group* group
        cdef Py_ssize_t i
        for i in range(self.n_arrived[leaf]):
            group = &self.groups[members[i].group]
            self.sums.add(group.label, self.weight_of(members[i]) * group.fraction)
        self.sum_up(self.sums, self.stay.unknown, self.holdings[leaf].share)

    @cython.final
    cdef inline bint is_leaf(self, int32_t node) noexcept nogil:
        return self.routes[node].test.n_branches == 0
