"""Building a tree from nested dicts that a user typed in, or that `to_dict` gave."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from c45 import _core
from c45.errors import InputError
from c45.schema import Attribute, Schema
from c45.tree.shape import Floats, Shape

Node = Mapping[str, Any]

MAX_TYPED_NODES = 10_000_000


def read_nested(root: Node, classes: Sequence[Any] | None) -> dict[str, Any]:
    """The fields of a `Nodes`."""
    nodes, shape = _by_level(root)
    distribution = _distribution(nodes, shape)
    names = _class_names(nodes, distribution, classes)
    order = np.argsort(names, kind="stable") if names.dtype != object else np.arange(len(names))
    distribution, names = np.ascontiguousarray(distribution[:, order]), names[order]
    tie_order = np.argsort(order)
    attributes, tests = _tests(nodes, shape)
    return tests | {
        "n_children": shape.n_children,
        "schema": Schema(attributes, names, tie_order),
        "distribution": distribution,
        "label": _labels(nodes, shape, distribution, names.tolist(), tie_order),
        "stop": (shape.is_leaf * _core.Stop.GIVEN).astype(np.uint8),
        "n_cuts": np.zeros(shape.n_nodes, np.int32),
        **_scores(shape, distribution),
    }


def _place(shape: Shape, node: int) -> str:
    branches = [step - shape.first_child[shape.parent[step]] for step in shape.path(node)[1:]]
    return "The node at " + "".join(f"['children'][{b}]" for b in branches) if node else "The root"


def _by_level(root: Node) -> tuple[list[Node], Shape]:
    nodes, n_children = [root], []
    for node in nodes:
        children = node.get("children") or [] if isinstance(node, Mapping) else None
        if not isinstance(children, list | tuple) or len(children) == 1:
            raise InputError(
                f"{node!r:.60} is not a node. Give a dict with 'distribution' and, for a test, "
                "a list of two or more 'children'."
            )
        nodes += children
        n_children.append(len(children))
        if len(nodes) > MAX_TYPED_NODES:
            raise InputError(f"The tree has over {MAX_TYPED_NODES:,} nodes. Does it hold itself?")
    return nodes, Shape(np.array(n_children, np.int32))


def _distribution(nodes: list[Node], shape: Shape) -> Floats:
    rows: list[Floats] = []
    for i, node in enumerate(nodes):
        try:
            row = np.array(node["distribution"], dtype=float)
        except (KeyError, TypeError, ValueError):
            row = np.array(np.nan)
        if row.ndim != 1 or (rows and len(row) != len(rows[0])) or not (np.abs(row) == row).all():
            raise InputError(
                f"{_place(shape, i)} has the distribution {node.get('distribution')!r}. "
                "Give every node a list with a count of 0 or more for each class."
            )
        rows.append(row)
    counts = np.array(rows)
    if not 0 < counts[0].sum() < np.inf:
        raise InputError(f"The root has the distribution {rows[0].tolist()}. Give it some cases.")
    sums = np.array([shape.sum_over_children(column) for column in counts.T]).T
    wrong = ~np.isclose(sums, counts, rtol=1e-6, atol=1e-6).all(axis=1) & ~shape.is_leaf
    if wrong.any():
        i = int(wrong.argmax())
        raise InputError(
            f"{_place(shape, i)} has the distribution {counts[i].tolist()}, but its children add "
            f"up to {sums[i].tolist()}. Correct the counts so that they agree."
        )
    return counts


def _class_names(nodes: list[Node], counts: Floats, classes: Sequence[Any] | None) -> np.ndarray:
    """As given, or else as the labels of the nodes with a clear majority name them."""
    n_classes = counts.shape[1]
    if classes is None:
        clear = (counts >= counts.max(axis=1, keepdims=True) - 1e-6).sum(axis=1) == 1
        named = {counts[i].argmax(): nodes[i].get("label") for i in np.flatnonzero(clear)}
        textual = any(isinstance(name, str) for name in named.values())
        classes = [f"class {k}" if textual else k for k in range(n_classes)]
        classes = [name if named.get(k) is None else named[k] for k, name in enumerate(classes)]
    if not len(set(classes)) == len(classes) == n_classes:
        raise InputError(
            f"The classes {list(classes)} do not fit distributions of length {n_classes}. "
            "Pass classes= with a different name for each position."
        )
    return np.array(classes, dtype=None if len(set(map(type, classes))) == 1 else object)


def _labels(
    nodes: list[Node], shape: Shape, counts: Floats, names: list[Any], tie_order: np.ndarray
) -> np.ndarray:
    """Each node's majority. A typed label settles a tie, and an empty node has its parent's."""
    labels = _core.majorities(counts, tie_order.astype(np.int32))
    position = {name: k for k, name in enumerate(names)}
    for i, node in enumerate(nodes):
        typed = position.get(node.get("label"), labels[i])
        if not counts[i].any():
            labels[i] = labels[shape.parent[i]]
        elif counts[i, typed] >= counts[i, labels[i]] - _core.TIE_TOLERANCE:
            labels[i] = typed
    return labels


def _scores(shape: Shape, counts: Floats) -> dict[str, Floats]:
    weight = counts.sum(axis=1)
    scores = {}
    for name, cost in (
        ("gain", _core.costs(counts, gini=False)),
        ("split_info", weight * np.log2(np.where(weight > 0, weight, 1))),
    ):
        fall = (cost - shape.sum_over_children(cost)) * ~shape.is_leaf
        scores[name] = fall.clip(0) / np.where(weight > 0, weight, 1)
    return scores


def _tests(nodes: list[Node], shape: Shape) -> tuple[tuple[Attribute, ...], dict[str, Any]]:
    """A test with no attribute gets one of its own, with a numbered value for each branch."""
    attribute = np.full(shape.n_nodes, -1, np.int32)
    threshold = np.full(shape.n_nodes, np.nan)
    values: dict[str, dict[Any, int] | None] = {}  # None for a numeric attribute
    positions: dict[str, int] = {}
    groups: dict[int, list[list[Any]]] = {}
    for test in shape.tests.tolist():
        node, n_children = nodes[test], shape.n_children[test]
        name = str(node.get("attribute", f"test {test}"))
        attribute[test] = positions.setdefault(name, len(positions))
        known = values.setdefault(name, None if "threshold" in node else {})
        if known is None:
            number = node.get("threshold")
            threshold[test] = number if isinstance(number, int | float | np.number) else np.nan
            sound = n_children == 2 and not np.isnan(threshold[test])
        else:
            singles = node.get("values", range(1, n_children + 1))
            groups[test] = node.get("subsets") or [[value] for value in singles]
            members = [value for group in groups[test] for value in group]
            sound = len(groups[test]) == n_children and len(set(members)) == len(members)
            sound &= "threshold" not in node
            for value in members:
                known.setdefault(value, len(known))
        if not sound:
            raise InputError(
                f"{_place(shape, test)} has a test that does not fit its {n_children} children, or "
                f"the other tests on {name!r}. Give a number as 'threshold' for two children, or "
                "one of 'values' or 'subsets' for each."
            )
    attributes = tuple(
        Attribute(name, "numeric") if known is None else Attribute(name, "categorical", (*known,))
        for name, known in values.items()
    )
    subset_start, branches = np.full(shape.n_nodes, -1), list[int]()
    for test, members_by_branch in groups.items():
        categories = attributes[attribute[test]].values
        if members_by_branch != [[value] for value in categories]:
            branch_of = {value: b for b, group in enumerate(members_by_branch) for value in group}
            subset_start[test] = len(branches)
            branches += [branch_of.get(value, -1) for value in categories]
    return attributes, {
        "attribute": attribute,
        "threshold": threshold,
        "subset_start": subset_start,
        "subset_branches": np.array(branches, np.int32),
    }
