"""CSV and its kin: cells between commas, semicolons, tabs, bars or spaces."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
import pyarrow.compute as pc

from c45._util.threads import in_threads
from c45.errors import InputError
from c45.formats.cells import Row, blocks_of, split
from c45.formats.layout import MARKS, SAMPLE_ROWS, Layout, find_decimal, find_layout, is_empty
from c45.formats.source import QUOTED, Block, Place, Source
from c45.formats.text import Text
from c45.options.reading import ReadingOptions
from c45.schema.notation import PROGRAM_MARKS

# On a tie the earlier wins: commas and spaces are common inside cells, the others are not.
SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", " ": "space"}
# Those who save with semicolons often write 1.250 for 1250. Between commas, "1,2" may be a list.
_DOUBTED_MARKS: dict[str, dict[str | None, str]] = {";": {None: "."}, ",": {",": "."}}
_EXCEL_HINT = re.compile(r'"?sep=([^"\n])"?\n')
_ANY_MARK = "|".join(map(re.escape, PROGRAM_MARKS))
_BEFORE_QUOTED_MARK = re.compile(f'"(?<!"")(?=(?:{_ANY_MARK})"(?!"))'.encode())


class _Piece(NamedTuple):
    lines: range
    text: bytes
    cells: list[Any] | None  # None unless the text is plain.


def open_delimited(
    text: Text, suffix: str, options: ReadingOptions, known: Collection[str]
) -> Source:
    """Find the separator, the table and the decimal mark in the head of the text."""
    hint = _EXCEL_HINT.match(text.head)
    separator = options.separator or (hint[1] if hint else _find_separator(text, len(known)))
    head = _sample(text, separator, SAMPLE_ROWS + (options.skip or 0))[bool(hint) :]
    if text.is_all_head:  # A quote that is open then stays open.
        deque(_rows(text.place, io.StringIO(text.head), 1, separator), 0)
    layout = find_layout(text.place, head, options, known, suffix not in (".data", ".test"))
    decimal = find_decimal(layout.samples, options, _DOUBTED_MARKS.get(separator, {}))
    name = f"{SEPARATORS.get(separator, repr(separator))}-separated text"
    name += " with decimal commas" * (decimal == ",")
    source = Source(text.place, name, layout.columns, _blocks(text, layout, separator), MARKS)
    source.decimal, source.laid_out_by_hand, source.notes = decimal, True, layout.notes
    return source


def _blocks(text: Text, layout: Layout, separator: str) -> Iterator[Block]:
    deque(islice(text.lines(), layout.first_line - 1), 0)  # Pass the titles and the header.
    width = len(layout.columns)

    def prepare(lines: range, piece: bytes) -> _Piece:
        if b'"' in piece:
            piece = _BEFORE_QUOTED_MARK.sub(f'"{QUOTED}'.encode(), piece)
        return _Piece(lines, piece, _split_plainly(piece, len(lines), width, separator))

    # The next few are split on threads, in the hope that each starts with a row.
    pieces = in_threads(prepare, text.pieces(width))
    for piece in pieces:
        if piece.cells:
            yield Block(piece.lines, piece.cells)
        else:
            rows = _rows_onward(text.place, piece, pieces, separator)
            yield from blocks_of(layout.body(text.place, rows), width)


def _split_plainly(text: bytes, n_rows: int, width: int, separator: str) -> list[Any] | None:
    """The fast way, for text with one full row on each line and no quote out of place."""
    if b'"' in text:  # Arrow lets a quote out of place pass.
        quotes = np.flatnonzero((octets := np.frombuffer(text, np.uint8)) == ord('"'))
        outside = np.append(octets[quotes[::2] - 1], octets[quotes[1::2] + 1])
        if len(quotes) % 2 or not np.isin(outside, list(map(ord, f'"\n{separator}'))).all():
            return None
        if separator == " " and re.search(rb"\s\s|\t", b"\n" + text):
            return None
    elif separator == " ":
        text = b"\n".join(b" ".join(line.split()) for line in text.split(b"\n"))
    cells = split(text, n_rows, width, separator, '"')
    if cells and pc.less(cells[-1], "!").true_count:  # Some row ends with a blank, or a space.
        empty_row = rb'\n[%b" \t]*\n' % re.escape(separator.encode())
        return None if re.search(empty_row, b"\n" + text) else cells
    return cells


def _rows_onward(
    place: Place, first: _Piece, more: Iterator[_Piece], separator: str
) -> Iterator[Row]:
    """Rows up to the first that ends with a piece and is not empty.

    A cell in quotes may run on into the next piece, and so may a gap between rows of data.
    """
    end = 0

    def lines() -> Iterator[str]:
        nonlocal end
        for piece in chain([first], more):
            end = piece.lines.stop
            yield from io.StringIO(piece.text.decode())

    return _rows(place, lines(), first.lines.start, separator, lambda line: line == end)


def _rows(
    place: Place,
    lines: Iterable[str],
    start: int,
    separator: str,
    stops_at: Callable[[int], bool] = lambda line: False,
) -> Iterator[Row]:
    """Split lines with the standard library, which is slow but minds each one."""
    if separator in " \t":  # R's write.table puts a backslash before a quote inside a cell.
        lines = (re.sub(r'\\"(?![\t\n]| ["\d])', '""', line) for line in lines)
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    else:  # A strict reader would refuse spaces after a closing quote.
        padding = re.compile(rf'(?<!")((?:"")*+") +(?={re.escape(separator)}|$)')
        lines = (padding.sub(r"\1", line) if '" ' in line else line for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = start
    try:
        for cells in reader:
            yield Row(line, cells)
            line = start + reader.line_num
            if stops_at(line) and not is_empty(cells):
                return
    except csv.Error as error:
        raise place.error(
            f"cannot split the row ({error}). Close each quote at the end of its cell, "
            'and write a quote inside one as "".',
            line=line,
        ) from None


def _sample(text: Text, separator: str, n_rows: int) -> list[Row]:
    """The first rows, as far as they split. The head may end inside a quoted cell."""
    rows: list[Row] = []
    with suppress(InputError):
        rows.extend(islice(_rows(text.place, io.StringIO(text.head), 1, separator), n_rows))
    return rows


def _find_separator(text: Text, n_known: int) -> str:
    """The separator that gives the most rows one width."""

    def agreement(separator: str) -> int:
        if separator not in text.head and not (separator == " " and "\t" in text.head):
            return 0
        widths = Counter(len(row.cells) for row in _sample(text, separator, SAMPLE_ROWS))
        return max((count for width, count in widths.items() if width > 1), default=0)

    scores = {separator: agreement(separator) for separator in SEPARATORS}
    by_spaces = scores.pop(" ")
    best = max(scores, key=scores.__getitem__)
    if n_known != 1 and by_spaces > 2 * scores[best]:  # A model's only column may hold spaces.
        return " "
    return best if scores[best] else ","
