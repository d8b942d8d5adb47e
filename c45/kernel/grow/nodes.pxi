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

cdef struct Node:  # Most nodes are leaves, so what only a test needs is kept apart.
    Split* split  # NULL in a leaf
    const double* distribution  # The weights of the classes that it has,
    const int32_t* labels  # and those classes, in rising order.
    double* whole_sums  # What it has inherited, until it grows. See split/counting.pxi.
    double weight
    double share  # The part that it gets of each case whose value is unknown at its parent.
    int32_t n_known  # The number of cases that came to it by a known value.
    uint16_t n_classes
    uint8_t stop

cdef struct Split:
    Test test  # While growing, its threshold is the value just below the cut.
    double value_above_cut
    Node* children
    const Node* parent  # Of its own node.
    double loss  # The least loss of its subtree. Only `collapse` uses it.
    double gain
    double split_info
    int32_t n_cuts
    bint had_unknowns  # Whether its test met unknown values, and learned a branch for them.


cdef inline int give_classes(
    Node* node, const double* weights, const int32_t* labels, Py_ssize_t n, Pool pool
) except -1 nogil:
    """Keep those of `n` classes that have a weight."""
    cdef Py_ssize_t k, n_present = 0
    for k in range(n):
        n_present += weights[k] > 0
    cdef double* distribution = <double*>pool.take(n_present * (sizeof(double) + sizeof(int32_t)))
    cdef int32_t* own_labels = <int32_t*>(distribution + n_present)
    node.distribution, node.labels, node.n_classes = distribution, own_labels, n_present
    for k in range(n):
        if weights[k] > 0:
            distribution[0], own_labels[0] = weights[k], labels[k]
            distribution += 1
            own_labels += 1
    return 0


cdef inline void weigh_and_stop(Node* node, const Settings* settings, int depth) noexcept nogil:
    """Sum up a new node's distribution, and stop it if that alone makes it a leaf."""
    cdef double weight = total(node.distribution, node.n_classes)
    cdef double tolerance = weight_tolerance(weight)
    node.split, node.whole_sums, node.weight, node.stop = NULL, NULL, weight, NOT_A_LEAF
    if weight == 0:
        node.stop = EMPTY
    elif weight - largest(node.distribution, node.n_classes) <= tolerance:
        node.stop = ONE_CLASS
    elif weight < max(2 * settings.min_cases, settings.min_samples_split) - tolerance:
        node.stop = TOO_FEW_CASES
    elif depth >= settings.max_depth:
        node.stop = MAX_DEPTH
