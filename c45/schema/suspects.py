"""Training columns that say nothing about new rows: identifiers, and the classes themselves."""

import re
from collections.abc import Container, Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from c45.errors import shown, warn
from c45.schema.attribute import Attribute
from c45.schema.cases import Cases
from c45.schema.values import IDENTIFIER_SHARE

_FEWEST_NAMED, _FEWEST, _MANY = 5, 10, 30  # The fewer values, the more else must point to an id.
_HEAD, _LONG_HEAD = 32, 4096  # The first rows clear most columns of numbers, and then the rest.
_ROWS_FOR_EACH_CLASS = 5  # With fewer, a column can match the classes by chance.
_OLDEST, _FIRST_YEAR, _LAST_YEAR = 120, 1500, 2100
_NUMBERS_ROWS = "numbers the rows"
_BETWEEN_WORDS = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z0-9])")
_IDENTIFIER = re.compile(
    r"(\b(id|uid|rowid|name|rownames?|unnamed 0)|编号|編號|序号|学号|姓名|番号)$"
)
_YEAR_OR_AGE = re.compile(
    r"years?\b|\b(yrs?|ages?|jahr|alter|année|âge|año|ano|anno|edad|idade|età|год|возраст)\b"
    r"|年|岁|나이"
)
_MEASURE = re.compile(
    r"\b((month|week|hour|minute|second|time|date|dose|rank|score|size|count|length|height|weight"
    r"|depth|distance|speed|pressure|temp|temperature|percent|price|cost|fee|amount|income|salary"
    r"|wage)s?|days)\b"
)


def left_out(cases: Cases, chosen: Container[int]) -> list[int]:
    """The positions of the columns not to learn from, which a warning names.

    `chosen` are the positions of the columns whose kind the user gave.
    """
    attributes = cases.schema.attributes
    suspects = (i for i in _suspects(cases) if i not in chosen) if len(attributes) > 1 else ()
    reasons = {i: reason for i in suspects if (reason := _reason(cases, i))}
    others = (column for i, column in enumerate(cases.columns) if i not in reasons)
    if _NUMBERS_ROWS in reasons.values() and all(len(pd.unique(c)) < 2 for c in others):
        # Numbers that are all there is to learn from are meant, unless their name says otherwise.
        reasons = {i: why for i, why in reasons.items() if why != _NUMBERS_ROWS}
    if reasons:
        first = attributes[min(reasons)]
        key = first.name if cases.schema.named else min(reasons)
        kind = "categorical" if first.is_categorical else "numeric"
        found = (f"{shown(attributes[i].name)} {why}" for i, why in reasons.items())
        warn(
            f"Column {'; column '.join(found)}, so {'they are' if len(reasons) > 1 else 'it is'} "
            f"left out of learning. To use such a column, name it: categorical_features="
            f"{ {key: kind} } in Python, or --{kind} in a command."
        )
    return list(reasons)


