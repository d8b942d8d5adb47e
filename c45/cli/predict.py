"""`c45 predict`: classify a file's rows with a saved model."""

from pathlib import Path
from typing import Any

import click

from c45.cli.flags import OUTPUT, flags_for, take_typed
from c45.errors import InputError, Option
from c45.options.reading import LayoutOptions


@click.command(params=[OUTPUT, *flags_for(LayoutOptions.declarations())])
@click.argument("model")
@click.argument("data")
@click.option("--proba", is_flag=True, help="Add each class's probability.")
@click.option("--leaf", is_flag=True, help="Add the number of each row's leaf.")
@click.option("--rule", is_flag=True, help="Add each row's rule, in words.")
@click.option("--copy", metavar="COLUMN", multiple=True, help="Copy this column too. Repeatable.")
@click.option("--name", help="The column for the predicted class.  [default: the target's name]")
def predict(model: str, data: str, copy: tuple[str, ...], output: str | None, **flags: Any) -> None:
    """Classify rows with a saved model, and write CSV.

    MODEL is a file from c45 fit --save or c45 rules --save. DATA is a data file, - for standard
    input, or the name of a bundled set. Its columns are matched by name.
    """
    from c45.cli.outputs import check_outputs, write
    from c45.datasets.sources import locate
    from c45.export.predictions import as_csv
    from c45.formats import read_chunks
    from c45.formats.files import PARQUET, WORKBOOKS
    from c45.persistence import load_predictor

    check_outputs({"output": output}, model, data)
    if output is not None and Path(output).suffix.lower() in WORKBOOKS + PARQUET:
        raise InputError(Option("output", output), " would hold CSV text. End its name with .csv.")
    predictor, reading = load_predictor(model), take_typed(flags, LayoutOptions.declarations())
    with locate(data) as path:
        chunks = read_chunks(path, predictor.schema, copy=copy, **reading)
        texts = as_csv(predictor, chunks, **flags)
        write((text.encode(errors="backslashreplace") for text in texts), output)
