"""What is saved comes back whole."""

import datetime as dt
import json
import pickle
from dataclasses import fields, is_dataclass
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from model_fuzz import every_kind_of_column
from numpy.testing import assert_array_equal
from pandas.testing import assert_frame_equal

import c45
from c45.pruning import MEP, METHODS, PEP, Where
from c45.tree import Trace

X, y = every_kind_of_column()


@pytest.fixture
def reload(tmp_path):
    def reload(model):
        c45.save(model, tmp_path / "m.json", full=True)
        json.loads((tmp_path / "m.json").read_text("ascii"), parse_constant=pytest.fail)
        return c45.load(tmp_path / "m.json")

    return reload


def assert_same(a, b):
    """Field by field, so that a new field cannot be left out of the file unnoticed."""
    if isinstance(a, Trace):
        assert_same_tree(a.source, b.source)
        assert_frame_equal(a.to_frame(), b.to_frame(), check_exact=True)
    elif is_dataclass(a):
        for field in fields(a):
            assert_same(getattr(a, field.name), getattr(b, field.name))
    elif isinstance(a, dict):
        assert_frame_equal(pd.DataFrame(a), pd.DataFrame(b), check_exact=True)
    elif isinstance(a, np.ndarray):
        assert_array_equal(a, b, strict=True)
    else:
        assert a == b


def assert_same_tree(a, b):
    assert_same(a, b)
    assert str(a) == str(b)


@pytest.mark.parametrize(
    "model",
    [
        *(c45.C45Classifier(pruning=name) for name in METHODS),
        c45.ID3Classifier(),
        c45.C45Classifier(smoothing="parent", smoothing_weight=3),
        c45.C45Classifier(categorical_splits="subsets", soft_thresholds=True, window_trials=2),
        c45.C45Classifier(categorical_splits="binary", class_weight={"no": 0.3}),
        c45.C45Classifier(pruning=MEP(m=2, priors=(0.2, 0.3, 0.5)), categorical_features=["code"]),
    ],
    ids=repr,
)
def test_an_estimator_comes_back_whole(model, reload):
    loaded = reload(model.fit(X, y))
    assert (type(loaded), loaded.get_params()) == (type(model), model.get_params())
    assert_same_tree(loaded.tree_, model.tree_)
    assert_same_tree(loaded.unpruned_tree_, model.unpruned_tree_)
    assert loaded.predict_proba(X).tobytes() == model.predict_proba(X).tobytes()


@pytest.mark.parametrize(
    "labels",
    [
        np.array([3, -1], np.int8),
        np.array([True, False]),
        np.array([1.0, 2.0], np.float32),
        np.array(["1", "\ud800é"]),
        np.array([b"a", b"\xff"]),
        np.array(["2020-01-01", "2021-05-06"], "M8[D]"),
        pd.Series([dt.date(2020, 1, 1), dt.date(2021, 1, 1)]),
        pd.Series(pd.to_datetime(["2020-01-01", "2021-01-01"]).tz_localize("Asia/Tokyo")),
        pd.Series([Decimal(1), Decimal(2)]),
        pd.Series(pd.cut([1, 9], 2)),
    ],
    ids=lambda labels: str(labels.dtype),
)
def test_labels_keep_their_type(labels, reload):
    model = c45.ID3Classifier().fit([[0], [1]], labels)
    assert repr(reload(model).predict([[0], [1]])) == repr(model.predict([[0], [1]]))


def test_labels_of_an_unknown_type_become_text(reload):
    labels = pd.Series(pd.period_range("2020-01", periods=2, freq="M"))
    with pytest.warns(c45.InputWarning, match="saved as text"):
        loaded = reload(c45.ID3Classifier().fit([[0], [1]], labels))
    assert loaded.predict([[1]]).tolist() == ["2020-02"]


@pytest.mark.parametrize("threshold", [np.inf, -np.inf, -0.0, 5e-324, 1.7e308, 2.0**53])
def test_thresholds_keep_every_bit(threshold, reload):
    children = [{"distribution": [1, 0]}, {"distribution": [0, 1]}]
    root = {"distribution": [1, 1], "threshold": threshold, "children": children}
    assert reload(c45.Tree.from_dict(root)).tests.threshold[0].hex() == threshold.hex()


def test_a_typed_in_leaf_predicts(reload):
    leaf = reload(c45.Tree.from_dict({"distribution": [3, 1]}))
    assert leaf.predict_proba(X[:2]).tolist() == [[0.75, 0.25]] * 2
    assert leaf.predict(X[:2]).tolist() == [0, 0]
    with pytest.raises(c45.InputError, match=r"not a pruner. Pass one such as c45\.pruning"):
        leaf.prune(c45.pruning.PEP)
    assert leaf.prune("pep").n_nodes == 1


