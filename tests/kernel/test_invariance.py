"""Changes to the input, or to how the work is shared out, that must leave the tree alone."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import c45
from support.tables import WEIGHTS, random_table
from support.trees import assert_same_tree

KINDS = ["distinct", "rounded", "few", "flag", "category", "category"]


def fit(X, y, weights=None, **options):
    return c45.C45Classifier(**options).fit(X, y, sample_weight=weights)


def assert_same_model(actual, expected):
    assert_same_tree(actual.unpruned_tree_.to_dict(), expected.unpruned_tree_.to_dict())
    assert_same_tree(actual.tree_.to_dict(), expected.tree_.to_dict())


@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("unknown", [0, 0.2])
def test_row_order_changes_nothing(unknown, weights):
    X, y, w = random_table(1, 1500, 4, unknown, weights, KINDS)
    order = np.random.default_rng(0).permutation(len(X))
    shuffled = fit(X.iloc[order], y.iloc[order], None if w is None else w[order])
    assert_same_model(shuffled, fit(X, y, w))


@pytest.mark.parametrize("classes", [2, 7])
@pytest.mark.parametrize("unknown", [0, 0.2])
def test_weight_three_is_three_copies_and_weight_zero_is_none(classes, unknown):
    X, y, weights = random_table(2, 1500, classes, unknown, "whole", KINDS)
    copies = np.repeat(np.arange(len(X)), weights)
    assert_same_model(fit(X, y, weights), fit(X.iloc[copies], y.iloc[copies]))


def test_weights_that_sum_to_one_grow_the_unweighted_tree():
    X, y, _ = random_table(3, 512, kinds=KINDS)
    assert_same_model(fit(X, y, np.full(512, 1 / 512)), fit(X, y))


@pytest.mark.parametrize(("unknown", "weights"), [(0, "unit"), (0.1, "real")])
def test_n_jobs_changes_nothing_to_the_last_bit(unknown, weights):
    X, y, w = random_table(4, 30_000, 3, unknown, weights, KINDS)
    alone = fit(X, y, w)
    for n_jobs in (2, 5):
        together = fit(X, y, w, n_jobs=n_jobs)
        assert together.unpruned_tree_.to_dict() == alone.unpruned_tree_.to_dict()
        assert together.tree_.to_dict() == alone.tree_.to_dict()
        np.testing.assert_array_equal(together.predict_proba(X), alone.predict_proba(X))


def test_fits_in_parallel_threads_do_not_disturb_each_other():
    tables = [random_table(seed, 3000, 2 + seed, 0.1 * (seed % 2)) for seed in range(8)]
    with ThreadPoolExecutor(4) as pool:
        models = list(pool.map(lambda table: fit(*table), tables))
    for model, table in zip(models, tables, strict=True):
        assert_same_model(model, fit(*table))
