"""Reading a file: whole, or in chunks."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, pairwise
from os import PathLike
from os.path import exists
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from c45._util.text import counted
from c45.errors import InputError, Option, listing, shown
from c45.formats.columns import ColumnParser
from c45.formats.files import open_source
from c45.formats.plan import Plan, make_plan
from c45.formats.source import Block, Source
from c45.formats.strays import without_stray_rows
from c45.options.reading import ReadingOptions
from c45.schema.labels import no_such_classes

if TYPE_CHECKING:
    from c45.schema import Schema

_KINDS = {"f": "numeric", "M": "date", "b": "boolean", "O": "categorical"}


@dataclass(frozen=True, eq=False)
class Table:
    """A file's columns, classes and row weights, and a line or two on how it was read."""

    X: pd.DataFrame
    y: pd.Series
    weights: NDArray[np.float64] | None
    summary: str
    declared: frozenset[str] = frozenset()  # The columns whose categories the file lists.
    chosen: frozenset[str] = frozenset()  # Those that `categorical` or `numeric` names.


def read(source: str | PathLike[str], **options: Any) -> tuple[pd.DataFrame, pd.Series]:
    """Read the columns and the classes of a data file.

    Parameters
    ----------
    source : str or path
        An ARFF, C4.5, CSV, Excel or Parquet file, or "-" for standard input.
    **options
        `target`, `ignore`, `categorical`, `numeric`, `missing`, `encoding` and the other
        options in docs/data.md. The target is the last column by default.

    Returns
    -------
    X : DataFrame
        The columns.
    y : Series
        The classes.

    Raises
    ------
    InputError
        If the file is faulty or ambiguous. The message names the place and a remedy.
    """
    table = read_table(source, **options)
    if table.weights is not None:
        raise InputError(
            f"{source}: its rows have weights, which c45.read cannot return. "
            "Use c45.formats.read_table, and pass its weights to fit as sample_weight."
        )
    return table.X, table.y


def read_table(
    source: str | PathLike[str], *, like: "Schema | None" = None, **options: Any
) -> Table:
    """Read a file as `read` does, with its weights and a summary.

    With `like`, a model's schema, the result has the model's columns and types.
    """
    with _open(source, like, options) as reading:
        if reading.plan.target is None:
            called = f" called {shown(like.target)}" if like and like.target else ""
            raise reading.source.place.error(
                f"found no column of classes{called}. Add it, or name it with ",
                Option("target", "NAME"),
                ".",
            )
        table = reading.table(list(reading.blocks()))
        if like is not None:
            found, known = table.y.dropna().unique().tolist(), like.classes.tolist()
            if found and set(known).isdisjoint(found):
                raise reading.source.place.error(
                    f"found {no_such_classes(found, known)}", column=reading.plan.target.name
                )
        return table


def read_chunks(source: str | PathLike[str], like: "Schema", **options: Any) -> Iterator[Table]:
    """Read a file piece by piece with a model's types. With no target, `y` is all unknown."""
    with _open(source, like, options) as reading:
        start = 0
        for block in reading.blocks():
            yield reading.table([block], start)
            start += len(block.lines)


@dataclass
class _Reading:
    source: Source
    options: ReadingOptions
    plan: Plan

    def blocks(self) -> Iterator[Block]:
        n_rows = 0
        for block, following in pairwise(chain(self.source.blocks(self.plan.spelled), [None])):
            assert block is not None
            if self.source.laid_out_by_hand:
                block = without_stray_rows(self.source, self.plan, block, following is None)
            if block.lines:
                n_rows += len(block.lines)
                yield block
        if not n_rows:
            raise self.source.place.error("found no rows of data. Check that they were saved.")

    def table(self, blocks: list[Block], start: int = 0) -> Table:
        source, options, plan = self.source, self.options, self.plan
        index = pd.RangeIndex(start, start + sum(len(block.lines) for block in blocks))
        columns, notes = {}, list(source.notes)
        for wanted in plan.attributes:
            parser = ColumnParser(source, options, wanted, blocks)
            columns[wanted.name] = parser.attribute()
            notes += parser.notes
        X = pd.DataFrame(columns, index, copy=False)
        if plan.target:
            parser = ColumnParser(source, options, plan.target, blocks)
            y = pd.Series(parser.classes(), index, name=plan.target.name)
            notes += parser.notes
        else:
            y = pd.Series(np.nan, index, "category")
        weights = None
        if any(block.weights is not None for block in blocks):
            weights = np.concatenate(
                [np.ones(len(b.lines)) if b.weights is None else b.weights for b in blocks]
            )
        declared = {w.name for w in plan.attributes if source.columns[w.position].values}
        summary = self._summary(columns, y, weights is not None, notes)
        chosen = {w.name for w in plan.attributes if w.is_chosen}
        return Table(X, y, weights, summary, frozenset(declared), frozenset(chosen))

    def _summary(
        self, columns: dict[str, Any], y: pd.Series, is_weighted: bool, notes: list[str]
    ) -> str:
        kinds = Counter(_KINDS[column.dtype.kind] for column in columns.values())
        n_unknown = sum(int(np.count_nonzero(pd.isna(column))) for column in columns.values())
        first_line = (
            f"Read {counted(len(y), 'weighted row' if is_weighted else 'row')} "
            f"as {self.source.format}: {counted(len(columns), 'column')} "
            f"({', '.join(f'{count} {kind}' for kind, count in kinds.most_common())})"
        )
        if n_unknown:
            first_line += f", {counted(n_unknown, 'unknown value')}"
        if self.plan.left_out:
            notes.append(f"Left out {listing(self.plan.left_out)}.")
        if self.plan.target:
            first_line += f", target {shown(self.plan.target.name)}"
            if len(y) > 1 and len(y.cat.categories) == 1:
                notes.append("There is only one class. Check that this is the target.")
            known = self.plan.target.model_values
            if known and (unseen := y.cat.categories[len(known) :].tolist()):
                notes.append(f"The model has no class {listing(unseen)}, so those rows are errors.")
            if y.hasnans:
                notes.append(f"The class is unknown in {counted(y.isna().sum(), 'row')}.")
        return f"{first_line}.\n{' '.join(notes)}".rstrip()


@contextmanager
def _open(
    path: str | PathLike[str], like: "Schema | None", given: dict[str, Any]
) -> Iterator[_Reading]:
    if not isinstance(path, str | PathLike) or ("\n" in str(path) and not exists(path)):
        found = shown(path) if isinstance(path, str) else f"This {type(path).__name__}"
        raise InputError(f"{found} is not a file's name. Save the rows in a file, and name that.")
    options = ReadingOptions.from_names("read", given)
    known = [attribute.name for attribute in like.used] if like else []
    with open_source(Path(path), options, known) as source:
        yield _Reading(source, options, make_plan(source, options, like))
