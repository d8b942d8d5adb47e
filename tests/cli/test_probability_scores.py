"""The AUC and log loss of `--cv` and `--test` are scikit-learn's."""

import math

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict, cross_val_score

import c45
from c45.comparison.confusion import mean_auc, mean_log_loss
from support.folds import fold_numbers


def printed(*scores):
    return [f"{score:.3f}" for score in scores]


@pytest.mark.parametrize("seed", range(12))
def test_the_scores_with_ties_and_weights(seed):
    rng, classes = np.random.default_rng(seed), np.array(list("abcd"))[: 2 + seed % 3]
    chances = rng.dirichlet(np.ones(len(classes)), size=6)[rng.integers(6, size=80)]
    y, weights = rng.choice(classes, 80), rng.uniform(0, 3, 80) if seed % 2 else None
    scores = chances[:, 1] if len(classes) == 2 else chances
    auc = roc_auc_score(y, scores, sample_weight=weights, multi_class="ovr", average="weighted")
    assert mean_auc(chances, classes, y, weights) == pytest.approx(auc)
    loss = log_loss(y, chances, sample_weight=weights)
    assert mean_log_loss(chances, classes, y, weights) == pytest.approx(loss)


@pytest.mark.filterwarnings("error")
def test_rows_of_no_weight_count_for_nothing():
    chances, classes = np.array([[0.8, 0.1, 0.1], [0.3, 0.6, 0.1], [0.9, 0, 0.1]]), np.arange(3)
    assert mean_auc(chances, classes, classes, [1, 1, 0]) == 1
    assert math.isnan(mean_auc(chances, classes, classes, [1, 0, 0]))


@pytest.mark.parametrize(
    ("name", "flags", "model"),
    [
        ("iris", [], c45.C45Classifier()),
        ("labor", ["--auto"], c45.AutoTreeClassifier()),
        ("labor", ["--boost", 3], c45.C45BoostClassifier(3)),
    ],
)
def test_cross_validation(fit, name, flags, model):
    X, y = c45.datasets.load(name)
    folds = PredefinedSplit(fold_numbers(y.cat.codes.to_numpy(), 4, 0))
    auc = cross_val_score(model, X, y, cv=folds, scoring="roc_auc_ovr_weighted").mean()
    loss = log_loss(y, cross_val_predict(model, X, y, cv=folds, method="predict_proba"))
    assert fit(name, *flags, "--cv", 4).row("4-fold") == printed(auc, loss)


@pytest.mark.parametrize("labels", [("no", "yes"), (2, 10), (False, True), (0.0, 1.0)])
def test_a_test_file(fit, labels):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"x": rng.integers(6, size=300)})
    y = np.array(labels)[(X.x + rng.normal(size=300) * 2 > 3).astype(int)]
    X.assign(y=y)[:200].to_csv("train.csv", index=False)
    X.assign(y=y)[200:].to_csv("test.csv", index=False)
    chances = c45.C45Classifier().fit(X[:200], y[:200]).predict_proba(X[200:])
    expected = printed(roc_auc_score(y[200:], chances[:, 1]), log_loss(y[200:], chances))
    assert fit("train.csv", "--test", "test.csv").row("test") == expected


def test_a_class_that_training_never_saw_has_no_probability(fit, write):
    write("train.csv", "x,y\n" + "a,p\n" * 3 + "a,q\n" + "b,q\n" * 4)
    write("test.csv", "x,y\na,p\nb,q\nb,new\n")
    y, chances = ["p", "q", "new"], [[0, 0.75, 0.25], [0, 0, 1], [0, 0, 1]]
    auc = roc_auc_score(y, chances, multi_class="ovr", average="weighted")
    assert fit("train.csv", "--test", "test.csv").row("test") == printed(auc, log_loss(y, chances))


def test_there_is_no_auc_without_two_classes_and_no_score_without_new_rows(fit):
    assert fit("golf", "--cv", 14).row("14-fold")[0] == "-"
    assert "AUC" not in fit("golf").out
