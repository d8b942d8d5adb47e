"""From rows of cells to blocks of columns."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from c45.formats.notation import cell
from c45.formats.source import Block, Cells, Words
from c45.schema.values import UNKNOWN_MARKS

BLOCK_CELLS, BLOCK_ROWS = 2**20, 2**10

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


def tidied(cells: Cells) -> Cells:
    """A column after `notation.cell`. Most need nothing, which is quicker to see all at once."""
    if not isinstance(cells, Words):
        return cells
    texts = cells.values
    is_bare = "".join(texts).isascii() and list(map(str.strip, texts)) == texts
    return cells if is_bare and {*UNKNOWN_MARKS}.isdisjoint(texts) else cells.rewritten(cell)


def decoded(cells: list[Cells], decode: Decode) -> list[Cells]:
    """Decode the columns of text among those of a block."""
    return [column.rewritten(decode) if isinstance(column, Words) else column for column in cells]
