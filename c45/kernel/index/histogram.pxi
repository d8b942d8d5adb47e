# The counted columns, row by row.
#
# Every code of every counted column has a *bin* in the histogram, and a row is stored as a
# *record* of its class and its bins. A record leaves out a column's usual code, whose counts follow
# from the others.

cdef enum:
    BINS_PER_GROUP = 4  # Records are padded to whole groups. The first bins are only for padding.
    MAX_BINS = 1 << 16

ctypedef fused amount:
    int32_t
    double

cdef struct Record:
    uint16_t label
    uint16_t n_groups
    uint16_t bins[1]


@cython.final
cdef class Records(MemoryOwner):
    cdef char* data
    cdef Py_ssize_t stride

    cdef inline Record* at(self, Py_ssize_t row) noexcept nogil:
        return <Record*>(self.data + row * self.stride)

    cdef fill(
        self,
        const IndexedColumn* attributes,
        const int32_t* counted,
        Py_ssize_t n_counted,
        const uint8_t[:, ::1] codes,  # by attribute and row
        const int32_t[::1] labels,
    ):
        cdef uint16_t[::1] lengths = np.zeros(labels.shape[0], np.uint16)
        cdef Py_ssize_t tile, first, n, j, row, n_rows = labels.shape[0], n_dense = 0
        cdef uint16_t* n_rare = &lengths[0]
        cdef const uint8_t* column
        cdef IndexedColumn attribute
        with nogil:
            for j in range(n_counted):
                attribute, column = attributes[counted[j]], &codes[counted[j], 0]
                n_dense += attribute.usual_code < 0
                for row in range(n_rows if attribute.usual_code >= 0 else 0):
                    n_rare[row] += column[row] != attribute.usual_code
        n = n_tiles(n_dense + int(lengths.base.max()), BINS_PER_GROUP)
        self.stride = (2 + BINS_PER_GROUP * n) * sizeof(uint16_t)
        self.data = <char*>self.allocate(n_rows * self.stride)
        with nogil:
            for tile in range(n_tiles(n_rows, ROWS_PER_TILE)):
                first = tile * ROWS_PER_TILE
                n = min(n_rows - first, ROWS_PER_TILE)
                for row in range(first, first + n):
                    start_record(self.at(row), labels[row], n_dense + n_rare[row])
                row = 0
                for j in range(n_counted):
                    attribute, column = attributes[counted[j]], &codes[counted[j], first]
                    if attribute.usual_code < 0:
                        self.add_column(&attribute, column, first, n, row)
                        row += 1
                    else:
                        self.add_rare(&attribute, column, first, n, n_dense, n_rare + first)

    cdef inline void add_column(
        self,
        const IndexedColumn* attribute,
        const uint8_t* codes,
        Py_ssize_t first,
        Py_ssize_t n,
        Py_ssize_t position,
    ) noexcept nogil:
        cdef char* bins = <char*>(self.at(first).bins + position)
        cdef Py_ssize_t i
        for i in range(n):
            (<uint16_t*>(bins + i * self.stride))[0] = attribute.first_bin + codes[i]

    cdef inline void add_rare(
        self,
        const IndexedColumn* attribute,
        const uint8_t* codes,
        Py_ssize_t first,
        Py_ssize_t n,
        Py_ssize_t n_dense,
        uint16_t* n_to_add,
    ) noexcept nogil:
        cdef Py_ssize_t i
        for i in range(n):
            if codes[i] != attribute.usual_code:
                n_to_add[i] -= 1
                (self.at(first + i).bins + n_dense + n_to_add[i])[0] = (
                    attribute.first_bin + codes[i]
                )


cdef inline void start_record(Record* record, int32_t label, Py_ssize_t n_bins) noexcept nogil:
    cdef uint16_t* bins = record.bins
    cdef Py_ssize_t i
    record.label, record.n_groups = label, n_tiles(n_bins, BINS_PER_GROUP)
    for i in range(n_bins, record.n_groups * BINS_PER_GROUP):
        bins[i] = i % BINS_PER_GROUP


cdef void count_bins(
    Records records,
    const Case* cases,
    Py_ssize_t n_cases,
    const int32_t* column_of_label,
    Py_ssize_t n_classes,
    amount* table,  # Gets the weight by bin and class; as integers only if every weight is 1.
) noexcept nogil:
    cdef Py_ssize_t cells[BINS_PER_GROUP]
    cdef Py_ssize_t i, j, group
    cdef Record* record
    cdef const uint16_t* bins
    cdef amount* column
    cdef amount weight
    for i in range(-CASES_AHEAD, n_cases):
        if i + CASES_AHEAD < n_cases:
            prefetch(records.at(cases[i + CASES_AHEAD].row))
            prefetch(<char*>records.at(cases[i + CASES_AHEAD].row + 1) - 1)
        if i < 0:
            continue
        record = records.at(cases[i].row)
        bins, column = record.bins, table + column_of_label[record.label]
        weight = <amount>cases[i].weight
        for group in range(record.n_groups):
            for j in range(BINS_PER_GROUP):  # Loading first lets the additions overlap.
                cells[j] = bins[group * BINS_PER_GROUP + j] * n_classes
            for j in range(BINS_PER_GROUP):
                column[cells[j]] += weight
