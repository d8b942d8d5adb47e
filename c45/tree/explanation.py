"""Why a row got its class, and why a node is a leaf."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from c45 import _core
from c45._core import Stop
from c45._util.text import printable
from c45.errors import InputError
from c45.options.growth import GrowthOptions
from c45.schema import Columns
from c45.schema.tables import as_table
from c45.tree.advice import advice
from c45.tree.routing import path_shares
from c45.tree.shape import Floats
from c45.tree.text import INDENT, format_cases

if TYPE_CHECKING:
    from c45.tree.tree import Tree

REASONS = {
    Stop.EMPTY: "No training case reached it during growth.",
    Stop.ONE_CLASS: "Growth stopped because all its cases had one class.",
    Stop.TOO_FEW_CASES: "Growth stopped because it had fewer than {needed:g} cases, "
    "with min_cases={min_cases:g} and min_samples_split={min_samples_split:g}.",
    Stop.MAX_DEPTH: "Growth stopped at max_depth={max_depth}.",
    Stop.NO_TEST: "Growth stopped because no column gave an acceptable test. "
    "c45.split_scores says why for each.",
    Stop.SMALL_DECREASE: "Growth stopped because its best test fell short of "
    "min_impurity_decrease={min_impurity_decrease:g}.",
    Stop.SMALL_GAIN: "Growth stopped because its best test scored below min_gain={min_gain:g}.",
    Stop.COLLAPSED: "Its subtree was collapsed because it {was_no_better}.",
    Stop.PRUNED: "Its subtree was pruned by {passes}.",
    Stop.GIVEN: "It was typed in or edited, or its cases were counted again.",
    Stop.FRAGMENTS: "Growth stopped because it had less than one case, in parts of rows with "
    "unknown values.",
}


@dataclass(frozen=True, eq=False)
class Explanation:
    """How a tree classifies one row. It prints as the branches that the row takes.

    Attributes
    ----------
    prediction : object
        The class.
    probabilities : dict
        The probability of each class.
    steps : DataFrame
        By node, each branch taken: `depth`, `condition`, the row's `value`, `reason` and `share`.
    leaves : DataFrame
        By node, each leaf reached: `label`, training `cases` and `errors`, and the row's `share`.
    expected_costs : dict or None
        If the tree has costs, the expected cost of predicting each class.
    """

    prediction: Any
    probabilities: dict[Any, float]
    steps: pd.DataFrame
    leaves: pd.DataFrame
    expected_costs: dict[Any, float] | None = None

    def __repr__(self) -> str:
        """The branches that a row takes, each with the row's value or its share, and the result."""
        leaves = {
            node: f": {label} ({format_cases(cases, errors)})"
            for node, label, cases, errors, _ in self.leaves.itertuples(name=None)
        }
        lines = []
        for node, depth, condition, value, reason, share in self.steps.itertuples(name=None):
            notes = [] if value is None or (condition.op, reason) == ("==", "met") else [str(value)]
            notes += [] if reason == "met" else [reason]
            notes += [] if reason == "met" or share == 1 else [f"{100 * share:.3g}% of the row"]
            note = f" [{', '.join(notes)}]" if notes else ""
            lines.append(f"{INDENT * (depth - 1)}{condition}{note}{leaves.get(node, '')}")
        ranked = sorted(self.probabilities.items(), key=lambda item: -item[1])
        chances = ", ".join(f"{label} {chance:.3g}" for label, chance in ranked if chance)
        if self.expected_costs is not None:
            ranked = sorted(self.expected_costs.items(), key=lambda item: item[1])
            lines.append(
                "Expected cost: " + ", ".join(f"{label} {cost:.3g}" for label, cost in ranked)
            )
        return "\n".join(map(printable, [*lines, f"Prediction: {self.prediction} ({chances})"]))


def one_row_table(row: Any) -> Any:
    """The argument of any model's `explain` as a table. More or fewer rows are refused."""
    if isinstance(row, Mapping | pd.Series):
        return pd.DataFrame([dict(row)])
    if isinstance(row, list | tuple | np.ndarray) and len(row) and pd.api.types.is_scalar(row[0]):
        return row[None] if isinstance(row, np.ndarray) else [row]
    if (n_rows := as_table(row).n_rows) != 1:
        raise InputError(f"explain takes one row, but got {n_rows:,}. Call it for each row.")
    return row


