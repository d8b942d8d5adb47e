"""Scoring learners on one fold."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import get_scorer, get_scorer_names

from c45.comparison.confusion import mean_auc, mean_log_loss
from c45.comparison.folds import Fold
from c45.comparison.foreign import size
from c45.errors import InputError, InputWarning, Option
from c45.schema.costs import CostMatrix, read_costs

Scorer: TypeAlias = Callable[..., float]
Record: TypeAlias = dict[str, Any]

PLACE = ("dataset", "learner", "repeat", "fold")
ALWAYS = ("error", "nodes", "leaves", "fit_seconds")


def log_loss(model: Any, X: Any, y: NDArray[Any], sample_weight: Any = None) -> float:
    """Unlike scikit-learn's scorer, this allows for classes that either side of a fold lacks."""
    return mean_log_loss(model.predict_proba(X), model.classes_, y, sample_weight)


def auc(model: Any, X: Any, y: NDArray[Any], sample_weight: Any = None) -> float:
    """Each class against the rest, weighted by its share of the test rows."""
    return mean_auc(model.predict_proba(X), model.classes_, y, sample_weight)


@dataclass(frozen=True, eq=False)
class MeanCost:
    cost_matrix: CostMatrix

    def __call__(self, model: Any, X: Any, y: NDArray[Any], sample_weight: Any = None) -> float:
        classes = np.union1d(model.classes_, y)
        costs = read_costs(self.cost_matrix, classes.tolist())
        actual, predicted = np.searchsorted(classes, [y, np.ravel(model.predict(X))])
        return float(np.average(costs[actual, predicted], weights=sample_weight))


def mean_cost(cost_matrix: CostMatrix) -> Scorer:
    """Make a metric of what any classifier's predictions cost per row. Lower is better.

    Parameters
    ----------
    cost_matrix : dict, DataFrame or array
        As for `C45Classifier`.

    Returns
    -------
    callable
        A scorer for the `metrics` of `compare`. In a list, its name is "cost".
    """
    return MeanCost(cost_matrix)


def losses(metrics: Mapping[str, Scorer]) -> list[str]:
    """The scores of which lower is better. Of scikit-learn's scorers, higher is."""
    return [*ALWAYS, *(name for name, m in metrics.items() if m is log_loss or type(m) is MeanCost)]


def scorers(metrics: Any) -> dict[str, Scorer]:
    """From a name, several names, or a dict from names to names or scorers."""
    if not isinstance(metrics, Mapping):
        items = [metrics] if isinstance(metrics, str) or callable(metrics) else metrics or ()
        items = [item for item in dict.fromkeys(items) if item not in ALWAYS]
        metrics = {_name(item): item for item in items}
        if len(metrics) < len(items):
            raise InputError("Two metrics have the same name. Pass a dict from names to metrics.")
    if taken := metrics.keys() & {*PLACE, *ALWAYS, "failures"}:
        raise InputError(f"A metric cannot be called {taken.pop()!r}. Choose another name.")
    return {str(name): _scorer(metric) for name, metric in metrics.items()}


def _name(metric: str | Scorer) -> str:
    return "cost" if isinstance(metric, MeanCost) else getattr(metric, "__name__", str(metric))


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
    fold: Fold, learners: dict[Any, Any], metrics: dict[str, Scorer]
) -> dict[Any, Record]:
    """A record for each learner. If one fails, the rest go on."""
    with warnings.catch_warnings():  # The whole set has given these warnings once.
        warnings.filterwarnings("ignore", "Column ", InputWarning)
        return {key: _score(fold, learner, metrics) for key, learner in learners.items()}


def _score(fold: Fold, learner: Any, metrics: dict[str, Scorer]) -> Record:
    """The scores by name. Under "failures" is the reason for each one lost; "error" is the fit."""
    y = fold.data.classes[fold.data.labels[fold.held > 0]]
    weighted = {} if fold.data.rows.weights is None else {"sample_weight": fold.test.weights}
    try:
        model, seconds, predictions, test_table = fold.fit(learner)
        error = float(np.average(predictions != y, weights=weighted.get("sample_weight")))
    except Exception as problem:
        return {"failures": {"error": _describe(problem)}}
    record: Record = {"error": error, **size(model), "fit_seconds": seconds}
    for name, scorer in metrics.items():
        try:
            record[name] = float(scorer(model, test_table(), y, **weighted))
        except Exception as problem:
            record.setdefault("failures", {})[name] = _describe(problem)
    return record


def _describe(problem: Exception) -> str:
    return " ".join([f"{type(problem).__name__}:", *str(problem).split()])
