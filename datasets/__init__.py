"""Classic data sets, bundled. `CATALOGUE` has the authors, source and terms of each."""

from __future__ import annotations

from importlib.resources import as_file, files
from typing import TYPE_CHECKING

from c45.checks import check_choice
from c45.datasets.catalogue import CATALOGUE, GROUPS
from c45.errors import InputError

if TYPE_CHECKING:
    from contextlib import AbstractContextManager
    from pathlib import Path

    import pandas as pd

__all__ = ["CATALOGUE", "load", "locate", "names"]


def names(group: str | None = None) -> list[str]:
    """The names of the bundled sets: all, or those of the group "uci" or "textbook"."""
    if group is not None:
        check_choice("group", group, GROUPS)
    return sorted(CATALOGUE if group is None else GROUPS[group])


def locate(name: str) -> AbstractContextManager[Path]:
    """The data set's ARFF file, for use in a `with` block."""
    if name not in CATALOGUE:
        raise InputError(f"No bundled data set is called {name!r}. Use {', '.join(names())}.")
    return as_file(files(__name__) / f"{name}.arff")


def load(name: str) -> tuple[pd.DataFrame, pd.Series]:
    """The columns and the classes of a bundled data set.

    >>> X, y = load("iris")
    >>> X.shape, y.name
    ((150, 4), 'class')
    """
    from c45.formats import read  # Listing the sets should not wait for pandas.

    with locate(name) as path:
        return read(path)
