"""What more threads gain."""

from functools import partial
from timeit import timeit

import click

from benchmarks.console import Report, with_settings
from benchmarks.measure import Figures, Settings, best_time
from benchmarks.peers.python import C45
from benchmarks.tables import WORKLOADS, Source, real_sources

COLUMNS = {"fit s": ".4f", "fit gain": ".2f", "predict s": ".4f", "pred. gain": ".2f"}


@click.command()
@click.argument("names", nargs=-1)
@click.option("--jobs", default=2, show_default=True, help="Threads to compare with one.")
@with_settings
def threads(settings: Settings, names: list[str], jobs: int) -> None:
    """Fit and predict on several threads, and check that the tree is the same.

    The names are those that `fit` and `real` take. By default they are the standard workloads.
    """
    report = Report(["table"], COLUMNS)
    made_up = [name for name in names or WORKLOADS if name in WORKLOADS]
    real = real_sources(name for name in names if name not in WORKLOADS)
    for name, source in (settings.sources(WORKLOADS, made_up) | real).items():
        report.row([name], settings.isolated(measure_threads, source, jobs, settings.repeats))


def measure_threads(source: Source, jobs: int, repeats: int) -> Figures:
    train, test = source()
    fits, predictions, trees = [], [], []
    for n_jobs in (1, jobs):
        learner = C45(train, test, n_jobs=n_jobs)
        fits.append(best_time(learner.timed_fit, repeats))
        call = partial(learner.predict, train)
        predictions.append(best_time(partial(timeit, call, number=1), repeats))
        trees.append([learner.model.unpruned_tree_.to_dict(), learner.model.tree_.to_dict()])
    return {
        "fit s": fits[1],
        "fit gain": fits[0] / fits[1],
        "predict s": predictions[1],
        "pred. gain": predictions[0] / predictions[1],
        "note": "same tree" if trees[0] == trees[1] else "THE TREES DIFFER",
    }
