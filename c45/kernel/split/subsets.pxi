# Grouping a category's values by greedy merging (Quinlan, 1993, chapter 7).

cdef const double MIN_GROUP = 0.5  # Values no heavier than this share a last branch.
cdef const double MAX_STRAYS = 0.1  # The most that other classes may weigh in a pure group.
cdef const double MIN_IMPROVEMENT = 1e-5

cdef struct Sums:  # Totals over the groups, or the change that a merge makes to them.
    double impurity
    double branch_terms  # The sum of w log2 w over their weights, for the split info.

cdef struct Merit:
    double gain
    double split_info
    double score


@cython.final
cdef class SubsetSearch(MemoryOwner):
    cdef Tallier tallier
    cdef const Settings* settings
    cdef Py_ssize_t n_classes, n_rows, n_groups, stride
    cdef int32_t* group_of_tallied  # The result: a group, or UNKNOWN, for each row of the tally.
    cdef double* classes  # The class weights of each group.
    cdef double* weight  # The total weight of each group.
    cdef double* merged  # Scratch space for one group's class weights.
    cdef Sums* own  # Each group's part of the totals.
    cdef Sums* change  # What merging would change, for each pair of groups.
    cdef double known_impurity, unknown
    cdef double counted  # The weight of all groups, plus that of the cases with unknown values.
    cdef double large, unit  # The least weights that count as `min_cases` and as one case.

    def __init__(self, Tallier tallier, Py_ssize_t max_values):
        self.tallier = tallier
        self.group_of_tallied = self.integers(max_values)
        self.classes = self.doubles(max_values * tallier.table.n_classes)
        self.weight, self.merged = self.doubles(max_values), self.doubles(tallier.table.n_classes)
        self.own = <Sums*>self.allocate(max_values * sizeof(Sums))
        self.change = <Sums*>self.allocate(max_values * max_values * sizeof(Sums))

    cdef int score(self, Tally tally, Score* score) except -1 nogil:
        cdef Py_ssize_t b
        self.start(tally, 0)
        if self.n_groups < 2:
            return 0
        cdef Merit current = self.merit(self.sums(), self.n_weighing(self.unit))
        self.start(tally, MIN_GROUP + weight_tolerance(self.tallier.task.node.weight))
        if self.merge_pure():
            current = self.merit(self.sums(), self.n_weighing(self.unit))
        cdef double half_gain = current.gain / 2 - DELTA
        self.stride = self.n_groups
        for b in range(self.n_groups):
            self.tallier.interrupts.count(b * self.n_classes)
            self.score_pairs(b, b)
        while self.n_groups > 2 and self.merge_best(&current, half_gain):
            self.tallier.interrupts.count(self.n_groups * (self.n_groups + self.n_classes))
        score.verdict = SMALL_BRANCHES
        if self.n_weighing(self.large) >= 2 and self.all_weigh(self.settings.min_samples_leaf):
            score.verdict = LOWER_SCORE if current.score > DELTA else NO_GAIN
            score.gain = self.merit(self.sums(), self.n_weighing(self.unit)).gain
            score.split_info = current.split_info
        return 0

    cdef void start(self, Tally tally, double lightest) noexcept nogil:
        """Make a group of each value heavier than `lightest`."""
        cdef Py_ssize_t i, n = self.tallier.n_classes
        cdef double weight = self.tallier.task.node.weight
        self.n_classes, self.n_rows, self.n_groups = n, tally.n_rows, 0
        self.large = at_least(max(self.settings.min_cases, self.settings.min_samples_leaf), weight)
        self.unit = at_least(1, weight)
        memset(self.merged, 0, n * sizeof(double))
        for i in range(tally.n_rows):
            add(self.merged, tally.rows + i * n, 1, n)
            self.group_of_tallied[i] = UNKNOWN
            if total(tally.rows + i * n, n) > lightest:
                self.group_of_tallied[i] = self.n_groups
                self.set_group(self.n_groups, tally.rows + i * n)
                self.n_groups += 1
        self.known_impurity = group_impurity(self.tallier.measure, self.merged, n)
        self.unknown = weight - total(self.merged, n)
        self.counted = total(self.weight, self.n_groups) + self.unknown

    cdef inline void set_group(self, Py_ssize_t b, const double* classes) noexcept nogil:
        memcpy(self.classes + b * self.n_classes, classes, self.n_classes * sizeof(double))
        self.weight[b], self.own[b] = total(classes, self.n_classes), self.sums_of(classes)

    cdef inline Sums sums_of(self, const double* classes) noexcept nogil:
        return Sums(
            group_impurity(self.tallier.measure, classes, self.n_classes),
            entropy_term(self.tallier.measure, total(classes, self.n_classes)),
        )

    cdef inline Sums sums(self) noexcept nogil:
        cdef Sums sums = Sums(0, xlogx(self.unknown) - xlogx(self.counted))
        cdef Py_ssize_t b
        for b in range(self.n_groups):
            sums.impurity += self.own[b].impurity
            sums.branch_terms += self.own[b].branch_terms
        return sums

    cdef inline Merit merit(self, Sums sums, Py_ssize_t n_of_unit_weight) noexcept nogil:
        cdef double weight = self.tallier.task.node.weight
        cdef double gain = (self.known_impurity - sums.impurity) / weight
        cdef double split_info = -sums.branch_terms / weight
        if n_of_unit_weight < 2:
            gain = -EPSILON
        if not self.settings.criterion.is_ratio:
            return Merit(gain, split_info, gain)
        if gain < -DELTA or split_info <= EPSILON + DELTA:
            return Merit(gain, split_info, -EPSILON)
        return Merit(gain, split_info, gain / split_info)

    cdef inline Py_ssize_t n_weighing(self, double least) noexcept nogil:
        cdef Py_ssize_t b, n = 0
        for b in range(self.n_groups):
            n += self.weight[b] >= least
        return n

    cdef inline bint all_weigh(self, double least) noexcept nogil:
        """Whether each branch with cases weighs `least`, even the one for the light values."""
        cdef double light = self.tallier.task.node.weight - self.counted
        least -= weight_tolerance(self.tallier.task.node.weight)
        return self.n_weighing(least) == self.n_groups and not DELTA < light < least

    cdef inline const double* union_of(self, Py_ssize_t a, Py_ssize_t b) noexcept nogil:
        cdef Py_ssize_t k, n = self.n_classes
        for k in range(n):
            self.merged[k] = self.classes[a * n + k] + self.classes[b * n + k]
        return self.merged

    cdef void merge(self, Py_ssize_t a, Py_ssize_t b) noexcept nogil:
        """The union takes the earlier position, a, and the last group moves to b."""
        cdef Py_ssize_t i
        self.set_group(a, self.union_of(a, b))
        self.n_groups -= 1
        if b < self.n_groups:
            self.set_group(b, self.classes + self.n_groups * self.n_classes)
        for i in range(self.n_rows):
            if self.group_of_tallied[i] == b:
                self.group_of_tallied[i] = a
            elif self.group_of_tallied[i] == self.n_groups:
                self.group_of_tallied[i] = b

    cdef bint merge_pure(self) noexcept nogil:
        """Merge the groups that are pure in the same class. Returns whether there were any."""
        cdef Py_ssize_t b, k, a = 0, before = self.n_groups
        while a < self.n_groups:
            k, b = self.pure_class(a), a + 1
            while k >= 0 and b < self.n_groups:
                if self.pure_class(b) == k:
                    self.merge(a, b)
                else:
                    b += 1
            a += 1
        return self.n_groups < before

    cdef inline Py_ssize_t pure_class(self, Py_ssize_t b) noexcept nogil:
        cdef Py_ssize_t k
        for k in range(self.n_classes):
            if self.weight[b] - self.classes[b * self.n_classes + k] <= MAX_STRAYS + DELTA:
                return k
        return -1

    cdef void score_pairs(self, Py_ssize_t b, Py_ssize_t n_others) noexcept nogil:
        cdef Py_ssize_t a
        cdef Sums both
        for a in range(n_others):
            both = self.sums_of(self.union_of(a, b))
            self.change[min(a, b) * self.stride + max(a, b)] = Sums(
                both.impurity - (self.own[a].impurity + self.own[b].impurity),
                both.branch_terms - (self.own[a].branch_terms + self.own[b].branch_terms),
            )

    cdef bint merge_best(self, Merit* current, double half_gain) noexcept nogil:
        """Merge the leading pair, unless that would not raise the gain ratio."""
        cdef Py_ssize_t a, b, best_a = -1, best_b = -1, barred = -1
        cdef Py_ssize_t n_large = self.n_weighing(self.large), n_units = self.n_weighing(self.unit)
        cdef bint forced = n_large < 2 or not self.settings.criterion.is_ratio
        cdef Merit pair, leader = Merit(-EPSILON, 0, 0)
        cdef Sums change, now = self.sums()
        cdef const double* weight = self.weight
        if n_large < 3:  # Merging the heaviest group could leave no two of `min_cases`.
            barred = 0
            for b in range(self.n_groups):
                barred = b if weight[b] > weight[barred] + DELTA else barred
        for a in range(self.n_groups):
            for b in range(a + 1, self.n_groups if a != barred else 0):
                change = self.change[a * self.stride + b]
                pair = self.merit(
                    Sums(now.impurity + change.impurity, now.branch_terms + change.branch_terms),
                    2 if n_units > 2 else n_units + (weight[a] + weight[b] >= self.unit)
                    - (weight[a] >= self.unit) - (weight[b] >= self.unit),
                )
                if b != barred and (
                    pair.score >= leader.score - DELTA
                    or pair.gain >= half_gain > leader.gain
                    or (forced and best_a < 0)
                ):
                    leader, best_a, best_b = pair, a, b
        if not forced and (best_a < 0 or leader.score < current.score + MIN_IMPROVEMENT):
            return False
        current[0] = leader
        self.merge(best_a, best_b)
        self.score_pairs(best_a, self.n_groups)
        if best_b < self.n_groups:
            self.score_pairs(best_b, self.n_groups)
        return True
