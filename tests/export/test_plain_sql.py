"""A tree that divides no row is one CASE, and the same text runs in every database."""

import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
import runners
from test_every_door import create, database, narrowed, table_of_every_kind  # noqa: F401
from test_runnable_exports import AWKWARD, bundled, fit, tree_on_every_kind, with_blanks

import c45
from c45.export import to_sql

pytestmark = pytest.mark.filterwarnings("ignore:Column .* which training never")


def check(connection, tree, X, table='t"', dialect=None):
    query = to_sql(tree, table, dialect=dialect, probabilities=True)
    assert "RECURSIVE" not in query
    cursor = connection.execute(query)
    names, rows = [column[0] for column in cursor.description], cursor.fetchall()
    chances = [f"P({label})" for label in tree.schema.classes]
    assert names == [*X, "c45_row", "c45_leaf", "prediction", *chances]
    _, leaves, classes, *probabilities = list(zip(*rows, strict=True))[X.shape[1] :]
    assert list(leaves) == tree.apply(X).tolist()
    assert list(classes) == tree.predict(X).tolist()
    assert {type(chance) for chance in probabilities[0]} == {float}
    np.testing.assert_allclose(np.transpose(probabilities), tree.predict_proba(X), 0, 1e-12)


@pytest.fixture
def agree(database):  # noqa: F811
    """Checks the standard query, and the one for the database's own dialect."""
    dialect, connection = database

    def both(tree, X):
        runners.load(connection, dialect, X)
        check(connection, tree, X)
        check(connection, tree, X, dialect=dialect)

    return both


@pytest.fixture
def agree_on_cells(database):  # noqa: F811
    """Checks the standard query on one column of a given type, with cells written in SQL."""

    def on_cells(tree, kind, cells, values):
        create(database, f"x {kind}", cells)
        check(database[1], tree, pd.DataFrame({"x": values}), "t")

    return on_cells


def memorised(x):
    """A tree with a threshold at every value."""
    model = c45.ID3Classifier(threshold="node", unknowns="branch")
    tree = model.fit(pd.DataFrame({"x": x}), np.arange(len(x)) % 2).tree_
    assert tree.n_leaves == len(x)
    return tree


@pytest.mark.parametrize("splits", ["multiway", "subsets"])
@pytest.mark.parametrize("name", ["vote", "soybean", "credit-g", "glass"])
def test_bundled_sets(agree, name, splits):
    tree, X = bundled(name, unknowns="branch", categorical_splits=splits)
    X = X.astype(dict.fromkeys(text := X.select_dtypes("category").columns, object))
    X[text] = X[text].mask(np.random.default_rng(1).random(X[text].shape) < 0.1, "unseen")
    agree(tree, X)


def test_a_large_tree(agree):
    tree, X = bundled("letter", unknowns="branch", max_depth=11)
    assert tree.n_leaves > 400
    agree(tree, X)


@pytest.mark.parametrize("width", [lambda X: X, narrowed])
def test_an_eight_leaf_tree_is_one_case_of_at_most_thirty_lines(agree, width):
    X, y = table_of_every_kind(3, n=600)
    X["day"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(600) % 7 + (y == "a"), "D")
    costs = {("a", "b"): 3}
    tree = c45.AutoTreeClassifier(max_leaves=8, cost_matrix=costs).fit(width(X), y).tree_
    query = to_sql(tree, probabilities=True)
    assert (tree.n_leaves, query.count("CASE")) == (8, 1)
    assert len(query.splitlines()) <= 30
    agree(tree, with_blanks(X))


def test_every_kind_of_column(agree):
    agree(*tree_on_every_kind("UTC", unknowns="branch"))


@pytest.mark.parametrize("n_gaps", [3, 30])
@pytest.mark.parametrize("kind", [float, "category", pd.CategoricalDtype(["a", "b"], ordered=True)])
def test_a_test_of_whether_a_value_is_known(agree, kind, n_gaps):
    values = [1.0, 2.0, 3.0] if kind is float else ["a", "b", "new"]
    X = pd.DataFrame({"x": values[:2] * 5 + [None] * n_gaps}, dtype=kind)
    tree = fit(X, X.x.isna(), unknowns="branch", categorical_splits="binary")
    assert "x is unknown" in str(tree)
    agree(tree, pd.DataFrame({"x": [*values, None]}))


