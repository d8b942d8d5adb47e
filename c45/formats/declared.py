"""The rows of ARFF and C4.5 files: one to a line, with commas, under declared columns."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from c45._util.text import counted
from c45.formats.cells import Row, blocks_of, split
from c45.formats.source import Block, Column
from c45.formats.text import Text
from c45.schema.attribute import SPACES


class Syntax(NamedTuple):
    """How a format writes a row."""

    comment: str
    value: re.Pattern[str]  # A cell that is one value, as it stands.
    split: Callable[[int, str], tuple[list[str], float]]  # A numbered line's cells and weight.


def declared_blocks(text: Text, columns: list[Column], syntax: Syntax) -> Iterator[Block]:
    """Read the rest of `text`. Rows that are more than values between commas take the slow way."""
    width, n_rows = len(columns), 0
    for numbers, piece in text.pieces(width):
        stripped = zip(
            numbers, (line.strip(SPACES) for line in piece.decode().split("\n")), strict=False
        )
        lines = {n: line for n, line in stripped if line[:1] not in ("", syntax.comment)}
        text.place.check_cell_count((n_rows := n_rows + len(lines)) * width)
        rows = "\n".join(["", *lines.values(), ""])
        is_plain = not any(sign in rows for sign in (syntax.comment, "{", "\\", ",,", "\n,", ",\n"))
        if is_plain and (cells := split(rows.encode(), len(lines), width)):
            texts = (
                c for c, column in zip(cells, columns, strict=True) if column.kind != "numeric"
            )
            if all(
                syntax.value.fullmatch(t.strip(SPACES))
                for c in texts
                for t in c.unique().to_pylist()
            ):
                yield Block(list(lines), cells)
                continue
        yield from _row_by_row(text, lines, width, syntax)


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

    for block in blocks_of(rows(), width):
        given = np.array([weights[line] for line in block.lines])
        yield block._replace(weights=given if (given != 1).any() else None)
