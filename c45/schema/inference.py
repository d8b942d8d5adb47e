"""Decide what kind of attribute a training column is."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from c45.errors import InputError, Option, listing, warn
from c45.schema.arrays import Array, Coded, as_coded
from c45.schema.attribute import Attribute, Kind
from c45.schema.columns import as_dates, encode_column, is_plain_boolean, plain_floats, precision_of
from c45.schema.spellings import bare_category, lookalikes, respelled, told_apart
from c45.schema.values import EXACT_INTEGERS, PADDED, family, to_category, to_number

CategoricalFeatures: TypeAlias = Iterable[str | int] | Mapping[Any, str] | None

MAX_CATEGORIES = 1_000_000
_FORCIBLE_KINDS = ("numeric", "categorical", "ordered", "inferred", "ignored")
_NUMBERS_PER_STRAY_WORD = 4  # So "2", "3", "4", "5more" are still categories.


def forced_kinds(choice: Any, names: list[str]) -> dict[int, Any]:
    """Read the option `categorical_features` as the kinds it asks for, by column position."""
    if choice is None:
        return {}
    if isinstance(choice, str) and choice == "all":
        choice = names
    if isinstance(choice, str) or not isinstance(choice, Iterable):
        raise InputError(f"categorical_features is {choice!r}. Pass a list of columns, or 'all'.")
    if not isinstance(choice, Mapping):
        items = list(choice)
        if len(items) == len(names) and all(isinstance(item, bool | np.bool_) for item in items):
            items = np.flatnonzero(items).tolist()
        choice = dict.fromkeys(items, "categorical")
    positions = {key: i for i, name in enumerate(names) for key in (name, i)}
    for column, kind in choice.items():
        if column not in positions or isinstance(column, bool | np.bool_):
            raise InputError(
                f"categorical_features has {column!r}, which is not a column. "
                f"Use positions below {len(names)} or the names {listing(names)}."
            )
        if kind not in _FORCIBLE_KINDS:
            raise InputError(
                f"categorical_features gives column {column!r} the kind {kind!r}. "
                f"Use one of {listing(_FORCIBLE_KINDS)}."
            )
    return {positions[column]: kind for column, kind in choice.items()}


def learn_column(name: str, array: Array, kind: Kind | None) -> tuple[Attribute, NDArray[Any]]:
    """A column's attribute and its encoded values. The kind is inferred unless one is given."""
    if kind == "ignored":
        return Attribute(name, kind), encode_column(Attribute(name, kind), array)
    if kind in (None, "numeric") and (floats := plain_floats(array)) is not None:
        return Attribute(name, "numeric", precision=precision_of(array)), floats
    if kind is None and is_plain_boolean(array):
        return Attribute(name, "boolean", (False, True)), np.asarray(array, dtype=np.int32)
    where = f"Column {name!r}"
    if kind is None and not isinstance(array, Coded) and array.dtype.kind == "M":
        return _learn_dates(name, array)
    column = as_coded(array, where)
    if kind is None:
        kind = _infer_kind(name, column)
        if kind == "categorical" and not column.categories:
            column = respelled(column, bare_category, where, Option("categorical_features", [name]))
            if pair := lookalikes(list(map(to_category, column.values))):
                warn(f"{where}: {told_apart(*pair)}")
    if kind == "date":
        return _learn_dates(name, column)
    attribute = Attribute(name, kind, () if kind == "numeric" else _categories(where, column, kind))
    encoded = encode_column(attribute, column)
    if kind == "numeric":
        _refuse_merged_numbers(name, column)
    return attribute, encoded


def _infer_kind(name: str, column: Coded) -> Kind:
    if column.categories or not column.values:
        return "ordered" if column.ordered else "categorical"
    found = sole_family(f"Column {name!r}", column.values)
    if found == "text":
        return "numeric" if _spells_numbers(name, column.values) else "categorical"
    kinds: dict[str, Kind] = {"numbers": "numeric", "booleans": "boolean", "dates": "date"}
    if found == "complex objects":
        raise InputError(f"Complex data not supported: make column {name!r} real.")
    if found not in kinds:
        raise InputError(
            f"Column {name!r} holds {found} such as {column.values[0]!r}. "
            "Convert them to numbers or, if they are categories, pass ",
            Option("categorical_features", [name]),
            ".",
        )
    return kinds[found]


def sole_family(where: str, values: list[Any]) -> str:
    """The family of the values, which must all have the same."""
    by_type = {type(value): value for value in reversed(values)}
    examples = {family(value): value for value in by_type.values()}
    if len(examples) > 1:
        mixture = " and ".join(f"{name} ({value!r})" for name, value in sorted(examples.items()))
        raise InputError(
            f"{where} mixes {mixture}. Convert it to one type, all numbers or all text."
        )
    return next(iter(examples))


def _spells_numbers(name: str, texts: list[Any]) -> bool:
    words = [text for text in texts if to_number(text) is None]
    if len(texts) - len(words) <= _NUMBERS_PER_STRAY_WORD * len(words):
        return False
    if any(PADDED.fullmatch(to_category(text)) for text in texts):
        return False
    if words:
        raise InputError(
            f"Column {name!r} is numeric except for {listing(words)}. If that means unknown, "
            "replace it with None. If the column holds categories, pass ",
            Option("categorical_features", [name]),
            ".",
        )
    return True


def _categories(where: str, column: Coded, kind: Kind) -> tuple[Any, ...]:
    if kind == "boolean":
        return (False, True)
    if len(column.values) > MAX_CATEGORIES:
        raise InputError(
            f"{where} has {len(column.values):,} categories; the limit is {MAX_CATEGORIES:,}. "
            "Drop the column or group its categories."
        )
    values = list(dict.fromkeys(map(to_category, column.values)))
    if values and not column.declared:
        sole_family(where, values)
        values.sort()
    return tuple(values)


def _learn_dates(name: str, array: Array) -> tuple[Attribute, NDArray[Any]]:
    dates = as_dates(array, f"Column {name!r}")
    if dates.unit == "ns" and dates.as_unit("us").nunique() < dates.nunique():
        raise InputError(
            f"Column {name!r} has times within one microsecond, which c45 cannot tell apart. "
            "Round them with .dt.floor('us'), or subtract a start and pass numbers."
        )
    attribute = Attribute(name, "date", utc=dates.tz is not None)
    return attribute, encode_column(attribute, dates.array)


def _refuse_merged_numbers(name: str, column: Coded) -> None:
    seen: dict[float, Any] = {}
    numbers: Iterable[Any] = map(to_number, column.values)
    for number in numbers:
        rounded = float(number)
        if abs(rounded) >= EXACT_INTEGERS and seen.setdefault(rounded, number) != number:
            raise InputError(
                f"Column {name!r} has {seen[rounded]} and {number}, which are the same as 64-bit "
                "floats. Subtract the column's minimum or, if it holds categories, pass ",
                Option("categorical_features", [name]),
                ".",
            )
