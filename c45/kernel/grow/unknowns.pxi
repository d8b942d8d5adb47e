# Tests that send an unknown value down one branch.
#
# The search sees such a value as a filler, which growth/unknowns.py has put in its place. What is
# left to do here is to note where the filler went.


cdef inline bint outweighs(const Node* node, int32_t branch, int32_t other) noexcept nogil:
    cdef double excess = node.children[branch].weight - node.children[other].weight
    return excess > weight_tolerance(node.weight)


cdef void place_unknowns(
    Task* task, const IndexedColumn* attribute, const Column* columns
) noexcept nogil:
    """Finish the test of a task's node, whose cases have been given their branches."""
    cdef Node* node = task.node
    cdef Test* test = &node.test
    cdef Column column = columns[test.attribute]
    cdef Py_ssize_t i, row
    test.unknown_branch = outweighs(node, 1, 0)
    if test.kind != THRESHOLD:
        test.unknown_branch = place_absent_categories(node, attribute)
    if isnan(attribute.filler):
        return
    if test.kind == MULTIWAY:
        test.unknown_branch, node.had_unknowns = test.n_branches - 1, True
        return
    for i in range(task.n_cases):
        row = task.cases[i].row
        if attribute.filler == (
            number_at(column, row) if test.kind == THRESHOLD else code_at(column, row)
        ):
            test.unknown_branch, node.had_unknowns = task.cases[i].branch, True
            break
    if test.kind == THRESHOLD and node.value_above_cut == attribute.filler:
        test.threshold = INFINITY  # Every known value takes the first branch, however large.


cdef int32_t place_absent_categories(Node* node, const IndexedColumn* attribute) noexcept nogil:
    """Give the largest branch the categories that could come to a node but did not. Return it."""
    cdef int32_t* branch_of_value = <int32_t*>node.test.branch_of_value
    cdef int32_t value, branch, largest = UNKNOWN
    cdef int32_t n_values = attribute.n_categories - (not isnan(attribute.filler))
    cdef Node* below = node
    for value in range(n_values):
        branch = value if node.test.kind == MULTIWAY else branch_of_value[value]
        if branch != UNKNOWN and (largest == UNKNOWN or outweighs(node, branch, largest)):
            largest = branch
    # The nearest test above on the same column says which categories could come.
    while below.parent != NULL and below.parent.test.attribute != node.test.attribute:
        below = below.parent
    for value in range(n_values if node.test.kind == SUBSET else 0):
        if branch_of_value[value] == UNKNOWN and (
            below.parent == NULL
            or below.parent.test.branch_of_value[value] == below - below.parent.children
        ):
            branch_of_value[value] = largest
    return largest
