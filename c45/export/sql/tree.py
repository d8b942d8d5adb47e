"""A tree that can divide a row, in SQL.

A nested CASE takes each row as far as it goes whole. A recursive walk over a table of branches
then divides the rows that met an unknown value, and finishes the paths too deep for a CASE.
"""

from collections.abc import Iterator

import numpy as np

from c45 import _core
from c45._util.text import printable
from c45.export.models import plain_classes
from c45.export.sql.query import ROW, Query, case, indented, lines
from c45.schema import Attribute
from c45.tree import Tree
from c45.tree.text import format_cases

MAX_NESTING = 10  # Before version 3.46, SQLite's parser gives up not far beyond this.
_NEGLIGIBLE = 1e-100  # A share that adds nothing, well above where PostgreSQL reports underflow.


def add_tree(query: Query, tree: Tree, columns: list[Attribute], outputs: list[str]) -> None:
    """Add the steps from `c45_values`, which holds `columns`, to `c45_result`."""
    query.notes += [
        "-- This tree can divide a row among several leaves, which takes the steps below. For one",
        '-- plain CASE, fit it with unknowns="branch" (--unknowns branch) and no soft thresholds.',
    ]
    _add_walk(query, tree, columns)
    _add_result(query, tree, outputs)


def _add_walk(query: Query, tree: Tree, columns: list[Attribute]) -> None:
    start = [ROW, _nested_case(query, tree), "CAST(1 AS DOUBLE PRECISION)"]
    walk = query.select([*start, *(_encoded(query, c) for c in columns)], "FROM c45_values")
    values = [f"x{i}" for i in range(len(columns))]
    if columns:
        query.add_table(
            "c45_branches (parent, child, share, x, side, threshold, low, high, alias_low, "
            "alias_high, takes)",
            _branches(query, tree, columns),
        )
        soft = tree.tests.soft is not None
        parts = [f"WHEN {i} THEN {_part(c, values[i], soft)}" for i, c in enumerate(columns)]
        share = f"w.share * COALESCE({case('b.x', parts)}, b.share)"
        step = query.select(
            [ROW, "b.child", share, ", ".join(values)],
            "FROM c45_walk AS w JOIN c45_branches AS b ON b.parent = w.node",
            f"WHERE w.share > {_NEGLIGIBLE}",
        )
        walk = lines(walk, "UNION ALL", step)
    query.add(f"c45_walk ({', '.join([ROW, 'node', 'share', *values])})", walk)


def _nested_case(query: Query, tree: Tree) -> str:
    """The node where a row comes to rest."""
    depth = {node: depth for node, depth in tree.shape.depth_first() if depth < MAX_NESTING}
    cases: dict[int, str] = {}
    for test in sorted((n for n in depth if not tree.is_leaf[n]), reverse=True):
        if tree.test(test).is_soft:
            continue
        arms = []
        for child in tree.shape.children(test):
            note = f"  -- {leaf_text(tree, child)}" if tree.is_leaf[child] else ""
            then = cases.pop(child, f"{child}{note}")
            arms.append(f"WHEN {query.holds(tree.condition(child))} THEN {then}")
        cases[test] = case("", [*arms, f"ELSE {test}"])
    return cases.get(0, "0")


def leaf_text(tree: Tree, leaf: int) -> str:
    label = tree.schema.classes[tree.prediction[leaf]]
    return printable(f"{label} ({format_cases(tree.weight[leaf], tree.errors[leaf])})")


def _encoded(query: Query, column: Attribute) -> str:
    """A number as it is, and a category as its position from 1."""
    name = query.sql.name(column.name)
    codes = [f"WHEN {query.sql.value(v)} THEN {i}" for i, v in enumerate(column.values, 1)]
    return f"CASE {name} {' '.join(codes)} END" if codes else name