def test_names_and_values_stay_text(agree):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({name: rng.choice(AWKWARD, 300) for name in [*AWKWARD, "t", "a", "r"]})
    agree(fit(X, rng.choice(AWKWARD, 300), pruning=None, unknowns="branch"), with_blanks(X, 40))


def test_thresholds_to_the_last_bit(agree):
    rng = np.random.default_rng(0)
    cuts = rng.uniform(-1, 1, 120) * 10.0 ** rng.integers(-320, 308, 120)
    cuts = np.unique([*cuts, *rng.random(60).round(6), 0, 0.1, 5e-324, 1e22, 1e23, 1.7e308])
    x = np.unique([*cuts, *np.nextafter(cuts, np.inf), -np.inf, np.inf])
    agree(memorised(x), pd.DataFrame({"x": x}))


@pytest.mark.parametrize("kind", ["DECIMAL(12, 4)", "REAL", "DOUBLE PRECISION"])
def test_decimals_at_their_thresholds(agree_on_cells, kind):
    x = np.unique(np.random.default_rng(0).integers(10**6, size=150)) / 10**4
    agree_on_cells(memorised(x), kind, map(str, x), x)


@pytest.mark.parametrize(
    ("kind", "time"), [("DATE", ""), ("TIMESTAMP", " 00:00:00"), ("TIMESTAMP", " 00:00:00.000")]
)
def test_days_at_their_thresholds(agree_on_cells, kind, time):
    days = pd.date_range("2024-02-27", periods=5)
    agree_on_cells(memorised(days), kind, [f"'{day.date()}{time}'" for day in days], days)


