"""Growth, pruning and prediction agree with the slow oracle on random tables."""

import numpy as np
import pytest

import c45
from c45.pruning import EBP
from support.oracle import Oracle
from support.tables import WEIGHTS, random_table
from support.trees import assert_same_tree

OPTIONS = [
    {"criterion": "gain"},
    {"criterion": "gini"},
    {"min_cases": 0},
    {"min_cases": 1},
    {"min_cases": 7},
    {"scale_min_cases": False},
    {"min_gap": 0.155},
    {"threshold": "midpoint"},
    {"threshold": "node"},
    {"mdl_correction": False},
    {"average_gain_filter": False},
    {"collapse": False},
    {"max_depth": 2},
    {"min_samples_split": 20},
    {"min_samples_leaf": 4},
    {"min_impurity_decrease": 0.02},
    {"chi_square": 0.05},
    {"confidence": 0.05},
    {"raising": False},
]


def assert_agrees(X, y, weights, confidence=0.25, raising=True, **options):
    oracle = Oracle(X, y, weights, confidence, raising, **options)
    model = c45.C45Classifier(pruning=EBP(confidence=confidence, raising=raising), **options)
    model.fit(X, y, sample_weight=weights)
    assert_same_tree(model.unpruned_tree_.to_dict(), oracle.to_dict(oracle.unpruned))
    assert_same_tree(model.tree_.to_dict(), oracle.to_dict(oracle.pruned))

    # Shuffling each column apart makes rows that reach empty leaves.
    rng = np.random.default_rng(0)
    rows = X.assign(**{name: X[name].array[rng.permutation(len(X))] for name in X})
    rows = rows.mask(rng.random(X.shape) < 0.1)[:200]
    for ours, theirs in [(model.unpruned_tree_, oracle.unpruned), (model, oracle.pruned)]:
        expected = oracle.predict_proba(theirs, rows)
        np.testing.assert_allclose(ours.predict_proba(rows), expected, atol=1e-9)
        assert list(ours.predict(rows)) == oracle.predict(theirs, rows)


@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("unknown", [0, 0.1, 0.4])
@pytest.mark.parametrize("classes", [2, 3, 30])
def test_defaults(classes, unknown, weights):
    seed = [classes, int(10 * unknown), list(WEIGHTS).index(weights)]
    assert_agrees(*random_table(seed, 120, classes, unknown, weights))


