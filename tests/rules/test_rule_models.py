"""The rules' estimator, model files and command."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

import c45
from c45.cli import main
from c45.options.growth import GrowthOptions
from c45.persistence.envelope import write_content
from support.estimator_checks import run_check


@pytest.fixture(scope="module")
def table():
    """Every kind of column matters to the class, and has unknown values."""
    rng, n = np.random.default_rng(0), 900
    a, b, c, d = rng.integers(6, size=(4, n))
    X = pd.DataFrame(
        {
            "size": pd.Categorical.from_codes(a, list("uvwxyz"), ordered=True),
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(b, "D"),
            "town": pd.Categorical.from_codes(c, list("ABCDEF")),
            "amount": d / 10,
        }
    )
    y = np.where((a > 2) & (b > 1) | (c % 2 == 0) & (d > 2), "yes", "no")
    return X.mask(rng.random(X.shape) < 0.03), y


@pytest.fixture(scope="module")
def model(table):
    return c45.C45RulesClassifier(categorical_splits="subsets").fit(*table)


@parametrize_with_checks([c45.C45RulesClassifier()])
def test_estimator_checks(estimator, check):
    run_check(estimator, check)


def test_growth_options_have_the_trees_defaults():
    tree, rules = c45.C45Classifier().get_params(), c45.C45RulesClassifier().get_params()
    for_trees = {"pruning", "soft_thresholds", "smoothing", "smoothing_weight", "cost_matrix"}
    assert dict(tree.items() - rules.items()).keys() == for_trees


def test_which_rule_fired(model, table):
    X, y = table
    met, fired = model.decision_path(X).toarray() > 0, model.apply(X)
    assert fired.tolist() == np.where(met.any(axis=1), met.argmax(axis=1), -1).tolist()
    frame = model.rules_.to_frame()
    assert frame["cover"].tolist() == met.sum(axis=0).tolist()
    assert (
        frame["errors"].tolist()
        == (met & (y[:, None] != frame["label"].to_numpy())).sum(0).tolist()
    )
    assert model.explain(X.iloc[[0]]) is model.rules_[fired[0]]
    assert model.explain(dict.fromkeys(X)) is None  # Unknown values meet no condition.
    assert model.classes_[model.predict_proba(X).argmax(axis=1)].tolist() == list(model.predict(X))
    assert model.feature_importances_.sum() == pytest.approx(1)


def test_a_lone_leaf():
    model = c45.C45RulesClassifier().fit([[1], [1], [1]], ["a", "b", "b"])
    assert str(model.rules_) == "otherwise b"
    assert model.rules_.trace.empty
    assert model.rules_.to_frame().empty
    assert model.predict([[5]]).tolist() == ["b"]
    leaf = c45.rules.from_tree(model.unpruned_tree_)
    assert (leaf[0].conditions, leaf.apply([[np.nan]]).tolist()) == ((), [0])


@pytest.mark.parametrize("option", ["confidence", "fisher", "redundancy"])
def test_bad_options(option, table):
    with pytest.raises(c45.InputError, match=option):
        c45.C45RulesClassifier(**{option: -1}).fit(*table)


def test_round_trip(model, table, tmp_path):
    path, (X, _) = tmp_path / "rules.json", table
    assert {c.attribute for rule in model.rules_ for c in rule.conditions} == set(X)
    c45.save(model, path, full=True)
    loaded = c45.load(path)
    assert loaded.get_params() == model.get_params()
    assert list(loaded.rules_) == list(model.rules_)
    assert loaded.rules_.trace.equals(model.rules_.trace)
    assert loaded.predict_proba(X).tolist() == model.predict_proba(X).tolist()
    bare = c45.rules.from_tree(model.unpruned_tree_)
    c45.save(bare, path)
    assert str(c45.load(path)) == str(bare)


def test_rules_from_a_tree_with_costs_keep_its_classes_and_probabilities(tmp_path):
    children = [{"distribution": [9, 1, 0]}, {"distribution": [0, 10, 0]}]
    root = {"distribution": [9, 11, 0], "attribute": "x", "threshold": 0, "children": children}
    tree = c45.Tree.from_dict(root, classes=["no", "yes", "refer"])
    tree = tree.with_costs({("yes", "no"): 50, ("no", "yes"): 50})  # To refer a row costs 1.
    c45.save(c45.rules.from_tree(tree), tmp_path / "rules.json")
    rules, X = c45.load(tmp_path / "rules.json"), pd.DataFrame({"x": [0, 1, None]})
    assert rules.predict(X).tolist() == ["refer", "yes", "refer"]
    assert rules.predict_proba(X) == pytest.approx(tree.predict_proba(X))


@pytest.mark.parametrize(
    "condition",
    [
        [9, "<=", [1]],
        [-1, "<=", [1]],
        [2, "<=", [1]],
        [2, "==", [6]],
        [2, "in", [-1]],
        [3, ">", [None]],
    ],
)
def test_a_bad_condition_in_a_file(model, tmp_path, condition):
    c45.save(model, path := tmp_path / "rules.json", full=True)
    content = json.loads(path.read_text())["content"]
    content["fitted"]["rules_"]["rules"][0]["conditions"][0] = condition
    write_content(content, path)
    with pytest.raises(c45.InputError, match="damaged"):
        c45.load(path)


def test_the_command_offers_only_the_growth_options_of_rules():
    offered = {flag.name for flag in c45.cli.command.commands["rules"].params}
    assert vars(GrowthOptions()).keys() <= offered
    assert offered.isdisjoint({"soft_thresholds", "smoothing", "pruning", "cost"})


def test_the_command(tmp_path, capsys):
    path, (X, y) = str(tmp_path / "rules.json"), c45.datasets.load("vote")
    flags = ["--fisher", "0.01", "--test", "vote", "--cv", "3", "--trace", "--save", path]
    assert main(["rules", "vote", *flags]) == 0
    out, model = capsys.readouterr().out, c45.C45RulesClassifier(fisher=0.01).fit(X, y)
    assert str(model.rules_) in out
    assert all(words in out for words in ("bound_without", "test errors", "3-fold errors"))
    assert c45.load(path).get_params() == model.get_params()
    assert main(["predict", path, "vote"]) == 0
    assert capsys.readouterr().out.split()[1:] == model.predict(X).tolist()
    assert main(["rules", "vote", "--fisher", "5"]) == 1
    assert "--fisher 5.0 is not allowed" in capsys.readouterr().err
