"""How each database spells names, values and the reading of a column."""

import math
import re
import string
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Context, Decimal
from typing import Any

import numpy as np

from c45.errors import InputError, Option
from c45.export.models import has_categories, spellings
from c45.schema import Attribute
from c45.schema.attribute import SPACES
from c45.schema.values import EXACT_INTEGERS, to_category

_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_SHORT = re.compile(r"-?(\d{1,15}|[\d.]{1,8})")  # Whole, or with the digits that 32 bits can hold.
_DIGITS = Context(prec=28, traps=[])  # Whatever the caller has set for decimals.


@dataclass(frozen=True)
class Dialect:
    title: str
    max_columns: float
    as_number: str  # a column {0} as a double, NULL if unknown
    as_microseconds: str  # since 1970
    binary: str = '"C"'  # the collation that tells all letters apart
    spaces: str = r"E' \t\r\n'"
    infinity: str = "CAST('Infinity' AS DOUBLE PRECISION)"

    def read(self, column: Attribute, table: str) -> str:
        """A column in the form that conditions compare."""
        cell = f"{table}.{self.name(column.name)}"
        if column.kind == "numeric":
            return self.as_number.format(cell)
        if column.kind == "date":
            return f"CAST({self.as_microseconds.format(cell)} AS DOUBLE PRECISION)"
        if column.holds_text or column.kind == "boolean":
            return self._category(column, f"(CAST({cell} AS TEXT) COLLATE {self.binary})")
        fit_doubles = all(abs(value) < EXACT_INTEGERS for value in column.values)
        return self.as_number.format(cell) if fit_doubles else cell

    def _category(self, column: Attribute, text: str) -> str:
        """The category that some text stands for, as `Attribute.code_of` finds it, or NULL."""

        def look_up(subject: str, codes: dict[str, int]) -> str:
            arms = (
                f"WHEN {self.text(key)} THEN {self.value(column.values[code])}"
                for key, code in codes.items()
            )
            return f"CASE {subject} {' '.join(arms)} END" if codes else "NULL"

        exact = {
            value: code
            for code, value in enumerate(map(str, column.values))
            if not value.isascii() or column.loose_code(value) != code
        }
        by_lower_case = look_up(f"lower(trim({text}, {self.spaces}))", loose_spellings(column))
        return f"COALESCE({look_up(text, exact)}, {by_lower_case})" if exact else by_lower_case

    def cell(self, column: Attribute) -> str:
        """What a condition calls a column."""
        return self.name(column.name)

    def threshold(self, column: Attribute, threshold: float) -> str:
        return self.double(threshold)

    def categories(self, column: Attribute, values: tuple[Any, ...]) -> list[str]:
        """What a cell may equal if it is one of some categories."""
        return list(map(self.value, values))

    def name(self, name: str) -> str:
        if not name:
            raise InputError("SQL cannot express an empty name. Give the column or table one.")
        return _quoted(name, '"')

    def stored_name(self, name: str) -> bytes:
        """Two names are the same to the database if this is."""
        return name.encode().lower()

    def check_columns(self, names: Iterable[str]) -> None:
        seen: dict[bytes, str] = {}
        for name in names:
            if (key := self.stored_name(name)) in seen:
                raise InputError(
                    f"{self.title} cannot tell the columns {seen[key]!r} and {name!r} apart. "
                    "Rename one of them."
                )
            seen[key] = name
        if len(seen) > self.max_columns:
            raise InputError(
                f"The query needs {len(seen):,} columns, but {self.title} allows "
                f"{self.max_columns:,}. Use DuckDB, or export to Python or ONNX."
            )

    def value(self, value: Any) -> str:
        value = to_category(value)
        if isinstance(value, str):
            return self.text(value)
        return self.double(value) if isinstance(value, float) else str(value).upper()

    def text(self, text: str) -> str:
        return _quoted(text, "'")

    def double(self, number: float) -> str:
        if math.isinf(number):
            return self.infinity if number > 0 else f"-{self.infinity}"
        digits = repr(float(number)).removesuffix(".0")
        return digits if "e" in digits else f"{digits}e0"  # Without it, DuckDB reads a decimal.


class SQLite(Dialect):
    def read(self, column: Attribute, table: str) -> str:
        """Text such as $1,250 must stop the query, as it does in the other databases."""
        reading, cell = super().read(column, table), f"{table}.{self.name(column.name)}"
        if has_categories(column):
            return reading
        # A query has no way to raise an error, but the one for a bad JSON path quotes the path.
        stop = f"json_extract('0', 'c45 needs a plain number or an ISO date, not ' || {cell})"
        return f"COALESCE({reading}, CASE WHEN {cell} GLOB '*[0-9]*' THEN {stop} END)"

    def double(self, number: float) -> str:
        """SQLite's reading of digits can be one bit off, so leave it no close call."""
        if 0 < abs(number) < 1e-250:
            return f"({self.double(number * 2.0**400)} / {self.double(2.0**400)})"
        if math.isfinite(number) and _ulps_from_digits(number) > 0.2:
            return f"{number:.17e}"
        return super().double(number)


