"""A row gets the same class however it reaches the model, and however the model is run."""

import csv
import io
from contextlib import closing

import numpy as np
import pandas as pd
import polars as pl
import pytest
import runners
from sklearn.metrics import log_loss

import c45
from c45.cli import main
from c45.export import onnx_inputs, to_onnx, to_sql

DIALECTS = ["sqlite", "duckdb", "postgresql"]
MODELS = [
    c45.C45Classifier(mdl_correction=False),
    c45.C45Classifier(mdl_correction=False, soft_thresholds=True, categorical_splits="binary"),
    c45.ID3Classifier(),
    c45.C45RulesClassifier(mdl_correction=False),
    c45.ID3Classifier(unknowns="branch"),
    c45.ID3Classifier(unknowns="branch", categorical_splits="binary", soft_thresholds=True),
    c45.C45RulesClassifier(mdl_correction=False, unknowns="branch"),
    c45.AutoTreeClassifier(),
]


@pytest.fixture(params=DIALECTS)
def database(request):
    dialect = request.param
    is_server = dialect == "postgresql"
    connect = (
        request.getfixturevalue(dialect) if is_server else getattr(runners, f"connect_{dialect}")
    )
    with closing(connect()) as connection:
        yield dialect, connection


def predicted_in(database, model):
    dialect, connection = database
    return [row[-1] for row in connection.execute(to_sql(model, "t", dialect=dialect)).fetchall()]


def create(database, columns, rows):
    values = ", ".join(f"({row})" for row in rows)
    database[1].execute(f"CREATE TEMPORARY TABLE t ({columns})")
    database[1].execute(f"INSERT INTO t VALUES {values}")


