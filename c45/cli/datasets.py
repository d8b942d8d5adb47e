"""`c45 datasets`: the bundled data sets."""

import click


@click.command("datasets")
@click.argument("name", required=False)
def list_datasets(name: str | None) -> None:
    """List the bundled data sets.

    With NAME, give that set's authors, source and terms.
    """
    from c45.cli.layout import frame_table, show
    from c45.datasets import GROUPS, entry, listing
    from c45.export.alignment import table

    if name is None:
        columns = ["about", "rows", "numeric", "categorical", "classes", "unknowns"]
        frames = (listing(group)[columns].reset_index(names=group) for group in GROUPS)
        tables = (frame_table(frame, text_columns=2) for frame in frames)
        show(*tables, "For a set's authors, source and terms: c45 datasets NAME")
    else:
        show(table(entry(name)._asdict().items(), text_columns=2))
