"""The automatic tree: what it promises of its leaves, and what its result must not depend on."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import log_loss
from sklearn.utils.estimator_checks import parametrize_with_checks

import c45
from c45 import AutoTreeClassifier, InputError
from c45.boosting.guide import make_guide
from c45.learners.boosting import BoostLearner
from c45.schema import Resampler, encode_training
from support.estimator_checks import run_check
from support.tables import random_table
from support.trees import assert_same_tree


def mixed_table(seed, rows=400, weights="unit"):
    kinds = ["distinct", "category", "few", "category", "rounded"]
    return random_table(seed, rows, 2 + seed % 5, 0.15, weights, kinds)


def assert_same_model(a, b, X):
    assert_same_tree(a.tree_.to_dict(), b.tree_.to_dict())
    assert_allclose(a.predict_proba(X), b.predict_proba(X))
    pd.testing.assert_frame_equal(a.search_, b.search_)


def hard(tree):
    """The same tree without the ranges around its thresholds."""
    return replace(tree, tests=replace(tree.tests, soft=None))


@parametrize_with_checks([AutoTreeClassifier()])
def test_estimator_checks(estimator, check):
    run_check(estimator, check)


@pytest.mark.parametrize("options", [{}, {"max_leaves": 6}, {"unknowns": "fractional"}], ids=str)
@pytest.mark.parametrize("seed", range(4))
def test_every_node_counts_the_training_rows_that_reach_it(seed, options):
    X, y, weights = mixed_table(seed, weights="whole")
    model = AutoTreeClassifier(weight_kind="counts", **options).fit(X, y, weights)
    by_class = weights[:, None] * (y.to_numpy()[:, None] == model.classes_)
    assert model.tree_.n_leaves > 2
    for tree in (model.tree_, model.unpruned_tree_):
        assert_allclose(tree.distribution, hard(tree).decision_path(X).T @ by_class, atol=1e-9)


def test_the_record_of_its_pruning_counts_the_training_rows_too():
    model = AutoTreeClassifier().fit(*c45.datasets.load("credit-g"))
    trace, counts = model.tree_.trace, model.unpruned_tree_.distribution
    assert_allclose(trace["errors"], counts[trace["node"]].min(axis=1))


@pytest.mark.filterwarnings("ignore:Column .* which training never")
@pytest.mark.parametrize("limit", [1, 2, 5, 8])
@pytest.mark.parametrize("seed", range(4))
def test_with_max_leaves_each_row_ends_in_one_of_so_many_leaves(seed, limit):
    X, y, _ = mixed_table(seed)
    model = AutoTreeClassifier(max_leaves=limit, size_penalty=0.01).fit(X, y)
    tree, rng = model.tree_, np.random.default_rng(seed)
    assert tree.n_leaves == limit
    rows = X.apply(lambda column: rng.permutation(column.to_numpy()))
    rows.loc[::3, ["category1", "category3"]] = "unseen"
    rows = rows.mask(rng.random(X.shape) < 0.3)
    shares = tree.decision_path(rows).toarray() * tree.is_leaf
    assert_array_equal(shares, np.eye(tree.n_nodes)[tree.apply(rows)])
    assert_allclose(model.predict_proba(rows), tree.probabilities[tree.apply(rows)])


def test_max_leaves_is_crisp_though_training_had_no_unknowns():
    X, y = c45.datasets.load("iris")
    tree = AutoTreeClassifier(max_leaves=3).fit(X, y).tree_
    assert set(tree.decision_path(X.mask(X > 0)).data) == {1}
    with pytest.raises(InputError, match="would divide some"):
        AutoTreeClassifier(max_leaves=3, unknowns="fractional").fit(X, y)


@pytest.mark.parametrize(("least", "rows"), [(7, 7), (30, 30), (0.1, 40)])
@pytest.mark.parametrize("seed", range(5))
def test_min_samples_leaf_holds_on_the_training_rows(seed, least, rows):
    X, y, _ = mixed_table(seed)
    model = AutoTreeClassifier(min_samples_leaf=least, size_penalty=0).fit(X, y)
    assert model.tree_.n_leaves > 2
    for tree in (model.tree_, model.unpruned_tree_):
        sizes = np.bincount(hard(tree).apply(X), minlength=tree.n_nodes)
        assert sizes[tree.is_leaf].min() >= rows


def test_with_costs_it_prunes_a_test_that_changes_no_decision():
    X = pd.DataFrame({"risk": np.repeat(["high", "low", "lowest"], 1000)})
    y = np.where(np.arange(3000) % 100 < np.repeat([40, 10, 1], 1000), "ill", "well")
    plain = AutoTreeClassifier().fit(X, y)
    assert (plain.tree_.n_leaves, set(plain.predict(X))) == (3, {"well"})
    mild, grave = (AutoTreeClassifier(cost_matrix={("ill", "well"): c}).fit(X, y) for c in (4, 30))
    assert (mild.tree_.n_leaves, mild.predict(X[::1000]).tolist()) == (2, ["ill", "well", "well"])
    assert grave.predict(X[::1000]).tolist() == ["ill", "ill", "well"]


@pytest.mark.parametrize("limit", [None, 6])
def test_with_costs_it_predicts_the_class_of_least_expected_cost(limit):
    X, y, _ = mixed_table(1)
    costs = np.array([[0, 1, 7], [2, 0, 1], [5, 3, 0]])
    model = AutoTreeClassifier(cost_matrix=costs, max_leaves=limit).fit(X, y)
    chances = model.predict_proba(X)
    assert_array_equal(model.predict(X), model.classes_[(chances @ costs).argmin(axis=1)])
    assert (model.predict(X) != model.classes_[chances.argmax(axis=1)]).any()


def test_the_guards_against_noise_do_not_hide_xor():
    X = np.random.default_rng(0).normal(size=(2000, 3))
    y = (X[:, 0] > 0) ^ (X[:, 1] > 0)
    assert AutoTreeClassifier().fit(X[:1000], y[:1000]).score(X[1000:], y[1000:]) > 0.95


@pytest.mark.parametrize("name", ["labor", "credit-g", "soybean"])
def test_row_order_and_threads_do_not_matter(name):
    X, y = c45.datasets.load(name)
    order = np.random.default_rng(1).permutation(len(y))
    shuffled = AutoTreeClassifier(n_jobs=2).fit(X.iloc[order], y.iloc[order])
    assert_same_model(shuffled, AutoTreeClassifier(n_jobs=1).fit(X, y), X)


def test_threads_do_not_matter_on_a_table_that_they_share():
    X, y, _ = mixed_table(0, 20_000)
    assert_same_model(*(AutoTreeClassifier(n_jobs=n).fit(X, y) for n in (1, 3)), X)


@pytest.mark.parametrize("limit", [None, 6])
@pytest.mark.parametrize("seed", range(5))
def test_counts_are_copies(seed, limit):
    X, y, counts = mixed_table(seed, 200, "whole")
    rows = X.index.repeat(counts)
    weighted = AutoTreeClassifier(max_leaves=limit, weight_kind="counts").fit(X, y, counts)
    repeated = AutoTreeClassifier(max_leaves=limit).fit(X.loc[rows], y.loc[rows])
    assert_same_model(weighted, repeated, X)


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


def test_many_noisy_classes_give_a_small_tree_that_beats_the_class_totals():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(3000, 3))
    y = pd.qcut(X[:, 0] + rng.normal(size=3000) / 2, 30, labels=False)
    model = AutoTreeClassifier().fit(X[:1000], y[:1000])
    assert model.tree_.n_leaves < 30
    assert log_loss(y[1000:], model.predict_proba(X[1000:])) < 0.9 * np.log(30)


@pytest.mark.parametrize("n_classes", [2, 4, 12])
@pytest.mark.parametrize("has_signal", [False, True])
def test_the_guide_keeps_the_weight_of_the_rows(n_classes, has_signal):
    y = np.arange(240) % n_classes
    x = (y + np.random.default_rng(0).integers(6, size=240)) * has_signal
    guide = make_guide(BoostLearner().booster(encode_training(x[:, None] * 1.0, y)), 0)
    by_value = np.bincount(guide.cases.columns[0].astype(int), guide.cases.weights)
    assert_allclose(by_value, np.bincount(x))


def test_it_finds_the_risk_of_a_rare_class(shared):
    X, y = c45.read(shared / "faults/imbalanced.csv")
    tree = AutoTreeClassifier().fit(X, y).tree_
    assert sorted(tree.distribution[tree.is_leaf].tolist()) == [[12, 8], [79, 1]]


def test_being_unknown_can_decide_the_class(shared):
    X, y = c45.read(shared / "faults/informative_missing.csv")
    assert AutoTreeClassifier().fit(X, y).score(X, y) == 1


def test_a_column_of_many_categories_does_not_win_by_chance(shared):
    model = AutoTreeClassifier().fit(*c45.read(shared / "faults/many_values.csv"))
    assert model.tree_.tested_columns == {"x"}


AWKWARD = {
    "one row": lambda X, y: (X[:1], y[:1]),
    "two rows": lambda X, y: (X[:2], ["a", "b"]),
    "one class": lambda X, y: (X, ["a"] * len(y)),
    "a class of one row": lambda X, y: (X, ["rare", *y[1:]]),
    "a class for each row": lambda X, y: (X[:30], [f"row {n}" for n in range(30)]),
    "an unknown column": lambda X, y: (X.assign(empty=np.nan), y),
    "only an unknown column": lambda X, y: (X[[]].assign(empty=np.nan), y),
    "infinite or unknown": lambda X, y: (X.assign(x=np.where(y == y[0], np.inf, np.nan)), y),
}


@pytest.mark.filterwarnings("error::RuntimeWarning", "ignore::c45.InputWarning")
@pytest.mark.parametrize("learner", [AutoTreeClassifier, c45.C45BoostClassifier])
@pytest.mark.parametrize("change", AWKWARD.values(), ids=AWKWARD)
def test_an_awkward_table_gives_a_model_that_can_be_saved(change, learner, tmp_path):
    X, y = change(*mixed_table(0, 80)[:2])
    model = learner(class_weight="balanced").fit(X, y)
    assert_allclose(model.predict_proba(X).sum(axis=1), 1)
    c45.save(model, tmp_path / "m.json")
    assert_array_equal(c45.load(tmp_path / "m.json").predict_proba(X), model.predict_proba(X))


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
    assert repr(loaded.best_params_) == repr(model.best_params_)
    assert loaded.tree_.trace.equals(model.tree_.trace)
    assert (loaded.predict_proba(X) == model.predict_proba(X)).all()
