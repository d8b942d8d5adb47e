"""The tests of a typed-in tree, and the attributes that they imply."""

from collections.abc import Mapping
from datetime import date
from numbers import Real
from typing import Any, get_args

import numpy as np

from c45.errors import InputError
from c45.schema import Attribute
from c45.schema.attribute import Precision
from c45.tree.shape import Shape

Node = Mapping[str, Any]


def place(shape: Shape, node: int) -> str:
    """Where a node is in the nested dicts, to start an error with."""
    branches = [step - shape.first_child[shape.parent[step]] for step in shape.path(node)[1:]]
    return "The node at " + "".join(f"['children'][{b}]" for b in branches) if node else "The root"


def read_tests(nodes: list[Node], shape: Shape) -> tuple[tuple[Attribute, ...], dict[str, Any]]:
    """A test with no attribute gets one of its own, with a numbered value for each branch."""
    by_name: dict[str, list[int]] = {}
    for test in shape.tests.tolist():
        by_name.setdefault(str(nodes[test].get("attribute", f"test {test}")), []).append(test)
    names = list(by_name)
    if all(name[:1] == "x" and name[1:].isdecimal() for name in names):
        names.sort(key=lambda name: int(name[1:]))  # An array's columns, which go by position.

    attributes, branches = list[Attribute](), list[int]()
    attribute = np.full(shape.n_nodes, -1, np.int32)
    threshold, subset_start = np.full(shape.n_nodes, np.nan), np.full(shape.n_nodes, -1)
    for name in names:
        tests = by_name[name]
        attribute[tests] = len(attributes)
        groups: dict[int, list[list[Any]]] = {}
        try:
            column = _attribute(name, nodes[test := tests[0]])
            for test in tests:
                if _attribute(name, nodes[test]) != column:
                    raise ValueError
                if column.is_categorical:
                    groups[test] = _groups(nodes[test])
                else:
                    threshold[test] = _threshold(nodes[test], column)
        except (KeyError, TypeError, ValueError):
            raise InputError(
                f"{place(shape, test)} has a test that does not fit its children, or the other "
                f"tests on {name!r}. Give a number or date as 'threshold' for two children, or "
                "one of 'values' or 'subsets' for each."
            ) from None
        if groups:
            values = {value: None for sets in groups.values() for group in sets for value in group}
            boolean = list(map(repr, values)) == ["False", "True"]
            column = Attribute(name, "boolean" if boolean else "categorical", tuple(values))
        for test, sets in groups.items():
            if "subsets" in nodes[test] or sets != [[value] for value in column.values]:
                branch_of = {value: b for b, group in enumerate(sets) for value in group}
                subset_start[test] = len(branches)
                branches += [branch_of.get(value, -1) for value in column.values]
        attributes.append(column)
    return tuple(attributes), {
        "attribute": attribute,
        "threshold": threshold,
        "subset_start": subset_start,
        "subset_branches": np.array(branches, np.int32),
    }


def _attribute(name: str, node: Node) -> Attribute:
    """The kind of attribute that one test implies. Categories are gathered from all of them."""
    if "threshold" not in node:
        return Attribute(name, "categorical")
    if "order" in node:
        return Attribute(name, "ordered", tuple(node["order"]))
    if isinstance(node["threshold"], date | np.datetime64):
        return Attribute(name, "date", utc=getattr(node["threshold"], "tzinfo", None) is not None)
    if (precision := node.get("precision", "either")) not in get_args(Precision):
        raise ValueError
    return Attribute(name, "numeric", precision=precision)


def _threshold(node: Node, column: Attribute) -> float:
    value = node["threshold"]
    is_text = column.kind == "numeric" and not isinstance(value, Real)
    if is_text or value != value or len(node["children"]) != 2:
        raise ValueError
    return column.encode_threshold(value)


def _groups(node: Node) -> list[list[Any]]:
    """The categories of each branch."""
    n_children = len(node["children"])
    singles = node.get("values", range(1, n_children + 1))
    groups = node.get("subsets") or [[value] for value in singles]
    members = [value for group in groups for value in group]
    listed = all(isinstance(group, list | tuple | set) for group in groups)
    if not listed or len(groups) != n_children or len(set(members)) != len(members):
        raise ValueError
    return [list(group) for group in groups]
