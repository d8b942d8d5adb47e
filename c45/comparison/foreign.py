"""What a comparison needs to know about any scikit-learn classifier."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import AdaBoostClassifier
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags

from c45.boosting import Committee
from c45.rules import RuleSet
from c45.schema import Cases, Columns
from c45.tree import Tree

MOST_INDICATORS = 100  # For one column, so that an identifier cannot fill the memory.


def seeded(learner: Any, seed: int) -> Any:
    """A copy in which every `random_state` left at None is set, so that runs can be repeated."""
    model = clone(learner)
    unset = (name for name, value in model.get_params().items() if value is None)
    seeds = {name: seed for name in unset if name.rpartition("__")[2] == "random_state"}
    return model.set_params(**seeds) if seeds else model


def takes_tables(learner: Any) -> bool:
    """Whether the first thing to see the rows reads categories itself."""
    if isinstance(learner, Pipeline):
        return takes_tables(learner[0])
    if isinstance(learner, AdaBoostClassifier) or not hasattr(learner, "__sklearn_tags__"):
        return False
    if getattr(learner, "estimator", None) is not None:
        return takes_tables(learner.estimator)
    if isinstance(learner, ColumnTransformer):
        return True
    tags = get_tags(learner)
    return bool(tags.input_tags.string or (tags.input_tags.categorical and tags.transformer_tags))


def as_numbers(train: Cases, test: Columns, learner: Any) -> tuple[NDArray[Any], NDArray[Any]]:
    """Both tables as matrices, by rules that are learned from the training rows alone.

    Each category becomes a column of 0 and 1. An unknown number becomes the training median,
    unless the learner takes NaN.
    """
    takes_nan = hasattr(learner, "__sklearn_tags__") and get_tags(learner).input_tags.allow_nan
    blocks = []
    for attribute, known, new in zip(train.schema.attributes, train.columns, test, strict=True):
        column = np.concatenate([known, new])
        if attribute.is_categorical:
            counts = np.bincount(known[known >= 0])
            commonest = np.argsort(-counts, kind="stable")[:MOST_INDICATORS]
            column = column[:, None] == np.sort(commonest[counts[commonest] > 0])
        elif not takes_nan and (unknown := np.isnan(column)).any():
            column[unknown] = 0 if np.isnan(known).all() else np.nanmedian(known)
        blocks.append(column)
    matrix = np.column_stack(blocks).astype(np.float64, copy=False)
    return matrix[: len(train)], matrix[len(train) :]


def size(model: Any) -> dict[str, float]:
    """The nodes and leaves of a single tree, also inside a search or a pipeline, or else NaN.

    In a rule set, each rule counts as a leaf, and each rule and condition as a node. Those of
    boosted trees are added up.
    """
    if isinstance(committee := getattr(model, "committee_", None), Committee):
        return {"nodes": float(committee.n_nodes), "leaves": float(committee.n_leaves)}
    if isinstance(rules := getattr(model, "rules_", None), RuleSet):
        n_conditions = sum(len(rule.conditions) for rule in rules)
        return {"nodes": float(len(rules) + n_conditions), "leaves": float(len(rules))}
    if hasattr(model, "best_estimator_"):
        return size(model.best_estimator_)
    if isinstance(model, Pipeline):
        return size(model[-1])
    tree = getattr(model, "tree_", None)
    nodes = tree.n_nodes if isinstance(tree, Tree) else getattr(tree, "node_count", math.nan)
    return {"nodes": float(nodes), "leaves": float(getattr(tree, "n_leaves", math.nan))}
