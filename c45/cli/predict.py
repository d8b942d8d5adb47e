"""`c45 predict`: classify a file's rows with a saved model."""

import sys
from contextlib import nullcontext
from typing import Any

import click

from c45.cli import options
from c45.errors import Option


@click.command()
@click.argument("model")
@click.argument("data")
@click.option("--proba", is_flag=True, help="Add each class's probability.")
@click.option("--output", metavar="FILE", help="Write here instead of to standard output.")
@options.layout_options
def predict(
    model: str, data: str, proba: bool, output: str | None, reading: dict[str, Any]
) -> None:
    """Classify rows with a saved model, and write CSV.

    MODEL is a file from c45 fit --save or c45 rules --save. DATA is a data file, - for standard
    input, or the name of a bundled set. Its columns are matched by name.
    """
    from c45.cli.outputs import check_output
    from c45.cli.predictions import as_csv
    from c45.formats import read_chunks
    from c45.persistence import load_predictor
    from c45.persistence.atomic import replacing
    from c45.sources import locate

    if output is not None:
        check_output(Option("output", output), model, data)
    predictor = load_predictor(model)
    destination = nullcontext(sys.stdout.buffer) if output is None else replacing(output)
    with locate(data) as path, destination as file:
        chunks = (table.X for table in read_chunks(path, predictor.schema, **reading))
        for text in as_csv(predictor, chunks, proba=proba):
            file.write(text.encode(errors="backslashreplace"))
            file.flush()
