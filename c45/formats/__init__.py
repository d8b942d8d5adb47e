"""Data files in."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from c45.formats.arff import read_arff


@dataclass(frozen=True)
class Table:
    """A file's columns, classes and row weights, and a few words on how it was read."""

    X: pd.DataFrame
    y: pd.Series
    weights: np.ndarray | None
    summary: str


def read_table(source: str | Path, *, like: Any = None, target: str | None = None) -> Table:
    """Read a data file. The classes are in the last column unless `target` names another."""
    X = read_arff(Path(source))
    y = X.pop(target or X.columns[-1])
    return Table(X, y, None, f"Read {len(X)} rows and {X.shape[1]} columns as ARFF.")


def read(source: str | Path, **options: Any) -> tuple[pd.DataFrame, pd.Series]:
    """The columns and the classes of a data file."""
    table = read_table(source, **options)
    return table.X, table.y
