# Tests that send an unknown value down one branch.
#
# The search sees such a value as a filler, which growth/unknowns.py has put in its place. What is
# left to do here is to note where the filler went.


cdef inline bint outweighs(const Node* node, int32_t branch, int32_t other) noexcept nogil:
    cdef const Node* children = node.split.children
    return children[branch].weight - children[other].weight > weight_tolerance(node.weight)


cdef void place_unknowns(Task* task, TrainingTable table) noexcept nogil:
    """Finish the test of a task's node, whose cases have been given their branches."""
    cdef Split* split = task.node.split
    cdef Test* test = &split.test
    cdef const IndexedColumn* attribute = &table.attributes[test.attribute]
    cdef Column column = table.view.columns[test.attribute]
    cdef Py_ssize_t i, row
    test.unknown_branch = outweighs(task.node, 1, 0)
    if test.kind != THRESHOLD:
        test.unknown_branch = place_absent_categories(task.node, attribute)
    if isnan(attribute.filler):
        return
    if test.kind == MULTIWAY:
        test.unknown_branch, split.had_unknowns = test.n_branches - 1, True
        return
    for i in range(task.n_cases):
        row = row_of(table.packing, task.cases[i].entry)
        if attribute.filler == (
            number_at(column, row) if test.kind == THRESHOLD else code_at(column, row)
        ):
            test.unknown_branch, split.had_unknowns = task.cases[i].branch, True
            break
    if test.kind == THRESHOLD and split.value_above_cut == attribute.filler:
        test.threshold = INFINITY  # Every known value takes the first branch, however large.


cdef int32_t place_absent_categories(Node* node, const IndexedColumn* attribute) noexcept nogil:
    """Give the largest branch the categories that could come to a node but did not. Return it."""
    cdef const Test* test = &node.split.test
    cdef int32_t* branch_of_value = <int32_t*>test.branch_of_value
    cdef int32_t value, branch, largest = UNKNOWN
    cdef int32_t n_values = attribute.n_categories - (not isnan(attribute.filler))
    cdef const Node* below = node
    cdef const Node* above = node.split.parent
    for value in range(n_values):
        branch = value if test.kind == MULTIWAY else branch_of_value[value]
        if branch != UNKNOWN and (largest == UNKNOWN or outweighs(node, branch, largest)):
            largest = branch
    # The nearest test above on the same column says which categories could come.
    while above != NULL and above.split.test.attribute != test.attribute:
        below, above = above, above.split.parent
    for value in range(n_values if test.kind == SUBSET else 0):
        if branch_of_value[value] == UNKNOWN and (
            above == NULL
            or above.split.test.branch_of_value[value] == below - above.split.children
        ):
            branch_of_value[value] = largest
    return largest
