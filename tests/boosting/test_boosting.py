"""Boosting against a plain account of it, and as an estimator."""

import math
from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import log_loss
from sklearn.utils.estimator_checks import parametrize_with_checks
from threadpoolctl import threadpool_limits

import c45
from c45 import C45BoostClassifier
from c45.boosting.rounds import Booster
from c45.boosting.search import Trial, search
from c45.growth import IndexedCases
from c45.learners.boosting import BoostLearner
from c45.schema import Resampler, encode_training
from support.estimator_checks import run_check


def table(seed, n=150):
    """Numbers, text, unknowns, three classes and some noise."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"a": rng.normal(size=n), "b": rng.normal(size=n)})
    X["c"] = rng.choice(list("pqrs"), n)
    score = X.a + X.b + (X.c == "q") + rng.normal(size=n) / 2
    y = np.array(["low", "mid", "high"])[np.digitize(score, [-0.5, 1])]
    return X.mask(rng.random(X.shape) < 0.1), y


def softmax(scores):
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def plain_boosting(X, y, weights, new, max_depth, rate, unknowns="branch"):
    """The probabilities of the `new` rows after each round. Each tree is fitted from scratch."""
    truth, total = y[:, None] == np.unique(y), weights.sum()
    n_classes = truth.shape[1]
    prior = (weights @ truth + 1 / n_classes) / (total + 1)
    scores, new_scores = (np.tile(np.log(prior), (len(rows), 1)) for rows in (X, new))
    member = c45.ID3Classifier(
        criterion="gini",
        categorical_splits="binary",
        unknowns=unknowns,
        max_depth=max_depth,
        min_cases=0.15 * math.sqrt(total),
        weight_kind="importance",
    )
    while True:
        chances = softmax(scores)
        doubts = weights * (1 - chances[truth])
        mean, mean_square = (np.average((doubts / weights) ** k, weights=weights) for k in (1, 2))
        tree = member.set_params(category_cost=0.5 * mean_square / mean**2).fit(X, y, doubts).tree_
        ridge = 0.6 * math.sqrt(total) * doubts.sum() / total
        reach, new_reach = (tree.decision_path(rows).toarray() for rows in (X, new))
        main_leaves = tree.apply(X)
        for leaf in np.unique(main_leaves):
            own = weights * (main_leaves == leaf)
            slope, curvature = own @ (truth - chances), own @ (chances * (1 - chances))
            step = np.clip(slope / (curvature + ridge) * (n_classes - 1) / n_classes, -2, 2)
            scores += rate * np.outer(reach[:, leaf], step)
            new_scores += rate * np.outer(new_reach[:, leaf], step)
        yield softmax(new_scores)


@pytest.mark.parametrize("unknowns", ["branch", "fractional"])
@pytest.mark.parametrize("seed", range(4))
def test_probabilities_are_those_of_the_plain_algorithm(seed, unknowns):
    (X, y), (new, _) = table(seed), table(99)
    y = y if seed < 2 else np.where(y == "mid", "low", y)
    weights = np.random.default_rng(seed).uniform(1, 3, len(y)) if seed % 2 else np.ones(len(y))
    model = C45BoostClassifier(6, learning_rate=0.7, max_depth=3, unknowns=unknowns)
    model.fit(X, y, weights)
    *_, expected = islice(plain_boosting(X, y, weights / weights.mean(), new, 3, 0.7, unknowns), 6)
    assert_allclose(model.predict_proba(new), expected)
    assert_array_equal(model.predict(new), model.classes_[expected.argmax(axis=1)])


def test_the_step_for_a_rare_class_is_capped():
    X, y = np.arange(400.0)[:, None], np.arange(400) >= 380
    model = C45BoostClassifier(1, learning_rate=1, max_depth=1).fit(X, y)
    expected = next(plain_boosting(X, y, np.ones(400), X, 1, 1))
    assert_allclose(model.predict_proba(X), expected)
    assert expected[-1, 1] / expected[-1, 0] == pytest.approx(20.5 / 380.5 * math.exp(2 + 2))


def test_a_trial_reports_the_least_loss_on_its_held_out_rows():
    cases = encode_training(*table(0))
    booster = BoostLearner().booster(cases)
    trial, _ = search(booster, (2,), random_state=0)
    losses = np.zeros(trial.n_rounds + 2)
    for held in Resampler.of(cases, 0).folds(5):
        for n, step in enumerate(islice(booster.rounds(1.0 - held, 2, 1), len(losses))):
            assert step.tree.weight[0] == pytest.approx(120)
            losses[n] -= held @ np.log(step.probabilities[np.arange(150), cases.labels]) / 150
    assert (trial.loss, trial.n_rounds) == pytest.approx((losses.min(), losses.argmin() + 1))


def test_the_class_of_a_held_out_row_changes_nothing():
    X, y = table(0)
    kept = np.arange(len(y)) % 3 > 0
    booster = BoostLearner().booster(cases := encode_training(X, y))
    other = replace(cases, labels=np.where(kept, cases.labels, (cases.labels + 1) % 3))
    misled = booster._replace(indexed=IndexedCases(other, booster.indexed.options, None))
    a, b = (list(islice(each.rounds(kept * 1.0, 3, 1), 4))[-1] for each in (booster, misled))
    assert_allclose(a.probabilities, b.probabilities)


@pytest.mark.parametrize(
    ("n_rounds", "given", "rate_and_rounds"),
    [
        (10, {}, (0.2, 60)),
        (1, {}, (0.2, 36)),
        (40, {}, (0.48, 100)),
        (10, {"learning_rate": 0.05}, (0.05, 240)),
        (10, {"n_estimators": 24}, (0.5, 24)),
        (10, {"n_estimators": 3}, (1, 3)),
    ],
)
def test_rate_and_rounds_make_up_for_each_other(n_rounds, given, rate_and_rounds):
    assert Trial(0.5, n_rounds, 2).plan(**given) == (2, *rate_and_rounds)


def test_trees_are_shallow_on_noise_and_deep_on_interactions():
    rng = np.random.default_rng(0)
    X = rng.integers(2, size=(1000, 8))
    noisy, exact = X[:, 0] ^ (rng.random(1000) < 0.3), X[:, 0] ^ X[:, 1:4].all(axis=1)
    shallow, deep = (C45BoostClassifier().fit(X, y) for y in (noisy, exact))
    assert shallow.committee_.trees[0].growth.max_depth == 2
    assert deep.committee_.trees[0].growth.max_depth > 2
    assert deep.score(X, exact) == 1


@parametrize_with_checks([C45BoostClassifier(3)])
def test_estimator_checks(estimator, check):
    run_check(estimator, check)


def test_weights_are_copies_and_neither_order_nor_threads_matter():
    X, y = table(0)
    counts = np.random.default_rng(0).integers(4, size=len(y))
    copies = np.random.default_rng(1).permutation(np.repeat(np.arange(len(y)), counts))
    weighted = C45BoostClassifier().fit(X, y, counts)
    copied = C45BoostClassifier(n_jobs=2).fit(X.iloc[copies], y[copies])
    assert_allclose(weighted.predict_proba(X), copied.predict_proba(X))


def test_class_weight_favours_a_class():
    X, y = table(0)
    plain, tilted = (C45BoostClassifier(class_weight=w).fit(X, y) for w in (None, {"high": 9}))
    new, _ = table(1, 1000)
    assert (tilted.predict(new) == "high").sum() > (plain.predict(new) == "high").sum()


def test_class_weight_puts_no_row_on_both_sides_of_a_fold(monkeypatch):
    cases, rounds, seen = encode_training(*table(0), class_weight={"high": 9}), Booster.rounds, []

    def spy(self, weights, *args, **settings):
        seen.append(weights / cases.weights)
        return rounds(self, weights, *args, **settings)

    monkeypatch.setattr(Booster, "rounds", spy)
    search(BoostLearner().booster(cases), (2,), random_state=0)
    assert_array_equal(np.sort(seen, axis=0).T, [[0, 1, 1, 1, 1]] * 150)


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


@pytest.mark.parametrize("max_depth", ["auto", None])
def test_probabilities_are_as_sure_as_they_are_right(max_depth):
    gaps = []
    for seed in range(4):
        X, y = table(seed, 6000)
        model = C45BoostClassifier(max_depth=max_depth).fit(X[:1500], y[:1500])
        sureness = model.predict_proba(X[1500:]).max(axis=1).mean()
        gaps.append(sureness - model.score(X[1500:], y[1500:]))
    assert abs(np.mean(gaps)) < 0.02


def test_its_log_loss_is_no_worse_than_that_of_scikit_learns_boosting():
    X, y = table(0, 6000)
    X = X.astype({"c": "category"})
    peer = HistGradientBoostingClassifier(early_stopping=True, random_state=0)
    with threadpool_limits(1):
        ours, theirs = (
            log_loss(y[1500:], model.fit(X[:1500], y[:1500]).predict_proba(X[1500:]))
            for model in (C45BoostClassifier(), peer)
        )
    assert ours <= theirs


def test_a_table_of_few_distinct_rows_gives_their_frequencies():
    X, y = [["a"]] * 300 + [["b"]] * 300, [1] * 270 + [0] * 240 + [1] * 90
    chances = C45BoostClassifier().fit(X, y).predict_proba([["a"], ["b"]])
    assert_allclose(chances[:, 1], [0.9, 0.3], atol=0.02)


@pytest.mark.parametrize(("step", "rows_per_name"), [(1, 1), (1, 4), (5, 1)])
@pytest.mark.filterwarnings("ignore:Column .* which training never saw:c45.InputWarning")
def test_an_identifier_does_not_take_over(step, rows_per_name):
    X, y = (part[::step] for part in c45.datasets.load("iris"))
    names = [f"row {n // rows_per_name}" for n in np.random.default_rng(0).permutation(len(y))]
    model = C45BoostClassifier(categorical_features=["name"]).fit(X.assign(name=names), y)
    assert model.score(X.assign(name="new"), y) > 0.95


def test_the_charge_for_categories_rises_as_the_doubt_gathers_on_a_few_rows():
    trees = C45BoostClassifier().fit(*c45.datasets.load("iris")).committee_.trees
    assert trees[0].growth.category_cost == pytest.approx(0.5)
    assert trees[-1].growth.category_cost > 1


def test_a_column_of_many_categories_does_not_win_by_chance():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"x": rng.integers(2, size=600), "zip": rng.integers(60, size=600)})
    y = X.x ^ (rng.random(600) < 0.35)
    model = C45BoostClassifier(categorical_features=["zip"]).fit(X, y)
    assert model.committee_.trees[0].test(0).column.name == "x"


@pytest.mark.parametrize("y", [["a"], ["a"] * 6, ["a", "b"], ["a"] * 4 + ["b"] * 4])
def test_tiny_tables_and_many_rounds(y):
    X = np.arange(len(y))[:, None]
    model = C45BoostClassifier(60).fit(X, y)
    assert_allclose(model.predict_proba(X).sum(axis=1), 1)
    assert model.predict(X).tolist() == y


@pytest.mark.parametrize("option", list(BoostLearner.__annotations__))
def test_bad_options(option):
    with pytest.raises(c45.InputError, match=option):
        C45BoostClassifier(**{option: -1}).fit(*table(0))


def test_the_table_of_rounds():
    X, y = table(0)
    X = X[["c"]].fillna("p")
    models = [C45BoostClassifier(n, learning_rate=1, max_depth=2).fit(X, y) for n in (1, 2, 3)]
    rounds = models[-1].committee_.rounds
    assert_allclose(rounds["training_error"], [1 - model.score(X, y) for model in models])
    doubts = 1 - (pd.Series(y).value_counts()[y].to_numpy() + 1 / 3) / (len(y) + 1)
    wrong = models[0].committee_.trees[0].predict(X) != y
    assert rounds["weighted_error"][0] == pytest.approx(np.average(wrong, weights=doubts))


@pytest.mark.parametrize("unknowns", ["branch", "fractional"])
def test_an_explanation_adds_up(unknowns):
    X, y = table(0)
    model = C45BoostClassifier(unknowns=unknowns).fit(X, y)
    row = pd.DataFrame([{"a": np.nan, "b": 0.3, "c": "q"}])
    poll = model.explain(row.iloc[0])
    odds = np.exp(model.committee_.sharpness * poll.votes.sum())
    assert poll.probabilities == pytest.approx(dict(odds / odds.sum()))
    assert [poll.prediction] == model.predict(row).tolist()
    assert poll.leaves["node"].tolist() == [tree.apply(row)[0] for tree in model.committee_.trees]
    assert_allclose([list(poll.probabilities.values())], model.predict_proba(row))
    assert ("% of the row)" in repr(poll)) == (unknowns == "fractional")
    with pytest.raises(c45.InputError, match="one row"):
        model.explain(X)


def test_a_comparison_adds_up_the_sizes():
    learners = {"boost": C45BoostClassifier(4, max_depth=1, confidence=None)}
    scores = c45.compare(learners, {"t": table(0)}, folds=2, repeats=1, progress=False).scores
    assert scores[["nodes", "leaves"]].to_numpy().tolist() == [[12, 8]] * 2
