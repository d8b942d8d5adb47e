"""Two ways from lines to columns of cells: pandas for plain text, and row by row for the rest."""

import csv
import io
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from c45.formats.notation import EXACT_INTEGERS
from c45.formats.source import Block, Cells, Words

BLOCK_CELLS, BLOCK_ROWS = 2**20, 2**10

# Older pandas rounds correctly only when asked.
_PANDAS = tuple(int(part) for part in pd.__version__.split(".")[:2])
_EXACT: dict[str, Any] = {"float_precision": "round_trip"} if _PANDAS < (3, 1) else {}

# From a cell as the file spells it to its text, or to None if it is unknown.
Decode = Callable[[Any], str | None]


class Row(NamedTuple):
    """A row's cells, and the line where it starts."""

    line: int
    cells: list[str]


def words(values: Any) -> Words:
    """A column's cells as they stand."""
    codes, distinct = pd.factorize(values)
    return Words(codes.astype(np.int32), distinct.tolist())


def block_rows(width: int) -> int:
    """How many rows make a block that is worth its cost and yet small."""
    return max(BLOCK_ROWS, BLOCK_CELLS // width)


def blocks_of(rows: Iterable[Row], width: int, decode: Decode) -> Iterator[Block]:
    """Turn rows of `width` cells into columns."""
    rows = iter(rows)
    while True:
        lines, cells = [], []
        for row in islice(rows, block_rows(width)):
            lines.append(row.line)
            cells += row.cells
        if not lines:
            return
        grid = np.array(cells, object).reshape(-1, width)
        yield Block(lines, [words(column).rewritten(decode) for column in grid.T])


def split_plain(
    text: str,
    n_rows: int,
    width: int,
    numeric: Collection[int],
    unknown: Sequence[str],
    *,
    separator: str = ",",
    decimal: str = ".",
    quoted: bool = False,
) -> list[Cells] | None:
    """Split text at pandas' speed, or return None if it needs a closer look.

    Plain text has one full row on each line, and numbers in the `numeric` columns.
    pandas pads short rows and takes True for a number, so its result is checked.
    """
    if decimal == separator or not separator.isascii() or text.startswith("\ufeff"):
        return None
    markers: Any = {i: list(unknown) for i in numeric}
    try:
        frame = pd.read_csv(
            io.BytesIO(text.encode()),
            sep=separator,
            decimal=decimal,
            header=None,
            dtype={i: object for i in range(width) if i not in numeric},
            na_values=markers,
            keep_default_na=False,
            skipinitialspace='"' in text or f"{separator} " in text[: 2**12],
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            low_memory=False,
            **_EXACT,
        )
    except (ValueError, OverflowError):
        return None
    if frame.shape != (n_rows, width):
        return None
    columns = [column.to_numpy() for _, column in frame.items()]
    if not all(_are_plain_numbers(columns[i]) for i in numeric):
        return None
    cells = [column if i in numeric else words(column) for i, column in enumerate(columns)]
    if _gaps(cells[-1]).any():  # Short rows and empty ones end in a gap.
        are_full = '"' not in text and text.count(separator) == n_rows * (width - 1)
        if not are_full or np.logical_and.reduce([_gaps(column) for column in cells]).any():
            return None
    return cells


def _are_plain_numbers(values: NDArray[Any]) -> bool:
    if values.dtype.kind not in "if":
        return False
    return not max(float(np.fmax.reduce(values)), -float(np.fmin.reduce(values))) >= EXACT_INTEGERS


def _gaps(cells: Cells) -> NDArray[Any]:
    if isinstance(cells, Words):
        return cells.spread([not text.strip() for text in cells.distinct], True)
    return np.asarray(np.isnan(cells))


def decoded(cells: list[Cells], decode: Decode) -> list[Cells]:
    """Decode the columns of text among those that `split_plain` gave."""
    return [column.rewritten(decode) if isinstance(column, Words) else column for column in cells]
