"""The fast way from text to cells, for text with one full row on each line. pandas splits it."""

import csv
import io
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from c45.formats.cells import words
from c45.formats.notation import EXACT_INTEGERS
from c45.formats.source import Cells, Words

# Before 3.1, pandas rounds correctly only when asked, and then holds the GIL for each number.
_IS_OLD = tuple(int(part) for part in pd.__version__.split(".")[:2]) < (3, 1)
_EXACT = {"float_precision": "round_trip"} if _IS_OLD else {}
MAX_THREADS = 1 if _IS_OLD else 4
# Short text is read as bytes of a fixed width, which needs no Python object for each cell.
_WIDEST_BYTES = 0 if _IS_OLD else 32


@dataclass(frozen=True)
class PlainSplitter:
    """pandas pads short rows, skips empty ones and cuts long text, so its result is checked."""

    examples: Sequence[Sequence[str]]  # Some cells of each column, if any are known.
    numeric: Collection[int]
    unknown: Sequence[str]
    separator: str = ","
    decimal: str = "."
    quoted: bool = False

    def split(self, text: str, n_rows: int) -> list[Cells] | None:
        """The columns, with text not yet decoded, or None if the rows need a closer look."""
        if self.decimal == self.separator or not self.separator.isascii():
            return None
        width, dtypes = len(self.examples), self._text_dtypes
        columns = self._read(text, dtypes)
        if len(columns) != width or len(columns[0]) != n_rows or not n_rows:
            return None
        if any(_is_huge(columns[i]) for i in self.numeric):
            return None
        if cut := [i for i in dtypes if _may_be_cut(columns[i])]:
            columns = self._read(text, dtypes | dict.fromkeys(cut, np.dtype(object)))
        cells = [_words(column) if i in dtypes else column for i, column in enumerate(columns)]
        if _gaps(cells[-1]).any():  # Short rows and empty ones end in a gap.
            can_count = '"' not in text and self.separator != " "
            are_full = can_count and text.count(self.separator) == n_rows * (width - 1)
            if not are_full or np.logical_and.reduce([_gaps(column) for column in cells]).any():
                return None
        return cells

    @cached_property
    def _text_dtypes(self) -> dict[int, np.dtype[Any]]:
        return {i: _text_dtype(e) for i, e in enumerate(self.examples) if i not in self.numeric}

    def _read(self, text: str, dtypes: dict[int, np.dtype[Any]]) -> list[NDArray[Any]]:
        settings: dict[str, Any] = {
            "sep": self.separator,
            "decimal": self.decimal,
            "quoting": csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            "skipinitialspace": '"' in text or f"{self.separator} " in text[: 2**12],
            "dtype": dict.fromkeys(self.numeric, np.dtype(np.float64)) | dtypes,
            "na_values": {i: list(self.unknown) for i in self.numeric},
            "keep_default_na": False,
            "low_memory": False,
            **_EXACT,
        }
        # A first row of zeros sets the width, and keeps pandas from reading True as 1.
        zeros = self.separator.join("0" * len(self.examples))
        try:
            data = io.BytesIO(f"{zeros}\n{text}".encode())
            frame = pd.read_csv(data, header=None, **settings)
        except (ValueError, OverflowError):
            return []
        return [column.to_numpy()[1:] for _, column in frame.items()]


def _text_dtype(examples: Sequence[str]) -> np.dtype[Any]:
    longest = max((len(text.encode()) for text in examples), default=_WIDEST_BYTES)
    size = (longest + 3) // 8 * 8 + 8  # With room for two quotes and a space.
    return np.dtype(f"S{size}" if size <= _WIDEST_BYTES else object)


def _may_be_cut(column: NDArray[Any]) -> bool:
    return column.dtype.kind == "S" and bool(column[:, None].view(np.uint8)[:, -1].any())


def _words(column: NDArray[Any]) -> Words:
    if column.dtype.kind != "S":
        return words(column)
    first, *rest = column[:, None].view(np.uint64).T  # Eight bytes at a time, as integers.
    codes, distinct = pd.factorize(first)
    for part in filter(np.any, rest):
        codes, distinct = pd.factorize(pd.factorize(part)[0] * len(distinct) + codes)
    rows = np.empty(len(distinct), np.intp)
    rows[codes] = np.arange(len(codes))
    return Words(codes.astype(np.int32), [cell.decode() for cell in column[rows].tolist()])


def _is_huge(values: NDArray[Any]) -> bool:
    """Whether integers may have been rounded to one value, which only their text can tell."""
    return bool(max(np.fmax.reduce(values), -np.fmin.reduce(values)) >= EXACT_INTEGERS)


def _gaps(cells: Cells) -> NDArray[Any]:
    if isinstance(cells, Words):
        return cells.spread([not text.strip() for text in cells.distinct], True)
    return np.asarray(np.isnan(cells))
