"""Tests of whether learners differ, on one data set and across many."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import stats

DECIMALS = 12  # Means that differ only by rounding are ties.


class Outcome(NamedTuple):
    statistic: float
    p_value: float


def corrected_standard_error(scores: ArrayLike, test_to_train: float) -> float:
    """Of a mean over folds, widened as their training rows overlap (Nadeau and Bengio, 2003)."""
    values = np.asarray(scores, float)
    if len(values) < 2:
        return math.nan
    return math.sqrt((1 / len(values) + test_to_train) * values.var(ddof=1))


def corrected_t_test(differences: ArrayLike, test_to_train: float) -> Outcome:
    """The two-sided corrected resampled t-test, on two learners' differences fold by fold."""
    values = _rounded(differences)
    if len(values) < 2:
        return Outcome(math.nan, math.nan)
    if not values.any():
        return Outcome(0.0, 1.0)
    with np.errstate(divide="ignore"):
        t = float(values.mean() / corrected_standard_error(values, test_to_train))
    return Outcome(t, float(2 * stats.t.sf(abs(t), len(values) - 1)))


def wilcoxon(differences: ArrayLike) -> Outcome:
    """The two-sided signed-ranks test on differences by data set. Zeros' ranks are split evenly.

    The p-value is exact, also with ties: it counts all the ways to give signs to the ranks.
    """
    values = _rounded(differences)
    if not len(values):
        return Outcome(math.nan, math.nan)
    ranks = stats.rankdata(abs(values))
    smaller = min(ranks[values > 0].sum(), ranks[values < 0].sum())
    chances = np.zeros(round(2 * smaller) + 1)  # Of each sum up to that one, in half ranks.
    chances[0] = 1
    for step in (2 * ranks[values != 0]).astype(int):
        chances[step:] += chances[:-step]
        chances /= 2
    return Outcome(float(smaller + ranks[values == 0].sum() / 2), min(1, float(2 * chances.sum())))


def average_ranks(losses: ArrayLike) -> NDArray[np.float64]:
    """From a row per data set and a column per learner. The least loss has rank 1."""
    return np.asarray(_ranks(losses).mean(axis=0))


def friedman(losses: ArrayLike) -> Outcome:
    """Friedman's chi-square test, corrected for ties, of whether all learners rank alike."""
    ranks = _ranks(losses)
    n_learners = ranks.shape[1]
    centred = ranks - (n_learners + 1) / 2
    if not centred.any():
        return Outcome(0.0, 1.0)
    chi_square = (n_learners - 1) * (centred.sum(axis=0) ** 2).sum() / (centred**2).sum()
    return Outcome(float(chi_square), float(stats.chi2.sf(chi_square, n_learners - 1)))


def critical_difference(n_learners: int, n_datasets: int, alpha: float = 0.05) -> float:
    """The gap in average rank beyond which Nemenyi's test separates two learners (Demšar, 2006)."""
    q = float(stats.studentized_range.ppf(1 - alpha, n_learners, np.inf))
    return q * math.sqrt(n_learners * (n_learners + 1) / (12 * n_datasets))


def geometric_means(sizes: ArrayLike) -> NDArray[np.float64]:
    """Of each column. Sizes differ a thousandfold between sets, so one would rule a plain mean."""
    return np.asarray(stats.gmean(sizes))


def _ranks(losses: ArrayLike) -> NDArray[np.float64]:
    return np.asarray(stats.rankdata(_rounded(losses), axis=1))


def _rounded(values: ArrayLike) -> NDArray[np.float64]:
    return np.asarray(values, float).round(DECIMALS)
