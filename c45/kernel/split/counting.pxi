# Summing up a node's cases by bin and class, for all the counted columns at once.
#
# The sums are made in a table with a row for every bin. The rows that have cases are then moved
# together, so that what follows costs no more for a column with many values than it has there.

cdef extern from *:
    """
    #ifdef _MSC_VER
    #include <intrin.h>
    static int __builtin_ctzll(unsigned __int64 x) {
        unsigned long i; _BitScanForward64(&i, x); return i;
    }
    #endif
    """
    int lowest_bit "__builtin_ctzll"(uint64_t word) noexcept nogil

cdef enum:
    BINS_PER_WORD = 64

cdef const uint64_t BYTES_TO_BITS = 0x0102040810204080  # The product's top byte has a bit of each.

cdef struct Tally:  # See tally.pxi.
    const double* rows
    Py_ssize_t n_rows
    const uint16_t* bins  # In a counted column, the bin of each row.
    Py_ssize_t n_values  # In a list, the number of distinct values.


@cython.final
cdef class BinCounter(MemoryOwner):
    cdef TrainingTable table
    cdef const int32_t* column_of_label
    cdef Py_ssize_t n_classes  # At the node.
    cdef double* sums  # By bin and class. Between nodes, it is all zeros.
    cdef uint8_t* is_used  # By bin. So is this.
    cdef uint64_t* dividers  # A bit for each column's first bin, and for one after the last.
    cdef double* rows  # The sums of the used bins and the dividers,
    cdef uint16_t* bins  # and their bins.
    cdef int32_t* row_of_bin

    def __init__(self, TrainingTable table):
        cdef Py_ssize_t i, first, n_bins = table.n_bins + 1, n_words = n_tiles(n_bins, BINS_PER_WORD)
        self.table = table
        self.sums = <double*>self.zeroed(n_bins * table.n_classes * sizeof(double))
        self.is_used = <uint8_t*>self.zeroed(n_words * BINS_PER_WORD)
        self.dividers = <uint64_t*>self.zeroed(n_words * sizeof(uint64_t))
        self.rows, self.row_of_bin = self.doubles(n_bins * table.n_classes), self.integers(n_bins)
        self.bins = <uint16_t*>self.allocate(n_bins * sizeof(uint16_t))
        for i in range(table.n_counted + 1):
            first = table.attributes[table.counted[i]].first_bin if i < table.n_counted else table.n_bins
            self.dividers[first // BINS_PER_WORD] |= <uint64_t>1 << first % BINS_PER_WORD

    cdef void count(self, const Task* task) noexcept nogil:
        self.n_classes = task.node.n_classes
        if self.n_classes == 2:  # A constant lets the compiler make faster loops.
            self.count_classes(task, 2)
        else:
            self.count_classes(task, self.n_classes)

    cdef inline Tally tally(self, const IndexedColumn* attribute) noexcept nogil:
        """A row for each value that a column has at the node."""
        cdef Py_ssize_t first = self.row_of_bin[attribute.first_bin] + 1
        cdef Py_ssize_t stop = self.row_of_bin[attribute.first_bin + attribute.n_values + 1]
        return Tally(self.rows + first * self.n_classes, stop - first, self.bins + first, 0)

    cdef inline void count_classes(self, const Task* task, Py_ssize_t n) noexcept nogil:
        cdef Py_ssize_t i
        cdef const IndexedColumn* attribute
        cdef uint8_t* is_used = self.is_used
        cdef const double* sums = self.sums
        if task.n_cases * self.table.n_counted < 2 * n * self.table.n_bins:
            self.add_cases(task.cases, task.n_cases, n, True)
        else:  # With many cases, it is quicker to look at every bin afterwards.
            self.add_cases(task.cases, task.n_cases, n, False)
            for i in range(self.table.n_bins):
                is_used[i] = total(sums + i * n, n) > 0
        for i in range(task.n_varying):
            attribute = &self.table.attributes[self.table.counted[task.varying[i]]]
            if attribute.usual_code > 0:
                self.add_usual_code(attribute, task.node.distribution, n)
        self.gather(n)

    cdef inline void add_cases(
        self, const Case* cases, Py_ssize_t n_cases, Py_ssize_t n, bint mark_used
    ) noexcept nogil:
        cdef size_t group[BINS_PER_GROUP]
        cdef Py_ssize_t i, j, stride = self.table.records.stride
        cdef const char* records = self.table.records.data
        cdef const char* record
        cdef const uint16_t* bins
        cdef const uint16_t* end
        cdef const int32_t* column_of_label = self.column_of_label
        cdef uint8_t* is_used = self.is_used
        cdef Packing packing = self.table.packing
        cdef double* sums = self.sums
        cdef double* column
        cdef double weight
        for i in range(-CASES_AHEAD, n_cases):
            if i + CASES_AHEAD < n_cases:
                record = records + row_of(packing, cases[i + CASES_AHEAD].entry) * stride
                prefetch(record)
                prefetch(record + stride - 1)
            if i < 0:
                continue
            record = records + row_of(packing, cases[i].entry) * stride
            bins = (<Record*>record).bins
            end = bins + (<const Record*>record).n_groups * BINS_PER_GROUP
            column = sums + column_of_label[label_of(packing, cases[i].entry)]
            weight = cases[i].weight
            while bins < end:
                for j in range(BINS_PER_GROUP):  # Loading first lets the additions overlap.
                    group[j] = bins[j]
                for j in range(BINS_PER_GROUP):
                    column[group[j] * n] += weight
                    if mark_used:
                        is_used[group[j]] = True
                bins += BINS_PER_GROUP

    cdef inline void add_usual_code(
        self, const IndexedColumn* attribute, const double* classes, Py_ssize_t n
    ) noexcept nogil:
        """Records leave it out, so it has the cases that the column's other codes do not."""
        cdef double* sums = self.sums + attribute.first_bin * n
        cdef Py_ssize_t k, usual = attribute.usual_code, rare = 3 - usual
        cdef double rest
        for k in range(n):
            rest = classes[k] - sums[k] - sums[rare * n + k]
            sums[usual * n + k] = rest * (rest > DELTA)
        self.is_used[attribute.first_bin + usual] = True

    cdef inline void gather(self, Py_ssize_t n) noexcept nogil:
        cdef Py_ssize_t i, k, word, bin, n_rows = 0
        cdef uint64_t* is_used = <uint64_t*>self.is_used  # Eight bins at a time.
        cdef double* sums = self.sums
        cdef double* rows = self.rows
        cdef uint16_t* bins = self.bins
        cdef int32_t* row_of_bin = self.row_of_bin
        cdef uint64_t used
        for word in range(n_tiles(self.table.n_bins + 1, BINS_PER_WORD)):
            used = self.dividers[word]
            for i in range(8):
                used |= is_used[8 * word + i] * BYTES_TO_BITS >> 56 << 8 * i
                is_used[8 * word + i] = 0
            while used:
                bin = word * BINS_PER_WORD + lowest_bit(used)
                used &= used - 1
                for k in range(n):
                    rows[n_rows * n + k] = sums[bin * n + k]
                    sums[bin * n + k] = 0
                bins[n_rows], row_of_bin[bin] = bin, n_rows
                n_rows += 1
