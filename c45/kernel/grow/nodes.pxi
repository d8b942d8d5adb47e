# The settings of growth, and the tree while it grows.

cpdef enum Stop:  # Why a node is a leaf.
    NOT_A_LEAF
    EMPTY
    ONE_CLASS
    TOO_FEW_CASES
    MAX_DEPTH
    NO_TEST
    SMALL_DECREASE
    COLLAPSED
    PRUNED
    GIVEN
    FRAGMENTS
    SMALL_GAIN

cdef struct Criterion:
    Impurity impurity
    bint is_ratio  # Whether the gain is divided by the split info.

cpdef enum Grouping:  # How categories are divided.
    SINGLY
    IN_TWO
    BY_MERGING

cpdef enum Placement:  # Where a threshold goes, between the two values of its cut.
    TRAINING
    MIDPOINT
    NODE

cdef struct Settings:  # It is filled from `GrowthOptions`, by name, in growth/indexed.py.
    Criterion criterion
    Grouping categorical_splits
    Placement threshold
    double min_cases
    double min_gap
    double category_cost
    bint branch_on_unknowns
    bint mdl_correction
    bint average_gain_filter
    bint scale_min_cases
    bint collapse
    int max_depth
    double min_samples_split
    double min_samples_leaf
    double min_impurity_decrease
    double min_gain
    double training_weight
    int n_classes_present

cdef struct Node:
    Test test  # While growing, its threshold is the value just below the cut.
    double value_above_cut
    Node* parent
    Node* children
    double* distribution
    double weight
    double loss  # The least loss of its subtree. Only `collapse` uses it.
    double share  # The part that it gets of each case whose value is unknown at its parent.
    double gain
    double split_info
    int32_t n_cuts
    int32_t n_known  # The number of cases that came to it by a known value.
    bint had_unknowns  # Whether its test met unknown values, and learned a branch for them.
    Stop stop


cdef inline void weigh_and_stop(
    Node* node, Py_ssize_t n_classes, const Settings* settings, int depth
) noexcept nogil:
    """Sum up a new node's distribution, and stop it if that alone makes it a leaf."""
    cdef double weight = total(node.distribution, n_classes)
    cdef double tolerance = weight_tolerance(weight)
    node.weight = weight
    if weight == 0:
        node.stop = EMPTY
    elif weight - largest(node.distribution, n_classes) <= tolerance:
        node.stop = ONE_CLASS
    elif weight < max(2 * settings.min_cases, settings.min_samples_split) - tolerance:
        node.stop = TOO_FEW_CASES
    elif depth >= settings.max_depth:
        node.stop = MAX_DEPTH


cdef Node* new_nodes(Pool pool, Py_ssize_t n, Py_ssize_t n_classes) except NULL nogil:
    cdef Node* nodes = <Node*>pool.take(n * (sizeof(Node) + n_classes * sizeof(double)))
    cdef Py_ssize_t i
    for i in range(n):
        nodes[i].distribution = <double*>(nodes + n) + i * n_classes
    return nodes


cdef Py_ssize_t list_by_level(Node* root, Buffer out) except -1 nogil:
    """Fill `out` with pointers to a tree's nodes, level by level, and return their number."""
    cdef Node** nodes = <Node**>out.reserve(sizeof(Node*))
    cdef Py_ssize_t b, i = 0, n = 1
    nodes[0] = root
    while i < n:
        nodes = <Node**>out.reserve((n + nodes[i].test.n_branches) * sizeof(Node*))
        for b in range(nodes[i].test.n_branches):
            nodes[n] = &nodes[i].children[b]
            n += 1
        i += 1
    return n


cdef void collapse(Node** nodes, Py_ssize_t n, ClassChooser class_chooser) noexcept nogil:
    """Undo every subtree that costs no less than its root would as a leaf."""
    cdef Node* node
    cdef Py_ssize_t i, b
    cdef double below
    for i in reversed(range(n)):
        node = nodes[i]
        node.loss = class_chooser.least_loss(node.distribution)
        if node.stop == NOT_A_LEAF:
            below = 0
            for b in range(node.test.n_branches):
                below += node.children[b].loss
            if below >= node.loss - EPSILON - weight_tolerance(node.weight):
                node.stop, node.test.n_branches = COLLAPSED, 0
            else:
                node.loss = below


