"""The cost-complexity path, and its loss on trees grown again from part of the rows."""

import heapq
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from c45 import _core
from c45.errors import InputError
from c45.growth import grow
from c45.pruning.losses import training_loss
from c45.pruning.nested import NestedPrunings
from c45.schema import Cases
from c45.tree import Floats, Indices, Tree
from c45.tree.working import Formula, Step, figure
from c45.tree.working.pruning import node_name

_MOST_NODES_IN_A_ROUND = 30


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


def rounds(path: NestedPrunings, limit: int) -> Iterator[Step]:
    """The working of the path: in each round, what it would cost to cut each node that is left."""
    tree, total = path.tree, path.tree.weight[0]
    loss, first = training_loss(tree, path.impurity) / total, max(len(path.values) - limit, 0)
    yield Step(
        f"R(t) is the {path.impurity or 'errors'} of node t as a leaf, and R(Tt) that of the "
        f"leaves under it, both divided by all {figure(total)} cases. Each round cuts the nodes "
        "of least g = (R(t) - R(Tt)) / (leaves - 1), and that g is the next alpha."
        + f" The first {first:,} rounds are left out."
        * (first > 0),
        title="The path",
    )
    first_leaf = _first_leaves(tree)
    for step in range(first, len(path.values)):
        is_test = ~tree.is_leaf & (path.step_of_node >= step)
        is_end = ~is_test & ~tree.shape.below(~is_test)
        is_cut = is_test & (path.step_of_node == step)
        if not is_cut.any():  # Step 0 cuts only the tests that save nothing.
            continue
        # Leaves further down are gone, so each end is counted at its first leaf.
        first_leaves = first_leaf[is_end]
        ends, below = (
            tree.shape.sum_over_leaves(np.bincount(first_leaves, values, tree.n_nodes))
            for values in (np.ones(len(first_leaves)), loss[is_end])
        )
        g = np.divide(loss - below, ends - 1, out=np.full(len(loss), np.inf), where=is_test).clip(0)
        nodes = np.sort(np.argsort(g, kind="stable")[: min(is_test.sum(), _MOST_NODES_IN_A_ROUND)])
        names = pd.Index([node_name(tree, node) for node in nodes], name="node")
        figures = {"R(t)": loss, "R(Tt)": below, "leaves": ends, "g": g}
        table = pd.DataFrame({name: values[nodes] for name, values in figures.items()}, names)
        cut = [node for node in nodes if is_cut[node] and np.isclose(g[node], path.values[step])]
        formulas = (
            Formula(
                f"g({node_name(tree, node)})",
                f"({figure(loss[node])} - {figure(below[node])}) / ({ends[node]:.0f} - 1)",
                g[node],
            )
            for node in cut
        )
        text = f"The tree has {ends[0]:,.0f} leaves, and R = {figure(below[0])}."
        if len(nodes) < is_test.sum():
            text += f" These are the {len(nodes)} nodes of least g."
        yield Step(text, table, *formulas, title=f"Round {step}")
        names_cut = ", ".join(node_name(tree, node) for node in cut)
        yield Step(f"At alpha = {figure(path.values[step])}, cut {names_cut}.")


def _first_leaves(tree: Tree) -> Indices:
    first = np.arange(tree.n_nodes)
    for level in reversed(tree.shape.levels):
        first[level.inner] = first[tree.shape.first_child[level.inner]]
    return first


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
