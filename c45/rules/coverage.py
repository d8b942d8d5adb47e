"""Which rows meet which conditions."""

from collections import defaultdict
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
RowSets = NDArray[np.uint64]  # By set, a bit for each row.

_MOST_BITS_AT_ONCE = 1 << 30


class Batch(NamedTuple):
    """Consecutive rules whose conditions fit in memory as sets of rows."""

    first: int
    starts: Indices  # of each rule's run in `items`, and then the end
    items: Indices  # positions in `used` and `meeting`
    used: Indices  # positions in the list of all conditions
    meeting: RowSets


@dataclass(frozen=True, eq=False)
class Coverage:
    schema: Schema
    columns: Columns
    conditions: Sequence[Condition]

    @property
    def n_rows(self) -> int:
        return len(self.columns[0])

    def batches(self, bodies: Sequence[Body]) -> Iterator[Batch]:
        pending = [(0, len(bodies))]
        while pending:
            first, stop = pending.pop()
            flat = np.fromiter(chain.from_iterable(bodies[first:stop]), np.int64)
            used = np.flatnonzero(np.bincount(flat))
            if len(used) * self.n_rows > _MOST_BITS_AT_ONCE and stop - first > 1:
                middle = (first + stop) // 2
                pending += [(middle, stop), (first, middle)]
                continue
            meeting = self._meeting([self.conditions[i] for i in used.tolist()])
            starts = starts_of(list(map(len, bodies[first:stop])))
            items = np.searchsorted(used, flat).astype(np.int64)
            yield Batch(first, starts, items, used, meeting)

    def _meeting(self, conditions: list[Condition]) -> RowSets:
        by_column = defaultdict(list)
        for position, condition in enumerate(conditions):
            by_column[condition.attribute].append(position)
        sets = np.zeros((len(conditions), _n_words(self.n_rows)), np.uint64)
        columns = dict(zip(self.schema.names, self.columns, strict=True))
        for name, positions in by_column.items():
            values, is_categorical = columns[name], conditions[positions[0]].column.is_categorical
            if compared := [i for i in positions if conditions[i].op != "is"]:
                meet = _by_categories if is_categorical else _by_thresholds
                sets[compared] = meet([conditions[i] for i in compared], values)
            if gaps := [
                i for i in positions if conditions[i].or_unknown or conditions[i].op == "is"
            ]:
                is_unknown = values < 0 if is_categorical else np.isnan(values)
                known, unknown = row_sets([~is_unknown, is_unknown], 2, self.n_rows)
                for i in gaps:
                    sets[i] |= unknown if conditions[i].or_unknown else known
        return sets

    def covers(self, bodies: Sequence[Body]) -> Iterator[Indices]:
        """For each rule, the rows that meet all of its conditions."""
        for batch in self.batches(bodies):
            for start, stop in pairwise(batch.starts.tolist()):
                if start == stop:
                    yield np.arange(self.n_rows)
                else:
                    yield _cover.rows_meeting(batch.meeting, batch.items[start:stop])


def _by_categories(conditions: list[Condition], column: NDArray[Any]) -> RowSets:
    codes = conditions[0].column.codes
    masks = (
        np.isin(column, [codes[member] for member in value])
        if op == "in"
        else column == codes[value]
        for _, op, value, _ in conditions
    )
    return row_sets(masks, len(conditions), len(column))


def _by_thresholds(conditions: list[Condition], column: NDArray[Any]) -> RowSets:
    """One pass over the rows serves all the thresholds of a column."""
    attribute = conditions[0].column
    cuts = np.array([attribute.encode_threshold(condition.value) for condition in conditions])
    low, high = np.array([attribute.aliases(cut) for cut in cuts]).T
    has_aliases = high > cuts  # Those up to the threshold meet it anyway.
    bounds = [cuts, *np.where(has_aliases, [np.nextafter(low, -np.inf), high], cuts)]
    distinct, ranks = np.unique(np.concatenate(bounds), return_inverse=True)
    at_most = np.zeros((len(distinct) + 1, _n_words(len(column))), np.uint64)
    _cover.rows_at_most(np.asarray(column, float), distinct, at_most)
    own, below_aliases, with_aliases = ranks.reshape(3, -1)
    sets: RowSets = at_most[own] | (at_most[with_aliases] ^ at_most[below_aliases])
    sets[[condition.op == ">" for condition in conditions]] ^= at_most[-1]
    return sets


def row_sets(masks: Iterable[Mask], n_sets: int, n_rows: int) -> RowSets:
    sets = np.zeros((n_sets, _n_words(n_rows)), "<u8")
    for octets, mask in zip(sets.view(np.uint8), masks, strict=True):
        octets[: -(-n_rows // 8)] = np.packbits(mask, bitorder="little")
    return sets


def _n_words(n_rows: int) -> int:
    return -(-n_rows // 64)


def starts_of(lengths: Sequence[int] | Indices) -> Indices:
    """Where each run starts in a flat array, and then where the last one ends."""
    return np.append(np.int64(0), np.cumsum(lengths, dtype=np.int64))


def first_covering(covers: Iterable[Indices], n_rows: int) -> Indices:
    """For each row, the position of the first cover that has it, or -1."""
    first = np.full(n_rows, -1)
    for position, rows in enumerate(covers):
        first[rows[first[rows] < 0]] = position
    return first
