"""One column from any library, brought to a few forms whose values and gaps can be trusted."""

from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.extensions import ExtensionArray

from c45.errors import InputError
from c45.schema.attribute import UNKNOWN

UNKNOWN_MARKS = ("?", "")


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

    def used(self) -> NDArray[np.bool_]:
        """For each value, whether a row holds it."""
        used = np.zeros(len(self.values) + 1, dtype=bool)
        used[self.codes] = True
        return used[:-1]

    def keeping(self, keep: NDArray[np.bool_]) -> "Coded":
        """The column with only the marked values. The others become unknown."""
        codes = self.recode(np.where(keep, np.cumsum(keep) - 1, UNKNOWN).tolist())
        return replace(self, codes=codes, values=[self.values[i] for i in np.flatnonzero(keep)])

    def recode(self, new_codes: list[int]) -> NDArray[np.int32]:
        """Each row's new code, given the new code of each value."""
        if new_codes == list(range(len(new_codes))):
            return self.codes.astype(np.int32)
        return np.array([*new_codes, UNKNOWN], dtype=np.int32).take(self.codes)

    def spread(self, numbers: list[float]) -> NDArray[np.float64]:
        """Each row's number, given the number of each value."""
        return np.array([*numbers, np.nan], dtype=np.float64).take(self.codes)


Array: TypeAlias = NDArray[Any] | ExtensionArray | Coded


def as_array(column: Any) -> Array:
    """A series, an array or a list, without a copy where that is possible."""
    if type(column) is np.ndarray:
        return column
    if isinstance(column, ExtensionArray):
        return _from_pandas(column)
    if isinstance(column, pd.Series | pd.Index):
        return column.to_numpy() if column.dtype == object else _from_pandas(column.array)
    if type(column).__module__.startswith("pyarrow"):
        return _from_pandas(pd.arrays.ArrowExtensionArray(column))
    series = nw.from_native(column, series_only=True, pass_through=True)
    return _from_narwhals(series) if isinstance(series, nw.Series) else as_numpy(column)


def as_numpy(values: Any) -> NDArray[Any]:
    if isinstance(values, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(values), np.array(None), values.data.astype(object))
    # Left to itself, NumPy would turn the list ["a", 1, nan] into three strings.
    return np.asarray(values, dtype=None if hasattr(values, "__array__") else object)


def as_coded(array: Array, where: str) -> Coded:
    """The distinct values of a column, found by hashing. Marks for unknown are not values."""
    if not isinstance(array, Coded):
        array = _factorize(array, where)
    if array.categories:
        return array
    known = [not (isinstance(v, str) and v.strip() in UNKNOWN_MARKS) for v in array.values]
    return array if all(known) else array.keeping(np.array(known))


def _factorize(array: Any, where: str) -> Coded:
    if array.dtype.kind in "SUT":
        array = array.astype(object) if isinstance(array, np.ndarray) else array
    elif array.dtype.kind in "Mm":
        array = pd.array(array)
    try:
        codes, values = pd.factorize(array)
    except (TypeError, NotImplementedError):
        raise InputError(
            f"{where} holds lists or other containers. Give each row one number or one text."
        ) from None
    cells = [v.item() if isinstance(v, np.number | np.bool_) else v for v in values.tolist()]
    return Coded(codes, cells)


def _from_pandas(array: Any) -> Array:
    dtype = array.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        values = dtype.categories.tolist()
        return Coded(array.codes, values, True, True, bool(dtype.ordered))
    if isinstance(dtype, pd.ArrowDtype) and (dtype.kind == "M" or "dictionary<" in dtype.name):
        return _from_pandas(array.__arrow_array__().to_pandas(date_as_object=False).array)
    if type(array) is pd.arrays.NumpyExtensionArray:
        return np.asarray(array)
    return array  # type: ignore[no-any-return]


def _from_narwhals(series: nw.Series[Any]) -> Array:
    dtype = series.dtype
    if dtype.is_integer() and series.null_count():  # As floats, large integers would be rounded.
        return pd.arrays.IntegerArray(series.fill_null(0).to_numpy(), series.is_null().to_numpy())
    if isinstance(dtype, nw.Datetime) and dtype.time_zone:
        return pd.DatetimeIndex(series.to_numpy()).tz_localize("UTC").array
    if dtype not in (nw.String, nw.Categorical, nw.Enum):
        return series.to_numpy()
    text = series.cast(nw.String)
    declared = isinstance(dtype, nw.Enum)
    values = list(dtype.categories if isinstance(dtype, nw.Enum) else text.drop_nulls().unique())
    codes = text.replace_strict(values, range(len(values)), return_dtype=nw.Int32)
    return Coded(codes.fill_null(UNKNOWN).to_numpy(), values, dtype != nw.String, declared)
