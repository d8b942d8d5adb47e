"""Where one row goes in a tree, and why."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from c45 import _core
from c45.errors import InputError
from c45.schema import Columns
from c45.schema.tables import as_table
from c45.tree.routing import Routing
from c45.tree.shape import Floats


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
        from c45.export.text import explanation_text

        return explanation_text(self)


def one_row_table(row: Any) -> Any:
    """The argument of any model's `explain` as a table. More or fewer rows are refused."""
    if isinstance(row, Mapping | pd.Series):
        return pd.DataFrame([dict(row)])
    if isinstance(row, list | tuple | np.ndarray) and len(row) and pd.api.types.is_scalar(row[0]):
        return row[None] if isinstance(row, np.ndarray) else [row]
    if (n_rows := as_table(row).n_rows) != 1:
        raise InputError(f"explain takes one row, but got {n_rows:,}. Call it for each row.")
    return row


def explain(tree: Routing, row: Any) -> Explanation:
    """See `Tree.explain`."""
    table = one_row_table(row)
    columns = tree.encode(table)
    cells = table.iloc[0].to_dict() if isinstance(table, pd.DataFrame) else {}
    [share] = tree.path_shares(columns).toarray()
    depth = dict(tree.depth_first(only=share > 0))
    steps = pd.DataFrame(
        [
            (node, depth[node], tree.condition(node), *_answer(tree, node, cells, columns, share))
            for node in list(depth)[1:]
        ],
        columns=["node", "depth", "condition", "value", "reason"],
        dtype=object,
    ).astype({"node": int, "depth": int})
    ends = [node for node in depth if tree.is_leaf[node]]
    leaves = {
        "node": ends,
        "label": tree.schema.classes[tree.prediction[ends]],
        "cases": tree.weight[ends],
        "errors": tree.errors[ends],
        "share": share[ends],
    }
    classes = tree.schema.classes.tolist()
    probabilities, costs = tree.estimate(columns)[0], tree.cost_matrix

    def by_class(values: Floats) -> dict[Any, float]:
        return dict(zip(classes, values.tolist(), strict=True))

    return Explanation(
        classes[tree.classify(columns)[0]],
        by_class(probabilities),
        steps.assign(share=share[list(depth)[1:]]).set_index("node"),
        pd.DataFrame(leaves).set_index("node"),
        None if costs is None else by_class(probabilities @ costs),
    )


def _answer(
    tree: Routing, node: int, cells: Mapping[Any, Any], columns: Columns, share: Floats
) -> tuple[Any, str]:
    """The row's value at the test above a node, and why some of the row went that way."""
    test = int(tree.parent[node])
    attribute, code = tree.tested(test), columns[tree.attribute[test]][0]
    if code < 0 if attribute.is_categorical else np.isnan(code):
        given = cells.get(attribute.name)  # An unseen category is shown: it may be misspelt.
        return given if isinstance(given, str) else None, "unknown"
    if not attribute.is_categorical:
        low, high = attribute.aliases(threshold := tree.threshold[test])
        if low <= code <= high:
            code = threshold
        elif attribute.precision == "single":
            [code] = _core.shortest_decimals(np.array([code]))
        divides = share[tree.children(test)].all()
        return attribute.decode_threshold(code), "near the threshold" if divides else "met"
    in_no_branch = tree.subset_start[test] >= 0 and tree.branch_of_value(test)[code] < 0
    return attribute.values[code], "in no branch" if in_no_branch else "met"
