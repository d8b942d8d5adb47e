"""How well models classify: confusion matrices, AUC, log loss and cross-validation."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from c45._util.progress import tracked
from c45.errors import refuse
from c45.schema import Resampler
from c45.schema.rows import Rows
from c45.tree import Floats, Predictor

_SMALLEST_CHANCE = float(np.finfo(float).eps)  # In a log loss, as in scikit-learn.


def mean_log_loss(chances: Floats, classes: NDArray[Any], y: NDArray[Any], weights: Any) -> float:
    """`chances` are by row and by the model's `classes`, which may differ from those in `y`."""
    given = (chances * (y[:, None] == classes)).sum(axis=1)
    return float(np.average(-np.log(given.clip(_SMALLEST_CHANCE, 1)), weights=weights))


def mean_auc(chances: Floats, classes: NDArray[Any], y: NDArray[Any], weights: Any) -> float:
    """Each class against the rest, weighted by its share of the rows. NaN for one class."""
    weights = np.ones(len(y)) if weights is None else np.asarray(weights)
    chances, y, weights = (part[weights > 0] for part in (chances, y, weights))
    labels, present = pd.factorize(y)
    if len(present) < 2:
        return math.nan
    areas = []
    for label, name in enumerate(present):
        ranks = np.unique(chances @ (classes == name), return_inverse=True)[1]
        own, rest = (
            np.bincount(ranks, weights * is_in) for is_in in (labels == label, labels != label)
        )
        areas.append(own @ (np.cumsum(rest) - rest / 2) / (own.sum() * rest.sum()))
    return float(np.average(areas, weights=np.bincount(labels, weights)))


@dataclass(frozen=True, eq=False)
class Confusion:
    """The weight of the rows by actual and predicted class, for the pairs that occur."""

    pairs: pd.Series
    auc: float = math.nan
    log_loss: float = math.nan

    @classmethod
    def of(
        cls, model: Predictor, rows: Rows, n_jobs: int | None = None, *, scored: bool = False
    ) -> "Confusion":
        """Classify the rows. Those of a class that the model has never seen are errors.

        With `scored`, the probabilities are judged too.
        """
        codes = model._classify(columns := model._encode(rows.X), n_jobs)
        outcomes = pd.DataFrame(
            {
                "actual": rows.y.array,
                "predicted": pd.Categorical.from_codes(codes, pd.Index(model.schema.classes)),
                "weight": 1.0 if rows.weights is None else rows.weights,
            }
        )
        pairs = outcomes.groupby(["actual", "predicted"], observed=True)["weight"].sum()
        if not scored:
            return cls(pairs)
        classes, y = model.schema.classes.astype(object), rows.y.to_numpy(object)
        judged = model._estimate(columns, n_jobs), classes, y, rows.weights
        return cls(pairs, mean_auc(*judged), mean_log_loss(*judged))

    @classmethod
    def pooled(cls, parts: Sequence["Confusion"]) -> "Confusion":
        """AUC is averaged, since the probabilities of different folds are not comparable."""
        pairs = pd.concat([part.pairs for part in parts])
        return cls(
            pairs.groupby(level=["actual", "predicted"], observed=True).sum(),
            pd.Series([part.auc for part in parts]).mean(),
            np.average([part.log_loss for part in parts], weights=[p.pairs.sum() for p in parts]),
        )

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
    for held in tracked(resampler.folds(n_folds), "Cross-validating", n_folds):
        models, test = learner(rows.without(held)), rows.drawn(held)
        by_fold.append(
            [Confusion.of(model, test, n_jobs, scored=model is models[-1]) for model in models]
        )
    return [Confusion.pooled(parts) for parts in zip(*by_fold, strict=True)]
