"""Subsets, soft thresholds and windowing. The references cover the first two on real data."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import c45
from c45 import C45Classifier, InputError, Tree


def many_categories(n_values, n_rows):
    random = np.random.default_rng(0)
    codes = random.integers(n_values, size=n_rows)
    return pd.DataFrame({"c": pd.Categorical(codes, range(n_values))}), codes % 3


@pytest.mark.parametrize("n_values", [9, 300])
def test_subsets_gather_the_categories_of_each_class(n_values):
    X, y = many_categories(n_values, 6000)
    root = C45Classifier(categorical_splits="subsets").fit(X, y).tree_.to_dict()
    assert sorted(root["subsets"]) == [list(range(k, n_values, 3)) for k in range(3)]


def test_subsets_do_not_depend_on_whether_a_column_is_counted_or_listed():
    X, y = many_categories(40, 900)
    y = np.where(np.random.default_rng(1).random(900) < 0.3, 0, y)
    X = X.mask(np.arange(900)[:, None] % 11 == 0)
    padded = X.assign(c=X["c"].cat.add_categories(range(40, 100)))
    X = X.assign(c=X["c"].cat.add_categories([40]))
    a, b = (C45Classifier(categorical_splits="subsets").fit(t, y).tree_ for t in (X, padded))
    assert a.n_nodes > 3
    assert_allclose(a.distribution, b.distribution)


def test_too_many_categories_to_merge():
    with pytest.raises(InputError, match="'c' has 4,001 categories"):
        C45Classifier(categorical_splits="subsets").fit(*many_categories(4001, 20_000))


def test_a_soft_threshold_divides_a_row_along_two_straight_lines():
    leaves = [{"distribution": [5, 0]}, {"distribution": [0, 5]}]
    test = {"attribute": "x", "threshold": 2.0, "soft": [1.0, 6.0], "children": leaves}
    tree = Tree.from_dict({"distribution": [5, 5], **test})
    X = pd.DataFrame({"x": [0, 1, 1.5, 2, 4, 6, np.inf, np.nan]})
    assert_allclose(tree.predict_proba(X)[:, 0], [1, 1, 0.75, 0.5, 0.25, 0, 0, 0.5])
    assert tree.to_dict()["soft"] == [1, 6]


def test_infinite_values_leave_a_threshold_hard():
    X, y = [[-np.inf], [0], [0], [1], [1], [np.inf]], [0, 0, 0, 1, 1, 1]
    model = C45Classifier(soft_thresholds=True).fit(X, y)
    assert np.isfinite(model.predict_proba(X)).all()
    assert model.predict(X).tolist() == y


@pytest.mark.parametrize("pruning", ["ebp", "pep", "rep", None])
def test_windowing_is_seeded_and_ends_with_all_the_rows(pruning):
    X, y = c45.datasets.load("soybean")
    a, b, other = (
        C45Classifier(window_trials=2, pruning=pruning, random_state=seed).fit(X, y)
        for seed in (0, 0, 1)
    )
    assert a.tree_.to_dict() == b.tree_.to_dict() != other.tree_.to_dict()
    assert a.score(X, y) > 0.85
    if pruning != "rep":
        assert_allclose(a.tree_.distribution[0], y.value_counts()[a.classes_])


def test_a_window_of_all_the_rows_is_plain_growth():
    X, y = c45.datasets.load("vote")
    windowed = C45Classifier(window_trials=1, window_size=len(X)).fit(X, y)
    assert str(windowed.tree_) == str(C45Classifier().fit(X, y).tree_)


def test_windowing_goes_on_until_no_other_row_is_wrong():
    X, y = c45.datasets.load("iris")
    assert c45.ID3Classifier(window_trials=1, window_size=3).fit(X, y).score(X, y) == 1


def test_min_gain_lets_an_equal_score_pass_and_is_saved(tmp_path):
    X, y = [["a"], ["b"], ["c"], ["d"]] * 2, list("ppqq") * 2  # A gain of 1, and a ratio of 0.5.
    assert C45Classifier(criterion="gain", min_gain=1).fit(X, y).unpruned_tree_.n_leaves == 4
    assert C45Classifier(min_gain=0.5).fit(X, y).unpruned_tree_.n_leaves == 4
    c45.save(C45Classifier(min_gain=0.6).fit(X, y), tmp_path / "m.json")
    model = c45.load(tmp_path / "m.json")
    assert model.min_gain == 0.6
    assert "min_gain=0.6" in model.tree_.why_leaf()
