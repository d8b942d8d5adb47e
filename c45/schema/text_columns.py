"""Whether a column of text holds numbers, dates or categories. Files and tables both ask here."""

import math
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from c45.errors import InputError, Option, shown
from c45.schema import notation
from c45.schema.arrays import Coded
from c45.schema.notation import MARKS_AMONG_NUMBERS
from c45.schema.values import EXACT_INTEGERS, NUMBER, PADDED

UNSETTLED = "unsettled"  # As the decimal mark: a column's own cells are not enough to settle it.

_SAMPLE = 200  # So many distinct cells show what a column holds.
_FEW_LEVELS, _NUMBERS_PER_WORD, _ENOUGH_CODES = 20, 4, 3
_MOST_MARKS = 8  # More stray words than this cannot all mean unknown.
_DIGIT, _LETTERED = re.compile(r"\d"), re.compile(r"[^\W\d].*\d|(?<=\d)[^\W\d]$")
_SAYING_NOTHING = MARKS_AMONG_NUMBERS | {"Inf", "-Inf", "inf", "-inf"}  # about a column's kind
_THREE_PAIRS = re.compile(r"(\d\d)([-/.])\d\d\2(\d\d)")
_LONG_INTEGER = re.compile(r"[+-]?\d{16,100}")


class Reading(NamedTuple):
    """What a column of text turned out to hold."""

    kind: str
    values: NDArray[Any] | None = None  # The number or date of each distinct text, then a gap.
    notation: str | None = None  # As in `Attribute`.
    remark: str = ""  # What was decided, if a user might not expect it.


class Doubt(Exception):
    """A cell that cannot be read with certainty. The advice names options for reading a file."""

    def __init__(self, text: str, finding: str, *advice: str | Option) -> None:
        self.text, self.finding, self.advice = text, f"{shown(text)} {finding}.", advice


class StrayWords(Doubt):
    """Cells that are not what the rest of their column is."""

    def __init__(self, texts: list[str], expected: str, notation: Option | None = None) -> None:
        advice: list[str | Option] = [" Correct it"]
        if notation:
            advice += [", or if the whole column is written so, pass ", notation]
        elif len(texts) <= _MOST_MARKS and not any(map(_DIGIT.search, texts)):
            advice += [", or if it means unknown, pass ", Option("missing", texts)]
        elif len(texts) > 1:
            advice += [f", and {len(texts) - 1:,} more like it"]
        super().__init__(texts[0], f"is {expected}", *advice, ".")
        self.texts = texts


