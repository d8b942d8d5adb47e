"""Identifiers and the classes themselves are not learned from, and nothing else is left out."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import c45
from c45.cli import main
from c45.comparison.data import collect
from c45.comparison.folds import Fold
from c45.schema import encode_training

X, Y = c45.datasets.load("iris")
ROWS = np.arange(150)
SHUFFLED = np.random.default_rng(0).permutation(150)
LEARNERS = [
    c45.C45Classifier(),
    c45.C45Classifier(pruning="mdl", categorical_splits="binary"),
    c45.ID3Classifier(),
    c45.AutoTreeClassifier(),
    c45.C45BoostClassifier(3),
    c45.C45RulesClassifier(),
]


def kind(name, values, weights=None, **options):
    rows = np.arange(len(values))
    table = pd.DataFrame({name: values, "other": rows % 3})
    return encode_training(table, rows % 2, weights, **options).schema.kinds[name]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("编号", range(1, 18)),
        ("Day", range(1, 15)),
        ("Day", [f"D{n}" for n in range(1, 15)]),
        ("record", range(12)),
        ("record", SHUFFLED + 1001),
        ("record", SHUFFLED[:100] + 50_000),
        ("PassengerId", SHUFFLED * 977),
        ("customer_id", [*range(1990, 2020), None]),
        ("ID", pd.Categorical(range(6))),
        ("Name", ["Sarah", "Dana", "Alex", "Annie", "Emily", "Pete", "John", "Katie"]),
        ("Ticket", [f"PC {n % 110}" for n in ROWS]),
        ("agent", pd.Categorical([f"a{n}" for n in ROWS])),
    ],
)
def test_an_identifier_is_left_out_unless_it_is_named(name, values):
    with pytest.warns(c45.InputWarning, match=f"Column '{name}' .* left out") as caught:
        assert kind(name, values) == "ignored"
    assert [warning.filename for warning in caught] == [__file__]
    assert kind(name, values, categorical_features=[name]) == "categorical"
    assert kind(name, values, categorical_features={name: "inferred"}) != "ignored"


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("x", range(1, 300)),
        ("v", range(1950, 2020)),
        ("Year", range(1, 41)),
        ("year", [f"{n}/{n + 1}" for n in range(1950, 2020)]),
        ("a", range(18, 90)),
        ("age_in_months", range(200)),
        ("年龄", range(60)),
        ("birthyear", range(1, 80)),
        ("rank", SHUFFLED + 1),
        ("SalePrice", range(100, 300)),
        ("unit_cost", range(100, 300)),
        ("pressure", range(100, 250)),
        ("v", SHUFFLED * 37 + 500),
        ("v", range(200, 600, 2)),
        ("v", SHUFFLED + 0.5),
        ("v", range(-100, 100)),
        ("v", range(1, 9)),
        ("v", [*range(100), 99]),
        ("v", pd.Categorical(SHUFFLED)),
        ("v", pd.date_range("2020-01-01", periods=50)),
        ("taxable_income", [125, 100, 70, 120, 95, 60, 220, 85, 75, 90]),
        ("shop_id", ROWS % 40),
        ("town", [f"t{n % 70}" for n in ROWS]),
    ],
)
@pytest.mark.filterwarnings("error")
def test_other_columns_are_kept(name, values):
    assert kind(name, values) != "ignored"


def test_an_only_column_is_kept():
    assert c45.C45Classifier().fit(pd.DataFrame({"id": ROWS}), Y).tree_.n_leaves == 3


def test_a_table_of_counts_is_judged_as_its_repeated_rows():
    assert kind("group", [f"g{n}" for n in range(40)], [5] * 40) == "categorical"
    assert kind("visits", range(40), [5] * 40) == "numeric"


def test_an_array_loses_row_numbers_only_if_they_cannot_be_ages():
    table = np.column_stack([ROWS, X])
    assert encode_training(table[:100], Y[:100]).schema.kinds["x0"] == "numeric"
    with pytest.warns(c45.InputWarning, match="categorical_features={0: 'numeric'}"):
        assert encode_training(table, Y).schema.kinds["x0"] == "ignored"


@pytest.mark.parametrize(
    ("column", "y"),
    [
        (Y, Y),
        (Y, Y.to_numpy()),
        (ROWS // 50, ROWS // 50),
        (Y, Y.cat.codes.rename("class")),
        (SHUFFLED / 7, pd.Series(SHUFFLED > 70, name="class")),
    ],
)
def test_y_left_in_x(column, y):
    with pytest.warns(c45.InputWarning, match="Column 'class' holds the classes"):
        model = c45.C45Classifier().fit(X.assign(**{"class": column}), y)
    assert_array_equal(model.predict(X), c45.C45Classifier().fit(X, y).predict(X))


def test_a_column_that_only_shares_the_name_of_y_is_kept():
    today = pd.DataFrame({"sky": ["sun", "sun", "rain"] * 9, "wind": 1.0})
    tomorrow = today["sky"].shift(-1).ffill()
    assert encode_training(today, tomorrow).schema.kinds["sky"] == "categorical"


@pytest.mark.parametrize("learner", LEARNERS, ids=repr)
def test_the_model_is_that_of_the_other_columns(learner, tmp_path):
    table = X.assign(id=ROWS + 1001, who=[f"person {n}" for n in ROWS])[["id", *X, "who"]]
    expected = learner.fit(X, Y).predict_proba(X)
    with pytest.warns(c45.InputWarning, match="'id' identifies .*; column 'who' has") as caught:
        c45.save(learner.fit(table, Y), tmp_path / "model.json", full=True)
    assert len(caught) == 1
    assert "person" not in (tmp_path / "model.json").read_text()
    model = c45.load(tmp_path / "model.json")
    assert list(model.feature_names_in_) == list(table)
    for rows in (table, X, table.assign(id="new", who=[[1]] * 150)):
        assert_array_equal(model.predict_proba(rows), expected)


def test_exported_python_does_not_ask_for_an_identifier():
    with pytest.warns(c45.InputWarning, match="'id' identifies"):
        model = c45.C45Classifier().fit(X.assign(id=ROWS), Y)
    module = {}
    exec(c45.export.to_python(model), module)
    assert list(map(module["predict"], X.to_dict("records"))) == model.predict(X).tolist()


@pytest.mark.parametrize("learner", [LEARNERS[0], LEARNERS[-1]], ids=repr)
def test_a_fold_leaves_out_what_the_whole_table_does(learner):
    table = X.assign(record=ROWS, town=[f"t{n // 2}" for n in ROWS])
    with pytest.warns(c45.InputWarning, match="'record' numbers the rows, so"):
        data = collect({"iris": (table, Y)}, {})["iris"]
    fold = Fold(data, (ROWS % 3 > 0).astype(int))
    kinds = fold.fit(learner).model._predictor.schema.kinds
    assert (kinds["record"], kinds["town"]) == ("ignored", "categorical")
    asking = type(learner)(categorical_features={"record": "numeric"})
    assert fold.fit(asking).model._predictor.schema.kinds["record"] == "numeric"


def test_the_commands(tmp_path, monkeypatch, capsys):
    def run(*args):
        assert main(args) == 0
        return capsys.readouterr()

    monkeypatch.chdir(tmp_path)
    lines = [f"{n},{n % 2},{'ab'[n > 8]}\n" for n in range(1, 18)]
    (tmp_path / "t.csv").write_text("row,x,y\n" + "".join(lines))
    (tmp_path / "new.csv").write_text("x\n1\n")
    out, err = run("fit", "t.csv", "--cv", "3", "--save", "m.json")
    assert err.count("Column 'row' numbers the rows") == 1
    without = run("fit", "t.csv", "--cv", "3", "--ignore", "row").out
    assert out.partition("\n\n")[2] == without.partition("\n\n")[2]
    assert run("predict", "m.json", "new.csv").out == "y\nb\n"
    out, err = run("fit", "t.csv", "--cv", "3", "--numeric", "row")
    assert ("row <= 8: a" in out, err) == (True, "")
