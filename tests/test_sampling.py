"""Stratified folds and shares."""

import numpy as np
import pytest

from c45 import InputError
from c45.sampling import stratified_folds, stratified_share

LABELS = np.random.default_rng(0).permutation(np.repeat([0, 1, 3, 4], [50, 23, 7, 1]))
DRAWS = [
    lambda state: stratified_folds(LABELS, 5, state),
    lambda state: stratified_share(LABELS, 0.3, state),
]


@pytest.mark.parametrize("n_folds", [2, 10, len(LABELS)])
def test_folds_differ_by_one_row_at_most_overall_and_in_each_class(n_folds):
    counts = np.zeros((5, n_folds), int)
    np.add.at(counts, (LABELS, stratified_folds(LABELS, n_folds, 0)), 1)
    assert np.ptp(counts, axis=1).max() <= 1
    assert np.ptp(counts.sum(axis=0)) <= 1


@pytest.mark.parametrize("share", [0.01, 1 / 3, 0.5, 0.99])
def test_a_share_is_even_over_the_classes_and_leaves_a_row_of_each(share):
    marked = stratified_share(LABELS, share, 0)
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
