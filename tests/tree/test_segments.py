"""Segments, against pandas' groupby, SciPy's intervals and the rules read back as filters."""

import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import c45
from support.tables import random_table


@pytest.fixture(scope="module")
def credit():
    return c45.datasets.load("credit-g")


def grouped(tree, X, y, weights, event, order):
    rows = pd.DataFrame({"weight": np.ones(len(X)) if weights is None else weights})
    rows["hit"] = rows["weight"] * (np.asarray(y) == event)
    rows = rows.assign(leaf=tree.apply(X), rows=1).query("weight > 0")
    table = rows.groupby("leaf").sum().reindex(order, fill_value=0)
    table["rate"] = table["hit"] / table["weight"]
    table["lift"] = table["rate"] / (rows["hit"].sum() / rows["weight"].sum())
    table["cumulative_share"] = table["weight"].cumsum() / rows["weight"].sum()
    table["cumulative_gain"] = table["hit"].cumsum() / rows["hit"].sum()
    return table


@pytest.mark.parametrize("class_weight", [None, "balanced", {"bad": 3}])
@pytest.mark.parametrize("weights", [None, "counts", "survey"])
def test_figures_equal_a_groupby(credit, weights, class_weight, tmp_path):
    (X, y), rng = credit, np.random.default_rng(0)
    w = {"counts": rng.integers(0, 4, 1000), "survey": rng.uniform(50, 900, 1000)}.get(weights)
    train, test = ((X[s], y[s], w if w is None else w[s]) for s in (slice(700), slice(700, None)))
    model = c45.C45Classifier(class_weight=class_weight).fit(*train)
    c45.save(model, tmp_path / "model.json")
    tree = c45.load(tmp_path / "model.json").tree_
    table = tree.segments(*test, event="bad")
    assert sorted(table.index) == np.flatnonzero(tree.is_leaf).tolist()
    assert table["training_rate"].dropna().round(9).is_monotonic_decreasing
    for prefix, rows in (("", test), ("training_", train)):
        expected = grouped(tree, *rows, "bad", table.index)
        for name in ("rate", "lift", "cumulative_share", "cumulative_gain"):
            np.testing.assert_allclose(table[prefix + name], expected[name], atol=1e-8)
    expected = grouped(tree, *test, "bad", table.index)
    assert table["rows"].tolist() == expected["rows"].tolist()
    if w is None:
        assert "weight" not in table
        assert table["events"].tolist() == expected["hit"].tolist()
        assert table["training_rows"].sum() == 700
        assert table["training_events"].sum() == (train[1] == "bad").sum()
    else:
        assert not {"events", "training_rows"} & set(table)
        np.testing.assert_allclose(table[["weight", "event_weight"]], expected[["weight", "hit"]])


def test_divided_rows_count_whole_when_they_are_given():
    X, y = c45.datasets.load("vote")
    tree = c45.C45Classifier().fit(X, y).tree_
    table = tree.segments(X, y)
    assert table["rows"].to_dict() == pd.Series(tree.apply(X)).value_counts().to_dict()
    np.testing.assert_allclose(table["training_rows"], tree.weight[table.index])
    assert set(table["event"]) == {"republican"}


def test_intervals_are_wilsons(credit):
    table = c45.AutoTreeClassifier(max_leaves=8).fit(*credit).tree_.segments()
    for row in table.itertuples():
        expected = binomtest(row.events, row.rows).proportion_ci(method="wilson")
        assert (row.rate_low, row.rate_high) == pytest.approx(tuple(expected))


def test_intervals_count_copies_but_not_importance():
    tree = c45.Tree.from_text("x <= 1: a (3)\nx > 1: b (3)")
    X, y = pd.DataFrame({"x": [0, 0, 0]}), ["a", "b", "b"]

    def interval(weights, kind):
        table = tree.segments(X, y, weights, event="a", weight_kind=kind)
        return tuple(table.loc[1, ["rate_low", "rate_high"]])

    def wilson(events, n):
        return pytest.approx(tuple(binomtest(events, n).proportion_ci(method="wilson")))

    assert interval([20, 10, 10], "counts") == wilson(20, 40)
    assert interval([500, 500, 500], "importance") == wilson(1, 3)
    assert interval([500, 500, 1e-9], "importance") == wilson(1, 2)


