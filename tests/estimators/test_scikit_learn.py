"""The estimator keeps scikit-learn's contract, and learns inside its tools."""

import ast
import pickle
import re
from dataclasses import asdict

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.base import clone
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier
from sklearn.exceptions import NotFittedError
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

import c45
from c45 import C45Classifier, InputError
from c45.learners import LEARNERS
from c45.options.growth import GrowthOptions
from c45.pruning import EBP
from support.estimator_checks import run_check


@pytest.fixture(scope="module")
def vote():
    return c45.datasets.load("vote")


@pytest.fixture(scope="module")
def diagonal():
    """Training and test rows of a concept that no small tree can hold."""
    X = np.random.default_rng(0).normal(size=(1000, 4))
    y = X.sum(axis=1) > 0
    return (X[:500], y[:500]), (X[500:], y[500:])


@parametrize_with_checks([C45Classifier(), C45Classifier(pruning=EBP(confidence=0.1))])
def test_estimator_checks(estimator, check):
    run_check(estimator, check)


@pytest.mark.parametrize("learner", LEARNERS.values(), ids=LEARNERS)
def test_an_estimator_has_its_learners_options_and_documents_them(learner):
    estimator = getattr(c45, learner.estimator)
    assert estimator(**asdict(learner())).get_params() == asdict(learner())
    assert estimator().get_params() == asdict(estimator._learner_class())
    told = re.findall(r"^ *(\w+) : .*, default=(.*)$", estimator.__doc__, re.MULTILINE)
    assert {name: ast.literal_eval(text) for name, text in told} == estimator().get_params()


def test_options_reach_the_tree(vote):
    options = {"criterion": "gini", "min_cases": 5, "max_depth": 2, "collapse": False}
    assert C45Classifier(**options).fit(*vote).tree_.growth == GrowthOptions(**options)


def test_fitted_attributes(vote):
    X, y = vote
    model = C45Classifier().fit(X, y)
    assert (model.unpruned_tree_.n_nodes, model.tree_.n_nodes) == (37, 11)  # As in J48.
    assert model.classes_.tolist() == ["democrat", "republican"]
    assert model.feature_names_in_.tolist() == X.columns.tolist()
    assert X.columns[model.feature_importances_.argmax()] == "physician-fee-freeze"
    assert model.feature_importances_.sum() == pytest.approx(1)
    assert model.tree_.is_leaf[model.apply(X)].all()
    assert not hasattr(model.fit(X.to_numpy(), y), "feature_names_in_")


@pytest.mark.parametrize("name", ["classes_", "n_features_in_", "feature_importances_"])
def test_unfitted_attributes(name):
    with pytest.raises(NotFittedError):
        getattr(C45Classifier(), name)


def test_a_model_that_has_predicted_pickles(vote):
    model = C45Classifier().fit(*vote)
    expected = model.predict_proba(vote[0])
    assert_array_equal(pickle.loads(pickle.dumps(model)).predict_proba(vote[0]), expected)


def test_a_failed_fit_changes_nothing(vote):
    model = C45Classifier().fit(*vote)
    before = dict(vars(model))
    with pytest.raises(InputError):
        model.fit([[1], [2]], ["a", None])
    assert vars(model) == before
    assert model.n_features_in_ == 16


def test_a_pruners_settings_can_be_set_from_its_name():
    model = C45Classifier().set_params(pruning__confidence=0.1, min_cases=3)
    assert clone(model).pruning == EBP(confidence=0.1)
    assert model.get_params()["pruning__confidence"] == 0.1
    model = C45Classifier(pruning=None).set_params(pruning__raising=False, pruning="ebp")
    assert model.pruning == EBP(raising=False)


@pytest.mark.parametrize(
    ("pruning", "setting", "message"),
    [(None, "confidence", "pruning is None"), ("ebp", "confidense", "'confidence'")],
)
def test_a_setting_that_the_pruner_lacks(pruning, setting, message):
    with pytest.raises(InputError, match=message):
        C45Classifier(pruning=pruning).set_params(**{f"pruning__{setting}": 0.1})


def test_folds_are_stratified_on_rows_sorted_by_class():
    X, y = c45.datasets.load("iris")
    stratified = cross_val_score(C45Classifier(), X, y, cv=StratifiedKFold(3))
    assert_array_equal(cross_val_score(C45Classifier(), X, y, cv=3), stratified)
    assert stratified.mean() > 0.9


def test_grid_search_through_a_pipeline(vote):
    imputer = SimpleImputer(strategy="most_frequent").set_output(transform="pandas")
    grid = {"c45classifier__max_depth": [0, None], "c45classifier__pruning__confidence": [0.1]}
    search = GridSearchCV(make_pipeline(imputer, C45Classifier()), grid, cv=3).fit(*vote)
    assert search.best_score_ > 0.93
    assert search.best_estimator_[-1].max_depth is None
    assert search.best_estimator_[-1].pruning == EBP(confidence=0.1)


def test_bagging_beats_one_tree(diagonal):
    train, test = diagonal
    bagged = BaggingClassifier(C45Classifier(), n_estimators=25, random_state=0).fit(*train)
    assert bagged.score(*test) > C45Classifier().fit(*train).score(*test) + 0.02


def test_bagging_takes_text_and_unknowns(vote):
    bagged = BaggingClassifier(C45Classifier(), random_state=0)
    assert cross_val_score(bagged, *vote, cv=3).mean() > 0.93


def test_boosting_beats_one_stump(diagonal):
    train, test = diagonal
    stump = C45Classifier(max_depth=1)
    boosted = AdaBoostClassifier(stump, n_estimators=40, random_state=0).fit(*train)
    assert boosted.estimators_[0].tree_.n_leaves == 2
    assert boosted.score(*test) > stump.fit(*train).score(*test) + 0.1


def test_the_size_and_log_probabilities_are_those_of_scikit_learns_tree():
    X, y = [[0], [1], [2], [3], [3], [3]], [0, 1, 1, 0, 0, 1]
    ours, theirs = c45.CARTClassifier().fit(X, y), DecisionTreeClassifier().fit(X, y)
    assert (ours.get_n_leaves(), ours.get_depth()) == (theirs.get_n_leaves(), theirs.get_depth())
    logs = ours.predict_log_proba(X)
    with np.errstate(divide="ignore"):
        np.testing.assert_allclose(logs, theirs.predict_log_proba(X))
