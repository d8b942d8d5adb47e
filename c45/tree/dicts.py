"""Trees as nested dicts."""

from typing import Any

from c45.tree.routing import Routing


def to_dict(tree: Routing) -> dict[str, Any]:
    """See `Tree.to_dict`."""
    classes = tree.schema.classes.tolist()
    nodes: list[dict[str, Any]] = [
        {"label": classes[label], "cases": cases, "errors": errors, "distribution": distribution}
        for label, cases, errors, distribution in zip(
            (tree.label if tree.follows_majority else tree.prediction).tolist(),
            tree.weight.tolist(),
            tree.errors.tolist(),
            tree.distribution.tolist(),
            strict=True,
        )
    ]
    for test in tree.tests.tolist():
        children = tree.children(test)
        conditions = [tree.condition(child) for child in children]
        node, first = nodes[test], conditions[0]
        node["attribute"] = first.attribute
        if first.op == "<=":
            node["threshold"] = first.value
            if first.column.kind == "numeric" and first.column.precision != "either":
                node["precision"] = first.column.precision
            if first.column.kind == "ordered":
                node["order"] = list(first.column.values)
        elif first.op == "==":
            node["values"] = [condition.value for condition in conditions]
        else:
            node["subsets"] = [list(condition.value) for condition in conditions]
        if ends := tree.soft_range(test):
            node["soft"] = list(ends)
        node["children"] = nodes[children.start : children.stop]
    root = nodes[0]
    # Otherwise the labels show which count is whose, and which class wins a tie.
    if not tree.follows_majority or (tree.label != tree.prediction).any():
        root |= {"classes": classes, "class_order": tree.schema.class_order.tolist()}
    if tree.smoothing is not None:
        root |= {"smoothing": tree.smoothing.method, "smoothing_weight": tree.smoothing.weight}
    if tree.cost_matrix is not None:
        root["cost_matrix"] = tree.cost_matrix.tolist()
    return root
