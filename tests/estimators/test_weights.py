"""Counts are copies, and any other weights say how much a row matters, in every learner."""

import os

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.model_selection import StratifiedShuffleSplit
from sklearn.tree import DecisionTreeClassifier

import c45
from c45._util.threads import count_threads
from c45.pruning import EBP, METHODS
from support.tables import random_table

LEARNERS = {
    **{name: c45.C45Classifier(pruning=name) for name in METHODS},
    "soft": c45.C45Classifier(soft_thresholds=True),
    "id3": c45.ID3Classifier(),
    "auto": c45.AutoTreeClassifier(),
    "boost": c45.C45BoostClassifier(),
    "rules": c45.C45RulesClassifier(),
}
every_learner = pytest.mark.parametrize("learner", LEARNERS.values(), ids=LEARNERS)


def survey_weights(n_rows, seed=0):
    return np.random.default_rng(seed).uniform(500, 3000, n_rows)


@every_learner
@pytest.mark.parametrize("name", ["diabetes", "credit-g"])
def test_survey_weights_leave_the_error_as_it_was(learner, name):
    """Over fewer splits, chance alone can move the error of a hold-out method by two points."""
    X, y = c45.datasets.load(name)
    splits, errors = StratifiedShuffleSplit(25, test_size=0.3, random_state=0).split(X, y), []
    for seed, (train, test) in enumerate(splits):
        weights = survey_weights(len(train), seed)
        models = (clone(learner).fit(X.iloc[train], y[train], w) for w in (None, weights))
        errors.append([1 - model.score(X.iloc[test], y[test]) for model in models])
    plain, weighted = np.mean(errors, axis=0)
    assert abs(weighted - plain) <= 0.02


@every_learner
def test_the_scale_of_importance_does_not_matter(learner):
    X, y, _ = random_table(0)
    weights = survey_weights(len(y))
    large, small = (clone(learner).fit(X, y, w) for w in (weights, weights / 2**20))
    assert_allclose(large.predict_proba(X), small.predict_proba(X))


@every_learner
def test_large_whole_weights_must_be_explained(learner):
    X, y = c45.datasets.load("diabetes")
    with pytest.raises(c45.InputError, match=r"weight_kind='counts'.*weight_kind='importance'"):
        clone(learner).fit(X, y, survey_weights(len(y)).round())


@pytest.mark.parametrize(("kind", "total"), [("importance", 768), ("counts", 768_000)])
def test_weight_kind_says_which(kind, total):
    X, y = c45.datasets.load("diabetes")
    weights = np.tile([500, 1500], 384)
    model = c45.C45Classifier(weight_kind=kind).fit(X, y, weights)
    assert model.tree_.weight[0] == pytest.approx(total)
    again = model.unpruned_tree_.prune(EBP(), train=(X, y, weights))
    assert str(again) == str(model.tree_)


def test_counts_are_whole():
    with pytest.raises(c45.InputError, match="needs whole numbers"):
        c45.C45Classifier(weight_kind="counts").fit([[0], [1]], [0, 1], [1, 2.5])


def test_large_class_weights_do_not_switch_pruning_off():
    X, y = c45.datasets.load("credit-g")
    tree = c45.C45Classifier(class_weight={"good": 500, "bad": 500}).fit(X, y).tree_
    assert str(tree) == str(c45.C45Classifier().fit(X, y).tree_)


@every_learner
@pytest.mark.parametrize("seed", range(3))
def test_a_table_of_counts_gives_the_model_of_its_repeated_rows(learner, seed):
    X, y, _ = random_table(seed, rows=60)
    counts = np.random.default_rng(seed).integers(1, 9, len(y))
    rows = np.random.default_rng(seed).permutation(np.repeat(X.index, counts))
    counted, repeated = clone(learner).fit(X, y, counts), clone(learner).fit(X.loc[rows], y[rows])
    assert_allclose(counted.predict_proba(X), repeated.predict_proba(X), atol=1e-9)


@pytest.mark.parametrize("count", [100, 10**10])
@pytest.mark.parametrize(
    "options",
    [*({"pruning": name} for name in ("ccp", "rep", "cvp", "bootstrap")), {"window_trials": 2}],
    ids=str,
)
def test_four_rows_of_large_counts(options, count):
    X, y = pd.DataFrame({"a": list("xxyy"), "b": list("uvuv")}), [0, 0, 0, 1]
    model = c45.C45Classifier(**options).fit(X, y, [count] * 4)
    assert (model.tree_.n_leaves, model.score(X, y)) == (3, 1)


def test_windows_hold_copies():
    X, y, _ = random_table(0, rows=40, unknown=0)
    rows, models = np.repeat(X.index, 8), []
    for table in (X, y, np.full(40, 8)), (X.loc[rows], y[rows]):
        trials = (c45.C45Classifier(window_trials=1, random_state=seed) for seed in range(30))
        models.append(np.mean([model.fit(*table).tree_.n_nodes for model in trials]))
    assert models[0] == pytest.approx(models[1], rel=0.15)


def test_folds_of_a_comparison_divide_the_copies():
    X, y = pd.DataFrame({"group": list("aabb")}), ["no", "yes", "no", "yes"]
    learners = {"c45": c45.C45Classifier(), "sklearn": DecisionTreeClassifier()}
    scores = c45.compare(learners, {"t": (X, y, [100, 900, 800, 200])}, repeats=1).scores
    assert scores.groupby("learner").error.mean().tolist() == pytest.approx([0.15, 0.15])


@pytest.mark.parametrize(
    "options",
    [{"min_samples_leaf": 0.1}, {"min_samples_split": 0.3}, {"min_samples_split": 1.0}],
    ids=str,
)
def test_fractions_mean_what_they_do_in_scikit_learn(options):
    X, y = c45.datasets.load("diabetes")
    ours = c45.ID3Classifier(criterion="gini", max_depth=4, **options).fit(X, y)
    theirs = DecisionTreeClassifier(max_depth=4, **options).fit(X, y)
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X))


def test_balanced_means_what_it_does_in_scikit_learn():
    X, y = c45.datasets.load("diabetes")
    weights = survey_weights(len(y)) * np.where(y == y[0], 3, 1)
    options = {"criterion": "gini", "max_depth": 2, "class_weight": "balanced"}
    ours, theirs = (
        m(**options).fit(X, y, weights) for m in (c45.ID3Classifier, DecisionTreeClassifier)
    )
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X))


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU affinity")
def test_all_cores_means_those_that_the_process_may_use(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0})
    assert count_threads(-1) == 1
