"""A table that nothing was tuned to, in every form that a feature takes it."""

from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

import c45
from benchmarks.peers.learner import coded
from benchmarks.peers.python import scikit_learn_tree
from benchmarks.tables import Array, blank, classify

CLASSES = ["paid", "late", "lost"]
CATEGORIES = {"owner": 2, "purpose": 5, "trade": 12, "region": 30}
ESTIMATORS = {
    "tree": c45.C45Classifier,
    "rules": c45.C45RulesClassifier,
    "boosted": c45.C45BoostClassifier,
}


def loans(rng: Generator, rows: int) -> tuple[pd.DataFrame, pd.Series]:
    """Skewed and correlated amounts, counts, and categories of which a few are common.

    There are 12 columns and 3 classes. In four of the columns 5% of the cells are unknown.
    """
    hidden = rng.standard_normal((rows, 6))
    X = pd.DataFrame(
        {
            "income": np.exp(10 + hidden[:, 0] / 2).round(-1),
            "amount": np.exp(8 + hidden[:, 0] / 2 + hidden[:, 1]).round(2),
            "age": (45 + 12 * hidden[:, 2]).clip(18, 90).round(),
            "rate": (6 + hidden[:, 3] - hidden[:, 0] / 2).round(2),
            "arrears": rng.poisson(np.exp(hidden[:, 4] - 1)),
            "score": hidden[:, 5],
            "months": rng.choice([12, 24, 36, 60], rows),
            "balance": (rng.exponential(900, rows) * (rng.random(rows) < 0.6)).round(2),
        }
    )
    effects = []
    for name, size in CATEGORIES.items():
        shares = 1 / np.arange(1, size + 1)
        codes = rng.choice(size, rows, p=shares / shares.sum())
        X[name] = pd.Categorical.from_codes(codes, [f"{name}_{i}" for i in range(size)])
        effects.append(np.cos(2 * codes))
    y = classify(rng, np.column_stack([hidden, *effects[:3]]), len(CLASSES), 0.08)
    gappy = ["income", "age", "score", "trade"]
    X[gappy] = blank(rng, X[gappy], 0.05)
    return X, pd.Series(pd.Categorical.from_codes(y, CLASSES), name="outcome")


class Sample:
    """Each form is made when it is first asked for, before any timing starts."""

    def __init__(self, rows: int, seed: int, folder: Path) -> None:
        self.X, self.y = loans(np.random.default_rng(seed), rows)
        self.folder = folder / str(rows)
        self.folder.mkdir()
        self.model: Callable[[str], Any] = cache(lambda kind: ESTIMATORS[kind]().fit(*self.frame))
        self.categorical = [self.X.columns.get_loc(name) for name in CATEGORIES]

    @property
    def frame(self) -> tuple[pd.DataFrame, pd.Series]:
        return self.X, self.y

    @cached_property
    def arrays(self) -> tuple[Array, Array]:
        """Categories and classes are numbers here."""
        return np.ascontiguousarray(coded(self.X), float), self.y.cat.codes.to_numpy()

    @cached_property
    def texts(self) -> pd.DataFrame:
        """As `read_csv` gives the table."""
        return pd.read_csv(self.file("csv")).iloc[:, :-1]

    @cached_property
    def weights(self) -> Array:
        return np.random.default_rng(0).lognormal(5, 0.5, len(self.y))

    @cached_property
    def array_model(self) -> Any:
        return c45.C45Classifier(categorical_features=self.categorical).fit(*self.arrays)

    @cached_property
    def peer_model(self) -> Any:
        return scikit_learn_tree().fit(*self.arrays)

    def saved(self, kind: str) -> Path:
        path = self.folder / f"{kind}.json"
        if not path.exists():
            c45.save(self.model(kind), path)
        return path

    def file(self, suffix: str) -> Path:
        path = self.folder / f"loans.{suffix}"
        if not path.exists():
            WRITERS[suffix](self.X.join(self.y), path)
        return path


def _bare_rows(table: pd.DataFrame) -> str:
    return table.to_csv(header=False, index=False, na_rep="?")


def _declarations(table: pd.DataFrame, categories: str, number: str) -> dict[Any, str]:
    return {
        name: categories.format(",".join(dtype.categories)) if dtype == "category" else number
        for name, dtype in table.dtypes.items()
    }


def _write_arff(table: pd.DataFrame, path: Path) -> None:
    kinds = _declarations(table, "{{{}}}", "numeric")
    header = "".join(f"@attribute {name} {kind}\n" for name, kind in kinds.items())
    path.write_text(f"@relation loans\n{header}@data\n{_bare_rows(table)}")


def _write_names_and_data(table: pd.DataFrame, path: Path) -> None:
    *columns, (_, classes) = _declarations(table, "{}", "continuous").items()
    lines = [classes, *(f"{name}: {kind}" for name, kind in columns)]
    path.with_suffix(".names").write_text("".join(f"{line}.\n" for line in lines))
    path.write_text(_bare_rows(table))


WRITERS: dict[str, Callable[[pd.DataFrame, Path], object]] = {
    "csv": lambda table, path: table.to_csv(path, index=False),
    "arff": _write_arff,
    "data": _write_names_and_data,
    "parquet": lambda table, path: table.to_parquet(path),
    "xlsx": lambda table, path: table.to_excel(path, index=False),
}
