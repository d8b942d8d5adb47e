# From the cells of a column to their category codes.
#
# Asking a dict about every cell would be slow, so its answers are kept by the cell's bytes: those
# of a number, of a text, or of an object's address.

cdef enum:
    MOST_BITS = 13  # of a position in the hash table
    PLACES_TRIED = 4  # If none of so many is free, an older answer makes way.
    UNASKED = -2
    WORD = 8  # bytes

cdef object INT32 = np.dtype(np.int32)

cdef struct Cell:
    uint64_t head  # Its first bytes,
    uint64_t tail  # and its last. In a short cell they overlap.
    const char* start
    Py_ssize_t size

cdef struct Answer:
    Cell cell  # Its size is -1 while the place is free.
    int32_t code

cdef struct Answers:  # A hash table.
    Answer* places
    int shift  # From a hash to a position.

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
    cdef Py_ssize_t n_more
    if end - start < WORD:
        memcpy(&part, start, size)
        cell.head = cell.tail = part
    else:
        n_more = (size - WORD) & -<Py_ssize_t>(size > WORD)  # `max` would become a jump.
        part = FIRST_BYTES[size - n_more]
        cell.head, cell.tail = word_at(start) & part, word_at(start + n_more) & part
    return cell


cdef Answers make_answers(Buffer buffer, Py_ssize_t n_cells) except *:
    cdef int n_bits = 1
    while n_bits < MOST_BITS and 1 << n_bits < n_cells:
        n_bits += 1
    cdef size_t n_bytes = ((1 << n_bits) + PLACES_TRIED) * sizeof(Answer)
    return Answers(<Answer*>memset(buffer.reserve(n_bytes), -1, n_bytes), 64 - n_bits)


cdef inline Answer* first_place(Answers answers, uint64_t head, uint64_t tail) noexcept nogil:
    return answers.places + ((head + 2 * tail) * <uint64_t>0x9E3779B97F4A7C15ULL >> answers.shift)


cdef inline bint holds(const Answer* answer, Cell cell) noexcept nogil:
    if answer.cell.head != cell.head or answer.cell.size != cell.size:
        return False
    if answer.cell.tail != cell.tail:
        return False
    return cell.size <= 2 * WORD or memcmp(answer.cell.start, cell.start, cell.size) == 0


cdef inline Answer* place_of(Answers answers, Cell cell) noexcept nogil:
    """Where a cell's answer is. If it has none yet, the place has the code UNASKED."""
    cdef Answer* at = first_place(answers, cell.head, cell.tail)
    cdef int n_tried = 1
    while not holds(at, cell):
        if at.cell.size < 0 or n_tried == PLACES_TRIED:
            at.cell, at.code = cell, UNASKED
            break
        at, n_tried = at + 1, n_tried + 1
    return at


cdef Py_ssize_t answer_words(
    Answers answers, Column column, Py_ssize_t row, Py_ssize_t n, int32_t* out
) noexcept nogil:
    """A short cut for cells of one word, the usual size. Returns the first row that needs more."""
    cdef const Answer* answer
    cdef uint64_t word
    while row < n:
        word = word_at(column.data + row * column.stride)
        answer = first_place(answers, word, word)
        if answer.cell.head != word or answer.cell.size < 0:
            break
        out[row] = answer.code
        row += 1
    return row


def look_up(cells, codes):
    """The code of each number, text or boolean in an array. NaN and None are unknown.

    Raises KeyError for a value that `codes` lacks, and for any other object.
    """
    cdef Column column = column_in(cells)
    cdef Py_ssize_t i = 0, n = len(cells), size = cells.itemsize
    cdef const char* end = column.data + max((n - 1) * column.stride, 0) + size
    cdef Buffer buffer = Buffer()
    cdef Answers answers = make_answers(buffer, n)
    cdef Answer* answer
    found = np.empty(n, INT32)
    cdef int32_t* out = <int32_t*>column_in(found).data
    while True:
        if size == WORD:
            i = answer_words(answers, column, i, n, out)
        if i == n:
            break
        answer = place_of(answers, read_cell(column.data + i * column.stride, size, end))
        if answer.code == UNASKED:
            answer.code = ask(codes, cells, i)
        out[i] = answer.code
        i += 1
    return found


cdef int32_t ask(codes, cells, Py_ssize_t row) except UNASKED:
    value = cells.item(row)
    if value is None or (isinstance(value, float) and isnan(value)):
        return UNKNOWN
    if type(value) is not str and type(value) is not bool and cells.dtype.hasobject:
        raise KeyError(value)
    return codes[value]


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
    cdef Buffer buffer = Buffer()
    cdef Answers answers = make_answers(buffer, n)
    cdef Answer* answer
    cdef Cell cell
    for i in range(n):
        row = first + i
        if known != NULL and not known[row >> 3] >> (row & 7) & 1:
            out[i] = UNKNOWN
            continue
        cell = read_cell(text + starts[row], starts[row + 1] - starts[row], end)
        answer = place_of(answers, cell)
        if answer.code == UNASKED:
            answer.code = codes[cell.start[:cell.size].decode("utf-8")]
        out[i] = answer.code
    return found


def recode(codes, new_codes):
    """For signed codes of any width, their entries in an array that starts with UNKNOWN's."""
    cdef Column column = column_in(codes)
    cdef Py_ssize_t i, n = len(codes), size = codes.itemsize
    cdef const int32_t* table = <const int32_t*>column_in(new_codes).data + 1
    found = np.empty(n, INT32)
    cdef int32_t* out = <int32_t*>column_in(found).data
    if size == 1:
        for i in range(n):
            out[i] = table[(<const int8_t*>(column.data + i * column.stride))[0]]
    else:
        codes = codes.astype(INT32, copy=False)
        column = column_in(codes)
        for i in range(n):
            out[i] = table[code_at(column, i)]
    return found
