"""With many classes, a tree predicts from the classes that each node has."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import entropy

import c45


@pytest.fixture(scope="module")
def rows_and_tree():
    rng = np.random.default_rng(0)
    X = rng.random((3000, 3)).round(3)
    y = (X[:, 0] * 40).astype(int) * 40 + (X[:, 1] * 40).astype(int)
    tree = c45.ID3Classifier().fit(X, y).tree_
    X[rng.random(X.shape) < 0.05] = np.nan
    return X[:200], tree


def test_results_are_those_of_the_full_table(rows_and_tree):
    X, tree = rows_and_tree
    assert_array_equal(tree.prediction, tree.distribution.argmax(axis=1))
    expected = tree.decision_path(X).multiply(tree.is_leaf) @ tree.proportions
    assert_allclose(tree.predict_proba(X), expected)
    bits = tree.weight * entropy(tree.distribution, base=2, axis=1)
    falls = [bits[node] - bits[tree.shape.children(node)].sum() for node in tree.shape.inner]
    assert_allclose(tree.impurity_decrease()[tree.shape.inner], falls, atol=1e-7)


def test_the_full_table_is_not_built(rows_and_tree):
    X, tree = rows_and_tree
    tree = replace(tree, counts=replace(tree.counts))  # With nothing worked out yet.
    tracemalloc.start()
    try:
        tree.predict(X), tree.apply(X), str(tree), tree.feature_importances
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < tree.n_nodes * len(tree.schema.classes) * 8 / 4
