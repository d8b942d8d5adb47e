# Numbers that have been stored as 32-bit floats. docs/data.md explains the rule.

cpdef enum Precision:  # of a column's training values
    DOUBLE  # Some are so close that 32 bits cannot keep a threshold between them.
    EITHER
    SINGLE  # They came as 32-bit floats.

cdef struct Range:
    double low
    double high

cdef double POWERS_OF_TEN[23]  # The higher ones are not exact as doubles.
POWERS_OF_TEN = [float(f"1e{n}") for n in range(23)]


cdef inline double shortest_decimal(float value) noexcept nogil:
    """The number with the fewest digits that rounds to a float: 0.7 for 0.699999988."""
    cdef int exponent = <int>(bits_of(value) >> 52 & 0x7FF) - 1022
    cdef int places = 5 - (exponent * 1233 >> 12)  # At most six digits: 1233 / 4096 is log10(2).
    cdef double half = copysign(0.5, value), result = NAN
    cdef char digits[32]
    if value == 0 or not fabs(value) < INFINITY:
        return value
    while <float>result != value:
        if 0 <= places < 23:
            result = <int64_t>(value * POWERS_OF_TEN[places] + half) / POWERS_OF_TEN[places]
        else:
            snprintf(digits, sizeof(digits), "%.0fe%d", value * pow(10, places), -places)
            result = atof(digits)
        places += 1
    return result


def shortest_decimals(const double[:] values):
    """Each value rounded to 32 bits, and then read as it would be printed."""
    cdef double[::1] result = np.empty(values.shape[0])
    cdef Py_ssize_t i
    with nogil:
        for i in range(values.shape[0]):
            result[i] = shortest_decimal(<float>values[i])
    return result.base


cdef inline bint too_close_for_floats(double below, double above) noexcept nogil:
    """Whether a threshold between two values could round to one of them at 32 bits."""
    cdef double middle = <float>(below / 2 + above / 2)
    return (middle == below) | (middle == above)


cdef inline double last_rounding_to(float value, float direction) noexcept nogil:
    """The double that is furthest from a float in one direction, and still rounds to it."""
    cdef double halfway = <double>value / 2 + <double>nextafterf(value, direction) / 2
    return halfway if <float>halfway == value else nextafter(halfway, value)


cdef Range alias_range(double threshold, int precision) noexcept nogil:
    """The values that count as equal to a threshold, because they are it at another width."""
    cdef float rounded = <float>threshold
    if precision == EITHER and fabs(rounded) < INFINITY:
        return Range(rounded, rounded)
    if precision == SINGLE and fabs(rounded) < FLT_MAX and shortest_decimal(rounded) == threshold:
        return Range(last_rounding_to(rounded, -INFINITY), last_rounding_to(rounded, INFINITY))
    return Range(threshold, threshold)


def aliases(double threshold, int precision):
    cdef Range found = alias_range(threshold, precision)
    return found.low, found.high
