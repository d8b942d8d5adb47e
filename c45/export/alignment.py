"""Columns of text that stay aligned in a terminal."""

import sys
import unicodedata
from collections.abc import Iterable, Sequence

from c45.printing import printable


def table(rows: Iterable[Sequence[object]], text_columns: int = 1, gap: str = "  ") -> str:
    """Align cells: the first columns to the left, and the figures after them to the right."""
    columns = []
    for position, column in enumerate(zip(*rows, strict=True)):
        cells = [_as_shown(str(cell)) for cell in column]
        widths = list(map(width, cells))
        widest = max(widths)
        pad = str.ljust if position < text_columns else str.rjust
        columns.append([pad(c, widest - w + len(c)) for c, w in zip(cells, widths, strict=True)])
    return "\n".join(gap.join(row).rstrip() for row in zip(*columns, strict=True))


def _as_shown(text: str) -> str:
    """The text with the escapes that it will be printed with, so that they can be measured."""
    encoding = sys.stdout.encoding or "utf-8"
    return printable(text).encode(encoding, "backslashreplace").decode(encoding)


def width(text: str) -> int:
    """In terminal cells: two for a Chinese character, and none for a combining mark."""
    if text.isascii():
        return len(text)
    spacing = (c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in spacing)
