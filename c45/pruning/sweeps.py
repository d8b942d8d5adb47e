"""The sweeps over a tree that the pruning methods share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from c45 import _core
from c45.errors import InputError
from c45.schema import Cases
from c45.tree import Evidence, Floats, Mask, Trace, Tree


def no_more(a: Floats, b: Floats | float) -> Mask:
    """a <= b as exact arithmetic would have it, so that rounding never breaks a tie."""
    return a <= b + _core.TIE_TOLERANCE


def bottom_up(tree: Tree, as_leaf: Floats, *, slack: float = 0) -> Tree:
    """From the leaves up, cut each node that costs no more as a leaf than its pruned subtree."""
    best, as_subtree = as_leaf.copy(), as_leaf.copy()
    cut = np.zeros(tree.n_nodes, dtype=bool)
    for level in reversed(tree.levels):
        tests = level.tests
        as_subtree[tests] = below = level.sum_children(best)
        cut[tests] = prune = no_more(as_leaf[tests], below + slack)
        best[tests] = np.where(prune, as_leaf[tests], below)
    judged = tree.tests[::-1]
    figures: dict[str, NDArray[Any]] = {
        "as_leaf": as_leaf[judged],
        "as_subtree": as_subtree[judged],
    }
    return tree.cut(cut, Trace(tree, judged, figures, cut[judged]))


def training_cases(evidence: Evidence, user: str, alternative: str) -> Cases:
    if evidence.train is None:
        raise InputError(f"{user} needs the training rows. Pass train=(X, y), or {alternative}.")
    return evidence.train
