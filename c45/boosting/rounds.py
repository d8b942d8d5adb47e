"""The rounds of boosting: each tree is grown with more weight on the cases that are in doubt.

A leaf's votes are one Newton step toward the least log loss (Friedman, Hastie and Tibshirani,
2000). docs/learners.md has the steps.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from c45 import _core
from c45._util.progress import tracked
from c45.boosting.committee import Committee
from c45.growth import IndexedCases
from c45.pruning import EBP
from c45.tree import Evidence, Floats, Tree
from c45.tree.routing import add_votes, route
from c45.tree.shape import sum_by

# A case's doubt is the probability that the trees so far give to the wrong classes.
_RIDGE = 0.6  # Times sqrt(cases) * mean doubt, it is added to each curvature to damp small leaves.
_LONGEST_STEP = 2.0  # Newton's method overshoots where a class is rare.


class Plan(NamedTuple):
    max_depth: int | None
    learning_rate: float
    n_estimators: int


class Round(NamedTuple):
    tree: Tree
    votes: Floats  # By node and class.
    # By case and class, from all the trees so far. The next round overwrites this array.
    probabilities: Floats


class Booster(NamedTuple):
    """What all rounds share."""

    indexed: IndexedCases
    pruner: EBP | None
    n_jobs: int | None

    def committee(self, plan: Plan) -> Committee:
        cases, trees, votes, errors = self.indexed.cases, [], [], []
        rounds = self.rounds(cases.row_weights, plan.max_depth, plan.learning_rate)
        for step in tracked(islice(rounds, plan.n_estimators), "Boosting", plan.n_estimators):
            trees.append(step.tree)
            votes.append(step.votes)
            wrong = step.tree.decision_rule.classes(step.probabilities) != cases.labels
            errors.append(wrong @ cases.row_weights / cases.total_weight)
        schema, errors_so_far = trees[0].schema, np.minimum(errors, 1)
        return Committee(schema, tuple(trees), tuple(votes), plan.learning_rate, errors_so_far)

    def rounds(self, weights: Floats, max_depth: int | None, rate: float) -> Iterator[Round]:
        """Endless rounds. A case of weight 0 is not learned from, but is voted on."""
        cases, options = self.indexed.cases, replace(self.indexed.options, max_depth=max_depth)
        is_crisp, view = options.unknowns == "branch", _core.ColumnView(cases.columns)
        labels, n_classes, total = cases.labels, len(cases.schema.classes), weights.sum()
        prior = (sum_by(labels, weights, n_classes) + 1 / n_classes) / (total + 1)
        start = np.log(prior / prior.max()) / rate  # The first tree's votes include this.
        chances, leaves = np.ones((len(cases), n_classes)), np.zeros(len(cases), np.int32)
        doubts = _core.revise_chances(leaves, prior[None], labels, weights, chances)
        inverse_weights = np.divide(1, weights, out=np.zeros(len(cases)), where=weights > 0)
        while True:
            mean_doubt = doubts.sum() / total
            tilted = doubts / mean_doubt
            # The more a few cases outweigh the rest, the more a category gains by luck.
            charge = options.category_cost * float((tilted * inverse_weights) @ tilted / total)
            tree = self._pruned(self.indexed.grow(tilted, replace(options, category_cost=charge)))
            if is_crisp:
                leaves = _core.RoutingTable(tree).ends(view, len(cases))
            else:
                route(tree, cases.columns, self.n_jobs, leaves=leaves)
            sums = _core.slopes_and_curvatures(leaves, tree.n_nodes, labels, weights, chances)
            votes = _newton_steps(sums[0], sums[1] + _RIDGE * math.sqrt(total) * mean_doubt)
            voters, cast = (leaves, votes) if is_crisp else self._blended(tree, votes)
            doubts = _core.revise_chances(voters, np.exp(rate * cast), labels, weights, chances)
            yield Round(tree, start + votes, chances)
            start = np.zeros(n_classes)

    def _blended(self, tree: Tree, votes: Floats) -> tuple[NDArray[np.int32], Floats]:
        """A case that can reach several leaves counts as a leaf of its own, with their votes."""
        cases = self.indexed.cases
        by_case = np.zeros((len(cases), votes.shape[1]))
        add_votes([(tree, votes)], cases.columns, self.n_jobs, by_case)
        return np.arange(len(cases), dtype=np.int32), by_case

    def _pruned(self, tree: Tree) -> Tree:
        if self.pruner is None:
            return tree
        tree = self.pruner.prune(tree, Evidence())
        # The trace would keep the whole unpruned tree alive.
        return replace(tree, history=replace(tree.history, trace=None))


def _newton_steps(slopes: Floats, curvatures: Floats) -> Floats:
    """All classes step at once, so each may go only part of the way (Friedman, 2001)."""
    steps: Floats = slopes / curvatures * (1 - 1 / slopes.shape[1])
    return steps.clip(-_LONGEST_STEP, _LONGEST_STEP)
