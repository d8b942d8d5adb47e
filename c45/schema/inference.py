"""Decide what kind of attribute a training column is."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from c45.errors import InputError, Option, listing, warn
from c45.schema.arrays import Array, Coded, as_coded
from c45.schema.attribute import UNKNOWN, Attribute, Kind
from c45.schema.columns import (
    CONVERT,
    as_dates,
    as_text,
    encode_categories,
    encode_column,
    is_plain_boolean,
    plain_floats,
    precision_of,
)
from c45.schema.spellings import bare_category, lookalikes, respelled, told_apart
from c45.schema.text_columns import Doubt, Reading, StrayWords, read_text
from c45.schema.values import EXACT_INTEGERS, family, to_category, to_number

CategoricalFeatures: TypeAlias = Iterable[str | int] | Mapping[Any, Any] | None

MAX_CATEGORIES = 1_000_000
_KINDS_OF_FAMILIES = {
    "numbers": "numeric",
    "times": "numeric",
    "booleans": "boolean",
    "dates": "date",
}
_FORCIBLE_KINDS = ("numeric", "categorical", "ordered", "inferred", "ignored")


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
        if not (isinstance(kind, list | tuple) or str(kind) in _FORCIBLE_KINDS):
            raise InputError(
                f"categorical_features gives column {column!r} the kind {kind!r}. "
                f"Use one of {listing(_FORCIBLE_KINDS)}, or list its categories in order."
            )
    return {positions[column]: kind for column, kind in choice.items()}


def learn_column(name: str, array: Array, kind: Any) -> tuple[Attribute, NDArray[Any]]:
    """A column's attribute and its encoded values. `kind` is as in `categorical_features`."""
    if kind == "ignored":
        return Attribute(name, kind), encode_column(Attribute(name, kind), array)
    where = f"Column {name!r}"
    if kind is None and isinstance(array, Coded) and array.categories and not array.ordered:
        attribute = Attribute(name, "categorical", _categories(where, array, "categorical"))
        return attribute, encode_categories(attribute, array)
    if kind in (None, "numeric") and (floats := plain_floats(array)) is not None:
        return Attribute(name, "numeric", precision=precision_of(array)), floats
    if kind is None and is_plain_boolean(array):
        return Attribute(name, "boolean", (False, True)), np.asarray(array, dtype=np.int32)
    if kind is None and not isinstance(array, Coded) and array.dtype.kind == "M":
        return _learn_dates(name, array, None)
    column, numbers, notation = as_coded(array, where), None, None
    if isinstance(kind, list | tuple):
        return _learn_order(name, column, kind)
    if kind is None:
        kind, numbers, notation, _ = _infer_kind(name, column)
        if kind == "categorical" and not column.categories:
            column = respelled(column, bare_category, where, Option("categorical_features", [name]))
            if pair := lookalikes(list(map(to_category, column.values))):
                warn(f"{where}: {told_apart(*pair)}")
    if kind == "date":
        return _learn_dates(name, column, notation)
    if kind == "numeric":
        attribute = Attribute(name, kind, notation=notation)
        encoded = encode_column(attribute, column) if numbers is None else numbers
        if (abs(encoded) >= EXACT_INTEGERS).any():
            _refuse_merged_numbers(name, column)
        return attribute, encoded
    attribute = Attribute(name, kind, _categories(where, column, kind), notation=notation)
    if kind == "ordered" and attribute.holds_text and not column.ordered:
        _refuse_alphabetical_order(attribute)
    return attribute, encode_categories(attribute, column)


def _infer_kind(name: str, column: Coded) -> Reading:
    """If the column is text that spells numbers, the reading has each row's number."""
    if column.categories or not column.values:
        return Reading("ordered" if column.ordered else "categorical")
    found, where = sole_family(f"Column {name!r}", column.values), f"Column {name!r}"
    if found == "complex objects":
        raise InputError(f"Complex data not supported: make column {name!r} real.")
    if found in _KINDS_OF_FAMILIES:
        return Reading(_KINDS_OF_FAMILIES[found])
    fault = f"{where} holds {found} such as {column.values[0]!r}. Convert them to numbers."
    try:
        if found == "text":
            reading = read_text(texts := as_text(column), None)
            if reading.kind == "numeric" and reading.values is not None:
                return reading._replace(values=reading.values.take(texts.codes))
            return reading
    except StrayWords as strays:
        fault = (
            f"{where} is {'numeric' if 'number' in strays.finding else 'of dates'} except for "
            f"{listing(strays.texts)}. If that means unknown, replace it with None."
        )
    except Doubt as doubt:
        fault = f"{where}: {doubt.finding} {CONVERT}"
    option = Option("categorical_features", [name])
    raise InputError(fault, " If it holds categories, pass ", option, ".")


def _learn_order(name: str, column: Coded, order: Any) -> tuple[Attribute, NDArray[Any]]:
    attribute = Attribute(name, "ordered", tuple(dict.fromkeys(map(to_category, order))))
    used = column.keeping(column.used()).values
    if unlisted := [value for value in used if attribute.code_of(value) == UNKNOWN]:
        raise InputError(f"Column {name!r} has {listing(unlisted)}, which its order lacks. Add it.")
    return attribute, encode_column(attribute, column)


def _refuse_alphabetical_order(attribute: Attribute) -> None:
    """Categories that nobody has put in order are sorted, and "huge" would come before "small"."""
    if len(attribute.values) > 2 and list(attribute.values) == sorted(attribute.values, key=str):
        raise InputError(
            f"Column {attribute.name!r} is text with no order but the alphabet's. List its "
            "categories from least to most, as in ",
            Option("categorical_features", {attribute.name: ["small", "medium", "large"]}),
            ".",
        )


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


def _learn_dates(name: str, array: Array, form: str | None) -> tuple[Attribute, NDArray[Any]]:
    dates = as_dates(array, f"Column {name!r}", form)
    if dates.unit == "ns" and dates.as_unit("us").nunique() < dates.nunique():
        raise InputError(
            f"Column {name!r} has times within one microsecond, which c45 cannot tell apart. "
            "Round them with .dt.floor('us'), or subtract a start and pass numbers."
        )
    attribute = Attribute(name, "date", utc=dates.tz is not None, notation=form)
    return attribute, encode_column(attribute, dates.array)


def _refuse_merged_numbers(name: str, column: Coded) -> None:
    seen: dict[float, Any] = {}
    numbers: Iterable[Any] = filter(None, map(to_number, column.values))
    for number in numbers:
        rounded = float(number)
        if abs(rounded) >= EXACT_INTEGERS and seen.setdefault(rounded, number) != number:
            raise InputError(
                f"Column {name!r} has {seen[rounded]} and {number}, which are the same as 64-bit "
                "floats. Subtract the column's minimum or, if it holds categories, pass ",
                Option("categorical_features", [name]),
                ".",
            )
