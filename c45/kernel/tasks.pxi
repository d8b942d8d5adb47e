# The cases that wait to be grown, and how they divide.
#
# A task holds the cases of one node, or of a run of sibling nodes. A test with many branches is
# applied by halving that run again and again, so one branch-free two-way filter serves every
# test, and cases with an unknown value are never copied to all branches at once.

cdef enum:  # Where a case goes. One with an unknown value goes both ways.
    KEEP = 1
    MOVE = 2

cdef struct Siblings:
    int32_t start  # branch numbers
    int32_t stop
    Py_ssize_t n_known

cdef struct Task:
    Task* next
    Node* node
    Siblings waiting  # empty until `node` has its test, then the children that are yet to grow
    int depth
    bint unit_weights
    bint owns_entries  # The root only borrows the table's.
    Py_ssize_t n_cases
    Py_ssize_t n_unknown  # at the node's test
    Case* cases
    SortedList* lists  # one per listed column
    Py_ssize_t n_varying
    int32_t* varying  # the places of the counted columns not yet found constant


cdef Task* new_task(
    TrainingTable table, Py_ssize_t n_cases, bint owns_entries
) except NULL nogil:
    """One block with room for `n_cases`. Each array has a spare item for the filter to write."""
    cdef Py_ssize_t j, room = n_cases + 1
    cdef Task* task = <Task*>checked(malloc(
        sizeof(Task)
        + room * sizeof(Case)
        + table.n_listed * (sizeof(SortedList) + owns_entries * room * sizeof(uint32_t))
        + table.n_counted * sizeof(int32_t)
    ))
    memset(task, 0, sizeof(Task))
    task.owns_entries = owns_entries
    task.cases = <Case*>(task + 1)
    task.lists = <SortedList*>(task.cases + room)
    task.varying = <int32_t*>(task.lists + table.n_listed)
    for j in range(table.n_listed):
        task.lists[j] = table.attributes[table.listed[j]].rows
        if owns_entries:
            task.lists[j].entries = <uint32_t*>(task.varying + table.n_counted) + j * room
    return task


cdef Task* task_like(TrainingTable table, const Task* model, Py_ssize_t n_cases) except NULL nogil:
    cdef Task* task = new_task(table, n_cases, True)
    task.node, task.depth, task.unit_weights = model.node, model.depth, model.unit_weights
    task.n_unknown, task.n_varying = model.n_unknown, model.n_varying
    memcpy(task.varying, model.varying, model.n_varying * sizeof(int32_t))
    return task


cdef void free_tasks(Task* task) noexcept nogil:
    cdef Task* following
    while task != NULL:
        following = task.next
        free(task)
        task = following


cdef Siblings open_siblings(const Node* children, int32_t start, int32_t stop) noexcept nogil:
    """The shortest run that holds all the children from `start` to `stop` that are not leaves."""
    cdef Siblings run = Siblings(start, start, 0)
    cdef int32_t b
    for b in range(start, stop):
        if children[b].stop == NOT_A_LEAF:
            if run.n_known == 0:
                run.start = b
            run.stop = b + 1
            run.n_known += children[b].n_known
    return run


cdef inline void filter_list(
    SortedList source,
    bint has_ties,
    SortedList* kept,
    SortedList* moved,
    const uint8_t* side_of_row,
    int row_shift,
) noexcept nogil:
    """Divide a list and keep its order. `kept` may be the source itself."""
    cdef uint32_t* to_keep = kept.entries
    cdef uint32_t* to_move = moved.entries
    cdef size_t entry, side, owed = 0  # the sides that have not had the current value yet
    cdef Py_ssize_t i
    for i in range(source.length):
        entry = source.entries[i]
        side = side_of_row[entry >> row_shift]
        if has_ties:
            owed |= (entry & NEW_VALUE) * (KEEP | MOVE)
        to_keep[0] = entry | owed & KEEP
        to_move[0] = entry | owed >> 1
        to_keep += side & KEEP
        to_move += side >> 1
        owed &= ~side
    kept.length, moved.length = to_keep - kept.entries, to_move - moved.entries


