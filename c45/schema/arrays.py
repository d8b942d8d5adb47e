"""One column from any library, brought to a few forms whose values and gaps can be trusted."""

from collections import defaultdict
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress, count
from operator import attrgetter
from typing import Any, TypeAlias, cast

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from pandas.api.extensions import ExtensionArray

from c45 import _core
from c45.errors import InputError
from c45.schema.attribute import UNKNOWN
from c45.schema.values import UNKNOWN_MARKS

_MARKS = {*UNKNOWN_MARKS, *map(str.encode, UNKNOWN_MARKS)}
_TINY = 200  # So many rows are quickly looked at as Python objects.
_SHORT = 2_000  # Up to this many rows, Python's strings are hashed before polars starts.
_ARROW_TEXT = (pa.large_string(), pa.string())
_ARROW_TYPES_TO_CONVERT = ("null", "timestamp", "date", "string_view")
# The public `codes` of a pd.Categorical makes a view, which takes long beside one row's work.
category_codes = attrgetter("_codes" if hasattr(pd.Categorical, "_codes") else "codes")


@dataclass(slots=True)
class Coded:
    """A column as its distinct values and each row's position among them, -1 if unknown."""

    codes: NDArray[Any]
    values: list[Any]
    categories: bool = False  # The column's type says that it holds categories,
    declared: bool = False  # and lists them, used or not,
    ordered: bool = False  # from least to greatest.

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: NDArray[Any]) -> "Coded":
        part = replace(self, codes=self.codes[rows])
        return part if self.declared else part.keeping(part.used())

    def used(self) -> list[bool]:
        """For each value, whether a row holds it."""
        used = np.zeros(len(self.values) + 1, dtype=bool)
        used[self.codes[:_TINY]] = True
        if not used[:-1].all():
            used[self.codes] = True
        return list(used[:-1].tolist())

    def keeping(self, keep: list[bool]) -> "Coded":
        """The column with only the marked values. The others become unknown."""
        if all(keep):
            return self
        positions = count()
        codes = self.recode([next(positions) if kept else UNKNOWN for kept in keep])
        values = list(compress(self.values, keep))
        return Coded(codes, values, self.categories, self.declared, self.ordered)

    def rewritten(self, rewrite: Callable[[Any], Any]) -> "Coded":
        """The column with `rewrite` applied to each value. Equal results merge. None is unknown."""
        results = list(map(rewrite, self.values))
        if results == self.values:
            return self
        positions: dict[Any, int] = {}
        codes = [UNKNOWN if v is None else positions.setdefault(v, len(positions)) for v in results]
        return Coded(self.recode(codes), list(positions))

    def recode(self, new_codes: list[int]) -> NDArray[np.int32]:
        """Each row's new code, given the new code of each value."""
        return _core.recode(self.codes, recoding(new_codes))

    def spread(self, numbers: Sequence[float | None]) -> NDArray[np.float64]:
        """Each row's number, given the number of each value."""
        return np.array([*numbers, np.nan], dtype=np.float64).take(self.codes)


Array: TypeAlias = NDArray[Any] | ExtensionArray | Coded


def recoding(new_codes: Sequence[int]) -> NDArray[np.int32]:
    """The new code of each value, as the kernel's `recode` takes them."""
    return np.array([UNKNOWN, *new_codes], np.int32)


def as_array(column: Any) -> Array:
    """A series, an array or a list, without a copy where that is possible."""
    if type(column) is np.ndarray or type(column) is Coded:
        return column
    if isinstance(column, ExtensionArray):
        return _from_pandas(column)
    if isinstance(column, pd.Series | pd.Index):
        return _from_pandas(column.array)
    if library(column) == "pyarrow":
        return _from_pandas(pd.arrays.ArrowExtensionArray(column))
    return _from_polars(column) if library(column) == "polars" else as_numpy(column)


def library(data: Any) -> str:
    """The package that an object's type comes from, found without importing any."""
    return type(data).__module__.partition(".")[0]


def as_numpy(values: Any) -> NDArray[Any]:
    if isinstance(values, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(values), np.array(None), values.data.astype(object))
    # Left to itself, NumPy would turn the list ["a", 1, nan] into three strings.
    return np.asarray(values, dtype=None if hasattr(values, "__array__") else object)


def native(array: Any) -> Any:
    """The array in this machine's byte order, which is the only one that pandas takes."""
    if isinstance(array, np.ndarray) and not array.dtype.isnative:
        return array.astype(array.dtype.newbyteorder("="))
    return array


def as_list(array: Any) -> list[Any]:
    """An array's values as Python objects."""
    if isinstance(array, pd.arrays.ArrowExtensionArray):  # Ten times as fast as `tolist`.
        return list(array.__arrow_array__().to_pylist())
    return [v.item() if isinstance(v, np.number | np.bool_) else v for v in array.tolist()]


