"""How time and memory grow with the rows."""

import click
import numpy as np

import c45
from benchmarks.console import Report, names_argument, with_settings
from benchmarks.measure import Figures, Settings, measure_fit
from benchmarks.odd_tables import SHAPES
from benchmarks.tables import WORKLOADS, Source

TABLES = WORKLOADS | SHAPES
COLUMNS = {
    "seconds": ".4f",
    "x previous": ".1f",
    "cases / row": ".1f",
    "ns / case": ".0f",
    "extra MiB": ".0f",
    "x table": ".1f",
}
ROWS_SAMPLED = 2_000


@click.command()
@names_argument(TABLES, default=[*WORKLOADS, "40%-unknown", "unknown-blocks", "unbalanced"])
@click.option("--steps", default=2, show_default=True, help="Sizes, each ten times the last.")
@with_settings
def scaling(settings: Settings, names: list[str], steps: int) -> None:
    """Fit c45 on ten times the rows.

    A row is a case at each test that it meets, whole or in part. "cases / row" counts those, from
    a sample of the rows, in the tree before collapsing. So it shows how the work itself grows.

    For ten million rows of 20 columns: scaling numeric --scale 5 --repeats 1
    """
    report = Report(["table", "rows"], COLUMNS)
    for name in names:
        previous = None
        for scale in (settings.scale * 10**step for step in range(steps)):
            source = TABLES[name].source(scale, settings.seed)
            figures = settings.isolated(measure_fit, "c45", source, settings.repeats)
            if previous and "seconds" in figures:
                figures["x previous"] = figures["seconds"] / previous
            if "seconds" in figures:
                figures |= settings.isolated(count_cases, source)
                n_cases = figures.get("cases / row", np.nan) * round(TABLES[name].rows * scale)
                figures["ns / case"] = 1e9 * figures["seconds"] / n_cases
            previous = figures.get("seconds")
            report.row([name, f"{round(TABLES[name].rows * scale):,}"], figures)


def count_cases(source: Source) -> Figures:
    train, _ = source()
    tree = c45.C45Classifier(pruning=None, collapse=False).fit(*train).tree_
    rows = train.X.sample(min(ROWS_SAMPLED, len(train.X)), random_state=0)
    return {
        "cases / row": np.count_nonzero(~tree.is_leaf[tree.decision_path(rows).indices]) / len(rows)
    }
