"""How people and programs write numbers, times, dates and unknown values."""

import re
import unicodedata
import warnings
from collections.abc import Iterable
from decimal import Context, Decimal
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.tseries.api import guess_datetime_format

from c45.schema.values import NUMBER, UNKNOWN_MARKS

# What R, pandas, spreadsheets and databases write for an unknown value.
PROGRAM_MARKS = (
    *("NA", "<NA>", "NaN", "nan", "-nan", "NaT", "N/A", "n/a", "NULL", "null", "(null)", "\\N"),
    *("#N/A", "#NA", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!"),
)
# Among words, Python's "None" or SAS's "." may well be a category. Among numbers it cannot be.
MARKS_AMONG_NUMBERS = frozenset([*UNKNOWN_MARKS, *PROGRAM_MARKS, "None", ".", "na", "Null", "NAN"])

_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,'\u2019\s])\d{3}(?:\1\d{3})*(?:\.\d+)?")
# Its one mark may stand for decimals or for thousands.
EITHER_WAY = re.compile(r"[^\d.,]*[1-9]\d{0,2}[.,]\d{3}[^\d.,]*")
# The typographic minus, and full-width signs. float() reads the digits of any script.
_TO_ASCII = str.maketrans("\u2212\uff0d\uff0b\uff0e\uff0c", "--+.,")
_SWAP_MARKS = str.maketrans(".,", ",.")
_CURRENCIES = "$€£¥₹₩₽\uffe5"
# A currency before the digits, or a currency or a percent sign after them.
_UNIT = re.compile(rf"(?<![^(+\u2212-])([{_CURRENCIES}])\s*|\s?([{_CURRENCIES}%])(?![^)])")
_DRESSING = _CURRENCIES + "%()- \xa0"
_CLOCK = re.compile(
    r"(?:(-?\d{1,9}) days?,? \+?)?(\d{1,9}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?\s?([ap]m)?", re.I
)

ISO_DATE = re.compile(r"\d{4}([-/])\d\d?\1\d\d?(?:[T ]\d\d?:\d\d.*)?")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_DATE = re.compile(
    rf"""(?:[a-z]{{3,9}},?\ )?(?:
        \d{{4}}([-/.年])\d\d?(?:\1|月)\d\d?日?
        | \d\d?([-/])\d\d?\2(?:\d\d){{1,2}} | \d\d?\.\d\d?\.\d{{4}} | \d\d\.\d\d\.\d\d
        | \d\d?([- /]?){_MONTH}\3(?:\d\d){{1,2}} | {_MONTH}\ \d\d?,?\ \d{{4}}
    )(?:(?:T|,?\ +)\d\d?:\d\d.*)?""",
    re.I | re.X,
)
_SHORT_YEAR = re.compile(r"^(\d\d?([-/. ]?)(?:\d\d?|[A-Za-z]+)\2)(?<!\d)(\d\d)(?=$|[ ,T])")
_TWELVE_HOURS = re.compile(r"\d\d?(:[\d:.]+\s?)[ap]m", re.I)
ZONE = re.compile(r":\d\d(?:\.\d+)? ?(?:Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)$")
_MOST_SPELLINGS = 6  # In one column: with and without a time, with and without seconds, and so on.

# Joins accents to their letters, so that what looks equal is equal.
composed = partial(unicodedata.normalize, "NFC")


def number(text: str, decimal: str = ".") -> float | None:
    """The nearest float64, or None. The mark that is not `decimal` may group thousands.

    >>> number("1,250"), number("1,250", ","), number("1,25")
    (1250.0, 1.25, None)
    """
    if not text.isascii():
        text = text.translate(_TO_ASCII)
    if decimal == ",":
        text = text.translate(_SWAP_MARKS)
    if NUMBER.fullmatch(text):
        return float(text)
    grouped = _GROUPED.fullmatch(text)
    return float(text.replace(grouped[1], "")) if grouped else None


def amount(text: str, decimal: str = ".") -> float | None:
    """A number as a spreadsheet shows it. A time of day or a duration is a number of hours.

    >>> amount("$1,250.50"), amount("(3 €)"), amount("7%"), amount("1:30 PM")
    (1250.5, -3.0, 0.07, 13.5)
    """
    if (value := number(text, decimal)) is not None:
        return value
    if clock := _CLOCK.fullmatch(text):
        days, hours, minutes, seconds = (float(part or 0) for part in clock.groups()[:4])
        if clock[5]:
            hours = hours % 12 + 12 * (clock[5].lower() == "pm")
        return (((days * 24 + hours) * 60 + minutes) * 60 + seconds) / 3600
    bare = _UNIT.sub("", text, 1)
    if bare == "-" and unit(text):  # An accountant's zero.
        return 0.0
    if bare.startswith("(") and bare.endswith(")"):  # An accountant's minus.
        bare = "-" + bare[1:-1]
    value = number(bare, decimal)
    if value is not None and unit(text) == "%":
        return float(Decimal(repr(value)).scaleb(-2, Context()))  # value / 100 would round twice.
    return value


def unit(text: str) -> str:
    """A number's currency or percent sign, or the form of a time. 59:30 may be minutes."""
    if ":" in text:
        return "h:mm" + ":ss" * (text.count(":") - 1)
    return found[1] or found[2] if (found := _UNIT.search(text)) else ""


def likely_decimal(cells: Iterable[str]) -> str | None:
    """The mark that more of the cells need, or None if they do not tell."""
    marked = {text for text in cells if "." in text or "," in text}
    if not any("," in text for text in marked):  # This is far quicker.
        return "." if any(amount(text, ",") is None and amount(text) for text in marked) else None
    lead = sum((amount(text, ",") is None) - (amount(text, ".") is None) for text in marked)
    return None if lead == 0 else "." if lead > 0 else ","


def looks_numeric(text: str) -> bool:
    """Whether a person would call this a number, even as `$5`, `12%`, `(3,5)` or `10:30`."""
    bare = text.strip(_DRESSING)
    if bare[:1].isalpha() or not bare.removesuffix(".")[-1:].isdigit():
        return bool(_CLOCK.fullmatch(text))
    return amount(bare, ".") is not None or amount(bare, ",") is not None


def looks_like_date(text: str) -> bool:
    return bool(_DATE.fullmatch(text))


def dates_as(texts: Any, date_format: str) -> NDArray[Any]:
    """The dates that are written in one format, and NaT for the rest. Zones become UTC."""
    parsed = pd.to_datetime(pd.Index(texts), format=date_format, errors="coerce", utc=True)
    return np.array(parsed.tz_localize(None), "datetime64[us]")


def dates(texts: list[str], day_first: bool) -> tuple[NDArray[Any], str | None]:
    """Dates in any usual spelling, and the format if the order of day and month mattered."""
    found = dates_as([text if ISO_DATE.fullmatch(text) else "" for text in texts], "ISO8601")
    left = {i: _spelt_out(texts[i]) for i in np.flatnonzero(np.isnat(found)).tolist()}
    left, ordered_format = {i: text for i, text in left.items() if _DATE.fullmatch(text)}, None
    for _ in range(_MOST_SPELLINGS):
        if not left:
            break
        first = next(iter(left))
        if form := _guess_format(left[first]):
            if "%m" in form and not form.startswith("%Y"):
                parts = iter(["%d", "%m"] if day_first else ["%m", "%d"])
                form = re.sub("%[dm]", lambda _: next(parts), form)  # noqa: B023
                ordered_format = ordered_format or form
            found[list(left)] = dates_as(list(left.values()), form)
        unread = np.isnat(found).tolist()
        left = {i: text for i, text in left.items() if unread[i] and i != first}
    return found, ordered_format


def _spelt_out(text: str) -> str:
    """With a year of four digits, from 1950 to 2049, and with no Chinese characters."""
    text = _SHORT_YEAR.sub(lambda date: f"{date[1]}{19 + (date[3] < '50')}{date[3]}", text)
    return text if text.isascii() else text.translate(str.maketrans("年月", "--", "日"))


def _guess_format(text: str) -> str | None:
    """pandas knows the names of months only in title case, and no hour of the afternoon."""
    text = re.sub(f"(?i){_MONTH}", lambda month: month[0].title(), text)
    with warnings.catch_warnings(action="ignore"):  # It warns of a day that comes first.
        try:
            return guess_datetime_format(_TWELVE_HOURS.sub(r"11\1AM", text))
        except (ValueError, OverflowError):
            return None
