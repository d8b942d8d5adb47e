"""Reading files beside pandas and liac-arff."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time
from timeit import timeit
from typing import Any

import click
import numpy as np
import pandas as pd

import c45
from benchmarks.console import Report, names_argument, with_settings
from benchmarks.measure import Figures, Settings, best_time

COLUMNS = {"MB": ".1f", "c45 s": ".3f", "peer s": ".3f", "c45 / peer": ".2f", "CPU ratio": ".2f"}
CSV_BYTES, ARFF_BYTES = 100e6, 10e6
COLOURS = ["red", "green", "blue sky"]

# Each makes a column of n rows.
MAKERS: dict[str, Callable[[np.random.Generator, int], Any]] = {
    "double": lambda rng, n: rng.normal(size=n),
    "rounded": lambda rng, n: rng.normal(size=n).round(4),
    "integer": lambda rng, n: rng.integers(0, 100_000, n),
    "word": lambda rng, n: rng.choice(COLOURS, n),
    "id": lambda rng, n: [f"user-{i:08}" for i in rng.permutation(n)],
    "time": lambda rng, n: rng.integers(1.5e9, 1.7e9, n).astype("datetime64[s]"),
}
CSV_FILES = {
    "mixed": {"rounded": 6, "integer": 3, "word": 4},
    "numeric": {"double": 20},
    "text": {"word": 20},
    "ids": {"id": 1, "rounded": 6, "word": 4},
    "timestamps": {"time": 1, "rounded": 6, "word": 4},
    "wide": {"rounded": 5000},
}
ARFF_FILES = ["soybean", "credit-g", "vote"]


@click.command()
@names_argument([*CSV_FILES, *ARFF_FILES])
@with_settings
def reading(settings: Settings, names: list[str]) -> None:
    """Read CSV files of 100 MB beside pandas.read_csv, and ARFF files beside liac-arff.

    An ARFF file is a bundled set, as it is and with its rows repeated to fill 10 MB.
    Both may use several threads, so the ratio of processor time is shown too.
    """
    report = Report(["file"], COLUMNS)
    with TemporaryDirectory() as folder:
        for name in names:
            if name in CSV_FILES:
                files = {f"{name}.csv": _csv(name, CSV_BYTES * settings.scale, settings.seed)}
            else:
                large = _arff(name, ARFF_BYTES * settings.scale)
                files = {f"{name}.arff": _arff(name, 0), f"{name}+.arff": large}
            for file, text in files.items():
                path = Path(folder, file)
                path.write_text(text, "utf-8")
                report.row([file], settings.isolated(measure_reading, path, settings.repeats))


def measure_reading(path: Path, repeats: int) -> Figures:
    readers = (c45.read, pd.read_csv if path.suffix == ".csv" else liac_arff)
    (ours, theirs), (our_cpu, their_cpu) = (
        [
            best_time(partial(timeit, partial(read, path), timer=clock, number=1), repeats)
            for read in readers
        ]
        for clock in (perf_counter, process_time)
    )
    figures = (path.stat().st_size / 1e6, ours, theirs, ours / theirs, our_cpu / their_cpu)
    return dict(zip(COLUMNS, figures, strict=True))


def liac_arff(path: Path) -> Any:
    import arff

    with path.open(encoding="utf-8") as file:
        return arff.load(file)


def _csv(name: str, size: float, seed: int) -> str:
    def text(n_rows: int) -> str:
        rng = np.random.default_rng(seed)
        columns = {
            f"{kind}{i}": MAKERS[kind](rng, n_rows)
            for kind, count in CSV_FILES[name].items()
            for i in range(count)
        }
        return pd.DataFrame(columns | {"y": rng.choice(["yes", "no"], n_rows)}).to_csv(index=False)

    return text(round(size * 200 / len(text(200).partition("\n")[2])))


def _arff(name: str, size: float) -> str:
    with c45.datasets.locate(name) as path:
        text = path.read_text("utf-8")
    rows = text[text.lower().rindex("@data") + len("@data") :]
    return text + rows * int(size / len(rows))
