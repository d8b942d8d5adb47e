"""Shapes to check c45 on but not to tune it to: they show whether its speed has cliffs."""

from functools import partial

import numpy as np
from numpy.random import Generator

from benchmarks.tables import Table, Workload, category_columns, classify, gaussian, number_columns


def presorted(rng: Generator, rows: int) -> Table:
    """Half of the causes rise or fall with the row number, as in a time series."""
    values = rng.standard_normal((rows, 20))
    values[:, ::2] = np.sort(values[:, ::2], axis=0)
    values[:, ::4] *= -1
    return Table(number_columns(values), classify(rng, values[:, :8], 2, 0.05))


def tied(rng: Generator, rows: int) -> Table:
    """From about 5 to about 300 distinct values a column."""
    X, y, _ = gaussian(rng, rows)
    return Table((X * np.geomspace(0.5, 40, 20)).round(), y)


def sparse(rng: Generator, rows: int) -> Table:
    """Nine cells in ten are zero and the rest distinct."""
    values = rng.normal(scale=3, size=(rows, 20)) * (rng.random((rows, 20)) < 0.1)
    return Table(number_columns(values), classify(rng, values[:, :8], 2, 0.05))


def weighted(rng: Generator, rows: int) -> Table:
    return gaussian(rng, rows)._replace(weights=rng.lognormal(size=rows))


def postcodes(rng: Generator, rows: int) -> Table:
    """Ten real columns and one of 5,000 categories, which matters too."""
    values = rng.standard_normal((rows, 10))
    places, causes = category_columns(rng, rows, [5000])
    y = classify(rng, np.column_stack([values[:, :7], causes]), 2, 0.05)
    return Table(number_columns(values).join(places), y)


def unbalanced(rng: Generator, rows: int) -> Table:
    """The class alternates in 200 stripes of one column, so each test peels off one stripe."""
    values = rng.random((rows, 10))
    values[:, 0] = (rng.permutation(rows) + 0.5) / rows
    return Table(number_columns(values), (values[:, 0] * 200).astype(int) % 2)


def in_blocks(rng: Generator, rows: int) -> Table:
    """A survey in 8 parts of 5 questions. Each person was asked only 30% of the parts."""
    X, causes = category_columns(rng, rows, [4] * 40)
    skipped = (rng.random((rows, 8)) < 0.7).repeat(5, axis=1)
    return Table(X.mask(skipped), classify(rng, causes[:, ::5], 2, 0.1))


def many_classes(rng: Generator, rows: int) -> Table:
    """As many classes as c45 allows, with two rows each at the usual size."""
    return Table(number_columns(rng.standard_normal((rows, 20))), np.arange(rows) % 10_000)


SHAPES = {
    "small": Workload(gaussian, 2_000),
    "narrow": Workload(partial(gaussian, columns=3), 500_000),
    "noisy": Workload(partial(gaussian, noise=0.6), 100_000),
    "5-classes": Workload(partial(gaussian, classes=5), 100_000),
    "200-classes": Workload(partial(gaussian, classes=200), 30_000),
    "sorted": Workload(presorted, 100_000),
    "ties": Workload(tied, 100_000),
    "sparse": Workload(sparse, 100_000),
    "40%-unknown": Workload(partial(gaussian, unknown=0.4), 50_000),
    "unknown-blocks": Workload(in_blocks, 10_000),
    "10000-classes": Workload(many_classes, 20_000),
    "weighted": Workload(weighted, 100_000),
    "5000-categories": Workload(postcodes, 100_000),
    "unbalanced": Workload(unbalanced, 50_000),
}
