"""The memory of `c45 predict` as its input grows."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import timeit

import click

import c45
from benchmarks.console import Report, with_settings
from benchmarks.measure import MIB, Figures, Settings, peak_memory
from benchmarks.tables import WORKLOADS
from c45.cli import main


@click.command()
@with_settings
def streaming(settings: Settings) -> None:
    """See that c45 predict's memory does not grow with the file that it classifies."""
    (X, y, _), _ = WORKLOADS["mixed"].source(settings.scale, settings.seed)()
    header, _, rows = X.to_csv(index=False).partition("\n")
    report = Report(["rows"], {"file MiB": ".1f", "seconds": ".2f", "peak MiB": ".0f"})
    with TemporaryDirectory() as folder:
        model, data = Path(folder, "model.json"), Path(folder, "rows.csv")
        c45.save(c45.C45Classifier().fit(X, y), model)
        for copies in (5, 20):
            with data.open("w") as file:
                file.writelines([f"{header}\n", *[rows] * copies])
            report.row([f"{copies * len(X):,}"], settings.isolated(measure_predict, model, data))


def measure_predict(model: Path, data: Path) -> Figures:
    arguments = ["predict", str(model), str(data), "--proba", "--output", os.devnull]
    statuses = []
    seconds = timeit(lambda: statuses.append(main(arguments)), number=1)
    if any(statuses):
        return {"note": "failed"}
    peak = peak_memory(os.getpid())
    return {"seconds": seconds, "file MiB": data.stat().st_size / MIB, "peak MiB": peak / MIB}
