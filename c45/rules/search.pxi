# The description length of a subset of one class's rules, kept up to date as rules come and go.

cdef double TIE = 1e-9
cdef double IMPOSSIBLE = 1e6  # bits


cdef inline double marking_bits(double n, double errors, double expected) noexcept nogil:
    """The bits that mark the errors among `n` cases, in a code made for an expected number."""
    if expected == 0:
        return 0 if errors == 0 else IMPOSSIBLE
    if expected >= n:
        return 0 if errors == n else IMPOSSIBLE
    return -errors * log2(expected / n) - (n - errors) * log2(1 - expected / n)


cdef class Search:
    """A subset of rules, at first empty. There are rows to cover, and weights add up exactly."""

    cdef const int64_t[::1] starts
    cdef const int32_t[::1] rows
    cdef int64_t[::1] row_starts  # with `rules`, the same covers by row
    cdef int32_t[::1] rules
    cdef const double[::1] weights, bits
    cdef const uint8_t[::1] wrong  # by row, whether it is of another class
    cdef uint8_t[::1] chosen
    cdef uint64_t[::1] covering  # by row, its chosen rules: their count, and above it their sum
    cdef double[:, ::1] at_stake  # by rule, the right and wrong cases that flipping it would move
    cdef double covered[2]
    cdef double total, positives, theory
    cdef Py_ssize_t n_chosen

    def __init__(self, starts, rows, bits, weights, wrong):
        cdef Py_ssize_t rule, i, row
        self.starts, self.rows, self.bits, self.weights = starts, rows, bits, weights
        self.wrong = wrong.view(np.uint8)
        self.total, self.positives = weights.sum(), weights[~wrong].sum()
        self.chosen = np.zeros(len(bits), np.uint8)
        self.covering = np.zeros(len(weights), np.uint64)
        self.at_stake = np.zeros((len(bits), 2))
        self.row_starts = np.cumsum(np.bincount(rows, minlength=len(weights) + 1), dtype=np.int64)
        self.rules = np.empty(len(rows), np.int32)
        with nogil:
            for rule in range(self.bits.shape[0]):
                for i in range(self.starts[rule], self.starts[rule + 1]):
                    row = self.rows[i]
                    self.row_starts[row] -= 1  # From the end of its run down to the start.
                    self.rules[self.row_starts[row]] = rule
                    self.at_stake[rule, self.wrong[row]] += self.weights[row]

    def move_to(self, const uint8_t[::1] wanted):
        """Choose just these rules, and return their cost."""
        cdef Py_ssize_t rule
        with nogil:
            for rule in range(wanted.shape[0]):
                if wanted[rule] != self.chosen[rule]:
                    self.flip(rule)
        return self.cost()

    def descend(self, Py_ssize_t n_groups):
        """Make the best single change in each group in turn, until none saves anything.

        Rule i is in group i % n_groups. Return the cost and the subset.
        """
        cdef Py_ssize_t group, rule
        cdef bint changed = True
        while changed:
            PyErr_CheckSignals()
            changed = False
            with nogil:
                for group in range(n_groups):
                    rule = self.best_flip(group, n_groups)
                    if rule >= 0:
                        self.flip(rule)
                        changed = True
        return self.cost(), np.array(self.chosen, bool)

    cdef inline double cost(self) noexcept nogil:
        return self.theory / 2 + self.exception_bits(self.covered[0], self.covered[1])

    cdef inline Py_ssize_t best_flip(self, Py_ssize_t rule, Py_ssize_t step) noexcept nogil:
        """Among this rule and those at steps after it. If none saves anything, -1."""
        cdef Py_ssize_t best = -1
        cdef double right = self.covered[0], wrong = self.covered[1]
        cdef double now = self.exception_bits(right, wrong), least = now, tie = TIE + 1e-14 * now
        cdef double cost, sign, more_right, more_wrong
        cdef double[2] order_bits = [log2(self.n_chosen + 1), log2(max(self.n_chosen, 1))]
        while rule < self.bits.shape[0]:
            sign = 1 - 2 * self.chosen[rule]
            more_right, more_wrong = sign * self.at_stake[rule, 0], sign * self.at_stake[rule, 1]
            cost = sign * (self.bits[rule] - order_bits[self.chosen[rule]]) / 2
            if more_right or more_wrong:
                cost += self.exception_bits(right + more_right, wrong + more_wrong)
            else:
                cost += now
            if cost < least - tie:
                best, least = rule, cost
            rule += step
        return best

    cdef inline double exception_bits(self, double right, double wrong) noexcept nogil:
        """The larger of the covered and the uncovered side is expected to have half of them."""
        cdef double missed = self.positives - right, half = (wrong + missed) / 2
        cdef bint most = right + wrong > self.total / 2
        return (
            marking_bits(right + wrong, wrong, half if most else wrong)
            + marking_bits(self.total - right - wrong, missed, missed if most else half)
        )

    cdef inline void flip(self, Py_ssize_t rule) noexcept nogil:
        cdef Py_ssize_t i, side
        cdef int leaving = self.chosen[rule], sign = 1 - 2 * leaving
        cdef const int32_t* rows = &self.rows[0]
        cdef uint64_t* covering = &self.covering[0]
        cdef uint64_t others, mark = (<uint64_t>rule << 32) + 1
        cdef uint64_t going = mark * leaving, coming = mark - going
        cdef double[2] moved = [self.at_stake[rule, 0], self.at_stake[rule, 1]]
        for i in range(self.starts[rule], self.starts[rule + 1]):
            others = covering[rows[i]] - going
            covering[rows[i]] = others + coming
            if <uint32_t>others < 2:
                self.restake(rows[i], others, sign * self.weights[rows[i]])
        for side in range(2):
            self.at_stake[rule, side] = moved[side]  # Flipping back would move the same cases.
            self.covered[side] += sign * moved[side]
        self.chosen[rule] = not leaving
        self.n_chosen += sign
        self.theory += sign * (self.bits[rule] - log2(self.n_chosen + leaving))

    cdef inline void restake(self, Py_ssize_t row, uint64_t others, double weight) noexcept nogil:
        """A row has been covered or uncovered, or its one other rule gains or loses company."""
        cdef Py_ssize_t i
        cdef double* at_stake = &self.at_stake[0, self.wrong[row]]
        cdef const int32_t* rules = &self.rules[0]
        if others:
            at_stake[2 * (others >> 32)] -= weight
        else:
            for i in range(self.row_starts[row], self.row_starts[row + 1]):
                at_stake[2 * rules[i]] -= weight
