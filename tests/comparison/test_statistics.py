"""Each statistic against SciPy or a published figure."""

import numpy as np
import pytest
from scipy import stats

from c45.comparison import statistics


@pytest.mark.parametrize("ratio", [0, 1 / 9, 0.5])
def test_the_corrected_t_is_the_plain_t_deflated(ratio):
    differences = np.random.default_rng(0).normal(0.3, size=100)
    t = stats.ttest_1samp(differences, 0).statistic / np.sqrt(1 + 100 * ratio)
    expected = t, 2 * stats.t.cdf(-abs(t), 99)
    assert statistics.corrected_t_test(differences, ratio) == pytest.approx(expected)


def test_differences_that_never_vary():
    assert statistics.corrected_t_test([0.1 + 0.2 - 0.3] * 9, 0.1).p_value == 1
    assert statistics.corrected_t_test([0.5] * 9, 0.1).p_value == 0
    assert statistics.wilcoxon([0, 0, 0]).p_value == 1
    assert statistics.friedman(np.ones((4, 3))).p_value == 1


@pytest.mark.parametrize("seed", range(5))
def test_wilcoxon_is_exact_with_and_without_ties(seed):
    random = np.random.default_rng(seed)
    distinct, tied = random.normal(0.4, size=20), random.integers(-2, 5, 7)
    assert statistics.wilcoxon(distinct) == pytest.approx(tuple(stats.wilcoxon(distinct)))
    every_sign = stats.wilcoxon(tied, zero_method="zsplit", method=stats.PermutationMethod())
    assert statistics.wilcoxon(tied) == pytest.approx(tuple(every_sign))


def test_friedman_with_ties():
    losses = np.random.default_rng(0).integers(4, size=(12, 5))
    assert statistics.friedman(losses) == pytest.approx(tuple(stats.friedmanchisquare(*losses.T)))
    assert statistics.average_ranks([[1, 2, 2], [3, 1, 2]]).tolist() == [2, 1.75, 2.25]


@pytest.mark.parametrize(("alpha", "published"), [(0.05, 1.25), (0.1, 1.12)])
def test_demsars_critical_differences(alpha, published):
    assert statistics.critical_difference(4, 14, alpha) == pytest.approx(published, abs=0.005)
