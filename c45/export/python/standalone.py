"""A classifier exported by c45. It needs only Python 3.11 or later.

`predict(row)` gives a class and `predict_proba(row)` each class's probability. A row is a dict
by column name, or a sequence in the order of COLUMNS. None, NaN, "" and "?" are unknown values.
"""

from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, timedelta
from math import inf, isnan
from typing import Any, NamedTuple


def number(value: Any) -> float | None:
    return None if isnan(float(value)) else float(value)


def microseconds(value: Any) -> float:
    """Since 1970. A date with no time zone is taken as UTC."""
    moment = datetime.fromisoformat(str(value))
    epoch = datetime(1970, 1, 1, tzinfo=moment.tzinfo and UTC)
    return float((moment - epoch) // timedelta(microseconds=1))


class Category(NamedTuple):
    """Reads a cell as one of a column's categories."""

    values: set[Any]
    spellings: dict[str, Any]  # in lower case and without outer spaces

    def __call__(self, value: Any) -> Any:
        if isinstance(value, date):
            value = str(value).removesuffix(" 00:00:00")
        elif isinstance(value, bytes):
            value = value.decode(errors="backslashreplace")
        elif not isinstance(value, str) and value not in (inf, -inf) and value != int(value):
            value = float(value)
        if value in self.values:
            return value
        if (spelling := str(value).strip(" \t\r\n").lower()) in self.spellings and (
            isinstance(value, str) or "true" in self.spellings or "false" in self.spellings
        ):
            return self.spellings[spelling]
        holds_text = isinstance(next(iter(self.values)), str)
        if isinstance(value, str) != holds_text:
            raise TypeError(f"the categories are {'text' if holds_text else 'not text'}")
        return None


def read(row: Mapping[str, Any] | Sequence[Any], columns: dict[str, Any]) -> dict[str, Any]:
    """The row's known values by column, in the form that the tests compare."""
    cells: Any = row if hasattr(row, "keys") else dict(zip(columns, row, strict=True))
    known = {}
    for name, convert in columns.items():
        value = cells[name] if convert else None  # A column that was left out may be absent.
        if isinstance(value, str):
            unknown = value.strip() in ("", "?") and value not in getattr(convert, "values", ())
        else:
            unknown = str(value) in ("None", "nan", "NaN", "NaT", "<NA>")
        if not unknown:
            try:
                known[name] = convert(value)
            except (TypeError, ValueError) as error:
                raise ValueError(f"Column {name!r} has {value!r}: {error}.") from None
    return known


class Categories(NamedTuple):
    column: str
    child_of: dict[Any, int]
    shares: dict[int, float]  # by child, for a value that is unknown or unseen

    def divide(self, value: Any) -> dict[int, float]:
        return {self.child_of[value]: 1.0} if value in self.child_of else self.shares


class Threshold(NamedTuple):
    column: str
    threshold: float
    shares: dict[int, float]  # of the lower and the upper child, for an unknown value
    soft: tuple[float, float] | None = None  # a value in this range takes both
    aliases: tuple[float, float] | None = None  # the threshold at another width of float

    def divide(self, value: float | None) -> dict[int, float]:
        if value is None:
            return self.shares
        if self.aliases and self.aliases[0] <= value <= self.aliases[1]:
            value = self.threshold
        low, high = self.soft or (self.threshold, self.threshold)
        if value <= self.threshold:
            first = 1 - (value - low) / (self.threshold - low) / 2 if value > low else 1.0
        else:
            first = (high - value) / (high - self.threshold) / 2 if value < high else 0.0
        return dict(zip(self.shares, (first, 1 - first), strict=True))


def blend(tree: dict[int, Any], values: dict[str, Any], classes: list[Any]) -> dict[Any, float]:
    """Mix the class probabilities of the leaves that a row reaches."""
    probabilities = dict.fromkeys(classes, 0.0)
    pending = [(tree[0], 1.0)]
    while pending:
        node, share = pending.pop()
        if isinstance(node, dict):
            for label, chance in node.items():
                probabilities[label] += share * chance
        else:
            parts = node.divide(values.get(node.column))
            pending += [(tree[child], share * part) for child, part in parts.items() if part]
    return {label: min(chance, 1.0) for label, chance in probabilities.items()}


class Rule(NamedTuple):
    conditions: list[tuple[str, str, Any, bool]]  # The last says whether unknown meets it.
    label: Any
    probabilities: dict[Any, float]


def first_met(rules: list[Rule], values: dict[str, Any]) -> Rule:
    """The last rule has no conditions."""

    def holds(column: str, op: str, operand: Any, or_unknown: bool) -> Any:
        if (value := values.get(column)) is None:
            return or_unknown
        if op == "is":
            return operand == "known"
        if op == "in":
            return value in operand
        threshold, least_alias, greatest_alias = operand
        return (value <= threshold or least_alias <= value <= greatest_alias) == (op == "<=")

    return next(rule for rule in rules if all(holds(*c) for c in rule.conditions))
