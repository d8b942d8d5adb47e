"""The sweeps over a tree that the pruning methods share."""

import numpy as np

from c45 import _core
from c45.tree import Floats, Mask, Trace, Tree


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
    best = as_leaf.astype(float)
    as_subtree = np.zeros(best.shape) if test_cost is None else test_cost.copy()
    cut = np.zeros(best.shape, dtype=bool)
    for level in reversed(tree.shape.levels):
        leaf = best[level.inner]
        subtree = as_subtree[level.inner] + level.sum_children(best)
        prune = ~no_more(subtree + slack, leaf) if strict else no_more(leaf, subtree + slack)
        as_subtree[level.inner], cut[level.inner] = subtree, prune
        best[level.inner] = np.where(prune, leaf, subtree)
    figures = {"as_leaf": as_leaf, "as_subtree": as_subtree}
    return Trace.of(tree, tree.shape.inner_from_below, cut, figures)
