"""Seeded, stratified ways to divide rows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from c45.checks import refuse


def generator(random_state: Any) -> np.random.Generator:
    """From a seed, None, a `RandomState` or a `Generator`."""
    if isinstance(random_state, np.random.RandomState):
        random_state = random_state.randint(2**31)
    try:
        return np.random.default_rng(random_state)
    except (TypeError, ValueError):
        refuse("random_state", random_state, "a whole number from 0 up")


def stratified_folds(labels: NDArray[Any], n_folds: int, random_state: Any) -> NDArray[np.intp]:
    """A fold number for each row. Folds differ by at most one row, overall and in each class."""
    folds = np.empty(len(labels), np.intp)
    folds[_shuffled_by_class(labels, random_state)] = np.arange(len(labels)) % n_folds
    return folds


def stratified_share(labels: NDArray[Any], share: float, random_state: Any) -> NDArray[np.bool_]:
    """Mark a share of each class's rows, but never its last one."""
    order = _shuffled_by_class(labels, random_state)
    counts = np.bincount(labels)
    quotas = np.minimum(np.diff(np.round(np.cumsum(counts) * share), prepend=0), counts - 1)
    marked = np.empty(len(labels), dtype=bool)
    marked[order] = np.arange(len(labels)) < np.repeat(np.cumsum(counts) - counts + quotas, counts)
    return marked


def _shuffled_by_class(labels: NDArray[Any], random_state: Any) -> NDArray[np.intp]:
    order = generator(random_state).permutation(len(labels))
    return order[np.argsort(labels[order], kind="stable")]
