"""Classic data sets, bundled or from OpenML. `listing()` describes the bundled ones."""

from __future__ import annotations

from importlib.resources import as_file, files
from typing import TYPE_CHECKING

from c45.datasets.catalogue import CATALOGUE, GROUPS, Entry
from c45.errors import InputError
from c45.options.declaration import one_of

if TYPE_CHECKING:
    from contextlib import AbstractContextManager
    from pathlib import Path

    import pandas as pd

__all__ = ["CATALOGUE", "GROUPS", "entry", "listing", "load", "locate", "names"]

OPENML = "openml:"


def names(group: str | None = None) -> list[str]:
    """The names of the bundled sets, sorted.

    Parameters
    ----------
    group : {"uci", "textbook"}, optional
        Only the sets of this group.
    """
    if group is not None:
        one_of(GROUPS).check("group", group)
    return sorted(CATALOGUE if group is None else GROUPS[group])


def entry(name: str) -> Entry:
    """What a bundled set is about, with its authors, source and terms.

    Parameters
    ----------
    name : str
        One of `names()`.
    """
    if name not in CATALOGUE:
        raise InputError(f"No bundled data set is called {name!r}. Use {', '.join(names())}.")
    return CATALOGUE[name]


def locate(name: str) -> AbstractContextManager[Path]:
    """A bundled set's ARFF file, gzipped if it is large, for use in a `with` block.

    Parameters
    ----------
    name : str
        One of `names()`.
    """
    entry(name)  # Refuses any other name.
    plain = files(__name__) / f"{name}.arff"
    return as_file(plain if plain.is_file() else files(__name__) / f"{name}.arff.gz")


def load(name: str) -> tuple[pd.DataFrame, pd.Series]:
    """The columns and the classes of a data set.

    Parameters
    ----------
    name : str
        One of `names()`, or "openml:ID", which is downloaded once.

    Returns
    -------
    X : DataFrame
        The columns. Categories keep their declared order, which breaks ties.
    y : Series
        The classes.

    Examples
    --------
    >>> X, y = load("iris")
    >>> X.shape, y.name
    ((150, 4), 'class')
    """
    from c45.formats import read  # Naming the sets should not wait for pandas.

    if str(name).startswith(OPENML):
        from c45.datasets.openml import fetch

        fetched: tuple[pd.DataFrame, pd.Series] = fetch(name)
        return fetched
    with locate(name) as path:
        return read(path)


def listing(group: str | None = None) -> pd.DataFrame:
    """By bundled set: its size, column types, classes and unknown values, and its credits.

    Parameters
    ----------
    group : {"uci", "textbook"}, optional
        Only the sets of this group.
    """
    import pandas as pd

    rows = {name: _measure(name) | entry(name)._asdict() for name in names(group)}
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("name")


def _measure(name: str) -> dict[str, int]:
    """A set's counts. A class that is declared but has no rows is not counted."""
    X, y = load(name)
    numeric = X.select_dtypes("number").shape[1]
    return {
        "rows": len(X),
        "numeric": numeric,
        "categorical": X.shape[1] - numeric,
        "classes": y.nunique(),
        "unknowns": int(X.isna().to_numpy().sum()),
    }
