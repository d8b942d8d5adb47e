"""The cost-complexity path, and its loss on trees grown again from part of the rows."""

import heapq
from dataclasses import replace

import numpy as np

from c45 import _core
from c45.errors import InputError
from c45.growth import grow
from c45.pruning.losses import training_loss
from c45.pruning.nested import NestedPrunings
from c45.schema import Cases
from c45.tree import Floats, Tree


def weakest_link_path(tree: Tree, impurity: str | None = None) -> NestedPrunings:
    """The best prunings for every alpha, the price of a leaf as a share of the training cases."""
    tree = tree.smoothed(None)
    loss = training_loss(tree, impurity)
    added_loss = loss - tree.shape.sum_over_children(loss)
    added_loss[added_loss <= _core.TIE_TOLERANCE] = 0
    saved_leaves = np.maximum(tree.shape.sum_over_leaves(np.ones(tree.n_nodes)) - 1, 1)
    g = np.maximum(loss - tree.shape.sum_over_leaves(loss), 0) / saved_leaves
    cut_at = _collapse_prices(tree, added_loss)
    return NestedPrunings(tree, "alpha", cut_at / tree.weight[0], impurity, g=g / tree.weight[0])


def _collapse_prices(tree: Tree, added_loss: Floats) -> Floats:
    """The price of a leaf, in units of loss, at which each test's own subtree is best as one leaf.

    One pass from the leaves up. Each subtree keeps a heap of its cuts, the dearest on top. A test
    that would go before a cut below it takes that cut along, which changes its own price.
    """
    prices = np.zeros(tree.n_nodes)
    tests = tree.shape.inner[::-1]
    heaps: dict[int, list[tuple[float, float, int]]] = {}
    columns = (tests, tree.shape.parent[tests], added_loss[tests], tree.shape.n_children[tests] - 1)
    for test, parent, loss, leaves in zip(*(column.tolist() for column in columns), strict=True):
        heap = heaps.pop(test, [])
        while heap and -heap[0][0] * leaves >= loss:
            _, more_loss, more_leaves = heapq.heappop(heap)
            loss, leaves = loss + more_loss, leaves + more_leaves
        prices[test] = price = loss / leaves
        heapq.heappush(heap, (-price, loss, leaves))
        smaller, heaps[parent] = sorted((heap, heaps.get(parent, [])), key=len)
        for cut in smaller:
            heapq.heappush(heaps[parent], cut)
    return prices


def moments_when_regrown(
    path: NestedPrunings, train: Cases, test: Cases, n_jobs: int | None
) -> Floats:
    """For each step of a path, the test loss of a new tree pruned at a typical alpha of it."""
    if path.tree.growth is None:
        raise InputError("A tree that was typed in cannot be grown again. Use CCP(alpha=...).")
    train = replace(train, cost_matrix=path.tree.cost_matrix)
    regrown = weakest_link_path(grow(train, path.tree.growth, n_jobs), path.impurity)
    typical = np.append(np.sqrt(path.values[:-1] * path.values[1:]), np.inf)
    return regrown.moments_on(test)[:, regrown.step_at(typical)]
