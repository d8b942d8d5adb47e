"""With unknowns="branch", each row takes one branch, and being unknown can decide a test."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import entropy

import c45
from c45.pruning import METHODS
from support.tables import random_table

SPLITS = ["multiway", "binary", "subsets"]


def divisions(column):
    """Every way to send a column's rows down two branches, with the unknown ones together."""
    unknown = column.isna().to_numpy()
    if column.dtype == "category":
        values = column.dropna().unique().tolist()
        groups = (g for size in range(1, len(values) + 1) for g in combinations(values, size))
        sides = [column.isin(group).to_numpy() for group in groups]
    else:
        sides = [(column <= value).to_numpy() for value in column.dropna().unique()]
    return [side | extra for side in sides for extra in (False, unknown)]


def gain(side, y):
    bits = [len(part) * entropy(part.value_counts(), base=2) for part in (y, y[side], y[~side])]
    return (bits[0] - bits[1] - bits[2]) / len(y)


def meets(X, condition):
    column, op, value, or_unknown = condition
    cells = X[column.name]
    if op == "is":
        return cells.isna() == or_unknown
    if op in ("==", "in"):
        known = cells.isin(value if op == "in" else [value])
    else:
        known = cells <= value if op == "<=" else cells > value
    return known | (cells.isna() & or_unknown)


def rows_at(tree, node, X):
    return np.all([np.ones(len(X)), *(meets(X, c) for c in tree.conditions(node))], axis=0)


@pytest.mark.parametrize("seed", range(8))
def test_each_test_has_the_highest_gain_of_all(seed):
    X, y, _ = random_table(seed, rows=50, unknown=0.3)
    model = c45.ID3Classifier(unknowns="branch", categorical_splits="binary", max_depth=3)
    tree = model.fit(X, y).tree_
    for node in np.flatnonzero(~tree.is_leaf):
        here = rows_at(tree, node, X)
        sides = [side for _, column in X[here].items() for side in divisions(column)]
        best = max(gain(side, y[here]) for side in sides if 0 < side.sum() < len(side))
        assert tree.gain[node] == pytest.approx(best)


@pytest.mark.parametrize("splits", SPLITS)
@pytest.mark.parametrize("pruning", [None, *METHODS])
@pytest.mark.parametrize("seed", range(3))
def test_a_leaf_holds_the_rows_that_meet_its_printed_conditions(seed, pruning, splits):
    X, y, _ = random_table(seed, unknown=0.3)
    model = c45.C45Classifier(unknowns="branch", categorical_splits=splits, pruning=pruning)
    holdout = (X, y) if pruning and METHODS[pruning]().share_to_hold_out else None
    tree = model.fit(X, y, holdout=holdout).tree_
    leaves = tree.apply(X)
    for leaf in np.flatnonzero(tree.is_leaf):
        assert_array_equal(rows_at(tree, leaf, X), leaves == leaf)
        assert_allclose(
            tree.distribution[leaf], [sum(y[leaves == leaf] == k) for k in model.classes_]
        )


@pytest.mark.parametrize("splits", SPLITS)
@pytest.mark.parametrize("soft", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_dicts_files_and_rules_give_the_same_answers(seed, soft, splits, tmp_path):
    X, y, _ = random_table(seed, unknown=0.3)
    options = {"unknowns": "branch", "categorical_splits": splits, "soft_thresholds": soft}
    tree = c45.C45Classifier(**options).fit(X, y).tree_
    new = X.apply(lambda column: column.sample(frac=1, random_state=len(column.name)).array)
    new = new.mask(np.random.default_rng(seed).random(X.shape) < 0.2)
    c45.save(tree, path := tmp_path / "tree.json")
    for copy in (c45.load(path), c45.Tree.from_dict(tree.to_dict())):
        assert str(copy) == str(tree)
        assert_allclose(copy.predict_proba(new), tree.predict_proba(new))
    if not soft:
        assert tree.decision_path(new).data.min() == 1
        c45.save(c45.rules.from_tree(tree), path)
        assert_array_equal(c45.load(path).predict(new), tree.predict(new))


@pytest.mark.parametrize(
    "values",
    [
        np.arange(40.0),
        pd.date_range("2020", periods=40),
        pd.Categorical(list("ab") * 20),
        pd.Categorical(list("abcd") * 10, ordered=True),
    ],
)
@pytest.mark.parametrize("learner", [c45.C45Classifier, c45.C45RulesClassifier])
def test_being_unknown_alone_can_decide(learner, values):
    y = np.arange(40) % 5 < 2
    X = pd.DataFrame({"x": pd.Series(values).mask(y)})
    model = learner(unknowns="branch", categorical_splits="binary").fit(X, y)
    assert model.score(X, y) == 1
    assert "x is unknown" in str(model.unpruned_tree_)
    assert "x is known" in str(model.unpruned_tree_)


def test_a_value_beyond_all_of_training_is_still_known():
    X, y = [[1.0], [2.0], [None], [None]] * 3, list("kkuu") * 3
    model = c45.C45Classifier(unknowns="branch").fit(X, y)
    assert model.predict([[-1e300], [1e300], [None]]).tolist() == list("kku")


def test_unknown_values_join_the_side_that_they_resemble():
    X = pd.DataFrame({"x": [1, 2, None, 8, 9, 10] * 4})
    tree = c45.C45Classifier(unknowns="branch").fit(X, list("aaabbb") * 4).tree_
    assert str(tree) == "x <= 2 or unknown: a (12.0)\nx > 2: b (12.0)"
    assert "x <= 2 or unknown [unknown]" in str(tree.explain({"x": None}))


def test_where_training_had_no_gaps_they_take_the_largest_branch():
    X = pd.DataFrame({"x": list("aabbbbbbcc") * 2})
    model = c45.C45Classifier(unknowns="branch").fit(X, X.x.str.upper())
    assert model.predict_proba(pd.DataFrame({"x": [None]})).tolist() == [[0, 1, 0]]
