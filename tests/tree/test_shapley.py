"""Shapley values, against their definition and against the shap package."""

import pickle
import sys
from functools import cache
from itertools import combinations, count
from math import comb

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax
from sklearn.tree import DecisionTreeClassifier

import c45
from c45 import C45BoostClassifier, C45Classifier, Tree
from support.tables import random_table

KINDS = ["distinct", "category", "few", "category", "rounded"]
pytestmark = pytest.mark.filterwarnings("ignore::c45.InputWarning")


def assert_close(actual, expected):
    assert_allclose(actual, expected, rtol=0, atol=1e-11)


def brute_force(worth, names):
    """By column and class: the mean gain from adding the column, over all orders of columns."""
    worth, n = cache(worth), len(names)
    return np.array(
        [
            sum(
                (worth(frozenset([name, *known])) - worth(frozenset(known))) / n / comb(n - 1, size)
                for size in range(n)
                for known in combinations(set(names) - {name}, size)
            )
            for name in names
        ]
    )


def plain_worth(tree, outputs, row):
    """The tree's output for a row, as a function of the columns that are known."""
    nodes = [root := tree.to_dict()]
    for node, number in zip(nodes, count()):
        node["output"] = outputs[number]
        nodes += node.get("children", [])

    def worth(known, node=root):
        if "children" not in node:
            return node["output"]
        name, children = node["attribute"], node["children"]
        shares = own_shares(node, row[name]) if name in known else None
        shares = shares or [child["cases"] / node["cases"] for child in children]
        return sum(s * worth(known, child) for s, child in zip(shares, children, strict=True))

    return worth


def own_shares(node, value):
    if node.get("any_known_value"):
        return [not pd.isna(value), pd.isna(value)]
    if "threshold" not in node:
        groups = node.get("subsets") or [[category] for category in node["values"]]
        if any(shares := [value in group for group in groups]):
            return shares
    elif not pd.isna(value):
        threshold, left = node["threshold"], value <= node["threshold"]
        low, high = node.get("soft", (threshold, threshold))
        if low < value <= threshold:
            left = np.interp(value, [low, threshold], [1, 0.5])
        elif threshold < value < high:
            left = np.interp(value, [threshold, high], [0.5, 0])
        return [float(left), 1.0 - left]
    if "unknown_branch" in node:
        return [branch == node["unknown_branch"] for branch in range(len(node["children"]))]
    return None


def awkward_rows(X):
    """Some rows with unknown values, a category never seen, and one with nothing known."""
    rows = X.head(6).astype(dict.fromkeys(X.select_dtypes("category"), object))
    rows.iloc[1, 1] = rows.iloc[2, 3] = "unseen"
    rows.iloc[3, 0] = rows.iloc[5] = np.nan
    return rows


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"categorical_splits": "binary"},
        {"categorical_splits": "subsets"},
        {"soft_thresholds": True},
        {"unknowns": "branch"},
        {"unknowns": "branch", "categorical_splits": "binary", "soft_thresholds": True},
        {"smoothing": "parent"},
        {"smoothing": "laplace"},
    ],
    ids=str,
)
def test_a_tree_equals_brute_force(options, seed):
    X, y, weights = random_table(seed, weights="real", kinds=KINDS)
    model = C45Classifier(pruning=None, mdl_correction=False, **options).fit(X, y, weights)
    rows, tree = awkward_rows(X), model.tree_
    values = model.shap_values(rows)
    for actual, row in zip(values, rows.to_dict("records"), strict=True):
        worth = plain_worth(tree, tree.probabilities, row)
        assert_close(actual, brute_force(worth, list(X)))
        assert_close(model.shap_base_values(), worth(()))
    assert_close(model.shap_base_values() + values.sum(axis=1), model.predict_proba(rows))


def test_a_column_left_out_is_as_if_unknown():
    X, y, _ = random_table(5, rows=400, kinds=KINDS * 2)
    tree = C45Classifier(pruning=None, soft_thresholds=True).fit(X, y).tree_
    assert (tree.weight == 0).any()
    sets = [frozenset(known) for size in range(11) for known in combinations(X, size)]
    masked = X.iloc[[0] * len(sets)].where(np.array([[n in known for n in X] for known in sets]))
    worth = dict(zip(sets, tree.predict_proba(masked), strict=True))
    assert_close(tree.shap_values(X.head(1))[0], brute_force(worth.get, list(X)))


@pytest.mark.parametrize("unknowns", ["branch", "fractional"])
def test_a_committee_equals_brute_force(unknowns):
    X, y, _ = random_table(1, kinds=KINDS)
    model = C45BoostClassifier(n_estimators=4, learning_rate=0.3, max_depth=4, unknowns=unknowns)
    rows, committee = awkward_rows(X), model.fit(X, y).committee_
    values = model.shap_values(rows)
    for actual, row in zip(values, rows.to_dict("records"), strict=True):
        pairs = zip(committee.trees, committee.votes, strict=True)
        by_tree = [brute_force(plain_worth(tree, votes, row), list(X)) for tree, votes in pairs]
        assert_close(actual, 0.3 * sum(by_tree))
    assert_close(model.shap_base_values() + values.sum(axis=1), model.raw_scores(rows))
    assert_close(softmax(model.raw_scores(rows), axis=1), model.predict_proba(rows))
    assert_array_equal(pickle.loads(pickle.dumps(model)).shap_values(rows), values)


