"""Recounting a tree, and putting an expert's test into it."""

import numpy as np
import pandas as pd
import pytest

import c45
from support.tables import random_table


@pytest.fixture(scope="module")
def credit():
    return c45.datasets.load("credit-g")


def assert_counts_are_true(tree, X, y, weights=1):
    by_class = (np.asarray(y)[:, None] == tree.schema.classes) * np.c_[weights]
    np.testing.assert_allclose(tree.decision_path(X).T @ by_class, tree.distribution, atol=1e-9)


def assert_it_saves(model, X, folder):
    c45.save(model, folder / "model.json", full=True)
    probabilities = c45.load(folder / "model.json").predict_proba(X)
    np.testing.assert_array_equal(probabilities, model.predict_proba(X))
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)


@pytest.mark.parametrize("unknowns", ["fractional", "branch"])
@pytest.mark.parametrize("seed", range(10))
def test_recount(seed, unknowns, tmp_path):
    """So few rows leave tests with no cases, or with none whose value is known."""
    X, y, _ = random_table(seed, rows=400, unknown=0.3)
    tree = c45.C45Classifier(unknowns=unknowns, class_weight="balanced").fit(X, y).tree_
    few = slice(5 + 20 * (seed % 2))
    counted = tree.recount(X[few], y[few])
    assert counted.weight[0] == len(X[few])
    np.testing.assert_array_equal(counted.tests.threshold, tree.tests.threshold)
    assert_counts_are_true(counted, X[few], y[few])
    assert_it_saves(counted, X, tmp_path)
    assert counted.segments()["rows"].sum() == pytest.approx(len(X[few]))


def test_recount_changes_the_class_and_the_reason():
    X, y = c45.datasets.load("golf")
    tree = c45.C45Classifier().fit(X, y).tree_
    assert str(tree.recount(X, y)) == str(tree)
    assert tree.recount(X, y).why_leaf(2) == tree.why_leaf(2)
    flipped = tree.recount(X, y.map({"Play": "Don't Play", "Don't Play": "Play"}))
    assert (flipped.predict(X) != tree.predict(X)).all()
    assert "counted again" in flipped.why_leaf(2)
    with pytest.raises(c45.InputError, match="9 rows of a class that the tree lacks"):
        tree.recount(X, y.cat.rename_categories({"Play": "Yes"}))


def test_a_typed_in_tree_gets_real_counts():
    tree = c45.Tree.from_text("x <= 1: a (3/1)\nx > 1: b (3/1)", classes=["a", "b", "c"])
    counted = tree.recount(pd.DataFrame({"x": [0, 0, 2]}), ["c", "c", "a"])
    assert str(counted) == "x <= 1: c (2.0)\nx > 1: a (1.0)"


def test_a_forced_root_is_grown_branch_by_branch(credit, tmp_path):
    X, y = credit
    model = c45.C45Classifier().fit(X, y)
    before = str(model.tree_)
    edited = model.with_test(X, y, column="age", threshold=30, grow=True)
    assert str(model.tree_) == before
    lines = []
    for condition, rows in (("age <= 30", X["age"] <= 30), ("age > 30", X["age"] > 30)):
        own = str(c45.C45Classifier().fit(X[rows], y[rows]).tree_)
        lines += [condition, *(f"|   {line}" for line in own.splitlines())]
    assert str(edited.tree_).splitlines() == lines
    assert_it_saves(edited, X, tmp_path)


def test_a_moved_threshold_keeps_its_subtrees():
    X, y = c45.datasets.load("iris")
    model = c45.C45Classifier().fit(X, y)
    tree = model.with_test(X, y, node=2, column="petalwidth", threshold=1.6).tree_
    np.testing.assert_array_equal(tree.tests.attribute, model.tree_.tests.attribute)
    assert str(tree.condition(3)) == "petalwidth <= 1.6"
    assert_counts_are_true(tree, X, y)


def test_a_column_alone_gets_its_best_test(credit):
    X, y = credit
    tree = c45.C45Classifier().fit(X, y).with_test(X, y, column="duration").tree_
    best = c45.split_scores(X, y, mdl_correction=False).loc["duration"]
    assert tree.n_nodes == 3
    assert (tree.test(0).threshold, tree.gain[0]) == pytest.approx(
        tuple(best[["threshold", "gain"]])
    )


def test_subsets_leave_a_branch_for_the_rest():
    X, y = c45.datasets.load("golf")
    model = c45.C45Classifier().fit(X, y).with_test(X, y, column="outlook", subsets=[["overcast"]])
    assert str(model.tree_) == (
        "outlook = overcast: Play (4.0)\noutlook in {sunny, rain}: Play (10.0/5.0)"
    )