def _branches(query: Query, tree: Tree, columns: list[Attribute]) -> Iterator[list[object]]:
    """`takes` has a mark for each category: 1 if it takes the branch, 0 if not, ? if it divides.

    It is empty where each category has a branch of its own, or the query would grow as a square.
    """
    position = {column.name: i for i, column in enumerate(columns)}
    double = query.sql.double
    for node in tree.shape.inner.tolist():
        test = tree.test(node)
        categories, x = test.column.values, position[test.column.name]
        grouped = categories and test.kind != _core.TestKind.MULTIWAY
        branches = test.branch_of_category.tolist() if grouped else []
        cuts = [
            *map(double, [0] * 5 if categories else [test.threshold, *test.soft, *test.aliases])
        ]
        for side, child in enumerate(tree.shape.children(node)):
            takes = "".join("?" if b < 0 else "01"[b == side] for b in branches)
            yield [node, child, double(tree.share[child]), x, side, *cuts, f"'{takes}'"]


def _part(column: Attribute, x: str, soft: bool) -> str:
    """The part of a row that takes the branch `b`, or NULL if its value does not say."""
    if column.values:
        return lines(
            f"CASE b.takes WHEN '' THEN CAST({x} = b.side + 1 AS INTEGER)",
            indented(f"ELSE CAST(NULLIF(substr(b.takes, {x}, 1), '?') AS INTEGER) END"),
        )
    is_alias = f"{x} BETWEEN b.alias_low AND b.alias_high"
    if not soft:
        return f"abs(b.side - CAST({x} <= b.threshold OR {is_alias} AS INTEGER))"
    return lines(
        f"abs(b.side - CASE WHEN {is_alias} THEN CASE WHEN b.low < b.threshold THEN 0.5 ELSE 1 END",
        indented(f"WHEN {x} <= b.low THEN 1"),
        indented(f"WHEN {x} <= b.threshold THEN 1 - ({x} - b.low) / (b.threshold - b.low) / 2"),
        indented(f"WHEN {x} < b.high THEN (b.high - {x}) / (b.high - b.threshold) / 2"),
        indented(f"WHEN {x} IS NOT NULL THEN 0 END)"),
    )


def _add_result(query: Query, tree: Tree, outputs: list[str]) -> None:
    """Classes are numbered in the order in which they win a tie. The one of most merit wins.

    A class's merit is its probability or, with costs, its expected cost negated.
    """
    order, classes = tree.schema.class_order, plain_classes(tree.schema)
    figures = {"p": tree.probabilities[:, order]}
    needed = figures["p"] > 0
    if tree.decision_rule.unit_costs is not None:
        figures["merit"] = 0 - tree.probabilities @ tree.decision_rule.unit_costs[:, order]
        needed[:] = True  # The cheapest class may be one that no leaf has.
    query.add_table(
        f"c45_leaves (node, class, {', '.join(figures)})",
        (
            (leaf, k, *(query.sql.double(table[leaf, k]) for table in figures.values()))
            for leaf, k in np.argwhere(tree.is_leaf[:, None] & needed).tolist()
        ),
    )
    sums = {name: f"SUM(w.share * CAST(l.{name} AS DOUBLE PRECISION))" for name in figures}
    *_, merit = figures
    most = f"MAX({sums[merit]}) OVER (PARTITION BY {ROW}) AS most"
    votes = query.select(
        [ROW, "class", *(f"{total} AS {name}" for name, total in sums.items()), most],
        "FROM c45_walk AS w JOIN c45_leaves AS l ON l.node = w.node",
        f"WHERE w.share > {_NEGLIGIBLE}",
        f"GROUP BY {ROW}, class",
    )
    query.add("c45_votes", votes)
    winner = f"MIN(CASE WHEN {merit} >= most - {_core.TIE_TOLERANCE} THEN class END)"
    labels = (f"WHEN {k} THEN {query.sql.value(classes[i])}" for k, i in enumerate(order))
    chances = (
        f"SUM(CASE WHEN class <> {k} THEN 0 WHEN p > 1 THEN 1 ELSE p END)"
        for k in np.argsort(order)
    )
    results = map("{} AS {}".format, [case(winner, labels), *chances], outputs)
    query.add("c45_result", query.select([ROW, *results], f"FROM c45_votes GROUP BY {ROW}"))
