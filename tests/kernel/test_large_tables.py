"""Short cuts that only tables of thousands of rows take, against ways that lack them."""

import numpy as np
import pytest

import c45
from c45._util.threads import Errands
from c45.growth import merged
from c45.pruning import EBP
from support.oracle import Oracle
from support.tables import random_table
from support.trees import assert_same_tree


@pytest.mark.parametrize("weights", ["unit", "whole", "real"])
@pytest.mark.parametrize(("classes", "unknown"), [(2, 0), (2, 0.05), (2, 0.6), (6, 0.05)])
def test_counted_and_inherited_sums_give_the_tree_of_sorted_lists(classes, unknown, weights):
    """With any `min_gap`, no numeric column is counted."""
    kinds = ["rounded", "few", "few", "flag", "rounded", "few", "category", "mostly_zero"]
    X, y, w = random_table(classes, 6000, classes, unknown, weights, kinds)
    X["rare"] = (X.iloc[:, 0] > 1) * 1.0
    counted, listed = (c45.C45Classifier(min_gap=gap).fit(X, y, w) for gap in (0, 1e-300))
    assert_same_tree(counted.unpruned_tree_.to_dict(), listed.unpruned_tree_.to_dict())
    assert_same_tree(counted.tree_.to_dict(), listed.tree_.to_dict())


@pytest.mark.parametrize(("seed", "unknown", "weights"), [(1, 0, "unit"), (5, 0.1, "real")])
def test_pruning_in_parts_agrees_with_the_oracle(seed, unknown, weights):
    X, y, w = random_table(seed, 7000, 2, unknown, weights, ["few", "category", "few", "flag"])
    oracle = Oracle(X, y, w, 0.25, True, min_cases=10)
    model = c45.C45Classifier(min_cases=10, n_jobs=2).fit(X, y, w)
    assert_same_tree(model.tree_.to_dict(), oracle.to_dict(oracle.pruned))
    again = model.unpruned_tree_.prune(EBP(), train=(X, y, w))
    assert again.trace.equals(model.tree_.trace)


@pytest.mark.parametrize("options", [{}, {"soft_thresholds": True}, {"class_weight": "balanced"}])
def test_merging_equal_rows_changes_nothing(options, monkeypatch):
    X, y, _ = random_table(3, 12_000, 3, 0.05, kinds=["few", "category", "flag"])
    model = c45.C45Classifier(**options)
    assert len(merged(model._learner().encode(X, y))) < 3000
    expected = model.fit(X, y).tree_
    monkeypatch.setattr(c45.growth, "merged", lambda cases: cases)
    assert_same_tree(model.fit(X, y).tree_.to_dict(), expected.to_dict())
    np.testing.assert_allclose(model.predict_proba(X), expected.predict_proba(X))


def test_rows_that_differ_are_not_merged():
    X, y, _ = random_table(3, 12_000, kinds=["few", "distinct"])
    cases = c45.C45Classifier()._learner().encode(X, y)
    assert merged(cases) is cases


@pytest.mark.parametrize("n_threads", [1, 3])
def test_errands_can_await_errands_and_pass_on_errors(n_threads):
    errands = Errands(n_threads)

    def count(depth):
        waits = [errands.start(lambda: count(depth - 1)) for _ in range(2 * bool(depth))]
        return 1 + sum(wait() for wait in reversed(waits))

    assert count(6) == 127
    with pytest.raises(ZeroDivisionError):
        errands.start(lambda: 1 / 0)()
    errands.close()
