"""Excel and OpenDocument workbooks, through python-calamine."""

import zipfile
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetVisibleEnum,
)

from c45.errors import Option, listing, shown
from c45.formats.cells import Row, blocks_of
from c45.formats.layout import MARKS, find_decimal, find_layout
from c45.formats.source import Place, Source
from c45.options.reading import ReadingOptions
from c45.schema.values import written


def open_workbook(path: Path, options: ReadingOptions, known: Collection[str]) -> Source:
    """Find the sheet, and the table on it."""
    place = Place(str(path), "row")
    has_merges = path.suffix.lower() != ".ods"  # calamine cannot see those of OpenDocument.
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                place.check_unpacked_size(sum(part.file_size for part in archive.infolist()))
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            load = partial(workbook.get_sheet_by_name, load_merged_cells=has_merges)
            sheet = _find_sheet(place, workbook, load, options.sheet)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise place.error(f"cannot open the workbook ({error}). Save it again.") from None
    grid = sheet.to_python(preserve_errors=True)
    texts = [[c for c in column if isinstance(c, str)] for column in zip(*grid[1:200], strict=True)]
    decimal = find_decimal(
        texts, options, doubted={None: ","}
    )  # Real numbers say nothing of the mark.
    rows = _rows(sheet, grid, has_merges, decimal)
    layout = find_layout(place, rows, options, known, expect_header=True)
    blocks = blocks_of(layout.body(place, rows), len(layout.columns))
    source = Source(place, f"a workbook's sheet {shown(sheet.name)}", layout.columns, blocks, MARKS)
    source.decimal, source.laid_out_by_hand, source.notes = decimal, True, layout.notes
    return source


def _find_sheet(
    place: Place, workbook: CalamineWorkbook, load: Callable[[str], CalamineSheet], name: str | None
) -> CalamineSheet:
    names = workbook.sheet_names
    if name is not None:
        if name not in names:
            raise place.error(f"no sheet is called {shown(name)}. Use one of {listing(names)}.")
        return load(name)
    sheets = [
        load(sheet.name)
        for sheet in workbook.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible
    ]
    tables = [sheet for sheet in sheets if sheet.width > 1 and sheet.height > 1]
    tallest = max(sheets, key=lambda sheet: sheet.height, default=None)
    tables = [sheet for sheet in tables if not _holds_notes(sheet, tallest)] or tables
    tables = tables or [sheet for sheet in sheets if sheet.height]
    if not tables:
        raise place.error("found no rows. Check that the table was saved.")
    if len(tables) > 1:
        raise place.error(
            f"the sheets {listing([sheet.name for sheet in tables])} hold tables. Choose, as in ",
            Option("sheet", max(tables, key=lambda sheet: sheet.height).name),
            ".",
        )
    return tables[0]


def _holds_notes(sheet: CalamineSheet, tallest: Any) -> bool:
    """Notes start each row with a new text. Data has classes that repeat, or is the longest."""
    if sheet.height > 1000:
        return False
    rows = [row for row in sheet.to_python() if row[0] != ""]
    if len({row[0] for row in rows if isinstance(row[0], str)}) < len(rows):
        return False
    is_lesser = sheet.height < tallest.height and rows[:1] != tallest.to_python(nrows=1)
    return bool(is_lesser or len({row[-1] for row in rows}) == len(rows))


def _rows(
    sheet: CalamineSheet, values: list[list[Any]], has_merges: bool, decimal: str | None
) -> list[Row]:
    def text(value: Any) -> str:
        if isinstance(value, float) and decimal == ",":
            return written(value).replace(".", ",")
        return value.value if isinstance(value, CellError) else written(value)

    grid = [list(map(text, row)) for row in values]
    top, left = sheet.start or (0, 0)
    for (first, column), (last, last_column) in sheet.merged_cell_ranges if has_merges else ():
        # A cell merged downwards shows its value in every row. One merged across is a title.
        if column == last_column and first >= top and 0 <= column - left < sheet.width:
            for row in grid[first - top + 1 : last - top + 1]:
                row[column - left] = grid[first - top][column - left]
    return [Row(line, cells) for line, cells in enumerate(grid, top + 1)]
