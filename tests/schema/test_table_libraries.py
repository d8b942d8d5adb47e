"""Every way of holding a table gives the same encoding."""

import datetime as dt
import pickle
from types import SimpleNamespace

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse
from numpy.testing import assert_array_equal

from c45 import InputError, InputWarning
from c45.schema import encode_rows, encode_training

CELLS = {
    "text": ["b", None, "a", "b"],
    "real": [1.5, None, -2.0, 0.25],
    "count": [3, 1, None, 7],
    "flag": [True, False, False, None],
    "day": [dt.datetime(1970, 1, 2), dt.datetime(1970, 1, 1), None, dt.datetime(1969, 12, 31)],
}
KINDS = ["categorical", "numeric", "numeric", "boolean", "date"]
ENCODED = [
    [1, -1, 0, 1],
    [1.5, np.nan, -2.0, 0.25],
    [3, 1, np.nan, 7],
    [1, 0, 0, -1],
    [86_400e6, 0, np.nan, -86_400e6],
]
LABELS = ["y", "n", "y", "n"]


def rows_of(cells):
    return list(zip(*cells.values(), strict=True))


def with_categories(cells):
    return pd.DataFrame(cells).astype({"text": "category"})


FRAMES = {
    "pandas": pd.DataFrame,
    "pandas objects": lambda cells: pd.DataFrame(cells, dtype=object),
    "pandas nullable": lambda cells: pd.DataFrame(cells).convert_dtypes(),
    "pandas arrow": lambda cells: pa.table(cells).to_pandas(types_mapper=pd.ArrowDtype),
    "pandas categories": with_categories,
    "pandas python strings": lambda cells: pd.DataFrame(cells).astype({"text": "string[python]"}),
    "polars": pl.DataFrame,
    "polars categories": lambda cells: pl.DataFrame(cells).cast({"text": pl.Categorical}),
    "polars enum": lambda cells: pl.DataFrame(cells).cast({"text": pl.Enum(["a", "b"])}),
    "polars dates": lambda cells: pl.DataFrame(cells).cast({"day": pl.Date}),
    "arrow": pa.table,
    "arrow batch": pa.record_batch,
    "arrow dictionary": lambda cells: pa.table(with_categories(cells)),
    "arrow dates": lambda cells: pa.table(cells | {"day": pa.array(cells["day"]).cast("date32")}),
    "arrow views": lambda cells: pa.table(cells | {"text": pa.array(cells["text"], "string_view")}),
    "records": lambda cells: [dict(zip(cells, row, strict=True)) for row in rows_of(cells)],
}
MATRICES = {"lists": rows_of, "objects": lambda cells: np.array(rows_of(cells), dtype=object)}
TABLES = FRAMES | MATRICES


def assert_columns(columns, expected):
    for column, values in zip(columns, expected, strict=True):
        assert_array_equal(column, values)


@pytest.mark.parametrize("copies", [1, 600])
@pytest.mark.parametrize("library", TABLES)
def test_training_table(library, copies):
    X = TABLES[library]({name: cells * copies for name, cells in CELLS.items()})
    cases = encode_training(X, LABELS * copies)
    assert list(cases.schema.kinds.values()) == KINDS
    assert cases.schema.attributes[0].values == ("a", "b")
    assert cases.schema.named == (library in FRAMES)
    assert [column.dtype.name for column in cases.columns] == [
        "int32" if kind in ("categorical", "boolean") else "float64" for kind in KINDS
    ]
    assert_columns(cases.columns, [values * copies for values in ENCODED])


@pytest.mark.parametrize("rows", [slice(0, 4), *(slice(i, i + 1) for i in range(4)), slice(0)])
@pytest.mark.parametrize("library", [name for name in FRAMES if name != "records"])
def test_rows_from_any_library_are_matched_by_name(library, rows):
    schema = pickle.loads(pickle.dumps(encode_training(pd.DataFrame(CELLS), LABELS).schema))
    X = FRAMES[library]({"extra": [0, 0, 0, 0]} | dict(reversed(CELLS.items())))
    assert_columns(encode_rows(schema, X[rows]), [values[rows] for values in ENCODED])


@pytest.mark.parametrize("library", [pd.DataFrame, pl.DataFrame, pa.table])
def test_a_row_of_unknowns_with_no_types(library):
    schema = encode_training(pd.DataFrame(CELLS), LABELS).schema
    for unknown in (None, np.nan):
        columns = encode_rows(schema, library({name: [unknown] for name in CELLS}))
        assert_columns(columns, [[-1], [np.nan], [np.nan], [-1], [np.nan]])


@pytest.mark.parametrize("library", TABLES)
def test_rows_of_weight_zero_leave_no_category_behind(library):
    cases = encode_training(TABLES[library](CELLS), LABELS, [1, 1, 0, 1])
    declared = library in ("pandas categories", "polars enum", "arrow dictionary")
    assert cases.schema.attributes[0].values == (("a", "b") if declared else ("b",))
    assert_columns(cases.columns[1:], [np.delete(values, 2) for values in ENCODED[1:]])


