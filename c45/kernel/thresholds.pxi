# The best cut of a numeric column.
#
# A tally's rows are summed into *marks*: cuts whose class weights on either side are known. A
# counted column has a mark at every cut. A list has one between blocks, and a bound on the cost
# between two marks rules out most blocks without a look at their entries.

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
    double threshold_cost  # already taken off the gain
    double split_info
    int32_t n_cuts
    int32_t below  # the positions, in the list or among the counted values, beside the cut
    int32_t above

cdef struct Span:
    int32_t first  # marks
    int32_t last
    double floor  # No cut between them costs less.

cdef const double MIN_SIDE_SHARE = 0.1
cdef const double MIN_SIDE_CAP = 25
cdef const double MAX_SAG = 1.07  # 2 / (e ln 2), rounded up


@cython.final
cdef class CutSearch(Owner):
    cdef Tallier tallier
    cdef const Rules* rules
    cdef bint exhaustive  # Find the best cut even if it cannot repay the threshold cost.
    cdef Py_ssize_t n_classes, last_mark

    # By mark.
    cdef int32_t* row  # the tally row that follows it
    cdef double* left  # class weights before it
    cdef double* reach  # their sum
    cdef double* terms  # by class, both sides together
    cdef double* cost

    cdef Span* spans
    cdef Span* next_spans
    cdef double* sides  # scratch for `scan`

    cdef double lightest, heaviest  # the range of `reach` in which a cut may be chosen
    cdef double margin  # Costs this close tie.
    cdef double best_cost, best_reach
    cdef Py_ssize_t best

    def __init__(self, Tallier tallier):
        cdef Py_ssize_t n = tallier.max_rows, n_classes = tallier.table.n_classes
        self.tallier = tallier
        self.row = self.integers(n)
        self.left, self.terms = self.doubles(n * n_classes), self.doubles(n * n_classes)
        self.reach, self.cost = self.doubles(n), self.doubles(n)
        self.spans = <Span*>self.allocate(n * sizeof(Span))
        self.next_spans = <Span*>self.allocate(n * sizeof(Span))
        self.sides = self.doubles(4 * n_classes)

    cdef void score_counted(self, Tally tally, Score* score) noexcept nogil:
        cdef Py_ssize_t mark
        cdef double side
        self.set_marks(tally)
        if self.last_mark < 2:
            return
        side = self.min_side()
        for mark in range(1, self.last_mark):
            score.n_cuts += side <= self.reach[mark] <= self.reach[self.last_mark] - side
        if not self.begin(side, score):
            return
        for mark in range(1, self.last_mark):
            if self.allows(self.reach[mark]):
                self.offer(self.evaluate(mark), self.reach[mark], mark)
        if self.conclude(score):
            score.below, score.above = self.row[self.best - 1], self.row[self.best]

    cdef void score_listed(self, SortedList rows, Score* score) noexcept nogil:
        cdef Py_ssize_t block = self.block_size(rows.length), i, start, stop, end, n_spans = 1
        cdef Tally tally = self.tallier.in_blocks(rows, block)
        cdef const int32_t* block_start = self.tallier.block_start
        cdef Span span
        cdef double side
        if tally.n_values < 2:
            return
        self.set_marks(tally)
        side = self.min_side()
        start, stop = self.passing(rows, side, 0, 1), self.passing(rows, side, rows.length - 1, -1)
        if start + stop <= rows.length:
            score.n_cuts = (
                tally.n_values
                - count_values(rows.entries, start)
                - count_values(rows.entries + rows.length - stop + 1, stop - 1)
            )
        if not self.begin(side, score):
            return
        self.spans[0] = Span(0, self.last_mark, -INFINITY)
        if self.last_mark > 1:
            n_spans = self.narrow_down()
        for i in range(n_spans):
            span = self.spans[i]
            if span.floor > self.best_cost:
                continue
            start, stop = block_start[self.row[span.first]], block_start[self.row[span.last]]
            end = min(start + block, stop)
            # A constant measure lets the compiler make a lean loop for each.
            if self.tallier.measure == WHOLE_ENTROPY:
                scan(self, WHOLE_ENTROPY, <int32_t*>self.sides, span.first, rows.entries, start, end)
            elif self.tallier.measure == ENTROPY:
                scan(self, ENTROPY, self.sides, span.first, rows.entries, start, end)
            else:
                scan(self, GINI_INDEX, self.sides, span.first, rows.entries, start, end)
            if span.last < self.last_mark and self.allows(self.reach[span.last]):
                self.offer(self.cost[span.last], self.reach[span.last], stop)
        if self.conclude(score):
            score.below, score.above = self.best - 1, self.best

    cdef inline Py_ssize_t block_size(self, Py_ssize_t length) noexcept nogil:
        """Long enough to repay a mark, which costs as much as an entry for every class."""
        cdef Py_ssize_t block = (4 if self.tallier.task.unit_weights else 2) * (
            self.tallier.n_classes + 2
        )
        return length if length < 4 * block else max(block, <Py_ssize_t>(sqrt(length) / 4))

    cdef void set_marks(self, Tally tally) noexcept nogil:
        """Put a mark before each row that is not empty, and one at the end."""
        cdef Py_ssize_t i, k, mark = 0, n = self.tallier.n_classes
        cdef double* left = self.left
        cdef double weight
        for k in range(n):
            left[k] = 0
        self.reach[0] = 0
        for i in range(tally.n_rows):
            weight = 0
            for k in range(n):
                left[(mark + 1) * n + k] = left[mark * n + k] + tally.rows[i * n + k]
                weight += tally.rows[i * n + k]
            self.row[mark] = i
            self.reach[mark + 1] = self.reach[mark] + weight
            mark += weight > 0
        self.row[mark] = tally.n_rows
        self.n_classes, self.last_mark = n, mark

    cdef inline double min_side(self) noexcept nogil:
        """The weight that a candidate cut leaves on each side, with the tolerance applied."""
        cdef double side = self.rules.min_cases
        cdef double scaled = (
            MIN_SIDE_SHARE * self.reach[self.last_mark] / self.rules.n_classes_present
        )
        if self.rules.scale_min_cases and scaled > side + DELTA:
            side = min(scaled, MIN_SIDE_CAP)
        return at_least(side, self.tallier.task.node.weight)

    cdef inline Py_ssize_t passing(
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

    cdef inline bint begin(self, double side, Score* score) noexcept nogil:
        """Set the cost to beat, or return False if no cut can do."""
        cdef double weight = self.tallier.task.node.weight
        self.lightest = max(
            side, at_least(max(self.rules.min_cases, self.rules.min_samples_leaf), weight)
        )
        self.heaviest = self.reach[self.last_mark] - self.lightest
        score.verdict = SMALL_BRANCHES
        if score.n_cuts == 0 or self.heaviest < self.lightest:
            return False
        if self.rules.mdl_correction and not self.tallier.gini:
            score.threshold_cost = xlogx(score.n_cuts) / (score.n_cuts * weight)
        self.margin = DELTA * weight
        self.cost[0] = group_cost(
            self.tallier.measure, self.left + self.last_mark * self.n_classes, self.n_classes
        )
        self.best = -1
        self.best_cost = INFINITY
        if not self.exhaustive:
            score.verdict = NO_GAIN
            self.best_cost = self.cost[0] - score.threshold_cost * weight
        return self.best_cost > 0

    cdef inline bint allows(self, double reach) noexcept nogil:
        return self.lightest <= reach <= self.heaviest

    cdef inline void offer(self, double cost, double reach, Py_ssize_t cut) noexcept nogil:
        """Cuts must be offered in rising order: the lowest wins a tie."""
        if cost < self.best_cost - self.margin:
            self.best_cost, self.best_reach, self.best = cost, reach, cut

    cdef inline bint conclude(self, Score* score) noexcept nogil:
        cdef double weight = self.tallier.task.node.weight, known = self.reach[self.last_mark]
        cdef Measure measure = self.tallier.measure
        if self.best < 0:
            return False
        score.gain = (self.cost[0] - self.best_cost) / weight - score.threshold_cost
        score.split_info = split_info(
            measure,
            weight,
            known,
            entropy_term(measure, self.best_reach) + entropy_term(measure, known - self.best_reach),
        )
        score.verdict = LOWER_SCORE if score.gain > DELTA else NO_GAIN
        return True

    cdef inline double evaluate(self, Py_ssize_t mark) noexcept nogil:
        """Fill in a mark's terms and cost."""
        cdef Py_ssize_t k, n = self.n_classes
        cdef const double* left = self.left + mark * n
        cdef const double* known = self.left + self.last_mark * n
        cdef double before, after, all_before = 0, all_after = 0
        cdef Measure measure = self.tallier.measure
        for k in range(n):
            before, after = class_term(measure, left[k]), class_term(measure, known[k] - left[k])
            self.terms[mark * n + k] = before + after
            all_before += before
            all_after += after
        self.cost[mark] = cost_from_terms(measure, self.reach[mark], all_before) + cost_from_terms(
            measure, self.reach[self.last_mark] - self.reach[mark], all_after
        )
        return self.cost[mark]

    cdef Py_ssize_t narrow_down(self) noexcept nogil:
        """Halve spans until only single blocks that may hold the best cut are left, in order."""
        cdef Py_ssize_t i, n_next, middle, n = 1
        cdef bint halved = True
        cdef Span span
        self.evaluate(0)
        self.evaluate(self.last_mark)
        while halved:
            halved, n_next = False, 0
            for i in range(n):
                span = self.spans[i]
                if span.floor > self.best_cost:
                    continue
                if span.last - span.first == 1:
                    self.next_spans[n_next] = span
                    n_next += 1
                    continue
                middle = (span.first + span.last) // 2
                self.evaluate(middle)
                if self.allows(self.reach[middle]):
                    # Leave room for this cut itself, and for lower ones that tie with it.
                    self.best_cost = min(self.best_cost, self.cost[middle] + 2 * self.margin)
                self.next_spans[n_next] = self.bounded(span.first, middle)
                self.next_spans[n_next + 1] = self.bounded(middle, span.last)
                n_next += 2
                halved = True
            self.spans, self.next_spans, n = self.next_spans, self.spans, n_next
        return n

    cdef inline Span bounded(self, Py_ssize_t first, Py_ssize_t last) noexcept nogil:
        """A span, with a floor under the entropy cost of its cuts.

        That cost is h(reach) less a sum of one convex term per class. The convex h sags below its
        chord by a known most. With the chord in its place the cost is concave in each class's
        weight, so each class does best at one end of its range.
        """
        cdef Py_ssize_t k, n = self.n_classes
        cdef double low = self.reach[first], high = self.reach[last], width = high - low
        cdef double known = self.reach[self.last_mark], floor = self.cost[first], slope, narrowest
        cdef const double* terms = self.terms
        if high < self.lightest or low > self.heaviest:
            return Span(first, last, INFINITY)
        if self.tallier.gini or width <= 0:
            return Span(first, last, -INFINITY)
        slope = self.cost[last] - self.cost[first]
        for k in range(n):
            slope += terms[last * n + k] - terms[first * n + k]
        slope /= width
        for k in range(n):
            floor += negative_part(
                slope * (self.left[last * n + k] - self.left[first * n + k])
                - (terms[last * n + k] - terms[first * n + k])
            )
        narrowest = min(low * (known - low), high * (known - high))
        return Span(first, last, floor - width * min(MAX_SAG, width * known / (8 * LN_2 * narrowest)))


cdef inline void scan(
    CutSearch search,
    Measure measure,
    amount* left,  # scratch
    Py_ssize_t mark,
    const uint32_t* entries,
    Py_ssize_t start,
    Py_ssize_t stop,
) noexcept nogil:
    """Offer every cut inside a block, moving one entry at a time from right to left."""
    cdef Py_ssize_t i, k, n = search.n_classes
    cdef amount* right = left + n
    cdef double* term_before = search.sides + 2 * n
    cdef double* term_after = search.sides + 3 * n
    cdef amount reach = <amount>search.reach[mark], weight = 1, in_left, in_right
    cdef amount known = <amount>search.reach[search.last_mark]
    cdef double all_before = 0, all_after = 0, before, after, cost, to_beat = search.best_cost
    for k in range(n):
        left[k] = <amount>search.left[mark * n + k]
        right[k] = <amount>search.left[search.last_mark * n + k] - left[k]
        term_before[k], term_after[k] = class_term(measure, left[k]), class_term(measure, right[k])
        all_before += term_before[k]
        all_after += term_after[k]
    for i in range(start + 1, stop):
        k = search.tallier.column_of(entries[i - 1])
        if amount is double:
            weight = search.tallier.weight_of(entries[i - 1])
        reach += weight
        in_left, in_right = left[k] + weight, right[k] - weight
        before, after = class_term(measure, in_left), class_term(measure, in_right)
        if measure == ENTROPY:  # Only logarithms are worth keeping.
            all_before += before - term_before[k]
            all_after += after - term_after[k]
            term_before[k], term_after[k] = before, after
        else:
            all_before += before - class_term(measure, left[k])
            all_after += after - class_term(measure, right[k])
        left[k], right[k] = in_left, in_right
        cost = cost_from_terms(measure, reach, all_before)
        cost += cost_from_terms(measure, <amount>(known - reach), all_after)
        if cost < to_beat and entries[i] & NEW_VALUE and search.allows(reach):
            search.offer(cost, reach, i)
            to_beat = search.best_cost


cdef inline double negative_part(double x) noexcept nogil:
    return 0.5 * (x - fabs(x))
