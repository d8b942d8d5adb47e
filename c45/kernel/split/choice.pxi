# Scoring every attribute at a node, and choosing its test (Quinlan, 1993, chapter 2).
#
# Every usable test starts with the verdict LOWER_SCORE, and `pick` promotes the best to CHOSEN.

cdef const double MANY_VALUES_SHARE = 0.3  # Categories for each training case: see `average_gain`.


@cython.final
cdef class TestChooser(MemoryOwner):
    cdef TrainingTable table
    cdef Settings settings
    cdef const double[::1] critical_values  # Chi-square by degrees of freedom. Empty if unused.
    cdef Tallier tallier
    cdef CutSearch cuts
    cdef CategorySearch categories
    cdef SubsetSearch subsets

    cdef Score* scores  # One for each attribute.
    cdef Tally* tallies  # One for each attribute, but filled in only for the counted ones.
    cdef int32_t* usable  # The attributes with a usable test, in column order.
    cdef Py_ssize_t n_usable

    # The test that was last applied.
    cdef Test test
    cdef int32_t* branch_of_value
    cdef int32_t* branch_of_code
    cdef int8_t* branch_of_row
    cdef BranchTable outcome

    def __init__(self, TrainingTable table, Settings settings, critical_values, own_score):
        self.table, self.settings, self.critical_values = table, settings, critical_values
        self.tallier = Tallier(table, settings.criterion.impurity, own_score)
        self.cuts, self.categories = CutSearch(self.tallier), CategorySearch(self.tallier)
        self.subsets = SubsetSearch(
            self.tallier, table.max_branches if settings.categorical_splits == BY_MERGING else 0
        )
        self.cuts.settings = self.categories.settings = self.subsets.settings = &self.settings
        self.scores = <Score*>self.allocate(table.n_attributes * sizeof(Score))
        self.tallies = <Tally*>self.allocate(table.n_attributes * sizeof(Tally))
        self.usable = self.integers(table.n_attributes)
        self.branch_of_value = self.integers(table.max_branches)
        self.branch_of_code = self.integers(MAX_CODES + 1)
        self.branch_of_code[0] = UNKNOWN
        self.branch_of_row = <int8_t*>self.allocate(table.n_rows)
        self.outcome = BranchTable(table)
        self.outcome.column_of_label = self.tallier.column_of_label

    cdef int32_t choose(self, Task* task) except -2 nogil:
        """The attribute to test at a task's node, or -1."""
        cdef int32_t j
        self.score_attributes(task)
        self.n_usable = 0
        for j in range(self.table.n_attributes):
            if self.scores[j].verdict == LOWER_SCORE and self.repeats_twin(task, j):
                self.scores[j].verdict = NO_GAIN
            if self.critical_values.shape[0] and self.scores[j].verdict == LOWER_SCORE:
                self.check_significance(task, j)
            self.usable[self.n_usable] = j
            self.n_usable += self.scores[j].verdict == LOWER_SCORE
        return self.pick()

    cdef inline bint repeats_twin(self, Task* task, int32_t j) noexcept nogil:
        """Whether a column's cut only parts the unknown values from the known ones.

        With unknowns="branch", a column with gaps has a twin (see growth/unknowns.py). Both find
        that same cut, so only the twin with the unknown values on top may offer it.
        """
        return (
            self.table.attributes[j].filler == -INFINITY
            and self.value_at(task, j, self.scores[j].below) == -INFINITY
        )

    cdef int score_attributes(self, Task* task) except -1 nogil:
        """Fill in `scores`. Columns found constant are dropped for the node's whole subtree."""
        cdef Py_ssize_t i, n_varying = 0
        cdef int32_t j
        cdef Score* score
        self.tallier.enter(task)
        self.cuts.enter()
        for j in range(self.table.n_attributes):
            self.scores[j] = Score(ONE_VALUE, NAN, 0, NAN, 0, 0, 0)
        for i in range(task.n_varying):
            j = self.table.counted[task.varying[i]]
            score = &self.scores[j]
            self.tallies[j] = self.tallier.counter.tally(&self.table.attributes[j])
            if self.tallies[j].n_rows < 2:
                continue
            if self.table.attributes[j].n_categories >= 0:
                self.score_categories(j, self.tallies[j], score)
            else:
                self.cuts.score_counted(self.tallies[j], score)
            task.varying[n_varying] = task.varying[i]
            n_varying += score.verdict != ONE_VALUE
        task.n_varying = n_varying
        for i in range(self.table.n_listed):
            j = self.table.listed[i]
            score = &self.scores[j]
            if self.table.attributes[j].n_categories >= 0:
                self.score_categories(j, self.tallier.in_blocks(task.lists[i], 1), score)
            elif self.settings.min_gap > 0:
                self.score_with_gap(j, task.lists[i], score)
                continue  # Values too close to cut here may have room between them further down.
            else:
                self.cuts.score_listed(task.lists[i], score)
            if score.verdict == ONE_VALUE:
                task.lists[i].length = 0
        return 0

    cdef inline Grouping grouping_of(self, int32_t j) noexcept nogil:
        cdef bint has_two = self.table.attributes[j].n_categories <= 2
        if has_two and self.settings.categorical_splits == BY_MERGING:
            return SINGLY
        return self.settings.categorical_splits

    cdef inline int score_categories(self, int32_t j, Tally tally, Score* score) except -1 nogil:
        if self.grouping_of(j) == SINGLY:
            self.categories.score_multiway(tally, score)
        elif self.grouping_of(j) == IN_TWO:
            self.categories.score_binary(tally, score)
        else:
            self.subsets.score(tally, score)
        return 0

    cdef int score_with_gap(self, int32_t j, SortedList rows, Score* score) except -1 nogil:
        """Score a list in which values no more than `min_gap` apart count as the same."""
        cdef Py_ssize_t i
        cdef double value, previous = NAN
        for i in range(rows.length):
            value = self.table.value_in_order(j, rows.entries, i)
            rows.entries[i] &= ~NEW_VALUE
            rows.entries[i] |= i == 0 or previous < value - self.settings.min_gap
            previous = value
        rows.has_ties = True
        return self.cuts.score_listed(rows, score)

    cdef int check_significance(self, Task* task, int32_t j) except -1 nogil:
        cdef Py_ssize_t freedom
        self.apply(task, j)
        cdef double statistic = chi_square(
            self.outcome.table, self.test.n_branches, task.node.n_classes, &freedom
        )
        if not statistic > self.critical_values[freedom]:
            self.scores[j].verdict = NOT_SIGNIFICANT
        return 0

    cdef int32_t pick(self) noexcept nogil:
        """The usable attribute with the best score, or -1. The earliest column wins a tie."""
        cdef bint by_ratio = self.settings.criterion.is_ratio
        cdef double merit, best_merit = -INFINITY, least_gain = -INFINITY
        cdef int32_t best = -1
        cdef Score* score
        cdef Py_ssize_t i
        if by_ratio and self.settings.average_gain_filter:
            least_gain = self.average_gain() - EPSILON - DELTA
        for i in range(self.n_usable):
            score = &self.scores[self.usable[i]]
            if score.gain < least_gain:
                score.verdict = BELOW_AVERAGE_GAIN
            elif by_ratio and score.split_info <= EPSILON + DELTA:
                score.verdict = NO_SPLIT_INFO
            else:
                merit = self.merit(score)
                if merit > best_merit + DELTA:
                    best, best_merit = self.usable[i], merit
        if best >= 0:
            self.scores[best].verdict = CHOSEN
        return best

    cdef inline double merit(self, const Score* score) noexcept nogil:
        """The figure by which the criterion ranks a test."""
        return score.gain / score.split_info if self.settings.criterion.is_ratio else score.gain

    cdef double average_gain(self) noexcept nogil:
        """The mean gain of the usable tests.

        Columns with very many categories would inflate it, so they count only if no others do.
        """
        cdef double many = MANY_VALUES_SHARE * self.settings.training_weight - DELTA
        cdef double all_gains = 0, gains = 0, gain
        cdef Py_ssize_t i, n = 0
        if self.settings.categorical_splits != SINGLY:
            many = INFINITY
        for i in range(self.n_usable):
            gain = self.scores[self.usable[i]].gain
            all_gains += gain
            if self.table.attributes[self.usable[i]].n_categories < many:
                gains += gain
                n += 1
        return gains / n if n else all_gains / self.n_usable

    cdef int apply(self, Task* task, int32_t j) except -1 nogil:
        """Make a scored attribute's test, and send the node's cases through it."""
        cdef const IndexedColumn* attribute = &self.table.attributes[j]
        cdef Packing packing = self.table.packing
        self.test = Test(THRESHOLD, j, 2, NAN, NAN, NULL, UNKNOWN)
        if attribute.n_categories < 0:
            self.test.threshold = self.value_at(task, j, self.scores[j].below)
        elif self.grouping_of(j) == SINGLY:
            self.test.kind, self.test.n_branches = MULTIWAY, attribute.n_categories
        else:
            self.find_groups(task, j)
        if attribute.counted:
            self.branch_codes(j)
            branch_by_code(task, packing, &self.table.codes[j, 0], self.branch_of_code)
        elif attribute.n_categories < 0:
            branch_by_list(
                task, packing, task.lists[attribute.place], self.scores[j].above, self.branch_of_row
            )
        else:
            branch_by_value(task, packing, self.test, self.table.view.columns[j])
        self.outcome.sum_up(task, self.test.n_branches)
        return 0

    cdef inline void branch_codes(self, int32_t j) noexcept nogil:
        """Fill in `branch_of_code` for the values that a counted column has at the node."""
        cdef const IndexedColumn* attribute = &self.table.attributes[j]
        cdef const char* cell
        cdef Tally tally = self.tallies[j]
        cdef int32_t value
        cdef Py_ssize_t i
        # A code that the tally lacks has only cases whose weight has underflowed.
        memset(self.branch_of_code + 1, 0, attribute.n_values * sizeof(int32_t))
        for i in range(tally.n_rows):
            value = tally.bins[i] - attribute.first_bin - 1
            cell = <char*>&attribute.numbers[value] if attribute.n_categories < 0 else <char*>&value
            self.branch_of_code[value + 1] = branch_of(&self.test, cell)

    cdef inline double value_at(self, Task* task, int32_t j, Py_ssize_t position) noexcept nogil:
        cdef const IndexedColumn* attribute = &self.table.attributes[j]
        if attribute.counted:
            return attribute.numbers[self.tallies[j].bins[position] - attribute.first_bin - 1]
        return self.table.value_in_order(j, task.lists[attribute.place].entries, position)

    cdef int find_groups(self, Task* task, int32_t j) except -1 nogil:
        """Fill in `branch_of_value` with the best groups of an attribute's categories.

        It repeats the search, which is quicker than storing the groups of every attribute.
        """
        cdef const IndexedColumn* attribute = &self.table.attributes[j]
        cdef Tally tally = self.tallies[j]
        cdef Score unused
        cdef bint merged = self.grouping_of(j) == BY_MERGING
        cdef int32_t* groups = (
            self.subsets.group_of_tallied if merged else self.categories.branch_of_tallied
        )
        cdef Py_ssize_t i, value
        if not attribute.counted:
            tally = self.tallier.in_blocks(task.lists[attribute.place], 1)
        self.score_categories(j, tally, &unused)
        for i in range(attribute.n_categories):
            self.branch_of_value[i] = UNKNOWN
        for i in range(tally.n_rows):
            value = tally.bins[i] - attribute.first_bin - 1 if attribute.counted else code_at(
                self.table.view.columns[j],
                row_of(
                    self.table.packing,
                    task.lists[attribute.place].entries[self.tallier.block_start[i]],
                ),
            )
            self.branch_of_value[value] = groups[i]
        if merged:  # The values in no group get a last branch.
            self.test.n_branches = self.subsets.n_groups
            for i in range(attribute.n_categories):
                if self.branch_of_value[i] == UNKNOWN:
                    self.branch_of_value[i] = self.subsets.n_groups
                    self.test.n_branches = self.subsets.n_groups + 1
        self.test.kind, self.test.branch_of_value = SUBSET, self.branch_of_value
        return 0
