"""Fitting beside the peers."""

from statistics import geometric_mean

import click

from benchmarks.console import Report, names_argument, peers_option, with_settings
from benchmarks.measure import Settings, measure_fit
from benchmarks.peers import EXACT_PEERS
from benchmarks.tables import WORKLOADS, Source

COLUMNS = {
    "seconds": ".4f",
    "x c45": ".1f",
    "extra MiB": ".0f",
    "x table": ".1f",
    "leaves": "d",
    "error %": ".1f",
}
RIVALS = {"the fastest exact peer": EXACT_PEERS, "LightGBM": ["lightgbm"]}


@click.command()
@names_argument(WORKLOADS)
@peers_option("sklearn,ydf,c50,j48,lightgbm")
@with_settings
def fit(settings: Settings, names: list[str], peers: list[str]) -> None:
    """Fit the standard workloads, on one thread.

    "x c45" is a learner's time over that of c45. "x table" is its peak extra memory over the
    table's size in float64.
    """
    sources = {name: WORKLOADS[name].source(settings.scale, settings.seed) for name in names}
    race(settings, sources, peers)


def race(settings: Settings, sources: dict[str, Source], peers: list[str]) -> None:
    """Fit every table with c45 and each peer, and sum up the ratios of their times."""
    report = Report(["table", "learner"], COLUMNS)
    ratios: dict[str, dict[str, float]] = {table: {} for table in sources}
    for table, source in sources.items():
        ours = settings.isolated(measure_fit, "c45", source, settings.repeats)
        report.row([table, "c45"], ours)
        for peer in peers:
            theirs = settings.isolated(measure_fit, peer, source, settings.repeats)
            if "seconds" in ours and "seconds" in theirs:
                theirs["x c45"] = ratios[table][peer] = theirs["seconds"] / ours["seconds"]
            report.row([table, peer], theirs)
        click.echo()
    for title, rivals in RIVALS.items():
        summarise(title, rivals, ratios)


def summarise(title: str, rivals: list[str], ratios: dict[str, dict[str, float]]) -> None:
    leads = {
        table: min(measured)
        for table, by_peer in ratios.items()
        if (measured := [by_peer[rival] for rival in rivals if rival in by_peer])
    }
    if leads:
        worst = min(leads, key=leads.__getitem__)
        click.echo(
            f"Against {title}: geometric mean {geometric_mean(leads.values()):.1f}x over "
            f"{len(leads)} of {len(ratios)} tables; lowest {leads[worst]:.1f}x ({worst})."
        )
