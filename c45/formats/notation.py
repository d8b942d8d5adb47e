"""How people write numbers, dates and names."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date, datetime
from decimal import Context, Decimal
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from c45.schema.values import NUMBER, UNKNOWN_MARKS

_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,'\u2019\s])\d{3}(?:\1\d{3})*(?:\.\d+)?")
# The typographic minus, and full-width signs. float() reads the digits of any script.
_TO_ASCII = str.maketrans("\u2212\uff0d\uff0b\uff0e\uff0c", "--+.,")
_SWAP_MARKS = str.maketrans(".,", ",.")
_ZERO_FRACTION = re.compile(r"(?<=\d)[.,]0+$")
_CURRENCIES = "$€£¥₹₩₽\uffe5"
# A currency before the digits, or a currency or a percent sign after them.
_UNIT = re.compile(rf"(?<![^(+\u2212-])([{_CURRENCIES}])\s*|\s?([{_CURRENCIES}%])(?![^)])")
_DRESSING = _CURRENCIES + "%()- \xa0"

_TIME = r"(?:[T ]\d\d?:\d\d.*)?"
_ISO_DATE = re.compile(r"\d{4}([-/])\d\d?\1\d\d?" + _TIME)
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
# Only ISO dates are read unasked. For the rest, an error suggests the format that fits the shape.
_DATE_SHAPES = {
    r"\d\d?/\d\d?/\d{4}": "%d/%m/%Y",
    r"\d\d?/\d\d?/\d\d": "%d/%m/%y",
    r"\d\d?\.\d\d?\.\d{4}": "%d.%m.%Y",
    r"\d\d?-\d\d?-\d{4}": "%d-%m-%Y",
    rf"\d\d? {_MONTH} \d{{4}}": "%d %b %Y",
    rf"\d\d? {_MONTH}[a-z]+ \d{{4}}": "%d %B %Y",
    rf"\d\d?-{_MONTH}-\d{{4}}": "%d-%b-%Y",
    rf"\d\d?-{_MONTH}-\d\d": "%d-%b-%y",
    rf"{_MONTH} \d\d?, \d{{4}}": "%b %d, %Y",
    rf"{_MONTH}[a-z]+ \d\d?, \d{{4}}": "%B %d, %Y",
}
_OTHER_DATE = re.compile(f"(?:{'|'.join(f'({shape})' for shape in _DATE_SHAPES)}){_TIME}", re.I)


# Joins accents to their letters, so that what looks equal is equal.
composed = partial(unicodedata.normalize, "NFC")


def cell(text: str) -> str | None:
    """A spreadsheet's cell without stray spaces, or None if it is unknown."""
    text = composed(text.strip())
    return None if text in UNKNOWN_MARKS else text


def loosely(text: str) -> str:
    """The text without what programs change in saving it: TRUE for True, 1.0 for 1."""
    text = composed(text.strip())
    return text.lower() if text.lower() in ("true", "false") else _ZERO_FRACTION.sub("", text)


def written(value: object, decimal: str | None = None) -> str:
    """A typed value, as a CSV file would hold it."""
    if isinstance(value, float):
        return str(value).removesuffix(".0").replace(".", decimal or ".")
    if isinstance(value, date):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


def number(text: str, decimal: str | None = None) -> float | None:
    """The nearest float64, or None. Commas are read only once the decimal mark is known.

    >>> number("1,250"), number("1,250", "."), number("1,250", ",")
    (None, 1250.0, 1.25)
    """
    if not text.isascii():
        text = text.translate(_TO_ASCII)
    if decimal == ",":
        text = text.translate(_SWAP_MARKS)
    if NUMBER.fullmatch(text):
        return float(text)
    if (grouped := _GROUPED.fullmatch(text)) and (decimal or grouped[1] != ","):
        return float(text.replace(grouped[1], ""))
    return None


def unit(text: str) -> str:
    """The currency or percent sign that stands at a number, if any."""
    return found[1] or found[2] if (found := _UNIT.search(text)) else ""


def amount(text: str, decimal: str | None = None) -> float | None:
    """A number as a spreadsheet shows it, read as the spreadsheet holds it.

    >>> amount("$1,250.50", "."), amount("(3 €)"), amount("7%")
    (1250.5, -3.0, 0.07)
    """
    if (value := number(text, decimal)) is not None:
        return value
    bare = _UNIT.sub("", text, 1)
    if bare.startswith("(") and bare.endswith(")"):  # An accountant's minus.
        bare = "-" + bare[1:-1]
    value = number(bare, decimal)
    if value is not None and unit(text) == "%":
        return float(Decimal(repr(value)).scaleb(-2, Context()))  # value / 100 would round twice.
    return value


def decimal_marks(text: str) -> str:
    """The decimal marks with which the text is a number: none, one or both."""
    return "".join(mark for mark in ".," if amount(text, mark) is not None)


def likely_decimal(cells: Iterable[str]) -> str | None:
    """The mark that more of the cells need, or None if they do not tell."""
    marked = {text for text in cells if "." in text or "," in text}
    if not any("," in text for text in marked):
        return "." if any(decimal_marks(text) == "." for text in marked) else None
    needs = list(map(decimal_marks, marked))
    lead = needs.count(".") - needs.count(",")
    return None if lead == 0 else "." if lead > 0 else ","


def looks_numeric(text: str) -> bool:
    """Whether a person would call this a number, even as `$5`, `12%` or `(3,5)`."""
    bare = text.strip(_DRESSING)
    if bare[:1].isalpha() or not bare.removesuffix(".")[-1:].isdigit():
        return False
    return bool(NUMBER.fullmatch(bare) or decimal_marks(bare))


def looks_like_date(text: str, date_format: str | None = None) -> bool:
    """Whether the text has the given format, or the shape of a common one."""
    if _ISO_DATE.fullmatch(text) or _OTHER_DATE.fullmatch(text):
        return True
    try:
        return bool(date_format and datetime.strptime(text, date_format))
    except (ValueError, re.error):
        return False


def likely_date_format(text: str) -> str | None:
    """A format for a date that is not in ISO order: day first, unless that cannot be."""
    if not (shape := _OTHER_DATE.fullmatch(text)):
        return None
    day = list(_DATE_SHAPES.values())[(shape.lastindex or 1) - 1]
    if re.match(r"\d+\D(1[3-9]|[23]\d)\D", text):
        day = day.replace("%d", "%_").replace("%m", "%d").replace("%_", "%m")
    return day + ["", " %H:%M", " %H:%M:%S"][min(text.count(":"), 2)]


def dates(texts: list[str], date_format: str | None) -> NDArray[Any]:
    """Dates in the given format or in ISO order, and NaT for the rest. Zones become UTC."""

    def parse(cells: list[str], form: str) -> NDArray[Any]:
        parsed = pd.to_datetime(cells, format=form, errors="coerce", utc=True)
        return parsed.tz_localize(None).to_numpy("datetime64[us]")

    iso = parse([text if _ISO_DATE.fullmatch(text) else "" for text in texts], "ISO8601")
    if date_format is None:
        return iso
    given = parse(texts, date_format)
    return np.where(np.isnat(given), iso, given)