@pytest.mark.parametrize("seed", range(40))
def test_tiny_tables_where_everything_ties(seed):
    kinds = ["category", "flag", "few", "category", "flag"]
    table = random_table(seed, 6 + seed, 2 + seed % 3, 0.15 * (seed % 2), kinds=kinds)
    assert_agrees(*table, min_cases=1 + seed // 2 % 2, mdl_correction=seed % 5 > 1)


@pytest.mark.parametrize(("unknown", "weights"), [(0, "unit"), (0.1, "real")])
@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_each_option(options, unknown, weights):
    kinds = ["distinct", "category", "few", "rounded"]
    table = random_table(OPTIONS.index(options), 120, 2, unknown, weights, kinds)
    assert_agrees(*table, **options)


@pytest.mark.parametrize("seed", range(30))
def test_options_together(seed):
    rng = np.random.default_rng(seed)
    options = {key: value for option in rng.choice(OPTIONS, 5) for key, value in option.items()}
    table = random_table(seed, 80, 2 + seed % 5, rng.choice([0, 0.1]), rng.choice(list(WEIGHTS)))
    assert_agrees(*table, **options)


@pytest.mark.parametrize("criterion", ["gain_ratio", "gain", "gini"])
@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("min_cases", [2, 12])
def test_binary_divisions_of_categories(criterion, classes, min_cases):
    kinds = ["category", "distinct", "category", "category"]
    table = random_table([classes, min_cases], 150, classes, 0.05, "real", kinds)
    assert_agrees(*table, categorical_splits="binary", criterion=criterion, min_cases=min_cases)


@pytest.mark.parametrize(
    ("rows", "unknown", "weights", "others"),
    [
        (600, 0, "unit", ["constant"]),
        (600, 0.1, "unit", ["few", "category"]),
        (600, 0, "real", ["few", "category"]),  # The weights lift it out of "many-valued".
        (1500, 0, "unit", ["distinct"]),
    ],
)
def test_hundreds_of_categories(rows, unknown, weights, others):
    assert_agrees(*random_table(rows, rows, 3, unknown, weights, ["large_category", *others]))


@pytest.mark.parametrize(
    ("classes", "unknown", "weights", "options"),
    [
        (2, 0, "unit", {}),
        (2, 0.1, "unit", {}),
        (2, 0, "real", {"min_gap": 0.001}),
        (2, 0, "unit", {"criterion": "gini", "max_depth": 5}),
        (3, 0.1, "real", {"criterion": "gini", "max_depth": 4}),
        (3, 0, "whole", {"min_cases": 40}),
        (5, 0.3, "small", {"min_samples_leaf": 60}),
        (30, 0, "unit", {"min_cases": 10}),
        (30, 0.1, "real", {"max_depth": 5}),
    ],
    ids=str,
)
def test_nodes_large_enough_for_shortcuts(classes, unknown, weights, options):
    kinds = ["distinct", "rounded", "few", "mostly_zero", "sorted"]
    assert_agrees(*random_table(classes, 3000, classes, unknown, weights, kinds), **options)


@pytest.mark.parametrize("seed", range(16))
def test_the_bound_on_gini_never_rules_out_the_best_cut(seed):
    """Lists of hundreds of values are searched in blocks. Noise makes many cuts nearly the best."""
    rng = np.random.default_rng(seed)
    classes, weights = (2, 2, 3, 7)[seed % 4], list(WEIGHTS)[seed // 4]
    kinds = ["distinct", "sorted", "rounded", "mostly_zero"]
    X, y, w = random_table(seed, 700, classes, 0.1 * (seed % 3 == 0), weights, kinds)
    if seed % 2:
        y = y.mask(rng.random(len(y)) < 0.9, y[0] if seed % 4 == 1 else rng.permutation(y))
    least = {"min_cases": (0, 2, 30)[seed % 3], "scale_min_cases": False}
    assert_agrees(X, y, w, criterion="gini", collapse=False, max_depth=3, **least)


@pytest.mark.parametrize(("unknown", "weights"), [(0, "unit"), (0.1, "real")])
@pytest.mark.parametrize("criterion", ["gain_ratio", "gain", "gini"])
def test_min_gain(criterion, unknown, weights):
    table = random_table(5, 200, 3, unknown, weights, ["distinct", "category", "few", "category"])
    options = {"criterion": criterion, "mdl_correction": False, "collapse": False}
    options["min_gain"] = 0.06 if criterion == "gini" else 0.12
    assert_agrees(*table, **options)
    tree = c45.C45Classifier(**options).fit(*table).unpruned_tree_
    assert tree.n_nodes > 1
    assert any("min_gain" in tree.why_leaf(leaf) for leaf in np.flatnonzero(tree.is_leaf))


@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize(("rows", "classes", "unknown"), [(60, 2, 0), (150, 4, 0.2), (1500, 3, 0)])
def test_misclassification_error(rows, classes, unknown, weights):
    kinds = ["distinct", "category", "few", "rounded", "mostly_zero"]
    table = random_table(rows, rows, classes, unknown, weights, kinds)
    assert_agrees(*table, criterion="error", collapse=False, max_depth=5)


@pytest.mark.parametrize("splits", ["binary", "subsets"])
@pytest.mark.parametrize("classes", [2, 4])
def test_groups_of_categories_by_error(classes, splits):
    """Many divisions tie, so only the errors that they save can be compared."""
    X, y, _ = random_table(classes, 200, classes, 0, kinds=["category"] * 4)
    options = {"criterion": "error", "collapse": False, "max_depth": 1}
    root = Oracle(X, y, categorical_splits="binary", **options).unpruned
    saved = (root.errors - root.leaf_errors) / len(X)
    scores = c45.split_scores(X, y, categorical_splits=splits, **options)
    assert saved > 0
    assert scores["score"].max() == pytest.approx(saved)
