"""`c45 export`."""

import sqlite3
from contextlib import closing

import pytest

import c45
from c45.cli import main


@pytest.fixture
def export(tmp_path, monkeypatch, capsysbinary):
    monkeypatch.chdir(tmp_path)
    X, y = c45.datasets.load("watermelon_3")
    c45.save(c45.C45Classifier().fit(X, y), "tree.json")
    c45.save(c45.C45RulesClassifier().fit(X, y), "rules.json")
    return lambda line: (main(["export", *line.split()]), *capsysbinary.readouterr())


@pytest.mark.parametrize("form", ["text", "svg", "html", "dot", "sql", "python", "onnx"])
def test_it_writes_what_the_library_does(export, tmp_path, form):
    status, out, _ = export(f"tree.json --to {form}")
    expected = getattr(c45.export, f"to_{form}")(c45.load("tree.json").tree_)
    expected = expected.SerializeToString() if form == "onnx" else expected.encode()
    assert (status, out.strip()) == (0, expected.strip())
    assert export(f"tree.json --to {form} --output out") == (0, b"", b"")
    assert (tmp_path / "out").read_bytes() == out


@pytest.mark.parametrize("model", ["tree.json", "rules.json"])
@pytest.mark.parametrize("proba", ["", "--proba"])
def test_the_options_of_sql(export, model, proba):
    X, _ = c45.datasets.load("watermelon_3")
    _, query, _ = export(f"{model} --to sql --table main.melons --name ripe {proba}")
    with closing(sqlite3.connect(":memory:")) as connection:
        X.to_sql("melons", connection, index=False)
        cursor = connection.execute(query.decode())
        names, rows = [column[0] for column in cursor.description], cursor.fetchall()
    model = c45.load(model)
    assert names == [*X, "c45_row", "ripe", *(f"P({label})" for label in model.classes_ if proba)]
    assert [row[names.index("ripe")] for row in rows] == model.predict(X).tolist()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("rules.json --to onnx", b"Only trees"),
        ("rules.json --to svg", b"holds no c45 tree"),
        ("tree.json --to python --table t", b"only with --to sql"),
        ("tree.json --to sql --output tree.json", b"would overwrite"),
        ("absent.json --to sql", b"absent.json"),
    ],
)
def test_errors_take_one_line(export, line, message):
    status, out, err = export(line)
    assert (bool(status), out, err.count(b"\n")) == (True, b"", 1)
    assert message in err
