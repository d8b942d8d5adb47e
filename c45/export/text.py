"""The indented text that users of C4.5 and J48 know."""

from c45.printing import printable
from c45.tree import Explanation, Tree

_INDENT = "|   "


def to_text(tree: Tree, *, node_numbers: bool = False) -> str:
    """One line per branch. A leaf shows its class and (cases/errors) from training."""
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
    """The condition that leads to a node and, for a soft threshold, its range."""
    text = str(tree.condition(node))
    low, high = (0, 0) if tree.soft is None else tree.soft[tree.parent[node]]
    return f"{text} [{low:.6g}, {high:.6g}]" if low < high else text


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
    return f"{round(cases, 2)}/{round(errors, 2)}" if round(errors, 2) else f"{round(cases, 2)}"
