"""Class probabilities that trust a small node less: the m-estimate (Cestnik, 1990)."""

import numpy as np

from c45.options import Smoothing
from c45.tree.nodes import Nodes
from c45.tree.shape import Floats

_PARENT_WEIGHT = 2


def smooth(tree: Nodes, smoothing: Smoothing) -> Floats:
    """(counts + m * prior) / (n + m) at each node. An empty one has its parent's probabilities."""
    n_classes, laplace = len(tree.schema.classes), smoothing.method == "laplace"
    default = n_classes if laplace else _PARENT_WEIGHT
    m = float(default if smoothing.weight is None else smoothing.weight)
    if laplace:
        filled = tree.nearest_with_cases
        return (tree.distribution[filled] + m / n_classes) / (tree.weight[filled, None] + m)
    result = tree.proportions.copy()
    doubt = np.divide(m, tree.weight + m, out=np.ones(tree.n_nodes), where=tree.weight > 0)
    for level in tree.levels:
        nodes = level.children
        result[nodes] *= 1 - doubt[nodes, None]
        result[nodes] += doubt[nodes, None] * result[tree.parent[nodes]]
    return np.minimum(result, 1, out=result)  # A sum of two parts can round up.
