"""Predicting beside scikit-learn."""

from functools import partial
from timeit import timeit
from typing import Any

import click
import numpy as np

from benchmarks.console import Report, names_argument, with_settings
from benchmarks.measure import Figures, Settings, best_time
from benchmarks.peers.learner import coded
from benchmarks.peers.python import C45, ScikitLearn
from benchmarks.tables import WORKLOADS, Source

COLUMNS = {"c45 ms": ".3f", "sklearn ms": ".3f", "x c45": ".1f"}


@click.command()
@names_argument(WORKLOADS, default=["numeric", "multiclass", "lowcard", "categorical"])
@with_settings
def predict(settings: Settings, names: list[str]) -> None:
    """Predict a batch and a single row, from frames and arrays.

    The batch is a new table as large as the training one. Arrays hold categories as numbers.
    """
    report = Report(["table", "input"], COLUMNS)
    for name in names:
        source = WORKLOADS[name].source(settings.scale, settings.seed)
        fresh = WORKLOADS[name].source(settings.scale, settings.seed + 1)
        for form in ("frame", "array"):
            ours, theirs = (
                settings.isolated(measure_predict, learner, form, source, fresh, settings.repeats)
                for learner in (C45, ScikitLearn)
            )
            for size in ("batch", "one row"):
                a, b = ours.get(size, np.nan), theirs.get(size, np.nan)
                figures = {"c45 ms": 1000 * a, "sklearn ms": 1000 * b, "x c45": b / a}
                report.row([name, f"{form}, {size}"], theirs | ours | figures)


def measure_predict(
    kind: type[C45 | ScikitLearn], form: str, source: Source, fresh: Source, repeats: int
) -> Figures:
    train, batch = source()[0], fresh()[0]
    learner = kind(train, batch)
    table: Any = learner.prepared
    rows: Any = learner.prepare(batch).X
    if form == "array":
        table = np.ascontiguousarray(coded(train.X), float), train.y, train.weights
        rows = np.ascontiguousarray(coded(batch.X), float)
    model = learner.fit(table)
    return {
        size: best_time(partial(timeit, partial(model.predict, X), number=1), repeats)
        for size, X in {"batch": rows, "one row": rows[:1]}.items()
    }
