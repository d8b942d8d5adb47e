# Dividing a task's cases and lists among the branches of its test.
#
# A test with many branches is applied by halving the run of siblings again and again. So one
# branch-free two-way filter serves every test, and cases with an unknown value are never copied
# to all branches at once.

cdef enum:  # The *side* to which a case goes. One with an unknown value has both bits.
    KEEP = 1  # It stays in this task.
    MOVE = 2  # It goes to a new task.

cdef enum:
    ENTRIES_PER_BATCH = 4
    ENTRIES_AHEAD = 128
    MIN_ENTRIES_TO_SHARE = 1 << 18

cdef struct Filter:
    uint32_t* kept
    uint32_t* moved
    Py_ssize_t n_kept
    Py_ssize_t n_moved
    # When a value's first entry goes to one side, the other side is owed the NEW_VALUE bit.
    uint32_t keep_owed
    uint32_t move_owed


cdef inline void filter_entries(
    Filter* f, const uint32_t* entries, int n, bint has_ties, const uint8_t* side_of_row, int shift
) noexcept nogil:
    """Send `n` entries to their sides. Loading all before storing any nearly doubles the speed."""
    cdef uint32_t entry[ENTRIES_PER_BATCH]
    cdef size_t side[ENTRIES_PER_BATCH]
    cdef int i
    for i in range(n):
        entry[i] = entries[i]
        side[i] = side_of_row[entry[i] >> shift]
    for i in range(n):
        f.kept[f.n_kept] = entry[i] | f.keep_owed
        f.moved[f.n_moved] = entry[i] | f.move_owed
        f.n_kept += side[i] & KEEP
        f.n_moved += side[i] >> 1
        if has_ties:
            f.keep_owed = (entry[i] | f.keep_owed) & (side[i] & KEEP ^ 1)
            f.move_owed = (entry[i] | f.move_owed) & (side[i] >> 1 ^ 1)


cdef inline void filter_list(
    SortedList source,
    bint has_ties,
    SortedList* kept,  # may be the source itself
    SortedList* moved,
    const uint8_t* side_of_row,
    int shift,
) noexcept nogil:
    cdef Filter f = Filter(kept.entries, moved.entries, 0, 0, 0, 0)
    cdef const uint32_t* entries = source.entries
    cdef const uint32_t* end = entries + source.length
    # Ties need more variables, so only a smaller batch fits in the registers.
    cdef int batch = ENTRIES_PER_BATCH // 2 if has_ties else ENTRIES_PER_BATCH
    while entries + batch <= end:
        prefetch(entries + ENTRIES_AHEAD)
        filter_entries(&f, entries, batch, has_ties, side_of_row, shift)
        entries += batch
    while entries < end:
        filter_entries(&f, entries, 1, has_ties, side_of_row, shift)
        entries += 1
    kept.length, moved.length = f.n_kept, f.n_moved


@cython.final
cdef class FilterLists(Loop):
    cdef const SortedList* source
    cdef SortedList* kept
    cdef SortedList* moved
    cdef const uint8_t* sides
    cdef int shift

    cdef void work(self, Py_ssize_t start, Py_ssize_t stop) noexcept nogil:
        cdef Py_ssize_t j
        for j in range(start, stop):
            if self.source[j].has_ties:  # A constant lets the compiler make a loop for each case.
                filter_list(
                    self.source[j], True, self.kept + j, self.moved + j, self.sides, self.shift
                )
            else:
                filter_list(
                    self.source[j], False, self.kept + j, self.moved + j, self.sides, self.shift
                )


