"""Cost matrices: how they are given, what they predict, and where they are kept."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import PredefinedSplit, cross_val_predict

import c45
from c45.comparison import mean_cost
from c45.comparison.data import collect
from c45.comparison.experiment import Resampling
from c45.errors import InputError, InputWarning

DEAR = {("bad", "good"): 5}
FORMS = [
    DEAR,
    [[0, 5], [1, 0]],
    np.array([[0, 1], [5, 0]]).T,
    pd.DataFrame([[1, 0, 2], [0, 5, 2]], ["good", "bad"], ["bad", "good", "other"]),
]


@pytest.fixture(scope="module")
def credit():
    return c45.datasets.load("credit-g")


@pytest.mark.parametrize("form", FORMS, ids=lambda form: type(form).__name__)
def test_every_form_is_read_and_kept(credit, form, tmp_path):
    X, y = credit
    model = c45.C45Classifier(cost_matrix=form).fit(X, y)
    c45.save(model, tmp_path / "model.json")
    loaded = c45.load(tmp_path / "model.json")
    assert repr(loaded.cost_matrix) == repr(form)
    for same in (loaded, pickle.loads(pickle.dumps(model)), clone(loaded).fit(X, y)):
        assert same.tree_.cost_matrix.tolist() == [[0, 5], [1, 0]]
        np.testing.assert_array_equal(same.predict(X), model.predict(X))


@pytest.mark.parametrize("smoothing", [None, "laplace", "parent"])
def test_predict_gives_the_least_expected_cost_and_the_probabilities_stay(smoothing):
    X, y = c45.datasets.load("vehicle")
    random = np.random.default_rng(0)
    plain = c45.C45Classifier(smoothing=smoothing).fit(X, y).tree_
    costs = random.uniform(1, 9, (4, 4)) * (1 - np.eye(4)) - np.diag([1, 0, 2, 0])
    tree, X = plain.with_costs(costs), X.mask(random.random(X.shape) < 0.2)
    probabilities = plain.predict_proba(X)
    np.testing.assert_array_equal(tree.predict_proba(X), probabilities)
    expected = tree.schema.classes[(probabilities @ costs).argmin(axis=1)]
    np.testing.assert_array_equal(tree.predict(X), expected)
    assert (expected != plain.predict(X)).any()
    assert str(tree.with_costs(None)) == str(plain)


def test_an_explanation_shows_the_expected_costs():
    tree = c45.C45Classifier(cost_matrix=DEAR).fit(np.zeros((10, 1)), ["bad"] * 3 + ["good"] * 7)
    assert str(tree.explain([0])).splitlines() == [
        "Expected cost: bad 0.7, good 1.5",
        "Prediction: bad (good 0.7, bad 0.3)",
    ]


def test_class_weights_apply_first():
    X, y = np.zeros((10, 1)), ["bad"] + ["good"] * 9
    options = {"cost_matrix": DEAR}, {"class_weight": {"bad": 2}}
    models = (c45.C45Classifier(**given) for given in (*options, options[0] | options[1]))
    assert [model.fit(X, y).predict([[0]])[0] for model in models] == ["good", "good", "bad"]


@pytest.mark.parametrize("options", [{"cost_matrix": DEAR}, {"smoothing": "parent"}], ids=str)
def test_dicts_rules_and_drawings_agree_with_the_tree(credit, options):
    X, y = credit
    tree = c45.C45Classifier(pruning="mep", **options).fit(X, y).tree_
    root = json.loads(json.dumps(tree.to_dict()))
    wrong = sum(root["distribution"]) - root["distribution"][root["classes"].index(root["label"])]
    assert root["errors"] == wrong
    assert str(c45.Tree.from_dict(root)) == str(tree)
    np.testing.assert_array_equal(c45.Tree.from_dict(root).probabilities, tree.probabilities)
    np.testing.assert_array_equal(c45.rules.from_tree(tree).predict(X), tree.predict(X))
    errors = (tree.predict(X) != y).sum()
    assert f"{tree.n_leaves} leaves, training errors {errors} " in c45.export.to_html(tree)


@pytest.mark.parametrize(
    ("costs", "message"),
    [
        ([[0, 1, 1], [1, 0, 1]], r"shape \(2, 3\)"),
        ("high", "must hold numbers"),
        ({("bad", "good"): "x"}, "must hold numbers"),
        ({"bad": 5}, "Use pairs"),
        ({("bad", "god"): 5}, "has 'god', but the classes are 'bad'"),
        ({("bad", "good"): np.inf}, "inf for predicting 'good' when the class is 'bad'"),
        ({("bad", "good"): -1}, "at least as much as the right answer"),
        ([[2, 1], [1, 0]], "at least as much as the right answer"),
        ({("bad", "good"): 1e10}, "1,000,000,000 times"),
        (np.zeros((2, 2)), "free"),
        (pd.DataFrame([[0, 5], [1, 0]]), "one row for each of the classes"),
    ],
    ids=str,
)
def test_bad_costs(costs, message):
    with pytest.raises(InputError, match=message):
        c45.C45Classifier(cost_matrix=costs).fit([[1], [2]], ["bad", "good"])


def test_costs_of_a_class_that_the_rows_lack():
    X, y = [[1], [2]], ["bad", "good"]
    model = c45.C45Classifier(cost_matrix={("awful", "good"): 9})
    assert model.fit(X, pd.Categorical(y, [*y, "awful"])).tree_.cost_matrix.max() == 1
    with pytest.warns(InputWarning, match="'awful'.*not used"):
        model.set_params(cost_matrix=DEAR | model.cost_matrix).fit(X, y)


def test_compare_shares_no_tree_between_different_costs(credit):
    X, y = credit
    learners = {str(n): c45.C45Classifier(cost_matrix={("bad", "good"): n}) for n in (2, 5)}
    learners["plain"] = c45.C45Classifier()
    scores = c45.compare(learners, {"g": credit}, 3, 1, metrics=mean_cost(DEAR)).scores
    splits = Resampling(3, 1, None, 0).splits(collect({"g": credit}, {})["g"])
    fold = sum(k * is_test for _, k, is_test in splits)
    for name, learner in learners.items():
        wrong = cross_val_predict(learner, X, y, cv=PredefinedSplit(fold)) != y
        expected = (wrong * np.where(y == "bad", 5, 1)).groupby(fold).mean()
        assert scores[scores.learner == name].cost.tolist() == pytest.approx(expected.tolist())


@pytest.mark.parametrize("costs", [{("c", "a"): 4}, [[0, 1, 1], [1, 0, 1], [4, 1, 0]]], ids=str)
@pytest.mark.parametrize("seed", [0, np.random.RandomState(0)], ids=["shared", "alone"])
def test_compare_where_a_fold_lacks_a_class(costs, seed):
    data = np.array([[0]] * 7 + [[1]] * 5), np.array(list("aaaaaacbbbbb"))
    learner = c45.C45Classifier(cost_matrix=costs, random_state=seed)
    scores = c45.compare({"t": learner}, {"d": data}, 2, 1, metrics=mean_cost(costs)).scores
    # Without the c, a fold calls it a, for 4. With it, the other fold calls three a's c.
    assert sorted(scores.cost) == pytest.approx([3 / 6, 4 / 6])


def test_on_credit_g_it_beats_the_plain_tree_and_refusing_everybody():
    learners = {
        "costs": c45.C45Classifier(cost_matrix=DEAR),
        "plain": c45.C45Classifier(),
        "refuse": DummyClassifier(strategy="constant", constant="bad"),
    }
    scores = c45.compare(learners, "credit-g", metrics=mean_cost(DEAR)).scores
    cost = scores.groupby("learner", observed=True).cost.mean()
    assert cost["refuse"] == pytest.approx(0.7)
    assert cost["costs"] < min(cost["plain"], cost["refuse"])
