# The counted columns, row by row.
#
# Every code of every counted column has a *bin*, and a row is stored as a *record* of its bins.
# A record leaves out a column's usual code, whose counts follow from the others or are not needed.

cdef enum:
    BINS_PER_BATCH = 4  # Records are padded to whole batches. The first bins are only for padding.
    MAX_BINS = 1 << 16

cdef struct Record:
    uint16_t n_batches
    uint16_t bins[1]


@cython.final
cdef class Records(MemoryOwner):
    cdef char* data
    cdef Py_ssize_t stride
    cdef Py_ssize_t n_dense  # The columns that are in every record. They come first.

    cdef inline Record* at(self, Py_ssize_t row) noexcept nogil:
        return <Record*>(self.data + row * self.stride)

    cdef make_room(
        self,
        const IndexedColumn* attributes,
        const int32_t* counted,
        Py_ssize_t n_counted,
        const uint16_t[:, ::1] codes,  # by attribute and row
    ):
        cdef Py_ssize_t j, row, n_rows = codes.shape[1]
        cdef uint16_t[::1] lengths = np.zeros(n_rows, np.uint16)
        cdef uint16_t* n_rare = &lengths[0]
        cdef const uint16_t* column
        cdef int32_t usual
        for j in range(n_counted):
            usual, column = attributes[counted[j]].usual_code, &codes[counted[j], 0]
            self.n_dense += usual < 0
            for row in range(n_rows if usual >= 0 else 0):
                n_rare[row] += column[row] != <uint16_t>usual
        j = n_tiles(self.n_dense + int(lengths.base.max()), BINS_PER_BATCH)
        self.stride = (2 + BINS_PER_BATCH * j) * sizeof(uint16_t)  # One bin is spare.
        self.data = <char*>self.allocate(n_rows * self.stride)

    cdef void fill(
        self,
        const IndexedColumn* attributes,
        const int32_t* counted,
        Py_ssize_t n_counted,
        const uint16_t[:, ::1] codes,
        Py_ssize_t start,
        Py_ssize_t stop,
    ) noexcept nogil:
        cdef Py_ssize_t tile, first, n, j, position
        cdef uint16_t ends[ROWS_PER_TILE]
        cdef const uint16_t* column
        cdef IndexedColumn attribute
        for tile in range(n_tiles(stop - start, ROWS_PER_TILE) if n_counted else 0):
            first = start + tile * ROWS_PER_TILE
            n, position = min(stop - first, ROWS_PER_TILE), 0
            for j in range(n):
                ends[j] = self.n_dense
            for j in range(n_counted):
                attribute, column = attributes[counted[j]], &codes[counted[j], first]
                if attribute.usual_code < 0:
                    self.add_column(&attribute, column, first, n, position)
                    position += 1
                else:
                    self.add_rare(&attribute, column, first, n, ends)
            for j in range(n):
                pad_record(self.at(first + j), ends[j])

    cdef inline void add_column(
        self,
        const IndexedColumn* attribute,
        const uint16_t* codes,
        Py_ssize_t first,
        Py_ssize_t n,
        Py_ssize_t position,
    ) noexcept nogil:
        cdef char* bins = <char*>(self.at(first).bins + position)
        cdef Py_ssize_t i, stride = self.stride
        for i in range(n):
            (<uint16_t*>(bins + i * stride))[0] = attribute.first_bin + codes[i]

    cdef inline void add_rare(
        self,
        const IndexedColumn* attribute,
        const uint16_t* codes,
        Py_ssize_t first,
        Py_ssize_t n,
        uint16_t* ends,
    ) noexcept nogil:
        """A usual code is written too, and then written over."""
        cdef char* bins = <char*>self.at(first).bins
        cdef Py_ssize_t i, stride = self.stride
        for i in range(n):
            (<uint16_t*>(bins + i * stride))[ends[i]] = attribute.first_bin + codes[i]
            ends[i] += codes[i] != attribute.usual_code


cdef inline void pad_record(Record* record, size_t n_bins) noexcept nogil:
    cdef uint16_t* bins = record.bins
    cdef size_t i
    record.n_batches = (n_bins + BINS_PER_BATCH - 1) // BINS_PER_BATCH
    for i in range(n_bins, record.n_batches * BINS_PER_BATCH):
        bins[i] = i % BINS_PER_BATCH
