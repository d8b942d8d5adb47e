# What a rule covers, and what each of its conditions keeps out.

cdef enum:
    AT_ONCE = 4  # words


cdef struct Word:
    uint64_t rows
    int32_t at
    int32_t failed  # the one condition that these rows fail, counted from 1, or 0 for none


cdef struct Level:
    # A run of words. Those of the rows that fail no condition come last, from `covered` on.
    Py_ssize_t start, covered, stop
    int64_t condition  # the one that made this level from the one before


cdef inline Word* sift(
    const Word* word, const Word* stop, const uint64_t* meets, int32_t failing, Word* kept
) noexcept nogil:
    """Keep the rows that meet a condition or, given its number as `failing`, those that do not."""
    cdef Word[AT_ONCE] read
    cdef int i
    while word + AT_ONCE <= stop:
        # Reads come first, because each may have to wait for the places of earlier writes.
        for i in range(AT_ONCE):
            read[i] = tested(word[i], meets, failing)
        for i in range(AT_ONCE):
            kept[0] = read[i]
            kept += read[i].rows != 0
        word += AT_ONCE
    while word < stop:
        kept[0] = tested(word[0], meets, failing)
        kept += kept.rows != 0
        word += 1
    return kept


cdef inline Word tested(Word word, const uint64_t* meets, int32_t failing) noexcept nogil:
    if failing:
        return Word(word.rows & ~meets[word.at], word.at, failing)
    word.rows &= meets[word.at]
    return word


@cython.final
cdef class Sieve:
    """Passes the rows through the conditions of one rule after another, and drops empty words.

    Level d has the rows left by a rule's first d conditions. Neighbouring rules start alike, and
    each works out only the levels that it does not share with the one before.
    """

    cdef const uint64_t[:, ::1] meeting  # by condition, the rows that meet it
    cdef const int64_t[::1] starts, conditions
    cdef uint8_t[::1] word_memory, level_memory
    cdef Word* words
    cdef Level* levels
    cdef Py_ssize_t depth

    def __init__(self, meeting, const uint64_t[::1] rows, starts, conditions):
        cdef Py_ssize_t at
        self.meeting, self.starts, self.conditions = meeting, starts, conditions
        self.level_memory = np.empty((np.diff(starts).max(initial=0) + 1) * sizeof(Level), np.uint8)
        self.levels = <Level*>&self.level_memory[0]
        self.levels[0] = Level(0, 0, rows.shape[0], -1)
        self.word_memory = np.empty(0, np.uint8)
        self.make_room(rows.shape[0])
        for at in range(rows.shape[0]):
            self.words[at] = Word(rows[at], at, 0)

    cdef int make_room(self, size_t n_words) except -1 nogil:
        if n_words * sizeof(Word) > <size_t>self.word_memory.shape[0]:
            with gil:
                more = np.empty(16 * n_words * sizeof(Word), np.uint8)
                self.word_memory = np.append(self.word_memory, more)
                self.words = <Word*>&self.word_memory[0]
        return 0

    cdef Level* pass_through(self, Py_ssize_t rule, bint near=False) except NULL nogil:
        """The rows that meet all of its conditions and, if `near`, those that fail just one.

        A sieve must be used with only one value of `near`, because rules share its levels.
        """
        cdef Py_ssize_t d = 0, start = self.starts[rule], length = self.starts[rule + 1] - start
        cdef const uint64_t* meets
        cdef Level last
        cdef Word* words
        cdef Word* covered
        cdef Word* stop
        while d < min(self.depth, length):
            if self.conditions[start + d] != self.levels[d + 1].condition:
                break
            d += 1
        for d in range(d, length):
            last, meets = self.levels[d], &self.meeting[self.conditions[start + d], 0]
            self.make_room(last.stop + 2 * (last.stop - last.start))
            words = self.words
            covered = sift(words + last.start, words + last.covered, meets, 0, words + last.stop)
            if near:
                covered = sift(words + last.covered, words + last.stop, meets, d + 1, covered)
            stop = sift(words + last.covered, words + last.stop, meets, 0, covered)
            self.levels[d + 1] = Level(
                last.stop, covered - words, stop - words, self.conditions[start + d]
            )
        self.depth = length
        return &self.levels[length]

    def rows(self, Py_ssize_t rule):
        """The positions of the rows that a rule covers."""
        cdef Py_ssize_t i, n = 0
        cdef Level* level
        cdef Word word
        cdef int32_t[::1] rows
        with nogil:
            level = self.pass_through(rule)
            for i in range(level.covered, level.stop):
                n += count_bits(self.words[i].rows)
        rows = result = np.empty(n, np.int32)
        with nogil:
            n = 0
            for i in range(level.covered, level.stop):
                word = self.words[i]
                while word.rows:
                    rows[n] = take_row(&word.rows, word.at)
                    n += 1
        return result

    def fire(self, Py_ssize_t first, uint64_t[::1] waiting, Py_ssize_t[::1] fired):
        """Give each waiting row the first rule that covers it. Rules are numbered from `first`."""
        cdef Py_ssize_t rule, i
        cdef Level* level
        cdef Word word
        with nogil:
            for rule in range(self.starts.shape[0] - 1):
                level = self.pass_through(rule)
                for i in range(level.covered, level.stop):
                    word = self.words[i]
                    word.rows &= waiting[word.at]
                    waiting[word.at] ^= word.rows
                    while word.rows:
                        fired[take_row(&word.rows, word.at)] = first + rule

    def tabulate(
        self,
        const uint64_t[:, ::1] classes,  # by class, its rows
        const double[::1] weights,       # or None
        const int32_t[::1] labels,
        double[:, ::1] covered,          # out, by rule: the right and wrong cases that it covers
        double[:, ::1] excluded,         # out, like `conditions`: those that fail only this one
    ):
        """Add up the 2x2 table of each condition."""
        cdef Py_ssize_t rule, i, start
        cdef const double* weight = NULL
        cdef const uint64_t* right
        cdef double* cells
        cdef Level* level
        cdef Word word
        if weights is not None:
            weight = &weights[0]
        with nogil:
            for rule in range(labels.shape[0]):
                start, right = self.starts[rule], &classes[labels[rule], 0]
                level = self.pass_through(rule, True)
                for i in range(level.start, level.stop):
                    word, cells = self.words[i], &covered[rule, 0]
                    if word.failed:
                        cells = &excluded[start + word.failed - 1, 0]
                    cells[0] += weigh(word.rows & right[word.at], weight, word.at)
                    cells[1] += weigh(word.rows & ~right[word.at], weight, word.at)
