"""Small tables on which tree learners often go wrong without a word."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import c45
from c45 import C45Classifier, InputError

Y = np.repeat(["no", "yes"], 20)
STEPS = np.arange(40)
SIZES = ["small", "medium", "large", "huge"]


def halves(low, high):
    return [low] * 20 + [high] * 20


def fit(columns, y=Y, weights=None, **options):
    return C45Classifier(**options).fit(pd.DataFrame(columns), y, weights)


@pytest.mark.parametrize("threshold", ["training", "midpoint", "node"])
@pytest.mark.parametrize(
    "values",
    [
        STEPS * 1e-9,
        STEPS + 1_700_000_000,
        halves(1.0, np.nextafter(1.0, 2)),
        halves(np.nextafter(1.0, 0), 1.0),
        halves(1.6e308, 1.7e308),
        halves(-1.7e308, 1.7e308),
        halves(0.0, np.inf),
        halves(-np.inf, 0.0),
        halves(-np.inf, np.inf),
        pd.Series(STEPS, dtype=object),
        [str(step) for step in STEPS],
        pd.date_range("2020-01-01", periods=40, freq="us"),
    ],
)
def test_separable_values_are_separated(values, threshold):
    model = fit({"c": values}, threshold=threshold)
    assert model.tree_.n_leaves == 2
    assert_array_equal(model.predict(pd.DataFrame({"c": values})), Y)


@pytest.mark.parametrize(
    ("values", "line"),
    [
        (halves(False, True), "c = True: yes"),
        (halves("O'Neil", "密度"), "c = O'Neil: no"),
        (pd.Categorical(np.repeat(SIZES, 10), SIZES, ordered=True), "c <= medium: no"),
        (pd.date_range("2020-01-01", periods=40), "c <= 2020-01-20: no"),
        (halves(1.95e-8, 2e-8), "c <= 1.95e-08: no"),
    ],
)
def test_values_print_as_themselves(values, line):
    assert line in str(fit({"c": values}).tree_)


def test_a_row_on_the_threshold_goes_left():
    rows = pd.DataFrame({"c": [1.95e-8, np.nextafter(1.95e-8, 1)]})
    assert fit({"c": halves(1.95e-8, 2e-8)}).predict(rows).tolist() == ["no", "yes"]


@pytest.mark.parametrize("useless", [None, np.nan, pd.NaT, 7, "same"])
def test_an_empty_or_constant_column_is_never_chosen(useless):
    assert fit({"u": [useless] * 40, "c": STEPS}).feature_importances_.tolist() == [0, 1]


def test_one_class():
    model = fit({"c": STEPS}, ["only"] * 40)
    assert model.tree_.n_nodes == 1
    assert model.predict_proba(pd.DataFrame({"c": [3]})).tolist() == [[1]]


def test_no_rows_to_predict():
    assert fit({"c": STEPS}).predict_proba(pd.DataFrame({"c": []})).shape == (0, 2)


def test_an_identifier_does_not_win():
    model = fit(
        {"id": [f"row{step}" for step in STEPS], "c": STEPS / 2}, categorical_features=["id"]
    )
    assert model.unpruned_tree_.to_dict()["attribute"] == "c"


def test_ten_thousand_categories():
    groups = np.arange(40_000) // 4
    X = pd.DataFrame({"c": [f"g{group}" for group in groups]})
    assert C45Classifier().fit(X, groups % 2).score(X, groups % 2) == 1


@pytest.mark.parametrize(
    ("values", "new"), [(["a", "b"], "unseen"), (["a", "b"], None), ([1.0, 2.0], np.nan)]
)
@pytest.mark.filterwarnings("ignore:Column .* which training never saw:c45.InputWarning")
def test_unseen_and_unknown_values_blend_the_branches(values, new):
    model = fit({"c": np.repeat(values, [30, 10])}, np.repeat(["no", "yes"], [30, 10]))
    assert_allclose(model.predict_proba(pd.DataFrame({"c": [new]})), [[0.75, 0.25]])


def test_an_impure_leaf_gives_its_mix_in_the_order_of_classes():
    y = pd.Categorical(["c"] * 5 + ["a"] * 3 + ["b"] * 2, ["c", "b", "a"])
    model = fit({"c": [0] * 10}, y)
    assert model.classes_.tolist() == ["a", "b", "c"]
    assert_allclose(model.predict_proba(pd.DataFrame({"c": [0]})), [[0.3, 0.2, 0.5]])


def test_ties_go_to_the_first_column_and_the_first_declared_class():
    assert fit({"b": STEPS, "a": STEPS}).tree_.to_dict()["attribute"] == "b"
    model = fit({"c": [0] * 40}, pd.Categorical(Y, ["yes", "no"]))
    assert model.predict(pd.DataFrame({"c": [0]})).tolist() == ["yes"]


def test_weights_that_sum_to_one_grow_the_same_tree():
    assert str(fit({"c": STEPS}, weights=[1 / 40] * 40).tree_) == str(fit({"c": STEPS}).tree_)


def test_weights_equal_copies_of_rows():
    X, y = c45.datasets.load("labor")
    weights = np.random.default_rng(0).integers(4, size=len(y))
    rows = np.repeat(np.arange(len(y)), weights)
    weighted, copied = fit(X, y, weights), fit(X.iloc[rows], y.iloc[rows])
    assert str(weighted.unpruned_tree_) == str(copied.unpruned_tree_)
    assert_allclose(weighted.predict_proba(X), copied.predict_proba(X))


@pytest.mark.parametrize("convert", [pl.from_pandas, pa.table, pd.DataFrame.convert_dtypes])
def test_every_library_gives_the_same_tree(convert):
    X, y = c45.datasets.load("labor")
    X = X.astype(dict.fromkeys(X.select_dtypes("category"), object))
    expected, model = fit(X, y), C45Classifier().fit(convert(X), y)
    assert model.unpruned_tree_.to_dict() == expected.unpruned_tree_.to_dict()
    reordered = X.assign(extra=0).iloc[:, ::-1]
    assert_array_equal(model.predict_proba(convert(reordered)), expected.predict_proba(X))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_depth": -1}, "max_depth=-1 .* 0 or more"),
        ({"criterion": "gainratio"}, "'gain_ratio'"),
        ({"pruning": "epb"}, "'ebp'"),
    ],
)
def test_a_bad_option_is_refused_with_what_is_allowed(options, message):
    with pytest.raises(InputError, match=message):
        fit({"c": STEPS}, **options)


def test_pandas_labels_in_another_order_are_refused():
    X, y = c45.datasets.load("iris")
    shuffled, weights = y.sample(frac=1, random_state=0), pd.Series(1.5, X.index[::-1])
    model = c45.C45Classifier(pruning="rep").fit(X, y)
    for call in (
        lambda: model.fit(X, shuffled),
        lambda: model.fit(X, y, weights),
        lambda: model.fit(X, y, holdout=(X, shuffled)),
        lambda: model.score(X, shuffled),
        lambda: c45.compare(datasets={"iris": (X, shuffled)}),
    ):
        with pytest.raises(c45.InputError, match=r"different orders.*\.loc\[X\.index\]"):
            call()
    assert model.fit(X, shuffled.loc[X.index]).score(X, y) > 0.9


def test_a_price_is_no_target_but_numbered_classes_are():
    rng = np.random.default_rng(0)
    X, prices = rng.random((3000, 1)), (rng.lognormal(12, 0.4, 3000) // 100 * 100).astype(int)
    with pytest.raises(c45.InputError, match=r"no regression.*pd\.qcut"):
        c45.C45Classifier().fit(X, prices)
    for classes in (pd.Categorical(prices), rng.integers(1000, size=3000), prices // 10**5 * 777):
        assert len(c45.C45Classifier(max_depth=1).fit(X, classes).classes_) == len(set(classes))


@pytest.mark.parametrize("dtype", [int, bool, float])
def test_sparse_columns(dtype):
    X, y = c45.datasets.load("vote")
    sparse, dense = (
        pd.get_dummies(X, sparse=is_sparse, dtype=dtype) for is_sparse in (True, False)
    )
    model = c45.C45Classifier().fit(sparse, y)
    assert str(model.tree_) == str(c45.C45Classifier().fit(dense, y).tree_)
    assert (model.predict(sparse) == model.predict(dense)).all()
