"""Encode a column as the attribute that it stands for."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import infer_dtype

from c45.errors import InputError, listing, warn
from c45.schema.arrays import Array, Coded, as_coded, native
from c45.schema.attribute import UNKNOWN, Attribute, Precision
from c45.schema.values import EXACT_INTEGERS, family, to_category, to_date, to_number

_NUMBERS_AS_OBJECTS = ("floating", "integer", "integer-na", "mixed-integer-float")


def encode_column(attribute: Attribute, array: Array, warn_of_unseen: bool = False) -> NDArray[Any]:
    if attribute.kind == "ignored":
        return np.full(len(array), UNKNOWN, np.int32)
    if attribute.kind == "numeric" and (floats := plain_floats(array)) is not None:
        return floats
    if attribute.kind == "boolean" and is_plain_boolean(array):
        return np.asarray(array, dtype=np.int32)
    where = f"Column {attribute.name!r}"
    if attribute.kind == "date":
        return _microseconds(attribute, as_dates(array, where))
    column = as_coded(array, where, attribute.codes)
    if attribute.kind == "numeric":
        return column.spread(_floats(_read(column, to_number, "a number", where), where))
    if tuple(column.values) == attribute.values:
        codes = column.codes.astype(np.int32)
    else:
        matches = _codes(attribute, column)
        if warn_of_unseen and UNKNOWN in matches:
            _warn_of_unseen(where, column, matches)
        codes = column.recode(matches)
    return codes if attribute.is_categorical else np.where(codes == UNKNOWN, np.nan, codes)


def plain_floats(array: Any) -> NDArray[np.float64] | None:
    """An array of numbers as float64, or None if its values need a closer look."""
    if isinstance(array, Coded):
        return None
    kind = array.dtype.kind
    floats: NDArray[np.float64]
    if array.dtype == np.float16:  # So few digits are exact that only the printed ones count.
        floats = array.astype(str).astype(np.float64)
    elif kind in "fiu" and isinstance(array, np.ndarray):
        floats = array.astype(np.float64, copy=False)
    elif kind in "fiu":
        floats = array.to_numpy(np.float64, na_value=np.nan)
    elif array.dtype == object and infer_dtype(array) in _NUMBERS_AS_OBJECTS:
        try:
            floats = np.where(pd.isna(array), np.nan, array).astype(np.float64)
        except OverflowError:
            return None
    else:
        return None
    if kind == "f" or (kind != "O" and array.dtype.itemsize < 8) or not floats.size:
        return floats
    largest = max(np.fmax.reduce(floats, axis=None), -np.fmin.reduce(floats, axis=None))
    return None if largest >= EXACT_INTEGERS else floats


def precision_of(array: Any) -> Precision:
    return "single" if array.dtype.kind == "f" and array.dtype.itemsize == 4 else "either"


def _floats(numbers: list[Any], where: str) -> list[float]:
    try:
        return list(map(float, numbers))
    except OverflowError:
        raise InputError(f"{where} has a number beyond 1.8e308. Scale the column down.") from None


def is_plain_boolean(array: Array) -> bool:
    return isinstance(array, np.ndarray) and array.dtype == bool


def as_dates(array: Any, where: str) -> pd.DatetimeIndex:
    if not isinstance(array, Coded) and array.dtype.kind == "M":
        return pd.DatetimeIndex(native(array))
    column = as_coded(array, where)
    moments = _read(column, to_date, "a date", where)
    zoned = {moment.tz is not None for moment in moments}
    if len(zoned) > 1:
        raise InputError(f"{where} has dates with and without a time zone. Give all of them one.")
    dates = pd.to_datetime(moments, utc=True in zoned)
    return dates.take(column.codes, allow_fill=True, fill_value=np.datetime64("NaT", "us"))


def _microseconds(attribute: Attribute, dates: pd.DatetimeIndex) -> NDArray[np.float64]:
    unknown = dates.isna()
    if (dates.tz is not None) != attribute.utc and not unknown.all():
        raise InputError(
            f"Column {attribute.name!r} had {'a' if attribute.utc else 'no'} time zone when the "
            "tree was fitted. Use tz_localize to make it the same now."
        )
    return np.where(unknown, np.nan, dates.as_unit("us").view(np.int64))


def _read(column: Coded, read: Callable[[Any], Any], expected: str, where: str) -> list[Any]:
    results = [read(value) for value in column.values]
    for value, result in zip(column.values, results, strict=True):
        if result is None:
            raise InputError(
                f"{where} has {value!r} where {expected} is expected. "
                "Correct it, or replace it with None if it is unknown."
            )
    return results


def _codes(attribute: Attribute, column: Coded) -> list[int]:
    """Match categories by value. An unseen one is unknown, unless its type has changed."""
    known = attribute.codes
    codes = [attribute.code_of(value) for value in column.values]
    if known and UNKNOWN in codes:
        families = {family(value) for value in (*known, *attribute.numbered_codes)}
        for value, code in zip(column.values, codes, strict=True):
            if code == UNKNOWN and family(to_category(value)) not in families:
                raise InputError(
                    f"Column {attribute.name!r} has {value!r}, but it held "
                    f"{family(attribute.values[0])} such as {attribute.values[0]!r} when the tree "
                    "was fitted. Convert it to that type."
                )
    return codes


def _warn_of_unseen(where: str, column: Coded, codes: list[int]) -> None:
    values = zip(column.values, codes, column.used(), strict=True)
    if unseen := [value for value, code, used in values if used and code == UNKNOWN]:
        warn(f"{where} has {listing(unseen)}, which training never saw. That counts as unknown.")
