"""What the page says, as far as that can be read without a browser."""

import json
import re

import numpy as np
import pytest

import c45
from c45.export import to_html
from support.drawn import chain, fitted


def summary(page):
    return re.search(r'"name":"This model","summary":"(.*?)"', page)[1]


def test_training_errors_are_the_rows_that_are_predicted_wrongly():
    model, (X, y) = fitted("soybean"), c45.datasets.load("soybean")
    wrong = model.predict(X) != y
    expected = f"training errors {wrong.sum()} ({wrong.mean():.1%})"
    assert expected in summary(to_html(model, train=(X, y)))
    assert expected in summary(to_html(model, rows={"training": (X, y)}))
    assert "training errors" not in summary(to_html(model))  # Its leaves hold parts of rows.


def test_errors_are_in_the_units_of_the_weights():
    model, (X, y) = fitted("diabetes", class_weight="balanced"), c45.datasets.load("diabetes")
    weights = np.random.default_rng(0).integers(500, 3000, len(y))
    wrong = weights[model.predict(X) != y].sum()
    page = to_html(model, rows={"test": (X, y, weights)})
    assert f"test errors {wrong} ({wrong / weights.sum():.1%})" in summary(page)
    assert "training errors" not in summary(page)


def test_held_out_rows_are_mentioned(tmp_path):
    model = fitted("diabetes", pruning="rep")
    assert "grown on 512 cases, and 256 were held out" in to_html(model)
    c45.save(model, tmp_path / "m.json")
    assert "were held out" in to_html(c45.load(tmp_path / "m.json"))
    assert "held out" not in to_html(fitted("diabetes"))


def test_the_title_names_the_data_and_the_class():
    title = "<title>credit-g: a tree that predicts class (bad or good)</title>"
    assert title in to_html(fitted("credit-g"), name="credit-g")


def test_a_large_tree_lists_only_its_largest_segments():
    page = to_html(fitted("letter"))
    tree = fitted("letter").tree_
    leaves = list(map(int, re.findall(r'<td><button value="(\d+)"', page)))
    assert sorted(tree.weight[leaves]) == sorted(tree.weight[tree.is_leaf])[-500:]
    assert "Get them from tree.segments()" in to_html(chain(5000), pruners=[])


def test_the_data_has_no_node_for_each_person():
    X, y = c45.datasets.load("diabetes")
    X["email"] = [f"p{n}@example.org" for n in np.random.default_rng(0).integers(400, size=len(y))]
    model = c45.C45Classifier().fit(X, y)
    page = to_html(model, train=(X, y), holdout=(X, y))
    data = json.loads(re.search(r'id="data".*?>(.*?)</', page)[1])
    sizes = [len(each["nodes"]["label"]) for each in [data, *data["prunings"]]]
    assert max(sizes) < X["email"].nunique() < model.unpruned_tree_.n_nodes


def test_rows_must_be_named():
    with pytest.raises(c45.InputError, match="rows must be a dict"):
        to_html(fitted("golf"), rows=c45.datasets.load("golf"))
