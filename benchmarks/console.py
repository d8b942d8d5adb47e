"""What the subcommands share: their options, and printing rows as they are measured."""

from collections.abc import Callable, Iterable
from dataclasses import fields
from functools import wraps
from math import isnan
from typing import Any

import click

from benchmarks.measure import Figures, Settings
from benchmarks.peers import PEERS

Decorator = Callable[[Callable[..., None]], Callable[..., None]]
NAME_WIDTH = 16


def with_settings(command: Callable[..., None]) -> Callable[..., None]:
    """Add the common options, and hand them to the command as its first argument."""

    @click.option("--scale", default=1.0, show_default=True, help="Multiplies generated rows.")
    @click.option("--seed", default=0, show_default=True)
    @click.option("--repeats", default=3, show_default=True, help="Runs to take the best of.")
    @click.option("--memory-cap", default=16, show_default=True, help="GiB for each process.")
    @click.option("--time-limit", default=300, show_default=True, help="CPU seconds for each.")
    @wraps(command)
    def wrapper(**options: Any) -> None:
        settings = Settings(*(options.pop(field.name) for field in fields(Settings)))
        command(settings, **options)

    return wrapper


def names_argument(choices: Iterable[str], default: Iterable[str] = ()) -> Decorator:
    """Any number of the choices. None means those of `default`, or else all."""
    return click.argument(
        "names",
        nargs=-1,
        type=click.Choice(list(choices)),
        callback=lambda _context, _argument, names: list(names or default or choices),
    )


def peers_option(default: str) -> Decorator:
    peer = click.Choice(list(PEERS))
    return click.option(
        "--peers",
        default=default,
        show_default=True,
        callback=lambda _context, _option, text: [peer(name) for name in text.split(",") if name],
        help="Separated by commas; '' for none. RSCRIPT and WEKA_JAR say where c50 and j48 are.",
    )


class Report:
    """A table whose rows appear one by one. Each column comes with the format of its figures."""

    def __init__(self, names: list[str], columns: dict[str, str]) -> None:
        self.columns = columns
        self.line(names, list(columns))

    def row(self, names: list[str], figures: Figures) -> None:
        cells = [
            "-" if isnan(value := figures.get(column, float("nan"))) else format(value, style)
            for column, style in self.columns.items()
        ]
        self.line(names, cells, figures.get("note", ""))

    def line(self, names: list[str], cells: list[str], note: str = "") -> None:
        left = "".join(name.ljust(NAME_WIDTH) for name in names)
        click.echo(f"{left}{''.join(cell.rjust(12) for cell in cells)}  {note}".rstrip())
