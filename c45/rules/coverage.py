"""Which rows meet which conditions."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from c45.rules import _cover
from c45.rules.spans import Spans
from c45.schema import Columns
from c45.tree import Indices, Mask

Body = tuple[int, ...]  # A rule's conditions, as positions in a list of them.
RowSets = NDArray[np.uint64]  # By set, a bit for each row.

_MOST_BITS_AT_ONCE = 1 << 28
_FEWEST_SETS_AT_ONCE = 2048  # Every batch takes a pass over the table.
_MOST_EDGES_TO_COMPARE = 32  # with every row. With more edges or few rows, sorting is quicker.


class Batch(NamedTuple):
    """Consecutive rules whose conditions fit in memory as sets of rows."""

    first: int
    starts: Indices  # of each rule's run in `items`, and then the end
    items: Indices  # positions in `used` and `meeting`
    used: Indices  # positions in the list of all conditions
    meeting: RowSets


class Coverage:
    """Some rows, ready to be tested against the conditions that some spans stand for."""

    def __init__(self, spans: list[Spans], columns: Columns) -> None:
        self.n_rows = len(columns[0])
        self.everyone = row_sets([np.ones(self.n_rows, bool)], 1, self.n_rows)[0]
        self._markers = [self._marker(columns[s.column], s) for s in spans]
        self._n_conditions = 1 + max((s.ends[:, 2].max(initial=0) for s in spans), default=0)

    def _marker(self, column: NDArray[Any], spans: Spans) -> Callable[[Indices, RowSets], None]:
        """What fills the empty sets of some of a column's conditions."""
        values, (_, least_known, edges, ends) = np.asarray(column, float), spans
        if len(edges) > min(_MOST_EDGES_TO_COMPARE, self.n_rows // 256):
            order, below = _cover.sort_between(values, least_known, edges)
            return partial(_cover.flip_spans, order, below, ends)
        masks = chain([values >= least_known], (values > edge for edge in edges))
        above = np.vstack([self.everyone, row_sets(masks, len(edges) + 1, self.n_rows)])
        return partial(_cover.flip_ends, above, ends)

    def batches(self, bodies: Sequence[Body]) -> Iterator[Batch]:
        most = max(_MOST_BITS_AT_ONCE // max(self.n_rows, 1), _FEWEST_SETS_AT_ONCE)
        pending = [(0, len(bodies))]
        while pending:
            first, stop = pending.pop()
            flat = np.fromiter(chain.from_iterable(bodies[first:stop]), np.int64)
            uses = np.bincount(flat, minlength=self._n_conditions)
            used = np.flatnonzero(uses)
            if len(used) > most and stop - first > 1:
                middle = (first + stop) // 2
                pending += [(middle, stop), (first, middle)]
                continue
            places = np.full(len(uses), -1, np.int64)
            places[used] = np.arange(len(used))
            # Not `zeros`, whose memory would be fetched once to read it and again to write it.
            meeting = np.full((len(used), len(self.everyone)), 0, np.uint64)
            for mark in self._markers:
                mark(places, meeting)
            starts = starts_of(list(map(len, bodies[first:stop])))
            yield Batch(first, starts, places[flat], used, meeting)

    def covers(self, bodies: Sequence[Body]) -> Iterator[Indices]:
        """For each rule, the rows that meet all of its conditions."""
        for _, starts, items, _, meeting in self.batches(bodies):
            sieve = _cover.Sieve(meeting, self.everyone, starts, items)
            yield from map(sieve.rows, range(len(starts) - 1))

    def first_met(self, bodies: Sequence[Body]) -> Indices:
        """For each row, the position of the first rule that it meets, or -1."""
        fired, waiting = np.full(self.n_rows, -1), self.everyone.copy()
        for first, starts, items, _, meeting in self.batches(bodies):
            _cover.Sieve(meeting, waiting, starts, items).fire(first, waiting, fired)
        return fired


def row_sets(masks: Iterable[Mask], n_sets: int, n_rows: int) -> RowSets:
    sets = np.zeros((n_sets, -(-n_rows // 64)), "<u8")
    for octets, mask in zip(sets.view(np.uint8), masks, strict=True):
        octets[: -(-n_rows // 8)] = np.packbits(mask, bitorder="little")
    return sets


def starts_of(lengths: Sequence[int] | Indices) -> Indices:
    """Where each run starts in a flat array, and then where the last one ends."""
    return np.append(np.int64(0), np.cumsum(lengths, dtype=np.int64))
