"""A model as one SQL query."""

from collections.abc import Sequence
from typing import Any

from c45._util.text import printable
from c45.errors import InputError, Option
from c45.export.models import plain_classes, predictor
from c45.export.sql.dialects import DIALECTS
from c45.export.sql.query import ROW, Query, case
from c45.export.sql.tree import add_tree
from c45.options.declaration import one_of
from c45.rules import RuleSet
from c45.tree import Tree

_MAX_CHAIN = 100  # Of ANDs. A chain is as deep as it is long, and databases limit that depth.


def to_sql(
    model: Any,
    table: str | Sequence[str] = "data",
    *,
    dialect: str = "sqlite",
    probabilities: bool = False,
    name: str = "prediction",
) -> str:
    """Write a model as one SQL query that predicts as it does, unknown values included.

    Parameters
    ----------
    model : Tree, RuleSet or fitted estimator
    table : str or sequence of str, default="data"
        The name of a table or view, or its parts, such as `("sales", "orders")`.
    dialect : {"sqlite", "duckdb", "postgresql"}, default="sqlite"
    probabilities : bool, default=False
        Whether to add a column such as `P(yes)` for each class.
    name : str, default="prediction"
        The name of the column that holds the predicted class.

    Returns
    -------
    str
        A query for the table's rows, numbered in `c45_row`. It has no final semicolon.

    Raises
    ------
    InputError
        If the database cannot express the names or hold so many columns.
    """
    one_of(DIALECTS).check("dialect", dialect)
    sql, model = DIALECTS[dialect], predictor(model)
    outputs = [name, *(f"P({label})" for label in plain_classes(model.schema) if probabilities)]
    if name in model.schema.names:
        raise InputError(
            f"The table has a column {name!r} already. Pass another name, such as ",
            Option("name", f"{name}_2"),
            ".",
        )
    columns = [column for column in model.schema.attributes if column.name in model.tested_columns]
    sql.check_columns([ROW, *(column.name for column in columns), *outputs])

    query = Query(sql)
    source = ".".join(map(sql.name, [table] if isinstance(table, str) else table))
    query.add("c45_rows", f"SELECT *, row_number() OVER () AS {ROW} FROM {source}", stored=True)
    readings = [f"{sql.read(column, 'r')} AS {sql.name(column.name)}" for column in columns]
    query.add("c45_values", query.select([ROW, *readings], "FROM c45_rows AS r"), stored=True)
    outputs = list(map(sql.name, outputs))
    if isinstance(model, Tree):
        add_tree(query, model, columns, outputs)
    else:
        _add_rules(query, model, outputs)
    return query.ending_with(
        query.select(
            ["r.*", *(f"result.{output}" for output in outputs)],
            f"FROM c45_rows AS r JOIN c45_result AS result ON result.{ROW} = r.{ROW}",
            f"ORDER BY r.{ROW}",
        )
    )


def _add_rules(query: Query, rules: RuleSet, outputs: list[str]) -> None:
    """Find the first rule that each row meets, and look up what it says."""
    arms = [
        f"WHEN {_all_of(list(map(query.holds, rule.conditions)))} THEN {position}"
        f"  -- {printable(str(rule.label))}"
        for position, rule in enumerate(rules)
    ]
    fired = case("", [*arms, f"ELSE {len(rules)}"]) if arms else "0"
    query.add("c45_fired", query.select([ROW, f"{fired} AS rule"], "FROM c45_values"), stored=True)
    labels = list(map(query.sql.value, rules.schema.classes.tolist()))
    chances = rules.probabilities[:, : len(outputs) - 1].tolist()
    names = [f"p{k}" for k in range(len(outputs) - 1)]
    query.add_table(
        f"c45_rules ({', '.join(['rule', 'label', *names])})",
        ([i, labels[k], *map(query.sql.double, chances[i])] for i, k in enumerate(rules.labels)),
    )
    results = ["label", *(f"CAST({name} AS DOUBLE PRECISION)" for name in names)]
    columns = [ROW, *map("{} AS {}".format, results, outputs)]
    query.add("c45_result", query.select(columns, "FROM c45_fired JOIN c45_rules USING (rule)"))


def _all_of(terms: list[str]) -> str:
    while len(terms) > _MAX_CHAIN:
        starts = range(0, len(terms), _MAX_CHAIN)
        terms = [f"({' AND '.join(terms[i : i + _MAX_CHAIN])})" for i in starts]
    return " AND ".join(terms) or "TRUE"
