# Columns and tests: which branch does a row take?

cdef enum:
    UNKNOWN = -1
    CASES_AHEAD = 16  # How many cases ahead a loop prefetches.
    ROWS_PER_TILE = 128  # So many rows stay in the cache while we go from column to column.

cdef struct Column:
    const char* data  # float64 with NaN for unknown, or int32 category codes with UNKNOWN
    Py_ssize_t stride

cpdef enum TestKind:
    LEAF
    THRESHOLD  # Two branches: up to a number, and above it.
    MULTIWAY  # A branch for each category.
    SUBSET  # A branch for each group of categories.

cdef packed struct Test:  # Without padding, more of them fit in the cache.
    TestKind kind
    int32_t attribute
    int32_t n_branches  # 0 in a leaf
    float alias  # The threshold as a 32-bit float, if that is higher, or NaN. It counts as equal.
    double threshold
    const int32_t* branch_of_value  # in a SUBSET test
    int32_t unknown_branch  # Where an unknown value goes. With UNKNOWN, it takes every branch.


cdef Column column_in(array) except *:
    """Where the items of a flat array are, for as long as it lives. A memoryview takes longer."""
    cdef Py_buffer buffer
    PyObject_GetBuffer(array, &buffer, PyBUF_STRIDES)
    cdef Column column = Column(<const char*>buffer.buf, buffer.strides[0])
    PyBuffer_Release(&buffer)
    return column


@cython.final
cdef class ColumnView:
    """Encoded columns, in place: a list of arrays, or one matrix with a row per attribute."""

    cdef object arrays
    cdef Buffer buffer
    cdef Column* columns
    cdef Py_ssize_t n_columns, n_rows

    def __init__(self, columns):
        cdef Column whole
        cdef Py_ssize_t j, stride
        self.arrays, self.buffer = columns, Buffer()
        self.n_columns, self.n_rows = len(columns), len(columns[0])
        self.columns = <Column*>self.buffer.reserve(self.n_columns * sizeof(Column))
        if isinstance(columns, np.ndarray):
            whole, stride = column_in(columns), columns.strides[1]
            for j in range(self.n_columns):
                self.columns[j] = Column(whole.data + j * whole.stride, stride)
        else:
            for j in range(self.n_columns):
                self.columns[j] = column_in(columns[j])


cdef inline double number_at(Column column, Py_ssize_t row) noexcept nogil:
    return (<const double*>(column.data + row * column.stride))[0]


cdef inline int32_t code_at(Column column, Py_ssize_t row) noexcept nogil:
    return (<const int32_t*>(column.data + row * column.stride))[0]


cdef inline const char* cell_of(
    const Test* test, const Column* columns, Py_ssize_t row
) noexcept nogil:
    return columns[test.attribute].data + row * columns[test.attribute].stride


cdef inline int32_t branch_of(const Test* test, const char* cell) noexcept nogil:
    """The branch that a value takes, or UNKNOWN if it takes every branch."""
    cdef double number
    cdef int32_t code
    if test.kind == THRESHOLD:
        number = (<const double*>cell)[0]
        code = (number > test.threshold) & (number != test.alias)
        # Only NaN differs from itself, and its code is 0 so far.
        return code + (number != number) * test.unknown_branch
    code = (<const int32_t*>cell)[0]
    if test.kind == SUBSET and code != UNKNOWN:
        code = test.branch_of_value[code]
    return test.unknown_branch if code == UNKNOWN else code
