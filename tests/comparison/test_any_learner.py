"""Any scikit-learn classifier gets the scores that `cross_val_score` gives it."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier, VotingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

import c45
from c45.cli import main
from c45.pruning import CCP
from support.folds import fold_numbers

Y = np.arange(200) % 2
X = pd.DataFrame({"x": np.where(Y, np.nan, np.arange(200) % 7)})  # The gaps tell the class.
FOLDS = PredefinedSplit(fold_numbers(Y, 4, [0, 0]))
PIPELINE = make_pipeline(SimpleImputer(add_indicator=True), LogisticRegression())


def errors(learner, *rows):
    result = c45.compare({"it": learner}, {"gaps": rows}, folds=4, repeats=1)
    assert result.failures.empty
    return result.scores.error.to_numpy()


@pytest.mark.parametrize(
    "learner",
    [
        PIPELINE,
        make_pipeline(StandardScaler(), DecisionTreeClassifier()),
        GridSearchCV(PIPELINE, {"logisticregression__C": [1, 10]}, cv=2),
        VotingClassifier([("a", PIPELINE), ("b", HistGradientBoostingClassifier(max_iter=5))]),
    ],
    ids=["imputer", "scaler", "search", "vote"],
)
def test_gaps_reach_a_learner_that_can_read_them(learner):
    assert errors(learner, X, Y) == pytest.approx(1 - cross_val_score(learner, X, Y, cv=FOLDS))
    assert errors(learner, X.assign(word="a"), Y).max() == 0


def test_a_pipeline_that_cannot_read_gaps_gets_medians():
    scaled = make_pipeline(StandardScaler(), LogisticRegression())
    assert errors(scaled, X, Y).min() > 0.1


@pytest.mark.parametrize("searched", [False, True])
def test_weights_reach_the_last_step_of_a_pipeline(searched):
    pipeline = make_pipeline(SimpleImputer(), DecisionTreeClassifier())
    learner = GridSearchCV(pipeline, {}, cv=2) if searched else pipeline
    weights = np.where(Y, 2.5, 0.5)
    assert errors(learner, np.zeros((200, 1)), Y, weights) == pytest.approx(1 / 6)


def test_a_subclass_predicts_in_its_own_way():
    class Contrary(c45.C45Classifier):
        def predict(self, X):
            return 1 - super().predict(X)

    assert errors(Contrary(), Y[:, None], Y).tolist() == [1] * 4


def test_cart_is_pruned_and_scikit_learns_tree_has_its_own_name(tmp_path):
    line = "compare credit-g --folds 3 --repeats 1 -l cart -l sklearn --scores"
    assert main([*line.split(), str(tmp_path / "s.csv")]) == 0
    scores = pd.read_csv(tmp_path / "s.csv").groupby("learner")
    cart = c45.ID3Classifier(criterion="gini", categorical_splits="binary", pruning=CCP())
    expected = c45.compare({"cart": cart}, "credit-g", folds=3, repeats=1).scores
    assert scores.get_group("cart").error.tolist() == pytest.approx(expected.error.tolist())
    assert scores.leaves.mean()["sklearn"] > 5 * scores.leaves.mean()["cart"]