@pytest.mark.parametrize(
    "model",
    [
        c45.C45Classifier(max_depth=3),
        c45.C45Classifier(categorical_splits="binary", unknowns="branch", pruning="rep"),
        c45.C45Classifier(pruning=c45.pruning.MaxLeaves(12), categorical_splits="binary"),
        c45.AutoTreeClassifier(max_leaves=6),
    ],
    ids=["depth", "branch", "leaves", "auto"],
)
@pytest.mark.parametrize("seed", range(6))
def test_any_node_can_be_edited(model, seed, tmp_path):
    X, y, w = random_table(seed, 300, weights="real", kinds=["distinct", "category", "few"])
    w = w / w.mean()
    old, rng = model.fit(X, y, w).tree_, np.random.default_rng(seed)
    wish = [
        {"column": "distinct0", "threshold": 0.25},
        {"column": "category1", "subsets": [["v0"]]},
        {"column": "few2", "threshold": 0.1, "unknown_branch": 1},
    ][seed % 3]
    cells = X[wish["column"]]
    first = cells <= wish["threshold"] if "threshold" in wish else cells == "v0"
    sides = old.decision_path(X).T @ np.c_[first, ~first & cells.notna()].astype(float)
    node = rng.choice(np.flatnonzero((old.weight > 40) & sides.all(axis=1))[:3])
    edited = model.with_test(X, y, w, node=node, grow=seed > 1, **wish)
    tree = edited.tree_
    assert tree.test(node).column.name == wish["column"]
    assert tree.conditions(node) == old.conditions(node)
    assert_counts_are_true(tree, X, y, w)
    assert_it_saves(edited, X, tmp_path)
    assert tree.depth <= (getattr(model, "max_depth", None) or 99)
    if model.unknowns == "branch":
        assert (tree.decision_path(X).data == 1).all()
    if seed > 1 and "max_leaves" in repr(model).replace("MaxLeaves", "max_leaves"):
        assert tree.n_leaves <= max(getattr(model, "max_leaves", 12), old.n_leaves + 1)


def test_soft_thresholds_and_class_weights_survive(credit, tmp_path):
    X, y = credit
    model = c45.AutoTreeClassifier(class_weight="balanced").fit(X, y)
    edited = model.with_test(X, y, column="duration", threshold=24, grow=True)
    assert edited.tree_.soft_range(0) is None
    assert any(map(edited.tree_.soft_range, edited.tree_.shape.inner))
    np.testing.assert_allclose(edited.tree_.distribution[0], [500, 500])
    assert edited.tree_.segments()["events"].sum() == 300
    assert_it_saves(edited, X, tmp_path)


def test_a_test_may_set_only_the_unknown_values_apart_if_asked_to():
    X, y = pd.DataFrame({"x": [1, 2, 3, None, None]}), list("aaabb")
    model = c45.C45Classifier(unknowns="branch").fit(X, y)
    assert model.with_test(X, y, column="x", threshold=9, unknown_branch=1).score(X, y) == 1
    with pytest.raises(c45.InputError, match="runs from 1 to 3"):
        model.with_test(X, y, column="x", threshold=9)


@pytest.mark.parametrize(
    ("x", "extent"),
    [
        (pd.date_range("2024-01-01", periods=2), "2024-01-01 to 2024-01-02"),
        (pd.Categorical(["S", "M"], ["S", "M", "L"], ordered=True), "S to M"),
    ],
)
def test_the_range_is_given_in_the_columns_own_terms(x, extent):
    X, y = pd.DataFrame({"x": x}), ["a", "b"]
    with pytest.raises(c45.InputError, match=f"runs from {extent}"):
        c45.C45Classifier().fit(X, y).with_test(X, y, column="x", threshold=x[1])


@pytest.mark.parametrize("learner", [c45.C45Classifier(), c45.AutoTreeClassifier(max_leaves=8)])
def test_cuts_and_tests_mix_in_any_order(learner, credit, tmp_path):
    X, y = credit
    model = learner.fit(X, y)
    node = model.tree_.shape.inner[-1]
    model.tree_ = model.tree_.prune(c45.pruning.Cut([node]))
    cut = str(model.tree_)
    assert_it_saves(model, X, tmp_path)
    model = model.with_test(X, y, node=node, column="age", threshold=30)
    assert str(model.tree_.condition(model.tree_.shape.children(node)[0])).startswith("age <= 30")
    assert_counts_are_true(model.tree_, X, y)
    model.tree_ = model.tree_.prune(c45.pruning.Cut([node]))
    assert str(model.tree_) == cut
    assert_it_saves(model, X, tmp_path)


@pytest.mark.parametrize(
    ("wish", "message"),
    [
        ({"column": "Age"}, "not a column"),
        ({"column": "age", "node": 999}, "no node 999"),
        ({"column": "age", "threshold": "30"}, "a finite number"),
        ({"column": "age", "threshold": np.nan}, "a finite number"),
        ({"column": "age", "subsets": [[30]]}, "Pass a threshold"),
        ({"column": "housing", "threshold": 1}, "only subsets"),
        ({"column": "housing", "subsets": ["own"]}, "a list of categories for each"),
        ({"column": "housing", "subsets": [["owns"]]}, "no such category"),
        ({"column": "housing", "subsets": [["own"], ["own"]]}, "twice"),
        ({"column": "housing", "subsets": [["own", "rent", "for free"]]}, "one branch"),
        ({"column": "age", "threshold": 30, "unknown_branch": 2}, "from 0 to 1"),
        ({"column": "checking_status", "node": 1}, "Say where to split"),
        ({"column": "age", "threshold": 300}, "one branch. There, 'age' runs from 19 to 75"),
        ({"column": "age", "threshold": 18, "unknown_branch": 0}, "runs from 19 to 75"),
        ({"column": "checking_status", "node": 1, "subsets": [["<0"]]}, "has only '<0'"),
    ],
)
def test_bad_tests(credit, wish, message):
    with pytest.raises(c45.InputError, match=message):
        c45.C45Classifier().fit(*credit).with_test(*credit, **wish)
