"""Cross-validation gives scikit-learn's counts, and keeps test rows from the learner."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_predict

import c45
from c45.comparison.confusion import cross_validate
from c45.schema.rows import Rows
from support.folds import fold_numbers


def test_the_errors_are_scikit_learns_on_the_same_folds(fit):
    X, y = c45.datasets.load("glass")
    folds = PredefinedSplit(fold_numbers(y.cat.codes.to_numpy(), 5, 7))
    run = fit("glass", "--cv", 5, "--seed", 7)
    for stage, pruning in [("unpruned", None), ("pruned", "ebp")]:
        predicted = cross_val_predict(c45.C45Classifier(pruning=pruning), X, y, cv=folds)
        assert int(run.row(stage)[4]) == (predicted != y).sum()


def test_the_learner_sees_no_test_row_and_only_declared_categories_of_theirs():
    X = pd.DataFrame(
        {
            "collected": pd.Categorical(list("abcdef")),
            "declared": pd.Categorical(list("abcdef")),
        }
    )
    y, weights = pd.Series(list("pppqqr"), dtype="category"), np.arange(1.0, 7)
    left_out = []

    def learner(rows):
        tree = c45.C45Classifier().fit(*rows).tree_
        collected, declared = tree.schema.attributes
        assert collected.values == tuple(rows.X["collected"])
        assert declared.values == tuple("abcdef")
        assert rows.weights.tolist() == weights[rows.X.index].tolist()
        left_out.extend(X.index.difference(rows.X.index))
        return [tree]

    with pytest.warns(UserWarning, match="'collected' has .* which training never saw"):
        (confusion,) = cross_validate(learner, Rows(X, y, weights, frozenset({"declared"})), 3)
    assert sorted(left_out) == list(range(6))
    assert confusion.pairs.groupby("actual", observed=True).sum().to_dict() == {
        "p": 6,
        "q": 9,
        "r": 6,
    }
