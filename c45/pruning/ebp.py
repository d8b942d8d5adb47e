"""Error-based pruning."""

from dataclasses import dataclass

import numpy as np

from c45 import _core
from c45.checks import check_choice, check_flag, check_fraction, check_number
from c45.parallel import count_threads
from c45.pruning.base import Pruner, required
from c45.pruning.bounds import BOUNDS, Bound, error_bound
from c45.pruning.sweeps import bottom_up, no_more
from c45.pruning.tidying import drop_impossible_values
from c45.schema import Cases
from c45.tree import Evidence, Floats, Trace, Tree
from c45.tree.shape import sum_by
from c45.tree.trace import PRUNE, RAISE


@dataclass(frozen=True)
class EBP(Pruner):
    """Error-based pruning, the method of C4.5 (Quinlan, 1993, chapter 4).

    A leaf with n cases and e errors is expected to make n * U(e, n) errors, where U is an upper
    confidence limit on its error rate. From the leaves up, a node becomes a leaf if
    as_leaf <= as_subtree + slack and as_leaf <= as_branch + slack. Failing that, its largest
    branch takes its place and all its cases if as_branch <= as_subtree + slack.

    Parameters
    ----------
    confidence : float
        The chance left above the limit. Lower values prune more.
    bound : {"release8", "j48", "binomial", "normal"}
        U as C4.5 Release 8 computes it, as Weka's J48 does, exactly, or by the plain normal
        approximation of Witten and Frank.
    raising : bool
        Whether a branch may replace its parent. This needs the training rows.
    slack : float
        The errors by which a simpler tree may be worse and still win. Textbooks use 0.
    z : float, optional
        The number of standard deviations, in place of the one that follows from `confidence`.
    """

    name = "ebp"

    confidence: float = 0.25
    bound: str = "release8"
    raising: bool = True
    slack: float = 0.1
    z: float | None = None

    def __post_init__(self) -> None:
        check_fraction("confidence", self.confidence, allow_one=True)
        check_choice("bound", self.bound, BOUNDS)
        check_flag("raising", self.raising)
        check_number("slack", self.slack)
        if self.z is not None:
            check_number("z", self.z)

    def estimated_errors(self, tree: Tree) -> Floats:
        """n * U(e, n) for each node as a leaf, at its price of an error. An empty one has none."""
        tree = tree.smoothed(None)
        estimates, reached = np.zeros(tree.n_nodes), tree.weight > 0
        estimates[reached] = self._bound()(tree.weight[reached], tree.errors[reached])
        return estimates * tree.price

    def judge(self, tree: Tree, evidence: Evidence) -> Trace:
        return bottom_up(tree, self.estimated_errors(tree), slack=self.slack)

    def prune(self, tree: Tree, evidence: Evidence) -> Tree:
        if self.raising and tree.n_nodes > 1:
            cases = required(
                evidence.train,
                "Subtree raising needs the training rows. "
                "Pass train=(X, y), or use EBP(raising=False).",
            )
            pruned = self._prune_and_raise(tree, cases, count_threads(evidence.n_jobs))
        else:
            pruned = super().prune(tree, evidence)
        merged = tree.growth and tree.growth.categorical_splits == "subsets"
        return drop_impossible_values(pruned) if merged else pruned

    def _bound(self) -> Bound:
        return error_bound(self.bound, self.confidence, self.z)

    def _prune_and_raise(self, tree: Tree, cases: Cases, n_threads: int) -> Tree:
        draft = _core.Draft(tree, cases.columns, cases.labels, cases.weights, n_threads)
        bound, rounds = self._bound(), []
        while len(nodes := draft.ready()):
            alternative, n, e, price, carried = draft.alternatives(nodes)
            estimates = carried + sum_by(alternative, bound(n, e) * price, len(carried))
            as_leaf, as_subtree, as_branch = estimates.reshape(3, -1)
            good_enough = as_subtree + self.slack
            cut = no_more(as_leaf, np.minimum(good_enough, as_branch + self.slack))
            lift = ~cut & no_more(as_branch, good_enough)
            k = len(nodes)  # The nodes themselves come first among the leaves.
            rounds.append(
                (
                    draft.origin[nodes],
                    cut,
                    lift,
                    n[:k].copy(),
                    e[:k].copy(),
                    as_leaf,
                    as_subtree,
                    as_branch,
                )
            )
            draft.estimate[nodes] = as_subtree
            draft.decide(nodes, cut, lift)
        nodes, cut, lift, *figures = map(np.concatenate, zip(*rounds, strict=True))
        names = ("cases", "errors", "as_leaf", "as_subtree", "as_branch")
        by_name = dict(zip(names, figures, strict=True))
        record = Trace(tree, nodes, by_name, PRUNE * cut + RAISE * lift)
        return tree.rebuild(*draft.finish(), record, repr(self))
