"""Where rows go in a tree, and why."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from c45 import _core
from c45.errors import InputError
from c45.schema import Columns
from c45.tree.shape import Floats, Indices

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

    from c45.tree.tree import Tree


@dataclass(frozen=True, eq=False)
class Explanation:
    """How a tree classifies one row. Both tables are indexed by node, in the printed order."""

    prediction: Any
    probabilities: dict[Any, float]
    steps: pd.DataFrame  # the branches taken: depth, condition, value, reason and share
    leaves: pd.DataFrame  # the leaves reached: label, cases, errors and share
    expected_costs: dict[Any, float] | None = None  # of predicting each class, if there are costs

    def __repr__(self) -> str:
        from c45.export.text import explanation_text

        return explanation_text(self)


def decision_path(tree: "Tree", columns: Columns) -> "csr_matrix":
    """The share of each row that passes through each node."""
    from scipy.sparse import csr_matrix

    shape = (len(columns[0]), tree.n_nodes)
    if not shape[0]:
        return csr_matrix(shape)
    rows, leaves, shares = tree.router.reach(_core.ColumnView(columns))
    below: Indices = np.unique(leaves)
    above = below
    pairs = [(below, above)]
    while above.any():
        below, above = below[above > 0], tree.parent[above[above > 0]]
        pairs.append((below, above))
    below, above = np.hstack(pairs)
    ancestors = csr_matrix((np.ones(len(below)), (below, above)), (tree.n_nodes, tree.n_nodes))
    return (csr_matrix((shares, (rows, leaves)), shape) @ ancestors).sorted_indices()


def explain(tree: "Tree", row: Any) -> Explanation:
    columns = tree.encode(one_row_table(row))
    if len(columns[0]) != 1:
        raise InputError(
            f"explain takes one row, but got {len(columns[0]):,}. For many, use decision_path."
        )
    [share] = decision_path(tree, columns).toarray()
    depth = {node: depth for node, depth in tree.depth_first() if share[node]}
    steps = pd.DataFrame(
        [
            (node, depth[node], tree.condition(node), *_answer(tree, node, columns, share))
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
    probabilities, costs = share[ends] @ tree.probabilities[ends], tree.cost_matrix

    def by_class(values: Floats) -> dict[Any, float]:
        return dict(zip(classes, values.tolist(), strict=True))

    return Explanation(
        classes[tree.classify(columns)[0]],
        by_class(probabilities),
        steps.assign(share=share[list(depth)[1:]]).set_index("node"),
        pd.DataFrame(leaves).set_index("node"),
        None if costs is None else by_class(probabilities @ costs),
    )


def one_row_table(row: Any) -> Any:
    if isinstance(row, Mapping | pd.Series):
        return pd.DataFrame([dict(row)])
    if isinstance(row, list | tuple | np.ndarray) and len(row) and pd.api.types.is_scalar(row[0]):
        return row[None] if isinstance(row, np.ndarray) else [row]
    return row


def _answer(tree: "Tree", node: int, columns: Columns, share: Floats) -> tuple[Any, str]:
    """The row's value at the test above a node, and why some of the row went that way."""
    test = int(tree.parent[node])
    attribute, code = tree.schema.attributes[tree.attribute[test]], columns[tree.attribute[test]][0]
    if code < 0 if attribute.is_categorical else np.isnan(code):
        return None, "unknown"
    if not attribute.is_categorical:
        divides = share[tree.children(test)].all()
        return attribute.decode_threshold(code), "near the threshold" if divides else "met"
    in_no_branch = tree.subset_start[test] >= 0 and tree.branch_of_value(test)[code] < 0
    return attribute.values[code], "in no branch" if in_no_branch else "met"
