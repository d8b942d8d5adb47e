"""From cases to a committee."""

from dataclasses import replace
from itertools import islice

import numpy as np

from c45.boosting.calibration import fit_sharpness
from c45.boosting.committee import Committee, total_votes, winners
from c45.boosting.options import BoostOptions
from c45.boosting.rounds import rounds
from c45.schema import Cases, Columns
from c45.tree import Floats


def boost(cases: Cases, options: BoostOptions, n_jobs: int | None = None) -> Committee:
    """Grow the trees and calibrate their votes. Costs bear only on the final decision."""
    costs, cases = cases.cost_matrix, replace(cases, cost_matrix=None)
    growth, pruner = options.growth(cases), options.pruner()

    def vote(train: Cases, test: Columns) -> Floats:
        grown = islice(rounds(train, growth, pruner, n_jobs), options.n_estimators)
        return total_votes((tree for tree, _ in grown), test, n_jobs)

    trees, errors = [], []
    for tree, votes in islice(rounds(cases, growth, pruner, n_jobs), options.n_estimators):
        trees.append(tree)
        wrong = winners(votes, cases.schema) != cases.labels
        errors.append(np.average(wrong, weights=cases.weights))
    sharpness = fit_sharpness(cases, vote)
    return Committee(trees[0].schema, tuple(trees), sharpness, np.array(errors), costs)
