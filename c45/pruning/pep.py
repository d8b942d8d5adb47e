"""Pessimistic error pruning."""

from dataclasses import dataclass

import numpy as np

from c45.checks import check_choice, check_number
from c45.pruning.base import Pruner
from c45.pruning.sweeps import no_more, top_down
from c45.tree import Evidence, Trace, Tree


@dataclass(frozen=True)
class PEP(Pruner):
    """Pessimistic error pruning (Quinlan, 1987, "Simplifying decision trees").

    Every leaf is charged half an error more than it makes in training, which gives as_leaf for a
    node and as_subtree for the leaves under it. From the root down, a node of n cases is cut if
    as_leaf <= as_subtree + standard_error, where
    standard_error = sqrt(as_subtree * (n - as_subtree) / n).

    Parameters
    ----------
    standard_error : {"binomial", "sqrt_errors", "none"}
        The formula above; the root of the subtree's training errors, as some tutorials have it;
        or zero.
    correction : float
        The charge for each leaf, empty ones included.
    """

    name = "pep"

    standard_error: str = "binomial"
    correction: float = 0.5

    def __post_init__(self) -> None:
        check_choice("standard_error", self.standard_error, ("binomial", "sqrt_errors", "none"))
        check_number("correction", self.correction)

    def judge(self, tree: Tree, evidence: Evidence) -> Trace:
        charged = tree.errors + self.correction
        as_leaf, errors = charged * tree.price, tree.sum_over_leaves(charged)
        if self.standard_error == "binomial":
            # Empty and fractional leaves can be charged more errors than there are cases.
            variance = errors * (1 - errors / np.maximum(tree.weight, errors + 1e-300))
        elif self.standard_error == "sqrt_errors":
            variance = tree.sum_over_leaves(tree.errors)
        else:
            variance = np.zeros(tree.n_nodes)
        as_subtree, error = errors, np.sqrt(variance)
        if tree.cost_matrix is not None:
            as_subtree = tree.sum_over_leaves(as_leaf)
            error *= as_subtree / (errors + 1e-300)  # The mean cost of an error in the subtree.
        cut = no_more(as_leaf, as_subtree + error)
        return top_down(tree, cut, as_leaf=as_leaf, as_subtree=as_subtree, standard_error=error)
