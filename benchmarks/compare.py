"""Repeated cross-validation of the bundled sets, beside scikit-learn's."""

import warnings
from collections import Counter
from functools import partial
from timeit import timeit

import click
import numpy as np
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score

import c45
from benchmarks.console import Report, with_settings
from benchmarks.measure import Figures, Settings, best_time
from benchmarks.peers.learner import coded
from benchmarks.peers.python import scikit_learn_tree


@click.command()
@click.argument("data", nargs=-1)
@with_settings
def compare(settings: Settings, data: tuple[str, ...]) -> None:
    """Run 10 x 10 folds with c45.compare, and with cross_val_score on coded arrays."""
    report = Report(["set"], {"c45 s": ".2f", "sklearn s": ".2f", "x faster": ".1f"})
    total: Counter[str] = Counter()
    for name in data or c45.datasets.names("uci"):
        figures = settings.isolated(measure, name, settings)
        if "note" not in figures:
            total.update(figures)
        report.row([name], with_ratio(figures))
    report.row(["all"], with_ratio(dict(total)))


def with_ratio(figures: Figures) -> Figures:
    return figures | {"x faster": figures.get("sklearn s", np.nan) / figures.get("c45 s", np.nan)}


def measure(name: str, settings: Settings) -> Figures:
    X, y = c45.datasets.load(name)
    learners = {"c45": c45.C45Classifier()}
    runs = {
        "c45 s": partial(c45.compare, learners, {name: (X, y)}, progress=False),
        "sklearn s": partial(
            cross_val_score,
            scikit_learn_tree(),
            coded(X).to_numpy(np.float32),
            y.cat.codes.to_numpy(),
            cv=RepeatedStratifiedKFold(n_splits=10, n_repeats=10, random_state=settings.seed),
        ),
    }
    with warnings.catch_warnings(action="ignore"):  # Some classes have fewer rows than folds.
        return {
            label: best_time(partial(timeit, run, number=1), settings.repeats)
            for label, run in runs.items()
        }
