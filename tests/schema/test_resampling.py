"""Folds, hold-out sets and samples."""

import numpy as np
import pytest

from c45 import InputError
from c45.schema import Resampler
from support.folds import fold_numbers

LABELS = np.random.default_rng(0).permutation(np.repeat([0, 1, 3, 4], [50, 23, 7, 1]))
ONES = np.ones(len(LABELS), int)
DRAWS = [
    lambda state: fold_numbers(LABELS, 5, state),
    lambda state: Resampler(LABELS, ONES, state).holdout(0.3),
    lambda state: Resampler(LABELS, ONES, state).bootstrap(),
    lambda state: Resampler(LABELS, ONES, state).sample(ONES, 30),
]


@pytest.mark.parametrize("scale", [100, 10**12])
def test_counts_are_divided_as_their_copies_would_be(scale):
    counts = np.array([10, 90, 80, 20]) * scale
    resampler = Resampler(np.array([0, 1, 0, 1]), counts, 0)
    folds = np.array(list(resampler.folds(4)))
    assert folds.sum(axis=0).tolist() == counts.tolist()
    drawn, left_out = resampler.bootstrap()
    assert drawn.sum() == counts.sum()
    for found, share in [
        (folds[2], 0.25),
        (resampler.holdout(0.3), 0.3),
        (drawn, 1),
        (left_out, 0.368),
        (resampler.sample(counts, counts.sum() // 2), 0.5),
    ]:
        assert found == pytest.approx(counts * share, rel=0.2)


@pytest.mark.parametrize("n_folds", [2, 10, len(LABELS)])
def test_folds_differ_by_one_row_at_most_overall_and_in_each_class(n_folds):
    counts = np.zeros((5, n_folds), int)
    np.add.at(counts, (LABELS, fold_numbers(LABELS, n_folds, 0)), 1)
    assert np.ptp(counts, axis=1).max() <= 1
    assert np.ptp(counts.sum(axis=0)) <= 1


@pytest.mark.parametrize("share", [0.01, 1 / 3, 0.5, 0.99])
def test_a_share_is_even_over_the_classes_and_leaves_a_row_of_each(share):
    marked = Resampler(LABELS, ONES, 0).holdout(share) > 0
    assert set(LABELS[~marked]) == set(LABELS)
    taken = np.bincount(LABELS[marked], minlength=5)
    assert np.abs(taken - share * np.bincount(LABELS)).max() <= 1


@pytest.mark.parametrize("draw", DRAWS)
@pytest.mark.parametrize("state", [int, np.random.RandomState, np.random.default_rng])
def test_the_seed_decides_the_draw(draw, state):
    assert np.array_equal(draw(state(1)), draw(state(1)))
    assert not np.array_equal(draw(state(1)), draw(state(2)))


@pytest.mark.parametrize("draw", DRAWS)
def test_no_seed_draws_afresh(draw):
    assert not np.array_equal(draw(None), draw(None))


@pytest.mark.parametrize("draw", DRAWS)
@pytest.mark.parametrize("state", [-1, 0.5, "seven"])
def test_a_bad_seed_is_refused(draw, state):
    with pytest.raises(InputError, match="random_state="):
        draw(state)
