"""Pessimistic error pruning."""

from dataclasses import dataclass

import numpy as np

from c45.options.declaration import number, one_of, option
from c45.pruning.base import Pruner
from c45.pruning.sweeps import no_more, top_down
from c45.tree import Evidence, Trace, Tree
from c45.tree.working import Formula, figure
from c45.tree.working.pruning import Judgement


@dataclass(frozen=True)
class PEP(Pruner):
    """Pessimistic error pruning (Quinlan, 1987, "Simplifying decision trees").

    Every leaf is charged half an error more than it makes in training, which gives as_leaf for a
    node and as_subtree for the leaves under it. From the root down, a node of n cases is cut if
    as_leaf <= as_subtree + standard_error, where
    standard_error = sqrt(as_subtree * (n - as_subtree) / n).
    """

    name = "pep"
    reads_only_errors = True

    standard_error: str = option(
        "binomial",
        one_of(["binomial", "sqrt_errors", "none"]),
        "The formula above; the root of the subtree's training errors, as some tutorials have "
        "it; or zero.",
    )
    correction: float = option(0.5, number(), "The charge for each leaf, empty ones included.")

    def judge(self, tree: Tree, evidence: Evidence) -> Trace:
        charged = tree.errors + self.correction
        as_leaf, errors = charged * tree.price, tree.shape.sum_over_leaves(charged)
        if self.standard_error == "binomial":
            # Empty and fractional leaves can be charged more errors than there are cases.
            variance = errors * (1 - errors / np.maximum(tree.weight, errors + 1e-300))
        elif self.standard_error == "sqrt_errors":
            variance = tree.shape.sum_over_leaves(tree.errors)
        else:
            variance = np.zeros(tree.n_nodes)
        as_subtree, error = errors, np.sqrt(variance)
        if tree.cost_matrix is not None:
            as_subtree = tree.shape.sum_over_leaves(as_leaf)
            error *= as_subtree / (errors + 1e-300)  # The mean cost of an error in the subtree.
        cut = no_more(as_leaf, as_subtree + error)
        return top_down(tree, cut, as_leaf=as_leaf, as_subtree=as_subtree, standard_error=error)

    def formulas(self, judgement: Judgement) -> list[Formula]:
        tree, leaves, half = judgement.tree, judgement.leaves, self.correction
        n, own, below = (
            tree.weight[judgement.node],
            tree.errors[judgement.node],
            tree.errors[leaves].sum(),
        )
        charged, terms = below + len(leaves) * half, f"{figure(below)} + {len(leaves)} * {half:g}"
        formulas = [
            Formula("as_leaf", f"{figure(own)} + {half:g}", own + half),
            Formula("as_subtree", terms, charged),
        ]
        if self.standard_error == "binomial" and charged < n:
            terms = f"sqrt({figure(charged)} * ({figure(n)} - {figure(charged)}) / {figure(n)})"
            formulas.append(Formula("standard_error", terms, np.sqrt(charged * (n - charged) / n)))
        elif self.standard_error == "sqrt_errors":
            formulas.append(Formula("standard_error", f"sqrt({figure(below)})", np.sqrt(below)))
        parts = [judgement.figures["as_subtree"], judgement.figures["standard_error"]]
        limit = Formula("as_subtree + standard_error", " + ".join(map(figure, parts)), sum(parts))
        return [*formulas, limit]
