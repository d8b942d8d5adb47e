"""CSV and its kin: cells between commas, semicolons, tabs, bars or spaces."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from c45.errors import InputError, Option
from c45.formats.cells import Row, blocks_of, decoded, split_plain
from c45.formats.layout import SAMPLE_ROWS, Layout, find_layout
from c45.formats.notation import UNKNOWN, cell, likely_decimal, looks_numeric, number
from c45.formats.options import Options
from c45.formats.source import Block, Place, Source, shown
from c45.formats.text import HEAD, Text

# On a tie the earlier wins: commas and spaces are common inside cells, the others are not.
SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", " ": "space"}
_EXCEL_HINT = re.compile(r'"?sep=([^"\n])"?\n')


def open_delimited(text: Text, suffix: str, options: Options, known: Collection[str]) -> Source:
    """Find the separator, the table and the decimal mark in the head of the text."""
    hint = _EXCEL_HINT.match(text.head)
    separator = options.separator or (hint[1] if hint else _find_separator(text, suffix))
    head = _sample(text, separator, SAMPLE_ROWS + (options.skip or 0))[bool(hint) :]
    if len(text.head) < HEAD:  # This is the whole file, so a quote that is open stays open.
        list(_rows(text.place, io.StringIO(text.head), 1, separator))
    layout = find_layout(text.place, head, options, known, suffix not in (".data", ".test"))
    decimal = options.decimal or _find_decimal(text.place, layout, separator, options)

    def blocks(as_text: set[int]) -> Iterator[Block]:
        width, unknown = len(layout.columns), [*UNKNOWN, *options.missing]
        numeric = {
            i
            for i, sample in enumerate(layout.samples)
            if i not in as_text and sample and all(number(c, decimal) is not None for c in sample)
        }
        for lines, piece in text.pieces(width):
            cells = lines.start >= layout.first_line and split_plain(
                piece.replace("\t", " ") if separator == " " else piece,
                len(lines),
                width,
                numeric,
                unknown,
                separator=separator,
                decimal=decimal or ".",
                quoted=True,
            )
            if cells:
                yield Block(lines, decoded(cells, cell))
            else:
                # A cell in quotes may run on past the end of the piece.
                onward = chain(io.StringIO(piece), iter(lambda: text.piece(0), ""))
                rows = _rows(text.place, onward, lines.start, separator, lines.stop)
                yield from blocks_of(layout.body(text.place, rows), width, cell)

    name = f"{SEPARATORS.get(separator, repr(separator))}-separated text"
    if decimal == ",":
        name += " with decimal commas"
    return Source(text.place, name, layout.columns, blocks, None, decimal, True, layout.notes)


def _rows(
    place: Place, lines: Iterable[str], start: int, separator: str, stop: int | None = None
) -> Iterator[Row]:
    """The rows that begin on lines `start` to `stop`."""
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = start
    try:
        while (stop is None or line < stop) and (cells := next(reader, None)) is not None:
            yield Row(line, cells)
            line = start + reader.line_num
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
        widths = Counter(len(row.cells) for row in _sample(text, separator, SAMPLE_ROWS))
        return max((count for width, count in widths.items() if width > 1), default=0)

    scores = {separator: agreement(separator) for separator in SEPARATORS}
    by_spaces = scores.pop(" ")
    best = max(scores, key=scores.__getitem__)
    if suffix != ".csv" and by_spaces > 2 * scores[best]:
        return " "
    return best if scores[best] else ","


def _find_decimal(place: Place, layout: Layout, separator: str, options: Options) -> str | None:
    """The decimal mark, or None if the sample does not show it."""
    numbers = {
        text: column.name
        for column, sample in zip(layout.columns, layout.samples, strict=True)
        if column.name not in (*options.categorical, *options.ignore)
        and 2 * sum(map(looks_numeric, sample[:20])) > len(sample[:20])
        for text in sample
    }
    decimal = likely_decimal(numbers)
    if decimal is None and separator == ";":  # Those who save semicolons often write 1.250,5.
        for text, name in numbers.items():
            if "." in text and number(text, ",") is not None:
                raise place.error(
                    f"the point in {shown(text)} may mark decimals or thousands. Pass ",
                    Option("decimal", "."),
                    " for decimals or ",
                    Option("decimal", ","),
                    " for thousands.",
                    column=name,
                )
    return decimal
