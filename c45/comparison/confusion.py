"""How well models classify: errors, confusion matrices and cross-validation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from c45.errors import refuse
from c45.schema import Resampler
from c45.schema.rows import Rows
from c45.tree import Predictor


@dataclass(frozen=True, eq=False)
class Confusion:
    """The weight of the rows by actual and predicted class, for the pairs that occur."""

    pairs: pd.Series

    @classmethod
    def of(cls, model: Predictor, rows: Rows, n_jobs: int | None = None) -> "Confusion":
        """Classify the rows. Those of a class that the model has never seen are errors."""
        codes = model._classify(model._encode(rows.X), n_jobs)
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
