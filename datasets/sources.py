"""From the name of a file, a bundled set or an OpenML set to rows."""

import os
import re
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from c45 import datasets
from c45.errors import InputError, Option
from c45.formats import read_table
from c45.formats.files import is_partitioned, rows_file
from c45.options.reading import LayoutOptions
from c45.schema import Schema
from c45.schema.rows import Rows


def read_rows(
    data: str, reading: dict[str, Any], like: Schema | None = None
) -> tuple[Rows, list[str | Option]]:
    """The rows that have a class and a weight, and a few words on how they were read."""
    if data.startswith(datasets.OPENML):
        if reading:
            unused = Option(*next(iter(reading.items())))
            raise InputError(unused, f" is for files, and {data} is not one. Leave it out.")
        X, y = datasets.load(data)
        rows = Rows(X, y, declared=frozenset(X.columns)).take(y.notna().to_numpy())
        return rows, [
            f"{data}: {len(rows.y):,} rows and {X.shape[1]:,} columns, target {y.name!r}."
        ]
    if like is not None:
        shared = {*LayoutOptions.declarations(), "weights"}
        reading = {name: value for name, value in reading.items() if name in shared}
    with locate(data) as path:
        table = read_table(path, like=like, **reading)
    usable = table.y.notna().to_numpy()
    if table.weights is not None:
        usable = usable & (table.weights > 0)
    if not usable.any():
        raise InputError(
            f"{data}: every row has an unknown class or a weight of 0. Check the target."
        )
    summary = [f"{data}{' (bundled)' if names_no_file(data) else ''}: ", *table.told]
    if not usable.all():
        summary.append(f"\nUsing {usable.sum():,} of the {len(usable):,} rows.")
    kinds = {i: "inferred" for i, name in enumerate(table.X) if name in table.chosen}
    rows = Rows(table.X, table.y, table.weights, table.declared, table.weight_kind, kinds)
    return rows.take(usable), summary


def locate(data: str) -> AbstractContextManager[Path]:
    """The path of a file or a bundled set."""
    return _bundled(data) if names_no_file(data) else nullcontext(Path(data))


def names_no_file(data: str) -> bool:
    """Whether this is a bare word, and neither a file nor the stem of a C4.5 file set."""
    if not re.fullmatch(r"\w[\w-]*", data):
        return False
    return not (os.path.isfile(rows_file(Path(data))) or is_partitioned(Path(data)))


def _bundled(name: str) -> AbstractContextManager[Path]:
    if name not in datasets.names():
        raise InputError(
            f"{name}: no such file or bundled set. The sets are {', '.join(datasets.names())}."
        )
    path: AbstractContextManager[Path] = datasets.locate(name)
    return path
