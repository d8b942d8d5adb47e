# Tests on categories: a branch for each value, or the best division into two groups.

cdef enum:
    MAX_VALUES_TO_ENUMERATE = 12

cdef struct Ranked:
    int64_t key  # One class's share of a value's weight, in units of DELTA.
    int32_t row


cdef int compare_ranked(const void* a, const void* b) noexcept nogil:
    cdef Ranked first = (<const Ranked*>a)[0], second = (<const Ranked*>b)[0]
    if first.key != second.key:
        return 1 if first.key > second.key else -1
    return first.row - second.row


@cython.final
cdef class CategorySearch(MemoryOwner):
    cdef Tallier tallier
    cdef const Settings* settings
    cdef double* known  # The class weights of the cases with a known value.
    cdef double* group  # Those of the group that is being tried, and then of the other cases.

    cdef Ranked* present
    cdef Py_ssize_t n_present
    cdef int32_t* branch_of_tallied  # The result: a branch, or UNKNOWN, for each row of the tally.
    cdef double known_weight, lightest, to_beat, best_weight

    def __init__(self, Tallier tallier):
        cdef Py_ssize_t n_classes = tallier.table.n_classes
        self.tallier = tallier
        self.known = self.doubles(3 * n_classes)
        self.group = self.known + n_classes
        self.present = <Ranked*>self.allocate(tallier.max_rows * sizeof(Ranked))
        self.branch_of_tallied = self.integers(tallier.max_rows)

    cdef int score_multiway(self, Tally tally, Score* score) except -1 nogil:
        cdef Py_ssize_t i, k, n = self.tallier.n_classes, n_present = 0, n_large = 0, n_viable = 0
        cdef double weight = self.tallier.task.node.weight, branch, terms
        cdef double large = at_least(self.settings.min_cases, weight)
        cdef double viable = self.settings.min_samples_leaf - weight_tolerance(weight)
        cdef double impurity = 0, branch_terms = 0
        cdef double* known = self.known
        cdef Impurity measure = self.tallier.measure
        for k in range(n):
            known[k] = 0
        for i in range(tally.n_rows):
            branch = terms = 0
            for k in range(n):
                branch += tally.rows[i * n + k]
                terms += class_term(measure, tally.rows[i * n + k])
                known[k] += tally.rows[i * n + k]
            impurity += impurity_from_terms(measure, branch, terms)
            branch_terms += entropy_term(measure, branch)
            n_present += branch > 0
            n_large += branch >= large
            n_viable += branch >= viable
        if n_present < 2:
            return 0
        if not has_class_terms(measure):
            impurity = self.tallier.impurity_after(tally.rows, tally.n_rows)
        score.gain = (self.tallier.impurity_before(known) - impurity) / weight
        score.split_info = split_info(measure, weight, total(known, n), branch_terms)
        score.verdict = LOWER_SCORE if n_large >= 2 and n_viable >= n_present else SMALL_BRANCHES
        self.charge(score, n_present)
        return 0

    cdef int score_binary(self, Tally tally, Score* score) except -1 nogil:
        """Exact for two classes (Breiman et al., 1984) or few values, else a good division."""
        cdef Py_ssize_t i, k, n = self.tallier.n_classes
        cdef double weight = self.tallier.task.node.weight
        cdef bint exact = False
        self.find_present(tally)
        if self.n_present < 2:
            return 0
        self.lightest = at_least(
            max(self.settings.min_cases, self.settings.min_samples_leaf), weight
        )
        self.to_beat = INFINITY
        if n == 2:
            # The proof needs a concave impurity, which the user's function may not be.
            exact = self.try_in_order(tally, 0) and self.tallier.measure != OWN
        if not exact and self.n_present <= MAX_VALUES_TO_ENUMERATE:
            self.try_all(tally)
        elif n > 2:
            for k in range(n):
                self.tallier.interrupts.count(self.n_present * n)
                self.try_in_order(tally, k)
        score.verdict = SMALL_BRANCHES
        if self.to_beat == INFINITY:
            return 0
        score.verdict = LOWER_SCORE
        score.gain = (self.tallier.impurity_before(self.known) - self.to_beat) / weight
        score.split_info = split_info(
            ENTROPY,
            weight,
            self.known_weight,
            xlogx(self.best_weight) + xlogx(self.known_weight - self.best_weight),
        )
        self.charge(score, self.n_present)
        k = UNKNOWN  # The first value's group becomes the first branch.
        for i in range(tally.n_rows):
            if self.branch_of_tallied[i] != UNKNOWN:
                k = self.branch_of_tallied[i] if k == UNKNOWN else k
                self.branch_of_tallied[i] ^= k
        return 0

    cdef inline void charge(self, Score* score, Py_ssize_t n_present) noexcept nogil:
        """Take off the gain what each category beyond two would add to it by chance."""
        cdef double weight = self.tallier.task.node.weight
        score.threshold_cost = self.settings.category_cost * (n_present - 2) / weight
        score.gain -= score.threshold_cost
        if score.threshold_cost > 0 and score.gain <= DELTA and score.verdict == LOWER_SCORE:
            score.verdict = NO_GAIN

    cdef void find_present(self, Tally tally) noexcept nogil:
        cdef Py_ssize_t i, n = self.tallier.n_classes
        memset(self.known, 0, n * sizeof(double))
        self.n_present = 0
        for i in range(tally.n_rows):
            self.branch_of_tallied[i] = UNKNOWN
            if total(tally.rows + i * n, n) > 0:
                add(self.known, tally.rows + i * n, 1, n)
                self.present[self.n_present].row = i
                self.n_present += 1
        self.known_weight = total(self.known, n)

    cdef bint try_in_order(self, Tally tally, Py_ssize_t k) except -1 nogil:
        """Try each cut of the values ranked by their share of class k.

        Returns whether the lowest of those cuts had large enough sides.
        """
        cdef Py_ssize_t i, best = -1, n = self.tallier.n_classes
        cdef const double* row
        cdef double impurity, lowest = INFINITY
        for i in range(self.n_present):
            row = tally.rows + self.present[i].row * n
            self.present[i].key = <int64_t>(row[k] / total(row, n) / DELTA + 0.5)
        qsort(self.present, self.n_present, sizeof(Ranked), compare_ranked)
        memset(self.group, 0, n * sizeof(double))
        for i in range(self.n_present - 1):
            add(self.group, tally.rows + self.present[i].row * n, 1, n)
            impurity = self.impurity_of_division()
            lowest = min(lowest, impurity)
            if self.takes_lead(impurity):
                best = i
        for i in range(self.n_present if best >= 0 else 0):
            self.branch_of_tallied[self.present[i].row] = i > best
        return self.to_beat <= lowest + DELTA * self.known_weight

    cdef int try_all(self, Tally tally) except -1 nogil:
        """Try every division, in Gray-code order so that each moves one value."""
        cdef Py_ssize_t step, i, members = 0, best = 0, n = self.tallier.n_classes
        memset(self.group, 0, n * sizeof(double))
        for step in range(1, 1 << self.n_present - 1):
            i = 0
            while not step >> i & 1:
                i += 1
            members ^= 1 << i
            add(self.group, tally.rows + self.present[i].row * n, 2 * (members >> i & 1) - 1, n)
            if self.takes_lead(self.impurity_of_division()):
                best = members
        for i in range(self.n_present if best else 0):
            self.branch_of_tallied[self.present[i].row] = best >> i & 1
        return 0

    cdef inline double impurity_of_division(self) except? -1 nogil:
        cdef Py_ssize_t k, n = self.tallier.n_classes
        cdef Impurity measure = self.tallier.measure
        cdef double* rest = self.group + n
        for k in range(n):
            rest[k] = self.known[k] - self.group[k]
        if has_class_terms(measure):  # The same figure, but a little quicker in this hot loop.
            return group_impurity(measure, self.group, n) + group_impurity(measure, rest, n)
        return self.tallier.impurity_after(self.group, 2)

    cdef inline bint takes_lead(self, double impurity) noexcept nogil:
        cdef double weight
        if impurity >= self.to_beat - DELTA * self.known_weight:
            return False
        weight = total(self.group, self.tallier.n_classes)
        if not self.lightest <= weight <= self.known_weight - self.lightest:
            return False
        self.to_beat, self.best_weight = impurity, weight
        return True
