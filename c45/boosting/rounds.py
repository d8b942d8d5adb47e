"""The rounds of boosting: each tree is grown with more weight on the cases that are in doubt.

A tree's vote is its class probabilities. With two classes this is the weight update of Gentle
AdaBoost (Friedman, Hastie and Tibshirani, 2000).
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np

from c45.growth import Nursery
from c45.options import GrowthOptions
from c45.pruning import EBP
from c45.schema import Cases
from c45.tree import Evidence, Floats, Tree

_LEAST_DOUBT = 1e-12  # Beside the greatest. It keeps every weight positive.


class Round(NamedTuple):
    tree: Tree
    votes: Floats  # Of all the trees so far, by training case and class.


def rounds(
    cases: Cases, growth: GrowthOptions, pruner: EBP | None, n_jobs: int | None
) -> Iterator[Round]:
    """As many rounds as are asked for, on one index of the table."""
    nursery, weights = Nursery(cases, growth, n_jobs), cases.weights
    votes = np.zeros((len(cases), len(cases.schema.classes)))
    for number in count():
        if number:
            weights = cases.row_weights * _doubt(votes, cases)
            weights *= cases.total_weight / weights.sum()  # Weights count as cases.
        tree = nursery.grow(weights)
        if pruner is not None:
            # The record would keep the whole unpruned tree alive.
            tree = replace(pruner.prune(tree, Evidence()), record=None)
        tree = tree.smoothed(growth.smoothing)
        votes = votes + tree.estimate(cases.columns, n_jobs)
        yield Round(tree, votes)


def _doubt(votes: Floats, cases: Cases) -> Floats:
    """In proportion to the sum, over the wrong classes, of exp(their lead over the right one)."""
    right = np.arange(len(cases)), cases.labels
    leads = votes - votes[right][:, None]
    leads[right] = -np.inf
    leads -= leads.max(initial=np.finfo(float).min)  # With one class there is no lead.
    doubt: Floats = np.exp(leads, out=leads).sum(axis=1)
    return np.maximum(doubt, _LEAST_DOUBT)
