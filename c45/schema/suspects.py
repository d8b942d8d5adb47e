"""Warnings of training columns that can be used, but probably should not be as they stand."""

from collections.abc import Container

import numpy as np

from c45.errors import warn
from c45.schema.arrays import Coded
from c45.schema.cases import Columns, Schema
from c45.schema.values import IDENTIFIER_SHARE, lookalikes, to_category, told_apart

_FEWEST_IDENTIFIERS = 10
_IF_IDENTIFIER = "If it is an identifier, drop it: it says nothing about new rows."


def warn_of_categories(where: str, column: Coded) -> None:
    """Of a category for nearly every row, and of two that may be one."""
    enough = max(IDENTIFIER_SHARE * len(column), _FEWEST_IDENTIFIERS)
    if len(column.values) >= enough and (distinct := sum(column.used())) >= enough:
        warn(f"{where} has {distinct:,} different values in {len(column):,} rows. {_IF_IDENTIFIER}")
    if not column.categories and (pair := lookalikes(list(map(to_category, column.values)))):
        warn(f"{where}: {told_apart(*pair)}")


def warn_of_giveaways(schema: Schema, columns: Columns, chosen: Container[int]) -> None:
    """Of the classes themselves, and of row numbers, which tell them if the rows are sorted.

    `chosen` are the positions of the columns whose kind the user gave.
    """
    if not schema.named:
        return
    if schema.target in schema.names:
        warn(
            f"Column {schema.target!r} has the name of y. If it holds the classes, drop it from X: "
            "the tree would only read them off."
        )
    n_rows = len(columns[0])
    if n_rows < _FEWEST_IDENTIFIERS or len(columns) < 2:
        return
    ends = columns[:, -1].tolist() if isinstance(columns, np.ndarray) else [c[-1] for c in columns]
    for i, last in enumerate(map(float, ends)):
        if last in (n_rows - 1, n_rows) and i not in chosen:
            attribute = schema.attributes[i]
            if attribute.kind == "numeric" and np.array_equal(
                columns[i], np.arange(last - n_rows, last) + 1
            ):
                warn(f"Column {attribute.name!r} numbers the rows. {_IF_IDENTIFIER}")
