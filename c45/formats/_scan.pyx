"""The loops over a text's bytes. They take what is plain, and leave every doubt to `plain.py`.

The text ends in a line feed. A cell lies strictly between two offsets: `before` and `after`.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcmp, memcpy

import numpy as np

cdef enum:
    MOST_DIGITS = 19  # They fit in 64 bits.
    MOST_PLACES = 64
    EXACT_PLACES = 22  # 10**22 is the last power of ten that a double holds.

cdef uint64_t EXACT = 1ULL << 53
cdef uint64_t GOLDEN = 0x9E3779B97F4A7C15ULL  # 2**64 over the golden ratio: it spreads keys.
cdef const char* MASKS = b"\xff\xff\xff\xff\xff\xff\xff\xff\0\0\0\0\0\0\0\0"
_powers = [int("1" + "0" * n) for n in range(MOST_PLACES + 1)]
cdef double[EXACT_PLACES + 1] TENS = _powers[: EXACT_PLACES + 1]
# 10**-n, as its first 64 bits and the power of two that `_nearest` then needs.
cdef uint64_t[MOST_PLACES + 1] TENTHS = [(1 << 63 + (p - 1).bit_length()) // p for p in _powers]
cdef double[MOST_PLACES + 1] SCALES = [2.0 ** (2 - (p - 1).bit_length()) for p in _powers]


def cut(bytes text, uint8_t separator, bint quoted, Py_ssize_t n_rows, Py_ssize_t width):
    """-1 and the offset after each cell, or None unless each of the lines has `width` cells."""
    cdef const uint8_t* data = text
    cdef Py_ssize_t i, size = len(text), n = 1, last = n_rows * width
    cdef bint is_outside = True
    if not 0 < last <= size:
        return None
    result = np.empty(size + 2, np.int64)  # Pages that are never written cost nothing.
    cdef int64_t[::1] ends = result
    cdef uint8_t[256] ends_cell = [0] * 256
    ends_cell[separator] = ends_cell[ord("\n")] = 1
    with nogil:
        ends[0] = -1
        if quoted:
            for i in range(size):
                is_outside ^= data[i] == c'"'
                ends[n] = i
                n += ends_cell[data[i]] & is_outside
        else:
            for i in range(size):
                ends[n] = i
                n += ends_cell[data[i]]
    if n != last + 1:
        return None
    for i in range(1, n_rows + 1):
        if data[ends[i * width]] != c"\n":
            return None
    return result[:n]


def numbers(bytes text, const int64_t[::1] ends, const int64_t[::1] columns, Py_ssize_t width,
            uint8_t point):
    """The numbers of some columns, one column to a row. Infinity stands for a cell not read."""
    cdef const uint8_t* data = text
    cdef Py_ssize_t i, row, cell, n_rows = (ends.shape[0] - 1) // width
    result = np.empty((columns.shape[0], n_rows))
    cdef double[:, ::1] values = result
    with nogil:
        for row in range(n_rows):
            for i in range(columns.shape[0]):
                cell = row * width + columns[i]
                values[i, row] = _number(data + ends[cell] + 1, data + ends[cell + 1], point)
    return result


cdef inline double _number(const uint8_t* at, const uint8_t* end, uint8_t point) noexcept nogil:
    cdef uint64_t digits = 0
    cdef Py_ssize_t n_digits, places = 0
    while at < end and at[0] == c" ":
        at += 1
    cdef bint is_negative = at < end and at[0] == c"-"
    cdef const uint8_t* start = at + is_negative
    at = _digits(start, end, &digits)
    n_digits = at - start
    if at < end and at[0] == point:
        places = _digits(at + 1, end, &digits) - (at + 1)
        at += 1 + places
        n_digits += places
    if not n_digits:
        return INFINITY
    while n_digits > MOST_DIGITS and (start[0] == c"0" or start[0] == point):
        n_digits -= start[0] == c"0"
        start += 1
    if end - at == 4 and at[0] | 32 == c"e" and at[1] == c"-":  # As in 1.5e-07.
        if <uint8_t>(at[2] - c"0") < 10 and <uint8_t>(at[3] - c"0") < 10:
            places += 10 * (at[2] - c"0") + at[3] - c"0"
            at = end
    if at != end or n_digits > MOST_DIGITS or places > MOST_PLACES:
        return INFINITY
    cdef double value = _nearest(digits, places)
    return INFINITY if value >= EXACT else value * (1 - 2 * is_negative)


cdef inline const uint8_t* _digits(
    const uint8_t* at, const uint8_t* end, uint64_t* number
) noexcept nogil:
    """Append a run of digits to `number`, and return where the run ends."""
    cdef uint64_t value = number[0], eight
    cdef int i
    while end - at >= 8:  # Eight digits at once: first in pairs, then in fours.
        eight = 0
        for i in range(8):
            eight |= <uint64_t>at[i] << 8 * i
        eight ^= 0x3030303030303030ULL
        if (eight | eight + 0x0606060606060606ULL) & 0xF0F0F0F0F0F0F0F0ULL:
            break
        eight = (10 * eight + (eight >> 8)) & 0x00FF00FF00FF00FFULL
        eight = (100 * eight + (eight >> 16)) & 0x0000FFFF0000FFFFULL
        value = 100_000_000 * value + <uint32_t>(10_000 * eight + (eight >> 32))
        at += 8
    while at < end and <uint8_t>(at[0] - c"0") < 10:
        value = 10 * value + (at[0] - c"0")
        at += 1
    number[0] = value
    return at


cdef inline double _nearest(uint64_t digits, Py_ssize_t places) noexcept nogil:
    """The double nearest to digits / 10**places, or infinity if that is too close to call."""
    if digits == 0 or (digits <= EXACT and places <= EXACT_PLACES):
        return <int64_t>digits / TENS[places if digits else 0]  # Exact operands round correctly.
    cdef int i, step, shift = 0
    for i in range(6):  # Move the first bit to the top.
        step = 32 >> i
        shift += step * (digits << shift >> (64 - step) == 0)
    digits <<= shift
    # The product's first 63 bits. Its dropped parts and the power's add up to less than 3.
    cdef uint64_t a = digits >> 32, b = <uint64_t>(digits << 32) >> 32
    cdef uint64_t c = TENTHS[places] >> 32, d = <uint64_t>(TENTHS[places] << 32) >> 32
    cdef int64_t product = (a * c + (a * d >> 32) + (b * c >> 32)) >> 1
    # Rounding keeps order, so if bounds on both sides round alike, so does the true value.
    cdef double low = <double>product, high = <double>(product + 3)
    return low * SCALES[places] / <double>(1ULL << shift) if low == high else INFINITY


cdef struct Word:
    uint64_t head  # The first eight bytes, which are all that most words have.
    const char* start
    int64_t size


def words(bytes text, const int64_t[:] before, const int64_t[:] after):
    """Each cell's position among the distinct ones, and those, without their leading spaces."""
    cdef const char* data = text
    cdef const char* end = data + len(text)
    cdef Py_ssize_t row, n_rows = before.shape[0], n = 0
    cdef int bits = int(2 * n_rows).bit_length()
    cdef uint64_t slot, n_slots = <uint64_t>1 << bits
    cdef Word word
    result = np.empty(n_rows, np.int32)
    cdef int32_t[::1] codes = result
    cdef int32_t* slots = <int32_t*>calloc(n_slots, sizeof(int32_t))  # A position + 1, or 0.
    cdef Word* seen = <Word*>malloc((n_rows + 1) * sizeof(Word))
    try:
        if not slots or not seen:
            raise MemoryError
        with nogil:
            for row in range(n_rows):
                word = _word(data + before[row] + 1, data + after[row], end)
                slot = _hash(word) >> (64 - bits)
                while slots[slot] and not _same(word, seen[slots[slot] - 1]):
                    slot = (slot + 1) & (n_slots - 1)
                if not slots[slot]:
                    seen[n] = word
                    n += 1
                    slots[slot] = n
                codes[row] = slots[slot] - 1
        return result, [seen[row].start[: seen[row].size].decode("utf-8") for row in range(n)]
    finally:
        free(slots)
        free(seen)


cdef inline Word _word(const char* start, const char* stop, const char* end) noexcept nogil:
    cdef uint64_t head = 0, mask
    while start < stop and start[0] == c" ":
        start += 1
    if end - start >= 8:  # A copy of a fixed size is one instruction.
        memcpy(&head, start, 8)
    else:
        memcpy(&head, start, end - start)
    memcpy(&mask, MASKS + 8 - min(stop - start, 8), 8)
    return Word(head & mask, start, stop - start)


cdef inline uint64_t _hash(Word word) noexcept nogil:
    cdef uint64_t key = word.head * GOLDEN
    cdef Py_ssize_t i
    for i in range(8, word.size):
        key = (key ^ key >> 32 ^ <uint8_t>word.start[i]) * GOLDEN
    return key


cdef inline bint _same(Word a, Word b) noexcept nogil:
    if a.head != b.head or a.size != b.size:
        return False
    return a.size <= 8 or memcmp(a.start, b.start, a.size) == 0
