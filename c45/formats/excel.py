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
from c45.formats.cells import Row, blocks_of, written
from c45.formats.layout import MARKS, find_decimal, find_layout
from c45.formats.source import Place, Source
from c45.options.reading import ReadingOptions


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
    decimal = find_decimal(texts, options, doubted=",")  # Real numbers say nothing of the mark.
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
    tables = [sheet for sheet in tables if not _holds_notes(sheet)] or tables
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


def _holds_notes(sheet: CalamineSheet) -> bool:
    """Notes, and lists of what the columns mean, are narrow and start each row with a new text."""
    if sheet.width > 3 or sheet.height > 1000:
        return False
    labels = [row[0] for row in sheet.to_python() if row[0] != ""]
    return all(isinstance(label, str) for label in labels) and len({*labels}) == len(labels)


def _rows(
    sheet: CalamineSheet, values: list[list[Any]], has_merges: bool, decimal: str | None
) -> list[Row]:
    grid = [
        [value.value if isinstance(value, CellError) else written(value, decimal) for value in row]
        for row in values
    ]
    top, left = sheet.start or (0, 0)
    for (first, column), (last, last_column) in sheet.merged_cell_ranges if has_merges else ():
        # A cell merged downwards shows its value in every row. One merged across is a title.
        if column == last_column and first >= top and 0 <= column - left < sheet.width:
            for row in grid[first - top + 1 : last - top + 1]:
                row[column - left] = grid[first - top][column - left]
    return [Row(line, cells) for line, cells in enumerate(grid, top + 1)]
