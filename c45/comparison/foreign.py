"""What a comparison needs to know about any scikit-learn classifier."""

import math
import re
from contextlib import suppress
from typing import Any, Literal, get_args

import numpy as np
import sklearn
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils import InputTags, get_tags

from c45.errors import InputError
from c45.estimators.base import Classifier
from c45.pruning import make_pruner
from c45.schema import Cases, Columns

MOST_INDICATORS = 100  # For one column, so that an identifier cannot fill the memory.


Form = Literal["as given", "numbers", "numbers without gaps"]


def seeded(learner: Any, seed: int) -> Any:
    """A copy in which every `random_state` left at None is set, so that runs can be repeated."""
    return _with_default(learner, "random_state", None, seed)


def with_weight_kind(learner: Any, kind: str) -> Any:
    """A copy that does not judge a fold's weights afresh."""
    return _with_default(learner, "weight_kind", "auto", kind)


def _with_default(learner: Any, option: str, unset: str | None, value: Any) -> Any:
    model = clone(learner)
    changes = {
        name: value
        for name, given in model.get_params().items()
        if name.rpartition("__")[2] == option and given == unset
    }
    return model.set_params(**changes) if changes else model


def weight_argument(learner: Any) -> str:
    """The name under which `fit` takes weights. A pipeline wants its last step's name first."""
    if sklearn.get_config()["enable_metadata_routing"]:
        return "sample_weight"
    if isinstance(learner, Pipeline):
        name, last = learner.steps[-1]
        return f"{name}__{weight_argument(last)}"
    is_search = hasattr(learner, "refit") and hasattr(learner, "estimator")
    return weight_argument(learner.estimator) if is_search else "sample_weight"


def table_forms(learner: Any) -> tuple[Form, ...]:
    """The forms of the table to try on a learner, in order.

    The tags of a pipeline, a search or an ensemble do not say what its parts can read, so the only
    way to find out is to try.
    """
    params = learner.get_params()
    has_parts = any(hasattr(value, "fit") for value in params.values())
    if has_parts or str(params.get("categorical_features")) == "from_dtype":
        return get_args(Form)
    tags = get_tags(learner).input_tags if hasattr(learner, "__sklearn_tags__") else InputTags()
    if tags.string:
        return ("as given",)
    return ("numbers",) if tags.allow_nan else ("numbers without gaps",)


def as_numbers(train: Cases, test: Columns, fill_gaps: bool) -> tuple[NDArray[Any], NDArray[Any]]:
    """Both tables as matrices, by rules that are learned from the training rows alone.

    Each category becomes a column of 0 and 1. A gap is filled with the training median.
    """
    blocks = []
    for attribute, known, new in zip(train.schema.attributes, train.columns, test, strict=True):
        column = np.concatenate([known, new])
        if attribute.is_categorical:
            counts = np.bincount(known[known >= 0], train.copies[known >= 0])
            commonest = np.argsort(-counts, kind="stable")[:MOST_INDICATORS]
            column = column[:, None] == np.sort(commonest[counts[commonest] > 0])
        elif fill_gaps and (unknown := np.isnan(column)).any():
            column[unknown] = 0 if np.isnan(known).all() else _median(known, train.copies)
        blocks.append(column)
    matrix = np.column_stack(blocks).astype(np.float64, copy=False)
    return matrix[: len(train)], matrix[len(train) :]


def _median(values: NDArray[Any], copies: NDArray[Any]) -> float:
    known = np.argsort(values)[: np.count_nonzero(~np.isnan(values))]  # NaN sorts last.
    ends = np.cumsum(copies[known])
    middle = np.searchsorted(ends, [(ends[-1] + 1) // 2, ends[-1] // 2 + 1])
    return float(values[known[middle]].mean())


def spelled_out(learner: Any) -> str:
    """What a learner is. Another library's settings are left out, as they could hold anything."""
    if not isinstance(learner, Classifier):
        return f"{type(learner).__name__}. {_first_line(learner)}".strip()
    parts = [re.sub(r"\), .*", ").", _first_line(learner))]  # What follows may be of defaults.
    if hasattr(learner, "pruning"):
        with suppress(InputError):  # The fits have failed, and said why.
            pruner = make_pruner(learner.pruning)
            parts.append(_first_line(pruner) if pruner else "No pruning.")
    return " ".join([*parts, *repr(learner).split()])


def _first_line(thing: object) -> str:
    return (type(thing).__doc__ or "").strip().partition("\n")[0].replace("`", "")


def size(model: Any) -> dict[str, float]:
    """The nodes and leaves of a model, also inside a search or a pipeline, or else NaN."""
    if hasattr(model, "best_estimator_"):
        return size(model.best_estimator_)
    if isinstance(model, Pipeline):
        return size(model[-1])
    tree = getattr(model, "tree_", None)  # As scikit-learn's trees have it.
    nodes, leaves = getattr(tree, "node_count", math.nan), getattr(tree, "n_leaves", math.nan)
    if isinstance(model, Classifier):
        nodes, leaves = model._predictor._size
    return {"nodes": float(nodes), "leaves": float(leaves)}