def explain(tree: "Tree", row: Any) -> Explanation:
    """See `Tree.explain`."""
    table = one_row_table(row)
    columns = tree._encode(table)
    cells = table.iloc[0].to_dict() if isinstance(table, pd.DataFrame) else {}
    [share] = path_shares(tree, columns).toarray()
    depth = dict(tree.shape.depth_first(only=share > 0))
    nodes = list(depth)[1:]
    answers = [_answer(tree, node, cells, columns, share) for node in nodes]
    index = pd.Index(nodes, dtype=int, name="node")

    def as_objects(values: Iterable[Any]) -> "pd.Series[Any]":
        return pd.Series(np.fromiter(values, object), index, object)

    steps = {
        "depth": np.array([depth[node] for node in nodes], int),
        "condition": as_objects(map(tree.condition, nodes)),
        "value": as_objects(value for value, _ in answers),
        "reason": as_objects(reason for _, reason in answers),
        "share": share[nodes],
    }
    ends = [node for node in depth if tree.is_leaf[node]]
    leaves = {
        "label": tree.schema.classes[tree.prediction[ends]],
        "cases": tree.weight[ends],
        "errors": tree.errors[ends],
        "share": share[ends],
    }
    classes = tree.schema.classes.tolist()
    probabilities, costs = tree._estimate(columns)[0], tree.cost_matrix

    def by_class(values: Floats) -> dict[Any, float]:
        return dict(zip(classes, values.tolist(), strict=True))

    return Explanation(
        classes[tree._classify(columns)[0]],
        by_class(probabilities),
        pd.DataFrame(steps, index, copy=False),
        pd.DataFrame(leaves, pd.Index(ends, name="node"), copy=False),
        None if costs is None else by_class(probabilities @ costs),
    )


def _answer(
    tree: "Tree", node: int, cells: Mapping[Any, Any], columns: Columns, share: Floats
) -> tuple[Any, str]:
    """The row's value at the test above a node, and why some of the row went that way."""
    parent = int(tree.shape.parent[node])
    test, code = tree.test(parent), columns[tree.tests.attribute[parent]][0]
    column = test.column
    if code < 0 if column.is_categorical else np.isnan(code):
        given = cells.get(column.name)  # An unseen category is shown: it may be misspelt.
        return given if isinstance(given, str) else None, "unknown"
    if column.is_categorical:
        return column.values[code], "in no branch" if test.branch_of_category[code] < 0 else "met"
    if test.aliases[0] <= code <= test.aliases[1]:
        code = test.threshold
    elif column.precision == "single":
        [code] = _core.shortest_decimals(np.array([code]))
    divides = share[tree.shape.children(parent)].all()
    return column.decode_threshold(code), "near the threshold" if divides else "met"


def why_leaf(tree: "Tree", node: int) -> str:
    """See `Tree.why_leaf`."""
    if not tree.is_leaf[node]:
        name = tree.test(node).column.name
        raise InputError(f"Node {node} is not a leaf: it tests {name!r}. Choose a node below it.")
    return f"{leaf_reason(tree, node)} {advice(tree, node)}".rstrip()


def leaf_reason(tree: "Tree", node: int) -> str:
    growth, passes = tree.growth or GrowthOptions(), tree.pruned_by
    stop = Stop(tree.tests.stop[node])
    needed = max(2 * growth.min_cases, growth.least_to_split(tree.weight[0]))
    methods = " or ".join(dict.fromkeys(passes))
    no_better = "made no fewer training errors"
    if tree.cost_matrix is not None:
        no_better = "did no better on the training cases"
    reason = REASONS[stop].format(
        **vars(growth), needed=needed, passes=methods, was_no_better=no_better
    )
    if tree.weight[node] == 0:
        return f"{reason} It predicts as its parent does."
    outgrown = {
        Stop.EMPTY: True,
        Stop.ONE_CLASS: tree.weight[node] > tree.counts.at(node).max(),
        Stop.TOO_FEW_CASES: tree.weight[node] >= needed,
        Stop.FRAGMENTS: tree.weight[node] >= 1,
    }
    if tree.history.windowed and outgrown.get(stop):
        return f"{reason} That was in the window, and it has since had more cases."
    if passes and outgrown.get(stop):
        return f"{reason} Subtree raising has since sent it more cases."
    return reason
