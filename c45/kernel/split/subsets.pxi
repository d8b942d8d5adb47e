# Grouping a category's values by greedy merging (Quinlan, 1993, chapter 7).

cdef const double MIN_BLOCK = 0.5  # Values no heavier than this share a last branch.
cdef const double MAX_STRAYS = 0.1  # the weight of other classes in a pure block
cdef const double MIN_IMPROVEMENT = 1e-5

cdef struct Sums:  # over blocks, or the change that a merge makes
    double impurity
    double branch_terms

cdef struct Merit:
    double gain
    double split_info
    double score


@cython.final
cdef class SubsetSearch(MemoryOwner):
    cdef Tallier tallier
    cdef const Settings* settings
    cdef Py_ssize_t n_classes, n_rows, n_blocks, stride
    cdef int32_t* block_of_row  # out; UNKNOWN for the values that are in no block
    cdef double* classes  # by block
    cdef double* weight
    cdef double* merged
    cdef Sums* own
    cdef Sums* change  # by pair of blocks
    cdef double known_impurity, unknown, counted  # The last is the blocks' weight and the unknown.
    cdef double large, unit  # what it takes to weigh `min_cases`, and 1

    def __init__(self, Tallier tallier, Py_ssize_t max_values):
        self.tallier = tallier
        self.block_of_row = self.integers(max_values)
        self.classes = self.doubles(max_values * tallier.table.n_classes)
        self.weight, self.merged = self.doubles(max_values), self.doubles(tallier.table.n_classes)
        self.own = <Sums*>self.allocate(max_values * sizeof(Sums))
        self.change = <Sums*>self.allocate(max_values * max_values * sizeof(Sums))

    cdef int score(self, Tally tally, Score* score) except -1 nogil:
        cdef Py_ssize_t b
        self.start(tally, 0)
        if self.n_blocks < 2:
            return 0
        cdef Merit current = self.merit(self.sums(), self.n_weighing(self.unit))
        self.start(tally, MIN_BLOCK + weight_tolerance(self.tallier.task.node.weight))
        if self.merge_pure():
            current = self.merit(self.sums(), self.n_weighing(self.unit))
        cdef double half_gain = current.gain / 2 - DELTA
        self.stride = self.n_blocks
        for b in range(self.n_blocks):
            self.tallier.interrupts.count(b * self.n_classes)
            self.score_pairs(b, b)
        while self.n_blocks > 2 and self.merge_best(&current, half_gain):
            self.tallier.interrupts.count(self.n_blocks * (self.n_blocks + self.n_classes))
        score.verdict = SMALL_BRANCHES
        if self.n_weighing(self.large) >= 2 and self.all_weigh(self.settings.min_samples_leaf):
            score.verdict = LOWER_SCORE if current.score > DELTA else NO_GAIN
            score.gain = self.merit(self.sums(), self.n_weighing(self.unit)).gain
            score.split_info = current.split_info
        return 0

    cdef void start(self, Tally tally, double lightest) noexcept nogil:
        """Make a block of each value heavier than `lightest`."""
        cdef Py_ssize_t i, n = self.tallier.n_classes
        cdef double weight = self.tallier.task.node.weight
        self.n_classes, self.n_rows, self.n_blocks = n, tally.n_rows, 0
        self.large = at_least(max(self.settings.min_cases, self.settings.min_samples_leaf), weight)
        self.unit = at_least(1, weight)
        memset(self.merged, 0, n * sizeof(double))
        for i in range(tally.n_rows):
            add(self.merged, tally.rows + i * n, 1, n)
            self.block_of_row[i] = UNKNOWN
            if total(tally.rows + i * n, n) > lightest:
                self.block_of_row[i] = self.n_blocks
                self.set_block(self.n_blocks, tally.rows + i * n)
                self.n_blocks += 1
        self.known_impurity = group_impurity(self.tallier.measure, self.merged, n)
        self.unknown = weight - total(self.merged, n)
        self.counted = total(self.weight, self.n_blocks) + self.unknown

    cdef inline void set_block(self, Py_ssize_t b, const double* classes) noexcept nogil:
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
        for b in range(self.n_blocks):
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
        for b in range(self.n_blocks):
            n += self.weight[b] >= least
        return n

    cdef inline bint all_weigh(self, double least) noexcept nogil:
        """Whether every branch with cases would, the one for the light values included."""
        cdef double light = self.tallier.task.node.weight - self.counted
        least -= weight_tolerance(self.tallier.task.node.weight)
        return self.n_weighing(least) == self.n_blocks and not DELTA < light < least

    cdef inline const double* union_of(self, Py_ssize_t a, Py_ssize_t b) noexcept nogil:
        cdef Py_ssize_t k, n = self.n_classes
        for k in range(n):
            self.merged[k] = self.classes[a * n + k] + self.classes[b * n + k]
        return self.merged

    cdef void merge(self, Py_ssize_t a, Py_ssize_t b) noexcept nogil:
        """The union takes the earlier position, a, and the last block moves to b."""
        cdef Py_ssize_t i
        self.set_block(a, self.union_of(a, b))
        self.n_blocks -= 1
        if b < self.n_blocks:
            self.set_block(b, self.classes + self.n_blocks * self.n_classes)
        for i in range(self.n_rows):
            if self.block_of_row[i] == b:
                self.block_of_row[i] = a
            elif self.block_of_row[i] == self.n_blocks:
                self.block_of_row[i] = b

    cdef bint merge_pure(self) noexcept nogil:
        """Merge the blocks that are pure in the same class. Returns whether there were any."""
        cdef Py_ssize_t b, k, a = 0, before = self.n_blocks
        while a < self.n_blocks:
            k, b = self.pure_class(a), a + 1
            while k >= 0 and b < self.n_blocks:
                if self.pure_class(b) == k:
                    self.merge(a, b)
                else:
                    b += 1
            a += 1
        return self.n_blocks < before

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
        if n_large < 3:  # Merging the heaviest block could leave no two of `min_cases`.
            barred = 0
            for b in range(self.n_blocks):
                barred = b if weight[b] > weight[barred] + DELTA else barred
        for a in range(self.n_blocks):
            for b in range(a + 1, self.n_blocks if a != barred else 0):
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
        self.score_pairs(best_a, self.n_blocks)
        if best_b < self.n_blocks:
            self.score_pairs(best_b, self.n_blocks)
        return True
