"""`c45 export`: write a saved model in another form."""

import sys
from typing import Any

import click

from c45.cli.flags import EVENT, OUTPUT
from c45.errors import InputError

_FORMATS = ["text", "svg", "html", "dot", "sql", "python", "onnx"]


@click.command(params=[OUTPUT, EVENT])
@click.argument("model")
@click.option("--to", type=click.Choice(_FORMATS), help="The form to write.  [required]")
@click.option("--font", metavar="NAME", help="SVG and DOT: the font to draw with.")
@click.option("--table", metavar="[SCHEMA.]NAME", help="SQL: the table to read.  [default: data]")
@click.option(
    "--dialect",
    type=click.Choice(["sqlite", "duckdb", "postgresql"]),
    help="SQL: the database.  [default: standard SQL if the tree divides no row, else sqlite]",
)
@click.option("--name", help="SQL: the column for the class.  [default: prediction]")
@click.option("--proba", "probabilities", is_flag=True, help="SQL: add each class's probability.")
def export(
    model: str, to: str | None, output: str | None, event: str | None, font: str | None, **sql: Any
) -> None:
    """Write a saved model as a picture, a query or a program.

    MODEL is a file from c45 fit --save or, for text, sql and python, from c45 rules --save.
    """
    if to is None:  # Click's own message lists the choices on several lines.
        raise click.UsageError(
            f"Say which form to write. Pass --to with {', '.join(_FORMATS[:-1])} or {_FORMATS[-1]}."
        )
    if font is not None and to not in ("svg", "dot"):
        raise click.UsageError("--font goes only with --to svg or dot.")
    sql = {name: value for name, value in sql.items() if value not in (None, False)}
    if sql and to != "sql":
        raise click.UsageError("--table, --dialect, --name and --proba go only with --to sql.")
    if event is not None and to not in _FORMATS[:4]:
        raise click.UsageError("--event goes only with --to text, svg, html or dot.")
    if to == "onnx" and output is None and sys.stdout.isatty():
        raise click.UsageError("An ONNX model is not text. Pass --output FILE.")
    if "table" in sql:
        sql["table"] = sql["table"].split(".")

    from c45 import export as writers
    from c45.cli.outputs import check_outputs, write
    from c45.persistence import load_predictor

    check_outputs({"output": output}, model)
    if hasattr(predictor := load_predictor(model), "trees"):
        raise InputError(
            f"{model}: this model is a vote of boosted trees, not one tree. "
            "Fit without --boost or, in Python, take one from committee_.trees."
        )
    drawing = {"event": event, "font": font}
    settings = sql | {name: value for name, value in drawing.items() if value is not None}
    as_it_prints = to == "text" and not settings
    result: Any = predictor if as_it_prints else getattr(writers, f"to_{to}")(predictor, **settings)
    content = result.SerializeToString() if to == "onnx" else f"{result}".rstrip().encode() + b"\n"
    write([content], output)
