# Summing up a node's cases by bin and class, for all the counted columns at once.
#
# The sums are made in a table of all the bins. Those that have cases are then gathered into
# rows, so that what follows costs no more for a column with many values than it has there.
#
# A test often takes only a few cases from a large node. Its largest child, the *heir*, then gets
# the node's sums less those of the other cases. Only whole weights are inherited, because
# subtracting them is exact. The parts of rows are added afresh at every node.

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
    CASES_PER_BATCH = 512

cdef const uint64_t BYTES_TO_BITS = 0x0102040810204080  # The product's top byte has a bit of each.

cdef struct Tally:  # See tally.pxi.
    const double* rows
    Py_ssize_t n_rows
    const uint16_t* bins  # In a counted column, the bin of each row.
    const double* unknown  # The class weights of the cases that it lacks, if they were counted.
    Py_ssize_t n_values  # In a list, the number of distinct values.


@cython.final
cdef class BinCounter(MemoryOwner):
    cdef TrainingTable table
    cdef const int32_t* column_of_label
    cdef Py_ssize_t n_classes  # At the node.
    cdef Py_ssize_t n_bins  # With the last divider.
    cdef double* sums  # By class and bin. Between nodes, it is all zeros.
    cdef uint8_t* is_used  # By bin. So is this.
    cdef uint64_t* dividers  # A bit for each column's first bin, and for one after the last.
    cdef double* rows  # The sums of the used bins and the dividers,
    cdef uint16_t* bins  # and their bins.
    cdef int32_t* row_of_bin

    cdef double* whole_sums  # The node's `sums` without the parts, if worth keeping. Or NULL.
    cdef Py_ssize_t n_whole
    cdef Pool pool
    cdef void* spare  # Tables for whole sums that are free again. Each points to the next.

    def __init__(self, TrainingTable table):
        cdef Py_ssize_t i, first, n_bins = table.n_bins + 1
        cdef Py_ssize_t n_words = n_tiles(n_bins, BINS_PER_WORD)
        self.table, self.pool, self.n_bins = table, Pool(), n_bins
        self.sums = <double*>self.zeroed(n_bins * table.n_classes * sizeof(double))
        self.is_used = <uint8_t*>self.zeroed(n_words * BINS_PER_WORD)
        self.dividers = <uint64_t*>self.zeroed(n_words * sizeof(uint64_t))
        self.rows, self.row_of_bin = self.doubles(n_bins * table.n_classes), self.integers(n_bins)
        self.bins = <uint16_t*>self.allocate(n_bins * sizeof(uint16_t))
        for i in range(table.n_counted + 1):
            first = table.n_bins
            if i < table.n_counted:
                first = table.attributes[table.counted[i]].first_bin
            self.dividers[first // BINS_PER_WORD] |= <uint64_t>1 << first % BINS_PER_WORD

    cdef int count(self, Task* task) except -1 nogil:
        self.n_classes = task.node.n_classes
        self.release(self.whole_sums)
        self.whole_sums, task.node.whole_sums = task.node.whole_sums, NULL
        self.n_whole = count_whole(task)
        if self.whole_sums == NULL and self.outweighs_table(self.n_whole):
            self.whole_sums = self.new_sums()
            self.add_cases(self.whole_sums, task.cases, self.n_whole, False)
        cdef bint is_sparse = self.whole_sums == NULL and not self.outweighs_table(task.n_cases)
        cdef Py_ssize_t n_done = 0
        if self.whole_sums != NULL:
            memcpy(self.sums, self.whole_sums, self.n_bins * self.n_classes * sizeof(double))
            n_done = self.n_whole
        if is_sparse:
            self.add_cases(self.sums, task.cases, task.n_cases, True)
        else:
            self.add_cases(self.sums, task.cases + n_done, task.n_cases - n_done, False)
        if self.n_classes == 2:  # A constant lets the compiler make faster loops.
            self.gather(task, is_sparse, 2)
        else:
            self.gather(task, is_sparse, self.n_classes)
        return 0

    cdef int bequeath(self, Task* task) except -1 nogil:
        """Pass on the whole sums of the node that was counted last, which now has its children."""
        cdef Node* children = task.node.split.children
        cdef Py_ssize_t b, heir = 0, n_branches = task.node.split.test.n_branches
        cdef Py_ssize_t size = self.n_bins * self.n_classes
        if self.whole_sums == NULL or task.n_varying == 0:
            return 0
        for b in range(n_branches):
            heir = b if children[b].n_known > children[heir].n_known else heir
        cdef bint has_coheir = n_branches == 2 and children[1 - heir].stop == NOT_A_LEAF
        # The heir's cases need no adding. The others are added twice, unless they inherit too.
        cdef double saved = children[heir].n_known
        saved -= task.n_unknown if has_coheir else task.n_cases - saved
        saved *= <double>self.n_whole / task.n_cases
        # Choosing the other cases costs about as much as counting two columns.
        saved -= 2.0 * task.n_cases / self.table.n_counted
        if children[heir].stop != NOT_A_LEAF or not self.outweighs_table(saved):
            return 0
        cdef double* others = self.new_sums()
        self.add_others(others, task, heir, UNKNOWN if has_coheir else heir)
        add(self.whole_sums, others, -1, size)
        if has_coheir:
            self.hand_down(others, &children[1 - heir])
            others = NULL
        if has_coheir and task.n_unknown:
            others = self.new_sums()
            self.add_others(others, task, 0, 1)
            add(self.whole_sums, others, -1, size)
        self.release(others)
        self.hand_down(self.whole_sums, &children[heir])
        self.whole_sums = NULL
        return 0

    cdef inline void hand_down(self, double* sums, Node* child) noexcept nogil:
        """The columns of the classes that the child lacks are taken out."""
        cdef Py_ssize_t k, old, n = self.n_bins
        child.whole_sums = sums
        for k in range(child.n_classes):
            old = self.column_of_label[child.labels[k]]
            if old != k:
                memcpy(sums + k * n, sums + old * n, n * sizeof(double))

    cdef inline bint outweighs_table(self, double n_cases) noexcept nogil:
        """Whether adding so many cases takes longer than a few passes over every bin."""
        return n_cases * self.table.n_counted > 4 * self.n_classes * self.n_bins

    cdef double* new_sums(self) except NULL nogil:
        cdef Py_ssize_t size = self.n_bins * sizeof(double)
        cdef void* sums = self.spare
        if sums == NULL:
            sums = self.pool.take(size * self.table.n_classes)
        else:
            self.spare = (<void**>sums)[0]
        return <double*>memset(sums, 0, size * self.n_classes)

    cdef inline void release(self, double* sums) noexcept nogil:
        if sums != NULL:
            (<void**>sums)[0], self.spare = self.spare, sums

    cdef inline Tally tally(self, const IndexedColumn* attribute) noexcept nogil:
        """A row for each value that a column has at the node."""
        cdef Py_ssize_t first = self.row_of_bin[attribute.first_bin] + 1
        cdef Py_ssize_t stop = self.row_of_bin[attribute.first_bin + attribute.n_values + 1]
        cdef const double* rows = self.rows + first * self.n_classes
        # The divider is the bin of the unknown values, unless the records leave those out.
        cdef const double* unknown = rows - self.n_classes if attribute.usual_code != 0 else NULL
        return Tally(rows, stop - first, self.bins + first, unknown, 0)

    cdef void add_others(
        self, double* sums, const Task* task, int32_t skipped, int32_t also_skipped
    ) noexcept nogil:
        """Add the whole cases, but for those on two branches."""
        cdef Case batch[CASES_PER_BATCH]
        cdef Py_ssize_t i, n = 0
        cdef const Case* cases = task.cases
        for i in range(self.n_whole):
            batch[n] = cases[i]
            n += (cases[i].branch != skipped) & (cases[i].branch != also_skipped)
            if n == CASES_PER_BATCH:
                self.add_cases(sums, batch, n, False)
                n = 0
        self.add_cases(sums, batch, n, False)

    cdef inline void add_cases(
        self, double* sums, const Case* cases, Py_ssize_t n_cases, bint mark_used
    ) noexcept nogil:
        cdef size_t batch[BINS_PER_BATCH]
        cdef Py_ssize_t i, j, stride = self.table.records.stride, n_bins = self.n_bins
        cdef const char* records = self.table.records.data
        cdef const char* record
        cdef const uint16_t* bins
        cdef const uint16_t* end
        cdef const int32_t* column_of_label = self.column_of_label
        cdef uint8_t* is_used = self.is_used
        cdef Packing packing = self.table.packing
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
            end = bins + (<const Record*>record).n_batches * BINS_PER_BATCH
            column = sums + column_of_label[label_of(packing, cases[i].entry)] * n_bins
            weight = cases[i].weight
            if weight == 0:  # It has underflowed, and must not make an empty row.
                continue
            while bins < end:
                for j in range(BINS_PER_BATCH):  # Loading first lets the additions overlap.
                    batch[j] = bins[j]
                for j in range(BINS_PER_BATCH):
                    column[batch[j]] += weight
                    if mark_used:
                        is_used[batch[j]] = True
                bins += BINS_PER_BATCH

    cdef inline void add_usual_code(
        self, const IndexedColumn* attribute, const double* classes, Py_ssize_t n
    ) noexcept nogil:
        """Records leave it out, so it has the cases that the column's other codes do not."""
        cdef Py_ssize_t k, usual = attribute.usual_code, rare = 2 if usual == 1 else 1
        cdef double* sums
        cdef double rest
        for k in range(n):
            sums = self.sums + k * self.n_bins + attribute.first_bin
            rest = classes[k] - sums[0] - sums[rare]
            sums[usual] = rest * (rest > DELTA)
            self.is_used[attribute.first_bin + usual] |= rest > DELTA

    cdef inline void gather(self, const Task* task, bint are_marked, Py_ssize_t n) noexcept nogil:
        cdef const IndexedColumn* attribute
        cdef uint8_t* marks = self.is_used
        cdef Py_ssize_t i, k, word, bin, n_rows = 0, n_bins = self.n_bins
        cdef uint64_t* is_used = <uint64_t*>self.is_used  # Eight bins at a time.
        cdef double* sums = self.sums
        cdef double* rows = self.rows
        cdef uint16_t* bins = self.bins
        cdef int32_t* row_of_bin = self.row_of_bin
        cdef uint64_t used
        for k in range(0 if are_marked else n):
            for bin in range(n_bins):
                marks[bin] |= sums[k * n_bins + bin] > 0
        for i in range(task.n_varying):
            attribute = &self.table.attributes[self.table.counted[task.varying[i]]]
            if attribute.usual_code > 0:
                self.add_usual_code(attribute, task.node.distribution, n)
        for word in range(n_tiles(self.n_bins, BINS_PER_WORD)):
            used = self.dividers[word]
            for i in range(8):
                used |= is_used[8 * word + i] * BYTES_TO_BITS >> 56 << 8 * i
                is_used[8 * word + i] = 0
            while used:
                bin = word * BINS_PER_WORD + lowest_bit(used)
                used &= used - 1
                for k in range(n):
                    rows[n_rows * n + k] = sums[k * n_bins + bin]
                    sums[k * n_bins + bin] = 0
                bins[n_rows], row_of_bin[bin] = bin, n_rows
                n_rows += 1
