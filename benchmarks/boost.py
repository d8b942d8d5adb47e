"""Ten rounds of boosting beside ten trials of C5.0."""

from statistics import geometric_mean

import click

from benchmarks.console import Report, names_argument, with_settings
from benchmarks.measure import Settings, measure_fit
from benchmarks.tables import WORKLOADS

TIMES = {"seconds": ".2f", "x c45": ".1f", "rounds": "d", "leaves": "d", "error %": ".1f"}


@click.command()
@names_argument(WORKLOADS)
@with_settings
def boost(settings: Settings, names: list[str]) -> None:
    """Boost for ten rounds on one thread, beside C5.0. Times are processor seconds.

    Either learner may stop early, so "rounds" counts the trees that it kept.
    """
    report, ratios = Report(["table", "learner"], TIMES), []
    for table in names:
        source = WORKLOADS[table].source(settings.scale, settings.seed)
        ours, theirs = (
            settings.isolated(measure_fit, learner, source, settings.repeats)
            for learner in ("c45-boost", "c50-boost")
        )
        if "seconds" in ours and "seconds" in theirs:
            theirs["x c45"] = theirs["seconds"] / ours["seconds"]
            ratios.append(theirs["x c45"])
        report.row([table, "c45"], ours)
        report.row([table, "c50"], theirs)
    if ratios:
        click.echo(f"Geometric mean {geometric_mean(ratios):.1f}x; lowest {min(ratios):.1f}x.")
