"""From votes to probabilities: one factor, fitted on cases that the voters have not seen."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from pandas.util import hash_array

from c45.schema import Cases, Columns
from c45.tree import Floats

_FOLDS = 3
_CASES_IN_A_FOLD = 5_000  # A larger table is sampled.
_LEAST, _GREATEST = 1e-3, 100.0
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def probabilities(votes: Floats, sharpness: float) -> Floats:
    """In proportion to exp(sharpness * votes)."""
    odds: Floats = np.exp(sharpness * (votes - votes.max(axis=1, keepdims=True)))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


def fit_sharpness(cases: Cases, vote: Callable[[Cases, Columns], Floats]) -> float:
    """The factor of least log loss in cross-validation. `vote` learns, then votes on other rows.

    A penalty of (factor - 1)² / 2 keeps it finite when no held-out case is misclassified.
    """
    from scipy.optimize import brentq

    tested = [(vote(train, test.columns), test) for train, test in folds(cases)]

    def slope(sharpness: float) -> float:
        total = sharpness - 1
        for votes, test in tested:
            expected = (probabilities(votes, sharpness) * votes).sum(axis=1)
            total += test.row_weights @ (expected - votes[np.arange(len(test)), test.labels])
        return total

    if slope(_LEAST) >= 0:
        return _LEAST
    return _GREATEST if slope(_GREATEST) <= 0 else float(brentq(slope, _LEAST, _GREATEST))


def folds(cases: Cases) -> Iterator[tuple[Cases, Cases]]:
    """Training and test cases, dealt out like cards, class by class.

    A row of weight 3 is three cards, and the pack is ordered by the rows' contents. So the folds
    are the same for any order of the rows, and for copies in place of weights.
    """
    weights = cases.row_weights
    own = weights if cases.class_weight is None else weights / cases.class_weight[cases.labels]
    cards = np.maximum(own.round(), 1)
    order = np.lexsort((weights, _fingerprints(cases), cases.labels))
    last = np.empty(len(cases))
    last[order] = np.cumsum(cards[order])
    hands = max(_FOLDS, cards.sum() // _CASES_IN_A_FOLD)  # Those past the folds go unused.
    dealt = [(last - hand) // hands - (last - cards - hand) // hands for hand in range(_FOLDS)]
    for held in dealt:
        rest = sum(dealt) - held
        if held.any() and rest.any():
            yield _weighted(cases, weights * rest / cards), _weighted(cases, weights * held / cards)


def _fingerprints(cases: Cases) -> NDArray[np.uint64]:
    result = np.zeros(len(cases), np.uint64)
    for column in cases.columns:
        result = result * _MIXER + hash_array(np.nan_to_num(column.astype(float), nan=np.pi))
    return result


def _weighted(cases: Cases, weights: Floats) -> Cases:
    return replace(cases, weights=weights).take(np.flatnonzero(weights))
