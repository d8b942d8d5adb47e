"""Weights of rows and of classes.

A count stands for so many copies of its row. Any other weight says how much a row matters, and
such weights are scaled to count as one row on average.
"""

import math
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from c45.errors import InputError, Option, listing
from c45.options.data import WEIGHT_KINDS
from c45.schema.cases import Cases

Weights: TypeAlias = NDArray[np.float64]
ClassWeight: TypeAlias = str | Mapping[Any, float] | Weights | None

MAX_WEIGHT = 1e50  # A row's times a class's, summed over the rows and squared, stays finite.
MAX_COPIES = 1e15  # Up to here, sums of whole numbers are exact.

_SMALL_COUNT, _SMALL_MEDIAN, _SMALL_EQUAL_COUNT = 10, 50, 100
_FEW_VALUES, _COMBINATIONS_PER_ROW = 30, 10


def row_weights(sample_weight: Any, n_rows: int) -> Weights | None:
    if sample_weight is None:
        return None
    if np.isscalar(sample_weight):
        sample_weight = np.full(n_rows, sample_weight)
    return _checked("sample_weight", sample_weight, n_rows, "row")


def kind_of(weights: Weights | None, choice: str, columns: Iterable[Any], labels: Any) -> str:
    """Settle the option `weight_kind` as "counts" or "importance", for positive weights."""
    WEIGHT_KINDS.check("weight_kind", choice)
    if weights is None or choice == "importance":
        return "importance"
    if not are_counts(weights):
        if choice == "counts":
            raise InputError(
                Option("weight_kind", choice),
                f" needs whole numbers that add up to at most {MAX_COPIES:g}. Correct them or, if "
                "they say how much each row matters, pass ",
                Option("weight_kind", "importance"),
                ".",
            )
        return "importance"
    if choice == "counts" or are_small(weights) or _is_cross_table(columns, labels):
        return "counts"
    raise InputError(
        f"The weights run from {weights.min():,.0f} to {weights.max():,.0f}, and could mean two "
        "things. If each row stands for so many rows that were observed, pass ",
        Option("weight_kind", "counts"),
        ". If they say how much each row matters, as a survey's weights do, pass ",
        Option("weight_kind", "importance"),
        ".",
    )


def are_counts(weights: Weights) -> bool:
    """Whether they can be."""
    return bool(weights.sum() <= MAX_COPIES and (weights == np.floor(weights)).all())


def are_small(weights: Weights) -> bool:
    """Counted rows include rare ones, whereas each row of a survey speaks for hundreds."""
    if weights.min() == weights.max():  # Then they cannot say that one row matters more.
        return bool(weights[0] <= _SMALL_EQUAL_COUNT)
    return bool(weights.min() <= _SMALL_COUNT and np.median(weights) <= _SMALL_MEDIAN)


def _is_cross_table(columns: Iterable[Any], labels: Any) -> bool:
    """Whether no row is repeated, and the rows are few or list much of what can occur."""
    codes = pd.DataFrame(dict(enumerate(pd.factorize(c)[0] for c in [labels, *columns])))
    n_values = codes.nunique().tolist()[1:]
    dense = max(n_values) <= _FEW_VALUES and (
        math.prod(n_values) <= _COMBINATIONS_PER_ROW * len(codes)
    )
    return (dense or len(codes) <= _FEW_VALUES) and not codes.duplicated().any()


def class_factors(choice: ClassWeight, cases: Cases) -> Weights | None:
    """Read the option `class_weight` as one factor for each class.

    Small whole factors count as cases, as repeating a class's rows would. Others leave the total
    weight as it is, so that large ones cannot switch pruning off.
    """
    if choice is None:
        return None
    factors = _given_factors(choice, cases)
    totals = np.bincount(cases.labels, cases.weights, len(factors))
    if not totals @ factors:
        raise InputError("class_weight is zero for every row. Make one weight positive.")
    if not isinstance(choice, str) and are_counts(factors) and factors.max() <= _SMALL_COUNT:
        return factors
    return factors * float(totals[factors > 0].sum() / (totals @ factors))


def _given_factors(choice: ClassWeight, cases: Cases) -> Weights:
    classes = cases.schema.classes
    if isinstance(choice, str):
        if choice != "balanced":
            raise InputError(f"class_weight is {choice!r}. Pass 'balanced', a dict or None.")
        # As in scikit-learn, this goes by the number of rows, whatever their importance.
        return np.reciprocal(np.bincount(cases.labels, cases.counts), dtype=np.float64)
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
