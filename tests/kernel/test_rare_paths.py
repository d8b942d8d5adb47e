"""Tables that are large in one direction, where the kernel changes its layout or its sort."""

import numpy as np
import pytest

from c45 import C45Classifier, ID3Classifier, split_scores


def test_more_rows_and_classes_than_fit_in_one_entry():
    rows = np.arange(270_000)
    y = np.where(rows < 100_000, rows % 8_200, 8_200)
    order = np.random.default_rng(0).permutation(len(rows))
    scores = split_scores(rows[order, None], y[order], criterion="gain")
    assert scores["threshold"].item() == 99_999


def test_more_few_valued_columns_than_there_are_slots():
    X = np.random.default_rng(0).integers(32, size=(300, 2_100))
    y = (X[:, 5] > 10) ^ (X[:, -1] > 25)
    counted = C45Classifier().fit(X, y).unpruned_tree_
    listed = C45Classifier(min_gap=0.5).fit(X, y).unpruned_tree_
    assert 2_099 in counted.tests.attribute
    assert counted.to_dict() == listed.to_dict()


SPREADS = {
    "many orders of magnitude": lambda u: np.sign(u - 0.5) * 10.0 ** (1200 * abs(u - 0.5) - 300),
    "one outlier": lambda u: np.append(u[1:], 1e30),
    "clusters": lambda u: np.round(u * 3) + u * 1e-12,
    "halves near 2 ** 52": lambda u: -3e15 + np.round(u * 500) / 2,
    "whole but for one": lambda u: np.append(np.round(u[1:] * 100) - 50, 1e-20),
}


@pytest.mark.parametrize("spread", SPREADS.values(), ids=SPREADS)
def test_every_two_distinct_values_can_be_told_apart(spread):
    x = spread(np.random.default_rng(0).random(1500))
    y = np.unique(x, return_inverse=True)[1] % 2
    tree = ID3Classifier().fit(x[:, None], y).tree_
    assert tree.n_leaves == len(np.unique(x))
    assert (tree.predict(x[:, None]) == y).all()
