"""Folds that depend only on what the cases are, not on their order or on how copies are given."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from pandas.util import hash_array

from c45.sampling import generator
from c45.schema import Cases
from c45.tree import Floats, Indices


def deal(cases: Cases, n_folds: int, random_state: Any) -> Iterator[Floats]:
    """For each stratified fold, the share of each row that it holds.

    A row of weight 3 is dealt as three copies would be, so a table of counts loses no whole row.
    """
    counts, order = copies(cases), _shuffled_by_content(cases, random_state)
    end = np.empty(len(cases))
    end[order] = np.cumsum(counts[order])
    for fold in range(n_folds):
        yield ((end - 1 - fold) // n_folds - (end - counts - 1 - fold) // n_folds) / counts


def copies(cases: Cases) -> Floats:
    """Class weights make no copies: a row on both sides of a fold would flatter large trees."""
    counts = cases.row_weights
    if cases.class_weight is not None:
        counts = counts / cases.class_weight[cases.labels]
        counts /= max(counts.min(), 1)
    return np.maximum(np.round(counts), 1)


def _shuffled_by_content(cases: Cases, random_state: Any) -> Indices:
    key = np.full(len(cases), generator(random_state).integers(2**63), np.uint64)
    for column in cases.columns:
        key = hash_array(key ^ column.astype(np.float64).view(np.uint64))
    return np.lexsort((cases.row_weights, key, cases.labels))
