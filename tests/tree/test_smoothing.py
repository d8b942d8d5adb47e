"""Smoothed probabilities: the formulas, and that nothing else about a tree changes."""

import pickle
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

import c45
from c45.errors import InputError
from c45.pruning import CCP, METHODS, LeafCost


def leaf(*counts):
    return {"distribution": list(counts)}


SMALL = c45.Tree.from_dict(
    {
        **leaf(9, 1),
        "attribute": "x",
        "values": ["p", "q", "r"],
        "children": [leaf(9, 0), leaf(0, 1), leaf(0, 0)],
    },
    classes=["a", "b"],
)


@pytest.fixture(scope="module")
def soybean():
    X, y = c45.datasets.load("soybean")
    return X, y, c45.C45Classifier().fit(X, y).unpruned_tree_


@pytest.mark.parametrize(
    ("method", "weight", "expected"),
    [
        ("parent", None, [0.9, 10.8 / 11, 1.8 / 3, 0.9]),
        ("parent", 0, [0.9, 1, 0, 0.9]),
        ("shrinkage", None, [0.9, 0.9 + 0.1 / 3, 0.9 - 0.9 / 3, 0.9]),
        ("shrinkage", 10, [0.9, 0.95, 0.45, 0.9]),
        ("shrinkage", 0, [0.9, 1, 0, 0.9]),
        ("laplace", None, [10 / 12, 10 / 11, 1 / 3, 10 / 12]),
        ("laplace", 1, [9.5 / 11, 9.5 / 10, 0.5 / 2, 9.5 / 11]),
        ("laplace", 0, [0.9, 1, 0, 0.9]),
    ],
)
def test_worked_example(method, weight, expected):
    assert SMALL.smoothed(method, weight).probabilities[:, 0] == pytest.approx(expected)


def test_toward_the_parent_node_by_node(soybean):
    tree = soybean[2]
    expected = [tree.distribution[0] / tree.weight[0]]
    for counts, parent in zip(tree.distribution[1:], tree.shape.parent[1:], strict=True):
        expected.append((counts + 3 * expected[parent]) / (counts.sum() + 3))
    smoothed = tree.smoothed("parent", weight=3)
    np.testing.assert_allclose(smoothed.probabilities, expected)
    np.testing.assert_array_equal(smoothed.proportions, tree.proportions)
    np.testing.assert_array_equal(smoothed.smoothed(None).probabilities, tree.proportions)


@pytest.mark.parametrize("weight", [0.5, 20, 1000])
def test_shrinkage_is_a_sum_of_damped_steps_along_each_path(soybean, weight):
    tree, expected = soybean[2], []
    counts, cases = tree.distribution, tree.distribution.sum(axis=1)
    assert (cases == 0).any()
    for node in range(tree.n_nodes):
        chances = counts[0] / cases[0]
        for parent, child in pairwise(tree.shape.path(node)):
            if cases[child]:
                step = counts[child] / cases[child] - counts[parent] / cases[parent]
                chances = chances + step / (1 + weight / cases[parent])
        expected.append(chances)
    smoothed = tree.smoothed("shrinkage", weight)
    np.testing.assert_allclose(smoothed.probabilities, expected, atol=1e-12)


def test_an_outvoted_leaf_shows_its_new_class_with_its_errors():
    tree, row = SMALL.smoothed("parent"), pd.DataFrame({"x": ["q"]})
    assert (SMALL.predict(row)[0], tree.predict(row)[0]) == ("b", "a")
    for text in (tree, tree.explain(row), c45.export.to_sql(tree)):
        assert "a (1.0/1.0)" in str(text)
    assert tree.explain(row).probabilities == pytest.approx({"a": 0.6, "b": 0.4})
    rule = c45.rules.from_tree(tree)[1]
    assert (rule.label, rule.errors) == ("a", 1)


@pytest.mark.parametrize(
    "pruner",
    [*(method() for method in METHODS.values()), LeafCost(lambda tree: tree.errors + 1)],
    ids=lambda pruner: type(pruner).__name__,
)
def test_pruning_takes_no_notice(soybean, pruner):
    X, y, tree = soybean
    rows = {"train": (X, y), "holdout": (X[::3], y[::3])}
    smoothed = tree.smoothed("parent", 20)
    assert (smoothed.errors != tree.errors).any()
    plain, pruned = tree.prune(pruner, **rows), smoothed.prune(pruner, **rows)
    assert pruned.smoothed(None).to_dict() == plain.to_dict()
    assert pruned.trace.equals(plain.trace)
    np.testing.assert_array_equal(pruned.probabilities, plain.smoothed("parent", 20).probabilities)


def test_nor_does_the_cost_complexity_path(soybean):
    assert CCP().path(soybean[2].smoothed("parent", 20)).equals(CCP().path(soybean[2]))


@pytest.mark.parametrize("options", [{}, {"soft_thresholds": True}, {"window_trials": 3}], ids=str)
def test_the_option_smooths_the_finished_tree(options, tmp_path):
    X, y = c45.datasets.load("labor")
    model = c45.C45Classifier(smoothing="parent", smoothing_weight=9, **options).fit(X, y)
    expected = c45.C45Classifier(**options).fit(X, y).tree_.smoothed("parent", 9).predict_proba(X)
    c45.save(model, tmp_path / "model.json")
    for same in (model, c45.load(tmp_path / "model.json"), pickle.loads(pickle.dumps(model))):
        np.testing.assert_array_equal(same.predict_proba(X), expected)
        np.testing.assert_array_equal(same.predict(X), model.classes_[expected.argmax(axis=1)])


@pytest.mark.parametrize(
    ("method", "weight", "message"),
    [("mean", None, "'laplace', 'parent'"), ("parent", -1, "0 or more"), (None, 2, "no effect")],
)
def test_bad_options(method, weight, message):
    with pytest.raises(InputError, match=message):
        SMALL.smoothed(method, weight)
    with pytest.raises(InputError, match=message):
        c45.ID3Classifier(smoothing=method, smoothing_weight=weight).fit([[1], [2]], [0, 1])
