"""A criterion that is a function of the user's."""

import pickle
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone

import c45
from c45 import C45Classifier, InputError, InputWarning
from c45.pruning import CCP, METHODS
from support.oracle import Oracle
from support.oracle_growth import entropy, shares
from support.tables import random_table
from support.trees import assert_same_tree

KINDS = ["distinct", "category", "few", "category"]
PLAIN_GAIN = {"criterion": "gain", "mdl_correction": False}


def minus_entropy(table):
    return -shares(table.sum(axis=1)) @ entropy(table)


def gain(table):
    return entropy(table.sum(axis=0)) + minus_entropy(table)


def spread(table):
    """No fall in an impurity, so the shortcuts that are proved for those would miss its best."""
    return np.std(shares(table), axis=0).sum() * np.sqrt(table.sum(axis=1).min())


@dataclass
class Scaled:
    """Like any plain dataclass, it cannot be hashed."""

    factor: float

    def __call__(self, table):
        return self.factor * gain(table)


@pytest.mark.parametrize("function", [gain, minus_entropy])
@pytest.mark.parametrize(
    ("classes", "unknown", "weights"), [(2, 0, "unit"), (2, 0.2, "whole"), (5, 0.2, "real")]
)
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"categorical_splits": "binary"},
        {"unknowns": "branch"},
        {"min_gap": 0.1, "chi_square": 0.2, "category_cost": 1},
        {"min_gain": 0.1, "min_cases": 0},
    ],
    ids=str,
)
def test_a_function_for_the_gain_gives_its_tree(options, classes, unknown, weights, function):
    table = random_table(classes, 100, classes, unknown, weights, KINDS)
    ours = C45Classifier(criterion=function, **options).fit(*table).unpruned_tree_
    built_in = C45Classifier(**PLAIN_GAIN, **options).fit(*table).unpruned_tree_
    assert_same_tree(ours.to_dict(), built_in.to_dict())
    assert_allclose(ours.feature_importances, built_in.feature_importances)


@pytest.mark.parametrize("splits", ["multiway", "binary"])
@pytest.mark.parametrize("seed", range(6))
def test_against_the_oracle(seed, splits):
    table = random_table(seed, 120, 2 + seed % 3, 0.15 * (seed % 2), "real", KINDS)
    options = {"criterion": spread, "categorical_splits": splits, "max_depth": 3}
    oracle, model = Oracle(*table, **options), C45Classifier(**options).fit(*table)
    assert_same_tree(model.unpruned_tree_.to_dict(), oracle.to_dict(oracle.unpruned))
    assert_same_tree(model.tree_.to_dict(), oracle.to_dict(oracle.pruned))


def test_a_long_list_has_every_cut_tried():
    X, y, _ = random_table(0, 1500, 2, 0, kinds=["distinct", "rounded", "large_category"])
    ours, built_in = c45.split_scores(X, y, criterion=gain), c45.split_scores(X, y, **PLAIN_GAIN)
    assert_allclose(ours["score"], built_in["gain"])
    assert_array_equal(ours["threshold"], built_in["threshold"])


@pytest.mark.parametrize("name", METHODS)
def test_every_pruner(name):
    table = random_table(1, 70, 3, 0.1, kinds=KINDS)
    ours = C45Classifier(criterion=gain, pruning=name).fit(*table)
    built_in = C45Classifier(**PLAIN_GAIN, pruning=name).fit(*table)
    assert_same_tree(ours.tree_.to_dict(), built_in.tree_.to_dict())


def test_tables_have_every_class_in_sorted_order_and_no_empty_branch():
    seen = []

    def record(table):
        seen.append(table.tolist())
        return gain(table)

    X = pd.DataFrame({"a": list("pppppqqqqqqq"), "b": list("uuvvvuuvvwww")})
    y = pd.Categorical(list("zzyyyxxxxxxx"), ["z", "y", "x"])
    C45Classifier(criterion=record).fit(X, y)
    assert [[0, 3, 2], [7, 0, 0]] in seen
    assert [[0, 0, 2], [0, 3, 0]] in seen  # Under a = p, there is no class x and no value w.