def test_among_many_classes_each_leaf_has_its_own():
    X, y = c45.datasets.load("iris")
    tree = c45.C45Classifier().fit(X, y).tree_
    table = tree.segments()
    assert (table["event"] == table["prediction"]).all()
    recall = (tree.predict(X) == y).groupby(y, observed=True).mean()
    assert table.groupby("event")["cumulative_gain"].last().to_dict() == pytest.approx(dict(recall))
    with pytest.raises(c45.InputError, match="one class"):
        c45.export.to_gains_svg(table)


def meets(X, clause):
    name, words = clause.split(" is ", 1)
    column, words, or_unknown = X[name], *words.partition(" (or unknown)")[:2]
    if words in ("known", "unknown"):
        return column.isna() == (words == "unknown")
    if column.dtype == "category":
        met = column.isin(re.findall(r"v\d+", words)) != words.startswith("other than")
    else:
        low, high = (re.search(rf"{word} (\S+)", words) for word in ("over", "at most"))
        met = column.between(
            float(low[1]) if low else -np.inf, float(high[1]) if high else np.inf, "right"
        )
    return (met & column.notna()) | (column.isna() & bool(or_unknown))


@pytest.mark.parametrize("seed", range(12))
def test_a_rule_picks_out_exactly_its_leafs_rows(seed):
    kinds = ["distinct", "few", "category", "large_category"][: 3 + seed % 2]
    X, y, _ = random_table(seed, rows=300, kinds=kinds)
    splits = "binary" if seed % 3 else "multiway"
    model = c45.C45Classifier(unknowns="branch", categorical_splits=splits, pruning=None)
    model.set_params(categorical_features=list(X.select_dtypes("category")))
    leaves = model.fit(X, y).apply(X)
    for leaf, rule in model.tree_.segments()["rule"].items():
        clauses = rule.split(" and ")
        assert len({clause.split()[0] for clause in clauses}) == len(clauses)
        met = np.logical_and.reduce([meets(X, clause) for clause in clauses])
        assert met.tolist() == (leaves == leaf).tolist(), rule


def test_words_for_dates_ordered_categories_and_a_lone_leaf():
    days = pd.DataFrame({"day": pd.date_range("2024-01-01", periods=30)})
    y = ["a"] * 10 + ["b"] * 10 + ["a"] * 10
    rules = c45.C45Classifier().fit(days, y).tree_.segments()["rule"]
    assert rules.iloc[0] == "day is after 2024-01-10 but no later than 2024-01-20"
    sizes = pd.Categorical.from_codes([0, 1, 2, 3, 4, 5] * 5, [*"uvwxyz"], ordered=True)
    model = c45.C45Classifier().fit(pd.DataFrame({"size": sizes}), [*"abbbcc"] * 5)
    assert model.tree_.segments()["rule"].tolist() == [
        "size is u",
        "size is from v to x",
        "size is one of {y, z}",
    ]
    assert c45.Tree.from_text("yes (5)").segments()["rule"].tolist() == ["all rows"]


@pytest.mark.parametrize("draw", [c45.export.to_gains_svg, c45.export.to_calibration_svg])
@pytest.mark.parametrize("most_leaves", [6, None])
def test_charts_mark_the_leaves_and_keep_text_as_text(credit, draw, most_leaves):
    X, y = credit[0], credit[1].cat.rename_categories({"bad": '<b a="&">'})
    model = c45.AutoTreeClassifier(max_leaves=6) if most_leaves else c45.C45Classifier()
    table = model.fit(X[:700], y[:700]).tree_.segments(X[700:], y[700:])
    picture = ElementTree.fromstring(draw(table))
    assert picture.get("aria-label").endswith('for class <b a="&">')
    assert "Test rows (300)" in picture.itertext()
    notes = [title.text for title in picture.iterfind(".//{*}title")]
    if most_leaves and draw is c45.export.to_gains_svg:
        assert f"{table['cumulative_gain'].iloc[0]:.1%} of the events" in notes[len(table)]
    elif most_leaves:
        assert [note.split()[-1] for note in notes] == [f"{r:.1%}" for r in table["rate"]]
    else:
        assert len(notes) <= 10


def test_bad_requests(credit):
    X, y = credit
    tree = c45.C45Classifier().fit(X, y).tree_
    for arguments, event, message in [
        ((X,), None, "both X and y"),
        ((), "poor", "not a class"),
        ((X, ["fair"] * 1000), None, "No row has one of the tree's classes"),
    ]:
        with pytest.raises(c45.InputError, match=message):
            tree.segments(*arguments, event=event)
