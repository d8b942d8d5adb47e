"""The trees of C4.5 Release 8 and the sizes of J48, on the classic data sets."""

import json
from functools import cache

import numpy as np
import pytest

import c45
from c45.pruning import EBP
from support.trees import assert_same_tree, corrected, identifiers, load_reference

SETS = [
    *("adult", "anneal", "audiology", "autos", "breast-w", "colic", "credit-a", "credit-g"),
    *("diabetes", "glass", "heart-c", "heart-h", "hepatitis", "hypothyroid", "iris", "kr-vs-kp"),
    *("labor", "letter", "lymph", "mushroom", "primary-tumor", "segment", "sick", "sonar"),
    *("soybean", "splice", "vehicle", "vote", "waveform", "weather", "weather-nominal", "zoo"),
]
VARIED = ["autos", "credit-a", "credit-g", "heart-c", "hypothyroid", "labor", "lymph", "weather"]
VARIANTS = {
    "gain": (VARIED, {"criterion": "gain"}),
    "cf10_m5": (VARIED, {"min_cases": 5, "pruning": EBP(confidence=0.1)}),
    "subsets": (VARIED, {"categorical_splits": "subsets"}),
    "m30": (["diabetes", "vehicle"], {"min_cases": 30}),
}

load = cache(load_reference)


def stages(X, y, **options):
    model = c45.C45Classifier(categorical_features=identifiers(X), **options).fit(X, y)
    assert list(model.classes_) == sorted(set(y))
    return {"unpruned": model.unpruned_tree_, "pruned": model.tree_}.items()


def errors(tree, X, y):
    return (tree.predict(X) != y.to_numpy()).sum()


def assert_same_figures(tree, X, y, expected):
    assert (tree.n_nodes, tree.n_leaves) == (expected["nodes"], expected["leaves"])
    assert errors(tree, X, y) == expected["training_errors"]


def assert_reproduces(X, y, reference, variant=None, **options):
    expected = reference["variants"][variant] if variant else reference
    for stage, tree in stages(X, y, **options):
        theirs = corrected(expected[stage]["tree"], reference["classes"], y)
        assert_same_tree(tree.to_dict(), theirs)
        assert_same_figures(tree, X, y, expected[stage])


@pytest.mark.parametrize("shuffled", [False, True], ids=["in order", "shuffled"])
@pytest.mark.parametrize("name", SETS)
def test_default_trees(shared, name, shuffled):
    X, y, reference = load(shared, name)
    if shuffled:
        X = X.sample(frac=1, random_state=0)
    # Glass alone has values closer than the gap that Release 8 needs for a cut.
    assert_reproduces(X, y[X.index], reference, "no_gap_rule" if name == "glass" else None)


def test_min_gap_restores_the_original_tree_of_glass(shared):
    assert_reproduces(*load(shared, "glass"), min_gap=1e-5)


@pytest.mark.parametrize(
    ("variant", "name"), [(key, name) for key, (names, _) in VARIANTS.items() for name in names]
)
def test_variants(shared, variant, name):
    assert_reproduces(*load(shared, name), variant, **VARIANTS[variant][1])


@pytest.mark.parametrize("stem", ["golf", "labor-neg", "crx", "hypo", "adult"])
def test_sets_in_the_format_of_c45(shared, stem):
    expected = json.loads((shared / "reference" / "c45-format.json").read_text())[stem]
    if stem == "adult":
        # Release 8 has 2285: it answers one row from an empty leaf's outdated label.
        expected["pruned"]["test_errors"] = 2284
    folder = shared / "uci" / "c45-format"
    X, y = c45.read(*folder.glob(f"{stem}.data*"))
    assert (len(X), list(X)) == (expected["rows"], expected["attributes"])
    test = c45.read(*folder.glob(f"{stem}.test*")) if expected["test_rows"] else None
    for stage, tree in stages(X, y):
        assert_same_figures(tree, X, y, expected[stage])
        if test:
            assert errors(tree, *test) == expected[stage]["test_errors"]


@pytest.mark.parametrize("name", SETS)
def test_pruned_sizes_of_j48(shared, name):
    X, y, reference = load(shared, name)
    pruned = dict(stages(X, y, min_gap=1e-5, pruning=EBP(bound="j48")))["pruned"]
    assert pruned.n_nodes == reference["j48"]["nodes"]


@pytest.mark.parametrize("name", ["diabetes", "hepatitis", "hypothyroid", "iris"])
def test_soft_thresholds(shared, name):
    X, y, reference = load(shared, name)
    tree = c45.C45Classifier(soft_thresholds=True).fit(X, y).tree_
    numeric = [
        node for node, _ in tree.shape.depth_first() if not np.isnan(tree.tests.threshold[node])
    ]
    np.testing.assert_allclose(tree.tests.soft[numeric], reference["soft_thresholds"], atol=1e-6)
