"""Conditions as spans of their columns' values."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import inf, nan, nextafter
from typing import NamedTuple

import numpy as np

from c45.schema import Schema
from c45.tree import Condition, Floats, Indices

_BOTTOM = nan  # the edge between the unknown values and the known ones, even minus infinity


class Spans(NamedTuple):
    """A row meets a condition on this column if it lies in an odd number of its spans.

    Edge 0 is below the unknown values and edge 1 above them. The rest are the rising `edges`, each
    of which is just above its own value.
    """

    column: int
    least_known: float
    edges: Floats
    ends: Indices  # as `flip_spans` takes them


def spans_of(schema: Schema, conditions: Sequence[Condition]) -> list[Spans]:
    """For each column that is tested."""
    by_name = defaultdict(list)
    for position, condition in enumerate(conditions):
        by_name[condition.attribute].append(position)
    found = []
    for column, attribute in enumerate(schema.attributes):
        if positions := by_name[attribute.name]:
            spans = [(*span, i) for i in positions for span in _known_spans(conditions[i])]
            table = np.array(spans).reshape(-1, 3)
            bounds, at_bottom = table[:, :2], np.isnan(table[:, :2])
            edges = np.unique(np.append(bounds[~at_bottom], inf))
            table[:, :2] = np.where(at_bottom, 1, 2 + np.searchsorted(edges, bounds))
            gaps = [(0, 1, i) for i in positions if conditions[i].or_unknown]
            starts = np.vstack([table, *gaps]).astype(np.int64)
            ends = np.vstack([starts, starts[:, [1, 0, 2]]])
            least_known = 0 if attribute.is_categorical else -inf
            found.append(Spans(column, least_known, edges, ends[np.argsort(ends[:, 0])]))
    return found


def _known_spans(condition: Condition) -> Iterator[tuple[float, float]]:
    """Each includes its end but not its start."""
    column, op, value, or_unknown = condition
    if op == "is":
        if not or_unknown:
            yield _BOTTOM, inf
    elif column.is_categorical:
        for member in set(value) if op == "in" else [value]:
            yield column.codes[member] - 1, column.codes[member]
    else:
        cut = column.encode_threshold(value)
        yield (cut, inf) if op == ">" else (_BOTTOM, cut)
        low, high = column.aliases(cut)
        if high > cut:  # These count as the threshold, so they change sides.
            yield max(nextafter(low, -inf), cut), high
