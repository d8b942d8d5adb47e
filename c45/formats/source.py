"""What every format makes of its file: columns, and blocks of cells that have no type yet."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from c45.errors import InputError, Option, shown
from c45.formats import _scan
from c45.schema.arrays import Coded

MAX_UNPACKED_BYTES = 2 * 2**30
MAX_CELLS = 2**30


class Words(Coded):
    """Cells of text, so that each distinct one is looked at once, in order of first appearance."""

    def rewritten(self, rewrite: Callable[[Any], Any]) -> "Words":
        """Apply `rewrite` to each cell. Equal results merge, and None is unknown."""
        results = list(map(rewrite, self.values))
        if results == self.values:
            return self
        positions: dict[Any, int] = {}
        codes = [-1 if v is None else positions.setdefault(v, len(positions)) for v in results]
        return Words(self.recoded(codes), list(positions))

    def recoded(self, codes: Any) -> NDArray[Any]:
        """Each row's new code, in the narrowest type, given that of each distinct cell."""
        return _recoded([self], codes)

    @staticmethod
    def joined(parts: Sequence["Words"]) -> "Words":
        """The parts, one below the other."""
        if len(parts) < 2:
            return parts[0] if parts else Words(np.empty(0, np.int32), [])
        texts = np.fromiter(chain.from_iterable(part.values for part in parts), object)
        codes, distinct = pd.factorize(texts)
        return Words(_recoded(parts, codes), distinct.tolist())


def _recoded(parts: Sequence[Words], codes: Any) -> NDArray[Any]:
    """All rows' new codes, given those of the parts' distinct cells, one part after the other."""
    table = np.append(-1, codes)
    table = table.astype(np.min_scalar_type(-2 - int(table.max())))
    rest = result = np.empty(sum(len(part.codes) for part in parts), table.dtype)
    for part in parts:
        table[0] = -1  # For unknown cells. The part before is done with this place.
        _scan.recode(part.codes, table, rest)
        table, rest = table[len(part.values) :], rest[len(part.codes) :]
    return result


# A column of a block: text, or numbers or dates that were plain enough to be read on the way.
Cells: TypeAlias = Words | NDArray[Any]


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
            raise self.error(
                f"it has more than the limit of {MAX_CELLS:,} cells. Use a part of it."
            )


@dataclass(frozen=True)
class Column:
    """A column, with as much of its type as the file declares."""

    name: str
    kind: str | None = None  # One of a schema's kinds, or None if the cells must tell.
    values: Sequence[Any] | None = None  # The only categories allowed, in order.
    keeps_order: bool = False  # Categories stay in order of first appearance, unsorted.
    date_format: str | None = None
    ignored: bool = False


class Block(NamedTuple):
    """Consecutive rows: the line of each, and their cells column by column."""

    lines: Sequence[int]
    cells: list[Cells]
    weights: NDArray[Any] | None = None


@dataclass
class Source:
    """An open file. `blocks` takes the positions of the columns whose spelling must be kept."""

    place: Place
    format: str
    columns: list[Column]
    blocks: Callable[[set[int]], Iterator[Block]]
    target: str | None = None
    decimal: str | None = None
    laid_out_by_hand: bool = False
    notes: list[str] = field(default_factory=list)
