"""`c45 segments`: a saved tree's leaves as a table, with its charts."""

from typing import Any

import click

from c45.cli.flags import EVENT, flag, flags_for, take_typed
from c45.errors import InputError
from c45.options.reading import ColumnOptions, LayoutOptions

_FILES = [
    flag("--output", "Write every figure as CSV, instead of printing a few.", metavar="FILE"),
    flag("--gains", "Draw the gains chart as SVG.", metavar="FILE"),
    flag("--calibration", "Draw the calibration chart as SVG.", metavar="FILE"),
]
_READING = {"weights": ColumnOptions.declarations()["weights"], **LayoutOptions.declarations()}


@click.command(params=[EVENT, *_FILES, *flags_for(_READING)])
@click.argument("model")
@click.argument("data", required=False)
def segments(model: str, data: str | None, event: str | None, **flags: Any) -> None:
    """Describe each leaf of a saved tree, with its rule and its rate.

    MODEL is a file from c45 fit --save. The figures are for the rows of DATA, beside those for the
    training rows. Without DATA, they are for the training rows.
    """
    from c45 import export
    from c45.cli.outputs import check_ending, check_outputs, write
    from c45.cli.report import segments_in_brief, show
    from c45.datasets.sources import read_rows
    from c45.export.segments import as_csv
    from c45.persistence import load_predictor
    from c45.tree import Tree

    reading = take_typed(flags, _READING)
    if reading and data is None:
        raise click.UsageError("The flags for reading a file need DATA. Name it after MODEL.")
    for name, path in flags.items():
        check_ending(name, path, ".csv" if name == "output" else ".svg")
    check_outputs(flags, model, data)
    if not isinstance(tree := load_predictor(model), Tree):
        raise InputError(f"{model}: this model is not one tree. Give one from c45 fit --save.")
    if data is None:
        table = tree.segments(event=event)
    else:
        rows, _ = read_rows(data, reading, like=tree.schema)
        table = tree.segments(*rows, event=event, weight_kind=rows.weight_kind)
    for name, draw in (("gains", export.to_gains_svg), ("calibration", export.to_calibration_svg)):
        if flags[name] is not None:
            write([draw(table).encode()], flags[name])
    if flags["output"] is None:
        show(*segments_in_brief(table))
    else:
        write([as_csv(table)], flags["output"])