def test_arrow_chunks_with_different_dictionaries():
    chunks = [pa.array(["b", None]).dictionary_encode(), pa.array(["a", "b"]).dictionary_encode()]
    cases = encode_training(pa.table({"c": pa.chunked_array(chunks)}), LABELS)
    assert cases.schema.attributes[0].values == ("b", "a")
    assert_columns(cases.columns, [[0, -1, 1, 0]])


def test_masked_cells_are_unknown():
    X = np.ma.masked_equal([[1, 9], [9, 2]], 9)
    assert_columns(encode_training(X, [0, 1]).columns, [[1, np.nan], [np.nan, 2]])


def test_structured_array_has_names():
    X = np.array([(1.0, "p"), (2.0, "q")], dtype=[("n", float), ("t", "U1")])
    assert encode_training(X, [0, 1]).schema.kinds == {"n": "numeric", "t": "categorical"}


def test_floats_are_not_copied():
    X = np.arange(8.0).reshape(4, 2)
    assert np.shares_memory(encode_training(X, LABELS).columns, X)
    frame = pd.DataFrame(X, columns=["a", "b"])
    assert np.shares_memory(encode_training(frame, LABELS).columns, frame.to_numpy())
    frame["c"] = LABELS
    assert np.shares_memory(encode_training(frame, LABELS).columns[0], frame["a"].to_numpy())


def test_pandas_without_its_private_short_cuts():
    class Plain(pd.DataFrame):
        _can_fast_transpose = None

        def items(self):
            return pd.DataFrame(CELLS).items()

    frame = Plain(CELLS)
    object.__setattr__(frame, "_mgr", SimpleNamespace(axes=frame._mgr.axes))
    assert_columns(encode_training(frame, LABELS).columns, ENCODED)


@pytest.mark.parametrize(
    ("X", "message"),
    [
        (scipy.sparse.csr_array(np.eye(4)), r"sparse.*toarray"),
        (pd.DataFrame(np.eye(4), columns=list("abca")), "more than one column named 'a'"),
        (pd.DataFrame(np.eye(4), columns=[1, "1", "b", "c"]), "more than one column named '1'"),
        (pa.table([[1, 2, 3, 4]] * 2, names=["a", "a"]), "more than one column named 'a'"),
        ([[1, 2], [3], [4, 5], [6, 7]], "rows of one length"),
        (pd.Series([1, 2, 3, 4]), "Reshape your data"),
        ("table.csv", "not a table. For a file, use c45.read"),
        (np.empty((0, 3)), "no rows"),
        (np.empty((4, 0)), "at least one column"),
        (pd.DataFrame({"a": [[1]] * 4}), "Column 'a' holds lists"),
        (pl.DataFrame({"a": [{"b": 1, "c": 2}] * 4}), "Column 'a' holds lists"),
        (pa.table({"a": [[1]] * 4}), "Column 'a' holds lists"),
    ],
)
def test_refused_tables(X, message):
    with pytest.raises(InputError, match=message):
        encode_training(X, LABELS)


def test_an_absent_column_is_named():
    schema = encode_training(pd.DataFrame(CELLS), LABELS).schema
    with pytest.raises(InputError, match="no column 'real'"):
        encode_rows(schema, pd.DataFrame(CELLS).rename(columns={"real": "Real"}))


def test_rows_without_names_go_by_position_with_a_warning():
    schema = encode_training(pd.DataFrame(CELLS), LABELS).schema
    with pytest.warns(InputWarning, match="no column names"):
        assert_columns(encode_rows(schema, rows_of(CELLS)), ENCODED)
    with pytest.raises(InputError, match="X has 2 features, but c45 is expecting 5"):
        encode_rows(schema, [[1, 2]])


def test_numbered_columns_are_matched_by_number():
    X = pd.DataFrame([[1.0, 2.0], [3.0, 4.0]])
    assert_columns(encode_rows(encode_training(X, [0, 1]).schema, X[[1, 0]]), [[1, 3], [2, 4]])
    assert_columns(encode_rows(encode_training(X[[1, 0]], [0, 1]).schema, X), [[2, 4], [1, 3]])


@pytest.mark.parametrize(
    ("X", "expected"),
    [
        (pl.DataFrame({"x": pl.Series([2**70, None], dtype=pl.Int128)}), [2.0**70, np.nan]),
        (np.array([[1], [2**60]], ">i8"), [1, 2.0**60]),
        (np.array([(1,), (2**60,)], [("x", ">i8")]), [1, 2.0**60]),
        (np.array([[1], [2]], ">M8[s]"), [1e6, 2e6]),
        (pa.table({"x": pa.array(["a", None]).dictionary_encode("encode")}), [0, -1]),
    ],
)
def test_rare_types(X, expected):
    np.testing.assert_array_equal(encode_training(X, ["a", "b"]).columns[0], expected)


def test_an_integer_beyond_all_floats_is_refused():
    with pytest.raises(InputError, match="'x0' has a number beyond"):
        encode_training([[10**400], [1]], ["a", "b"])
