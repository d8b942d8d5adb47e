"""From the DATA argument to rows."""

import os
import re
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import Any

from c45 import datasets
from c45.errors import InputError, Option
from c45.evaluation import Rows
from c45.formats import read_table
from c45.persistence.atomic import check_writable
from c45.schema import Schema

_SETTLED_BY_A_MODEL = ("target", "ignore", "categorical", "numeric")


def read_rows(data: str, reading: dict[str, Any], like: Schema | None = None) -> tuple[Rows, str]:
    """The rows that have a class and a weight, and a few words on how they were read."""
    if like is not None:
        reading = {name: reading[name] for name in reading.keys() - _SETTLED_BY_A_MODEL}
    with locate(data) as path:
        table = read_table(path, like=like, **reading)
    usable = table.y.notna().to_numpy()
    if table.weights is not None:
        usable = usable & (table.weights > 0)
    if not usable.any():
        raise InputError(
            f"{data}: every row has an unknown class or a weight of 0. Check the target."
        )
    summary = f"{data}{' (bundled)' if _names_no_file(data) else ''}: {table.summary}"
    if not usable.all():
        summary += f"\nUsing {usable.sum():,} of the {len(usable):,} rows."
    return Rows(table.X, table.y, table.weights, table.declared).take(usable), summary


def locate(data: str) -> AbstractContextManager[Path]:
    return _bundled(data) if _names_no_file(data) else nullcontext(Path(data))


def check_output(output: Option, *inputs: str | None) -> None:
    """Before any work, refuse a file that cannot be written or that the command reads."""
    path = str(output.value)
    for source in (file for data in filter(None, inputs) for file in _files_behind(data)):
        with suppress(OSError):  # One of them does not exist.
            if os.path.isfile(path) and os.path.samestat(os.stat(path), os.stat(source)):
                raise InputError(output, " would overwrite a file being read. Choose another name.")
    check_writable(path)


def _files_behind(data: str) -> list[str | int]:
    """The descriptor of standard input, or a file with those of the C4.5 set that it may name."""
    if data == "-":
        return [0]
    stem = re.sub(r"\.(data|test|names)(\.gz)?$", "", data, flags=re.IGNORECASE)
    endings = (".data", ".data.gz", ".DATA", ".names", ".names.gz", ".NAMES")
    return [data, *(stem + ending for ending in endings)]


def _names_no_file(data: str) -> bool:
    """Whether this is a bare word, and neither a file nor the stem of a C4.5 file set."""
    files = (data + ending for ending in ("", ".data", ".data.gz", ".DATA"))
    return bool(re.fullmatch(r"\w[\w-]*", data)) and not any(map(os.path.isfile, files))


def _bundled(name: str) -> AbstractContextManager[Path]:
    if name not in datasets.names():
        raise InputError(
            f"{name}: no such file or bundled set. The sets are {', '.join(datasets.names())}."
        )
    path: AbstractContextManager[Path] = datasets.locate(name)
    return path
