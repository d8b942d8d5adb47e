"""SQL, Python and ONNX, run for real, must answer as `predict` does."""

import subprocess
import sys
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pandas as pd
import pytest
import runners

import c45
from c45 import export
from c45.errors import InputError
from c45.rules import from_tree

DIALECTS = ["sqlite", "duckdb", "postgresql"]
AWKWARD = [
    "O'Neil",
    'a"b',
    "<script>",
    "--",
    "a\nb",
    "密度（g/cm³）",  # noqa: RUF001
    "\\",
    "'); --",
    "{0}%s",
    "*/",
]


def connector(request):
    if request.param == "postgresql":
        return request.getfixturevalue("postgresql")
    return getattr(runners, f"connect_{request.param}")


@pytest.fixture(params=[*DIALECTS, "python", "onnx"])
def agree(request):
    """Checks a model on some rows and, for a tree, its rules too unless told not to."""
    if request.param in DIALECTS:
        run = partial(runners.run_sql, connector(request), request.param)
    else:
        run = getattr(runners, f"run_{request.param}")

    def check(model, X, rules=True):
        also = rules and isinstance(model, c45.Tree)
        for one in [model, from_tree(model)] if also else [model]:
            if request.param == "onnx" and not isinstance(one, c45.Tree):
                with pytest.raises(InputError, match="Only trees"):
                    run(one, X)
                continue
            classes, probabilities = run(one, X)
            assert list(classes) == one.predict(X).tolist()
            np.testing.assert_allclose(probabilities, one.predict_proba(X), rtol=0, atol=1e-12)

    return check


def fit(X, y, **options):
    return c45.C45Classifier(**options).fit(X, y).tree_


def with_blanks(X, most=150):
    """Some of the rows as they are, and again with a fifth of the cells blanked."""
    X = X.sample(min(len(X), most), random_state=0)
    X = X.astype(dict.fromkeys(X.select_dtypes(bool), "boolean"))
    blanked = X.mask(np.random.default_rng(0).random(X.shape) < 0.2)
    return pd.concat([X, blanked], ignore_index=True)


@cache
def bundled(name, **options):
    X, y = c45.datasets.load(name)
    return fit(X, y, **options), with_blanks(X)


@pytest.mark.parametrize("name", c45.datasets.names())
def test_bundled_sets(agree, name):
    agree(*bundled(name), rules=False)


def test_one_of_them_has_two_thousand_nodes():
    assert bundled("letter")[0].n_nodes >= 2000


@pytest.mark.parametrize("name", ["vote", "credit-g", "glass"])
def test_rule_sets(agree, name):
    X, y = c45.datasets.load(name)
    agree(c45.C45RulesClassifier().fit(X, y), with_blanks(X))


@pytest.mark.parametrize("splits", ["subsets", "binary"])
def test_subsets(agree, splits):
    agree(*bundled("soybean", categorical_splits=splits))


def test_soft_thresholds(agree):
    tree, X = bundled("diabetes", soft_thresholds=True)
    assert (tree.decision_path(X.dropna())[:, tree.is_leaf].getnnz(axis=1) > 1).any()
    agree(tree, X, rules=False)


@pytest.mark.parametrize("smoothing", ["laplace", "parent"])
def test_smoothing(agree, smoothing):
    agree(*bundled("soybean", smoothing=smoothing, smoothing_weight=8))


@pytest.mark.parametrize("smoothing", [None, "parent"])
def test_costs(agree, smoothing):
    X, y = c45.datasets.load("soybean")
    costs = np.random.default_rng(0).integers(1, 9, (19, 19)) * (1 - np.eye(19))
    tree, X = fit(X, y, cost_matrix=costs, smoothing=smoothing), with_blanks(X)
    assert (tree.predict(X) != tree.with_costs(None).predict(X)).any()
    agree(tree, X)


def test_the_cheapest_class_may_be_in_no_leaf_that_a_row_reaches(agree):
    costs = {("a", "b"): 9, ("b", "a"): 9, ("c", "a"): 9, ("c", "b"): 9}
    tree = fit(pd.DataFrame({"x": list("ppppqqqq")}), list("aabbcccc"), pruning=None)
    rows = pd.DataFrame({"x": ["p", "q", None]})
    assert tree.with_costs(costs).predict(rows).tolist() == ["c", "c", "c"]
    agree(tree.with_costs(costs), rows)


def tree_on_every_kind(zone, **options):
    rng = np.random.default_rng(0)
    moments = pd.Timestamp("1969-12-31 23:59:59.9996") + pd.to_timedelta(range(0, 800, 100), "us")
    kinds = {
        "flag": [False, True],
        "size": pd.Categorical(list("sml"), list("sml"), ordered=True),
        "grade": pd.Categorical([3, 10, 2**40]),
        "dose": pd.Categorical([0.1, 0.25, 0.3, 1 / 3]),
        "moment": moments,
        "zoned": pd.date_range("2024-03-30", periods=5, freq="11h", tz=zone),
        "colour": pd.Categorical(["red", "green", "Red"]),
    }
    picks = {name: rng.integers(len(values), size=300) for name, values in kinds.items()}
    X = pd.DataFrame({name: pd.Series(kinds[name]).array[rows] for name, rows in picks.items()})
    tree = fit(X, sum(picks.values()) % 3, pruning=None, **options)
    assert len(set(tree.tests.attribute[tree.shape.inner])) == len(kinds)
    return tree, with_blanks(X.assign(colour=X.colour.cat.rename_categories({"green": "unseen"})))


@pytest.mark.filterwarnings("ignore:Column .* which training never")
def test_every_kind_of_column(agree):
    agree(*tree_on_every_kind("Europe/Paris"))