@pytest.mark.parametrize("column", [["a", "b"], [1.0, 2.0]])
def test_the_highest_score_wins_even_if_it_is_the_worst_test(column):
    X = pd.DataFrame({"strong": np.repeat(column, [4, 6]), "weak": column * 5})
    model = C45Classifier(criterion=Scaled(-1), collapse=False).fit(X, [0] * 5 + [1] * 5)
    assert model.unpruned_tree_.test(0).column.name == "weak"


def test_split_scores_show_the_functions_own_figures():
    X, y = c45.datasets.load("play_tennis")
    scores = c45.split_scores(X, y, criterion=minus_entropy)
    assert_allclose(scores["score"], -scores["entropy"])
    assert_allclose(scores["gain"], c45.split_scores(X, y)["gain"])
    assert scores["verdict"].tolist() == ["best", *["a worse score"] * 3]


@pytest.mark.parametrize("splits", ["multiway", "binary"])
@pytest.mark.parametrize("kind", ["distinct", "few", "category"])
@pytest.mark.parametrize("calls", [0, 1, 2])
def test_an_exception_reaches_the_user(calls, kind, splits):
    scores = [0.5, 0.25][:calls]
    X, y, _ = random_table(0, 600, 3, 0, kinds=[kind, kind])
    model = C45Classifier(criterion=lambda _: scores.pop(), categorical_splits=splits, n_jobs=2)
    with pytest.raises(IndexError, match="pop from empty list"):
        model.fit(X, y)


@pytest.mark.parametrize("result", [None, "0.5", np.nan, np.inf, np.ones(2), 1j], ids=repr)
def test_a_result_must_be_a_number(result):
    with pytest.raises(InputError, match=r"criterion returned .* for the table \[\[.*finite"):
        C45Classifier(criterion=lambda _: result).fit(*c45.datasets.load("golf"))


def test_where_a_function_is_refused():
    X, y = c45.datasets.load("golf")
    with pytest.raises(InputError, match="needs a built-in criterion"):
        C45Classifier(criterion=gain, categorical_splits="subsets").fit(X, y)
    with pytest.raises(InputError, match="Give one of"):
        c45.C45BoostClassifier(criterion=gain).fit(X, y)


def test_compare_tells_functions_apart():
    criteria = {"gain": gain, "object": Scaled(2), "worst": lambda table: -gain(table)}
    learners = {name: C45Classifier(criterion=score) for name, score in criteria.items()}
    learners["built in"] = C45Classifier(**PLAIN_GAIN)
    scores = c45.compare(learners, "contact_lenses", folds=3, repeats=1).scores
    leaves = scores.groupby("learner", observed=True)["leaves"].agg(list)
    assert leaves["gain"] == leaves["object"] == leaves["built in"] != leaves["worst"]


def test_clone_pickle_and_model_files(tmp_path):
    X, y = c45.datasets.load("golf")
    model = clone(C45Classifier(criterion=gain)).fit(X, y)
    assert str(pickle.loads(pickle.dumps(model)).fit(X, y).tree_) == str(model.tree_)
    with pytest.warns(InputWarning, match="function is left out"):
        c45.save(model, tmp_path / "m.json", full=True)
    c45.save(c45.load(tmp_path / "m.json"), tmp_path / "again.json", full=True)
    loaded = c45.load(tmp_path / "again.json")
    assert_array_equal(loaded.predict_proba(X), model.predict_proba(X))
    assert_array_equal(loaded.feature_importances_, model.feature_importances_)
    with pytest.raises(InputError, match="function that was not saved"):
        loaded.fit(X, y)
    with pytest.raises(InputError, match="a model file does not keep"):
        loaded.unpruned_tree_.prune(CCP(folds=2), train=(X, y))
    assert str(loaded.set_params(criterion=gain).fit(X, y).tree_) == str(model.tree_)
