# The description length of a subset of one class's rules, kept up to date as rules come and go.

cdef double TIE = 1e-9
cdef double IMPOSSIBLE = 1e6  # bits
cdef double SLOPE_ERROR = 0.01  # bits per case

cdef enum:
    MOVES_BETWEEN_SIGNALS = 64


cdef struct Floor:
    # A lower limit on the exception bits near the present counts. It rules out most flips without
    # a logarithm, and never the best one.
    double bits, per_right, per_wrong, sag
    double reach  # the cases that may move while it holds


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

    def descend(self):
        """Make the best single change until none saves anything. Return the cost and the subset."""
        cdef Py_ssize_t _, rule = 0
        while rule >= 0:
            PyErr_CheckSignals()
            with nogil:
                for _ in range(MOVES_BETWEEN_SIGNALS):
                    rule = self.best_flip()
                    if rule < 0:
                        break
                    self.flip(rule)
        return self.cost(), np.array(self.chosen, bool)

    cdef inline double cost(self) noexcept nogil:
        return self.theory / 2 + self.bits_at(self.covered[0], self.covered[1])

    cdef inline Py_ssize_t best_flip(self) noexcept nogil:
        cdef Py_ssize_t rule, best = -1
        cdef double right = self.covered[0], wrong = self.covered[1]
        cdef double cost, sign, more_right, more_wrong, moved, least = self.bits_at(right, wrong)
        cdef double tie = TIE + 1e-14 * least
        cdef double[2] order_bits = [log2(self.n_chosen + 1), log2(max(self.n_chosen, 1))]
        cdef Floor floors[2]
        cdef Floor* floor
        floors[0], floors[1] = self.floor(False), self.floor(True)
        for rule in range(self.bits.shape[0]):
            sign = 1 - 2 * self.chosen[rule]
            more_right, more_wrong = sign * self.at_stake[rule, 0], sign * self.at_stake[rule, 1]
            moved = more_right + more_wrong
            cost = sign * (self.bits[rule] - order_bits[self.chosen[rule]]) / 2
            floor = &floors[self.is_most(right + wrong + moved)]
            moved = fabs(moved)
            if moved < floor.reach and least - tie <= (
                cost + floor.bits + floor.per_right * more_right + floor.per_wrong * more_wrong
                - moved * (SLOPE_ERROR + floor.sag * moved)
            ):
                continue
            cost += self.bits_at(right + more_right, wrong + more_wrong)
            if cost < least - tie:
                best, least = rule, cost
        return best

    cdef inline Floor floor(self, bint most) noexcept nogil:
        """The exception bits are convex but for four terms -u log v, with u and v linear.

        If no v is below m now, moving s < m / 3 cases keeps each above m / 2, and those terms
        then take the bits at most 13 s^2 / m below the tangent.
        """
        cdef double right = self.covered[0], wrong = self.covered[1]
        cdef double missed = self.positives - right, outside = self.total - right - wrong
        cdef double spare = (right + wrong if most else outside) - (wrong + missed) / 2
        cdef double m = min(right, wrong, missed, outside - missed, spare), step = m / 1e4
        cdef Floor floor = Floor(0, 0, 0, 0, 0)
        if m > self.total / 1e4:  # Or else the slopes would be rough.
            floor.bits, floor.reach, floor.sag = self.coded(right, wrong, most), m / 3, 13 / m
            floor.per_right = (
                self.coded(right + step, wrong, most) - self.coded(right - step, wrong, most)
            ) / (2 * step)
            floor.per_wrong = (
                self.coded(right, wrong + step, most) - self.coded(right, wrong - step, most)
            ) / (2 * step)
        return floor

    cdef inline bint is_most(self, double cases) noexcept nogil:
        return cases > self.total / 2

    cdef inline double bits_at(self, double right, double wrong) noexcept nogil:
        return self.coded(right, wrong, self.is_most(right + wrong))

    cdef inline double coded(self, double right, double wrong, bint most) noexcept nogil:
        """The bits that name the exceptions. The larger side is expected to have half of them."""
        cdef double missed = self.positives - right, half = (wrong + missed) / 2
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
