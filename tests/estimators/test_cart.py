"""CART has an estimator of its own."""

import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from c45 import CARTClassifier
from c45.pruning import CCP
from support.estimator_checks import run_check
from support.oracle import Oracle
from support.tables import random_table
from support.trees import assert_same_tree


@parametrize_with_checks([CARTClassifier()])
def test_estimator_checks(estimator, check):
    run_check(estimator, check)


@pytest.mark.parametrize("seed", range(3))
def test_it_grows_by_gini_and_prunes_by_cost_complexity(seed):
    X, y, weights = random_table(seed, 150, 3, 0, "real", ["distinct", "category", "rounded"])
    plain = {"min_cases": 0, "scale_min_cases": False, "collapse": False, "threshold": "midpoint"}
    oracle = Oracle(
        X, y, weights, criterion="gini", categorical_splits="binary", max_depth=3, **plain
    )
    model = CARTClassifier(max_depth=3).fit(X, y, weights)
    assert_same_tree(model.unpruned_tree_.to_dict(), oracle.to_dict(oracle.unpruned))
    assert model.tree_.pruned_by == (repr(CCP()),)
