"""A sequence of ever smaller prunings, and the choice of one by its estimated error."""

from dataclasses import replace

import numpy as np

from c45.pruning.losses import moments, moments_on, training_loss
from c45.pruning.sweeps import no_more
from c45.schema import Cases
from c45.tree import Floats, Indices, Trace, Tree
from c45.tree.typed import HoldoutCounts

_SAME_VALUE = 1e-10  # as a share of the larger one


class NestedPrunings:
    """The trees that are left as a parameter rises from 0, if each test goes once it is `cut_at`.

    Step j is the tree for every value from `values[j]` up to the next.
    """

    def __init__(
        self,
        tree: Tree,
        parameter: str,
        cut_at: Floats,
        impurity: str | None = None,
        **figures: Floats,
    ) -> None:
        cut_at = cut_at.copy()
        for level in tree.shape.levels:  # A test goes with its parent at the latest.
            above = np.repeat(cut_at[level.inner], tree.shape.n_children[level.inner])
            np.minimum(cut_at[level.children], above, out=cut_at[level.children])
        values = np.unique(np.append(cut_at[tree.shape.inner], 0))
        self.values: Floats = values[np.append(True, np.diff(values) > _SAME_VALUE * values[1:])]
        self.tree, self.parameter, self.impurity = tree, parameter, impurity
        self.figures = {**figures, "cut_at": cut_at}
        self.step_of_node = self.step_at(cut_at)

    def step_at(self, values: Floats) -> Indices:
        return np.searchsorted(self.values, values * (1 + _SAME_VALUE), side="right") - 1

    def totals(self, by_node: Floats) -> Floats:
        """For each step, the sum of a figure over that tree's leaves."""
        tests = self.tree.shape.inner
        rise = (by_node - self.tree.shape.sum_over_children(by_node))[tests]
        rises = np.bincount(self.step_of_node[tests], rise, len(self.values))
        totals: Floats = by_node[self.tree.is_leaf].sum() + np.cumsum(rises)
        return totals

    def table(self) -> dict[str, Floats | Indices]:
        tree = self.tree
        leaves = self.totals(np.ones(tree.n_nodes)).astype(int)
        table = {self.parameter: self.values, "leaves": leaves, "errors": self.totals(tree.errors)}
        if self.impurity:
            return table | {self.impurity: self.totals(training_loss(tree, self.impurity))}
        return table if tree.cost_matrix is None else table | {"cost": self.totals(tree.loss)}

    def training_moments(self) -> Floats:
        """As `losses.moments`, with a column for each step."""
        return np.array([*map(self.totals, moments(self.tree, self.tree.distribution.copy()))])

    def moments_on(self, cases: Cases | HoldoutCounts) -> Floats:
        return np.array([*map(self.totals, moments_on(self.tree, cases, self.impurity))])

    def judge(self, value: float) -> Trace:
        """Prune at one value of the parameter."""
        cut = self.step_of_node <= self.step_at(np.array(value, dtype=float))
        figures = self.figures | {self.parameter: np.full(self.tree.n_nodes, value)}
        return Trace.of(self.tree, self.tree.shape.inner, cut, figures)

    def choose(self, means: Floats, n_scored: float, standard_errors: float) -> Trace:
        """Take the smallest tree whose mean loss is within so many standard errors of the best.

        `means` are moments per case. With no costs or impurity, the mean is the error rate.
        """
        rates = means[0].clip(0)
        spread = np.sqrt((means[-1] - rates**2).clip(0) / n_scored)
        best = rates.argmin()
        step = np.flatnonzero(no_more(rates, rates[best] + standard_errors * spread[best]))[-1]
        chosen = np.arange(len(rates)) == step
        candidates = {**self.table(), "estimate": rates, "standard_error": spread, "chosen": chosen}
        return replace(self.judge(self.values[step]), candidates=candidates)

    def choose_on(self, holdout: Cases | HoldoutCounts, standard_errors: float) -> Trace:
        weight = holdout.total_weight
        return self.choose(self.moments_on(holdout) / weight, weight, standard_errors)
