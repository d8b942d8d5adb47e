"""What cases would cost at each node as a leaf: their errors, or the loss of its probabilities."""

from typing import Any

import numpy as np

from c45 import _core
from c45.errors import InputError, listing
from c45.options.declaration import one_of, option
from c45.schema import Cases
from c45.tree import Floats, Tree
from c45.tree.predictor import LEAST_PROBABILITY
from c45.tree.routing import count_cases
from c45.tree.shape import row_sums
from c45.tree.typed import HoldoutCounts


def impurity_option() -> Any:
    help = "Weigh each leaf's cases times this impurity, in place of its errors or their cost."
    return option(None, one_of(["entropy", "gini"]), help)


def training_loss(tree: Tree, impurity: str | None) -> Floats:
    """Entropy is the log loss of the training cases in bits, and Gini is their Brier score."""
    if impurity is None:
        return tree.loss
    return _core.impurities(tree.distribution, _core.Impurity[impurity.upper()])


def loss_on(tree: Tree, cases: Cases | HoldoutCounts) -> Floats:
    """What the given cases would cost at each node as a leaf. With no costs, that is errors."""
    losses: Floats = moments_on(tree, cases)[0]
    return losses


def moments_on(tree: Tree, cases: Cases | HoldoutCounts, impurity: str | None = None) -> Floats:
    """The `moments` of some cases. One that goes down several branches is judged part by part."""
    if isinstance(cases, HoldoutCounts):
        by_class = impurity is not None or tree.cost_matrix is not None
        return moments(tree, cases.at_nodes(tree, by_class), impurity)
    if cases.labels.max() < 0:
        raise InputError(
            "No hold-out row has a class that the tree knows. Spell the classes as in training: "
            f"{listing(tree.schema.classes.tolist())}."
        )
    return moments(tree, count_cases(tree, cases), impurity)


def moments(tree: Tree, counts: Floats, impurity: str | None = None) -> Floats:
    """By node as a leaf, the sum of the cases' losses (first row) and of their squares (last row).

    For plain errors one row is both. `counts` is by node and class, and is used up. A further
    column holds unseen classes, which are errors.
    """
    costs, n_classes = tree.decision_rule.unit_costs, len(tree.schema.classes)
    if impurity is not None:
        chances = np.zeros_like(counts)
        chances[:, :n_classes] = tree.proportions
        if impurity == "entropy":
            losses = -np.log2(chances.clip(LEAST_PROBABILITY))
        else:
            losses = 1 - 2 * chances + row_sums(chances**2)[:, None]
    elif costs is not None:
        losses = np.ones_like(counts)
        losses[:, :n_classes] = costs.T[tree.prediction]
    else:
        counts[np.arange(tree.n_nodes), tree.prediction] = 0
        return row_sums(counts)[None]
    return np.array([row_sums(counts * losses), row_sums(counts * losses**2)])
