"""Reading a file: whole, or in chunks."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise
from os import PathLike
from os.path import exists
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from c45._util.threads import in_threads
from c45.errors import InputError, Option, all_together, shown
from c45.formats.columns import ColumnParser, parsers_for
from c45.formats.files import open_source
from c45.formats.plan import Names, Plan, make_plan
from c45.formats.source import Block, Source
from c45.formats.strays import refuse_repeated_header, without_footer
from c45.formats.summary import summarise
from c45.options.reading import ReadingOptions
from c45.schema import Schema
from c45.schema.labels import no_such_classes
from c45.schema.tables import NOTATIONS

_MOST_FAULTS_IN_A_COLUMN, _CELLS_IN_A_JOB = 3, 2**18


@dataclass(frozen=True, eq=False)
class Table:
    """A file's columns, classes and row weights, and a few lines on how it was read."""

    X: pd.DataFrame
    y: pd.Series
    weights: NDArray[np.float64] | None
    told: tuple[str | Option, ...]  # The summary, with options that a command spells as flags.
    declared: frozenset[str] = frozenset()  # The columns whose categories are listed.
    chosen: frozenset[str] = frozenset()  # Those whose kind an option gives.
    weight_kind: str = "auto"  # What the weights mean, if the format says so.
    copied: dict[str, list[str]] = field(default_factory=dict)  # See `read_chunks`.

    @property
    def summary(self) -> str:
        return "".join(map(str, self.told))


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


def read_table(source: str | PathLike[str], *, like: Schema | None = None, **options: Any) -> Table:
    """Read a file as `read` does, with its weights and a summary.

    With `like`, a model's schema, the result has the model's columns and types.
    """
    with _open(source, like, options) as reading:
        if reading.plan.target is None:
            called = f" called {shown(like.target)}" if like and like.target else ""
            # No command takes a target for a file that is read like a model's.
            other = ("rename it",) if like else ("name it with ", Option("target", "NAME"))
            raise reading.source.place.error(
                f"found no column of classes{called}. Add it, or ", *other, "."
            )
        table = reading.table(list(reading.blocks()))
        if like is not None:
            found, known = table.y.dropna().unique().tolist(), like.classes.tolist()
            if found and set(known).isdisjoint(found):
                raise reading.source.place.error(
                    f"found {no_such_classes(found, known)}", column=reading.plan.target.name
                )
        return table


def read_chunks(
    source: str | PathLike[str], like: Schema, *, copy: Sequence[str] = (), **options: Any
) -> Iterator[Table]:
    """Read a file piece by piece with a model's types. With no target, `y` is all unknown.

    Each table's `copied` has the columns that `copy` names, as the file spells them.
    """
    with _open(source, like, options) as reading:
        start, names, spelled = 0, Names(reading.source), reading.source.as_spelled
        positions = [names.find(name, Option("copy", [name])) for name in copy]
        for block in reading.blocks():
            copied = {names.names[i]: spelled(block.cells[i]) for i in positions}
            yield replace(reading.table([block], start), copied=copied)
            start += len(block.lines)


@dataclass
class _Reading:
    source: Source
    options: ReadingOptions
    plan: Plan

    def blocks(self) -> Iterator[Block]:
        n_rows = 0
        for block, following in pairwise(chain(self.source.blocks, [None])):
            assert block is not None
            if self.source.laid_out_by_hand:
                refuse_repeated_header(self.source, block)
                block = block if following else without_footer(self.source, self.plan, block)
            if block.lines:
                n_rows += len(block.lines)
                yield block
        if not n_rows:
            raise self.source.place.error("found no rows of data. Check that they were saved.")

    def table(self, blocks: list[Block], start: int = 0) -> Table:
        plan, index = self.plan, pd.RangeIndex(start, start + sum(len(b.lines) for b in blocks))
        columns, parsers = self._parsed(blocks, len(index))
        X = pd.DataFrame({w.name: columns[w] for w in plan.attributes}, index, copy=False)
        if notations := {w.name: w.notation for w in plan.attributes if w.notation is not None}:
            X.attrs = {NOTATIONS: notations}  # For the model to keep.
        y = pd.Series(np.nan, index, "category")
        if plan.target:
            y = pd.Series(columns[plan.target], index, name=plan.target.name)
        weights, weight_kind = columns.get(plan.weights), "auto"
        if weights is not None and self.options.weights is None:
            # In C5.0 only their ratios count, and one that is not above 0 stands for the mean.
            mean = weights[weights > 0].mean() if (weights > 0).any() else 1
            weights, weight_kind = np.where(weights > 0, weights / mean, 1), "importance"
        elif weights is not None and not (is_weight := (weights >= 0) & (weights < np.inf)).all():
            line = int(np.concatenate([block.lines for block in blocks])[is_weight.argmin()])
            fault = "the weight is unknown or negative. Give each row a number of 0 or more."
            raise self.source.place.error(fault, line=line, column=self.options.weights)
        elif weights is None and any(block.weights is not None for block in blocks):
            by_block = (np.ones(len(b.lines)) if b.weights is None else b.weights for b in blocks)
            weights = np.concatenate(list(by_block))
        told = summarise(plan, parsers, X, y, is_weighted=weights is not None)
        declared = {parser.wanted.name for parser in parsers if parser.listed} & {*X}
        chosen = {w.name for w in plan.attributes if w.is_chosen}
        return Table(X, y, weights, told, frozenset(declared), frozenset(chosen), weight_kind)

    def _parsed(self, blocks: list[Block], n_rows: int) -> tuple[dict[Any, Any], list[Any]]:
        """A faulty column is tried again as its error advises, so that all faults are told."""
        columns, parsers, errors = {}, [], []
        wanteds = list(filter(None, [*self.plan.columns, self.plan.weights]))
        part, size = (self.source, self.options, blocks), _CELLS_IN_A_JOB // n_rows + 1
        jobs = ((part, wanteds[i : i + size]) for i in range(0, len(wanteds), size))
        for parser in chain.from_iterable(in_threads(parsers_for, jobs)):
            wanted = parser.wanted
            for _ in range(_MOST_FAULTS_IN_A_COLUMN):
                try:
                    is_target = wanted is self.plan.target
                    columns[wanted] = parser.classes() if is_target else parser.attribute()
                    parsers.append(parser)
                    break
                except InputError as error:
                    errors.append(error)
                    if not error.remedy or error.remedy.name == "categorical":
                        break
                    options = parser.options.adding(error.remedy)
                    parser = ColumnParser((self.source, options, blocks), wanted)
        if errors:
            raise all_together(self.source.place.name, errors)
        return columns, parsers


@contextmanager
def _open(
    path: str | PathLike[str], like: Schema | None, given: dict[str, Any]
) -> Iterator[_Reading]:
    if not isinstance(path, str | PathLike) or ("\n" in str(path) and not exists(path)):
        found = shown(path) if isinstance(path, str) else f"This {type(path).__name__}"
        raise InputError(f"{found} is not a file's name. Save the rows in a file, and name that.")
    options = ReadingOptions.from_names("read", given)
    known = [attribute.name for attribute in like.used] if like else []
    with open_source(Path(path), options, known) as source:
        yield _Reading(source, options, make_plan(source, options, like))
