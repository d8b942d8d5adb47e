"""Single values: their family, and their reading as a number, a date or a category."""

import datetime
import math
import re
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

UNKNOWN_MARKS = ("", "?")
EXACT_INTEGERS = 2**53  # From here on, float64 cannot hold every integer.
IDENTIFIER_SHARE = 0.9  # A column with so many distinct values to a row probably names the rows.
PADDED = re.compile(r"\s*0\d+(?:[.,]\d+)?\s*")  # A code such as 02134 or 038.9, and no number.
NUMBER = re.compile(
    r"[+-]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d{1,3})?|(?a:inf(?:inity)?|nan))", re.I
)


def family(value: Any) -> str:
    """What sort of thing a value is, in the words of a message."""
    if isinstance(value, str | bytes):
        return "text"
    if isinstance(value, bool):
        return "booleans"
    if isinstance(value, Real | Decimal):
        return "numbers"
    if isinstance(value, datetime.date | np.datetime64):
        return "dates"
    if isinstance(value, datetime.time | datetime.timedelta):
        return "times"
    return f"{type(value).__name__} objects"


def to_number(value: Any) -> Real | Decimal | None:
    """The exact number that a value is or spells, if any."""
    if isinstance(value, str | bytes):
        text = to_category(value).strip()
        return Decimal(text) if NUMBER.fullmatch(text) else None
    return value if isinstance(value, Real | Decimal) else None


def written(value: Any) -> str:
    """A value as a CSV file would hold it."""
    return str(to_category(value))


def to_category(value: Any) -> Any:
    """A value as a plain str, bool, int or float, which any file or program can hold."""
    if type(value) in (str, bool, int):
        return value
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, Real | Decimal):
        # Libraries turn integers into floats as soon as one is unknown.
        return math.trunc(value) if float(value).is_integer() else float(value)
    if family(value) == "dates":
        return str(pd.Timestamp(value)).removesuffix(" 00:00:00")
    return str(value)
