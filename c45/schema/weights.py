"""Weights of rows and of classes. A weight counts as that many cases."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from c45.errors import InputError, listing

Weights: TypeAlias = NDArray[np.float64]
ClassWeight: TypeAlias = str | Mapping[Any, float] | Weights | None

MAX_WEIGHT = 1e50  # A row's times a class's, summed over the rows and squared, stays finite.


def row_weights(sample_weight: Any, n_rows: int) -> Weights | None:
    if sample_weight is None:
        return None
    if np.isscalar(sample_weight):
        sample_weight = np.full(n_rows, sample_weight)
    return _checked("sample_weight", sample_weight, n_rows, "row")


def class_weights(
    choice: ClassWeight, classes: NDArray[Any], labels: NDArray[np.int32], weights: Weights | None
) -> Weights | None:
    """Read the option `class_weight` as one factor for each class."""
    if choice is None:
        return None
    if isinstance(choice, str):
        if choice != "balanced":
            raise InputError(f"class_weight is {choice!r}. Pass 'balanced', a dict or None.")
        totals = np.bincount(labels + 1, weights, minlength=len(classes) + 1)[1:]
        present = totals > 0
        balanced = np.ones(len(classes))
        balanced[present] = totals.sum() / (present.sum() * totals[present])
        return balanced
    factors: Any = choice
    if isinstance(choice, Mapping | pd.Series):
        given, names = dict(choice), classes.tolist()
        strangers = list(given.keys() - set(names))
        # A fold may lack a class. But a stranger beside a class left out is likely a misspelling.
        if strangers and set(names) - given.keys():
            raise InputError(
                f"class_weight has {listing(strangers)}, but the classes are {listing(names)}. "
                "Use those as its keys."
            )
        factors = [given.get(name, 1.0) for name in names]
    return _checked("class_weight", factors, len(classes), "class")


def as_case_counts(weights: Weights) -> Weights | None:
    """Scale positive weights that average below 1, as boosting's do, to average 1."""
    if weights.min() == weights.max() <= 1:
        return None
    mean = weights.mean()
    return np.ascontiguousarray(weights / mean if mean < 1 else weights)


def _checked(option: str, given: Any, count: int, unit: str) -> Weights:
    try:
        weights = np.asarray(given, dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError(f"{option} must hold numbers, one for each {unit}.") from None
    if weights.shape != (count,):
        raise InputError(
            f"{option} has the shape {weights.shape}. Pass {count:,} weights, one for each {unit}."
        )
    bad = ~((weights >= 0) & (weights <= MAX_WEIGHT))
    if bad.any():
        raise InputError(
            f"{option} has {weights[bad][0]} at position {bad.argmax()}. "
            f"Weights must be finite, not negative, and at most {MAX_WEIGHT:g}."
        )
    if not weights.any():
        raise InputError(f"{option} is zero for every {unit}. Make at least one weight positive.")
    return weights
