"""Values, options and arrays as strict JSON. What JSON lacks is written as {"tag": content}."""

import datetime as dt
import math
import re
from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike, NDArray

from c45 import pruning
from c45.errors import InputError, warn
from c45.persistence.checks import MAX_FILE_BYTES, require

_DTYPE = re.compile(r"[<>|]([biufSU]\d+|O|[mM]8\[\w+\])")
_ITEM_TYPES: dict[str, set[type]] = {"b": {bool}, "f": {int, float, str, type(None)}}


@dataclass(frozen=True)
class Unsaved:
    """Stands in a loaded estimator for an option that no file can hold, such as a function."""

    type_name: str

    def __repr__(self) -> str:
        return f"<{self.type_name} that was not saved>"


class UnsavedCriterion(Unsaved):
    """Stands in a loaded tree for the function that grew it. Only growing again calls it."""

    def __call__(self, table: Any) -> float:
        raise InputError(
            "This tree was grown with a criterion of your own, which a model file does not keep. "
            "Set criterion again, and fit or score with that."
        )


def _as_unsaved(value: Any) -> Any:
    if not isinstance(value, Unsaved):
        value = Unsaved(type(value).__name__)
        _warn(f"An option's {value.type_name} is left out. Set it again before you refit.")
    return {"unsaved": value.type_name}


def as_text(value: Any) -> str:
    _warn(f"Values of type {type(value).__name__} are saved as text.")
    return str(value)


def _warn(consequence: str) -> None:
    warn(f"A model file holds only plain data. {consequence}")


def write_value(value: Any, otherwise: Callable[[Any], Any] = _as_unsaved) -> Any:
    def each(*values: Any) -> list[Any]:
        return [write_value(item, otherwise) for item in values]

    match value:
        case np.datetime64() | np.timedelta64():
            return {"scalar": write_array(np.array([value]))}
        case np.floating():
            return write_value(float(value))
        case np.generic():
            return write_value(value.item(), otherwise)
        case float() if not math.isfinite(value):
            return {"float": str(value)}
        case None | str() | int() | float():
            return value
        case list():
            return each(*value)
        case tuple() | range():
            return {"tuple": each(*value)}
        case Set():
            return {"set": each(*value)}
        case Mapping():
            return {"dict": [each(*item) for item in value.items()]}
        case pd.Series():
            return {"series": each(value.to_numpy(), value.index)}
        case np.ndarray(ndim=1) | pd.Index():
            return {"array": write_array(np.asarray(value))}
        case np.ndarray(ndim=2):
            return {"matrix": list(map(write_array, value))}
        case pd.DataFrame():
            return {"frame": each(value.to_numpy(), value.index, value.columns)}
        case bytes():
            return {"bytes": value.hex()}
        case Decimal():
            return {"decimal": str(value)}
        case pd.Timestamp():
            # The zones of pandas 2 come from pytz, which calls the name `zone`.
            zone = getattr(value.tz, "key", getattr(value.tz, "zone", None))
            return {"timestamp": [value.isoformat(), zone]}
        case dt.date() | dt.time() if type(value) in (dt.date, dt.datetime, dt.time):
            return {type(value).__name__: value.isoformat()}
        case pd.Interval():
            return {"interval": each(value.left, value.right, value.closed)}
        case pruning.Pruner() if type(value) in pruning.CLASSES.values():
            return {"pruner": [type(value).__name__, write_options(value.get_params())]}
    return otherwise(value)


def read_value(data: Any) -> Any:
    if isinstance(data, list):
        return [read_value(item) for item in data]
    if isinstance(data, dict):
        [(tag, content)] = data.items()
        return _READERS[tag](content)
    return data


_READERS: dict[str, Callable[[Any], Any]] = {
    "float": float,
    "tuple": lambda items: tuple(read_value(items)),
    "set": lambda items: set(read_value(items)),
    "dict": lambda items: dict(read_value(items)),
    "array": lambda data: read_array(data),
    "matrix": lambda rows: np.array(list(map(read_array, rows))),
    "frame": lambda parts: pd.DataFrame(*read_value(parts)),
    "series": lambda parts: pd.Series(read_value(parts[0]), read_value(parts[1])),
    "scalar": lambda data: read_array(data)[0],
    "bytes": bytes.fromhex,
    "decimal": Decimal,
    "timestamp": lambda parts: pd.Timestamp(parts[0], tz=parts[1] and ZoneInfo(parts[1])),
    "datetime": dt.datetime.fromisoformat,
    "date": dt.date.fromisoformat,
    "time": dt.time.fromisoformat,
    "interval": lambda parts: pd.Interval(*read_value(parts)),
    "pruner": lambda parts: pruning.CLASSES[parts[0]](**read_options(parts[1])),
    "unsaved": lambda name: Unsaved(str(name)),
}


def write_options(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: write_value(value) for name, value in options.items()}


def read_options(data: Any) -> dict[str, Any]:
    return {name: read_value(value) for name, value in data.items()}


def write_array(array: NDArray[Any]) -> dict[str, Any]:
    """A flat array of any type."""
    if not _DTYPE.fullmatch(array.dtype.str):
        array = array.astype(object)
    if array.dtype.kind in "biufmM":
        values = write_numbers(array.astype(np.int64) if array.dtype.kind in "mM" else array)
    else:
        values = write_value(array.tolist(), as_text)
    return {"dtype": array.dtype.str, "values": values}


def read_array(data: Any) -> NDArray[Any]:
    require(_DTYPE.fullmatch(data["dtype"]) is not None, "array type")
    dtype, values = np.dtype(data["dtype"]), data["values"]
    require(isinstance(values, list) and dtype.itemsize * len(values) <= MAX_FILE_BYTES, "array")
    if dtype.kind in "mM":
        return read_numbers(values, np.int64).astype(dtype)
    if dtype.kind in "biuf":
        return read_numbers(values, dtype)
    return np.fromiter(read_value(values), object).astype(dtype)


def write_numbers(array: NDArray[Any]) -> list[Any]:
    """A flat list. NaN is null, the infinities are text, and whole numbers have no point."""
    flat = array.ravel()
    if flat.dtype.kind != "f":
        return list(flat.tolist())
    flat = flat.astype(float, copy=False)
    whole = (np.abs(flat) < 2**53) & (flat == np.floor(flat)) & ~np.signbit(flat)
    items = np.where(whole, flat, 0).astype(np.int64).astype(object)
    items[~whole] = flat[~whole]
    items[flat == np.inf], items[flat == -np.inf], items[np.isnan(flat)] = "inf", "-inf", None
    return list(items.tolist())


def write_optional(array: NDArray[Any] | None) -> list[Any] | None:
    return None if array is None else write_numbers(array)


def read_numbers(items: Any, dtype: DTypeLike) -> NDArray[Any]:
    """NumPy alone would take 1.5 or "1" for an integer, and lists for rows."""
    allowed = _ITEM_TYPES.get(np.dtype(dtype).kind, {int})
    require(isinstance(items, list) and set(map(type, items)) <= allowed, "list of numbers")
    return np.array(items, dtype)
