"""A model as one SQL query."""

from collections.abc import Sequence
from typing import Any

from c45.errors import InputError, Option
from c45.export.models import plain_classes, predictor
from c45.export.sql.dialects import DIALECTS, STANDARD
from c45.export.sql.query import LEAF, ROW, Query, finished
from c45.export.sql.tree import add_tree
from c45.export.sql.whole_rows import add_lookup, divides_rows, plain_query
from c45.options.declaration import one_of
from c45.tree import Tree


def to_sql(
    model: Any,
    table: str | Sequence[str] = "data",
    *,
    dialect: str | None = None,
    probabilities: bool = False,
    name: str = "prediction",
) -> str:
    """Write a model as one SQL query that predicts as it does, unknown values included.

    Parameters
    ----------
    model : Tree, RuleSet or fitted estimator
    table : str or sequence of str, default="data"
        The name of a table or view, or its parts, such as `("sales", "orders")`.
    dialect : {"sqlite", "duckdb", "postgresql"}, optional
        A dialect also reads untidy cells as `predict` does. Without one, a tree that can divide no
        row is one plain CASE in standard SQL, which gives NULL for a row with such a cell. Any
        other model is written for SQLite.
    probabilities : bool, default=False
        Whether to add a column such as `P(yes)` for each class.
    name : str, default="prediction"
        The name of the column that holds the predicted class.

    Returns
    -------
    str
        A query for the table's rows, numbered in `c45_row`. If the tree can divide no row,
        `c45_leaf` has the leaf, as from `apply`. There is no final semicolon.

    Raises
    ------
    InputError
        If the database cannot express the names or hold so many columns.
    """
    if dialect is not None:
        one_of(DIALECTS).check("dialect", dialect)
    model = predictor(model)
    has_leaf = isinstance(model, Tree) and not divides_rows(model)
    sql = STANDARD if has_leaf and dialect is None else DIALECTS[dialect or "sqlite"]
    outputs = [name, *(f"P({label})" for label in plain_classes(model.schema) if probabilities)]
    if name in model.schema.names:
        raise InputError(
            f"The table has a column {name!r} already. Pass another name, such as ",
            Option("name", f"{name}_2"),
            ".",
        )
    columns = [column for column in model.schema.attributes if column.name in model.tested_columns]
    leaf = [LEAF] if has_leaf else []
    sql.check_columns([ROW, *leaf, *(column.name for column in columns), *outputs])

    query, outputs = Query(sql), list(map(sql.name, outputs))
    source = ".".join(map(sql.name, [table] if isinstance(table, str) else table))
    if isinstance(model, Tree) and sql is STANDARD:
        return finished(plain_query(query, model, source, outputs))
    query.add("c45_rows", f"SELECT *, row_number() OVER () AS {ROW} FROM {source}", stored=True)
    readings = [f"{sql.read(column, 'r')} AS {sql.name(column.name)}" for column in columns]
    query.add("c45_values", query.select([ROW, *readings], "FROM c45_rows AS r"), stored=True)
    if isinstance(model, Tree) and not has_leaf:
        add_tree(query, model, columns, outputs)
    else:
        add_lookup(query, model, outputs)
    select = query.select(
        ["r.*", *(f"result.{output}" for output in [*leaf, *outputs])],
        f"FROM c45_rows AS r JOIN c45_result AS result ON result.{ROW} = r.{ROW}",
        f"ORDER BY r.{ROW}",
    )
    return finished(query.ending_with(select, recursive=isinstance(model, Tree) and not has_leaf))
