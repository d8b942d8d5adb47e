"""Seeded random tables with something to learn in them."""

import numpy as np
import pandas as pd


def categories(rng, rows, size):
    """Unevenly frequent categories, declared in no sorted order; some may never occur."""
    names = [f"v{i}" for i in rng.permutation(size)]
    return pd.Categorical.from_codes(rng.choice(size, rows, p=rng.dirichlet([1] * size)), names)


COLUMNS = {
    "distinct": lambda rng, rows: rng.normal(size=rows),
    "sorted": lambda rng, rows: np.sort(rng.normal(size=rows)),
    "rounded": lambda rng, rows: rng.normal(size=rows).round(rng.integers(1, 3)),
    "mostly_zero": lambda rng, rows: rng.exponential(size=rows) * (rng.random(rows) < 0.3),
    "few": lambda rng, rows: rng.integers(rng.integers(3, 33), size=rows) / 10,
    "flag": lambda rng, rows: rng.integers(2, size=rows).astype(float),
    "constant": lambda rng, rows: np.ones(rows),
    "category": lambda rng, rows: categories(rng, rows, rng.integers(2, 7)),
    "large_category": lambda rng, rows: categories(rng, rows, rng.integers(256, 400)),
}
ORDINARY = [kind for kind in COLUMNS if kind != "large_category"] + ["category"] * 2

WEIGHTS = {
    "unit": lambda rng, rows: None,
    "whole": lambda rng, rows: rng.integers(4, size=rows),
    "real": lambda rng, rows: rng.uniform(0.1, 3, size=rows),
    "small": lambda rng, rows: rng.dirichlet([1] * rows),
}


def random_table(seed, rows=150, classes=3, unknown=0.1, weights="unit", kinds=None):
    """`X`, `y` and weights. About two columns in three have the share `unknown` blanked out."""
    rng = np.random.default_rng(seed)
    kinds = kinds or rng.choice(ORDINARY, size=rng.integers(3, 7))
    X = pd.DataFrame({f"{kind}{i}": COLUMNS[kind](rng, rows) for i, kind in enumerate(kinds)})

    # Each fifth of a number's range, and each category, favours classes of its own.
    votes = rng.gumbel(size=(rows, classes)) * 0.7
    for _, column in X.items():
        is_category = column.dtype == "category"
        levels = column.cat.codes if is_category else (column.rank(pct=True) * 4.99).astype(int)
        votes += rng.normal(size=(int(levels.max()) + 1, classes))[levels]
    codes = votes.argmax(axis=1)
    names = [f"class{i}" for i in rng.permutation(classes)]
    y = pd.Series(pd.Categorical.from_codes(codes, names))

    blank = rng.random(X.shape) < unknown * (rng.random(X.shape[1]) < 0.7)
    return X.mask(blank), y, WEIGHTS[weights](rng, rows)
