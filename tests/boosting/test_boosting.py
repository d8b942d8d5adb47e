"""Boosting against a plain account of it, and as an estimator."""

import math

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.utils.estimator_checks import parametrize_with_checks

import c45
from c45 import C45BoostClassifier
from c45.boosting import calibration
from c45.learners.boosting import BoostLearner
from c45.pruning import EBP
from c45.schema import encode_training


def table(seed, n=150):
    """Numbers, text, unknowns, three classes and some noise."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"a": rng.normal(size=n), "b": rng.normal(size=n)})
    X["c"] = rng.choice(list("pqrs"), n)
    score = X.a + X.b + (X.c == "q") + rng.normal(size=n) / 2
    y = np.array(["low", "mid", "high"])[np.digitize(score, [-0.5, 1])]
    return X.mask(rng.random(X.shape) < 0.1), y


def plain_votes(X, y, weights, new, n_rounds):
    """Fit each tree from scratch, and work out the weights row by row."""
    classes, current = sorted(set(y)), list(weights)
    votes, new_votes = np.zeros((len(y), len(classes))), 0
    for _ in range(n_rounds):
        member = c45.C45Classifier(
            categorical_splits="binary",
            threshold="midpoint",
            pruning=EBP(raising=False),
            smoothing="parent",
        ).fit(X, y, current)
        votes += member.predict_proba(X)
        new_votes += member.predict_proba(new)
        current = []
        for row, label, weight in zip(votes, y, weights, strict=True):
            by_class = dict(zip(classes, row, strict=True))
            right = by_class.pop(label)
            current.append(weight * sum(math.exp(wrong - right) for wrong in by_class.values()))
        current = [weight * sum(weights) / sum(current) for weight in current]
    return new_votes


@pytest.mark.parametrize("seed", range(4))
def test_votes_are_those_of_the_plain_algorithm(seed):
    (X, y), (new, _) = table(seed), table(99)
    weights = np.random.default_rng(seed).uniform(1, 3, len(y)) if seed % 2 else np.ones(len(y))
    model = C45BoostClassifier(6).fit(X, y, weights)
    votes = plain_votes(X, y, weights, new, 6)
    odds = np.exp(model.committee_.sharpness * votes)
    assert_allclose(model.predict_proba(new), odds / odds.sum(axis=1, keepdims=True))
    assert_array_equal(model.predict(new), model.classes_[votes.argmax(axis=1)])


@parametrize_with_checks([C45BoostClassifier(3)])
def test_estimator_checks(estimator, check):
    check(estimator)


def test_weights_are_copies_and_neither_order_nor_threads_matter():
    X, y = table(0)
    counts = np.random.default_rng(0).integers(4, size=len(y))
    copies = np.random.default_rng(1).permutation(np.repeat(np.arange(len(y)), counts))
    weighted = C45BoostClassifier().fit(X, y, counts)
    copied = C45BoostClassifier(n_jobs=2).fit(X.iloc[copies], y[copies])
    assert_allclose(weighted.predict_proba(X), copied.predict_proba(X))


def test_class_weight_favours_a_class_and_puts_no_row_on_both_sides_of_a_fold():
    X, y = table(0)
    plain, tilted = (C45BoostClassifier(class_weight=w).fit(X, y) for w in (None, {"high": 9}))
    new, _ = table(1, 1000)
    assert (tilted.predict(new) == "high").sum() > (plain.predict(new) == "high").sum()
    for train, test in calibration.folds(encode_training(X, y, class_weight={"high": 9})):
        assert (len(train), len(test)) == (100, 50)


def test_costs_change_only_the_decision():
    X, y = table(0)
    plain = C45BoostClassifier().fit(X, y)
    costly = C45BoostClassifier(cost_matrix={("high", "mid"): 8}).fit(X, y)
    new, _ = table(1)
    chances = plain.predict_proba(new)
    assert_array_equal(costly.predict_proba(new), chances)
    expected = chances @ [[0, 1, 8], [1, 0, 1], [1, 1, 0]]
    assert_array_equal(costly.predict(new), plain.classes_[expected.argmin(axis=1)])
    assert (costly.predict(new) != plain.predict(new)).any()


def test_it_beats_one_tree():
    X = np.random.default_rng(0).normal(size=(2000, 4))
    y = X.sum(axis=1) > 0
    one, many = (m.fit(X[:500], y[:500]) for m in (c45.C45Classifier(), C45BoostClassifier()))
    assert many.score(X[500:], y[500:]) > one.score(X[500:], y[500:]) + 0.03


@pytest.mark.parametrize("max_depth", [1, None])
def test_probabilities_are_as_sure_as_they_are_right(max_depth):
    gaps = []
    for seed in range(4):
        X, y = table(seed, 6000)
        model = C45BoostClassifier(max_depth=max_depth).fit(X[:1500], y[:1500])
        sureness = model.predict_proba(X[1500:]).max(axis=1).mean()
        gaps.append(sureness - model.score(X[1500:], y[1500:]))
    assert abs(np.mean(gaps)) < 0.02


def test_a_table_of_few_distinct_rows_gives_their_frequencies():
    X, y = [["a"]] * 300 + [["b"]] * 300, [1] * 270 + [0] * 240 + [1] * 90
    chances = C45BoostClassifier().fit(X, y).predict_proba([["a"], ["b"]])
    assert_allclose(chances[:, 1], [0.9, 0.3], atol=0.02)


@pytest.mark.parametrize(("step", "rows_per_name"), [(1, 1), (1, 4), (5, 1)])
def test_an_identifier_does_not_take_over(step, rows_per_name):
    X, y = (part[::step] for part in c45.datasets.load("iris"))
    names = [f"row {n // rows_per_name}" for n in np.random.default_rng(0).permutation(len(y))]
    model = C45BoostClassifier(categorical_features=["name"]).fit(X.assign(name=names), y)
    assert model.score(X.assign(name="new"), y) > 0.95


def test_a_large_table_has_multiway_tests_and_is_sampled_for_calibration():
    cases = encode_training(np.arange(60_000.0)[:, None], np.arange(60_000) % 2)
    [committee] = BoostLearner(n_estimators=1).fit(cases)
    assert committee.trees[0].growth.categorical_splits == "multiway"
    sizes = [(len(train), len(test)) for train, test in calibration.folds(cases)]
    assert sizes == [(10_000, 5_000)] * 3


@pytest.mark.parametrize("y", [["a"], ["a"] * 6, ["a", "b"], ["a"] * 4 + ["b"] * 4])
def test_tiny_tables_and_many_rounds(y):
    X = np.arange(len(y))[:, None]
    model = C45BoostClassifier(60).fit(X, y)
    assert_allclose(model.predict_proba(X).sum(axis=1), 1)
    assert model.predict(X).tolist() == (y if len(y) > 2 else ["a"] * len(y))


@pytest.mark.parametrize("option", list(BoostLearner.__annotations__))
def test_bad_options(option):
    with pytest.raises(c45.InputError, match=option):
        C45BoostClassifier(**{option: -1}).fit(*table(0))


def test_the_table_of_rounds():
    X, y = table(0)
    X = X[["c"]].fillna("p")
    models = [C45BoostClassifier(n).fit(X, y) for n in (1, 2, 3)]
    rounds = models[-1].committee_.rounds
    assert_allclose(rounds["training_error"], [1 - model.score(X, y) for model in models])
    assert rounds["weighted_error"][0] == pytest.approx(rounds["training_error"][0])


def test_an_explanation_adds_up():
    X, y = table(0)
    model = C45BoostClassifier().fit(X, y)
    row = pd.DataFrame([{"a": np.nan, "b": 0.3, "c": "q"}])
    poll = model.explain(row.iloc[0])
    odds = np.exp(model.committee_.sharpness * poll.votes.sum())
    assert poll.probabilities == pytest.approx(dict(odds / odds.sum()))
    assert [poll.prediction] == model.predict(row).tolist()
    assert poll.leaves["node"].tolist() == [tree.apply(row)[0] for tree in model.committee_.trees]
    assert "% of the row)" in repr(poll)
    with pytest.raises(c45.InputError, match="one row"):
        model.explain(X)


def test_a_comparison_adds_up_the_sizes():
    learners = {"boost": C45BoostClassifier(4, max_depth=1, confidence=None)}
    scores = c45.compare(learners, {"t": table(0)}, folds=2, repeats=1, progress=False).scores
    assert scores[["nodes", "leaves"]].to_numpy().tolist() == [[12, 8]] * 2
