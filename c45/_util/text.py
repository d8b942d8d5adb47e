"""Text for people: users' values made safe to print, counts with nouns, and aligned tables."""

import re
import sys
import unicodedata
from collections.abc import Iterable, Sequence

_FORMULA = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]")  # The last four are full-width.
_HARMLESS = re.compile(r"[=@]|[+-]+|[+-](\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?%?")
_ESCAPES = {
    code: repr(chr(code))[1:-1] for code in (*range(0x20), *range(0x7F, 0xA0), 0x2028, 0x2029)
}


def printable(text: str) -> str:
    """Show control characters as escapes, so that a value cannot break a line or a terminal."""
    return text if text.isprintable() else text.translate(_ESCAPES)


def counted(count: int, one: str, many: str | None = None) -> str:
    """A count and its noun, such as '1 row' or '1,200 rows'."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def inert(text: str) -> str:
    """Text for a CSV cell, with an apostrophe if a spreadsheet would run it as a formula."""
    runs = _FORMULA.match(text) and not _HARMLESS.fullmatch(text)
    return printable(f"'{text}" if runs else text)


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