def read_text(
    column: Coded, kind: str | None, decimal: str | None = None, date_format: str | None = None
) -> Reading:
    """Read a column as "numeric" or "date", or without a `kind` as what most of its texts are."""
    sample = column.values[:: len(column.values) // _SAMPLE + 1]
    if kind is None and not _DIGIT.search("".join(sample)):
        return Reading("categorical")
    sample = [text for text in sample if text not in _SAYING_NOTHING]

    def prevails(fits: Callable[[Any], Any], cells: Any = sample) -> bool:
        return kind is None and 2 * sum(map(bool, map(fits, cells))) >= len(cells) > 0

    if kind == "numeric" or prevails(notation.looks_numeric):
        try:
            return _read_numbers(column, decimal, may_be_codes=kind is None)
        except Doubt:
            if kind or not prevails(lambda text: ":" in text):
                raise
            return Reading("categorical", remark="holds times in several forms, kept as text")
    in_format = (
        kind is None and date_format and prevails(bool, ~np.isnat(_in_format(sample, date_format)))
    )
    if kind == "date" or in_format or prevails(notation.looks_like_date):
        return _read_dates(column.values, date_format)
    return Reading("categorical")


def _read_numbers(column: Coded, decimal: str | None, may_be_codes: bool) -> Reading:
    texts = column.values
    doubtful = list(filter(notation.EITHER_WAY.fullmatch, texts))
    own = notation.likely_decimal(texts)
    mark = decimal or own if doubtful else own or decimal

    def read(mark: str | None) -> list[float | None]:
        mark = "," if mark == "," else "."
        return [math.nan if t in MARKS_AMONG_NUMBERS else notation.amount(t, mark) for t in texts]

    numbers = read(mark)
    if may_be_codes and (code := _example_of_codes(column, numbers)):
        return Reading("categorical", remark=f"holds codes such as {shown(code)}")
    if mark in (None, UNSETTLED) and (text := next((t for t in doubtful if mark or "," in t), "")):
        raise Doubt(
            text,
            "may have decimals or thousands",
            *(" Pass ", Option("decimal", "."), " if the file writes decimals with a point, or "),
            *(Option("decimal", ","), " if with a comma."),
        )
    if strays := [text for text, number in zip(texts, numbers, strict=True) if number is None]:
        other = Option("decimal", own) if own != mark and None not in read(own) else None
        raise StrayWords(strays, "not a plain number", other)
    units = _one_unit([text for text, n in zip(texts, numbers, strict=True) if n and n == n])
    remark = "holds times, which are read as hours" if ":" in units else ""
    is_plain = all(NUMBER.fullmatch(text) or text in MARKS_AMONG_NUMBERS for text in texts)
    settled = mark if mark == "," else None if is_plain else "." if mark == "." else ""
    return Reading("numeric", np.array([*numbers, np.nan]), settled, remark)


def _example_of_codes(column: Coded, numbers: list[float | None]) -> str | None:
    """A cell that shows these numbers to be names of categories, and not measurements."""
    texts = column.values
    if padded := next(filter(PADDED.fullmatch, texts), None):
        return str(padded)
    seen: dict[float | None, int] = {}
    for text, number in zip(texts, numbers, strict=True):
        is_long = abs(number or 0) >= EXACT_INTEGERS and _LONG_INTEGER.fullmatch(text)
        if is_long and seen.setdefault(number, int(text)) != int(text):
            return str(text)  # As floats, two of them would be the same.
    is_word = [
        n is None and not notation.looks_numeric(t) for t, n in zip(texts, numbers, strict=True)
    ]
    words = [text for text, word in zip(texts, is_word, strict=True) if word]
    if not words:
        return None
    known = {number for number in numbers if number is not None and not math.isnan(number)}
    are_whole = all(number.is_integer() for number in known)
    is_code = _LETTERED.search if are_whole else _LETTERED.match  # 207a or V27, but not 1.5kg.
    if sum(map(bool, map(is_code, words))) >= _ENOUGH_CODES:
        return str(next(filter(is_code, words)))
    is_alone = np.append(is_word, False)[column.codes].sum() == 1
    are_few = len(known) <= _NUMBERS_PER_WORD * len(words)
    repeat = len(known) <= min(_FEW_LEVELS, len(column) / 3)
    if not all(map(_DIGIT.search, words)):  # Such as 2, 4 and "more". A word may mean unknown.
        return words[0] if are_whole and are_few and repeat and not is_alone else None
    if is_alone and not (are_whole and len(column) <= _FEW_LEVELS):  # It is likelier a slip.
        return None
    if not (are_whole or all(map(is_code, words))):  # "<0.5" is a measurement too.
        return None
    return words[0] if are_few or (are_whole and repeat) else None  # Such as 1, 2 and "3+".


def _one_unit(texts: list[str]) -> str:
    """A bare number may stand among dollars, but 5 among percentages may be 5% or 500%."""
    units = {notation.unit(text): text for text in texts}
    if not any(unit == "%" or ":" in unit for unit in units):
        units.pop("", None)
    if len(units) > 1:
        other, *_, last = sorted(units, key=bool)
        finding = f"stands among numbers with {other or 'no unit'}"
        raise Doubt(units[last], finding, " Write the whole column in one unit.")
    return next(iter(units), "")


def _read_dates(texts: list[str], date_format: str | None) -> Reading:
    """The given format also settles the order of day and month for dates in other spellings."""
    values = _in_format([*texts, ""], date_format or "")
    left = [i for i in np.flatnonzero(np.isnat(values[:-1])) if texts[i] not in MARKS_AMONG_NUMBERS]
    texts = [texts[i] for i in left]
    order = re.search("%d.*%m|%m.*%d", re.sub("^%Y.*", "", date_format or ""))
    day_first = not order or order[0].startswith("%d")
    found, form = notation.dates(texts, day_first)
    other, other_form = notation.dates(texts, not day_first) if form else (found, None)
    unread, other_unread = np.isnat(found), np.isnat(other)
    if form and not order:
        if (unread == other_unread).all() and (differ := found.view(int) != other.view(int)).any():
            raise _which_order(texts[differ.argmax()], "month", form, other_form)
        if other_unread.sum() < unread.sum():
            found, form, unread = other, other_form, other_unread
        if year_first := _year_first(texts):
            raise _which_order(texts[0], "year", form, year_first)
    if unread.any():
        fits_other = other_form and not other_unread.any()
        raise StrayWords(
            [texts[i] for i in np.flatnonzero(unread)],
            f"not a date like {form or date_format or '2024-01-31'}",
            Option("date_format", other_form) if fits_other else None,
        )
    values[left] = found
    remark = f"holds dates written {form}" if form else ""
    is_plain = not date_format and all(map(notation.ISO_DATE.fullmatch, texts))
    return Reading("date", values, None if is_plain else form or date_format or "", remark)


def _which_order(text: str, part: str, form: str | None, other_form: str | None) -> Doubt:
    return Doubt(
        text,
        f"may have the day or the {part} first",
        *(" Pass ", Option("date_format", form), " for the day, or "),
        *(Option("date_format", other_form), f" for the {part}."),
    )


def _year_first(texts: list[str]) -> str | None:
    """The format of dates such as 24-01-31, if their first part varies less than days would."""
    parts = [date.groups() for date in map(_THREE_PAIRS.fullmatch, texts) if date]
    if len(parts) < len(texts) or len({p[0] for p in parts}) >= len({p[2] for p in parts}):
        return None
    form = parts[0][1].join(["%y", "%m", "%d"])
    return None if np.isnat(notation.dates_as(texts, form)).any() else form


def _in_format(texts: list[str], date_format: str) -> NDArray[Any]:
    if not date_format:
        return np.full(len(texts), np.datetime64("NaT", "us"))
    try:
        return notation.dates_as(texts, date_format)
    except (ValueError, re.error):
        raise InputError(
            Option("date_format", date_format), " is no date format. Write it as %d/%m/%Y is."
        ) from None
