"""The automatic tree: its search against a plain one, and what its result must not depend on."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.utils.estimator_checks import parametrize_with_checks

import c45
from c45 import AutoTreeClassifier, C45Classifier, InputError
from c45.pruning import EBP
from c45.schema import Resampler, encode_training


@parametrize_with_checks([AutoTreeClassifier()])
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("costs", [None, {("bad", "good"): 5}])
def test_the_options_it_reports_give_the_same_tree(costs):
    X, y = c45.datasets.load("credit-g")
    model = AutoTreeClassifier(cost_matrix=costs).fit(X, y)
    assert C45Classifier(**model.best_params_).fit(X, y).tree_.to_dict() == model.tree_.to_dict()


def test_the_figures_are_those_of_trees_fitted_one_by_one():
    X, y = c45.datasets.load("glass")
    search = AutoTreeClassifier().fit(X, y).search_
    folds = [held > 0 for held in Resampler.of(encode_training(X, y), 0).folds(10)]
    for row in search.iloc[::3].itertuples():
        model = C45Classifier(
            min_cases=row.min_cases,
            mdl_correction=row.mdl_correction,
            pruning=EBP(row.confidence, slack=row.slack, raising=False),
            threshold="midpoint",
            smoothing="parent",
            smoothing_weight=1,
        )
        errors, loss, leaves = 0, 0, []
        for held in folds:
            model.fit(X[~held], y[~held])
            p, truth = model.predict_proba(X[held]), y[held].to_numpy()[:, None] == model.classes_
            errors += (model.predict(X[held]) != y[held]).sum()
            loss += ((p - truth) ** 2).sum() + p[~truth].sum()
            leaves.append(model.tree_.n_leaves)
        expected = errors / len(y), loss / len(y), np.mean(leaves)
        assert_allclose((row.error, row.loss, row.leaves), expected)
    assert search["chosen"].idxmax() == (search["loss"] * search["leaves"] ** 0.06).idxmin()


def test_row_order_and_threads_do_not_matter():
    X, y = c45.datasets.load("labor")
    order = np.random.default_rng(1).permutation(len(y))
    shuffled = AutoTreeClassifier(n_jobs=2).fit(X.iloc[order], y.iloc[order])
    pd.testing.assert_frame_equal(shuffled.search_, AutoTreeClassifier().fit(X, y).search_)


def test_a_table_of_counts_is_searched_like_its_rows():
    X = pd.DataFrame({"a": list("xxyy"), "b": list("uvuv")})
    y, counts = np.array([0, 0, 0, 1]), np.array([40, 25, 31, 17])
    weighted = AutoTreeClassifier().fit(X, y, counts)
    repeated = AutoTreeClassifier().fit(X.loc[X.index.repeat(counts)], y.repeat(counts))
    pd.testing.assert_frame_equal(weighted.search_, repeated.search_)
    assert weighted.score(X, y) == 1


@pytest.mark.parametrize("class_weight", ["balanced", {"bad": 5}, {"bad": 0.1, "good": 0.02}])
def test_class_weights_put_no_row_on_both_sides_of_a_fold(class_weight):
    cases = encode_training(*c45.datasets.load("credit-g"), class_weight=class_weight)
    shares = np.array(list(Resampler.of(cases, 0).folds(10)))
    assert set(shares.ravel()) == {0, 1}
    assert (shares.sum(axis=0) == 1).all()
    assert (shares.sum(axis=1) == 100).all()


def test_it_prunes_noise_and_keeps_rare_exceptions():
    rng = np.random.default_rng(0)
    X = rng.integers(2, size=(2000, 12))
    noisy = X[:, 0] ^ (rng.random(2000) < 0.3)
    assert AutoTreeClassifier().fit(X, noisy).tree_.n_leaves == 2
    exact = X[:, 0] ^ X[:, 1:7].all(axis=1)
    assert AutoTreeClassifier().fit(X, exact).score(X, exact) == 1


def test_an_identifier_is_not_tested():
    X, y = c45.datasets.load("credit-g")
    model = AutoTreeClassifier(categorical_features=["id"])
    model.fit(X.assign(id=[f"n{i}" for i in X.index]), y)
    assert model.feature_importances_[-1] == 0
    assert set(model.search_["min_cases"]) == {2}


def test_a_higher_penalty_gives_a_smaller_tree():
    X, y = c45.datasets.load("vehicle")
    large, small = (AutoTreeClassifier(size_penalty=p).fit(X, y).tree_.n_leaves for p in (0, 1))
    assert small < large
    for penalty in (-1, 10_000):
        with pytest.raises(InputError, match="size_penalty"):
            AutoTreeClassifier(size_penalty=penalty).fit(X, y)


def test_it_is_saved_with_its_search(tmp_path):
    X, y = c45.datasets.load("labor")
    model = AutoTreeClassifier().fit(X, y)
    c45.save(model, tmp_path / "m.json", full=True)
    loaded = c45.load(tmp_path / "m.json")
    pd.testing.assert_frame_equal(loaded.search_, model.search_)
    assert loaded.best_params_ == model.best_params_
    assert (loaded.predict_proba(X) == model.predict_proba(X)).all()
