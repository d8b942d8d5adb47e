"""Trees as nested dicts."""

from typing import TYPE_CHECKING, Any

from c45._core import TestKind
from c45.tree.tests import Test, members

if TYPE_CHECKING:
    from c45.tree.tree import Tree


def to_dict(tree: "Tree") -> dict[str, Any]:
    """See `Tree.to_dict`."""
    classes = tree.schema.classes.tolist()
    nodes: list[dict[str, Any]] = [
        {"label": classes[label], "cases": cases, "errors": errors, "distribution": distribution}
        for label, cases, errors, distribution in zip(
            (tree.label if tree._follows_majority else tree.prediction).tolist(),
            tree.weight.tolist(),
            tree.errors.tolist(),
            tree.distribution.tolist(),
            strict=True,
        )
    ]
    for number in tree.shape.inner.tolist():
        children = tree.shape.children(number)
        nodes[number] |= _test(tree.test(number), len(children))
        nodes[number]["children"] = nodes[children.start : children.stop]
    root = nodes[0]
    # Otherwise the labels show which count is whose, and which class wins a tie.
    if not tree._follows_majority or (tree.label != tree.prediction).any():
        root |= {"classes": classes, "class_order": tree.schema.class_order.tolist()}
    if tree.smoothing.smoothing is not None:
        root |= vars(tree.smoothing)
    if tree.cost_matrix is not None:
        root["cost_matrix"] = tree.cost_matrix.tolist()
    return root


def _test(test: Test, n_branches: int) -> dict[str, Any]:
    column = test.column
    keys: dict[str, Any] = {"attribute": column.name}
    if test.kind == TestKind.THRESHOLD:
        # Infinity is no date or category, so a test on gaps gives a stand-in of the right kind.
        threshold = 0 if test.is_on_gaps else test.threshold
        keys["threshold"] = column.decode_threshold(threshold)
        if test.is_on_gaps:
            keys["any_known_value"] = True
        if column.kind == "numeric" and column.precision != "either":
            keys["precision"] = column.precision
        if column.kind == "ordered":
            keys["order"] = list(column.values)
        if test.is_soft:
            keys["soft"] = list(test.soft)
    elif test.kind == TestKind.MULTIWAY and n_branches == len(column.values):
        keys["values"] = list(column.values)
    else:
        groups = test.branch_of_category
        keys["subsets"] = [list(members(column, groups, branch)) for branch in range(n_branches)]
    if test.unknown_branch >= 0:
        keys |= {"unknown_branch": test.unknown_branch, "had_unknowns": test.had_unknowns}
    return keys
