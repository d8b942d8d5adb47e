"""Sending encoded rows down a tree, whole or in shares."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from c45 import _core
from c45._util.threads import count_threads, for_each_range
from c45.schema import Cases, Columns
from c45.tree.counts import ClassCounts
from c45.tree.shape import Floats

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

    from c45.tree.tree import Tree

_ROWS_PER_TASK = 1 << 15
_ROWS_IN_CACHE = 1 << 12  # So many stay there while they go from tree to tree.
# Ctrl-C takes effect between tasks, and a row of unknown values visits every node and class.
_VISITS_PER_TASK = 1 << 26


def route(tree: "Tree", columns: Columns, n_jobs: int | None, **outputs: Any) -> None:
    """Fill in any of the arrays `predictions`, `probabilities` and `leaves`."""
    work = partial(tree._router.route, _core.ColumnView(columns), **outputs)
    for_each_range(work, len(columns[0]), _rows_per_task(tree), count_threads(n_jobs))


def add_votes(
    voters: Sequence[tuple["Tree", Floats]], columns: Columns, n_jobs: int | None, totals: Floats
) -> None:
    """Add to each row of `totals` each tree's votes, by node and class, at the row's leaves."""
    view, routers = _core.ColumnView(columns), [(tree._router, votes) for tree, votes in voters]

    def work(start: int, stop: int) -> None:
        for router, votes in routers:
            router.add_votes(view, start, stop, votes, totals)

    step = min(_ROWS_IN_CACHE, *(_rows_per_task(tree) for tree, _ in voters))
    for_each_range(work, len(totals), step, count_threads(n_jobs))


def _rows_per_task(tree: "Tree") -> int:
    return min(_ROWS_PER_TASK, _VISITS_PER_TASK // (tree.n_nodes * tree.counts.n_classes) + 64)


def path_shares(tree: "Tree", columns: Columns) -> "csr_matrix":
    """See `Tree.decision_path`."""
    from scipy.sparse import csr_matrix

    shares, nodes, starts = tree._router.paths(_core.ColumnView(columns))
    # SciPy would narrow them too, but only after a search that is slow for one row.
    narrow = starts.astype(np.int32) if len(nodes) < 2**31 else starts
    matrix = csr_matrix((shares, nodes, narrow), (len(columns[0]), tree.n_nodes))
    if tree.tests.soft is not None:  # A row's own branch comes after the other.
        matrix.sort_indices()
    return matrix


def count_cases(tree: "Tree", cases: Cases) -> Floats:
    """The weight of other cases by node and class. A last column holds unseen classes."""
    at_leaves = tree._router.count(_core.ColumnView(cases.columns), cases.labels, cases.weights)
    return tree.shape.sum_over_leaves(at_leaves)


def recounted(tree: "Tree", cases: Cases) -> "Tree":
    """The same tests, with the histograms of other cases."""
    _, _, counts, label = _core.RaisingTree(tree, cases).finish()
    typed = replace(tree.typed, known=None)
    return replace(
        tree, counts=ClassCounts(*counts, tree.counts.n_classes), label=label, typed=typed
    )


def weights_at(tree: "Tree", node: int, cases: Cases) -> Floats:
    """The weight with which each case reaches a node."""
    view, rows = _core.ColumnView(cases.columns), np.arange(len(cases), dtype=np.int32)
    weights = cases.row_weights
    for parent, child in pairwise(tree.shape.path(tree.shape.check(node))):
        branches, _ = tree._router.answers(view, np.full_like(rows, parent), rows)
        known = branches == tree.shape.branch(child)
        weights = weights * np.where(branches < 0, tree.share[child], known)
    return weights
