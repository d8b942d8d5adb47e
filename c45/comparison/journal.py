"""The results file: a line of JSON for each finished fit, under a digest of all that shaped it."""

import inspect
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, BinaryIO

import cloudpickle
import joblib
import numpy as np

from c45._util.files import FileName
from c45.comparison.data import DataSet
from c45.comparison.metrics import Record
from c45.errors import InputError, Option

_HEADER = b'{"format": "c45 comparison", "version": 1}\n'


@dataclass
class Journal:
    file: BinaryIO
    earlier: dict[str, Record]

    def add(self, key: str, record: Record) -> None:
        """Failures are left out, so that the next run tries them again."""
        if "failures" not in record:
            self.file.write(json.dumps([key, record]).encode() + b"\n")


@contextmanager
def open_journal(path: FileName) -> Iterator[Journal]:
    """The file is only ever added to, so results of other settings stay in it."""
    with open(path, "a+b", buffering=0) as file:
        file.seek(0)
        if not (start := file.read(len(_HEADER))):
            file.write(_HEADER)
        elif start != _HEADER:
            option = Option("results", os.fspath(path))
            raise InputError(option, " is not a results file. Choose a new name.")
        lines, earlier = file.read().splitlines(keepends=True), {}
        for line in lines:
            with suppress(ValueError, TypeError):  # A line that a crash cut short.
                key, record = json.loads(line)
                earlier[key] = record
        if lines and not lines[-1].endswith(b"\n"):
            file.write(b"\n")
        yield Journal(file, earlier)


def data_digest(data: DataSet) -> str:
    X, y, weights = data.rows
    columns = [
        (name, str(column.dtype), np.array(column), _categories(column.dtype))
        for name, column in [*X.items(), (None, y)]
    ]
    settled = data.rows.weight_kind, data.rows.undeclared, data.rows.fold_kinds
    return str(joblib.hash([columns, weights, *settled]))


def _categories(dtype: Any) -> Any:
    return (list(dtype.categories), dtype.ordered) if dtype == "category" else None


def settings_digest(*settings: Any) -> str:
    versions = [version(package) for package in ("c45", "numpy", "scikit-learn")]
    return str(joblib.hash([versions, _spelled_out(settings)]))


def _spelled_out(value: Any) -> Any:
    """A value in a form that is the same in every process, and changes with its code."""
    if isinstance(value, dict):
        return {repr(key): _spelled_out(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_spelled_out, value))
    if inspect.isclass(value) or inspect.isfunction(value):
        package = sys.modules.get(str(value.__module__).partition(".")[0])
        source = None
        with suppress(OSError, TypeError):  # Compiled, or typed at a prompt.
            source = inspect.getsource(value)
        # A pickle has what a function captures, but gives a script's class a random number.
        identity = None if source and inspect.isclass(value) else cloudpickle.dumps(value)
        return [value.__qualname__, getattr(package, "__version__", None), source, identity]
    if hasattr(value, "get_params") or hasattr(value, "_score_func"):
        return _spelled_out([type(value), vars(value)])
    return cloudpickle.dumps(value)
