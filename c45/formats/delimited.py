"""CSV and its kin: cells between commas, semicolons, tabs, bars or spaces."""

import csv
import io
import os
import re
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np

from c45.errors import InputError, Option, shown
from c45.formats.cells import Row, blocks_of, tidied
from c45.formats.layout import SAMPLE_ROWS, Layout, find_layout, is_empty
from c45.formats.notation import (
    amount,
    cell,
    likely_decimal,
    looks_like_date,
    looks_numeric,
    number,
)
from c45.formats.plain import PLAIN_DATE, PlainSplitter
from c45.formats.source import Block, Cells, Place, Source, Words
from c45.formats.text import HEAD, Text
from c45.options.reading import ReadingOptions
from c45.schema.values import NUMBER, PADDED, UNKNOWN_MARKS

MAX_THREADS = 4
# On a tie the earlier wins: commas and spaces are common inside cells, the others are not.
SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", " ": "space"}
_EXCEL_HINT = re.compile(r'"?sep=([^"\n])"?\n')


def open_delimited(
    text: Text, suffix: str, options: ReadingOptions, known: Collection[str]
) -> Source:
    """Find the separator, the table and the decimal mark in the head of the text."""
    hint = _EXCEL_HINT.match(text.head)
    separator = options.separator or (hint[1] if hint else _find_separator(text, suffix))
    head = _sample(text, separator, SAMPLE_ROWS + (options.skip or 0))[bool(hint) :]
    if len(text.head) < HEAD:  # This is the whole file, so a quote that is open stays open.
        list(_rows(text.place, io.StringIO(text.head), 1, separator))
    layout = find_layout(text.place, head, options, known, suffix not in (".data", ".test"))
    decimal = options.decimal or _find_decimal(text.place, layout, separator, options)

    def blocks(as_text: set[int]) -> Iterator[Block]:
        samples = {i: s for i, s in enumerate(layout.samples) if s and i not in as_text}
        numeric = [i for i, s in samples.items() if _are_numbers(s, decimal)]
        dates = [i for i, s in samples.items() if PLAIN_DATE.fullmatch(s[0])]
        if options.date_format or any(map(looks_like_date, options.missing)):
            dates = []
        width, unknown = len(layout.columns), {*UNKNOWN_MARKS, *options.missing}
        splitter = PlainSplitter(width, numeric, unknown, separator, decimal or ".", True, dates)
        return _blocks(text, layout, splitter)

    name = f"{SEPARATORS.get(separator, repr(separator))}-separated text"
    if decimal == ",":
        name += " with decimal commas"
    return Source(text.place, name, layout.columns, blocks, None, decimal, True, layout.notes)


def _are_numbers(sample: list[str], decimal: str | None) -> bool:
    if any(map(PADDED.fullmatch, sample)):
        return False
    is_plain = decimal != "," and all(map(NUMBER.fullmatch, sample))
    return is_plain or all(number(text, decimal) is not None for text in sample)


class _Piece(NamedTuple):
    lines: range
    text: bytes
    cells: list[Cells] | None  # None unless the text is plain.


def _blocks(text: Text, layout: Layout, splitter: PlainSplitter) -> Iterator[Block]:
    deque(islice(text.lines(), layout.first_line - 1), 0)  # Pass the titles and the header.
    pieces = _split_ahead(text, splitter)
    for piece in pieces:
        if piece.cells:
            yield Block(piece.lines, piece.cells)
        else:
            rows = _rows_onward(text.place, chain([piece], pieces), splitter.separator)
            yield from blocks_of(layout.body(text.place, rows), len(layout.columns), cell)


def _split_ahead(text: Text, splitter: PlainSplitter) -> Iterator[_Piece]:
    """Split the next few pieces on threads, in the hope that each starts with a row."""

    def split(lines: range, piece: bytes) -> _Piece:
        plain = piece
        if splitter.separator == " " and b'"' not in piece:
            plain = b"".join(b" ".join(line.split()) + b"\n" for line in piece.splitlines())
        elif splitter.separator == " ":
            return _Piece(lines, piece, None)
        cells = splitter.split(plain, len(lines))
        cells = cells and list(map(tidied, cells))
        return _Piece(lines, piece, None if not cells or _has_blank_row(cells) else cells)

    n_threads = min(os.cpu_count() or 1, MAX_THREADS)
    with ThreadPoolExecutor(n_threads) as pool:
        pending: deque[Future[_Piece]] = deque()
        for lines, piece in text.pieces(splitter.width):
            pending.append(pool.submit(split, lines, piece))
            if len(pending) > n_threads:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)


def _has_blank_row(columns: list[Cells]) -> bool:
    """Whether some row has no known cell. It may be an empty one, which `Layout` must judge."""
    blank: Any = True
    for cells in reversed(columns):
        blank &= cells.codes < 0 if isinstance(cells, Words) else np.isnan(cells)
        if not blank.any():
            return False
    return True


def _rows_onward(place: Place, pieces: Iterator[_Piece], separator: str) -> Iterator[Row]:
    """Rows up to the first that ends with a piece and is not empty.

    A cell in quotes may run on into the next piece, and so may a gap between rows of data.
    """
    piece = next(pieces)
    end = piece.lines.stop

    def lines() -> Iterator[str]:
        nonlocal end
        for current in chain([piece], pieces):
            end = current.lines.stop
            yield from io.StringIO(current.text.decode())

    return _rows(place, lines(), piece.lines.start, separator, lambda line: line == end)


def _rows(
    place: Place,
    lines: Iterable[str],
    start: int,
    separator: str,
    stops_at: Callable[[int], bool] = lambda line: False,
) -> Iterator[Row]:
    """Split lines with the standard library, which is slow but minds each one."""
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


def _find_separator(text: Text, suffix: str) -> str:
    """The separator that gives the most rows one width."""

    def agreement(separator: str) -> int:
        if separator not in text.head and not (separator == " " and "\t" in text.head):
            return 0
        widths = Counter(len(row.cells) for row in _sample(text, separator, SAMPLE_ROWS))
        return max((count for width, count in widths.items() if width > 1), default=0)

    scores = {separator: agreement(separator) for separator in SEPARATORS}
    by_spaces = scores.pop(" ")
    best = max(scores, key=scores.__getitem__)
    if suffix != ".csv" and by_spaces > 2 * scores[best]:
        return " "
    return best if scores[best] else ","


def _find_decimal(
    place: Place, layout: Layout, separator: str, options: ReadingOptions
) -> str | None:
    """The decimal mark, or None if the sample does not show it."""
    numbers = {
        text: column.name
        for column, sample in zip(layout.columns, layout.samples, strict=True)
        if column.name not in (*options.categorical, *options.ignore)
        and 2 * sum(map(looks_numeric, sample[:9])) > len(sample[:9])
        for text in sample
    }
    decimal = likely_decimal(numbers)
    if decimal is None and separator == ";":  # Those who save semicolons often write 1.250,5.
        for text, name in numbers.items():
            if "." in text and amount(text, ",") is not None:
                raise place.error(
                    f"the point in {shown(text)} may mark decimals or thousands. Pass ",
                    Option("decimal", "."),
                    " for decimals or ",
                    Option("decimal", ","),
                    " for thousands.",
                    column=name,
                )
    return decimal