@pytest.mark.parametrize("name", ["soybean", "labor", "credit-g"])
def test_values_add_up_on_real_tables_in_any_number_of_threads(name, monkeypatch):
    monkeypatch.setattr("c45.tree.shapley._STEPS_PER_TASK", 5000)
    X, y = c45.datasets.load(name)
    tree = C45Classifier().fit(X, y).unpruned_tree_
    values = tree.shap_values(X)
    assert values.shape == (*X.shape, y.nunique())
    assert_close(tree.shap_base_values() + values.sum(axis=1), tree.predict_proba(X))
    assert not values[X.isna()].any()
    assert_array_equal(tree.shap_values(X[X.columns[::-1]], n_jobs=3), values)


@pytest.mark.parametrize(("depth", "passing"), [(8, 0.5), (9, 0.5), (200, 0.1), (1200, 0.999)])
def test_a_long_path_of_like_columns_shares_equally(depth, passing):
    """Only the last leaf says yes, and each test passes the same share of the cases."""
    node = {"distribution": [0, passing**depth]}
    for i in reversed(range(depth)):
        aside = {"distribution": [passing**i * (1 - passing), 0]}
        node = {"attribute": f"x{i}", "threshold": 0, "children": [aside, node]}
    rows = pd.DataFrame([[1.0] * depth, [-1.0] * depth]).add_prefix("x")
    values = Tree.from_dict(node).shap_values(rows)[:, :, 1]
    assert_close(values[0], (1 - passing**depth) / depth)
    assert_close(values[1], -(passing**depth) / depth)


def test_a_test_that_no_case_reached_passes_on_its_parents_prediction():
    empty = {"attribute": "b", "threshold": 0, "children": [{"distribution": [0, 0]}] * 2}
    leaves = [{"distribution": [3, 0]}, {"distribution": [0, 1]}]
    tree = Tree.from_dict({"attribute": "a", "values": list("pqr"), "children": [*leaves, empty]})
    assert_close(tree.shap_values(pd.DataFrame({"a": ["r"], "b": [1.0]})), 0)


def test_a_lone_leaf_and_no_rows():
    X, y = c45.datasets.load("iris")
    leaf = C45Classifier(max_depth=0).fit(X, y)
    assert_array_equal(leaf.shap_values(X), np.zeros((150, 4, 3)))
    assert_close(leaf.shap_base_values(), [1 / 3] * 3)
    assert C45Classifier().fit(X, y).shap_values(X.head(0)).shape == (0, 4, 3)


def test_what_has_no_values_says_why(monkeypatch):
    X, y = c45.datasets.load("iris")
    with pytest.raises(c45.InputError, match=r"rule set has no Shapley values\. Its rules overlap"):
        c45.C45RulesClassifier().fit(X, y).shap_values(X)
    with pytest.raises(c45.InputError, match="needs counts by class"):
        Tree.from_text("x = p: a (5/1)\nx = q: b (5/1)\nx = r: c (5)").shap_values([["p"]])
    monkeypatch.setitem(sys.modules, "shap", None)
    with pytest.raises(c45.InputError, match="pip install shap"):
        C45Classifier().fit(X, y).shap_explanation(X)


def test_values_equal_the_shap_packages():
    shap = pytest.importorskip("shap")
    rng = np.random.default_rng(0)
    X = rng.integers(20, size=(1500, 14)).astype(float)
    y = (X.sum(axis=1) // 15 % 4).astype(int)
    theirs = DecisionTreeClassifier(min_samples_leaf=2, random_state=0).fit(X, y)
    nodes = theirs.tree_

    def as_dict(i):
        if nodes.children_left[i] < 0:
            return {"distribution": (nodes.value[i, 0] * nodes.n_node_samples[i]).tolist()}
        children = [as_dict(nodes.children_left[i]), as_dict(nodes.children_right[i])]
        test = {"attribute": f"x{nodes.feature[i]}", "threshold": nodes.threshold[i]}
        return test | {"children": children}

    tree, explainer = Tree.from_dict(as_dict(0)), shap.TreeExplainer(theirs)
    values = tree.shap_values(pd.DataFrame(X[:50]).add_prefix("x"))
    order = [int(name[1:]) for name in tree.schema.names]
    assert_close(values, explainer.shap_values(X[:50])[:, order])
    assert_close(tree.shap_base_values(), explainer.expected_value)


def test_the_plots_show_categories_by_name():
    shap, plt = pytest.importorskip("shap"), pytest.importorskip("matplotlib.pyplot")
    X = pd.DataFrame(
        {
            "pay": ["$1_$2", "$3_$4", None, "$3_$4"] * 5,
            "size": pd.Categorical(["S", "L", "L", "S"] * 5, ["S", "L"], ordered=True),
            "since": pd.to_datetime(["2020-01-30", None, "2021-05-01", "2020-01-31"] * 5),
            "age": [30, 41.5, None, 52] * 5,
        }
    )
    model = C45Classifier().fit(X, ["no", "yes", "yes", "no"] * 5)
    explanation = model.shap_explanation(X)[:, :, "yes"]
    assert_close(explanation.base_values + explanation.values.sum(1), model.predict_proba(X)[:, 1])

    def labels(plot, part):
        plt.figure()
        plot(part, show=False)
        plt.gcf().canvas.draw()
        texts = {label.get_text() for label in plt.gcf().axes[0].get_yticklabels()}
        plt.close("all")
        return texts

    assert labels(shap.plots.beeswarm, explanation) == set(X)
    assert labels(shap.plots.bar, explanation) == set(X)
    expected = {r"\$1_\$2 = pay", "S = size", "2020-01-30  = since", "30 = age"}
    assert labels(shap.plots.waterfall, explanation[0]) >= expected
    assert labels(shap.plots.bar, explanation[0]) >= expected
