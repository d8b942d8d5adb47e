"""Fitting shapes that c45 was not tuned to."""

import click

from benchmarks.console import names_argument, peers_option, with_settings
from benchmarks.fit import race
from benchmarks.measure import Settings
from benchmarks.odd_tables import SHAPES


@click.command()
@names_argument(SHAPES)
@peers_option("sklearn,ydf")
@with_settings
def shapes(settings: Settings, names: list[str], peers: list[str]) -> None:
    """Look for cliffs on unusual shapes of table."""
    sources = {name: SHAPES[name].source(settings.scale, settings.seed) for name in names}
    race(settings, sources, peers)
