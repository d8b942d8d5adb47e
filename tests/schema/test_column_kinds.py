"""How a column's kind is inferred or forced, and how its values are matched and printed."""

import datetime as dt
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from c45 import InputError
from c45.schema import Attribute, encode_rows, encode_training, inference

NAN = np.nan


def frame(values):
    return pd.DataFrame({"c": pd.Series(values, dtype=object) if type(values) is list else values})


def learn(values, **options):
    cases = encode_training(frame(values), np.arange(len(values)) % 2, **options)
    return cases.schema, cases.schema.attributes[0], cases.columns[0]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([1, 2.5, Decimal("0.5"), np.int8(4)], [1, 2.5, 0.5, 4]),
        ([1, None, NAN, pd.NA, pd.NaT], [1, NAN, NAN, NAN, NAN]),
        (["1", " 2.5", "?", "", "-1e3", "nan"], [1, 2.5, NAN, NAN, -1000, NAN]),
        ([1.5, "?", 2], [1.5, NAN, 2]),
        (np.array([-np.inf, 1.7e308, np.inf]), [-np.inf, 1.7e308, np.inf]),
        (np.array([2**60, 2**61]), [2.0**60, 2.0**61]),
        (np.array([0.5, NAN], dtype=np.float16), [0.5, NAN]),
        (pd.arrays.SparseArray([0.0, 2.0, NAN], fill_value=0.0), [0, 2, NAN]),
    ],
)
def test_numeric(values, expected):
    schema, attribute, column = learn(values)
    assert attribute.kind == "numeric"
    assert_array_equal(column, expected)
    assert_array_equal(encode_rows(schema, frame(values))[0], expected)


@pytest.mark.parametrize(
    ("values", "categories"),
    [
        (["None", "NA", "?", " ", "nan"], ("NA", "None", "nan")),
        (["2", "3", "4", "5more"], ("2", "3", "4", "5more")),
        (["02134", "10001"], ("02134", "10001")),
        (["O'Neil", "a,b", "<0", "密度"], ("<0", "O'Neil", "a,b", "密度")),
        ([b"q", b"?", b"p"], ("p", "q")),
        ([None, None], ()),
        (pd.Categorical(["a", "?"], ["z", "?", "a"]), ("z", "?", "a")),
        (pd.Categorical([10, None, 2]), (2, 10)),
        (pd.Categorical(["10", "2"]), ("10", "2")),
    ],
)
def test_categorical(values, categories):
    attribute = learn(values)[1]
    assert (attribute.kind, attribute.values) == ("categorical", categories)
    assert [type(value) for value in attribute.values] == [type(value) for value in categories]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([1, "1"], r"'c' mixes numbers \(1\) and text \('1'\)"),
        ([True, 2.5], "'c' mixes booleans"),
        ([*"12345", "n.a."], r"'c' is numeric except for 'n.a.'.*categorical_features=\['c'\]"),
        (pd.period_range("2020", periods=2, freq="M"), "'c' holds Period objects"),
        (np.array([1j, 2j]), "Complex data not supported"),
        (pd.to_datetime([1, 2]), "'c' has times within one microsecond"),
        ([dt.datetime(2020, 1, 1), pd.Timestamp(0, tz="UTC")], "with and without a time zone"),
    ],
)
def test_refused_columns(values, message):
    with pytest.raises(InputError, match=message):
        learn(values)


BIG = [2**53, 2**53 + 1, None]


@pytest.mark.parametrize(
    "X",
    [
        np.array([[2**53], [2**53 + 1], [0]]),
        np.array([[-(2**53)], [-(2**53) - 1], [0]]),
        [[value] for value in BIG],
        pd.DataFrame({"c": pd.array(BIG, "Int64")}),
        pl.DataFrame({"c": BIG}),
        pa.table({"c": BIG}),
    ],
)
def test_integers_that_floats_would_merge_are_refused(X):
    with pytest.raises(InputError, match="9007199254740993"):
        encode_training(X, [0, 1, 0])
    forced = encode_training(X, [0, 1, 0], categorical_features="all")
    assert forced.columns[0][0] != forced.columns[0][1]


@pytest.mark.parametrize("choice", [["b"], [1], [False, True], np.array([1]), {"b": "categorical"}])
def test_forcing_categories(choice):
    X = pd.DataFrame({"a": [1.0, 2.0, 3.0], "b": [10.0, NAN, 2.0]})
    cases = encode_training(X, [0, 1, 0], categorical_features=choice)
    assert cases.schema.kinds == {"a": "numeric", "b": "categorical"}
    assert repr(cases.schema.attributes[1].values) == "(2, 10)"
    assert cases.columns[1].tolist() == [1, -1, 0]


@pytest.mark.parametrize(
    ("values", "kind", "expected"),
    [
        (pd.Categorical([30, 10]), "numeric", [30, 10]),
        (["02134", "7"], "numeric", [2134, 7]),
        (np.array([True, False]), "numeric", [1, 0]),
        (["10", "9"], "categorical", [0, 1]),
        (pd.Categorical(["lo", "hi"], ["lo", "hi"], ordered=True), "categorical", [0, 1]),
        (pd.Categorical(["hi", None], ["lo", "hi"]), "ordered", [1, NAN]),
        (pd.to_datetime(["2021-01-01", "2020-01-01"]), "categorical", [1, 0]),
    ],
)
def test_forcing_a_kind(values, kind, expected):
    schema, attribute, column = learn(values, categorical_features={"c": kind})
    assert attribute.kind == kind
    assert_array_equal(column, expected)
    assert_array_equal(encode_rows(schema, frame(values))[0], expected)


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        (["d"], "'d', which is not a column"),
        ([1], "positions below 1"),
        ([False, False], "False, which is not a column"),
        ("c", "Pass a list"),
        ({"c": "nominal"}, "'numeric', 'categorical', 'ordered'"),
        ({"c": "numeric"}, "'c' has 'a' where a number is expected"),
    ],
)
def test_bad_categorical_features(choice, message):
    with pytest.raises(InputError, match=message):
        learn(["a", "b"], categorical_features=choice)


