"""Soft thresholds: a row within a range around the threshold takes both branches."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from c45 import _core
from c45.schema import Cases
from c45.tree import Floats, Indices, Tree
from c45.tree.predictor import LEAST_PROBABILITY

_FAR_BETTER = 0.97  # as a share of the log loss


def soften(tree: Tree, cases: Cases) -> Tree:
    """The tree with Quinlan's range (1993, chapter 8) around each threshold on a numeric column.

    That is how far the threshold could move before the training errors rise by a standard error.
    The rows go down the tree together, a level at a time.
    """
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


def soften_by_rank(tree: Tree, cases: Cases, reach: float) -> Tree:
    """The tree with a range around each threshold that has a share of the cases on each side.

    Near an end of the column the range is narrower, so that it stays even about the threshold.
    """
    tests = tree.tests
    soft = np.column_stack([tests.threshold, tests.threshold])
    for j, attribute in enumerate(tree.schema.attributes):
        nodes = np.flatnonzero((tests.attribute == j) & np.isfinite(tests.threshold))
        if attribute.kind != "numeric" or not len(nodes):
            continue
        known = np.isfinite(cases.columns[j])
        values, positions = np.unique(cases.columns[j][known], return_inverse=True)
        ranks = np.cumsum(np.bincount(positions, cases.row_weights[known]))
        cuts = tests.threshold[nodes]
        below = np.append(0, ranks)[np.searchsorted(values, cuts, side="right")]
        width = np.minimum(reach * ranks[-1], np.minimum(below, ranks[-1] - below))
        low = np.searchsorted(ranks[:-1], below - width + _core.TIE_TOLERANCE)
        high = np.searchsorted(ranks[:-1], below + width - _core.TIE_TOLERANCE)
        soft[nodes, 0], soft[nodes, 1] = (
            np.minimum(values[low], cuts),
            np.maximum(values[high], cuts),
        )
    return _hardened_at_edges(replace(tree, tests=replace(tests, soft=soft)), cases)


def _hardened_at_edges(tree: Tree, cases: Cases) -> Tree:
    """Some thresholds are true edges, such as a tax limit. Their columns fit far better hard."""

    def hardened(tree: Tree, nodes: Any) -> tuple[float, Tree]:
        soft = np.where(np.c_[nodes], tree.tests.threshold[:, None], np.array(tree.tests.soft))
        tree = replace(tree, tests=replace(tree.tests, soft=soft))
        right = tree._estimate(cases.columns)[np.arange(len(cases)), cases.labels]
        return -cases.row_weights @ np.log(right.clip(LEAST_PROBABILITY)), tree

    loss, _ = hardened(tree, False)
    if hardened(tree, True)[0] < _FAR_BETTER * loss:
        for j in np.unique(tree.tests.attribute[np.isfinite(tree.tests.threshold)]):
            rival = hardened(tree, tree.tests.attribute == j)
            loss, tree = rival if rival[0] < _FAR_BETTER * loss else (loss, tree)
    return tree


def _order(nodes: Indices, values: Floats) -> Indices:
    """By node, then by value. Two plain sorts are several times as fast as `lexsort`."""
    by_value = np.argsort(values)
    keys = np.sort(nodes[by_value].astype(np.int64) << 32 | np.arange(len(nodes)))
    order: Indices = by_value[keys & 0xFFFFFFFF]
    return order
