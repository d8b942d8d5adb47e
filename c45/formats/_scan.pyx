"""The loops over a text's bytes. They take what is plain, and leave every doubt to `plain.py`.

The text ends in a line feed. A cell lies strictly between two offsets: `before` and `after`.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcmp, memcpy

import numpy as np

cdef enum:
    MOST_DIGITS = 19  # They fit in 64 bits.
    MOST_PLACES = 64
    EXACT_PLACES = 22  # 10**22 is the last power of ten that a double holds.

cdef extern from *:
    const uint64_t ONES "0x0101010101010101ULL"  # 1 in each byte. A literal, so that C can fold it.

cdef uint64_t EXACT = 1ULL << 53
cdef uint64_t GOLDEN = 0x9E3779B97F4A7C15ULL  # 2**64 over the golden ratio: it spreads keys.
cdef const char* MASKS = b"\xff\xff\xff\xff\xff\xff\xff\xff\0\0\0\0\0\0\0\0"
_powers = [int("1" + "0" * n) for n in range(MOST_PLACES + 1)]
cdef double[EXACT_PLACES + 1] TENS = _powers[: EXACT_PLACES + 1]
# 10**-n, as its first 64 bits and the power of two that `_nearest` then needs.
cdef uint64_t[MOST_PLACES + 1] TENTHS = [(1 << 63 + (p - 1).bit_length()) // p for p in _powers]
cdef double[MOST_PLACES + 1] SCALES = [2.0 ** (2 - (p - 1).bit_length()) for p in _powers]
cdef int64_t[256][8] POSITIONS = [
    sorted([i if bits >> i & 1 else 8 for i in range(8)]) for bits in range(256)
]


cdef inline uint64_t _eight(const uint8_t* at) noexcept nogil:
    """The next eight bytes, the first one lowest. Compilers make one load of this."""
    cdef uint32_t low = at[0] | at[1] << 8 | at[2] << 16 | <uint32_t>at[3] << 24
    cdef uint32_t high = at[4] | at[5] << 8 | at[6] << 16 | <uint32_t>at[7] << 24
    return low | <uint64_t>high << 32


cdef inline uint64_t _below(uint64_t eight, uint8_t bound) noexcept nogil:
    """1 in each byte that is below `bound`, and 0 in the others."""
    return ~((eight & 127 * ONES) + (128 - bound) * ONES | eight) >> 7 & ONES


cdef inline uint64_t _equal(uint64_t eight, uint8_t byte) noexcept nogil:
    return _below(eight ^ byte * ONES, 1)


cdef inline const int64_t* _positions(uint64_t flags) noexcept nogil:
    """Which bytes are 1, padded to eight. The product gathers their bits in its top byte."""
    return POSITIONS[flags * 0x0102040810204080ULL >> 56]


def cut(bytes text, uint8_t separator, bint quoted, Py_ssize_t n_rows, Py_ssize_t width):
    """-1 and the offset after each cell, or None unless each of the lines has `width` cells."""
    cdef const uint8_t* data = text
    cdef Py_ssize_t i, k, size = len(text), n = 1, last = n_rows * width
    cdef uint64_t eight, flags, inside = 0
    cdef int64_t[8] found
    if not 0 < last <= size:
        return None
    cdef bytes padded = text[size - size % 8 :].ljust(8, b"\xff")  # No text has that byte.
    cdef const uint8_t* tail = padded
    result = np.empty(last + 9, np.int64)
    cdef int64_t[::1] ends = result
    with nogil:
        ends[0] = -1
        for i in range(0, size, 8):
            eight = _eight(data + i if size - i >= 8 else tail)
            flags = _equal(eight, separator) | _equal(eight, c"\n")
            if quoted:  # Multiplying by ONES makes running sums, here of the quotes so far.
                inside = (_equal(eight, c'"') + (inside >> 56)) * ONES & ONES
                flags &= ~inside
            memcpy(found, _positions(flags), sizeof(found))
            for k in range(8):  # Writing all eight needs no branch; the spare ones are overwritten.
                ends[n + k] = i + found[k]
            n += flags * ONES >> 56
            if n > last + 1:
                break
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
    if n_digits > 1 and start[0] == c"0":  # It may be a code, such as 02134.
        return INFINITY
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
    while end - at >= 8:  # Eight digits at once: first in pairs, then in fours.
        eight = _eight(at) ^ c"0" * ONES
        if _below(eight, 10) != ONES:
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
    cdef double rough = digits  # Its exponent tells how far the first bit is from the top.
    cdef uint64_t bits
    memcpy(&bits, &rough, 8)
    cdef int shift = 1023 + 63 - (bits >> 52)
    shift += digits << shift >> 63 == 0  # It may have been rounded up to a power of two.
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


ctypedef fused Code:
    int8_t
    int16_t
    int32_t

ctypedef fused NewCode:
    int8_t
    int16_t
    int32_t


def recode(const Code[::1] codes, const NewCode[::1] table, NewCode[::1] out):
    """Set `out` to `table[codes + 1]`. NumPy would first widen every code to 64 bits."""
    cdef Py_ssize_t row
    with nogil:
        for row in range(codes.shape[0]):
            out[row] = table[codes[row] + 1]
