# From the grown nodes to the arrays of a `Tree`: collapsing, labels and thresholds.


cdef Py_ssize_t list_tests(Node* root, Buffer out) except -1 nogil:
    """Fill `out` with pointers to the nodes that have a test, level by level, and count them."""
    cdef Node** nodes = <Node**>out.reserve(sizeof(Node*))
    cdef const Split* split
    cdef Py_ssize_t b, i = 0, n = root.split != NULL
    nodes[0] = root
    while i < n:
        split = nodes[i].split
        nodes = <Node**>out.reserve((n + split.test.n_branches) * sizeof(Node*))
        for b in range(split.test.n_branches):
            nodes[n] = &split.children[b]
            n += split.children[b].split != NULL
        i += 1
    return n


cdef inline void load(ClassSums sums, const Node* node) noexcept nogil:
    cdef Py_ssize_t k
    sums.clear()
    for k in range(node.n_classes):
        sums.add(node.labels[k], node.distribution[k])


cdef inline double loss_as_leaf(
    const Node* node, ClassChooser class_chooser, ClassSums sums
) noexcept nogil:
    if class_chooser.costs is None:
        return node.weight - largest(node.distribution, node.n_classes)
    load(sums, node)
    return class_chooser.least_loss(sums.weights)


cdef void collapse(
    Node** tests, Py_ssize_t n, ClassChooser class_chooser, ClassSums sums
) noexcept nogil:
    """Undo every subtree that costs no less than its root would as a leaf."""
    cdef Node* node
    cdef const Node* child
    cdef Py_ssize_t i, b
    cdef double loss
    for i in reversed(range(n)):
        node, loss = tests[i], 0
        for b in range(node.split.test.n_branches):
            child = &node.split.children[b]
            loss += child.split.loss if child.split else loss_as_leaf(child, class_chooser, sums)
        node.split.loss = loss
        loss += EPSILON + weight_tolerance(node.weight)
        if loss >= loss_as_leaf(node, class_chooser, sums):
            node.stop, node.split = COLLAPSED, NULL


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
    cdef Buffer order = Buffer(), subsets = Buffer()
    cdef ClassSums sums = ClassSums(table.n_classes)
    cdef Py_ssize_t i, b, size, n = 1, at = 0, n_grouped = 0, n_tests = list_tests(root, order)
    if settings.collapse:
        collapse(<Node**>order.data, n_tests, class_chooser, sums)
        n_tests = list_tests(root, order)
    for i in range(n_tests):
        n += (<Node**>order.data)[i].split.test.n_branches

    cdef CountsWriter counts = CountsWriter(n)
    cdef double[::1] threshold = np.full(n, NAN), gain = np.zeros(n), split_info = np.zeros(n)
    cdef int32_t[::1] attribute = np.full(n, -1, np.int32), label = np.empty(n, np.int32)
    cdef int32_t[::1] n_children = np.zeros(n, np.int32), n_cuts = np.zeros(n, np.int32)
    cdef int64_t[::1] subset_start = np.full(n, -1, np.int64)
    cdef int32_t[::1] unknown_branch = np.full(n, UNKNOWN, np.int32)
    cdef uint8_t[::1] stop = np.empty(n, np.uint8), had_unknowns = np.zeros(n, np.uint8)
    cdef const Split* split
    with nogil:
        load(sums, root)
        label[0], stop[0], n = class_chooser.label(sums.weights, -1), root.stop, 1
        counts.append(sums)
        for i in range(n_tests):
            split = (<Node**>order.data)[i].split
            while stop[at] != NOT_A_LEAF:
                at += 1
            attribute[at], n_children[at] = split.test.attribute, split.test.n_branches
            gain[at], split_info[at], n_cuts[at] = split.gain, split.split_info, split.n_cuts
            unknown_branch[at], had_unknowns[at] = split.test.unknown_branch, split.had_unknowns
            for b in range(split.test.n_branches):
                load(sums, &split.children[b])
                counts.append(sums)
                label[n] = class_chooser.label(sums.weights, -1) if sums.n_labels else label[at]
                stop[n] = split.children[b].stop
                n += 1
            if split.test.kind == THRESHOLD:
                threshold[at] = place_threshold(
                    settings.threshold, split.test.threshold, split.value_above_cut
                )
            elif split.test.kind == SUBSET:
                size = table.attributes[attribute[at]].n_categories
                subset_start[at] = n_grouped
                n_grouped += size
                subsets.reserve(n_grouped * sizeof(int32_t))
                memcpy(
                    <int32_t*>subsets.data + subset_start[at],
                    split.test.branch_of_value,
                    size * sizeof(int32_t),
                )
            at += 1
        if settings.threshold == TRAINING:
            table.snap(&attribute[0], &threshold[0], n)
    return {
        "counts": counts.arrays(),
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
