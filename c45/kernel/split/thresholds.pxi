# The best cut of a numeric column.

cpdef enum Verdict:  # What became of an attribute at a node. The first four have a usable test.
    CHOSEN
    LOWER_SCORE
    BELOW_AVERAGE_GAIN
    NO_SPLIT_INFO
    NOT_SIGNIFICANT
    NO_GAIN
    SMALL_BRANCHES
    ONE_VALUE

cdef struct Score:
    Verdict verdict
    double gain
    double threshold_cost  # The charge for its cuts or categories. `gain` is net of it.
    double split_info
    int32_t n_cuts
    int32_t below  # The positions on each side of the cut, in the list or the counted values.
    int32_t above

# With `scale_min_cases`, each side needs this share of the mean weight of a class, up to the cap.
cdef const double MIN_SIDE_SHARE = 0.1
cdef const double MIN_SIDE_CAP = 25
cdef const double FEW_ROUNDINGS = 1e-14
cdef double[2] NO_CUT = [INFINITY, 0]  # Indexed by the NEW_VALUE bit, it bars a cut in a tie.


@cython.final
cdef class CutSearch(CutBounds):
    cdef const Settings* settings
    cdef bint exhaustive  # Find the best cut even if it cannot repay the threshold cost.
    cdef double* sides  # Scratch space for the scans.
    cdef double* block_impurities
    cdef double best_on_left
    cdef Py_ssize_t best_cut
    # What is the same for every column at a node.
    cdef double node_impurity, per_weight, least_side, least_branch, side_per_weight

    def __init__(self, Tallier tallier):
        CutBounds.__init__(self, tallier)
        self.sides = self.doubles(3 * tallier.table.n_classes)
        self.block_impurities = self.doubles(min(tallier.table.n_rows, N_TABULATED))

    cdef void enter(self) noexcept nogil:
        """Get ready for the node that the tallier has entered."""
        cdef const Node* node = self.tallier.task.node
        cdef const Settings* settings = self.settings
        self.margin, self.per_weight = DELTA * node.weight, 1 / node.weight
        self.least_side = at_least(settings.min_cases, node.weight)
        self.least_branch = max(self.least_side, at_least(settings.min_samples_leaf, node.weight))
        self.side_per_weight = 0
        if settings.scale_min_cases:
            self.side_per_weight = MIN_SIDE_SHARE / settings.n_classes_present
        self.node_impurity = NAN  # Until it is needed.

    cdef int score_counted(self, Tally tally, Score* score) except -1 nogil:
        cdef Py_ssize_t mark
        cdef double side
        if self.tallier.n_classes == 2 and self.tallier.impurity == ENTROPY:
            return self.score_two_classes(tally, score)
        self.set_marks(tally)
        if self.last_mark < 2:
            return 0
        side = self.min_side()
        for mark in range(1, self.last_mark):
            score.n_cuts += side <= self.on_left[mark] <= self.known_weight - side
        if not self.begin(side, score):
            return 0
        for mark in range(1, self.last_mark):
            if not self.allows(self.on_left[mark]):
                continue
            if has_class_terms(self.tallier.measure):
                self.offer(self.evaluate(mark), self.on_left[mark], mark)
            else:
                self.offer_sides(self.left + mark * self.n_classes, self.on_left[mark], mark)
        if self.conclude(score):
            score.below, score.above = self.row[self.best_cut - 1], self.row[self.best_cut]
        return 0

    cdef int score_two_classes(self, Tally tally, Score* score) except -1 nogil:
        """The best cut by entropy, from a tally of two classes with a row for each value.

        A cut cannot lower the entropy, in nats, by more than its chi-square. That bound takes no
        logarithm, and rules out most cuts.
        """
        cdef const double* rows = tally.rows
        cdef Py_ssize_t i, low = 0, high = tally.n_rows - 1
        cdef double first = 0, second = 0, on_left, on_right, surplus
        cdef double* known = self.sides
        cdef double left[2]
        if tally.unknown != NULL:
            first = self.tallier.task.node.distribution[0] - tally.unknown[0]
            second = self.tallier.task.node.distribution[1] - tally.unknown[1]
        else:
            for i in range(tally.n_rows):
                first, second = first + rows[2 * i], second + rows[2 * i + 1]
        known[0], known[1], left[0], left[1] = first, second, rows[0], rows[1]
        self.n_classes, self.known, self.known_weight = 2, known, first + second
        cdef double side = self.min_side()
        # The candidates are the cuts after the rows from `low` up to `high`.
        while left[0] + left[1] < side and low < high:
            low += 1
            left[0], left[1] = left[0] + rows[2 * low], left[1] + rows[2 * low + 1]
        on_right = rows[2 * high] + rows[2 * high + 1]
        while on_right < side and low < high:
            high -= 1
            on_right += rows[2 * high] + rows[2 * high + 1]
        score.n_cuts = high - low
        if not self.begin(side, score):
            return 0
        cdef double scale = LN_2 * first * second / self.known_weight
        cdef double needed = scale * (self.impurity[0] - self.to_beat)
        for i in range(low + 1, high + 1):
            on_left, surplus = left[0] + left[1], left[0] * second - left[1] * first
            on_right = self.known_weight - on_left
            if not surplus * surplus < needed * on_left * on_right and self.allows(on_left):
                self.offer(self.impurity_of(left, on_left, self.terms, 2), on_left, i)
                needed = scale * (self.impurity[0] - self.to_beat)
            left[0], left[1] = left[0] + rows[2 * i], left[1] + rows[2 * i + 1]
        if self.conclude(score):
            score.below, score.above = self.best_cut - 1, self.best_cut
        return 0

    cdef int score_listed(self, SortedList rows, Score* score) except -1 nogil:
        if (
            rows.length > SHORT_LIST
            or self.tallier.task.unit_weights
            or not (self.tallier.has_two_classes() and self.tallier.impurity == ENTROPY)
        ):
            return self.score_in_blocks(rows, score)
        cdef Tally tally = self.tallier.by_value(rows)
        if tally.n_rows >= 2:
            self.score_two_classes(tally, score)
        if score.above:  # From a row of the tally to a position in the list.
            score.above = self.tallier.block_start[score.above]
            score.below = score.above - 1
        return 0

    cdef int score_in_blocks(self, SortedList rows, Score* score) except -1 nogil:
        cdef Py_ssize_t block = self.block_size(rows.length), i, start, stop, end, n_spans = 1
        cdef Tally tally = self.tallier.in_blocks(rows, block)
        cdef const int32_t* block_start = self.tallier.block_start
        cdef Span span
        cdef double side
        if tally.n_values < 2:
            return 0
        self.set_marks(tally)
        side = self.min_side()
        start = self.n_to_pass(rows, side, 0, 1)
        stop = self.n_to_pass(rows, side, rows.length - 1, -1)
        if start + stop <= rows.length:
            score.n_cuts = (
                tally.n_values
                - count_values(rows.entries, start)
                - count_values(rows.entries + rows.length - stop + 1, stop - 1)
            )
        if not self.begin(side, score):
            return 0
        self.spans[0] = Span(0, self.last_mark, -INFINITY)
        if self.last_mark > 1:
            n_spans = self.narrow_down()
        for i in range(n_spans):
            span = self.spans[i]
            if span.floor > self.to_beat:
                continue
            start, stop = block_start[self.row[span.first]], block_start[self.row[span.last]]
            end = min(start + block, stop)
            if self.scans_whole():
                self.scan_whole(span.first, rows.entries, start, end)
            elif has_class_terms(self.tallier.measure):
                self.scan(span.first, rows.entries, start, end)
            else:
                self.scan_plainly(rows)
            if span.last < self.last_mark and self.allows(self.on_left[span.last]):
                self.offer(self.impurity[span.last], self.on_left[span.last], stop)
        if self.conclude(score):
            score.below, score.above = self.best_cut - 1, self.best_cut
        return 0

    cdef inline bint scans_whole(self) noexcept nogil:
        return self.tallier.measure == TABULATED_ENTROPY and self.tallier.task.unit_weights

    cdef inline Py_ssize_t block_size(self, Py_ssize_t length) noexcept nogil:
        """The entries in a block. A mark costs as much as an entry per class, and must pay off."""
        cdef Py_ssize_t block = 2 * (self.tallier.n_classes + 2), shortest_list = 4 * block
        if not has_class_terms(self.tallier.measure):  # The bounds need them, so no cut is skipped.
            return length
        if self.scans_whole():  # Its entries are the quickest to scan.
            block, shortest_list = 4 * block, 24 * block
        return length if length < shortest_list else max(block, <Py_ssize_t>(sqrt(length) / 4))

    cdef inline double min_side(self) noexcept nogil:
        """The weight that a candidate cut leaves on each side, with the tolerance applied."""
        cdef double scaled = self.side_per_weight * self.known_weight
        if scaled <= self.settings.min_cases + DELTA:
            return self.least_side
        return at_least(min(scaled, MIN_SIDE_CAP), self.tallier.task.node.weight)

    cdef inline Py_ssize_t n_to_pass(
        self, SortedList rows, double weight, Py_ssize_t end, Py_ssize_t step
    ) noexcept nogil:
        """How many entries it takes, from one end of a list, to pass a weight."""
        cdef Py_ssize_t n = 0
        if self.tallier.task.unit_weights:
            return <Py_ssize_t>min(weight, rows.length) + 1
        while weight > 0 and n < rows.length:
            weight -= self.tallier.weight_of(rows.entries[end + n * step])
            n += 1
        return n

    cdef inline bint begin(self, double side, Score* score) except -1 nogil:
        """Set the impurity to beat, or return False if no cut can do."""
        cdef double weight = self.tallier.task.node.weight
        cdef double known = self.known_weight
        self.lightest = max(side, self.least_branch)
        self.heaviest = known - self.lightest
        score.verdict = SMALL_BRANCHES
        if score.n_cuts == 0 or self.heaviest < self.lightest:
            return False
        if self.settings.mdl_correction and self.tallier.impurity == ENTROPY:
            score.threshold_cost = self.per_weight * (
                LOG2[score.n_cuts] if score.n_cuts < N_KNOTS else log2(score.n_cuts)
            )
        if known < weight * (1 - FEW_ROUNDINGS) or isnan(self.node_impurity):
            self.impurity[0] = self.tallier.impurity_before(self.known)
            if known >= weight * (1 - FEW_ROUNDINGS):
                self.node_impurity = self.impurity[0]
        else:
            self.impurity[0] = self.node_impurity
        self.best_cut = -1
        self.to_beat = INFINITY
        if not self.exhaustive and self.tallier.measure != OWN:
            score.verdict = NO_GAIN
            self.to_beat = self.impurity[0] - score.threshold_cost * weight
        return self.to_beat > 0

    cdef inline void offer(self, double impurity, double on_left, Py_ssize_t cut) noexcept nogil:
        """Cuts must be offered in rising order: the lowest wins a tie."""
        if impurity < self.to_beat - self.margin:
            self.to_beat, self.best_on_left, self.best_cut = impurity, on_left, cut

    cdef int offer_sides(self, const double* left, double on_left, Py_ssize_t cut) except -1 nogil:
        """Offer a cut, with its impurity worked out afresh from the class weights on its left."""
        cdef Py_ssize_t k, n = self.n_classes
        for k in range(n):
            self.sides[k], self.sides[n + k] = left[k], self.known[k] - left[k]
        self.offer(self.tallier.impurity_after(self.sides, 2), on_left, cut)
        return 0

    cdef inline bint conclude(self, Score* score) noexcept nogil:
        """Give `score` the figures of the best cut, or return False if there is none."""
        cdef double weight = self.tallier.task.node.weight, known = self.known_weight
        cdef Impurity measure = self.tallier.measure
        if self.best_cut < 0:
            return False
        score.gain = (self.impurity[0] - self.to_beat) * self.per_weight - score.threshold_cost
        score.split_info = split_info(
            measure,
            weight,
            known,
            entropy_term(measure, self.best_on_left)
            + entropy_term(measure, known - self.best_on_left),
        )
        # The user's function may rank every real cut below one that tells nothing.
        cdef double gain = fabs(score.gain) if measure == OWN else score.gain
        score.verdict = LOWER_SCORE if gain > DELTA else NO_GAIN
        return True

    cdef int scan_plainly(self, SortedList rows) except -1 nogil:
        """Offer every cut of a list that is one block, for an impurity without class terms."""
        cdef double* left = self.sides + 2 * self.n_classes
        cdef double weight, on_left = 0
        cdef Py_ssize_t i
        memset(left, 0, self.n_classes * sizeof(double))
        for i in range(1, rows.length):
            weight = self.tallier.weight_of(rows.entries[i - 1])
            left[self.tallier.column_of(rows.entries[i - 1])] += weight
            on_left += weight
            if rows.entries[i] & NEW_VALUE and self.allows(on_left):
                self.offer_sides(left, on_left, i)
        return 0

    cdef void scan(
        self, Py_ssize_t mark, const uint32_t* entries, Py_ssize_t start, Py_ssize_t stop
    ) noexcept nogil:
        """Offer every cut inside a block, moving one entry at a time from right to left."""
        cdef Py_ssize_t i, k, n = self.n_classes
        cdef const double* known = self.known
        cdef double* left = self.sides
        cdef double* term_before = left + n
        cdef double* term_after = left + 2 * n
        cdef double on_left = self.on_left[mark], known_weight = self.known_weight
        cdef double all_before = 0, all_after = 0, weight, before, after, impurity
        cdef Impurity measure = self.tallier.measure
        for k in range(n):
            left[k] = self.left[mark * n + k]
            term_before[k] = class_term(measure, left[k])
            term_after[k] = class_term(measure, known[k] - left[k])
            all_before += term_before[k]
            all_after += term_after[k]
        for i in range(start + 1, stop):
            k = self.tallier.column_of(entries[i - 1])
            weight = self.tallier.weight_of(entries[i - 1])
            on_left += weight
            left[k] += weight
            before, after = class_term(measure, left[k]), class_term(measure, known[k] - left[k])
            all_before += before - term_before[k]
            all_after += after - term_after[k]
            term_before[k], term_after[k] = before, after
            impurity = impurity_from_terms(measure, on_left, all_before)
            impurity += impurity_from_terms(measure, known_weight - on_left, all_after)
            if impurity < self.to_beat and entries[i] & NEW_VALUE and self.allows(on_left):
                self.offer(impurity, on_left, i)

    cdef void scan_whole(
        self, Py_ssize_t mark, const uint32_t* entries, Py_ssize_t start, Py_ssize_t stop
    ) noexcept nogil:
        """A faster `scan`, for cases that all weigh 1.

        The weight on the left is then the position in the list, and every entropy term is in a
        table. A class's counts share one word: the left in the low half, the right in the high.
        """
        cdef Py_ssize_t i, k, n = self.n_classes, known = <Py_ssize_t>self.known_weight
        cdef Py_ssize_t first = <Py_ssize_t>self.lightest + 1, last = known - first
        cdef uint32_t* sides = <uint32_t*>self.sides
        cdef const int32_t* column_of_label = self.tallier.column_of_label
        cdef Packing packing = self.tallier.table.packing
        cdef double* impurities = self.block_impurities - start
        cdef double terms = 0, least = INFINITY
        cdef Py_ssize_t left, right
        cdef uint32_t both
        for k in range(n):
            left = <Py_ssize_t>self.left[mark * n + k]
            right = <Py_ssize_t>self.known[k] - left
            sides[k] = right << 16 | left
            terms += XLOGX[left] + XLOGX[right]
        for i in range(start + 1, min(stop, last + 1)):
            k = column_of_label[label_of(packing, entries[i - 1])]
            both = sides[k] - (1 << 16)
            sides[k] = both + 1
            terms += XLOGX_STEP[both & 0xFFFF] - XLOGX_STEP[both >> 16]
            impurities[i] = XLOGX[i] + XLOGX[known - i] + NO_CUT[entries[i] & (i >= first)] - terms
            least = impurities[i] if impurities[i] < least else least
        if least < self.to_beat:
            i = start + 1
            while impurities[i] > least + self.margin:
                i += 1
            self.offer(impurities[i], i, i)
