"""`c45 datasets` and `c45 textbook`: what comes with c45."""

import click


@click.command("datasets")
@click.argument("name", required=False)
def list_datasets(name: str | None) -> None:
    """List the bundled data sets.

    With NAME, give that set's authors, source and terms.
    """
    from c45._util.text import table
    from c45.cli.report import frame_table, show
    from c45.datasets import GROUPS, entry, listing

    if name is None:
        columns = ["about", "rows", "numeric", "categorical", "classes", "unknowns"]
        frames = (listing(group)[columns].reset_index(names=group) for group in GROUPS)
        tables = (frame_table(frame, text_columns=2) for frame in frames)
        show(*tables, "For a set's authors, source and terms: c45 datasets NAME")
    else:
        show(table(entry(name)._asdict().items(), text_columns=2))


@click.command()
@click.argument("name", required=False)
def textbook(name: str | None) -> None:
    """Work through a textbook example, step by step.

    NAME can also be a method, such as id3 or pep. Without it, list the examples.
    """
    from c45._util.text import table
    from c45.cli.report import show
    from c45.textbook import BY_METHOD, EXAMPLES, run

    if name is None:
        titles = ((example.name, example.title) for example in EXAMPLES.values())
        show(table(titles, text_columns=2), "Work through one with: c45 textbook NAME")
    else:
        others = ", ".join(BY_METHOD.get(name.lower(), [])[1:])
        show(str(run(name)), *[f"More examples of this method: {others}."] * bool(others))
