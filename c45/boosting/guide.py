"""Boosted trees as a guide for one tree.

A row's class is a noisy draw from its true chances. The guide estimates those chances, and a tree
that is grown on them is led astray far less (Breiman and Shang, 1996).
"""

import math
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from c45._util.progress import tracked
from c45.boosting.rounds import Booster
from c45.boosting.search import DEPTHS, Trial, search
from c45.schema import Cases
from c45.tree import Floats
from c45.tree.predictor import LEAST_PROBABILITY
from c45.tree.shape import row_sums

_MOST_CLASSES_IN_A_ROW = 4
_LEAST_CHANCE, _LEAST_SHARE_OF_PRIOR = 0.02, 0.1  # A chance below both is not worth a case.
_LEAST_DIFFICULTY = 0.01


class Guide(NamedTuple):
    cases: Cases  # A row enters once for each likely class, with that chance as its weight.
    # From 0 to 1: the guide's loss on held-out rows, as a share of the loss of the class totals.
    difficulty: float
    # From 0 to 1: how much lower its loss is on the rows it learned from than on held-out rows.
    overfit: float
    class_entropy: float  # Of the class totals, in bits.
    best: Trial
    trials: list[Trial]

    @property
    def bits(self) -> float:
        """Its total log loss, in bits, on a new table of the same size."""
        return self.cases.total_weight * self.best.loss / math.log(2)


def make_guide(booster: Booster, random_state: object) -> Guide:
    cases, weights = booster.indexed.cases, booster.indexed.cases.row_weights
    best, trials = search(booster, DEPTHS, random_state)
    depth, rate, n_rounds = best.plan()
    for step in tracked(islice(booster.rounds(weights, depth, rate), n_rounds), "Guide", n_rounds):
        chances = step.probabilities
    prior = np.bincount(cases.labels, weights, chances.shape[1]) / weights.sum()
    own_loss, prior_loss = (
        float(np.average(-np.log(right.clip(LEAST_PROBABILITY)), weights=weights))
        for right in (chances[np.arange(len(cases)), cases.labels], prior[cases.labels])
    )
    difficulty = max(_share(best.loss, prior_loss), _LEAST_DIFFICULTY)
    overfit = 1 - _share(own_loss, best.loss)
    class_entropy = round(prior_loss / math.log(2), 4)
    return Guide(_spread(cases, chances, prior), difficulty, overfit, class_entropy, best, trials)


def _share(part: float, whole: float) -> float:
    """Rounded, so that the order in which the rows were summed changes nothing."""
    return round(part / whole, 4) if part < whole else 1


def _spread(cases: Cases, chances: Floats, prior: Floats) -> Cases:
    """Chances too small to keep go to the row's own class, so that each row keeps its weight."""
    kept = chances * (chances > np.minimum(_LEAST_CHANCE, _LEAST_SHARE_OF_PRIOR * prior))
    left_out = row_sums(chances - kept)
    if len(prior) > _MOST_CLASSES_IN_A_ROW:
        kept = _likeliest(kept)
        left_out[row_sums(kept) == 0] = 1  # Too many classes tie for first place.
    kept[np.arange(len(cases)), cases.labels] += left_out
    rows, labels = np.nonzero(kept)
    weights = cases.row_weights[rows] * kept[rows, labels]
    return replace(cases.take(rows), labels=labels.astype(np.int32), weights=weights, counts=None)


def _likeliest(chances: Floats) -> Floats:
    """Each row's few likeliest classes, scaled up to take over the chances of the others.

    The others can add up to most of the row. Giving that to its own class would restore the noise.
    """
    place = -_MOST_CLASSES_IN_A_ROW - 1
    best_left_out = np.partition(chances, place)[:, [place]]
    kept = chances * (chances > best_left_out * (1 + 1e-9))
    sums = row_sums(kept)
    scaled: Floats = kept * (row_sums(chances) / np.where(sums > 0, sums, 1))[:, None]
    return scaled
