# How far a threshold can move before the loss rises by a standard error.

cdef packed struct RowAtTest:  # A row at a threshold.
    int32_t node
    double value
    double weight
    double left  # its loss if it takes that branch
    double right

ROW_AT_TEST = np.dtype(
    [("node", "i4"), ("value", "f8"), ("weight", "f8"), ("left", "f8"), ("right", "f8")]
)


def widen(double[:, ::1] soft, const RowAtTest[::1] rows):
    """Widen each node's range from its threshold. The rows are sorted by node, then value."""
    cdef Py_ssize_t start = 0, stop
    for stop in range(1, rows.shape[0] + 1):
        if stop == rows.shape[0] or rows[stop].node != rows[start].node:
            widen_range(&soft[rows[start].node, 0], &rows[start], stop - start)
            start = stop


cdef void widen_range(double* ends, const RowAtTest* rows, Py_ssize_t n) noexcept nogil:
    """Find the outermost points where the loss, joined by straight lines, crosses its limit."""
    cdef double threshold = ends[0], low = NAN, high = rows[n - 1].value
    cdef double excess = -loss_limit(rows, n, threshold), last_excess = NAN, last_value = NAN
    cdef double share, crossing
    cdef Py_ssize_t i
    for i in range(n):
        excess += rows[i].right
    for i in range(n):
        excess += rows[i].left - rows[i].right
        if i + 1 < n and rows[i + 1].value == rows[i].value:
            continue
        share = last_excess / (last_excess - excess)
        crossing = (1 - share) * last_value + share * rows[i].value
        if rows[i].value > threshold:
            high = crossing if last_excess <= DELTA < excess else high
        elif isnan(low) and excess <= DELTA < last_excess:
            low = crossing
        last_excess, last_value = excess, rows[i].value
    low, high = min(rows[0].value if isnan(low) else low, threshold), max(high, threshold)
    if high - low < INFINITY:
        ends[0], ends[1] = low, high


cdef double loss_limit(const RowAtTest* rows, Py_ssize_t n, double threshold) noexcept nogil:
    """The loss as it is, plus the standard error of the errors at their mean cost."""
    cdef double loss = 0, errors = 0, weight = 0, now
    cdef Py_ssize_t i
    for i in range(n):
        now = rows[i].right if rows[i].value > threshold else rows[i].left
        loss += now
        errors += rows[i].weight * (now > 0)
        weight += rows[i].weight
    cdef double price = loss / errors if errors else 1
    return loss + price * sqrt((errors + 0.5) * (weight - errors + 0.5) / (weight + 1))