def warn_of_copies(cases: Cases, chosen: Container[int]) -> None:
    """Warn of a column that has one value for each class, as "alive" has for "survived"."""
    labels, n_classes, attributes = cases.labels, len(cases.schema.classes), cases.schema.attributes
    if len(attributes) < 2 or n_classes < 2 or len(cases) < _ROWS_FOR_EACH_CLASS * n_classes:
        return
    step = max(len(labels) // (n_classes + _HEAD), 1)
    sample = labels[::step].tolist()
    n_sampled = len(set(sample))
    for i, column in enumerate(cases.columns):
        # Values and classes must pair off, so a few rows clear almost any column.
        cells = column[::step].tolist()
        if i in chosen or len(set(cells)) != n_sampled:
            continue
        if len(set(zip(cells, sample, strict=True))) != n_sampled:
            continue
        values = np.zeros(n_classes, column.dtype)
        values[labels] = column
        if len({*values}) == n_classes and (column == values[labels]).all():
            warn(
                f"Column {shown(attributes[i].name)} has one value for each class, so it may be a "
                "copy of the classes. If it is not known before the class is, leave it out."
            )


def _suspects(cases: Cases) -> Iterator[int]:
    """The columns worth a closer look. Those of numbers are sifted by their first rows."""
    schema = cases.schema
    classes = None if schema.target is not None else schema.classes[cases.labels[:_HEAD]].tolist()
    for i, (attribute, column) in enumerate(zip(schema.attributes, cases.columns, strict=True)):
        if attribute.is_categorical or attribute.name == schema.target:
            yield i
        elif attribute.kind == "numeric":
            head = column[:_HEAD].tolist()
            if head == classes or (
                len(set(head)) == len(head) and not any(v % 1 > 0 for v in head)
            ):
                yield i


def _reason(cases: Cases, position: int) -> str | None:
    attribute, column = cases.schema.attributes[position], cases.columns[position]
    if _holds_classes(cases, attribute, column):
        return "holds the classes"
    if attribute.is_categorical and _has_few_values(len(attribute.values), column):
        return None
    name = _BETWEEN_WORDS.sub(" ", attribute.name).strip().lower()
    is_named = bool(_IDENTIFIER.search(name))
    if not is_named and _YEAR_OR_AGE.search(name):
        return None
    # A row that is counted many times is a kind of case, and its values repeat with it.
    counts = None if is_named else cases.counts
    if attribute.kind == "categorical" and (attribute.holds_text or is_named):
        return _names_rows(column, counts, is_named)
    if attribute.kind != "numeric" or counts is not None:
        return None
    if is_named:
        return "identifies the rows" if _are_distinct_integers(column[~np.isnan(column)]) else None
    # R calls its row numbers X, so only the small letter stands for a variable.
    is_measure = attribute.name in ("x", "t") or _MEASURE.search(name)
    return _NUMBERS_ROWS if not is_measure and _is_serial(column, cases.schema.named) else None


def _holds_classes(cases: Cases, attribute: Attribute, column: NDArray[Any]) -> bool:
    """Whether this is y, or has its name and was recoded or binned to make it."""
    schema, labels = cases.schema, cases.labels
    if attribute.name == schema.target:
        n_runs = 1 + np.count_nonzero(np.diff(labels[np.argsort(column)]))
        decides = pd.Series(labels).groupby(column).nunique().max() == 1
        return bool(decides and (attribute.is_categorical or n_runs == len(schema.classes)))
    # Without a name to go by, it takes many equal cells: in a truth table a few prove nothing.
    if schema.target is not None or len(schema.classes) < 2 or cases.total_weight < _MANY:
        return False
    cells = schema.classes
    if attribute.is_categorical:
        if attribute.codes.get(cells.item(labels.item(0))) != column.item(0):
            return False
        cells = np.array([attribute.codes.get(label, np.nan) for label in cells.tolist()])
    parts = slice(_HEAD), slice(None)
    return cells.dtype.kind in "biuf" and all((column[p] == cells[labels[p]]).all() for p in parts)


def _has_few_values(n_values: int, codes: NDArray[Any]) -> bool:
    """Whether the first rows already show that the categories are too few to name the rows."""
    return (
        n_values < _FEWEST_NAMED
        or int(np.count_nonzero(codes[: 8 * n_values] >= 0)) >= 2 * n_values
    )


def _names_rows(codes: NDArray[Any], counts: NDArray[Any] | None, is_named: bool) -> str | None:
    """Tickets are shared by a few rows, so among many values half the rows are enough."""
    rows = np.bincount(codes + 1, counts)[1:]
    n_values, n_rows = np.count_nonzero(rows), int(rows.sum())
    enough = max(IDENTIFIER_SHARE * n_rows, _FEWEST_NAMED if is_named else _FEWEST)
    if n_values >= enough or n_values > max(n_rows / 2, _MANY):
        return f"has {n_values:,} different values in {n_rows:,} rows"
    return None


def _is_serial(column: NDArray[Any], has_name: bool) -> bool:
    """Measurements repeat long before they fill half of their range. Serial numbers never do."""
    head, n_rows = column[:_LONG_HEAD], len(column)
    widest = n_rows if n_rows < _MANY else 2 * n_rows - 2
    if float(head.max()) - float(head.min()) > widest or not _are_distinct_integers(head):
        return False
    least, most = float(column.min()), float(column.max())
    is_dense = _FEWEST <= n_rows <= most - least + 1 <= widest
    may_be_ages = most <= _OLDEST and not (has_name and least <= 1)
    may_be_years = least >= _FIRST_YEAR and most <= _LAST_YEAR
    if not is_dense or least < 0 or may_be_ages or may_be_years:
        return False
    return _are_distinct_integers(column)


def _are_distinct_integers(numbers: NDArray[Any]) -> bool:
    are_whole = len(numbers) >= _FEWEST_NAMED and (numbers == np.floor(numbers)).all()
    return bool(are_whole and pd.Index(numbers).is_unique)
