"""Seeded tables, each of a shape that stresses a different path of a tree learner."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import NDArray

import c45
from benchmarks.risk_tables import LARGE_TABLES, OTHER_LARGE_TABLES

Array = NDArray[Any]
HIDDEN_UNITS = 24
CONCEPT_SEED = 2027
TEST_ROWS = 20_000
SMALL_SETS = (  # The bundled UCI sets of up to 1,000 rows.
    *("labor", "zoo", "iris", "sonar", "glass", "ionosphere", "vote", "soybean", "breast-w"),
    *("diabetes", "vehicle", "credit-g"),
)


class Table(NamedTuple):
    X: pd.DataFrame
    y: Array  # Classes numbered from 0.
    weights: Array | None = None

    def take(self, rows: slice | Array) -> "Table":
        weights = None if self.weights is None else self.weights[rows]
        return Table(self.X.iloc[rows], self.y[rows], weights)


# Gives a training and a test table. Each measuring process calls it for itself.
Source = Callable[[], tuple[Table, Table]]


@dataclass(frozen=True)
class Workload:
    build: Callable[[Generator, int], Table]
    rows: int

    def source(self, scale: float, seed: int) -> Source:
        return partial(self.draw, round(self.rows * scale), seed)

    def draw(self, rows: int, seed: int) -> tuple[Table, Table]:
        train, test = np.random.default_rng(seed).spawn(2)
        return self.build(train, rows), self.build(test, min(rows, TEST_ROWS))


def real_table(name: str) -> tuple[Table, Table]:
    """A table of R's, a file or a bundled set, as both the training and the test table."""
    if of_r := (LARGE_TABLES | OTHER_LARGE_TABLES).get(name):
        X, y = of_r.load()
    else:
        X, y = c45.read(name) if Path(name).is_file() else c45.datasets.load(name)
    X = X.astype(dict.fromkeys(X.select_dtypes(exclude="number"), "category"))
    labels = pd.Categorical(y).remove_unused_categories().codes.astype(np.intp)
    table = Table(X.set_axis([f"x{i}" for i in range(X.shape[1])], axis=1), labels)
    return table, table


def real_sources(names: Iterable[str]) -> dict[str, Source]:
    """The words "large", "other" and "small" stand for groups of tables."""
    groups = {"large": [*LARGE_TABLES, "letter"], "other": OTHER_LARGE_TABLES, "small": SMALL_SETS}
    tables = (table for name in names for table in groups.get(name, [name]))
    return {Path(name).name.partition(".")[0]: partial(real_table, name) for name in tables}


def classify(rng: Generator, causes: Array, classes: int, noise: float) -> Array:
    """Classes from a small random network that is the same for every seed, with some redrawn."""
    rows, inputs = causes.shape
    concept = np.random.default_rng(CONCEPT_SEED)
    inner = concept.standard_normal((inputs, HIDDEN_UNITS)) / inputs**0.5
    outer = concept.standard_normal((HIDDEN_UNITS, classes))
    y: Array = np.argmax(np.tanh(causes @ inner) @ outer, axis=1)
    redrawn = rng.random(rows) < noise
    y[redrawn] = rng.integers(classes, size=np.count_nonzero(redrawn))
    return y


def number_columns(values: Array) -> pd.DataFrame:
    return pd.DataFrame(values).add_prefix("x")


def category_columns(rng: Generator, rows: int, sizes: list[int]) -> tuple[pd.DataFrame, Array]:
    """Uniform categories, and as causes their positions spread from -1.5 to 1.5."""
    columns, causes = {}, []
    for i, size in enumerate(sizes):
        codes = rng.integers(size, size=rows)
        columns[f"c{i}"] = pd.Categorical.from_codes(codes, pd.Index(range(size)).map("v{}".format))
        causes.append(np.linspace(-1.5, 1.5, size)[codes])
    return pd.DataFrame(columns), np.column_stack(causes)


def blank(rng: Generator, X: pd.DataFrame, share: float) -> pd.DataFrame:
    return X.mask(rng.random(X.shape) < share) if share else X


def gaussian(
    rng: Generator,
    rows: int,
    columns: int = 20,
    classes: int = 2,
    noise: float = 0.05,
    unknown: float = 0,
) -> Table:
    """Real columns without ties. The first eight decide the class."""
    values = rng.standard_normal((rows, columns))
    y = classify(rng, values[:, :8], classes, noise)
    return Table(blank(rng, number_columns(values), unknown), y)


def forest_cover(rng: Generator, rows: int) -> Table:
    """Like UCI Covertype: 10 whole-number columns, 44 indicators and 7 classes."""
    terrain = rng.standard_normal((rows, 10))
    area = rng.integers(4, size=(rows, 1)) == np.arange(4)
    soil = rng.geometric(0.1, size=(rows, 1)).clip(max=40) == np.arange(1, 41)
    causes = np.column_stack([terrain[:, :6], 2 * area, 2 * soil[:, :4]])
    values = np.column_stack([np.rint(terrain * np.geomspace(8, 800, 10)), area, soil])
    return Table(number_columns(values), classify(rng, causes, 7, 0.02))


def survey(rng: Generator, rows: int) -> Table:
    """30 columns of 2 to 11 categories, and 3 classes. The first eight decide the class."""
    X, causes = category_columns(rng, rows, [*range(2, 12)] * 3)
    return Table(X, classify(rng, causes[:, :8], 3, 0.05))


def census(rng: Generator, rows: int) -> Table:
    """Like UCI Adult: 6 whole-number columns, 8 of categories, 1% unknown and 2 classes."""
    amounts = rng.standard_normal((rows, 6))
    categories, causes = category_columns(rng, rows, [2, 5, 6, 7, 8, 14, 16, 41])
    X = number_columns(np.rint(amounts * [12, 3, 10, 400, 7e3, 1e5])).join(categories)
    y = classify(rng, np.column_stack([amounts[:, :4], causes[:, :4]]), 2, 0.1)
    return Table(blank(rng, X, 0.01), y)


WORKLOADS = {
    "numeric": Workload(gaussian, 200_000),
    "missing": Workload(partial(gaussian, unknown=0.1), 100_000),
    "multiclass": Workload(partial(gaussian, columns=16, classes=26, noise=0.02), 100_000),
    "wide": Workload(partial(gaussian, columns=2000), 3_000),
    "lowcard": Workload(forest_cover, 200_000),
    "categorical": Workload(survey, 200_000),
    "mixed": Workload(census, 200_000),
}
