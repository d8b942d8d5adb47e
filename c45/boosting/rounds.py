"""The rounds of boosting: each tree is grown with more weight on the cases that are in doubt.

A tree's vote is its class probabilities. With two classes this is the weight update of Gentle
AdaBoost (Friedman, Hastie and Tibshirani, 2000).
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from c45.boosting.calibration import fit_sharpness
from c45.boosting.committee import Committee, total_votes
from c45.growth import IndexedCases
from c45.options.growth import GrowthOptions
from c45.pruning import EBP
from c45.schema import Cases, Columns
from c45.tree import Evidence, Floats, Tree

_LEAST_DOUBT = 1e-12  # Beside the greatest. It keeps every weight positive.


class Round(NamedTuple):
    tree: Tree
    votes: Floats  # Of all the trees so far, by training case and class.


def boost(
    cases: Cases, growth: GrowthOptions, pruner: EBP | None, n_rounds: int, n_jobs: int | None
) -> Committee:
    """Grow the trees and calibrate their votes. Costs bear only on the final decision."""
    costs, cases = cases.cost_matrix, replace(cases, cost_matrix=None)

    def vote(train: Cases, test: Columns) -> Floats:
        grown = islice(rounds(train, growth, pruner, n_jobs), n_rounds)
        return total_votes((tree for tree, _ in grown), test, n_jobs)

    trees, errors = [], []
    for tree, votes in islice(rounds(cases, growth, pruner, n_jobs), n_rounds):
        trees.append(tree)
        wrong = tree.decision_rule.classes(votes) != cases.labels
        errors.append(np.average(wrong, weights=cases.weights))
    sharpness = fit_sharpness(cases, vote)
    return Committee(trees[0].schema, tuple(trees), sharpness, np.array(errors), costs)


def rounds(
    cases: Cases, growth: GrowthOptions, pruner: EBP | None, n_jobs: int | None
) -> Iterator[Round]:
    """As many rounds as are asked for, on one index of the table."""
    indexed, weights = IndexedCases(cases, growth, n_jobs), cases.weights
    votes = np.zeros((len(cases), len(cases.schema.classes)))
    for number in count():
        if number:
            weights = cases.row_weights * _doubt(votes, cases)
            weights *= cases.total_weight / weights.sum()  # Weights count as cases.
        tree = indexed.grow(weights)
        if pruner is not None:
            tree = pruner.prune(tree, Evidence())
            # The trace would keep the whole unpruned tree alive.
            tree = replace(tree, history=replace(tree.history, trace=None))
        tree = tree.smoothed("parent")
        votes = votes + tree._estimate(cases.columns, n_jobs)
        yield Round(tree, votes)


def _doubt(votes: Floats, cases: Cases) -> Floats:
    """In proportion to the sum, over the wrong classes, of exp(their lead over the right one)."""
    right = np.arange(len(cases)), cases.labels
    leads = votes - votes[right][:, None]
    leads[right] = -np.inf
    leads -= leads.max(initial=np.finfo(float).min)  # With one class there is no lead.
    doubt: Floats = np.exp(leads, out=leads).sum(axis=1)
    return np.maximum(doubt, _LEAST_DOUBT)
