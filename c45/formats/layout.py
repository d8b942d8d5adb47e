"""Finding the table among the first rows of a CSV file or a sheet."""

from array import array
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain, zip_longest
from typing import NamedTuple

from c45._util.text import counted
from c45.errors import InputError, Option
from c45.formats.cells import Row
from c45.formats.source import Column, Place, tidy
from c45.options.reading import ReadingOptions
from c45.schema import notation
from c45.schema.text_columns import UNSETTLED
from c45.schema.values import UNKNOWN_MARKS

MARKS = (*UNKNOWN_MARKS, *notation.PROGRAM_MARKS)
SAMPLE_ROWS, SAMPLE_CELLS = 200, 10_000
TITLE_ROWS = 30
_AS_IN_A_HEADER = {"new", "word over numbers"}
EDGE = 400  # A wider table is judged by so many of its last columns.


class Layout(NamedTuple):
    """Where the table starts, what its columns are called, and a sample of each."""

    first_line: int
    columns: list[Column]
    samples: list[list[str]]
    notes: list[str | Option]
    keeps_empty_rows: bool  # A model's predictions must line up with the file's rows.

    def body(self, place: Place, rows: Iterable[Row]) -> Iterator[Row]:
        """The rows that belong to the table, each with one cell per column."""
        width = len(self.columns)
        gap = array("q")  # The lines of empty rows, which count only if data follows.
        for row in rows:
            if row.line < self.first_line:
                continue
            if is_empty(row.cells):
                if self.keeps_empty_rows and len(row.cells) >= min(width, 2):  # Not a blank line.
                    gap.append(row.line)
                continue
            if gap:
                yield from (Row(line, [""] * width) for line in gap)
                del gap[:]
            if len(row.cells) < width or not is_empty(row.cells[width:]):
                raise place.error(
                    f"found {counted(len(row.cells), 'cell')}, but the table has "
                    f"{counted(width, 'column')}. Give the row one cell for each, in quotes if it "
                    "holds the separator, or delete the row if it is not data.",
                    line=row.line,
                )
            yield Row(row.line, row.cells[:width])


def find_layout(
    place: Place,
    head: list[Row],
    options: ReadingOptions,
    known: Collection[str],
    expect_header: bool,
) -> Layout:
    """Find the table in `head`. `known` holds the columns' names if a model gives them."""
    rows = [
        Row(line, list(map(tidy, cells)))
        for line, cells in head
        if line > (options.skip or 0) and not is_empty(cells)
    ][:SAMPLE_ROWS]
    if not rows:
        raise place.error("found no rows. Check that the table was saved.")
    start = _count_titles(place, rows, options) if options.skip is None else 0
    has_header = options.header
    if has_header is not False and _lacks_first_name(rows[start], rows[start + 1 :]):
        rows[start].cells.insert(0, "")
    if has_header is None:
        has_header = _has_header(place, rows[start:], options, known, expect_header)
    if not has_header and any(len(row.cells) > 1 for row in rows[:start]):
        raise _title_or_data(place, rows, start)
    top, body = rows[start], rows[start + has_header :]

    samples = _samples(body, options)
    names = top.cells if has_header else [""] * len(top.cells)
    samples += [[] for _ in range(len(names) - len(samples))]
    in_use = [bool(name or sample) for name, sample in zip(names, samples, strict=False)]
    while len(in_use) > 1 and not in_use[-1]:
        in_use.pop()
    columns = [Column(names[i] or f"column{i + 1}") for i in range(len(in_use))]

    notes: list[str | Option] = []
    if start:
        skipped = f"Skipped {counted(top.line - 1, place.unit)} above the table. "
        notes += [skipped, "To read them, pass ", Option("skip", 0), ". "]
    if not has_header:
        notes.append(f"No header: the columns are called column1 to column{len(columns)}. ")
        notes += ["If the first row names them, pass ", Option("header", True), ". "]
    elif not names[0] and len(set(samples[0])) == len(samples[0]) and len(columns) > 2:
        columns[0] = Column(columns[0].name, "ignored")  # The row labels of pandas or R.
    if has_header and len(body) > 2:
        _refuse_second_header(place, body, options)
    first_line = body[0].line if body else top.line + 1
    if known and (has_header or not start):  # The first rows of data may be empty.
        above = top.line if has_header else options.skip or 0
        first_line = next((row.line for row in head if row.line > above), first_line)
    return Layout(first_line, columns, samples[: len(columns)], notes, bool(known))


def find_decimal(
    samples: list[list[str]], options: ReadingOptions, doubted: Mapping[str | None, str]
) -> str | None:
    """The mark that the numbers show. `doubted` has, by that finding, a mark to ask about."""
    numeric = (s for s in samples[-EDGE:] if 2 * sum(map(_is_measure, s[:9])) > len(s[:9]))
    cells = {text for sample in numeric for text in sample}
    decimal = notation.likely_decimal(cells)
    doubtful = "".join(filter(notation.EITHER_WAY.fullmatch, cells))
    return options.decimal or (UNSETTLED if doubted.get(decimal, "?") in doubtful else decimal)