def as_coded(array: Array, where: str, categories: Container[Any] = ()) -> Coded:
    """The distinct values of a column. A mark for unknown is one only if it is in `categories`."""
    if not isinstance(array, Coded):
        array = _factorize(array, where)
    if array.categories:
        return array
    return array.keeping(
        [
            not (isinstance(v, str | bytes) and v.strip() in _MARKS) or v in categories
            for v in array.values
        ]
    )


def look_up(column: Any, codes: Mapping[Any, int]) -> NDArray[np.int32] | None:
    """Each cell's code, or None unless all are plain values that `codes` has, or are unknown."""
    try:
        if type(column) is np.ndarray:
            is_plain = column.dtype.kind in "Obiuf" and column.itemsize <= 8
            return _core.look_up(column, codes) if is_plain else None
        if isinstance(column, pd.arrays.ArrowExtensionArray):
            column = column.__arrow_array__()
        if isinstance(column, pa.ChunkedArray) and column.type in _ARROW_TEXT:
            column = column if column.type == _ARROW_TEXT[0] else column.cast(_ARROW_TEXT[0])
            whole = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
            return _core.look_up_texts(whole, codes)
    except KeyError:
        pass
    return None


def _factorize(array: Any, where: str) -> Coded:
    if isinstance(array, np.ndarray) and array.dtype.kind in "SUT":
        array = array.astype(object)
    elif array.dtype.kind in "Mm":
        array = pd.array(native(array))
    numbered: dict[Any, int] = defaultdict(count().__next__)
    if (found := look_up(array, numbered)) is not None:
        return Coded(found, list(numbered))
    try:
        codes, distinct = pd.factorize(native(array))
    except (TypeError, NotImplementedError):
        raise InputError(
            f"{where} holds lists or other containers. Give each row one number or one text."
        ) from None
    return Coded(codes, as_list(distinct))


def _from_pandas(array: Any) -> Array:
    dtype = array.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        values = as_list(dtype.categories.array)
        return Coded(category_codes(array), values, True, True, dtype.ordered is True)
    if isinstance(dtype, pd.SparseDtype):
        return np.asarray(array)
    if isinstance(dtype, pd.ArrowDtype) and dtype.name.startswith("dictionary"):
        return _from_dictionary(array.__arrow_array__())
    if isinstance(dtype, pd.ArrowDtype) and dtype.name.startswith(_ARROW_TYPES_TO_CONVERT):
        return _from_pandas(array.__arrow_array__().to_pandas(date_as_object=False).array)
    if dtype.kind == "f":  # Arrow and nullable floats have two kinds of gap: null and NaN.
        return np.asarray(array.to_numpy(f"f{dtype.itemsize}", na_value=np.nan))
    if isinstance(array, pd.arrays.ArrowStringArray):
        return np.asarray(array) if len(array) <= _TINY else _factorize(array, "")
    if type(array) is pd.arrays.NumpyExtensionArray:
        return np.asarray(array)
    return cast(ExtensionArray, array)


def _from_dictionary(column: Any) -> Coded:
    """Each chunk of an Arrow column has a dictionary of its own, which may hold null or NaN."""
    positions: dict[Any, int] = {}
    parts = [np.empty(0, np.int32)]
    for chunk in column.chunks:
        values = as_list(chunk.dictionary.to_pandas(integer_object_nulls=True).array)
        rows = Coded(chunk.indices.cast("int64").fill_null(UNKNOWN).to_numpy(), values)
        codes = [UNKNOWN if pd.isna(v) else positions.setdefault(v, len(positions)) for v in values]
        parts.append(rows.recode(codes))
    return Coded(np.concatenate(parts), list(positions), True, True, column.type.ordered)


def _from_polars(series: Any) -> Array:
    import polars as pl

    dtype = series.dtype
    if isinstance(dtype, pl.Enum):
        codes = series.to_physical().cast(pl.Int32).fill_null(UNKNOWN).to_numpy()
        return Coded(codes, dtype.categories.to_list(), categories=True, declared=True)
    if isinstance(dtype, pl.String | pl.Categorical):
        if len(series) <= _SHORT:
            coded = _factorize(series.to_numpy(), series.name)
        else:
            text = series.cast(pl.String)
            coded = cast(Coded, _from_polars(text.cast(pl.Enum(text.unique().drop_nulls()))))
        return Coded(coded.codes, coded.values, categories=isinstance(dtype, pl.Categorical))
    if isinstance(dtype, pl.Datetime) and dtype.time_zone:
        return pd.DatetimeIndex(series.to_numpy()).tz_localize("UTC").array
    if dtype.is_nested() or str(dtype).endswith("Int128"):  # NumPy has no such column.
        return np.fromiter(series.to_list(), dtype=object)
    if dtype.is_integer() and series.null_count():  # As floats, large integers would be rounded.
        return pd.arrays.IntegerArray(series.fill_null(0).to_numpy(), series.is_null().to_numpy())
    return np.asarray(series.to_numpy())
