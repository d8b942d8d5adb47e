"""Trees as nested dicts."""

from typing import Any

from c45.tree.nodes import Nodes
from c45.tree.shape import Floats


def to_dict(tree: Nodes, soft: Floats | None) -> dict[str, Any]:
    classes = tree.schema.classes.tolist()
    nodes: list[dict[str, Any]] = [
        {"label": classes[label], "cases": cases, "errors": errors, "distribution": distribution}
        for label, cases, errors, distribution in zip(
            tree.label.tolist(),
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
            if first.column.kind == "ordered":
                node["order"] = list(first.column.values)
        elif first.op == "==":
            node["values"] = [condition.value for condition in conditions]
        else:
            node["subsets"] = [list(condition.value) for condition in conditions]
        if soft is not None and soft[test, 0] < soft[test, 1]:
            node["soft"] = soft[test].tolist()
        node["children"] = nodes[children.start : children.stop]
    return nodes[0]
