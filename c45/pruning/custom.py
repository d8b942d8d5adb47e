"""Pruning by hand, or by the user's own rule."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from c45.errors import InputError
from c45.pruning.base import Pruner
from c45.pruning.sweeps import bottom_up, top_down
from c45.tree import Evidence, Trace, Tree


@dataclass(frozen=True)
class Cut(Pruner):
    """Pruning by hand: the given nodes become leaves.

    Parameters
    ----------
    nodes : sequence of int
        Node numbers, as `Tree.find` or a trace gives them.
    """

    reads_only_errors = True

    nodes: Sequence[int]

    def judge(self, tree: Tree, evidence: Evidence) -> Trace:
        nodes = np.atleast_1d(self.nodes)
        if nodes.dtype == bool:
            raise InputError("Cut takes node numbers, not True and False. Use Where for a mask.")
        cut = np.zeros(tree.n_nodes, dtype=bool)
        cut[[tree.shape.check(node) for node in nodes.tolist()]] = True
        return Trace.of(tree, np.flatnonzero(cut & ~tree.is_leaf), cut, {})


@dataclass(frozen=True)
class Where(Pruner):
    """Pruning by the user's rule: from the root down, the nodes that it marks become leaves.

    Parameters
    ----------
    rule : function
        From the tree to True or False for each node, such as `lambda tree: tree.weight < 10`.
    """

    rule: Callable[[Tree], ArrayLike]

    def judge(self, tree: Tree, evidence: Evidence) -> Trace:
        return top_down(tree, _by_node(tree, self.rule, "b", "True or False"))


@dataclass(frozen=True)
class LeafCost(Pruner):
    """Pruning by the user's cost: from the leaves up, a node is cut if as_leaf <= as_subtree.

    Parameters
    ----------
    cost : function
        From the tree to each node's cost as a leaf, such as `lambda tree: tree.errors + 1`.
    """

    cost: Callable[[Tree], ArrayLike]

    def judge(self, tree: Tree, evidence: Evidence) -> Trace:
        return bottom_up(tree, _by_node(tree, self.cost, "iuf", "a number"))


def _by_node(
    tree: Tree, function: Callable[[Tree], ArrayLike], kinds: str, wanted: str
) -> NDArray[Any]:
    if not callable(function):
        raise InputError("The pruning rule is not a function. Pass one that takes the tree.")
    values = np.asarray(function(tree))
    if values.shape != (tree.n_nodes,) or values.dtype.kind not in kinds:
        raise InputError(
            f"The pruning rule returned {values.dtype} values of shape {values.shape}. "
            f"Return {wanted} for each of the {tree.n_nodes} nodes."
        )
    if np.isnan(values).any():
        raise InputError(
            f"The pruning rule returned NaN for node {np.isnan(values).argmax()}. "
            "Return a number for every node, also for those with no cases."
        )
    return values
