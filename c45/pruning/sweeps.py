"""The sweeps over a tree that the pruning methods share."""

import numpy as np

from c45 import _core
from c45.errors import InputError, listing
from c45.schema import Cases
from c45.tree import Floats, Mask, Trace, Tree
from c45.tree.routing import count_cases
from c45.tree.shape import row_sums


def no_more(a: Floats, b: Floats | float) -> Mask:
    """a <= b as exact arithmetic would have it, so that rounding never breaks a tie."""
    return a <= b + _core.TIE_TOLERANCE


def top_down(tree: Tree, cut: Mask, **figures: Floats) -> Trace:
    """From the root down, cut the marked nodes. What lies under a cut is not judged."""
    return Trace.of(tree, np.flatnonzero(~tree.is_leaf & ~tree.shape.below(cut)), cut, figures)


def bottom_up(
    tree: Tree,
    as_leaf: Floats,
    *,
    test_cost: Floats | None = None,
    slack: float = 0,
    strict: bool = False,
) -> Trace:
    """From the leaves up, cut each node that costs no more as a leaf than its pruned subtree.

    A subtree costs the sum of its children, plus `test_cost`. If `strict`, a tie keeps it.
    """
    cut, as_subtree = cuts_from_below(tree, as_leaf, test_cost, slack, strict)
    figures = {"as_leaf": as_leaf, "as_subtree": as_subtree}
    return Trace.of(tree, tree.shape.inner_from_below, cut, figures)


def cuts_from_below(
    tree: Tree,
    as_leaf: Floats,
    test_cost: Floats | None = None,
    slack: Floats | float = 0,
    strict: bool = False,
) -> tuple[Mask, Floats]:
    """The cuts of `bottom_up`, and what each subtree costs. Each column is a pruning of its own."""
    best = as_leaf.astype(float)
    as_subtree = np.zeros(best.shape) if test_cost is None else test_cost.copy()
    cut = np.zeros(best.shape, dtype=bool)
    for level in reversed(tree.shape.levels):
        leaf = best[level.inner]
        subtree = as_subtree[level.inner] + level.sum_children(best)
        prune = ~no_more(subtree + slack, leaf) if strict else no_more(leaf, subtree + slack)
        as_subtree[level.inner], cut[level.inner] = subtree, prune
        best[level.inner] = np.where(prune, leaf, subtree)
    return cut, as_subtree


def loss_on(tree: Tree, cases: Cases) -> Floats:
    """What the given cases would cost at each node as a leaf. With no costs, that is errors."""
    losses: Floats = moments_on(tree, cases)[0]
    return losses


def moments_on(tree: Tree, cases: Cases) -> Floats:
    """The `moments` of some cases. One that goes down several branches is judged part by part."""
    if cases.labels.max() < 0:
        raise InputError(
            "No hold-out row has a class that the tree knows. Spell the classes as in training: "
            f"{listing(tree.schema.classes.tolist())}."
        )
    return moments(tree, count_cases(tree, cases))


def moments(tree: Tree, counts: Floats) -> Floats:
    """By node as a leaf, the sum of the cases' costs (first row) and of their squares (last row).

    With no costs one row is both. `counts` is by node and class, and is used up. A further column
    holds unseen classes, which cost 1.
    """
    if tree.decision_rule.unit_costs is None:
        counts[np.arange(tree.n_nodes), tree.prediction] = 0
        return row_sums(counts)[None]
    costs = np.ones_like(counts)
    costs[:, : len(tree.decision_rule.unit_costs)] = tree.decision_rule.unit_costs.T[
        tree.prediction
    ]
    return np.array([row_sums(counts * costs), row_sums(counts * costs**2)])
