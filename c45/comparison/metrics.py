"""Scoring learners on one fold."""

import math
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import get_scorer, get_scorer_names, roc_auc_score

from c45.comparison.data import DataSet
from c45.comparison.folds import Fold
from c45.comparison.foreign import size
from c45.errors import InputError, Option
from c45.schema.costs import CostMatrix, read_costs

Scorer: TypeAlias = Callable[..., float]
Record: TypeAlias = dict[str, Any]

PLACE = ("dataset", "learner", "repeat", "fold")
ALWAYS = ("error", "nodes", "leaves", "fit_seconds")
LOWER_IS_BETTER = (*ALWAYS, "log_loss", "cost")
_LEAST_PROBABILITY = np.finfo(float).eps  # As in scikit-learn.


def log_loss(model: Any, X: Any, y: NDArray[Any], sample_weight: Any = None) -> float:
    """Unlike scikit-learn's scorer, this allows for classes that either side of a fold lacks."""
    given = (model.predict_proba(X) * (y[:, None] == model.classes_)).sum(axis=1)
    return float(np.average(-np.log(given.clip(_LEAST_PROBABILITY, 1)), weights=sample_weight))


def auc(model: Any, X: Any, y: NDArray[Any], sample_weight: Any = None) -> float:
    """Each class against the rest, weighted by its share of the test rows."""
    classes, labels = np.unique(y, return_inverse=True)
    if len(classes) < 2:
        return math.nan
    by_class = model.predict_proba(X) @ (model.classes_[:, None] == classes)
    areas = [
        roc_auc_score(labels == label, probabilities, sample_weight=sample_weight)
        for label, probabilities in enumerate(by_class.T)
    ]
    return float(np.average(areas, weights=np.bincount(labels, sample_weight)))


def mean_cost(cost_matrix: CostMatrix) -> Scorer:
    """The metric "cost": what any classifier's predictions cost per row. Lower is better.

    `cost_matrix` is as for `C45Classifier`.
    """

    def cost(model: Any, X: Any, y: NDArray[Any], sample_weight: Any = None) -> float:
        classes = np.union1d(model.classes_, y)
        costs = read_costs(cost_matrix, classes.tolist())
        actual, predicted = np.searchsorted(classes, [y, np.ravel(model.predict(X))])
        return float(np.average(costs[actual, predicted], weights=sample_weight))

    return cost


def scorers(metrics: Any) -> dict[str, Scorer]:
    """From a name, several names, or a dict from names to names or scorers."""
    if not isinstance(metrics, Mapping):
        items = [metrics] if isinstance(metrics, str) or callable(metrics) else metrics
        metrics = {getattr(m, "__name__", str(m)): m for m in items if m not in ALWAYS}
    if taken := metrics.keys() & {*PLACE, *ALWAYS, "failure"}:
        raise InputError(f"A metric cannot be called {taken.pop()!r}. Choose another name.")
    return {str(name): _scorer(metric) for name, metric in metrics.items()}


def _scorer(metric: str | Scorer) -> Scorer:
    if callable(metric):
        return metric
    own: dict[str, Scorer] = {"log_loss": log_loss, "auc": auc}
    if metric not in (*own, *get_scorer_names()):
        raise InputError(
            Option("metrics", metric),
            " is not known. Give log_loss, auc or a scikit-learn scorer such as f1_macro.",
        )
    return own.get(metric) or get_scorer(metric)


def score_fold(
    data: DataSet, is_test: NDArray[np.bool_], learners: dict[Any, Any], metrics: dict[str, Scorer]
) -> dict[Any, Record]:
    """A record for each learner. What fails is told under "failure", and the rest goes on."""
    fold = Fold(data, is_test)
    y = np.asarray(data.rows.y.array[is_test])
    weights = None if data.rows.weights is None else data.rows.weights[is_test]
    weighted = {} if weights is None else {"sample_weight": weights}
    records: dict[Any, Record] = {}
    for key, learner in learners.items():
        try:
            model, seconds, predictions, test_table = fold.fit(learner)
            error = float(np.average(predictions != y, weights=weights))
        except Exception as problem:
            records[key] = {"failure": _describe(problem)}
            continue
        records[key] = {"error": error, **size(model), "fit_seconds": seconds}
        for name, scorer in metrics.items():
            try:
                records[key][name] = float(scorer(model, test_table(), y, **weighted))
            except Exception as problem:
                records[key]["failure"] = f"{name}: {_describe(problem)}"
    return records


def _describe(problem: Exception) -> str:
    return " ".join([f"{type(problem).__name__}:", *str(problem).split()])