cdef double place_threshold(Placement placement, double below, double above) noexcept nogil:
    """A threshold t with below <= t < above, however large or close those values are.

    For TRAINING the result is an upper limit, which `snap` then lowers to a training value.
    """
    cdef double middle = below / 2 + above / 2
    cdef char digits[32]
    if placement == NODE or not below <= middle < above:
        return below
    if placement == MIDPOINT:  # Fifteen digits make it 0.3815, not 0.38149999999999995.
        snprintf(digits, sizeof(digits), "%.15g", middle)
        return atof(digits) if below <= atof(digits) < above else middle
    # A training value that sits at the midpoint counts, even if rounding put it just above.
    cdef double limit = middle + (DELTA * above - DELTA * below)
    return limit if limit < above else middle


cdef dict flatten(
    Node* root, TrainingTable table, const Settings* settings, ClassChooser class_chooser
):
    """The arrays of a `Tree`. Their order depends on the tree alone, not on how it was grown."""
    cdef Buffer order = Buffer()
    cdef Py_ssize_t n = list_by_level(root, order), n_classes = table.n_classes
    if settings.collapse:
        collapse(<Node**>order.data, n, class_chooser)
        n = list_by_level(root, order)

    cdef double[:, ::1] distribution = np.empty((n, n_classes))
    cdef double[::1] threshold = np.full(n, NAN), gain = np.zeros(n), split_info = np.zeros(n)
    cdef int32_t[::1] attribute = np.full(n, -1, np.int32), label = np.empty(n, np.int32)
    cdef int32_t[::1] n_children = np.zeros(n, np.int32), n_cuts = np.zeros(n, np.int32)
    cdef int64_t[::1] subset_start = np.full(n, -1, np.int64)
    cdef int32_t[::1] unknown_branch = np.full(n, UNKNOWN, np.int32)
    cdef uint8_t[::1] stop = np.empty(n, np.uint8), had_unknowns = np.zeros(n, np.uint8)
    cdef Buffer subsets = Buffer()
    cdef Py_ssize_t i, b, size, n_labelled = 1, n_grouped = 0
    cdef Node* node
    with nogil:
        label[0] = class_chooser.label(root.distribution, -1)
        for i in range(n):
            node = (<Node**>order.data)[i]
            memcpy(&distribution[i, 0], node.distribution, n_classes * sizeof(double))
            stop[i] = node.stop
            if node.stop != NOT_A_LEAF:
                continue
            attribute[i], n_children[i] = node.test.attribute, node.test.n_branches
            gain[i], split_info[i], n_cuts[i] = node.gain, node.split_info, node.n_cuts
            unknown_branch[i], had_unknowns[i] = node.test.unknown_branch, node.had_unknowns
            for b in range(node.test.n_branches):
                if node.children[b].stop == EMPTY:
                    label[n_labelled] = label[i]
                else:
                    label[n_labelled] = class_chooser.label(node.children[b].distribution, -1)
                n_labelled += 1
            if node.test.kind == THRESHOLD:
                threshold[i] = place_threshold(
                    settings.threshold, node.test.threshold, node.value_above_cut
                )
            elif node.test.kind == SUBSET:
                size = table.attributes[attribute[i]].n_categories
                subset_start[i] = n_grouped
                n_grouped += size
                subsets.reserve(n_grouped * sizeof(int32_t))
                memcpy(
                    <int32_t*>subsets.data + subset_start[i],
                    node.test.branch_of_value,
                    size * sizeof(int32_t),
                )
        if settings.threshold == TRAINING:
            table.snap(&attribute[0], &threshold[0], n)
    return {
        "distribution": distribution.base,
        "label": label.base,
        "n_children": n_children.base,
        "attribute": attribute.base,
        "threshold": threshold.base,
        "subset_start": subset_start.base,
        "subset_branches": subsets.to_array(n_grouped, np.int32),
        "gain": gain.base,
        "split_info": split_info.base,
        "n_cuts": n_cuts.base,
        "stop": stop.base,
        "unknown_branch": unknown_branch.base,
        "had_unknowns": had_unknowns.base.view(bool),
    }
