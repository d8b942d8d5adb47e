"""The data sets of a comparison, given as tables, names, files or folders."""

import os
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from c45 import datasets as bundled
from c45.datasets.sources import names_no_file, read_rows
from c45.errors import InputError, warn
from c45.formats.files import PARQUET, WORKBOOKS, is_partitioned
from c45.schema import Cases, Columns, Copies
from c45.schema.arrays import Coded, as_array
from c45.schema.labels import as_target, read_labels
from c45.schema.rows import Rows
from c45.schema.tables import as_table, check_same_order
from c45.schema.weights import row_weights

_ENDINGS = (".arff", ".csv", ".tsv", ".data", *WORKBOOKS, *PARQUET)
_BESIDE_DATA = re.compile(r"\.(names|test)(\.gz)?$")


@dataclass(frozen=True, eq=False)
class DataSet:
    rows: Rows
    classes: NDArray[Any]
    labels: NDArray[np.int32]  # Positions in `classes`.
    cases: Cases | None  # Encoded once, if only their categories depend on the rows.
    undeclared: list[int]  # The columns of `cases` whose categories come from the rows.

    @classmethod
    def of(cls, rows: Rows, weight_kind: str) -> "DataSet":
        if not len(rows.y):
            raise InputError("no row has a class and a weight above 0. Check the target.")
        labels, classes, _ = read_labels(as_array(rows.y))
        if len(classes) < rows.y.nunique():  # Some spellings were joined, in every fold alike.
            rows = replace(rows, y=pd.Series(classes[labels], rows.y.index, name=rows.y.name))
        rows = rows.settled(weight_kind)
        try:
            cases = rows.encoded()  # It gives its warnings here, and not in each fold.
        except InputError:
            if all(dtype.kind in "fiu" or dtype == "category" for dtype in rows.X.dtypes):
                raise
            return cls(rows, classes, labels, None, [])  # A learner may read text in its own way.
        undeclared, settled = [], rows.weights is None
        for position, (name, dtype) in enumerate(rows.X.dtypes.items()):
            if dtype.kind not in "fiu" and not (dtype == "category" and name in rows.declared):
                undeclared.append(position)
                settled &= cases.schema.attributes[position].is_categorical
        return cls(rows, classes, labels, cases if settled else None, undeclared)

    @property
    def copies(self) -> Copies:
        return self.rows.copies

    def divided(self, held: Copies, spared: Copies | int = 0) -> tuple[Cases, Columns] | None:
        """The training cases and test columns, if the training rows alone would be encoded so."""
        if self.cases is None:
            return None
        train = self.cases.drawn(1 - held - spared)
        attributes = train.schema.attributes
        coded = [(train.columns[i], len(attributes[i].values)) for i in self.undeclared]
        for codes, n_values in [(train.labels, len(self.classes)), *coded]:
            if not np.bincount(codes + 1, minlength=n_values + 1)[1:].all():  # -1 is unknown.
                return None
        return train, self.cases.drawn(held).columns


def collect(
    datasets: Any, reading: Mapping[str, Any], weight_kind: str = "auto"
) -> dict[str, DataSet]:
    """Read and check every set, so that a bad file is found before any learner runs."""
    found = {}
    for name, source in name_sources(datasets).items():
        if isinstance(source, DataSet):
            found[name] = source
            continue
        is_file = isinstance(source, str | os.PathLike)
        rows = read_rows(os.fspath(source), dict(reading))[0] if is_file else None
        with naming(f"Data set {name!r}: "):
            found[name] = DataSet.of(rows or _given(source), weight_kind)
    return found


@contextmanager
def naming(place: str) -> Iterator[None]:
    """Start any error or warning with the place."""
    try:
        with warnings.catch_warnings(record=True, action="always") as caught:
            yield
    except InputError as error:
        raise InputError(place, *error.args) from None
    for warning in caught:
        warn(f"{place}{warning.message}", warning.category)


def name_sources(datasets: Any) -> dict[str, Any]:
    """Each set under its name. A folder stands for the data files in it."""
    if datasets is None:
        datasets = bundled.names("uci")
    if isinstance(datasets, str | os.PathLike):
        datasets = [datasets]
    if not isinstance(datasets, Mapping):
        sources = _each_once(file for item in datasets for file in _expand(item))
        stems = [Path(source.removesuffix(".gz")).stem for source in sources]
        names = (s if stems.count(s) == 1 else full for s, full in zip(stems, sources, strict=True))
        datasets = dict(zip(names, sources, strict=True))
    if not datasets:
        raise InputError("There are no data sets. Give at least one.")
    return {str(name): source for name, source in datasets.items()}


def _each_once(sources: Iterable[str]) -> list[str]:
    """A set that counted twice would bias the tests across sets. A C4.5 set has several files."""
    by_path = {os.path.realpath(source): source for source in sources}
    data_files = {path.removesuffix(".gz") for path in by_path}
    return [
        source
        for path, source in by_path.items()
        if not (_BESIDE_DATA.search(path) and _BESIDE_DATA.sub(".data", path) in data_files)
    ]


def _expand(item: Any) -> Iterator[str]:
    if not isinstance(item, str | os.PathLike):
        raise InputError("A table needs a name. Pass datasets={'name': (X, y)}.")
    is_bundled = item in bundled.names() and names_no_file(str(item))
    if is_bundled or not os.path.isdir(item) or is_partitioned(Path(item)):
        yield os.fspath(item)
        return
    files = [
        str(file)
        for file in sorted(Path(item).iterdir())
        if file.name.lower().removesuffix(".gz").endswith(_ENDINGS)
        and not file.name.startswith((".", "~$"))  # Hidden files, and Excel's locks.
    ]
    if not files:
        raise InputError(f"{item}: found no file that ends in {', '.join(_ENDINGS)}. Name each.")
    yield from files


def _given(source: Any) -> Rows:
    if not isinstance(source, tuple | list) or len(source) not in (2, 3):
        raise InputError("give (X, y), (X, y, weights), a file or a bundled set's name.")
    X, y, weights = (*source, None)[:3]
    check_same_order(X, y=y, weights=weights)
    table = as_table(X)
    if isinstance(X, pd.DataFrame):
        declared = frozenset(X.columns)
    else:
        names: Any = table.names if table.named else range(len(table.columns))
        arrays = dict(zip(names, table.arrays(None), strict=True))
        X = pd.DataFrame({name: _as_series(array) for name, array in arrays.items()})
        declared = frozenset(name for name in names if getattr(arrays[name], "declared", False))
    y = _as_series(as_target(y, len(X))[0])
    rows = Rows(X, y, row_weights(weights, len(X)), declared)
    return rows if rows.weights is None else rows.take(rows.weights > 0)


def _as_series(array: Any) -> pd.Series:
    if not isinstance(array, Coded):
        return pd.Series(array)
    values = pd.Categorical.from_codes(array.codes, pd.Index(array.values), array.ordered)
    if not array.categories:
        return pd.Series(values).astype(object)
    return pd.Series(values if array.declared else values.reorder_categories(sorted(array.values)))
