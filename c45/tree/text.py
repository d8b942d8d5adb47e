"""The indented text that users of C4.5 and J48 know."""

from collections.abc import Iterable
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from c45._util.text import printable
from c45.errors import InputError, Option, listing
from c45.tree.typed import require_class_counts

if TYPE_CHECKING:
    from c45.schema import Schema
    from c45.tree.tree import Tree

INDENT = "|   "


def indented_text(tree: "Tree", node_numbers: bool = False, event: Any = None) -> str:
    """A line for each branch, with each leaf's class and (cases/errors)."""
    leaves = [
        f"{name} ({format_cases(cases, errors)})  {rate}".rstrip() if is_leaf else ""
        for is_leaf, name, cases, errors, rate in zip(
            tree.is_leaf.tolist(),
            tree.schema.classes[tree.prediction].tolist(),
            tree.weight.tolist(),
            tree.errors.tolist(),
            rates(tree, event),
            strict=True,
        )
    ]
    lines = []
    for node, depth in tree.shape.depth_first():
        parts = filter(None, [branch_text(tree, node) if node else "", leaves[node]])
        line, name = ": ".join(parts), tree.node_names[node] if tree.node_names else ""
        mark = f"#{node}" if node_numbers and line else f"#{name}" if name else ""
        if line := printable("  ".join(filter(None, [line, mark]))):
            lines.append(INDENT * (depth - 1) + line)
    return "\n".join(lines)


def rates(tree: "Tree", event: Any) -> list[str]:
    """By node, the share of its cases that have the class `event`. Without one, nothing."""
    if event is None:
        return [""] * tree.n_nodes
    require_class_counts(tree, "A class's rate")
    k = class_position(tree.schema, event)
    name, shares = tree.schema.classes[k], tree.proportions[:, k].tolist()
    pairs = zip(shares, tree.weight.tolist(), strict=True)
    return [f"{share:.1%} {name}" if cases else "" for share, cases in pairs]


def class_position(schema: "Schema", event: Any) -> int:
    """The class may be given as it is printed."""
    classes = schema.classes.tolist()
    for k, name in enumerate(classes):
        if name == event or str(name) == str(event):
            return k
    raise InputError(Option("event", event), f" is not a class. Choose from {listing(classes)}.")


def branch_text(tree: "Tree", node: int) -> str:
    """The condition that leads to a node. A soft threshold's first branch adds its range."""
    condition = tree.condition(node)
    may_be_soft = condition.op == "<=" and tree.tests.soft is not None
    soft = may_be_soft and soft_text(tree, tree.shape.parent[node])
    return f"{condition} [{soft}]" if soft else str(condition)


def soft_text(tree: "Tree", node: int) -> str:
    """The range of a soft threshold, rounded to two digits of its width. A hard one has none."""
    if not (ends := tree.soft_range(node)):
        return ""
    threshold = tree.test(node).threshold
    digits = 1 - (Decimal(ends[1]) - Decimal(ends[0])).adjusted()
    low, high = (end if end == threshold else float(round(Decimal(end), digits)) for end in ends)
    write = tree.test(node).column.format_threshold
    return f"soft {write(min(low, threshold))} to {write(max(high, threshold))}"


def format_cases(cases: float, errors: float) -> str:
    """A leaf's cases and, if it has any, its errors."""
    return f"{round(cases, 2)}/{round(errors, 2)}" if round(errors, 2) else f"{round(cases, 2)}"


def find(tree: "Tree", conditions: Iterable[str]) -> int:
    """See `Tree.find`."""
    node = 0
    for wanted in map(str, conditions):
        ways = {str(tree.condition(child)): child for child in tree.shape.children(node)}
        found = [wanted] if wanted in ways else [w for w in ways if _bare(w) == _bare(wanted)]
        if len(found) != 1:
            choices = f"Choose from {list(ways)}." if ways else "It is a leaf."
            raise InputError(f"Node {node} has no branch {wanted!r}. {choices}")
        node = ways[found[0]]
    return node


def _bare(condition: str) -> str:
    return "".join(condition.split()).replace("≤", "<=").replace("==", "=")
