# From the cells of a column to their category codes.
#
# Asking a dict about every cell would be slow, so its answers are kept by the cell's bytes: those
# of a number, of a text, or of an object's address.

cdef enum:
    MOST_ANSWERS = 1 << 14
    PLACES_TRIED = 4  # A cell that finds no free place among so many is asked about each time.
    WORD = 8  # bytes

cdef object INT32 = np.dtype(np.int32)

cdef struct Cell:
    uint64_t head  # Its first bytes,
    uint64_t tail  # and its last, if it has more than a word.
    const char* start
    Py_ssize_t size

cdef struct Answer:
    Cell cell  # Its start is NULL while the place is free.
    int32_t code

cdef uint64_t FIRST_BYTES[WORD + 1]  # By number of bytes, a mask that keeps so many of a word.
FIRST_BYTES = np.tri(WORD + 1, WORD, -1, np.uint8).view(np.uint64).ravel() * np.uint64(255)


cdef inline uint64_t word_at(const char* start) noexcept nogil:
    cdef uint64_t word
    memcpy(&word, start, WORD)
    return word


cdef inline Cell read_cell(const char* start, Py_ssize_t size, const char* end) noexcept nogil:
    """Whole words are the quickest to read, but nothing may be read from `end` on."""
    cdef Cell cell = Cell(0, 0, start, size)
    cdef uint64_t part = 0
    if end - start < WORD:
        memcpy(&part, start, size)
        cell.head = part
    else:
        cell.head = word_at(start) & FIRST_BYTES[min(size, WORD)]
        cell.tail = word_at(start + max(size - WORD, 0)) * (size > WORD)
    return cell


@cython.final
cdef class Answers:
    """A hash table of the codes of the cells met so far."""

    cdef Buffer buffer
    cdef Answer* places
    cdef size_t last  # One less than a power of two.

    def __cinit__(self, Py_ssize_t n_cells):
        self.buffer, self.last = Buffer(), 1
        while self.last + 1 < <size_t>min(n_cells, MOST_ANSWERS):
            self.last += self.last + 1
        cdef size_t n_bytes = (self.last + PLACES_TRIED) * sizeof(Answer)
        self.places = <Answer*>memset(self.buffer.reserve(n_bytes), 0, n_bytes)

    cdef inline bint find(self, Cell cell, Answer** place) noexcept:
        """Whether a cell's answer is at `place`. If not, that is where to put it."""
        cdef uint64_t mixed = cell.head + 31 * cell.tail
        mixed = (mixed ^ mixed >> 32) * <uint64_t>0x9E3779B97F4A7C15ULL
        cdef Answer* at = self.places + (mixed >> 50 & self.last)
        cdef int _
        for _ in range(PLACES_TRIED):
            place[0] = at
            if at.cell.start == NULL:
                break
            if (at.cell.head == cell.head) & (at.cell.tail == cell.tail) & (
                at.cell.size == cell.size
            ) and (cell.size <= 2 * WORD or memcmp(at.cell.start, cell.start, cell.size) == 0):
                return True
            at += 1
        return False


def look_up(cells, codes):
    """The code of each number, text or boolean in an array. NaN and None are unknown.

    Raises KeyError for a value that `codes` lacks, and for any other object.
    """
    cdef Column column = column_in(cells)
    cdef Py_ssize_t i, n = len(cells), size = cells.itemsize
    cdef bint are_objects = cells.dtype.hasobject
    cdef const char* end = column.data + max((n - 1) * column.stride, 0) + size
    cdef Answers answers = Answers.__new__(Answers, n)
    cdef Answer* answer
    cdef Cell cell
    found = np.empty(n, INT32)
    cdef int32_t* out = <int32_t*>column_in(found).data
    for i in range(n):
        if size == WORD:  # The usual size, for which the compiler makes a quicker copy.
            cell = Cell(word_at(column.data + i * column.stride), 0, column.data, WORD)
        else:
            cell = read_cell(column.data + i * column.stride, size, end)
        if not answers.find(cell, &answer):
            value = cells[i] if are_objects else cells.item(i)
            if value is None or (isinstance(value, float) and isnan(value)):
                answer.code = UNKNOWN
            elif are_objects and type(value) is not str and type(value) is not bool:
                raise KeyError(value)
            else:
                answer.code = codes[value]
            answer.cell = cell
        out[i] = answer.code
    return found


cdef const void* address_of(buffer, const void* if_absent) except? NULL:
    cdef size_t address = 0 if buffer is None else buffer.address
    return <const void*>address if address else if_absent


def look_up_texts(texts, codes):
    """Like `look_up`, for an Arrow array of the type large_string."""
    validity, offsets, letters = texts.buffers()
    cdef Py_ssize_t i, row, first = texts.offset, n = len(texts)
    found = np.empty(n, INT32)
    if not n:  # Then the buffers may be absent.
        return found
    cdef int32_t* out = <int32_t*>column_in(found).data
    cdef const uint8_t* known = <const uint8_t*>address_of(validity, NULL)
    cdef const int64_t* starts = <const int64_t*>address_of(offsets, NULL)
    cdef const char* text = <const char*>address_of(letters, starts)  # Absent if all are empty.
    cdef const char* end = text + starts[first + n]
    cdef Answers answers = Answers.__new__(Answers, n)
    cdef Answer* answer
    cdef Cell cell
    for i in range(n):
        row = first + i
        if known != NULL and not known[row >> 3] >> (row & 7) & 1:
            out[i] = UNKNOWN
            continue
        cell = read_cell(text + starts[row], starts[row + 1] - starts[row], end)
        if not answers.find(cell, &answer):
            answer.code = codes[cell.start[:cell.size].decode("utf-8")]
            answer.cell = cell
        out[i] = answer.code
    return found


def recode(codes, new_codes):
    """For signed codes of any width, their entries in an array that starts with UNKNOWN's."""
    cdef Column column = column_in(codes)
    cdef Py_ssize_t i, code, n = len(codes), size = codes.itemsize
    cdef const int32_t* table = <const int32_t*>column_in(new_codes).data + 1
    cdef const char* cell
    found = np.empty(n, INT32)
    cdef int32_t* out = <int32_t*>column_in(found).data
    for i in range(n):
        cell = column.data + i * column.stride
        if size == 1:
            code = (<const int8_t*>cell)[0]
        elif size == 2:
            code = (<const int16_t*>cell)[0]
        elif size == 4:
            code = (<const int32_t*>cell)[0]
        else:
            code = (<const int64_t*>cell)[0]
        out[i] = table[code]
    return found