class PostgreSQL(Dialect):
    def stored_name(self, name: str) -> bytes:
        return name.encode()[:63]

    def text(self, text: str) -> str:
        """In a plain string, the meaning of a backslash depends on the server's settings."""
        plain = super().text(text)
        return "E" + plain.replace("\\", "\\\\") if "\\" in text else plain


class Standard(Dialect):
    """What all three databases take, and mean alike. It compares columns without reading them."""

    def cell(self, column: Attribute) -> str:
        """Without its table, SQLite would take the name of an absent column for text."""
        return f"t.{self.name(column.name)}"

    def categories(self, column: Attribute, values: tuple[Any, ...]) -> list[str]:
        """Libraries load the words true and false as booleans, which SQLite stores as 1 and 0."""
        words = {value.lower() for value in values if column.holds_text and column.holds_truths}
        digits = [digit for word, digit in (("true", "1"), ("false", "0")) if word in words]
        return super().categories(column, (*values, *(d for d in digits if column.code_of(d) >= 0)))

    def stored_name(self, name: str) -> bytes:
        return name.encode()[:63].lower()

    def threshold(self, column: Attribute, threshold: float) -> str:
        """SQLite compares dates as text. With every digit given, shorter forms sort rightly too."""
        if column.kind != "date":
            return self.double(threshold)
        moment = str(np.datetime64(math.floor(threshold), "us")).replace("T", " ")
        return self.text(moment + "+00:00" * column.utc)

    def double(self, number: float) -> str:
        """As people write it, wherever no database could then be one bit off."""
        if math.isinf(number):
            raise InputError(
                "Standard SQL has no infinity. Pass ", Option("dialect", "sqlite"), "."
            )
        if 0 < abs(number) < 1e-250:
            return f"({self._cast(number * 2.0**400)} / {self._cast(2.0**400)})"
        digits, error = repr(float(number)).removesuffix(".0"), _ulps_from_digits(number)
        if _SHORT.fullmatch(digits) and error < 0.499:
            return digits
        return self._cast(number) if error > 0.2 else super().double(number)

    def _cast(self, number: float) -> str:
        """Or PostgreSQL would compare a column of decimals with all these digits."""
        return f"CAST({number:.17e} AS DOUBLE PRECISION)"


def loose_spellings(column: Attribute) -> dict[str, int]:
    """The categories in lower case. Some databases can lower the case of ASCII letters only."""
    lowered = {
        key.strip(SPACES).translate(_ASCII_LOWER): code for key, code in spellings(column).items()
    }
    return {key: code for key, code in lowered.items() if column.loose_code(key) == code}


def _ulps_from_digits(number: float) -> float:
    """How far a number is from its shortest decimal. At 0.5, its neighbour is just as near."""
    error = _DIGITS.subtract(Decimal(repr(float(number))), Decimal.from_float(number))
    return abs(float(error)) / math.ulp(number)


def _quoted(text: str, quote: str) -> str:
    if "\0" in text:
        raise InputError(f"SQL cannot express the NUL character in {text!r}. Remove it and refit.")
    return quote + text.replace(quote, 2 * quote) + quote


# A column with a mark for unknown has the type of text, and a bare cast would fail on the mark.
_AS_NUMBER = (
    "CASE WHEN lower(trim(CAST({0} AS TEXT))) NOT IN ('', '?', 'nan')"
    " THEN CAST({0} AS DOUBLE PRECISION) END"
)

STANDARD = Standard("Plain SQL", 1600, "{0}", "{0}")
DIALECTS = {
    "sqlite": SQLite(
        "SQLite",
        2000,
        # A column can hold text, and a bare cast would turn '?' into 0.
        "CASE WHEN {0} = CAST({0} AS NUMERIC) THEN CAST({0} AS REAL) END",
        # strftime rounds to milliseconds, so the fraction of a second is read apart.
        "strftime('%s', substr({0}, 1, 19) || ltrim(substr({0}, 20), '.0123456789')) * 1000000"
        " + CAST(round(CAST('0' || substr({0}, 20, 7) AS REAL) * 1e6) AS INTEGER)",
        binary="BINARY",
        spaces="char(32, 9, 13, 10)",
        infinity="9e999",
    ),
    "duckdb": Dialect("DuckDB", math.inf, _AS_NUMBER, "epoch_us({0})"),
    "postgresql": PostgreSQL("PostgreSQL", 1600, _AS_NUMBER, "EXTRACT(EPOCH FROM {0}) * 1000000"),
}
