"""Saving and loading a large model, and streaming a file through `c45 predict`."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import timeit

import click
import numpy as np
import pandas as pd

import c45
from benchmarks.console import Report, with_settings
from benchmarks.measure import MIB, Figures, Settings, best_time, peak_memory
from c45.cli import main


@click.command()
@with_settings
def models(settings: Settings) -> None:
    """Time model files, and see that c45 predict's memory does not grow with its input."""
    rng, n_rows = np.random.default_rng(settings.seed), int(250_000 * settings.scale)
    X = pd.DataFrame(rng.random((n_rows, 8)).round(4), columns=list("abcdefgh"))
    model = c45.C45Classifier(mdl_correction=False, scale_min_cases=False)
    model.fit(X, (X.a + X.b + rng.random(n_rows) * 2 > 2).astype(int))
    click.echo(f"{model.unpruned_tree_.n_nodes:,} nodes, pruned to {model.tree_.n_nodes:,}")
    report = Report(["step"], {"file MiB": ".1f", "seconds": ".2f", "peak MiB": ".0f"})
    with TemporaryDirectory() as folder:
        path, data = Path(folder, "model.json"), Path(folder, "rows.csv")
        calls = {"save": lambda: c45.save(model, path), "load": lambda: c45.load(path)}
        for name, call in calls.items():
            seconds = best_time(lambda call=call: timeit(call, number=1), settings.repeats)
            report.row([name], {"seconds": seconds, "file MiB": path.stat().st_size / MIB})
        header, _, rows = X.to_csv(index=False).partition("\n")
        for copies in (4, 16):
            with data.open("w") as file:
                file.writelines([f"{header}\n", *[rows] * copies])
            report.row([f"{copies * n_rows:,} rows"], settings.isolated(_predict, path, data))


def _predict(model: Path, data: Path) -> Figures:
    arguments = ["predict", str(model), str(data), "--proba", "--output", os.devnull]
    statuses = []
    seconds = timeit(lambda: statuses.append(main(arguments)), number=1)
    if any(statuses):
        return {"note": "failed"}
    peak = peak_memory(os.getpid())
    return {"seconds": seconds, "file MiB": data.stat().st_size / MIB, "peak MiB": peak / MIB}
