# Ruling out most cuts of a numeric column, exactly.
#
# A tally's rows are summed into *marks*: cuts whose class weights on either side are known. A
# counted column has a mark at every cut. A list has one between blocks, and a bound on the impurity
# between two marks rules out most blocks without a look at their entries.

cdef struct Span:
    int32_t first  # The marks at its two ends.
    int32_t last
    double floor  # No cut between them has a lower impurity.

cdef const double MAX_SAG = 1.07  # It is 2 / (e ln 2), rounded up. See `bounded`.


cdef class CutBounds(MemoryOwner):
    cdef Tallier tallier
    cdef Py_ssize_t n_classes, last_mark
    cdef const double* known  # The class weights of the cases with a known value,
    cdef double known_weight  # and their sum.

    # These have an item, or a row of classes, for each mark.
    cdef int32_t* row  # The row of the tally that follows the mark.
    cdef double* left  # The class weights on its left.
    cdef double* on_left  # The total weight on its left.
    cdef double* terms  # Each class's `class_term` on the left, plus that on the right.
    cdef double* impurity  # The weighted impurity that a cut there leaves.

    cdef Span* spans
    cdef Span* next_spans

    cdef double lightest, heaviest  # A cut must leave a weight between these on its left.
    cdef double margin  # Impurities this close tie.
    cdef double to_beat  # The lowest impurity so far.

    def __init__(self, Tallier tallier):
        cdef Py_ssize_t n = tallier.max_rows, n_classes = tallier.table.n_classes
        self.tallier = tallier
        self.row = self.integers(n)
        self.left, self.terms = self.doubles(n * n_classes), self.doubles(n * n_classes)
        self.on_left, self.impurity = self.doubles(n), self.doubles(n)
        self.spans = <Span*>self.allocate(n * sizeof(Span))
        self.next_spans = <Span*>self.allocate(n * sizeof(Span))

    @cython.final
    cdef void set_marks(self, Tally tally) noexcept nogil:
        """Put a mark before each row that is not empty, and one at the end."""
        cdef Py_ssize_t i, k, mark = 0, n = self.tallier.n_classes
        cdef double* left = self.left
        cdef double weight
        for k in range(n):
            left[k] = 0
        self.on_left[0] = 0
        for i in range(tally.n_rows):
            weight = total(tally.rows + i * n, n)
            for k in range(n):
                left[(mark + 1) * n + k] = left[mark * n + k] + tally.rows[i * n + k]
            self.on_left[mark + 1] = self.on_left[mark] + weight
            self.row[mark] = i
            if weight > 0:
                mark += 1
        self.row[mark] = tally.n_rows
        self.n_classes, self.last_mark = n, mark
        self.known, self.known_weight = left + mark * n, self.on_left[mark]

    @cython.final
    cdef inline bint allows(self, double on_left) noexcept nogil:
        return self.lightest <= on_left <= self.heaviest

    @cython.final
    cdef inline double evaluate(self, Py_ssize_t mark) noexcept nogil:
        """Fill in a mark's terms and impurity."""
        cdef Py_ssize_t n = self.n_classes
        self.impurity[mark] = self.impurity_of(
            self.left + mark * n, self.on_left[mark], self.terms + mark * n, n
        )
        return self.impurity[mark]

    @cython.final
    cdef inline double impurity_of(
        self, const double* left, double on_left, double* terms, Py_ssize_t n
    ) noexcept nogil:
        """The impurity that a cut leaves. It also fills in each class's `terms`."""
        cdef Py_ssize_t k
        cdef const double* known = self.known
        cdef double before, after, all_before = 0, all_after = 0
        cdef Impurity measure = self.tallier.measure
        for k in range(n):
            before, after = class_term(measure, left[k]), class_term(measure, known[k] - left[k])
            terms[k] = before + after
            all_before += before
            all_after += after
        before = impurity_from_terms(measure, on_left, all_before)
        return before + impurity_from_terms(measure, self.known_weight - on_left, all_after)

    @cython.final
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
                if span.floor > self.to_beat:
                    continue
                if span.last - span.first == 1:
                    self.next_spans[n_next] = span
                    n_next += 1
                    continue
                middle = (span.first + span.last) // 2
                self.evaluate(middle)
                if self.allows(self.on_left[middle]):
                    # Leave room for this cut itself, and for lower ones that tie with it.
                    self.to_beat = min(self.to_beat, self.impurity[middle] + 2 * self.margin)
                self.next_spans[n_next] = self.bounded(span.first, middle)
                self.next_spans[n_next + 1] = self.bounded(middle, span.last)
                n_next += 2
                halved = True
            self.spans, self.next_spans, n = self.next_spans, self.spans, n_next
        return n

    @cython.final
    cdef inline Span bounded(self, Py_ssize_t first, Py_ssize_t last) noexcept nogil:
        """A span, with a floor under the weighted entropy of its cuts.

        That entropy is a convex function of the weight on the left, less one convex term for each
        class. The function sags below its chord by at most a known amount. With the chord in its
        place, the entropy is concave in each class's weight, so it is least at one end of that
        class's range.
        """
        cdef Py_ssize_t k, n = self.n_classes
        cdef double low = self.on_left[first], high = self.on_left[last], width = high - low
        cdef double known = self.known_weight, floor = self.impurity[first]
        cdef double slope, narrowest
        cdef const double* terms = self.terms
        if high < self.lightest or low > self.heaviest:
            return Span(first, last, INFINITY)
        if self.tallier.impurity == GINI:
            return Span(first, last, self.gini_floor(first, last))
        if self.tallier.impurity != ENTROPY or width <= 0:
            return Span(first, last, -INFINITY)
        slope = self.impurity[last] - self.impurity[first]
        for k in range(n):
            slope += terms[last * n + k] - terms[first * n + k]
        slope /= width
        for k in range(n):
            floor += negative_part(
                slope * (self.left[last * n + k] - self.left[first * n + k])
                - (terms[last * n + k] - terms[first * n + k])
            )
        narrowest = min(low * (known - low), high * (known - high))
        floor -= width * min(MAX_SAG, width * known / (8 * LN_2 * narrowest))
        return Span(first, last, floor)

    @cython.final
    cdef inline double gini_floor(self, Py_ssize_t first, Py_ssize_t last) noexcept nogil:
        """A floor under the weighted Gini index of a span's cuts.

        A cut's gain follows from each class's surplus on the left, beyond its share of that side.
        The surplus is greatest if the class's cases come first in the span, and least if last.
        """
        cdef Py_ssize_t k, n = self.n_classes
        cdef double start = self.on_left[first], width = self.on_left[last] - start
        cdef double known = self.known_weight, share, own, surplus, squares = 0
        cdef double low = max(start, self.lightest), high = min(start + width, self.heaviest)
        cdef double narrowest = min(low * (known - low), high * (known - high))
        if narrowest <= 0:
            return -INFINITY
        for k in range(n):
            share = self.known[k] / known
            own = self.left[last * n + k] - self.left[first * n + k]
            surplus = self.left[first * n + k] - share * start
            surplus = max(surplus + (1 - share) * own, share * (width - own) - surplus)
            squares += surplus * surplus
        return self.impurity[0] - squares * known / narrowest - self.margin


cdef inline double negative_part(double x) noexcept nogil:
    return 0.5 * (x - fabs(x))
