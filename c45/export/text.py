"""The indented text that users of C4.5 and J48 know."""

from decimal import Decimal
from typing import Any

from c45.export.models import tree_of
from c45.printing import printable
from c45.tree import Explanation, Tree

_INDENT = "|   "


def to_text(model: Any, *, node_numbers: bool = False) -> str:
    """The tree as it prints: a line for each branch, and each leaf's class and (cases/errors).

    Parameters
    ----------
    model : Tree or estimator
        A tree, or a fitted estimator that has one.
    node_numbers : bool, default=False
        End each line with its node's number.
    """
    tree = tree_of(model)
    leaves = [
        f"{name} ({format_cases(cases, errors)})" if is_leaf else ""
        for is_leaf, name, cases, errors in zip(
            tree.is_leaf.tolist(),
            tree.schema.classes[tree.prediction].tolist(),
            tree.weight.tolist(),
            tree.errors.tolist(),
            strict=True,
        )
    ]
    lines = []
    for node, depth in tree.depth_first():
        parts = filter(None, [branch_text(tree, node) if node else "", leaves[node]])
        if line := printable(": ".join(parts)):
            lines.append(_INDENT * (depth - 1) + line + (f"  #{node}" if node_numbers else ""))
    return "\n".join(lines)


def branch_text(tree: Tree, node: int) -> str:
    """The condition that leads to a node. A soft threshold's first branch adds its range."""
    condition = tree.condition(node)
    soft = condition.op == "<=" and soft_text(tree, tree.parent[node])
    return f"{condition} [{soft}]" if soft else str(condition)


def soft_text(tree: Tree, node: int) -> str:
    """The range of a soft threshold, rounded to two digits of its width. A hard one has none."""
    if not (ends := tree.soft_range(node)):
        return ""
    threshold = float(tree.threshold[node])
    digits = 1 - (Decimal(ends[1]) - Decimal(ends[0])).adjusted()
    low, high = (end if end == threshold else float(round(Decimal(end), digits)) for end in ends)
    write = tree.tested(node).format_threshold
    return f"soft {write(min(low, threshold))} to {write(max(high, threshold))}"


def explanation_text(explanation: Explanation) -> str:
    """The branches that a row takes, each with the row's value or its share, and the result."""
    leaves = {
        node: f": {label} ({format_cases(cases, errors)})"
        for node, label, cases, errors, _ in explanation.leaves.itertuples(name=None)
    }
    lines = []
    for node, depth, condition, value, reason, share in explanation.steps.itertuples(name=None):
        notes = [] if value is None or (condition.op, reason) == ("==", "met") else [str(value)]
        notes += [] if reason == "met" else [reason, f"{100 * share:.3g}% of the row"]
        note = f" [{', '.join(notes)}]" if notes else ""
        lines.append(f"{_INDENT * (depth - 1)}{condition}{note}{leaves.get(node, '')}")
    ranked = sorted(explanation.probabilities.items(), key=lambda item: -item[1])
    chances = ", ".join(f"{label} {chance:.3g}" for label, chance in ranked if chance)
    if explanation.expected_costs is not None:
        ranked = sorted(explanation.expected_costs.items(), key=lambda item: item[1])
        lines.append("Expected cost: " + ", ".join(f"{label} {cost:.3g}" for label, cost in ranked))
    return "\n".join(map(printable, [*lines, f"Prediction: {explanation.prediction} ({chances})"]))


def format_cases(cases: float, errors: float) -> str:
    """A leaf's cases and, if it has any, its errors."""
    return f"{round(cases, 2)}/{round(errors, 2)}" if round(errors, 2) else f"{round(cases, 2)}"
