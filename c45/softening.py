"""Soft thresholds (Quinlan, 1993, chapter 8).

A threshold could move some way before the training errors rise by a standard error. A row within
that range takes both branches.
"""

import math
from dataclasses import replace

import numpy as np

from c45 import _core
from c45.schema import Cases
from c45.tree import Floats, Tree


def soften(tree: Tree, cases: Cases) -> Tree:
    """The tree with a range around each threshold on a numeric column."""
    soft = np.column_stack([tree.threshold, tree.threshold])
    view, router = _core.ColumnView(cases.columns), tree.router
    weights = cases.row_weights

    def cost_under(node: int, rows: np.ndarray) -> Floats:
        predictions = np.empty(len(rows), np.int32)
        router.route(view, 0, len(rows), predictions=predictions, rows=rows, top=node)
        losses: Floats = weights[rows] * tree.cost_of(cases.labels[rows], predictions)
        return losses

    stack = [(0, np.arange(len(cases), dtype=np.int32))] if tree.n_nodes > 1 else []
    while stack:
        node, rows = stack.pop()
        children, branches = tree.children(node), router.branches(view, node, rows)
        stack += [(c, rows[branches == b]) for b, c in enumerate(children) if not tree.is_leaf[c]]
        rows, attribute = rows[branches >= 0], tree.attribute[node]
        if len(rows) and tree.schema.attributes[attribute].kind == "numeric":
            left, right = (cost_under(child, rows) for child in children)
            values, position = np.unique(cases.columns[attribute][rows], return_inverse=True)
            loss = right.sum() + np.cumsum(np.bincount(position, left - right))
            now = np.where(branches[branches >= 0], right, left)
            limit = _one_standard_error_above(now, weights[rows])
            soft[node] = _range(values, loss - limit, tree.threshold[node])
    return replace(tree, soft=soft)


def _one_standard_error_above(losses: Floats, weights: Floats) -> float:
    """From each row's weighted cost. The standard error is that of the errors, at their price."""
    loss, errors, n = float(losses.sum()), float(weights @ (losses > 0)), float(weights.sum())
    price = loss / errors if errors else 1
    return loss + price * math.sqrt((errors + 0.5) * (n - errors + 0.5) / (n + 1))


def _range(values: Floats, excess: Floats, threshold: float) -> tuple[float, float]:
    """The outermost points where the errors, joined by straight lines, cross their limit."""
    above = excess > _core.TIE_TOLERANCE
    falls = np.flatnonzero(above[:-1] & ~above[1:] & (values[1:] <= threshold))
    rises = np.flatnonzero(~above[:-1] & above[1:] & (values[1:] > threshold))

    def crossing(i: int) -> float:
        share = float(excess[i] / (excess[i] - excess[i + 1]))
        return (1 - share) * float(values[i]) + share * float(values[i + 1])

    low = min(crossing(falls[0]) if len(falls) else float(values[0]), threshold)
    high = max(crossing(rises[-1]) if len(rises) else float(values[-1]), threshold)
    return (low, high) if math.isfinite(high - low) else (threshold, threshold)