def test_thresholds_to_the_last_bit(agree):
    rng = np.random.default_rng(0)
    cuts = rng.uniform(-1, 1, 120) * 10.0 ** rng.integers(-320, 308, 120)
    cuts = np.unique([*cuts, *rng.random(60).round(6), 0, 0.1, 5e-324, 1e22, 1e23, 1.7e308])
    x = np.unique([*cuts, *np.nextafter(cuts, np.inf), -np.inf, np.inf])
    X = pd.DataFrame({"x": x})
    model = c45.ID3Classifier(threshold="node").fit(X, np.arange(len(x)) % 2 == 0)
    assert model.tree_.n_leaves == len(x)
    agree(model.tree_, X, rules=False)


@pytest.mark.parametrize("order", ["abc", "cba"])
def test_a_tie_within_rounding_goes_to_the_class_declared_first(agree, order):
    X = pd.DataFrame({"x": list("pqqrrrttuu")})
    y = pd.Categorical(list("aaacccbbbb"), list(order))
    tree = c45.ID3Classifier().fit(X, y, sample_weight=[1] * 6 + [1, 1, 0.5, 0.5]).tree_
    rows = pd.DataFrame({"x": [None, "p"]})
    assert tree.predict(rows)[0] == order[0]
    agree(tree, rows)


def test_names_and_values_stay_text(agree):
    rng = np.random.default_rng(0)
    names = [*AWKWARD, "x0", "_x0", "share", "class", "rule"]
    X = pd.DataFrame({name: rng.choice(AWKWARD, 300) for name in names})
    X['n"\n'] = rng.random(300)
    agree(fit(X, rng.choice(AWKWARD, 300), pruning=None), with_blanks(X, 40))


def test_a_lone_leaf(agree):
    X = pd.DataFrame({"x": [1.0, 2.0, None]})
    agree(fit(X, ["b", "a", "b"]), X)


def test_a_tree_1200_levels_deep(agree):
    X = pd.DataFrame({"x": np.arange(1201.0)})
    tree = c45.ID3Classifier().fit(X, np.arange(1201) % 2).tree_
    assert tree.depth == 1200
    agree(tree, pd.DataFrame({"x": [0, 1, 600, 601, 1199, 1200, None]}), rules=False)


def test_a_query_grows_in_step_with_the_categories():
    def size(n):
        X = pd.DataFrame({"x": [f"{i:04}" for i in range(n)] * 2})
        return len(export.to_sql(c45.ID3Classifier().fit(X, [0, 1] * n)))

    assert size(1000) < 2.2 * size(500)


def test_a_rule_with_1200_conditions(agree):
    tree, X = bundled("golf")
    rules = from_tree(tree)
    longer = [replace(rule, conditions=(rule.conditions * 1200)[:1200]) for rule in rules[:1]]
    agree(replace(rules, rules=(*longer, *rules[1:])), X)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_each_database_has_its_own_ways_to_say_unknown(dialect, request):
    request.param = dialect
    tree = fit(pd.DataFrame({"x": [1, 2, 3, 4, 5, 6, 7]}), list("aabbbcc"))
    kind, cells = "DOUBLE PRECISION", "('NaN'), (NULL), (7)"
    if dialect == "sqlite":
        kind, cells = "TEXT", "('?'), (''), ('7')"
    connection = connector(request)()
    connection.execute(f"CREATE TEMPORARY TABLE data (x {kind})")
    connection.execute(f"INSERT INTO data VALUES {cells}")
    query = f"SELECT prediction FROM ({export.to_sql(tree, dialect=dialect)}) AS q"
    assert connection.execute(query).fetchall() == [("b",), ("b",), ("c",)]
    connection.close()


@pytest.mark.parametrize(
    ("column", "classes", "options", "message"),
    [
        ("x", "aA", {}, r"SQLite cannot tell the columns 'P\(A\)' and 'P\(a\)' apart"),
        ("x", ["a" * 63, "a" * 64], {"dialect": "postgresql"}, "PostgreSQL cannot tell"),
        ("x", range(2000), {}, "2,003 columns, but SQLite allows 2,000"),
        ("x\0", "ab", {}, "NUL"),
        ("prediction", "ab", {}, "name='prediction_2'"),
        ("x", "ab", {"dialect": "oracle"}, "'sqlite', 'duckdb', 'postgresql'"),
    ],
)
def test_what_sql_cannot_express_is_refused(column, classes, options, message):
    y = np.array(list(classes), object).repeat(2).tolist()
    tree = c45.ID3Classifier(max_depth=1).fit(pd.DataFrame({column: range(len(y))}), y)
    with pytest.raises(InputError, match=message):
        export.to_sql(tree, probabilities=True, **options)


@pytest.mark.parametrize(
    ("column", "message"), [({"prediction": [1, 2]}, "Rename"), ({"x": [1, 2**60]}, "beyond 2")]
)
def test_what_onnx_cannot_express_is_refused(column, message):
    with pytest.raises(InputError, match=message):
        export.to_onnx(fit(pd.DataFrame(column, dtype="category"), ["a", "b"]))


def test_the_python_module_stands_alone_and_checks_its_rows(tmp_path):
    (tmp_path / "golf.py").write_text(export.to_python(bundled("golf")[0]), "utf-8")
    code = "import golf; print(golf.predict(['sunny', 70, '85', '?'])); golf.predict([1, 2, 3, 4])"
    done = subprocess.run([sys.executable, "-S", "-c", code], cwd=tmp_path, capture_output=True)
    assert done.stdout.strip() == b"Don't Play"
    assert b"Column 'outlook' has 1: the categories are text" in done.stderr
