"""`c45 textbook`: the books' worked examples."""

import click


@click.command()
@click.argument("name", required=False)
def textbook(name: str | None) -> None:
    """Work through a textbook example, step by step.

    Without NAME, list the examples.
    """
    from c45.cli.layout import show
    from c45.export.alignment import table
    from c45.textbook import EXAMPLES, run

    if name is None:
        titles = ((example.name, example.title) for example in EXAMPLES.values())
        show(table(titles, text_columns=2), "Work through one with: c45 textbook NAME")
    else:
        show(str(run(name)))
