"""The best pruning of a given size."""

from dataclasses import dataclass

import numpy as np

from c45.options.declaration import option, whole
from c45.pruning.base import Pruner
from c45.pruning.losses import impurity_option, training_loss
from c45.pruning.sweeps import no_more, top_down
from c45.tree import Evidence, Floats, Indices, Trace, Tree


@dataclass(frozen=True)
class MaxLeaves(Pruner):
    """Optimal pruning (Bohanec and Bratko, 1994).

    Of all prunings with at most n_leaves leaves, the smallest with the fewest training errors.
    For each node and size, the fewest errors follow from the best way to share that size among
    its children. A node is cut if its share of leaves is 1.
    """

    name = "max_leaves"
    reads_only_errors = True

    n_leaves: int = option(10, whole(1), "The most leaves, empty ones included.")
    impurity: str | None = impurity_option()

    def judge(self, tree: Tree, evidence: Evidence) -> Trace:
        return best_of_size(tree, training_loss(tree, self.impurity), self.n_leaves)


def best_of_size(tree: Tree, as_leaf: Floats, n_leaves: int) -> Trace:
    """The smallest of the prunings with at most so many leaves that cost the least."""
    # A curve holds the least loss with 0, 1, 2, ... leaves beyond the least possible.
    spare = _spare_leaves(tree, n_leaves)
    curves: dict[int, Floats] = {}
    partial: dict[int, list[Floats]] = {}  # of a test's first child, its first two, ...

    def curve(node: int) -> Floats:
        return curves[node] if node in curves else as_leaf[node : node + 1]

    affordable = np.flatnonzero(~tree.is_leaf & (spare >= tree.shape.n_children - 1))
    for test in affordable[::-1].tolist():
        first, *others = tree.shape.children(test)
        sums = partial[test] = [curve(first)]
        for child in others:
            sums.append(_best_sums(sums[-1], curve(child), spare[child] + 1))
        too_few = np.full(len(others) - 1, np.inf)
        curves[test] = np.concatenate([curve(test), too_few, sums[-1][: spare[first] + 1]])

    extra, loss = np.zeros(tree.n_nodes, dtype=int), as_leaf.copy()
    extra[0] = no_more(curve(0), curve(0).min()).argmax()
    for test in reversed(partial):
        if extra[test]:
            loss[test] = curves[test][extra[test]]
            first, *others = tree.shape.children(test)
            left = extra[test] - len(others)
            for child, before in zip(others[::-1], partial[test][-2::-1], strict=True):
                extra[child] = _best_share(before, curve(child), left)
                left -= extra[child]
            extra[first] = left
    return top_down(tree, extra == 0, leaves=extra + 1, as_leaf=as_leaf, as_subtree=loss)


def _spare_leaves(tree: Tree, n_leaves: int) -> Indices:
    """How many leaves each node may add to itself, if all nodes off its path are leaves."""
    spare = np.full(tree.n_nodes, min(n_leaves, tree.n_leaves) - 1)
    for level in tree.shape.levels:
        n_children = tree.shape.n_children[level.inner]
        spare[level.children] = np.repeat(spare[level.inner] - (n_children - 1), n_children)
    return spare


def _best_sums(a: Floats, b: Floats, length: int) -> Floats:
    """The least a[i] + b[j] for each i + j below `length`."""
    a, b = sorted((a, b), key=len)
    if len(a) == 1:
        return (a + b)[:length]
    sums = np.full(len(a) + len(b) - 1, np.inf)
    for i, loss in enumerate(a.tolist()):
        np.minimum(sums[i : i + len(b)], loss + b, out=sums[i : i + len(b)])
    return sums[:length]


def _best_share(a: Floats, b: Floats, total: int) -> int:
    """The j for which a[total - j] + b[j] is least."""
    shares = np.arange(max(total - len(a) + 1, 0), min(total + 1, len(b)))
    return int(shares[(a[total - shares] + b[shares]).argmin()])
