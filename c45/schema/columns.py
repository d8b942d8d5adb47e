"""Encode a column as the attribute that it stands for."""

from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import infer_dtype

from c45.errors import InputError, listing, warn
from c45.schema.arrays import Array, Coded, as_coded, native
from c45.schema.attribute import UNKNOWN, Attribute, Precision
from c45.schema.notation import MARKS_AMONG_NUMBERS, ZONE
from c45.schema.text_columns import Doubt, StrayWords, read_text
from c45.schema.values import EXACT_INTEGERS, family, to_category, written

CONVERT = "Convert the column to numbers or dates, as with pd.to_numeric or pd.to_datetime."
FLOAT = np.dtype(np.float64)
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
        return _microseconds(attribute, as_dates(array, where, attribute.notation, attribute.utc))
    column = as_coded(array, where, attribute.codes)
    if attribute.kind == "numeric":
        return _numbers(column, where, attribute.notation)
    return encode_categories(attribute, column, warn_of_unseen)


def encode_categories(
    attribute: Attribute, column: Coded, warn_of_unseen: bool = False
) -> NDArray[Any]:
    if tuple(column.values) == attribute.values:
        return from_codes(attribute, column.codes.astype(np.int32))
    matches = match_categories(attribute, column.values)
    if warn_of_unseen and UNKNOWN in matches:
        _warn_of_unseen(f"Column {attribute.name!r}", column, matches)
    return from_codes(attribute, column.recode(matches))


def from_codes(attribute: Attribute, codes: NDArray[np.int32]) -> NDArray[Any]:
    """Ordered categories get thresholds, so their codes become numbers."""
    return np.where(codes == UNKNOWN, np.nan, codes) if attribute.kind == "ordered" else codes


def plain_floats(array: Any) -> NDArray[np.float64] | None:
    """An array of numbers as float64, or None if its values need a closer look."""
    if isinstance(array, Coded):
        return None
    if array.dtype is FLOAT:
        return cast(NDArray[np.float64], array)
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


def as_text(column: Coded) -> Coded:
    """The cells as a file would hold them."""
    return column.rewritten(lambda value: written(value).strip())


def _numbers(column: Coded, where: str, decimal: str | None) -> NDArray[np.float64]:
    """A column of objects may hold numbers beside text that spells others."""
    is_number = [family(value) in ("numbers", "booleans") for value in column.values]
    texts, others = as_text(column.keeping([not n for n in is_number])), column.keeping(is_number)
    try:
        numbers = others.spread(list(map(float, others.values)))
    except OverflowError:
        raise InputError(f"{where} has a number beyond 1.8e308. Scale the column down.") from None
    if not texts.values:
        return numbers
    return np.where(texts.codes < 0, numbers, _read(texts, "numeric", where, decimal))


def is_plain_boolean(array: Array) -> bool:
    return isinstance(array, np.ndarray) and array.dtype == bool


def as_dates(
    array: Any, where: str, date_format: str | None, utc: bool = False
) -> pd.DatetimeIndex:
    """As in a file, text with a zone is converted to UTC, and keeps the zone only with `utc`."""
    if not isinstance(array, Coded) and array.dtype.kind == "M":
        return pd.DatetimeIndex(native(array))
    texts = as_text(column := as_coded(array, where))
    zoned = {bool(ZONE.search(text)) for text in texts.values if text not in MARKS_AMONG_NUMBERS}
    if len(zoned) > 1:
        raise InputError(f"{where} has dates with and without a time zone. Give all of them one.")
    dates = _read(texts, "date", where, date_format)
    keeps_zone = True in zoned and (utc or family(column.values[0]) != "text")
    return pd.DatetimeIndex(dates, tz="UTC" if keeps_zone else None)


def _microseconds(attribute: Attribute, dates: pd.DatetimeIndex) -> NDArray[np.float64]:
    unknown = dates.isna()
    if (dates.tz is not None) != attribute.utc and not unknown.all():
        raise InputError(
            f"Column {attribute.name!r} had {'a' if attribute.utc else 'no'} time zone when the "
            "tree was fitted. Use tz_localize to make it the same now."
        )
    return np.where(unknown, np.nan, dates.as_unit("us").view(np.int64))


def _read(texts: Coded, kind: str, where: str, notation: str | None) -> NDArray[Any]:
    try:
        values = read_text(texts, kind, notation, notation).values
    except StrayWords as strays:
        expected = "a date" if kind == "date" else "a number"
        raise InputError(
            f"{where} has {strays.text!r} where {expected} is expected. "
            "Correct it, or replace it with None if it is unknown."
        ) from None
    except Doubt as doubt:
        raise InputError(f"{where}: {doubt.finding} {CONVERT}") from None
    assert values is not None
    return values.take(texts.codes)


def match_categories(attribute: Attribute, values: list[Any]) -> list[int]:
    """Match categories by value. An unseen one is unknown, unless its type has changed."""
    if tuple(values) == attribute.values:
        return list(range(len(values)))
    known = attribute.codes
    codes = [known[v] if type(v) is str and v in known else attribute.code_of(v) for v in values]
    if known and UNKNOWN in codes:
        families = {family(value) for value in (*known, *attribute.numbered_codes)}
        for value, code in zip(values, codes, strict=True):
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
