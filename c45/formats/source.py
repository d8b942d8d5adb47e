"""What every format makes of its file: columns, and blocks of cells that have no type yet."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pyarrow as pa
from numpy.typing import NDArray

from c45.errors import InputError, Option, shown
from c45.schema.notation import composed
from c45.schema.values import written

MAX_UNPACKED_BYTES = 2 * 2**30
MAX_CELLS = 2**30
# No file may hold a NUL, so one is put before a cell such as "NA" to say that it was in quotes.
QUOTED = "\0"


class Place(NamedTuple):
    """A file, as its errors name it."""

    name: str
    unit: str = "line"

    def error(
        self, *parts: str | Option, line: int | None = None, column: str | None = None
    ) -> InputError:
        """An error that starts with the file, and the line and column if they are known."""
        where = self.name
        if line is not None:
            where += f", {self.unit} {line}"
        if column is not None:
            where += f", column {shown(column)}"
        return InputError(f"{where}: ", *parts)

    def check_unpacked_size(self, size: int) -> None:
        """Refuse a compressed file that would fill the memory."""
        if size > MAX_UNPACKED_BYTES:
            raise self.error(
                f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES / 2**30:g} GiB. "
                "Unpack it, or save it as CSV, and read that."
            )

    def check_cell_count(self, count: int) -> None:
        """Refuse a file that is small only because it leaves out repeated cells."""
        if count > MAX_CELLS:
            raise self.error(f"it is past the limit of {MAX_CELLS:,} cells. Use a part of it.")


class Column(NamedTuple):
    """A column, with as much of its type as the file declares."""

    name: str
    kind: str | None = None  # One of a schema's kinds, or None if the cells must tell.
    values: Sequence[Any] | None = None  # The only categories allowed, in order.
    keeps_order: bool = False  # Categories stay in order of first appearance, unsorted.
    date_format: str | None = None


class Block(NamedTuple):
    """Consecutive rows: the line of each, and an Arrow array of cells for each column."""

    lines: Sequence[int]
    cells: list[Any]
    weights: NDArray[Any] | None = None


def tidy(text: str) -> str:
    """A cell without stray spaces, and with its accents composed."""
    return composed(text.strip())


@dataclass
class Source:
    """An open file."""

    place: Place
    format: str
    columns: list[Column]
    blocks: Iterable[Block]
    marks: Sequence[str] = ()  # The cells that mean unknown in any column.
    decode: Callable[[str], str | None] = tidy  # From a cell to its text, or None for unknown.
    target: str | None = None
    case_weight: str | None = None  # The column that says how much each row matters.
    decimal: str | None = None
    laid_out_by_hand: bool = False
    notes: list[str | Option] = field(default_factory=list)

    def as_spelled(self, cells: Any) -> list[str]:
        """A block's column as the file has it, without the format's own quotes and escapes."""
        if pa.types.is_decimal(cells.type) or pa.types.is_float32(cells.type):
            cells = cells.cast(pa.string())  # As 64-bit floats they would have other digits.
        texts = ["" if cell is None else written(cell) for cell in cells.to_pylist()]
        if self.decode is tidy:
            return [text.removeprefix(QUOTED) for text in texts]
        return [text.strip() if (bare := self.decode(text)) is None else bare for text in texts]
