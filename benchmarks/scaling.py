"""How time and memory grow with the rows."""

import click

from benchmarks.console import Report, names_argument, with_settings
from benchmarks.measure import Settings, measure_fit
from benchmarks.odd_tables import SHAPES
from benchmarks.tables import WORKLOADS

TABLES = WORKLOADS | SHAPES
COLUMNS = {"seconds": ".4f", "x previous": ".1f", "extra MiB": ".0f", "x table": ".1f"}


@click.command()
@names_argument(TABLES, default=[*WORKLOADS, "40%-unknown", "unbalanced"])
@click.option("--steps", default=2, show_default=True, help="Sizes, each ten times the last.")
@with_settings
def scaling(settings: Settings, names: list[str], steps: int) -> None:
    """Fit c45 on ten times the rows.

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
            previous = figures.get("seconds")
            report.row([name, f"{round(TABLES[name].rows * scale):,}"], figures)
