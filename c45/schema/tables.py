"""A table from any library, taken apart into named columns."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from c45.errors import InputError, listing, shown, warn
from c45.schema.arrays import Array, as_array, as_list, as_numpy, library, native
from c45.schema.cases import Schema

NOTATIONS = "c45_notations"  # A key in the `attrs` of a pandas frame.


class RawTable(NamedTuple):
    """Columns as they came. They are converted on demand, so unused ones cost nothing."""

    columns: list[Any] | NDArray[Any]  # An array has the shape (columns, rows).
    n_rows: int
    names: list[str] | None = None
    named: bool = False  # Not so for an array, or a frame whose columns are just numbered.
    notations: Mapping[str, str] = {}  # How the file wrote the columns, if `c45.read` gave them.

    def arrays(self, rows: NDArray[np.bool_] | None) -> list[Array] | NDArray[Any]:
        """The columns, cut down to the marked rows."""
        if isinstance(self.columns, np.ndarray):
            return self.columns if rows is None else self.columns[:, rows]
        arrays = [as_array(column) for column in self.columns]
        return arrays if rows is None else [array[rows] for array in arrays]

    def matching(self, schema: Schema) -> "RawTable":
        """The schema's columns in the schema's order: by name, if both sides have names."""
        if self.names is None:
            return self._by_position(schema)
        if self.names == schema.names:
            return self
        position = {name: i for i, name in enumerate(self.names)}
        absent = [a.name for a in schema.used if a.name not in position]
        if not absent and position and (self.named or schema.named):
            # An ignored column is never read, so any other can stand in for it.
            return self._select([position.get(name, 0) for name in schema.names], schema.names)
        if self.named and schema.named:
            raise InputError(
                f"X has no column {listing(absent)}. It needs every column that the tree was "
                f"fitted on; it has {listing(self.names)}."
            )
        return self._by_position(schema)

    def _by_position(self, schema: Schema) -> "RawTable":
        found, expected = len(self.columns), len(schema.names)
        if found != expected:
            raise InputError(
                f"X has {found} features, but c45 is expecting {expected} features as input. "
                "Pass the columns that the tree was fitted on, in the same order."
            )
        if schema.named:
            message = f"X has no column names, so it is read as {listing(schema.names)}."
            warn(message)
        return self

    def _select(self, positions: list[int], names: list[str]) -> "RawTable":
        if isinstance(self.columns, np.ndarray):
            return self._replace(columns=self.columns[positions], names=names)
        return self._replace(columns=[self.columns[i] for i in positions], names=names)


def as_table(X: Any) -> RawTable:
    if isinstance(X, np.ndarray):
        return _from_pandas(pd.DataFrame(native(X))) if X.dtype.names else _from_matrix(as_numpy(X))
    if isinstance(X, pd.DataFrame):
        return _from_pandas(X)
    if library(X) == "polars" and hasattr(X, "get_columns"):
        return RawTable(X.get_columns(), len(X), X.columns, named=True)
    if hasattr(X, "column_names"):  # An Arrow table or batch.
        pairs = zip(X.schema, X.columns, strict=True)
        columns = [_unordered(column) if is_polars_enum(f) else column for f, column in pairs]
        return RawTable(columns, len(X), _checked_names(X.column_names), named=True)
    if hasattr(X, "toarray"):
        raise InputError("X is a sparse matrix, which c45 does not take. Pass X.toarray().")
    if isinstance(X, list | tuple):
        records = X and isinstance(X[0], Mapping | pd.Series)
        return _from_pandas(pd.DataFrame(X, dtype=object)) if records else _from_matrix(as_numpy(X))
    if isinstance(X, Mapping):
        return _from_columns(X)
    if isinstance(X, str):
        raise InputError(f"X is the text {shown(X)}, not a table. For a file, use c45.read.")
    import narwhals.stable.v2 as nw  # Late, because only the rarer libraries need it.

    frame = nw.from_native(X, pass_through=True)
    if isinstance(frame, nw.LazyFrame):
        return as_table(frame.collect().to_native())
    if isinstance(frame, nw.DataFrame):
        return _from_pandas(frame.to_pandas())
    return _from_matrix(as_numpy(X))


def is_polars_enum(field: Any) -> bool:
    """Arrow and Parquet call such a column ordered, although it only lists its categories."""
    return any(key.startswith(b"_PL_ENUM") for key in field.metadata or ())


def _unordered(column: Any) -> Any:
    return column.cast(pa.dictionary(column.type.index_type, column.type.value_type))


def check_same_order(X: Any, **columns: Any) -> None:
    """Rows are paired by position, so pandas' labels must not pair them in another way."""
    frames = {"X": X, **columns}.items()
    indexes = {name: f.index for name, f in frames if isinstance(f, pd.Series | pd.DataFrame)}
    for (first, index), (second, other) in combinations(indexes.items(), 2):
        if index.equals(other) or len(index) != len(other):
            continue
        if index.isin(other).all() and other.isin(index).all():
            raise InputError(
                f"{first} and {second} have the same index labels in different orders. To pair "
                f"them by label, pass {second}.loc[{first}.index]. To pair them by position, pass "
                f"{second}.to_numpy()."
            )


def default_names(labels: Sequence[int]) -> list[str]:
    return [f"x{label}" for label in labels]


def _from_matrix(matrix: NDArray[Any]) -> RawTable:
    if matrix.ndim != 2:
        raise InputError(
            f"X must be a table with rows of one length, but its shape is {matrix.shape}. "
            "Reshape your data: [row] for one row, X.reshape(-1, 1) for one column."
        )
    return RawTable(matrix.T, len(matrix))


def _from_columns(columns: Mapping[Any, Any]) -> RawTable:
    try:
        frame = pd.DataFrame(dict(columns))
    except (TypeError, ValueError):
        raise InputError(
            "X is a dict, but not of columns of one length. Give each name a list with a value "
            "for each row, or pass [X] if it is one row."
        ) from None
    return _from_pandas(frame)


def _from_pandas(frame: pd.DataFrame) -> RawTable:
    labels = as_list(frame.columns.to_flat_index().array)
    named = labels != list(range(len(labels)))
    notations = frame.attrs.get(NOTATIONS, {})
    return RawTable(_pandas_columns(frame), len(frame), _checked_names(labels), named, notations)


def _pandas_columns(frame: pd.DataFrame) -> list[Any] | NDArray[Any]:
    # The public way to a frame's arrays is a Series for each, which costs 30 µs a column.
    if getattr(frame, "_can_fast_transpose", False) and frame.values.dtype.kind in "fiu":
        return frame.values.T
    try:
        manager: Any = frame._mgr
        blocks = [block.values for block in manager.blocks]
        places = zip(manager.blknos.tolist(), manager.blklocs.tolist(), strict=True)
        return [blocks[i][j] if blocks[i].ndim == 2 else blocks[i] for i, j in places]
    except AttributeError:
        return [column for _, column in frame.items()]


def _checked_names(labels: list[Any]) -> list[str]:
    types = set(map(type, labels))
    names = labels
    if types != {str}:
        names = default_names(labels) if types == {int} else list(map(str, labels))
    if len(set(names)) < len(names):
        repeated = [name for name, count in Counter(names).items() if count > 1]
        raise InputError(f"X has more than one column named {listing(repeated)}. Rename them.")
    return names