def test_categories_are_matched_by_value():
    schema = learn(pd.Categorical(["a", "b", "c"]))[0]
    new = pd.Categorical(["c", "new", "a", None], ["new", "c", "a"])
    assert encode_rows(schema, frame(new))[0].tolist() == [2, -1, 0, -1]
    schema = learn(pd.Categorical([1, 2]))[0]
    assert encode_rows(schema, frame(np.array([2.0, NAN, 7.0])))[0].tolist() == [1, -1, -1]


def test_a_column_with_no_known_value_accepts_any_later():
    assert encode_rows(learn([None, None])[0], frame(["a", 1]))[0].tolist() == [-1, -1]


@pytest.mark.parametrize(
    ("trained", "given", "message"),
    [
        (pd.Categorical([1, 2]), ["1"], "has '1', but it held numbers such as 1"),
        (pd.Categorical(["1", "2"]), [1], "has 1, but it held text such as '1'"),
        ([True, False], ["yes"], "has 'yes', but it held booleans"),
        ([1.0, 2.0], ["high"], "has 'high' where a number is expected"),
        ([1.0, 2.0], pd.to_datetime(["2020-01-01"]), "where a number is expected"),
        ([dt.date(2020, 1, 1), None], [5], "has '5' where a date is expected"),
        ([dt.date(2020, 1, 1), None], ["1/2/2020"], "may have the day or the month first"),
        ([dt.date(2020, 1, 1), None], [pd.Timestamp(0, tz="UTC")], "had no time zone"),
    ],
)
def test_a_changed_type_is_reported(trained, given, message):
    with pytest.raises(InputError, match=f"Column 'c'.*{message}"):
        encode_rows(learn(trained)[0], frame(given))


def test_ordered_categories():
    schema, attribute, column = learn(pd.cut([5, 25, 15], [0, 10, 20, 30]))
    assert attribute.kind == "ordered"
    assert column.tolist() == [0, 2, 1]
    assert attribute.format_threshold(1.5) == "(10, 20]"
    assert attribute.encode_threshold("(10, 20]") == 1
    assert_array_equal(encode_rows(schema, frame(["(20, 30]", "other"]))[0], [2, NAN])


@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
def test_dates_print_as_dates(unit):
    texts = ["2020-02-29", "1960-03-01 12:30:01"]
    schema, attribute, column = learn(pd.to_datetime(texts, format="ISO8601").as_unit(unit))
    assert [attribute.format_threshold(value) for value in column] == texts
    assert [attribute.encode_threshold(text) for text in texts] == column.tolist()
    assert attribute.decode_threshold(column[0] + 0.5) == pd.Timestamp("2020-02-29")
    assert_array_equal(encode_rows(schema, frame([*texts, None]))[0], [*column, NAN])


@pytest.mark.parametrize("convert", [pd.DataFrame, pl.from_pandas, pa.table])
def test_zoned_dates_are_instants(convert):
    noon = pd.to_datetime(["2020-06-01 12:00", None]).tz_localize("Europe/Paris")
    cases = encode_training(convert(frame(noon)), [0, 1])
    attribute, value = cases.schema.attributes[0], cases.columns[0][0]
    assert attribute.format_threshold(value) == "2020-06-01 10:00:00+00:00"
    assert attribute.encode_threshold(attribute.decode_threshold(value)) == value
    assert encode_rows(cases.schema, frame(noon.tz_convert("Asia/Tokyo")))[0][0] == value


@pytest.mark.parametrize(("value", "text"), [(75.0, "75"), (1.95e-8, "1.95e-08"), (-0.0, "0")])
def test_thresholds_print_briefly(value, text):
    assert Attribute("c", "numeric").format_threshold(np.float64(value)) == text


@settings(derandomize=True, database=None, deadline=None)
@given(st.floats(allow_nan=False))
def test_a_printed_threshold_reads_back_exactly(value):
    assert float(Attribute("c", "numeric").format_threshold(value)) == value


@pytest.mark.filterwarnings("error")
def test_many_categories_that_repeat_get_no_warning():
    assert len(learn([f"v{i // 4}" for i in range(40_000)])[1].values) == 10_000


def test_too_many_categories(monkeypatch):
    monkeypatch.setattr(inference, "MAX_CATEGORIES", 2)
    with pytest.raises(InputError, match="'c' has 3 categories; the limit is 2"):
        learn(["a", "b", "c"])


def test_the_name_of_y_alone_is_refused():
    X = pd.DataFrame({"a": [1, 2], "好瓜": ["是", "否"]})
    with pytest.raises(InputError, match=r"pass X.drop\(columns='好瓜'\) and X\['好瓜'\]"):
        encode_training(X, "好瓜")


def test_a_dict_of_lists_is_a_table():
    schema = encode_training({"a": [1, None], "b": ["u", "v"]}, [0, 1]).schema
    assert schema.kinds == {"a": "numeric", "b": "categorical"}
    assert_array_equal(encode_rows(schema, {"b": ["v"], "a": [7]}), [[7], [1]])
    for bad in ({"a": 1, "b": "u"}, {"a": [1], "b": ["u", "v"]}):
        with pytest.raises(InputError, match="not of columns of one length"):
            encode_rows(schema, bad)


def test_weights_that_would_overflow_are_refused():
    with pytest.raises(InputError, match=r"sample_weight has 1e\+300 at position 1"):
        encode_training([[1], [2]], [0, 1], [1, 1e300])
