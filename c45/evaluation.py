"""How well models classify: errors, confusion matrices and cross-validation."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from c45.checks import refuse
from c45.sampling import stratified_folds
from c45.schema import encode_rows
from c45.tree import Predictor


@dataclass(frozen=True, eq=False)
class Rows:
    """A table with its classes, not yet encoded: each fold must learn a schema of its own."""

    X: pd.DataFrame
    y: pd.Series
    weights: NDArray[np.float64] | None = None
    declared: frozenset[str] = frozenset()  # Columns whose categories do not come from the rows.

    def __iter__(self) -> Iterator[Any]:
        """The arguments of `fit`."""
        return iter((self.X, self.y, self.weights))

    def take(self, mask: NDArray[np.bool_]) -> "Rows":
        if mask.all():
            return self
        weights = None if self.weights is None else self.weights[mask]
        return Rows(self.X.loc[mask], self.y.loc[mask], weights, self.declared)

    @cached_property
    def undeclared(self) -> list[str]:
        """The columns whose categories were collected from the rows."""
        categorical = self.X.select_dtypes("category").columns
        return [name for name in categorical if name not in self.declared]

    def for_training(self, mask: NDArray[np.bool_]) -> "Rows":
        """The marked rows, with no trace of the others' categories."""
        rows = self.take(mask)
        X = rows.X.copy(deep=False)
        for name in self.undeclared:
            X[name] = X[name].cat.remove_unused_categories()
        return replace(rows, X=X)


@dataclass(frozen=True, eq=False)
class Confusion:
    """The weight of the rows by actual and predicted class, for the pairs that occur."""

    pairs: pd.Series

    @classmethod
    def of(cls, model: Predictor, rows: Rows, n_jobs: int | None = None) -> "Confusion":
        """Classify the rows. Those of a class that the model has never seen are errors."""
        codes = model.classify(encode_rows(model.schema, rows.X), n_jobs)
        outcomes = pd.DataFrame(
            {
                "actual": rows.y.array,
                "predicted": pd.Categorical.from_codes(codes, pd.Index(model.schema.classes)),
                "weight": 1.0 if rows.weights is None else rows.weights,
            }
        )
        return cls(outcomes.groupby(["actual", "predicted"], observed=True)["weight"].sum())

    @classmethod
    def pooled(cls, parts: Sequence["Confusion"]) -> "Confusion":
        pairs = pd.concat([part.pairs for part in parts])
        return cls(pairs.groupby(level=["actual", "predicted"], observed=True).sum())

    @property
    def mistakes(self) -> pd.Series:
        """The pairs of different classes, the heaviest first."""
        wrong = [actual != predicted for actual, predicted in self.pairs.index]
        return self.pairs[wrong].sort_values(ascending=False, kind="stable")

    @property
    def errors(self) -> float:
        return float(self.mistakes.sum())

    @property
    def error_rate(self) -> float:
        return self.errors / float(self.pairs.sum())


def cross_validate(
    learner: Callable[[Rows], Sequence[Predictor]],
    rows: Rows,
    n_folds: int,
    *,
    random_state: Any = 0,
    n_jobs: int | None = None,
) -> list[Confusion]:
    """For each model that `learner` returns, its confusion over stratified folds.

    The learner sees nothing of the rows that its models are tested on, not even their categories.
    """
    if not 2 <= n_folds <= len(rows.y):
        refuse("n_folds", n_folds, f"2 or more, and at most the number of rows, {len(rows.y):,}")
    folds = stratified_folds(pd.factorize(rows.y, sort=True)[0], n_folds, random_state)
    by_fold = []
    for fold in range(n_folds):
        models, test = learner(rows.for_training(folds != fold)), rows.take(folds == fold)
        by_fold.append([Confusion.of(model, test, n_jobs) for model in models])
    return [Confusion.pooled(parts) for parts in zip(*by_fold, strict=True)]
