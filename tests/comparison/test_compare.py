"""Scores equal those of plain separate fits, and no test row reaches a learner."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import metrics
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import AdaBoostClassifier, HistGradientBoostingClassifier
from sklearn.linear_model import LinearRegression, RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

import c45
from c45 import C45Classifier, ID3Classifier, InputError, compare
from c45.comparison import folds, mean_cost
from c45.comparison.data import collect, name_sources
from c45.comparison.foreign import as_numbers, size
from c45.pruning import METHODS
from support.folds import fold_numbers

C45 = {"c45": C45Classifier()}


def variant(name):
    X, y = c45.datasets.load("labor")
    if name == "text":
        X = X.astype(dict.fromkeys(X.select_dtypes("category"), object))
    if name == "rare class":
        y = y.astype(object).mask(y.index == 3, "aaa")
    return X, y, np.linspace(0.1, 1.5, len(y)) if name == "weights" else None


@pytest.mark.parametrize("name", ["declared", "text", "rare class", "weights"])
def test_shared_trees_score_as_separate_fits(name):
    X, y, weights = variant(name)
    learners = {method: C45Classifier(pruning=method) for method in METHODS} | {
        "id3": ID3Classifier(),
        "soft": C45Classifier(soft_thresholds=True),
        "windowed": C45Classifier(window_trials=1),
        "seeded": C45Classifier(pruning="rep", random_state=5),
        "balanced": C45Classifier(class_weight="balanced"),
        "forced": C45Classifier(categorical_features=[0]),
    }
    scores = compare(learners, {name: (X, y, weights)}, folds=3, repeats=1).scores
    assert len(scores) == 3 * len(learners)
    fold_of = fold_numbers(pd.factorize(y.astype(str), sort=True)[0], 3, [0, 0])
    for row in scores.itertuples():
        test = fold_of == row.fold
        fitting, testing = (None, None) if weights is None else (weights[~test], weights[test])
        model = clone(learners[row.learner]).fit(X[~test], y[~test], fitting)
        assert row.error == pytest.approx(1 - model.score(X[test], y[test], testing))
        assert (row.nodes, row.leaves) == (model.tree_.n_nodes, model.tree_.n_leaves)


def test_a_tree_is_grown_once_for_the_same_rows(monkeypatch):
    sizes, grow = [], folds.grow
    monkeypatch.setattr(folds, "grow", lambda c, *rest: sizes.append(len(c)) or grow(c, *rest))
    compare(datasets="iris", folds=2, repeats=1)
    assert sizes == [75, 50] * 2


@pytest.mark.parametrize("declared", [False, True])
def test_test_rows_change_nothing_that_is_learned(declared, tmp_path):
    X, y = c45.datasets.load("labor")
    is_test = np.arange(len(y)) % 4 == 0
    spoiled = X.copy()
    for name in X:
        if X[name].dtype != "category":
            spoiled.loc[is_test, name] += 0.123
        elif not declared:
            spoiled[name] = X[name].astype(object).mask(is_test, "new")

    def learned(X):
        X.assign(y=y).to_csv(file := tmp_path / "rows.csv", index=False)
        fold = folds.Fold(collect({"rows": (X, y) if declared else file}, {})["rows"], is_test)
        trees = [str(fold.fit(C45Classifier(pruning=m)).model.tree_) for m in METHODS]
        return trees, fold.fit(GaussianNB()).model.theta_.tolist()

    assert learned(spoiled) == learned(X)


@pytest.mark.parametrize("dtype", [object, "string"])
def test_text_is_encoded_once_unless_a_category_is_only_tested(dtype):
    X = pd.DataFrame({"c": ["a", "b", None, "a", "z"]}, dtype=dtype)
    data = collect({"rows": (X, [0, 1, 0, 1, 0])}, {})["rows"]
    train, test = data.divided(np.arange(5) == 0)
    assert (train.columns[0].tolist(), test[0].tolist()) == ([1, -1, 0, 2], [0])
    assert data.divided(np.arange(5) == 4) is None


def test_numbers_for_other_learners():
    X = pd.DataFrame({"c": ["b", "a", None, "b"], "n": [1, 2, 9, None]})
    train = c45.schema.encode_training(X, [0, 1, 0, 1])
    test = c45.schema.encode_rows(train.schema, pd.DataFrame({"c": ["z"], "n": [np.nan]}))
    known, new = as_numbers(train, test, fill_gaps=True)
    assert known.tolist() == [[0, 1, 1], [1, 0, 2], [0, 0, 9], [0, 1, 2]]
    assert new.tolist() == [[0, 0, 2]]
    assert np.isnan(as_numbers(train, test, fill_gaps=False)[1][0, 2])


def test_any_classifier():
    learners = {
        "cart": DecisionTreeClassifier(max_features=1),
        "boosted": AdaBoostClassifier(C45Classifier(), n_estimators=2),
        "histograms": HistGradientBoostingClassifier(max_iter=2, learning_rate=1),
        "search": GridSearchCV(C45Classifier(), {"min_cases": [2, 5]}, cv=2),
        "encoding": make_pipeline(OneHotEncoder(handle_unknown="ignore"), RidgeClassifier()),
    }
    first, second = (compare(learners, "vote", folds=2, repeats=1) for _ in range(2))
    assert first.failures.empty
    assert first.scores.error.equals(second.scores.error)
    assert first.scores.error.max() < 0.2
    assert set(first.scores.dropna().learner) == {"cart", "search"}
    assert learners["cart"].random_state is None


def test_tables_of_any_library():
    X, y = c45.datasets.load("labor")
    X = X.astype(dict.fromkeys(X.select_dtypes("category"), object))
    polars = pl.from_pandas(X)
    tables = {
        "pandas": X,
        "polars": polars,
        "categorical": polars.with_columns(pl.col(pl.String).cast(pl.Categorical)),
        "lists": X.to_numpy().tolist(),
    }
    result = compare(C45, {name: (X, list(y)) for name, X in tables.items()}, 3, 1)
    assert result.scores.groupby("fold")[["error", "nodes"]].nunique().eq(1).all(axis=None)
    assert len(result.scores) == 12


@pytest.mark.parametrize("name", ["labor", "iris"])
def test_metrics_match_scikit_learns(name):
    theirs = {"a": "neg_log_loss", "b": "roc_auc_ovr_weighted", "c": "accuracy"}
    asked = {"log_loss": "log_loss", "auc": "auc", "d": metrics.get_scorer("accuracy"), **theirs}
    # Smoothed, as scikit-learn takes a tiny probability of two as 1 - p, and loses its digits.
    scores = compare(C45 | {"nb": GaussianNB(var_smoothing=0.1)}, name, 3, 1, metrics=asked).scores
    assert np.allclose(
        scores[["log_loss", "auc", "error"]], scores[["a", "b", "c"]] * [-1, 1, -1] + [0, 0, 1]
    )
    assert scores.c.equals(scores.d)


def test_repeated_hold_out():
    seen = {"rows": lambda model, X, y: len(y)}
    result = compare(C45, "iris", repeats=4, test_share=0.2, metrics=seen)
    assert result.scores[["repeat", "fold", "rows"]].to_numpy().tolist() == [
        [n, 0, 30] for n in range(4)
    ]
    assert result.test_to_train == {"iris": 0.25}


def test_failures_are_kept_apart():
    learners = C45 | {"picky": DummyClassifier(strategy="constant", constant="good")}
    result = compare(
        learners | {"ridge": RidgeClassifier()}, ["iris", "labor"], 2, 1, metrics="auc"
    )
    assert result.summary().means.isna().to_numpy().tolist() == [[0, 1, 0], [0, 0, 0]]
    assert result.scores.query("learner == 'ridge'").auc.isna().all()
    assert "Failed on iris: picky. ValueError" in str(result)
    assert "AttributeError" not in str(result)
    assert "Failed on labor: ridge. AttributeError" in str(result.summary("auc"))


def test_a_failure_is_told_once_for_all_its_learners():
    result = compare(C45 | {"id3": ID3Classifier()}, "labor", 2, 1, metrics=["f1", "recall"])
    assert result.failures.metric.value_counts().to_dict() == {"f1": 4, "recall": 4}
    assert str(result.summary("f1")).count("Failed on labor: c45, id3. ValueError") == 1


def test_a_metric_keeps_its_direction_under_any_name():
    asked = {"fine": mean_cost({}), "nats": "log_loss", "cost": "accuracy"}
    learners = {"leaf": C45Classifier(max_depth=0), "tree": C45Classifier(smoothing="laplace")}
    result = compare(learners, "iris", 5, 1, metrics=asked)
    assert [result.summary(name).verdicts.tree.iris for name in asked] == ["win"] * 3


def test_a_pipeline_breaks_ties_as_its_tree_does():
    y = pd.Categorical(["b", "a", "b", "a"], categories=["b", "a"])
    fold = folds.Fold(collect({"tie": ([[0]] * 4, y)}, {})["tie"], np.arange(4) < 2)
    assert fold.fit(make_pipeline(C45Classifier())).predictions.tolist() == ["b", "b"]


def test_an_identifier_is_told_once():
    X, y = c45.datasets.load("iris")
    sets = {"named": (X.assign(name=[f"row {n}" for n in range(150)]), y)}
    with pytest.warns(UserWarning, match="Data set 'named': Column 'name'") as caught:
        compare(C45 | {"boost": c45.C45BoostClassifier(1)}, sets, 3, 1)
    assert len(caught) == 1


def test_lookalikes_are_told_once():
    X, y = c45.datasets.load("iris")
    sets = {"plans": (X.assign(plan=["Pro", "pro"] * 75), y)}
    with pytest.warns(UserWarning, match="read 'pro' as 'Pro'") as caught:
        compare(C45 | {"boost": c45.C45BoostClassifier(1)}, sets, 3, 1)
    assert len(caught) == 1


def test_a_set_counts_once(tmp_path):
    files = [tmp_path / name for name in ("a.data.gz", "a.names", "a.test", "b.test")]
    files[0].touch()
    sources = name_sources([tmp_path, *files, tmp_path / ".." / tmp_path.name / "b.test"])
    assert {name: source[-6:] for name, source in sources.items()} == {"a": "ata.gz", "b": "b.test"}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"folds": 1}, "folds=1 is not allowed"),
        ({"folds": 151}, "'iris' has 150 rows, too few"),
        ({"test_share": 0.001}, "too few for test_share"),
        ({"metrics": "nope"}, "metrics='nope' is not known"),
        ({"metrics": [mean_cost({}), mean_cost({})]}, "Two metrics have the same name"),
        ({"learners": {"line": LinearRegression()}}, "Pass a classifier"),
        ({"learners": [C45Classifier()]}, "by name"),
        ({"datasets": ([[1], [2]], [0, 1])}, "needs a name"),
        ({"datasets": {"short": ([[1], [2]], [0])}}, "Data set 'short': X has 2 rows"),
        ({"datasets": []}, "no data sets"),
    ],
)
def test_refusals(settings, message):
    with pytest.raises(InputError, match=message):
        compare(**{"learners": C45, "datasets": "iris"} | settings)


def test_release_8s_errors_and_sizes(shared):
    reference = pd.read_csv(shared / "reference/cross-validation.csv", index_col="dataset")
    files = [next((shared / "uci").glob(f"{name}.arff*")) for name in reference.index]
    means = compare(C45, files).scores.groupby("dataset")[["error", "nodes"]].mean()
    gaps, ratios = 100 * means.error - reference.error_pct, means.nodes / reference.nodes
    print(f"{gaps.abs().mean():.2f} points apart; sizes {ratios.min():.2f} to {ratios.max():.2f}")
    assert gaps.count() == 22
    assert gaps.abs().mean() <= 0.6
    assert ratios.between(0.9, 1.1).sum() >= 20


def test_a_rule_set_has_a_leaf_for_each_rule():
    rules = c45.C45RulesClassifier().fit(*c45.datasets.load("golf"))
    assert size(rules) == {"nodes": 11, "leaves": 4}