def test_code_is_left_out_and_the_model_kept(reload):
    class Mine(c45.C45Classifier):
        pass

    rule, state = Where(lambda tree: tree.weight < 30), np.random.RandomState(0)
    model = Mine(pruning=rule, random_state=state).fit(X, y)
    with pytest.warns(c45.InputWarning, match="left out|load as a C45Classifier") as caught:
        loaded = reload(model)
    assert len(caught) == 3
    assert_same_tree(reload(loaded).tree_, model.tree_)
    with pytest.raises(c45.InputError, match="not a function"):
        loaded.fit(X, y)


def test_five_thousand_levels(reload):
    rows, labels = np.arange(5001.0).reshape(-1, 1), np.arange(5001) % 2
    model = reload(c45.C45Classifier().fit(rows, labels, sample_weight=np.full(5001, 100)))
    assert str(model.tree_).count("<=") == model.tree_.depth == 5000
    assert_array_equal(pickle.loads(pickle.dumps(model)).predict(rows), labels)
    pruned = model.unpruned_tree_.prune(PEP())
    assert_array_equal(reload(pruned).predict_proba(rows), pruned.predict_proba(rows))


@pytest.mark.parametrize(
    "options",
    [
        {"class_weight": pd.Series({"yes": 1, "no": 5, "maybe": 2})},
        {"pruning": MEP(m=30, priors=pd.Series({"yes": 0.1, "no": 0.8, "maybe": 0.1}))},
        {"categorical_features": frozenset(["code"])},
    ],
    ids=["class_weight", "priors", "set"],
)
def test_a_loaded_model_refits_to_the_same_tree(options, tmp_path):
    model = c45.C45Classifier(**options).fit(X, y)
    c45.save(model, tmp_path / "m.json")
    assert c45.load(tmp_path / "m.json").fit(X, y).tree_.to_dict() == model.tree_.to_dict()


def test_a_file_of_version_1():
    model = c45.load(Path(__file__).with_name("version_1.json"))
    rows, labels = c45.datasets.load("golf")
    assert (model.tree_.n_nodes, model.score(rows, labels)) == (8, 1)
    assert model.tree_.trace["decision"].tolist() == ["keep"] * 3
    assert model.unpruned_tree_.n_nodes == 8


def test_rules_of_version_1():
    model = c45.load(Path(__file__).with_name("version_1_rules.json"))
    assert (len(model.rules_), model.score(*c45.datasets.load("golf"))) == (4, 1)


def test_soft_thresholds_of_version_1():
    tree = c45.load(Path(__file__).with_name("version_1_soft.json"))
    assert tree.to_dict()["soft"] == pytest.approx([0.415098, 0.705658], abs=1e-6)


@pytest.mark.parametrize(
    ("name", "classes", "chances"),
    [
        ("auto", [0, 0, 1, 1, 1, 0], [0.1959, 0.1959, 0.9156, 0.9077, 0.9077, 0.3]),
        ("boost", [0, 0, 1, 1, 1, 0], [0.4556, 0.5401, 0.8316, 0.8291, 0.8291, 0.3738]),
        ("costs", [0, 0, 1, 1, 1, 0], [0.256, 0.256, 0.8634, 0.853, 0.853, 0.3762]),
    ],
)
def test_further_models_of_version_1(name, classes, chances):
    """The figures are those that each model gave before it was saved."""
    model = c45.load(Path(__file__).with_name(f"version_1_{name}.json"))
    rows = c45.datasets.load("golf_unknown")[0][:6]
    assert (model.predict(rows) == "Play").tolist() == classes
    assert model.predict_proba(rows)[:, 1] == pytest.approx(chances, abs=1e-4)


def test_the_search_of_an_automatic_tree_of_version_1():
    model = c45.load(Path(__file__).with_name("version_1_auto.json"))
    rows, labels = c45.datasets.load("golf_unknown")
    assert model.search_["chosen"].sum() == 1
    assert str(c45.C45Classifier(**model.best_params_).fit(rows, labels).tree_) == str(model.tree_)


def test_a_file_of_version_2():
    """It is not full, and has a column of 32-bit floats, a private column and a Series."""
    model = c45.load(Path(__file__).with_name("version_2.json"))
    rows, labels = c45.datasets.load("golf")
    assert model.score(rows.assign(humidity=rows.humidity / 100 + 1e-9, name="any"), labels) == 1
    assert model.class_weight.to_dict() == {"Play": 1, "Don't Play": 1}
