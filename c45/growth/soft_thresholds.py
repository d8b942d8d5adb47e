"""Soft thresholds (Quinlan, 1993, chapter 8).

A threshold could move some way before the training errors rise by a standard error. A row within
that range takes both branches. The rows go down the tree together, a level at a time.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from c45 import _core
from c45.schema import Cases
from c45.tree import Floats, Indices, Tree


def soften(tree: Tree, cases: Cases) -> Tree:
    """The tree with a range around each threshold on a numeric column."""
    soft = np.column_stack([tree.tests.threshold, tree.tests.threshold])
    view, router, weights = _core.ColumnView(cases.columns), tree._router, cases.row_weights
    numeric = np.array([attribute.kind == "numeric" for attribute in tree.schema.attributes])

    def loss_from(nodes: NDArray[np.int32], rows: NDArray[np.int32]) -> Floats:
        predictions = np.empty(len(rows), np.int32)
        router.route(view, 0, len(rows), predictions=predictions, rows=rows, tops=nodes)
        return weights[rows] * tree.decision_rule.cost_of(cases.labels[rows], predictions)

    first_child = tree.shape.first_child.astype(np.int32)
    rows, nodes = np.arange(len(cases), dtype=np.int32), np.zeros(len(cases), np.int32)
    losses = loss_from(nodes, rows)
    for _ in tree.shape.levels:
        branches, values = router.answers(view, nodes, rows)
        met = np.flatnonzero(~np.isnan(values) & numeric[tree.tests.attribute[nodes]])
        met = met[_order(nodes[met], values[met])]
        node, row, branch = nodes[met], rows[met], branches[met]
        own, other = losses[row], loss_from(first_child[node] + 1 - branch, row)
        left, right = np.where(branch, (other, own), (own, other))
        at_tests: list[NDArray[Any]] = [node, values[met], weights[row], left, right]
        _core.widen(soft, np.rec.fromarrays(at_tests, _core.ROW_AT_TEST))
        nodes = first_child[nodes] + branches
        going = (branches >= 0) & ~tree.is_leaf[nodes]
        rows, nodes = rows[going], nodes[going]
    return replace(tree, tests=replace(tree.tests, soft=soft))


def _order(nodes: Indices, values: Floats) -> Indices:
    """By node, then by value. Two plain sorts are several times as fast as `lexsort`."""
    by_value = np.argsort(values)
    keys = np.sort(nodes[by_value].astype(np.int64) << 32 | np.arange(len(nodes)))
    order: Indices = by_value[keys & 0xFFFFFFFF]
    return order