@cython.final
cdef class Divider(Owner):
    cdef TrainingTable table
    cdef uint8_t* side_of_row
    cdef uint8_t* side_of_branch

    def __init__(self, TrainingTable table):
        self.table = table
        self.side_of_row = <uint8_t*>self.allocate(table.n_rows)
        self.side_of_branch = <uint8_t*>self.allocate(table.max_branches + 1) + 1

    cdef int halve(self, Task** stack) except -1 nogil:
        """Replace the top task by one for each half of its waiting siblings, the smaller on top.

        The larger half stays where it is, so a chain of lopsided splits needs no more memory.
        """
        cdef Task* source = stack[0]
        cdef Siblings run = source.waiting
        cdef int32_t middle = (run.start + run.stop) // 2
        cdef Siblings larger = open_siblings(source.node.children, run.start, middle)
        cdef Siblings smaller = open_siblings(source.node.children, middle, run.stop)
        cdef Py_ssize_t b, n_shared = source.n_unknown
        if larger.n_known < smaller.n_known:
            larger, smaller = smaller, larger
        self.side_of_branch[UNKNOWN] = KEEP | MOVE if smaller.n_known else KEEP
        for b in range(run.start, run.stop):
            self.side_of_branch[b] = (source.node.children[b].stop == NOT_A_LEAF) * (
                KEEP if larger.start <= b < larger.stop else MOVE
            )
        self.divide(
            stack, larger.n_known + n_shared, smaller.n_known + n_shared if smaller.n_known else 0
        )
        if smaller.n_known:
            arrive(stack[0].next, larger)
            arrive(stack[0], smaller)
        else:
            pop(stack)
            arrive(stack[0], larger)
        return 0

    cdef int divide(self, Task** stack, Py_ssize_t n_kept, Py_ssize_t n_moved) except -1 nogil:
        """Divide the top task by `side_of_branch`, and leave the moved part on top of the kept."""
        cdef Task* source = stack[0]
        cdef Task* kept = source
        cdef Task* moved
        if not source.owns_entries:
            kept = push(stack, task_like(self.table, source, n_kept))
        moved = push(stack, task_like(self.table, source, n_moved))
        self.filter_cases(source, kept, moved)
        self.filter_lists(source, kept, moved)
        if kept != source:
            pop(&kept.next)
        return 0

    cdef void filter_lists(self, const Task* source, Task* kept, Task* moved) noexcept nogil:
        cdef const uint8_t* sides = self.side_of_row
        cdef int shift = self.table.packing.row_shift
        cdef Py_ssize_t j
        for j in range(self.table.n_listed):
            if source.lists[j].has_ties:  # As a constant, this leaves a leaner loop for the rest.
                filter_list(source.lists[j], True, &kept.lists[j], &moved.lists[j], sides, shift)
            else:
                filter_list(source.lists[j], False, &kept.lists[j], &moved.lists[j], sides, shift)

    cdef void filter_cases(self, const Task* source, Task* kept, Task* moved) noexcept nogil:
        cdef const uint8_t* side_of_branch = self.side_of_branch
        cdef uint8_t* side_of_row = self.side_of_row
        cdef const Case* cases = source.cases
        cdef Case* to_keep = kept.cases
        cdef Case* to_move = moved.cases
        cdef Case case
        cdef Py_ssize_t i, side
        for i in range(source.n_cases):
            case = cases[i]
            side = side_of_branch[case.branch]
            side_of_row[case.row] = side
            to_keep[0] = to_move[0] = case
            to_keep += side & KEEP
            to_move += side >> 1
        kept.n_cases, moved.n_cases = to_keep - kept.cases, to_move - moved.cases


cdef inline Task* push(Task** stack, Task* task) noexcept nogil:
    task.next = stack[0]
    stack[0] = task
    return task


cdef inline void pop(Task** stack) noexcept nogil:
    cdef Task* task = stack[0]
    stack[0] = task.next
    free(task)


cdef void arrive(Task* task, Siblings run) noexcept nogil:
    """Give a task its run of siblings. If that is one node, the task moves down to it."""
    cdef Py_ssize_t i
    cdef double scale[2]
    task.waiting = run
    if run.stop - run.start > 1:
        return
    task.node = &task.node.children[run.start]
    task.waiting = Siblings(0, 0, 0)
    task.depth += 1
    if task.n_unknown:
        task.unit_weights = False
        scale[0], scale[1] = 1, task.node.share
        for i in range(task.n_cases):
            task.cases[i].weight *= scale[task.cases[i].branch == UNKNOWN]


@cython.final
cdef class Pending:
    """A task in Python's hands, between two turns of work."""

    cdef Task* task

    def __dealloc__(self):
        free_tasks(self.task)
