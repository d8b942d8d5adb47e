"""The fast way from text to cells, for text with one full row on each line."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from c45.formats import _scan
from c45.formats.source import Cells, Words
from c45.schema.values import EXACT_INTEGERS, NUMBER, PADDED

PLAIN_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?", re.ASCII)
_QUOTED = re.compile(r'"((?:[^"]|"")*+)" *')


@dataclass(frozen=True)
class PlainSplitter:
    """Splits a table of `width` columns, and reads the numbers and dates that need no thought."""

    width: int
    numeric: Sequence[int]
    unknown: Collection[str]
    separator: str = ","
    decimal: str = "."
    quoted: bool = False
    dates: Sequence[int] = ()

    def split(self, text: bytes, n_rows: int) -> list[Cells] | None:
        """The columns, with text not yet decoded, or None if the rows need a closer look."""
        if not self.separator.isascii():
            return None
        has_quotes = self.quoted and b'"' in text
        ends = _scan.cut(text, ord(self.separator), has_quotes, n_rows, self.width)
        if ends is None:
            return None
        before, after = (offsets.reshape(n_rows, -1).T for offsets in (ends[:-1], ends[1:]))

        def words(i: int, rows: slice | NDArray[Any] = slice(None)) -> Words:
            found = Words(*_scan.words(text, before[i, rows], after[i, rows]))
            return found.rewritten(_unquoted) if has_quotes else found

        positions = np.array(self.numeric, np.int64)
        numbers = _scan.numbers(text, ends, positions, self.width, ord(self.decimal))
        columns: dict[int, Cells] = dict(zip(self.numeric, numbers, strict=True))
        for i in self.dates:
            if (dates := _dates(text, before[i] + 1, after[i])) is not None:
                columns[i] = dates
        unread = np.isinf(numbers)
        try:
            for k in np.flatnonzero(unread.any(axis=1)).tolist():
                rows = np.flatnonzero(unread[k])
                rest = words(self.numeric[k], rows)
                if None in (values := list(map(self._number, rest.values))):
                    del columns[self.numeric[k]]
                else:
                    numbers[k, rows] = rest.spread(values)
            return [columns[i] if i in columns else words(i) for i in range(self.width)]
        except _StrayQuoteError:
            return None

    def _number(self, text: str) -> float | None:
        """None for a cell whose spelling matters, such as a code or a very long integer."""
        if (text := text.strip()) in self.unknown:
            return math.nan
        if PADDED.fullmatch(text):
            return None
        if self.decimal == ",":  # A point then groups thousands, and must not match.
            text = text.replace(".", " ").replace(",", ".")
        if not NUMBER.fullmatch(text) or (
            abs(float(text)) >= EXACT_INTEGERS and text.lstrip("+-").isdigit()
        ):
            return None
        return float(text)


def _dates(text: bytes, starts: NDArray[Any], stops: NDArray[Any]) -> NDArray[Any] | None:
    """The cells as dates, if all are valid and written exactly alike."""
    first = text[starts[0] : stops[0]]
    if not PLAIN_DATE.fullmatch(first.decode()) or (stops - starts != len(first)).any():
        return None
    cells = sliding_window_view(np.frombuffer(text, np.uint8), len(first))[starts]
    shapes = cells * (cells - ord("0") > 9)  # What is left without the digits.
    if (shapes != shapes[0]).any():
        return None
    try:  # `astype` is faster, but crashes NumPy on an invalid date in a long array.
        return np.array(cells.view(f"S{len(first)}").ravel().tolist(), "datetime64[us]")
    except ValueError:
        return None


class _StrayQuoteError(Exception):
    """A quote does not enclose its cell, so the cells may have been cut in the wrong places."""


def _unquoted(text: str) -> str:
    if '"' not in text:
        return text
    if not (inside := _QUOTED.fullmatch(text)):
        raise _StrayQuoteError
    return inside[1].replace('""', '"')
