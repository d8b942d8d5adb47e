"""From votes to probabilities: one factor, fitted on cases that the voters have not seen."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from c45.schema import Cases, Columns, Resampler
from c45.tree import Floats

_FOLDS = 3
_CASES_IN_A_FOLD = 5_000  # A larger table is sampled.
_LEAST, _GREATEST = 1e-3, 100.0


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
    """Training and test cases. A large table is dealt into more folds than are used."""
    resampler = Resampler.of(cases, random_state=0)
    n_dealt = max(_FOLDS, resampler.n_copies // _CASES_IN_A_FOLD)
    used = list(islice(resampler.folds(n_dealt), _FOLDS))
    for held in used:
        rest = np.sum(used, axis=0) - held
        if held.any() and rest.any():
            yield cases.drawn(rest), cases.drawn(held)
