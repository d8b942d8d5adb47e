"""From lines of text, or rows of cells, to blocks of columns."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

import pyarrow as pa
from pyarrow import csv

from c45.formats.source import Block

BLOCK_CELLS, BLOCK_ROWS = 2**20, 2**10


class Row(NamedTuple):
    """A row's cells, and the line where it starts."""

    line: int
    cells: list[str]


def block_rows(width: int) -> int:
    """How many rows make a block that is worth its cost and yet small."""
    return max(BLOCK_ROWS, BLOCK_CELLS // width)


def blocks_of(rows: Iterable[Row], width: int) -> Iterator[Block]:
    """Turn rows of `width` cells into columns."""
    rows = iter(rows)
    while True:
        lines, cells = [], []
        for row in islice(rows, block_rows(width)):
            lines.append(row.line)
            cells += row.cells
        if not lines:
            return
        yield Block(lines, [pa.array(cells[i::width], pa.string()) for i in range(width)])


def split(
    text: bytes, n_rows: int, width: int, separator: str = ",", quote: str | bool = False
) -> list[Any] | None:
    """The columns, as Arrow's parser cuts them. None unless each line is one full row."""
    names = list(map(str, range(width)))
    try:
        table = csv.read_csv(
            pa.py_buffer(text),
            csv.ReadOptions(column_names=names, use_threads=False, block_size=len(text) + 2),
            csv.ParseOptions(delimiter=separator, quote_char=quote),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except ValueError:
        return None
    return [column.chunk(0) for column in table.columns] if len(table) == n_rows > 0 else None
