"""Trees as nested dicts."""

from typing import TYPE_CHECKING, Any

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
    for test in tree.shape.inner.tolist():
        children = tree.shape.children(test)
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
    if not tree._follows_majority or (tree.label != tree.prediction).any():
        root |= {"classes": classes, "class_order": tree.schema.class_order.tolist()}
    if tree.smoothing.smoothing is not None:
        root |= vars(tree.smoothing)
    if tree.cost_matrix is not None:
        root["cost_matrix"] = tree.cost_matrix.tolist()
    return root