@pytest.mark.parametrize(
    ("texts", "kind", "cells"),
    [
        (["True", "False"], "BOOLEAN", ["TRUE", "FALSE"]),
        (["True", "False"], "TEXT", ["'True'", "'False'"]),
        (["02134", "10001"], "INTEGER", ["2134", "10001"]),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_text_that_was_loaded_as_another_type(agree_on_cells, texts, kind, cells, order):
    X = pd.DataFrame({"x": texts[::order] * 4 + texts[::order][:1]})
    tree = fit(X, X.x, unknowns="branch", categorical_features=["x"])
    agree_on_cells(tree, kind, [*cells, "NULL"], [*texts, None])


@pytest.mark.parametrize("unknown_branch", [0, 1])
def test_a_tree_1200_levels_deep(agree, unknown_branch):
    node = leaf = {"distribution": [1, 0]}
    for level in range(1200):
        test = {"attribute": f"x{level % 3}", "threshold": level, "unknown_branch": unknown_branch}
        node = test | {"children": [node, leaf]}
    values = [0, 1, 600, 601, 1199, 1200, None]
    agree(c45.Tree.from_dict(node), pd.DataFrame(dict.fromkeys(["x0", "x1", "x2"], values)))


def predicted(database, tree, kind, cells):  # noqa: F811
    create(database, f"x {kind}", cells)
    query = to_sql(tree, "t")
    assert "dialect=" in query
    rows = database[1].execute(query).fetchall()
    assert [row[-2] is None for row in rows] == [row[-1] is None for row in rows]
    return [row[-1] for row in rows]


def test_a_gap_that_is_not_null_gets_no_class(database):  # noqa: F811
    gaps = ["''", "'?'", "'$1,250'"] if database[0] == "sqlite" else ["'NaN'"]
    found = predicted(database, memorised([1, 2]), "DOUBLE PRECISION", ["1", "2", *gaps])
    assert found == [0, 1, *[None] * len(gaps)]


def test_numbers_kept_as_text_get_no_class(database):  # noqa: F811
    arguments = database, memorised([9, 10]), "TEXT", ["'9'", "'10'"]
    if database[0] == "sqlite":
        assert predicted(*arguments) == [None, None]
    else:
        with pytest.raises(Exception, match=r"(?i)\+.*(text|varchar)"):
            predicted(*arguments)


@pytest.mark.parametrize("zone", [None, "UTC"])
def test_dates_in_another_form_get_no_class(database, zone):  # noqa: F811
    tree = memorised(pd.to_datetime(["2024-03-30 09:00", "2024-03-30 11:00"]).tz_localize(zone))
    ends = ["T08:00:00", " 8:00", " 08:00 PM", " 11:00:00+05:00", " 08:00:00-05", " 09:00:00Z"]
    odd = ["", "3/31/2024", "2024-3-1", "1711789200", *(f"2024-03-30{end}" for end in ends)]
    cells = map(repr, ["2024-03-30", "2024-03-30 11:00:00", *odd])
    assert predicted(database, tree, "TEXT", cells) == [0, 1, *[None] * len(odd)]


def test_real_dates_are_read_in_any_zone(database, agree_on_cells):  # noqa: F811
    if database[0] != "sqlite":
        database[1].execute("SET TimeZone = 'Asia/Kolkata'")
    days = pd.date_range("2024-02-27", periods=3, tz="UTC")
    agree_on_cells(memorised(days), "TIMESTAMPTZ", [f"'{day}'" for day in days], days)


def test_a_category_in_another_spelling_gets_no_class(database):  # noqa: F811
    X = pd.DataFrame({"x": ["Rain"] * 3 + ["Sun"] * 4})
    cells = map(repr, ["Rain", "rain", " Rain ", "SUN", "new", ""])
    found = predicted(database, fit(X, X.x, unknowns="branch"), "TEXT", cells)
    assert found == ["Rain", None, None, "Sun", "Sun", "Sun"]


def test_booleans_kept_as_text_get_no_class_in_sqlite():
    X = pd.DataFrame({"x": [True] * 3 + [False] * 4})
    tree = fit(X, X.x, unknowns="branch")
    with closing(runners.connect_sqlite()) as connection:
        assert predicted(("sqlite", connection), tree, "", ["1", "0", "'True'"]) == [1, 0, None]


@pytest.mark.parametrize("learner", [c45.C45Classifier, c45.C45RulesClassifier])
@pytest.mark.parametrize(
    ("x", "cell"), [([900, 1250], "$1,250"), (pd.date_range("2024-01-30", periods=2), "1/31/2024")]
)
def test_other_default_queries_stop_at_text_that_they_cannot_read(learner, x, cell):
    query = to_sql(learner().fit(pd.DataFrame({"x": list(x) * 8}), list("pq") * 8))
    with closing(runners.connect_sqlite()) as connection:
        connection.execute("CREATE TABLE data AS SELECT ? AS x", [cell])
        with pytest.raises(sqlite3.OperationalError, match="needs a plain number or an ISO date"):
            connection.execute(query).fetchall()


def test_a_lone_leaf(agree):
    X = pd.DataFrame({"x": [1.0, 2.0, None]})
    agree(fit(X, ["b", "a", "b"]), X)


@pytest.mark.parametrize("options", [{}, {"unknowns": "branch", "soft_thresholds": True}])
def test_a_tree_that_can_divide_a_row_says_how_to_get_the_plain_form(options):
    query = to_sql(bundled("diabetes", **options)[0])
    assert query.startswith("WITH RECURSIVE")
    assert 'unknowns="branch" (--unknowns branch) and no soft thresholds' in query


def test_an_absent_column_is_an_error_in_sqlite():
    with closing(runners.connect_sqlite()) as connection:
        connection.execute("CREATE TABLE data (other)")
        with pytest.raises(sqlite3.OperationalError, match="no such column"):
            connection.execute(to_sql(memorised([1, 2])))


@pytest.mark.parametrize(
    ("cells", "plain"),
    [(["$900", "$1,250.50"], 1250.5), (["1/13/2024", "1/31/2024"], "2024-01-31")],
)
def test_sqlite_stops_at_text_that_only_c45_can_read(cells, plain, tmp_path):
    pd.DataFrame({"x": cells * 3, "y": list("pq") * 3}).to_csv(tmp_path / "t.csv", index=False)
    model = c45.C45Classifier().fit(*c45.read(tmp_path / "t.csv"))
    with pytest.warns(c45.InputWarning, match="cannot read"):
        query = to_sql(model)
    with closing(runners.connect_sqlite()) as connection:
        connection.execute("CREATE TABLE data (x)")
        connection.executemany("INSERT INTO data VALUES (?)", [[plain], [None], ["?"]])
        assert [row[-1] for row in connection.execute(query)] == list("qpp")
        connection.execute("INSERT INTO data VALUES (?)", cells[1:])
        with pytest.raises(sqlite3.OperationalError, match="needs a plain number or an ISO date"):
            connection.execute(query).fetchall()
