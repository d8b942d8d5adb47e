"""How well models classify: errors, confusion matrices and cross-validation."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from c45.checks import refuse
from c45.schema import Cases, Copies, Resampler, encode_training
from c45.schema.weights import kind_of
from c45.tree import Predictor


@dataclass(frozen=True, eq=False)
class Rows:
    """A table with its classes, not yet encoded: each fold must learn a schema of its own."""

    X: pd.DataFrame
    y: pd.Series
    weights: NDArray[np.float64] | None = None
    declared: frozenset[str] = frozenset()  # Columns whose categories do not come from the rows.
    weight_kind: str = "auto"

    def __iter__(self) -> Iterator[Any]:
        """The arguments of `fit`."""
        return iter((self.X, self.y, self.weights))

    def take(self, mask: NDArray[np.bool_]) -> "Rows":
        if mask.all():
            return self
        weights = None if self.weights is None else self.weights[mask]
        return replace(self, X=self.X.loc[mask], y=self.y.loc[mask], weights=weights)

    def settled(self, weight_kind: str) -> "Rows":
        """The rows with the meaning of their weights decided, so that every fold gets the same."""
        columns = (column for _, column in self.X.items())
        return replace(self, weight_kind=kind_of(self.weights, weight_kind, columns, self.y))

    def encoded(self, **options: Any) -> Cases:
        return encode_training(*self, **({"weight_kind": self.weight_kind} | options))

    @cached_property
    def copies(self) -> Copies:
        """How many copies each row stands for."""
        if self.weights is None or self.weight_kind != "counts":
            return np.ones(len(self.y), np.int64)
        return self.weights.astype(np.int64)

    def drawn(self, copies: Copies) -> "Rows":
        """So many copies of each row."""
        counted = self.weight_kind == "counts"
        return (replace(self, weights=copies.astype(float)) if counted else self).take(copies > 0)

    @cached_property
    def undeclared(self) -> list[str]:
        """The columns whose categories were collected from the rows."""
        categorical = self.X.select_dtypes("category").columns
        return [name for name in categorical if name not in self.declared]

    def without(self, held: Copies) -> "Rows":
        """The other copies, with no trace of the categories that only the held ones have."""
        rows = self.drawn(self.copies - held)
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
        codes = model.classify(model.encode(rows.X), n_jobs)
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
    resampler = Resampler(pd.factorize(rows.y, sort=True)[0], rows.copies, random_state)
    n_rows = resampler.n_copies
    if not 2 <= n_folds <= n_rows:
        refuse("n_folds", n_folds, f"2 or more, and at most the number of rows, {n_rows:,}")
    by_fold = []
    for held in resampler.folds(n_folds):
        models, test = learner(rows.without(held)), rows.drawn(held)
        by_fold.append([Confusion.of(model, test, n_jobs) for model in models])
    return [Confusion.pooled(parts) for parts in zip(*by_fold, strict=True)]
