"""Fitting real data sets."""

from functools import partial
from pathlib import Path

import click
import numpy as np
import pandas as pd

import c45
from benchmarks.console import peers_option, with_settings
from benchmarks.fit import race
from benchmarks.measure import Settings
from benchmarks.tables import Source, Table

SMALL_SETS = ("iris", "vote", "credit-g", "soybean")


@click.command()
@click.argument("data", nargs=-1)
@peers_option("sklearn")
@with_settings
def real(settings: Settings, data: tuple[str, ...], peers: list[str]) -> None:
    """Fit bundled sets or files, by default four small sets.

    Each is fitted whole, so the error shown is that on the training rows.
    """
    sources: dict[str, Source] = {
        Path(name).name: partial(load, name) for name in data or SMALL_SETS
    }
    race(settings, sources, peers)


def load(name: str) -> tuple[Table, Table]:
    X, y = c45.read(name) if Path(name).is_file() else c45.datasets.load(name)
    X = X.astype(dict.fromkeys(X.select_dtypes(exclude="number"), "category"))
    labels = pd.Categorical(y).remove_unused_categories().codes.astype(np.intp)
    table = Table(X.set_axis([f"x{i}" for i in range(X.shape[1])], axis=1), labels)
    return table, table
