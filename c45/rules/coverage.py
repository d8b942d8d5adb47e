"""Which rows meet which conditions. An unknown value meets none."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from c45.rules import _cover
from c45.schema import Columns, Schema
from c45.tree import Condition, Indices, Mask

Body = tuple[int, ...]  # A rule's conditions, as positions in a list of them.

_MOST_BITS_AT_ONCE = 1 << 30


class Batch(NamedTuple):
    """Consecutive rules whose conditions fit in memory as sets of rows."""

    first: int
    starts: Indices  # of each rule's run in `items`, and then the end
    items: Indices  # positions in `used` and `meeting`
    used: Indices  # positions in the list of all conditions
    meeting: NDArray[np.uint64]


@dataclass(frozen=True, eq=False)
class Coverage:
    schema: Schema
    columns: Columns
    conditions: Sequence[Condition]

    @property
    def n_rows(self) -> int:
        return len(self.columns[0])

    def batches(self, bodies: Sequence[Body]) -> Iterator[Batch]:
        columns = dict(zip(self.schema.names, self.columns, strict=True))
        pending = [(0, len(bodies))]
        while pending:
            first, stop = pending.pop()
            flat = np.fromiter(chain.from_iterable(bodies[first:stop]), np.int64)
            used = np.flatnonzero(np.bincount(flat))
            if len(used) * self.n_rows > _MOST_BITS_AT_ONCE and stop - first > 1:
                middle = (first + stop) // 2
                pending += [(middle, stop), (first, middle)]
                continue
            conditions = (self.conditions[i] for i in used.tolist())
            masks = (holds(c, columns[c.attribute]) for c in conditions)
            starts = starts_of(list(map(len, bodies[first:stop])))
            items = np.searchsorted(used, flat).astype(np.int64)
            yield Batch(first, starts, items, used, self.bit_sets(masks, len(used)))

    def bit_sets(self, masks: Iterable[Mask], n_sets: int) -> NDArray[np.uint64]:
        sets = np.zeros((n_sets, -(-self.n_rows // 64)), "<u8")
        for octets, mask in zip(sets.view(np.uint8), masks, strict=True):
            octets[: -(-self.n_rows // 8)] = np.packbits(mask, bitorder="little")
        return sets

    def covers(self, bodies: Sequence[Body]) -> Iterator[Indices]:
        """For each rule, the rows that meet all of its conditions."""
        for batch in self.batches(bodies):
            for start, stop in pairwise(batch.starts.tolist()):
                if start == stop:
                    yield np.arange(self.n_rows)
                else:
                    yield _cover.rows_meeting(batch.meeting, batch.items[start:stop])


def holds(condition: Condition, column: NDArray[Any]) -> Mask:
    """Test an encoded column."""
    attribute, op, value = condition
    if op == "in":
        return np.isin(column, [attribute.codes[member] for member in value])
    if op == "==":
        equal: Mask = column == attribute.codes[value]
        return equal
    threshold = attribute.encode_threshold(value)
    return column <= threshold if op == "<=" else column > threshold


def starts_of(lengths: Sequence[int] | Indices) -> Indices:
    """Where each run starts in a flat array, and then where the last one ends."""
    return np.append(np.int64(0), np.cumsum(lengths, dtype=np.int64))


def first_covering(covers: Iterable[Indices], n_rows: int) -> Indices:
    """For each row, the position of the first cover that has it, or -1."""
    first = np.full(n_rows, -1)
    for position, rows in enumerate(covers):
        first[rows[first[rows] < 0]] = position
    return first
