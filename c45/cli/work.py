"""`c45 work`: the working of a tree, as a teacher would write it."""

from typing import TYPE_CHECKING, Any

import click

from c45.cli.flags import flag, flags_for, take_typed
from c45.cli.help import GroupedCommand
from c45.options.growth import GrowthOptions
from c45.options.reading import ReadingOptions

if TYPE_CHECKING:
    from c45.tree.working import Working

FORMAT = flag(
    "--to",
    "The form of the working.",
    type=click.Choice(["text", "markdown", "latex"]),
    default="text",
    show_default=True,
)
_GROWTH = {name: item._replace(default=None) for name, item in GrowthOptions.declarations().items()}


def show_working(working: "Working", to: str) -> None:
    from c45.cli.outputs import write
    from c45.cli.report import show

    if to == "text":
        show(str(working))
    else:
        write([(working.to_latex() if to == "latex" else working.to_markdown()).encode()], None)


@click.command(
    cls=GroupedCommand, params=[FORMAT, *flags_for(ReadingOptions.declarations() | _GROWTH)]
)
@click.argument("data")
@click.option(
    "--method",
    type=click.Choice(["id3", "c45", "cart"], case_sensitive=False),
    default="id3",
    show_default=True,
    help="With the books' plain settings, which the flags for growth override.",
)
@click.option("--prune", "pruning", metavar="NAME", help="Work through this pruning method too.")
@click.option("--depth", type=int, help="The levels of tests to work through.")
@click.option("--cuts", default=20, show_default=True, help="The most cuts of a number to list.")
def work(data: str, method: str, to: str, depth: int | None, cuts: int, **values: Any) -> None:
    """Grow a tree, and show the calculation node by node.

    DATA is a data file, - for standard input, or the name of a bundled set such as play_tennis.
    """
    from c45.datasets.sources import read_rows
    from c45.textbook import working

    rows, _ = read_rows(data, take_typed(values, ReadingOptions.declarations()))
    options = take_typed(values, list(values))
    options |= {"categorical_features": rows.kinds} if rows.kinds else {}
    options |= {"weight_kind": rows.weight_kind} if rows.weight_kind != "auto" else {}
    show_working(working(*rows, method=method, depth=depth, cuts=cuts, **options), to)