def is_empty(cells: list[str]) -> bool:
    """Whether a row holds nothing but spaces."""
    return not any(map(str.strip, cells))


def _samples(rows: list[Row], options: ReadingOptions) -> list[list[str]]:
    """The known cells of each column, from fewer rows if they are wide."""
    rows = rows and rows[: max(10, SAMPLE_CELLS // len(rows[0].cells))]
    unknown = {*MARKS, *options.missing}
    columns = zip_longest(*(row.cells for row in rows), fillvalue="")
    return [[text for text in column if text not in unknown] for column in columns]


def _count_titles(place: Place, rows: list[Row], options: ReadingOptions) -> int:
    """Titles are far narrower than the table, or narrower and set off by an empty line."""
    filled = [sum(map(bool, row.cells)) for row in rows]
    usual = sorted(filled)[len(filled) * 3 // 4]
    start = next(i for i, count in enumerate(filled) if 2 * count > usual)
    for i in range(start + 1, min(len(rows) - 1, TITLE_ROWS)):
        if rows[i].line > rows[i - 1].line + 1 and not any(map(_is_measure, rows[i].cells)):
            if filled[i] > max(filled[:i]):
                return i
            if 2 * i < len(rows) and _AS_IN_A_HEADER.issuperset(_compare(rows[i:], options)):
                raise _title_or_data(place, rows, i)
    return start


def _lacks_first_name(top: Row, below: list[Row]) -> bool:
    """R writes a label before each row, and no name for that column."""
    is_short = {len(row.cells) for row in below} == {len(top.cells) + 1}
    are_labels = len({row.cells[0] for row in below}) == len(below) > 1
    return is_short and are_labels and any(row.cells[-1] for row in below)


def _title_or_data(place: Place, rows: list[Row], start: int) -> InputError:
    return place.error(
        f"cannot tell where the table starts. If on {place.unit} {rows[start].line}, pass ",
        Option("skip", rows[start].line - 1),
        ". If here, pass ",
        Option("skip", 0),
        ".",
        line=rows[0].line,
    )


def _is_measure(text: str) -> bool:
    return notation.looks_numeric(text) or notation.looks_like_date(text)


def _compare(rows: list[Row], options: ReadingOptions) -> list[str]:
    """How each cell of the first row stands to the cells below it."""
    rows = [Row(line, cells[-EDGE:]) for line, cells in rows]
    verdicts = []
    for text, below in zip(rows[0].cells, _samples(rows[1:], options), strict=False):
        distinct = list(dict.fromkeys(below))[:9]
        if text in notation.MARKS_AMONG_NUMBERS or text in options.missing or not below:
            verdicts.append("unknown")
        elif 2 * sum(map(_is_measure, distinct)) > len(distinct):
            verdicts.append("number" if _is_measure(text) else "word over numbers")
        else:
            verdicts.append("repeated" if text in below else "new")
    return verdicts


def _has_header(
    place: Place, rows: list[Row], options: ReadingOptions, known: Collection[str], expected: bool
) -> bool:
    top = rows[0].cells
    if known and 2 * len(set(known) & set(top)) > len(known):
        return True
    if options.target in top and options.target not in chain(*(row.cells for row in rows[1:])):
        return True
    if len(top) > 2 and top == [str(i) for i in range(len(top))]:  # pandas' default names.
        return True
    if len(rows) == 1:
        return expected and not any(map(_is_measure, top))
    verdicts = _compare(rows, options)
    words, numbers, repeated, new = map(
        verdicts.count, ("word over numbers", "number", "repeated", "new")
    )
    if words > repeated or (not numbers and (words or (expected and new >= repeated))):
        return True
    if not words and not (expected and new) and (numbers or repeated or len(rows) < 10):
        return False
    raise place.error(
        "cannot tell whether this row names the columns. If it does, pass ",
        Option("header", True),
        ". If it is data, pass ",
        Option("header", False),
        ".",
        line=rows[0].line,
    )


def _refuse_second_header(place: Place, body: list[Row], options: ReadingOptions) -> None:
    verdicts = _compare(body, options)
    n_words = verdicts.count("word over numbers")
    is_foreign = n_words > 1 or (n_words and verdicts.count("new") > 1)
    if is_foreign and "number" not in verdicts and "repeated" not in verdicts:
        raise place.error(
            "this looks like a second header or a row of units. Delete it, or if it names the "
            "columns, pass ",
            Option("skip", body[0].line - 1),
            ".",
            line=body[0].line,
        )
