import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose

from c45 import InputError
from c45.schema import MAX_CLASSES, encode_cases, encode_training

X = np.arange(4.0).reshape(4, 1)
Y = ["b", "a", "b", "b"]


@pytest.mark.parametrize(
    ("y", "target"),
    [
        (Y, None),
        (np.array(Y), None),
        (np.array(Y).reshape(4, 1), None),
        ([[label] for label in Y], None),
        (pd.Series(Y, index=[3, 1, 0, 7], name="t"), "t"),
        (pd.DataFrame({"t": Y}), "t"),
        (pl.Series("t", Y), "t"),
        (pl.DataFrame({"t": Y}), "t"),
        (pa.array(Y), None),
        (pa.table({"t": Y})["t"], None),
    ],
)
def test_labels_are_paired_by_position(y, target):
    cases = encode_training(pd.DataFrame(X), y)
    assert cases.schema.classes.tolist() == ["a", "b"]
    assert cases.schema.class_order.tolist() == [0, 1]
    assert cases.schema.target == target
    assert cases.labels.tolist() == [1, 0, 1, 1]
    assert cases.labels.dtype == np.int32


@pytest.mark.parametrize(
    ("y", "classes"),
    [
        (np.array([7, -1, 7, 7], dtype=np.int8), np.array([-1, 7], dtype=np.int8)),
        (pd.array([7, -1, 7, 7], "Int64"), np.array([-1, 7])),
        ([2**62 + 1, 2**62] * 2, np.array([2**62, 2**62 + 1])),
        ([1.0, 0.0, 1.0, 1.0], np.array([0.0, 1.0])),
        ([True, False, True, True], np.array([False, True])),
        (["10", "9", "None", "9"], np.array(["10", "9", "None"], dtype=object)),
    ],
)
def test_classes_keep_their_type(y, classes):
    np.testing.assert_array_equal(encode_training(X, y).schema.classes, classes, strict=True)


def test_declared_classes_set_the_order_of_ties():
    cases = encode_training(X, pd.Categorical(["a", "b", "c", "a"], ["c", "unused", "a", "b"]))
    schema = cases.schema
    assert schema.classes.tolist() == ["a", "b", "c"]
    assert schema.classes[schema.class_order].tolist() == ["c", "a", "b"]
    assert cases.labels.tolist() == [0, 1, 2, 0]


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (["a", None, "?", "b"], "unknown .* in 2 of 4 rows"),
        (np.array([0, 1, np.nan, 1]), "unknown .* in 1 of 4 rows"),
        (pl.Series([0, 1, None, 1]), "unknown .* in 1 of 4 rows"),
        (pa.array([0, 1, np.nan, 1]), "unknown .* in 1 of 4 rows"),
        (pa.array(["a", "b", None, "a"]).dictionary_encode(), "unknown .* in 1 of 4 rows"),
        ([0, 0.5, 1, 1], "continuous. y has 0.5"),
        ([0, np.inf, 1, 1], "continuous. y has inf"),
        ([1, "1", 0, 0], "y mixes numbers"),
        ([0, 1], "X has 4 rows but y has 2"),
        (np.eye(4), r"shape \(4, 4\)"),
        ("play", "not a class for each row"),
        (None, "y is None"),
    ],
)
def test_refused_labels(y, message):
    with pytest.raises(InputError, match=message):
        encode_training(X, y)


def test_too_many_classes():
    y = np.arange(MAX_CLASSES + 1)
    with pytest.raises(InputError, match="10,001 classes; the limit is 10,000"):
        encode_training(y.reshape(-1, 1), y)


def test_a_row_of_weight_zero_is_not_read_at_all():
    cases = encode_training([[1], ["n.a."], [3], [4]], ["a", None, "b", "c"], [2, 0, 1, 0])
    assert cases.schema.classes.tolist() == ["a", "b"]
    assert cases.columns[0].tolist() == [1, 3]
    assert cases.weights.tolist() == [2, 1]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ([1, 1, 1, 1], None),
        ([0.1, 0.1, 0.1, 0], None),
        (3, [3, 3, 3, 3]),
        ([0.5, 4.5, 2, 1], [0.25, 2.25, 1, 0.5]),
        ([0.125, 0.375, 0, 0], [0.5, 1.5]),
        (pd.Series([1, 2, 3, 4], index=[3, 2, 1, 0]), [1, 2, 3, 4]),
        (np.arange(1.0, 9.0)[::2], [1, 3, 5, 7]),
    ],
)
def test_weights_count_as_cases(given, expected):
    weights = encode_training(X, Y, given).weights
    assert (None if weights is None else weights.tolist()) == expected
    assert weights is None or weights.flags.c_contiguous


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([0, 0, 0, 0], "zero for every row"),
        ([1, -1, 1, 1], "-1.0 at position 1"),
        ([1, 1, np.nan, 1], "nan at position 2"),
        ([1, 1, 1, np.inf], "inf at position 3"),
        ([1, 1], "Pass 4 weights"),
        (list("abcd"), "must hold numbers"),
    ],
)
def test_refused_weights(weights, message):
    with pytest.raises(InputError, match=f"sample_weight .*{message}"):
        encode_training(X, Y, weights)


@pytest.mark.parametrize("choice", [{"a": 5}, pd.Series({"b": 1, "a": 5})])
def test_class_weights_multiply_row_weights(choice):
    cases = encode_training(X, Y, [1, 2, 3, 4], class_weight=choice)
    assert cases.class_weight.tolist() == [5, 1]
    assert cases.weights.tolist() == [1, 10, 3, 4]


def test_balanced_classes_weigh_the_same():
    cases = encode_training(X, Y, [1, 2, 3, 4], class_weight="balanced")
    assert_allclose(np.bincount(cases.labels, cases.weights), [5, 5])


def test_a_class_of_weight_zero_loses_its_rows():
    cases = encode_training(X, Y, class_weight={"a": 0, "b": 2, "absent from this fold": 1})
    assert cases.columns[0].tolist() == [0, 2, 3]
    assert cases.weights.tolist() == [2, 2, 2]


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ("even", "'balanced', a dict or None"),
        ({"A": 2}, "'A', but the classes are 'a', 'b'"),
        ({"a": -1}, "not negative"),
        ({"a": 0, "b": 0}, "zero for every class"),
    ],
)
def test_refused_class_weights(choice, message):
    with pytest.raises(InputError, match=f"class_weight .*{message}"):
        encode_training(X, Y, class_weight=choice)


def test_a_test_set_is_weighted_like_the_training_set():
    train = encode_training(X, Y, class_weight={"a": 5})
    test = encode_cases(train.schema, X, ["new", "b", "a", "a"], [1, 2, 3, 0], train.class_weight)
    assert test.labels.tolist() == [-1, 1, 0]
    assert test.weights.tolist() == [1, 2, 15]


def test_test_labels_of_another_type_are_reported():
    with pytest.raises(InputError, match="y has '0', but the tree's classes are numbers"):
        encode_cases(encode_training(X, [0, 1, 0, 1]).schema, X, list("0101"))


@pytest.mark.parametrize("table", [X, pd.DataFrame({"n": X[:, 0], "c": Y})])
def test_take(table):
    part = encode_training(table, Y, [1, 2, 3, 4]).take(np.array([3, 1]))
    assert len(part) == 2
    assert part.columns[0].tolist() == [3, 1]
    assert (part.labels.tolist(), part.weights.tolist()) == ([1, 0], [4, 2])
