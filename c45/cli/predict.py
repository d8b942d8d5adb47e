"""`c45 predict`: classify a file's rows with a saved model."""

from pathlib import Path
from typing import Any

import click

from c45.cli import options
from c45.errors import InputError, Option


@click.command()
@click.argument("model")
@click.argument("data")
@click.option("--proba", is_flag=True, help="Add each class's probability.")
@options.output_option
@options.layout_options
def predict(
    model: str, data: str, proba: bool, output: str | None, reading: dict[str, Any]
) -> None:
    """Classify rows with a saved model, and write CSV.

    MODEL is a file from c45 fit --save or c45 rules --save. DATA is a data file, - for standard
    input, or the name of a bundled set. Its columns are matched by name.
    """
    from c45.cli.outputs import check_outputs, write
    from c45.cli.predictions import as_csv
    from c45.formats import read_chunks
    from c45.formats.files import PARQUET, WORKBOOKS
    from c45.persistence import load_predictor
    from c45.sources import locate

    check_outputs({"output": output}, model, data)
    if output is not None and Path(output).suffix.lower() in WORKBOOKS + PARQUET:
        raise InputError(Option("output", output), " would hold CSV text. End its name with .csv.")
    predictor = load_predictor(model)
    with locate(data) as path:
        chunks = (table.X for table in read_chunks(path, predictor.schema, **reading))
        texts = as_csv(predictor, chunks, proba=proba)
        write((text.encode(errors="backslashreplace") for text in texts), output)