def table_of_every_kind(seed, n=120):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "tenths": rng.integers(30, size=n) / 10,
            "normal": rng.normal(size=n) * 10.0 ** rng.integers(-6, 9),
            "price": rng.integers(10**5, size=n) * 37 / 100,
            "whole": rng.integers(9, size=n),
            "flag": rng.random(n) < 0.5,
            "answer": rng.choice(["yes", "no"], n),
            "town": rng.choice(["Évry", "Bonn", "北京"], n),
        }
    )
    effects = [
        rng.normal(size=4)[column.rank(method="dense").astype(int) * 3 // column.nunique()]
        for _, column in X.items()
    ]
    y = pd.Series(np.digitize(sum(effects), np.quantile(sum(effects), [0.3, 0.7])), name="y")
    gaps = ["tenths", "answer", "town"]
    X[gaps] = X[gaps].mask(rng.random((n, 3)) < 0.1)
    return X, y.map(dict(enumerate("abc")))


def narrowed(X):
    return X.astype(dict.fromkeys(X.select_dtypes(float), np.float32))


def import_csv(database, path):
    """As each database's own tools would. Only DuckDB finds types: the others get text."""
    dialect, connection = database
    if dialect == "duckdb":
        connection.execute("CREATE TABLE t AS FROM read_csv(?)", [str(path)])
        return
    names, *rows = csv.reader(io.StringIO(path.read_text("utf-8")))
    create(database, ", ".join(f"{name} TEXT" for name in names), (repr(row)[1:-1] for row in rows))


@pytest.mark.filterwarnings("ignore:X has no column names")
@pytest.mark.parametrize("source", ["frame", "float32", "csv", "parquet"])
@pytest.mark.parametrize("seed", range(12))
def test_every_door_gives_the_same_classes(seed, source, database, tmp_path, capsys):
    X, y = table_of_every_kind(seed)
    X.assign(y=y).to_csv(text := tmp_path / "t.csv", index=False)
    narrowed(X).assign(y=y).to_parquet(parquet := tmp_path / "t.parquet")
    tables = {
        "frame": (X, y),
        "float32": (narrowed(X), y),
        "csv": c45.read(text),
        "parquet": c45.read(parquet),
    }
    model = MODELS[seed % len(MODELS)].fit(*tables[source])
    expected = model.predict(tables[source][0]).tolist()
    import_csv(database, text)
    assert predicted_in(database, model) == expected
    if database[0] != "duckdb":
        return  # The other doors do not depend on the database.

    frames = [rows for rows, _ in tables.values()]
    frames += [
        X.to_numpy(),
        narrowed(X).to_numpy(),
        narrowed(X).convert_dtypes(),
        pd.read_csv(text),
    ]
    frames += [pl.read_csv(text), pl.read_parquet(parquet), database[1].table("t").df()]
    c45.save(model, saved := tmp_path / "model.json")
    for rows in frames:
        assert model.predict(rows).tolist() == c45.load(saved).predict(rows).tolist() == expected
    for file in (text, parquet):
        assert main(["predict", str(saved), str(file)]) == 0
        assert capsys.readouterr().out.split()[1:] == expected
    for rows in (X, narrowed(X)):
        assert runners.run_python(model, rows)[0] == expected
        if hasattr(model, "tree_"):
            assert runners.run_onnx(model, rows)[0].tolist() == expected
    database[1].execute("CREATE OR REPLACE TABLE t AS FROM read_parquet(?)", [str(parquet)])
    assert predicted_in(database, model) == expected


@pytest.mark.parametrize("model", [*MODELS, c45.C45BoostClassifier()])
def test_iris_gives_the_same_model_at_either_width(model):
    X, y = c45.datasets.load("iris")
    wide, narrow = X.to_numpy(), X.to_numpy(np.float32)
    expected = model.fit(wide, y).predict_proba(wide)
    for train, test in (
        (wide, narrow),
        (narrow, wide),
        (narrow, narrow),
        (narrow, narrow * np.ones(1)),
    ):
        np.testing.assert_allclose(model.fit(train, y).predict_proba(test), expected, atol=1e-5)


@pytest.mark.parametrize("dtype", ["float32", "Float32", "float32[pyarrow]", "float16"])
def test_a_threshold_learned_from_narrow_floats_prints_short(dtype):
    X, y = pd.DataFrame({"x": [0.7] * 4 + [0.8] * 4}), list("ppppqqqq")
    tree = c45.C45Classifier().fit(X.astype(dtype), y).tree_
    assert str(tree).startswith("x <= 0.7: p")
    assert "x <= 0.7 [0.7]" in str(tree.explain(X.astype(dtype)[:1]))
    assert c45.Tree.from_dict(tree.to_dict()).predict(X.astype(dtype)).tolist() == y


def test_floats_are_read_as_numpy_prints_them():
    bits = np.random.default_rng(0).integers(2**32, size=20_000).astype(np.uint32)
    floats = bits.view(np.float32)[np.isfinite(bits.view(np.float32))]
    cases = c45.schema.encode_training(floats[:, None], np.zeros(len(floats)))
    assert (cases.columns[0].astype(np.float32) == floats).all()
    assert (cases.columns[0] == floats.astype(str).astype(float)).mean() > 0.99


@pytest.mark.filterwarnings("ignore:X has no column names")
def test_values_that_only_64_bits_tell_apart_stay_apart():
    X = [[0.1]] * 4 + [[float(np.float32(0.1))]] * 4
    tree = c45.C45Classifier().fit(X, y := list("ppppqqqq")).tree_
    assert tree.predict(X).tolist() == c45.Tree.from_dict(tree.to_dict()).predict(X).tolist() == y


def test_a_column_of_the_type_real(database):
    model = c45.C45Classifier().fit(pd.DataFrame({"x": [0.1] * 4 + [0.2] * 4}), list("ppppqqqq"))
    create(database, "x REAL", ["0.1", "0.10000000149011612", "0.2"])
    assert predicted_in(database, model) == list("ppq")


def test_padded_text_and_collations(database):
    X = pd.DataFrame({"x": ["ab  ", "cd  ", "cd  "] * 4, "c": ["a", "a", "A"] * 4})
    model = c45.ID3Classifier().fit(X, y := ["p", "q", "r"] * 4)
    collation = "" if database[0] == "postgresql" else "COLLATE NOCASE"
    create(database, f"x CHAR(4), c TEXT {collation}", ["'ab', 'a'", "'cd', 'a'", "'cd', 'A'"])
    assert predicted_in(database, model) == y[:3]


def test_an_empty_category_is_not_an_unknown_value():
    onnxruntime = pytest.importorskip("onnxruntime")
    X = pd.DataFrame({"x": pd.Categorical([""] * 3 + ["b"] * 5)})
    model = c45.C45Classifier().fit(X, list("pppqqqqq"))
    rows = pd.DataFrame({"x": ["", None, "b"]})
    session = onnxruntime.InferenceSession(to_onnx(model).SerializeToString())
    assert session.run(["prediction"], onnx_inputs(model, rows))[0].tolist() == list("pqq")
    assert model.predict(rows).tolist() == runners.run_python(model, rows)[0] == list("pqq")


@pytest.mark.filterwarnings("error")
def test_case_and_outer_spaces_do_not_hide_a_category(database):
    X = pd.DataFrame({"plan": ["Pro"] * 3 + ["Émeraude"] * 3 + ["Basic"] * 7})
    model = c45.C45Classifier().fit(X, list("pppqqqrrrrrrr"))
    rows = pd.DataFrame({"plan": ["PRO", " pro ", "émeraude", "ÉMERAUDE"]})
    create(database, "plan TEXT", map(repr, rows.plan))
    assert model.predict(rows).tolist() == predicted_in(database, model) == list("ppqq")
    assert runners.run_python(model, rows)[0] == list("ppqq")


def test_an_unseen_or_ambiguous_category_gets_a_warning():
    model = c45.ID3Classifier().fit(pd.DataFrame({"c": pd.Categorical(["ab", "AB"])}), [0, 1])
    with pytest.warns(c45.InputWarning, match="Column 'c' has 'Ab', 'new', which training never"):
        chances = model.predict_proba(pd.DataFrame({"c": ["Ab", "new", None]}))
    assert chances.tolist() == [[0.5, 0.5]] * 3


@pytest.mark.parametrize("smoothing", [None, "parent"])
def test_probabilities_never_exceed_one(shared, smoothing):
    X, y = c45.read(shared / "uci/sick.arff.gz")
    model = c45.C45Classifier(smoothing=smoothing).fit(X, y)
    assert log_loss(y, model.predict_proba(X)) < 0.1
    in_sql = runners.run_sql(runners.connect_duckdb, "duckdb", model, X)
    for _, chances in (runners.run_python(model, X), runners.run_onnx(model, X), in_sql):
        assert np.max(chances) <= 1


@pytest.mark.filterwarnings("ignore:Column .* which training never")
@pytest.mark.parametrize(
    "options", [{}, {"max_leaves": 7}, {"cost_matrix": {("a", "b"): 6}}], ids=str
)
def test_an_automatic_tree_gives_the_same_probabilities_on_strange_rows(options):
    X, y = table_of_every_kind(3, n=400)
    model = c45.AutoTreeClassifier(**options).fit(X, y)
    rows = X[:100].drop(columns="flag").mask(np.random.default_rng(0).random((100, 6)) < 0.3)
    rows = rows.assign(flag=X.flag, town=rows.town.replace("Bonn", "Oslo"))[X.columns]
    for classes, chances in (
        runners.run_python(model, rows),
        runners.run_sql(runners.connect_sqlite, "sqlite", model, rows),
        runners.run_onnx(model, rows),
    ):
        assert list(classes) == model.predict(rows).tolist()
        np.testing.assert_allclose(chances, model.predict_proba(rows), atol=1e-6)
