"""One table that times every feature through each interface, at three sizes."""

import re
import resource
import subprocess
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from timeit import timeit

import click
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.features.catalogue import Feature, Job, every_feature
from benchmarks.features.sample import Sample
from benchmarks.measure import best_time

ROWS = (300, 10_000, 100_000)
START_UPS = {"--help": "import numpy", "fit vote": "import pandas"}
ENOUGH = 0.1  # Seconds. A call is repeated until its runs fill this.


@click.command()
@click.argument("pattern", default="")
@click.option("--scale", default=1.0, show_default=True, help="Multiplies the rows.")
@click.option("--seed", default=0, show_default=True)
def features(pattern: str, scale: float, seed: int) -> None:
    """Time the features whose names match the regular expression PATTERN, as Markdown.

    A cell has processor milliseconds at 300, 10,000 and 100,000 rows, and in brackets the growth
    over the last step. The peer's time is divided by c45's on the same input.
    """
    print_row(["feature", "frame, model or file", "array", "command", "peer / c45"])
    print_row(["---"] * 5)
    with TemporaryDirectory() as folder, threadpool_limits(1):
        samples = [Sample(round(rows * scale), seed, Path(folder)) for rows in ROWS]
        for feature in every_feature():
            if re.search(pattern, feature.name):
                print_row(measure_feature(feature, samples))
    for arguments, peer in START_UPS.items():
        if re.search(pattern, name := f"start-up, `c45 {arguments}`"):
            ours = best_time(partial(python_seconds, "-m", "c45", *arguments.split()), 5)
            theirs = best_time(partial(python_seconds, "-c", peer), 5)
            print_row([name, "", "", figures([1000 * ours]), f"`{peer}` {theirs / ours:.2f}"])


def measure_feature(feature: Feature, samples: list[Sample]) -> list[str]:
    jobs = (feature.python, feature.array, feature.command)
    python, array, command = (job and measure_job(job, samples) for job in jobs)
    cells = [
        f"{figures(1000 * t for t in times)} ({figures([times[-1] / times[-2]])})" if times else ""
        for times in (python, array, command)
    ]
    if not feature.peer:
        return [feature.name, *cells, ""]
    peer, job = feature.peer
    ratios = np.divide(measure_job(job, samples), array or python)
    return [feature.name, *cells, f"{peer} {figures(ratios)}"]


def measure_job(job: Job, samples: list[Sample]) -> list[float]:
    job(samples[0])()  # Keeps lazy imports out of the times.
    runs = (partial(timeit, job(sample), timer=process_time, number=1) for sample in samples)
    return [best_time(run, 1, enough=ENOUGH) for run in runs]


def python_seconds(*arguments: str) -> float:
    """The processor time of a new Python process."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, *arguments], stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def figures(values: Iterable[float]) -> str:
    """Two significant digits, or a whole number."""
    return " / ".join(f"{value:.2g}" if value < 10 else f"{value:.0f}" for value in values)


def print_row(cells: list[str]) -> None:
    click.echo(f"| {' | '.join(cells)} |")