@cython.final
cdef class Partitioner(MemoryOwner):
    """Divides tasks in two. `side_of_branch` starts one item early, with the UNKNOWN branch."""

    cdef TrainingTable table
    cdef uint8_t* side_of_row
    cdef uint8_t* side_of_branch
    cdef FilterLists lists
    cdef SortedList* borrowed

    def __init__(self, TrainingTable table, int n_threads):
        self.table = table
        self.side_of_row = <uint8_t*>self.allocate(table.n_rows)
        self.side_of_branch = <uint8_t*>self.allocate(table.max_branches + 1) + 1
        self.lists = FilterLists(n_threads)
        self.borrowed = <SortedList*>self.allocate(table.n_listed * sizeof(SortedList))
        self.lists.sides, self.lists.shift = self.side_of_row, table.packing.row_shift

    cdef int halve(self, Task** stack) except -1 nogil:
        """Replace the top task by one for each half of its waiting siblings, the smaller on top.

        The larger half stays where it is, so a chain of lopsided splits needs no more memory.
        """
        cdef Task* source = stack[0]
        cdef const Node* children = source.node.split.children
        cdef Siblings run = source.waiting
        cdef int32_t middle = (run.start + run.stop) // 2
        cdef Siblings larger = growing_siblings(children, run.start, middle)
        cdef Siblings smaller = growing_siblings(children, middle, run.stop)
        cdef Py_ssize_t b
        if larger.n_known < smaller.n_known:
            larger, smaller = smaller, larger
        self.side_of_branch[UNKNOWN] = KEEP | MOVE if smaller.n_known else KEEP
        for b in range(run.start, run.stop):
            self.side_of_branch[b] = (children[b].stop == NOT_A_LEAF) * (
                KEEP if larger.start <= b < larger.stop else MOVE
            )
        self.divide(stack, smaller.n_known + source.n_unknown if smaller.n_known else 0)
        if smaller.n_known:
            assign_siblings(stack[0].next, larger)
            assign_siblings(stack[0], smaller)
        else:
            pop(stack)
            assign_siblings(stack[0], larger)
        return 0

    cdef int divide(self, Task** stack, Py_ssize_t n_moved) except -1 nogil:
        """Divide the top task by `side_of_branch`, and leave the moved part on top of the kept."""
        cdef Task* kept = stack[0]
        cdef Task* moved = push(stack, task_like(self.table, kept, n_moved))
        # While one task has most of the rows, the other threads have little else to do.
        cdef bint dominant = self.table.n_listed > 1 and 2 * kept.n_cases > self.table.n_rows
        dominant &= kept.n_cases * self.table.n_listed > MIN_ENTRIES_TO_SHARE
        self.lists.source, self.lists.kept, self.lists.moved = kept.lists, kept.lists, moved.lists
        if kept.borrows_lists:
            memcpy(self.borrowed, kept.lists, self.table.n_listed * sizeof(SortedList))
            self.lists.source = self.borrowed
            give_own_lists(self.table, kept, kept.n_cases)
        self.filter_cases(kept, moved)
        return self.lists.run(self.table.n_listed, dominant)

    cdef void filter_cases(self, Task* kept, Task* moved) noexcept nogil:
        cdef const uint8_t* side_of_branch = self.side_of_branch
        cdef uint8_t* side_of_row = self.side_of_row
        cdef const Case* cases = kept.cases
        cdef Case* to_keep = kept.cases
        cdef Case* to_move = moved.cases
        cdef Case case
        cdef Py_ssize_t i, side
        cdef bint has_lists = self.table.n_listed
        cdef int shift = self.table.packing.row_shift
        for i in range(kept.n_cases):
            case = cases[i]
            side = side_of_branch[case.branch]
            if has_lists:
                side_of_row[case.entry >> shift] = side
            to_keep[0] = to_move[0] = case
            to_keep += side & KEEP
            to_move += side >> 1
        kept.n_cases, moved.n_cases = to_keep - kept.cases, to_move - moved.cases


cdef void assign_siblings(Task* task, Siblings run) noexcept nogil:
    """Give a task its run of siblings. If that is one node, the task moves down to it."""
    task.waiting = run
    if run.stop - run.start > 1:
        return
    task.parent = task.node
    task.node = &task.parent.split.children[run.start]
    task.waiting = Siblings(0, 0, 0)
    task.depth += 1
    if task.n_unknown:
        take_shares(task)


cdef void take_shares(Task* task) noexcept nogil:
    """A case with an unknown value keeps only the node's share of its weight, as a part."""
    cdef Py_ssize_t i, n_whole = count_whole(task)
    cdef Case* cases = task.cases
    cdef double[2] scale = [1, task.node.share]
    for i in range(n_whole, task.n_cases):
        cases[i].weight *= scale[cases[i].branch == UNKNOWN]
    for i in reversed(range(n_whole)):
        if cases[i].branch == UNKNOWN:
            n_whole -= 1
            cases[i], cases[n_whole] = cases[n_whole], cases[i]
            cases[n_whole].weight *= scale[1]
            cases[n_whole].entry |= IS_PART
    task.unit_weights, task.whole_weights, task.has_fractions = False, False, True
