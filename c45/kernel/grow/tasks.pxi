# A *task* holds the cases that wait to be grown: those of one node, or of a run of sibling nodes.
# Tasks are linked into a stack, which takes the place of recursion.

cdef struct Siblings:
    int32_t start  # The run has the children from branch `start` up to branch `stop`.
    int32_t stop
    Py_ssize_t n_known  # The number of cases that come to them by a known value.

cdef struct Task:
    Task* next
    Node* node
    const Node* parent
    Siblings waiting  # The children that are yet to grow. It is empty until `node` has its test.
    int depth
    bint unit_weights  # Every case weighs exactly 1.
    bint whole_weights  # Every case weighs a whole number.
    bint has_fractions  # Some of its cases are parts of rows.
    bint borrows_lists  # The root reads the table's sorted lists, until it is first divided.
    Py_ssize_t n_cases
    Py_ssize_t n_unknown  # The number of cases whose value is unknown at the node's test.
    Case* cases  # Those that are marked IS_PART come last.
    SortedList* lists  # There is one for each listed column.
    Py_ssize_t n_varying
    int32_t* varying  # The places of the counted columns that may still have several values.


cdef Task* new_task(TrainingTable table, Py_ssize_t n_cases) except NULL nogil:
    """A task and its arrays in one allocation, with room for `n_cases`.

    Each array has a spare item, because a filter writes every item before it knows if it stays.
    """
    cdef Py_ssize_t room = n_cases + 1
    cdef Task* task = <Task*>checked(malloc(
        sizeof(Task)
        + room * sizeof(Case)
        + table.n_listed * (sizeof(SortedList) + room * sizeof(uint32_t))
        + table.n_counted * sizeof(int32_t)
    ))
    memset(task, 0, sizeof(Task))
    task.cases = <Case*>(task + 1)
    task.lists = <SortedList*>(task.cases + room)
    task.varying = <int32_t*>(task.lists + table.n_listed)
    give_own_lists(table, task, n_cases)
    return task


cdef inline void give_own_lists(TrainingTable table, Task* task, Py_ssize_t n_cases) noexcept nogil:
    cdef Py_ssize_t j
    for j in range(table.n_listed):
        task.lists[j] = table.attributes[table.listed[j]].rows
        task.lists[j].entries = <uint32_t*>(task.varying + table.n_counted) + j * (n_cases + 1)
    task.borrows_lists = False


cdef Task* task_like(TrainingTable table, const Task* model, Py_ssize_t n_cases) except NULL nogil:
    """An empty task at the same node as `model`, with room for `n_cases`."""
    cdef Task* task = new_task(table, n_cases)
    task.node, task.parent, task.depth = model.node, model.parent, model.depth
    task.unit_weights, task.whole_weights = model.unit_weights, model.whole_weights
    task.has_fractions = model.has_fractions
    task.n_unknown, task.n_varying = model.n_unknown, model.n_varying
    memcpy(task.varying, model.varying, model.n_varying * sizeof(int32_t))
    return task


cdef inline Py_ssize_t count_whole(const Task* task) noexcept nogil:
    """The number of cases before the first that is marked IS_PART."""
    cdef Py_ssize_t half, low = 0, n = task.n_cases
    if task.whole_weights:
        return n
    while n > 1:
        half = n // 2
        low += half * (1 - (task.cases[low + half - 1].entry & IS_PART))
        n -= half
    return low + 1 - (task.cases[low].entry & IS_PART)


cdef void free_tasks(Task* task) noexcept nogil:
    cdef Task* following
    while task != NULL:
        following = task.next
        free(task)
        task = following


cdef Siblings growing_siblings(const Node* children, int32_t start, int32_t stop) noexcept nogil:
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


cdef inline Task* push(Task** stack, Task* task) noexcept nogil:
    task.next = stack[0]
    stack[0] = task
    return task


cdef inline void pop(Task** stack) noexcept nogil:
    cdef Task* task = stack[0]
    stack[0] = task.next
    free(task)


@cython.final
cdef class PendingTask:
    """A task in Python's hands, between two turns of work."""

    cdef Task* task

    @property
    def n_cases(self):
        return self.task.n_cases if self.task else 0

    def __dealloc__(self):
        free_tasks(self.task)
