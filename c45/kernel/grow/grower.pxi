# Growing a tree: the entry points that Python calls.
#
# `start` makes the root's task. `advance` repeats two steps: `expand` gives a node its test and
# its children, and the partitioner divides the node's cases among them. `finish` makes the arrays.

cdef enum:
    CELLS_PER_TURN = 1 << 20  # A few milliseconds, after which Python can stop or share the work.
    CELLS_PER_SHARED_TURN = 1 << 17  # Until a turn ends, other threads cannot take its tasks.
    MOST_EXACT_WEIGHT = 1 << 22  # Any number of rows with such whole weights adds up exactly.


@cython.final
cdef class Grower:
    """Grows nodes on one thread. It owns their memory, so it must outlive `finish`."""

    cdef TrainingTable table
    cdef TestChooser chooser
    cdef Partitioner partitioner
    cdef Pool pool
    cdef Node* root
    cdef Py_ssize_t cells_per_turn

    def __init__(self, TrainingTable table, settings, critical_values, int n_threads):
        self.table = table
        self.chooser = TestChooser(table, settings, critical_values, settings["own_score"])
        self.partitioner = Partitioner(table, n_threads)
        self.pool = Pool()
        self.cells_per_turn = CELLS_PER_TURN if n_threads == 1 else CELLS_PER_SHARED_TURN

    def start(self, const double[::1] weights):
        """Make the root from the rows of positive weight (all of weight 1 if None)."""
        cdef TrainingTable table = self.table
        cdef PendingTask pending = PendingTask()
        cdef Task* task = push(&pending.task, new_task(table, table.n_rows))
        cdef Py_ssize_t i, n_kept = table.n_rows
        cdef const int32_t[::1] all_labels = np.arange(table.n_classes, dtype=np.int32)
        cdef const double[::1] totals = np.bincount(
            table.labels.base, None if weights is None else weights.base, table.n_classes
        ).astype(float)
        cdef Case* cases = task.cases
        cdef Packing packing = table.packing
        cdef bint are_unit = True, are_whole = True
        for i in range(table.n_counted):
            task.varying[i] = i
        for i in range(table.n_listed):
            task.lists[i] = table.attributes[table.listed[i]].rows
        for i in range(table.n_rows):
            cases[i] = Case(entry_of(packing, i), True, 1)
        for i in range(0 if weights is None else table.n_rows):
            cases[i].branch, cases[i].weight = weights[i] > 0, weights[i]
            are_unit &= (weights[i] == 1) | (weights[i] == 0)
            are_whole &= <int32_t>min(weights[i], MOST_EXACT_WEIGHT) == weights[i]
            n_kept -= weights[i] == 0
        for i in range(0 if are_whole else table.n_rows):
            cases[i].entry |= IS_PART
        task.n_cases, task.n_varying, task.borrows_lists = table.n_rows, table.n_counted, True
        task.unit_weights, task.whole_weights = are_unit, are_whole
        self.root = task.node = <Node*>self.pool.take(sizeof(Node))
        give_classes(self.root, &totals[0], &all_labels[0], table.n_classes, self.pool)
        weigh_and_stop(self.root, &self.chooser.settings, 0)
        # The root needs its own copy of the sorted lists if rows are left out, or if `min_gap` is
        # going to rewrite them. To filter the rows, each case got branch 1 to stay or 0 to go.
        if n_kept < table.n_rows or self.chooser.settings.min_gap > 0:
            self.partitioner.side_of_branch[0], self.partitioner.side_of_branch[1] = 0, KEEP
            with nogil:
                self.partitioner.divide(&pending.task, 0)
                pop(&pending.task)
        return pending

    def advance(self, PendingTask pending):
        """Grow a task for a few milliseconds. Returns the unfinished tasks, the smallest last."""
        cdef Py_ssize_t cells = 0
        cdef Task** stack = &pending.task
        cdef PendingTask part
        with nogil:
            while stack[0] != NULL and cells < self.cells_per_turn:
                cells += (stack[0].n_cases + 16) * self.table.n_attributes
                if stack[0].waiting.n_known or self.expand(stack[0]):
                    self.partitioner.halve(stack)
                else:
                    pop(stack)
        parts = []
        while stack[0] != NULL:
            part = PendingTask()
            part.task, stack[0] = stack[0], stack[0].next
            part.task.next = NULL
            parts.append(part)
        return parts[::-1]

    def cancel(self):
        """From another thread, make `advance` give up soon."""
        self.chooser.tallier.interrupts.cancelled = True

    def finish(self, ClassChooser class_chooser):
        """The arrays of the tree that this grower started."""
        return flatten(self.root, self.table, &self.chooser.settings, class_chooser)

    def score(self, PendingTask pending):
        """Every attribute's `Score` at a task's node, with its best test and that test's table."""
        cdef TestChooser chooser = self.chooser
        cdef Task* task = pending.task
        cdef Py_ssize_t freedom, n = task.node.n_classes
        cdef int32_t j
        cdef const double* table
        cdef double threshold, base = 0
        chooser.cuts.exhaustive = True
        chooser.choose(task)
        if chooser.tallier.measure == OWN:  # Put its gains back on the function's own scale.
            base = -chooser.tallier.impurity_before(task.node.distribution) / task.node.weight
        labels = [task.node.labels[k] for k in range(n)]
        scores = [<object>chooser.scores[j] for j in range(self.table.n_attributes)]
        for j, score in enumerate(scores):
            if isnan(chooser.scores[j].gain):
                continue
            score["score"] = base + chooser.merit(&chooser.scores[j])
            chooser.apply(task, j)
            table = chooser.outcome.table
            score["table"] = np.zeros((chooser.test.n_branches, self.table.n_classes))
            score["table"][:, labels] = <double[:chooser.test.n_branches, :n]>table
            score["chi_square"] = chi_square(table, chooser.test.n_branches, n, &freedom)
            score["freedom"] = freedom
            if chooser.test.kind == THRESHOLD:
                threshold = place_threshold(
                    chooser.settings.threshold,
                    chooser.test.threshold,
                    chooser.value_at(task, j, chooser.scores[j].above),
                )
                if chooser.settings.threshold == TRAINING:
                    self.table.snap(&j, &threshold, 1)
                score["threshold"] = threshold
            elif chooser.test.kind == SUBSET:
                score["branch_of_value"] = np.array(
                    <int32_t[:self.table.attributes[j].n_categories]>chooser.branch_of_value
                )
        return scores

    cdef int expand(self, Task* task) except -1 nogil:
        """Give a task's node a test and children. Returns whether any child has to grow."""
        cdef Node* node = task.node
        cdef const Settings* settings = &self.chooser.settings
        # Without this, the parts of rows with unknown values could be divided almost without end.
        if node.stop == NOT_A_LEAF and task.has_fractions and node.weight < 1 - DELTA:
            node.stop = FRAGMENTS
        if node.stop != NOT_A_LEAF:
            return False
        cdef int32_t attribute = self.chooser.choose(task)
        if attribute < 0:
            node.stop = NO_TEST
            return False
        cdef Score score = self.chooser.scores[attribute]
        if (
            node.weight / settings.training_weight * max(score.gain + score.threshold_cost, 0)
            < settings.min_impurity_decrease - DELTA
        ):
            node.stop = SMALL_DECREASE
            return False
        if settings.min_gain > 0 and self.chooser.merit(&score) < settings.min_gain - DELTA:
            node.stop = SMALL_GAIN
            return False

        self.chooser.apply(task, attribute)
        cdef Split* split = <Split*>self.pool.take(sizeof(Split))
        split[0] = Split(
            self.chooser.test, NAN, NULL, task.parent, 0,
            score.gain, score.split_info, score.n_cuts, False,
        )
        cdef size_t size = self.table.attributes[attribute].n_categories * sizeof(int32_t)
        if split.test.kind == THRESHOLD:
            split.value_above_cut = self.chooser.value_at(task, attribute, score.above)
        elif split.test.kind == SUBSET:
            split.test.branch_of_value = <int32_t*>memcpy(
                self.pool.take(size), split.test.branch_of_value, size
            )
        node.split = split
        self.add_children(node, task.depth + 1)
        if settings.branch_on_unknowns:
            place_unknowns(task, self.table)
        task.n_unknown = self.chooser.outcome.counts[UNKNOWN]
        self.chooser.tallier.counter.bequeath(task)
        task.waiting = growing_siblings(split.children, 0, split.test.n_branches)
        memset(self.partitioner.side_of_branch, 0, split.test.n_branches)
        return task.waiting.n_known > 0

    cdef int add_children(self, Node* node, int depth) except -1 nogil:
        cdef Py_ssize_t b, n = node.n_classes, n_branches = node.split.test.n_branches
        cdef double* outcome = self.chooser.outcome.table
        cdef double known = total(outcome, n_branches * n)
        cdef Node* child
        node.split.children = <Node*>self.pool.take(n_branches * sizeof(Node))
        for b in range(n_branches):
            child = &node.split.children[b]
            child.n_known = self.chooser.outcome.counts[b]
            child.share = total(outcome + b * n, n) / known
            add(outcome + b * n, outcome + UNKNOWN * n, child.share, n)
            give_classes(child, outcome + b * n, node.labels, n, self.pool)
            weigh_and_stop(child, &self.chooser.settings, depth)
        return 0
