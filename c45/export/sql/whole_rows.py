"""Models that divide no row: a CASE numbers each row's leaf or rule, and a table says the rest."""

from collections.abc import Iterable

from c45._util.text import printable
from c45.export.models import has_categories, plain_classes
from c45.export.sql.query import LEAF, ROW, Query, case, chained, indented, lines, listed
from c45.export.sql.tree import MAX_NESTING, leaf_text
from c45.export.sql.untidy import guards
from c45.rules import RuleSet
from c45.tree import Condition, Tree
from c45.tree.premises import simplest
from c45.tree.tests import members

_MAX_FLAT_LEAVES = 32  # A larger branch gets a CASE of its own, which other rows pass at once.


def divides_rows(tree: Tree) -> bool:
    """Whether any row, even one with unknown or unseen values, can reach several leaves."""
    tests = map(tree.test, tree.shape.inner.tolist())
    return any(test.unknown_branch < 0 or test.is_soft for test in tests)


def plain_query(query: Query, tree: Tree, source: str, outputs: list[str]) -> str:
    """Standard SQL, which compares the table's columns as they are."""
    tests = tree.shape.inner.tolist()
    written = (_condition(tree, child) for test in tests for child in _branches(tree, test)[:-1])
    found = _leaf_case(query, tree, guards(written))
    notes = [
        "-- The first WHEN that holds gives the leaf. NULL and unlisted categories meet no test.",
        "-- A row with an untidy cell gets NULL. To read it, export with dialect= (--dialect).",
    ]
    if query.has_aliases:
        notes.append("-- A long number beside a threshold is that threshold as a 32-bit float.")
    select = f"SELECT t.*, row_number() OVER () AS {ROW}, {found} AS {LEAF}"
    return lines(
        "WITH c45_rows AS (",
        indented(lines(*notes, select, f"FROM {source} AS t")),
        f"), c45_leaves ({', '.join([LEAF, *outputs])}) AS (VALUES",
        listed(f"({', '.join(row)})" for row in _answers(query, tree, len(outputs) - 1)),
        ")",
        f"SELECT r.*, {', '.join(_looked_up(outputs))}",
        f"FROM c45_rows AS r LEFT JOIN c45_leaves AS a ON a.{LEAF} = r.{LEAF} ORDER BY r.{ROW}",
    )


def add_lookup(query: Query, model: Tree | RuleSet, outputs: list[str]) -> None:
    """Add the steps from `c45_values` to `c45_result`."""
    found = _leaf_case(query, model) if isinstance(model, Tree) else _rule_case(query, model)
    query.add("c45_found", f"SELECT {ROW}, {found} AS {LEAF} FROM c45_values", stored=True)
    answers = _answers(query, model, len(outputs) - 1)
    query.add_table(f"c45_answers ({', '.join([LEAF, *outputs])})", answers)
    columns = ", ".join([ROW, LEAF, *_looked_up(outputs)])
    query.add("c45_result", f"SELECT {columns} FROM c45_found JOIN c45_answers AS a USING ({LEAF})")


def _answers(query: Query, model: Tree | RuleSet, n_chances: int) -> Iterable[list[str]]:
    """For each leaf or rule: its number, its class, and any probabilities."""
    if isinstance(model, Tree):
        numbers, labels = model.is_leaf.nonzero()[0].tolist(), model.prediction
    else:
        numbers, labels = list(range(len(model) + 1)), model.labels
    classes = list(map(query.sql.value, plain_classes(model.schema)))
    for number in numbers:
        chances = model.probabilities[number, :n_chances].tolist()
        yield [str(number), classes[labels[number]], *map(repr, chances)]


def _looked_up(outputs: list[str]) -> list[str]:
    label, *chances = outputs
    return [f"a.{label}", *(f"CAST(a.{name} AS DOUBLE PRECISION) AS {name}" for name in chances)]


def _rule_case(query: Query, rules: RuleSet) -> str:
    arms = [
        f"WHEN {_all_of(query, rule.conditions)} THEN {position}  -- {printable(str(rule.label))}"
        for position, rule in enumerate(rules)
    ]
    return case("", [*arms, f"ELSE {len(rules)}"]) if arms else "0"


def _leaf_case(query: Query, tree: Tree, first: Iterable[str] = ()) -> str:
    """An arm for each leaf, after those that come `first`.

    At each test, the branch for unknown values comes last. It takes the rows that the others have
    left, so it needs no condition, and no arm has to speak of NULL or of unseen categories.
    """
    if tree.n_nodes == 1:
        return "0"
    n_leaves, arms = tree.shape.sum_over_leaves(tree.is_leaf.astype(float)), [*first]
    # A node, or None to end an inner CASE; the conditions since the last CASE; how many are open.
    waiting: list[tuple[int | None, tuple[Condition, ...], int]] = [(0, (), 1)]
    while waiting:
        node, conditions, nesting = waiting.pop()
        margin = "  " * (nesting - 1)
        if node is None:
            arms.append(f"{margin}END")
        elif tree.is_leaf[node]:
            start = f"WHEN {_all_of(query, conditions)} THEN" if conditions else "ELSE"
            arms.append(f"{margin}{start} {node}  -- {leaf_text(tree, node)}")
        elif conditions and n_leaves[node] > _MAX_FLAT_LEAVES and nesting < MAX_NESTING:
            arms.append(f"{margin}WHEN {_all_of(query, conditions)} THEN CASE")
            waiting += [(None, (), nesting), (node, (), nesting + 1)]
        else:
            *children, for_unknowns = _branches(tree, node)
            waiting.append((for_unknowns, conditions, nesting))
            for child in reversed(children):
                waiting.append((child, simplest([*conditions, _condition(tree, child)]), nesting))
    return case("", arms)


def _branches(tree: Tree, node: int) -> list[int]:
    """With the one for unknown values last."""
    children = list(tree.shape.children(node))
    children.append(children.pop(tree.test(node).unknown_branch))
    return children


def _condition(tree: Tree, node: int) -> Condition:
    """In SQL, "is known" would let an unseen category in, so the categories are listed."""
    condition, test = tree.condition(node), tree.test(tree.shape.parent.item(node))
    column = test.column
    if condition.op != "is" or not has_categories(column):
        return condition
    if column.kind == "ordered":
        return Condition(column, "<=", column.values[-1])
    return Condition(
        column, "in", members(column, test.branch_of_category, tree.shape.branch(node))
    )


def _all_of(query: Query, conditions: Iterable[Condition]) -> str:
    return chained("AND", list(map(query.holds, conditions))) or "TRUE"
