"""The rows of ARFF and C4.5 files: one to a line, with commas, under declared columns."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from c45._util.text import counted
from c45.formats.cells import Decode, Row, blocks_of, decoded
from c45.formats.plain import PlainSplitter
from c45.formats.source import Block, Cells, Column, Words
from c45.formats.text import Text


class Syntax(NamedTuple):
    """How a format writes a row."""

    comment: str
    value: re.Pattern[str]  # A cell that needs nothing but `decode`.
    split: Callable[[int, str], tuple[list[str], float]]  # A numbered line's cells and weight.
    decode: Decode


def declared_blocks(
    text: Text, columns: list[Column], syntax: Syntax, missing: Sequence[str], as_text: set[int]
) -> Iterator[Block]:
    """Read the rest of `text`."""
    width = len(columns)
    numeric = [i for i, c in enumerate(columns) if c.kind == "numeric" and i not in as_text]
    splitter = PlainSplitter(width, numeric, {"?", *missing} - {""})
    not_a_row, n_rows = ("", syntax.comment), 0
    for numbers, piece in text.pieces(width):
        stripped = map(str.strip, piece.decode().split("\n"))
        lines = {n: s for n, s in zip(numbers, stripped, strict=False) if s[:1] not in not_a_row}
        n_rows += len(lines)
        text.place.check_cell_count(n_rows * width)
        cells = splitter.split("\n".join([*lines.values(), ""]).encode(), len(lines))
        if cells and all(_well_formed(column, syntax.value) for column in cells):
            yield Block(list(lines), decoded(cells, syntax.decode))
        else:
            yield from _row_by_row(text, lines, width, syntax)


def _well_formed(cells: Cells, value: re.Pattern[str]) -> bool:
    return not isinstance(cells, Words) or all(map(value.fullmatch, cells.values))


def _row_by_row(text: Text, lines: dict[int, str], width: int, syntax: Syntax) -> Iterator[Block]:
    weights = {}

    def rows() -> Iterator[Row]:
        for number, line in lines.items():
            cells, weights[number] = syntax.split(number, line)
            if len(cells) != width:
                raise text.place.error(
                    f"found {counted(len(cells), 'value')} for {counted(width, 'column')}. "
                    "Give each column one value, and write ? for an unknown one.",
                    line=number,
                )
            yield Row(number, cells)

    for block in blocks_of(rows(), width, syntax.decode):
        given = np.array([weights[line] for line in block.lines])
        yield block._replace(weights=given if (given != 1).any() else None)
