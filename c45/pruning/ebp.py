"""Error-based pruning."""

from dataclasses import dataclass, replace

import numpy as np

from c45 import _core
from c45._util.threads import count_threads
from c45.options.declaration import FLAG, fraction, number, one_of, option
from c45.pruning.base import Pruner, required
from c45.pruning.bounds import BOUNDS, error_bound
from c45.pruning.sweeps import bottom_up
from c45.schema import Cases
from c45.tree import ClassCounts, Evidence, Floats, Indices, Shape, Trace, Tree
from c45.tree.typed import require_class_counts
from c45.tree.working import Formula, figure, sum_of
from c45.tree.working.pruning import Judgement

_MOST_LIMITS_LISTED = 12
_FIGURES = ("cases", "errors", "as_leaf", "as_subtree", "as_branch")


@dataclass(frozen=True)
class EBP(Pruner):
    """Error-based pruning, the method of C4.5 (Quinlan, 1993, chapter 4).

    A leaf with n cases and e errors is expected to make n * U(e, n) errors, where U is an upper
    confidence limit on its error rate. From the leaves up, a node becomes a leaf if
    as_leaf <= as_subtree + slack and as_leaf <= as_branch + slack. Failing that, its largest
    branch takes its place and all its cases if as_branch <= as_subtree + slack.
    """

    name = "ebp"
    reads_only_errors = True

    confidence: float = option(
        0.25, fraction(up_to_one=True), "The chance left above the limit: lower values prune more."
    )
    bound: str = option(
        "release8",
        one_of(BOUNDS),
        "U as C4.5 Release 8 computes it, as Weka's J48 does, exactly, or by the plain normal "
        "approximation of Witten and Frank.",
    )
    raising: bool = option(
        True, FLAG, "Whether a branch may replace its parent. This needs the training rows."
    )
    slack: float = option(
        0.1,
        number(),
        "The errors by which a simpler tree may be worse and still win. Textbooks use 0.",
    )
    z: float | None = option(
        None,
        number(),
        "The number of standard deviations, in place of the one that follows from `confidence`.",
    )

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
            require_class_counts(tree, "Subtree raising, which EBP(raising=False) leaves out,")
            cases = required(
                evidence.train,
                "Subtree raising needs the training rows. "
                "Pass train=(X, y), or use EBP(raising=False).",
            )
            pruned = self._prune_and_raise(tree, cases, evidence)
        else:
            pruned = super().prune(tree, evidence)
        merged = tree.growth and tree.growth.categorical_splits == "subsets"
        return _drop_impossible_values(pruned) if merged else pruned

    def formulas(self, judgement: Judgement) -> list[Formula]:
        tree, figures = judgement.tree, judgement.figures
        if tree.cost_matrix is not None:
            return []
        leaves = [leaf for leaf in judgement.leaves if tree.weight[leaf] > 0]
        n = np.append(figures["cases"], tree.weight[leaves])
        e = np.append(figures["errors"], tree.errors[leaves])
        estimates = self._bound()(n, e)
        names = (
            f"U({figure(errors)}, {figure(cases)})" for errors, cases in zip(e, n, strict=True)
        )
        limits = [
            Formula(name, "", limit) for name, limit in zip(names, estimates / n, strict=True)
        ]
        own, *below = (f"{figure(c)} * {figure(u.value)}" for c, u in zip(n, limits, strict=True))
        as_leaf = [limits[0], Formula("as_leaf", own, estimates[0])]
        if not np.isclose(total := estimates[1:].sum(), figures["as_subtree"]):
            return as_leaf  # Raising has sent the leaves other cases.
        rate = Formula("the subtree's rate", f"{figure(total)} / {figure(n[0])}", total / n[0])
        listed = limits[1:] if len(leaves) <= _MOST_LIMITS_LISTED else []
        return [*as_leaf, *listed, Formula("as_subtree", sum_of(below), total), rate]

    def _bound(self) -> _core.ErrorBound:
        return error_bound(self.bound, self.confidence, self.z)

    def _prune_and_raise(self, tree: Tree, cases: Cases, evidence: Evidence) -> Tree:
        """Raising moves the rows, so the kernel makes this pass."""
        n_threads = count_threads(evidence.n_jobs)
        draft = _core.RaisingTree(tree, cases, evidence.ranks, self._bound(), self.slack, n_threads)
        nodes, decisions, *figures = draft.record().T
        by_name = dict(zip(_FIGURES, figures, strict=True))
        record = Trace(tree, nodes.astype(np.int32), by_name, decisions.astype(int))
        origin, is_cut, counts, label = draft.finish()
        histograms = ClassCounts(*counts, tree.counts.n_classes)
        return self._rebuild(tree, record, origin, is_cut, histograms, label)


def _drop_impossible_values(tree: Tree) -> Tree:
    """Take from each subset test's last branch the categories that a test above has kept out.

    A branch that is left with no category goes.
    """
    shape, attribute = tree.shape, tree.tests.attribute.tolist()
    parent, n_children = shape.parent.tolist(), shape.n_children.copy()
    kept = np.ones(tree.n_nodes, dtype=bool)
    groups: dict[int, Indices] = {}
    for node in np.flatnonzero(tree.tests.kind == _core.TestKind.SUBSET).tolist():
        own = groups[node] = tree.test(node).branch_of_category.copy()
        above = node  # It climbs to the branch of the nearest test on the same attribute.
        while above and attribute[parent[above]] != attribute[node]:
            above = parent[above]
        if above:
            last = n_children[node] - 1
            own[(own == last) & (groups[parent[above]] != shape.branch(above))] = -1
            if last not in own and last != tree.tests.unknown_branch[node]:
                n_children[node], kept[shape.first_child[node] + last] = last, False
    return replace(
        tree,
        shape=Shape(n_children[kept]),
        tests=tree.tests.with_groups(groups).take(np.flatnonzero(kept), tree.is_leaf[kept]),
        counts=tree.counts.take(np.flatnonzero(kept)),
        label=tree.label[kept],
        typed=tree.typed.take(np.flatnonzero(kept)),
    )
