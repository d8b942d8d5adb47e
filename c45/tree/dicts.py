"""Trees as nested dicts: writing them, and reading those that were written or typed in."""

import reprlib
from collections.abc import Mapping, Sequence
from datetime import date
from difflib import get_close_matches
from functools import partial
from graphlib import CycleError, TopologicalSorter
from numbers import Real
from typing import TYPE_CHECKING, Any, get_args

import numpy as np
from numpy.typing import NDArray

from c45 import _core
from c45.errors import InputError
from c45.schema import Attribute, Schema
from c45.schema.attribute import Precision
from c45.schema.costs import DecisionRule
from c45.tree.counts import ClassCounts
from c45.tree.shape import Floats, Mask, Shape
from c45.tree.tallies import Histograms, Node, from_tallies, holdout_counts, is_tally
from c45.tree.tests import Test, Tests, members
from c45.tree.typed import CASES, CLASS_COUNTS, Typed

if TYPE_CHECKING:
    from c45.tree.tree import Tree

LINE = "_line"  # The key for where a node of a printed tree is, which errors then name.
MAX_TYPED_NODES = 10_000_000
_ROUNDING = 1e-6  # in a count that was written out with six decimals
_NUDGE = 1e-7  # Enough to win a tie, and too little to print.
_KEYS = (
    "holdout",
    "distribution",
    "children",
    "attribute",
    "threshold",
    "values",
    "subsets",
    "unknown_branch",
)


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
        nodes[number] |= _test_keys(tree.test(number), len(children))
        nodes[number]["children"] = nodes[children.start : children.stop]
    root = nodes[0]
    _write_typed(tree, nodes)
    # Otherwise the labels show which count is whose, and which class wins a tie.
    if not tree._follows_majority or (tree.label != tree.prediction).any():
        root |= {"classes": classes, "class_order": tree.schema.class_order.tolist()}
    if tree.smoothing.smoothing is not None:
        root |= vars(tree.smoothing)
    if tree.cost_matrix is not None:
        root["cost_matrix"] = tree.cost_matrix.tolist()
    return root


def _write_typed(tree: "Tree", nodes: list[dict[str, Any]]) -> None:
    """Add names and hold-out counts, and take away the figures that are only stand-ins."""
    for node, name in zip(nodes, tree.node_names or (), strict=False):
        node |= {"name": name} if name else {}
    for i, row in enumerate(() if tree.typed.holdout is None else tree.typed.holdout.tolist()):
        if row[-1] == 0:
            nodes[i]["holdout"] = row[:-1]
        elif row[-1] > 0:
            nodes[i]["holdout"] = {"cases": sum(row), "errors": row[-1]}
    if tree.typed.known is not None:
        nodes[0]["classes"] = tree.schema.classes.tolist()
        for node, known in zip(nodes, tree.typed.known.tolist(), strict=True):
            if known < CLASS_COUNTS:
                del node["distribution"]
            if known == CASES:
                del node["label"], node["cases"], node["errors"]


def _test_keys(test: Test, n_branches: int) -> dict[str, Any]:
    column = test.column
    keys: dict[str, Any] = {"attribute": column.name}
    if test.kind == _core.TestKind.THRESHOLD:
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
    elif test.kind == _core.TestKind.MULTIWAY and n_branches == len(column.values):
        keys["values"] = list(column.values)
    else:
        groups = test.branch_of_category
        keys["subsets"] = [list(members(column, groups, branch)) for branch in range(n_branches)]
    if test.unknown_branch >= 0:
        keys |= {"unknown_branch": test.unknown_branch, "had_unknowns": test.had_unknowns}
    return keys


def read_nested(root: Node, classes: Sequence[Any] | None) -> dict[str, Any]:
    """The fields of a `Tree`. The classes stay in the order of the distributions."""
    nodes, shape = _by_level(root)
    _check_keys(nodes, shape)
    place = partial(_place, nodes, shape)
    classes = root.get("classes") if classes is None else classes
    if any(is_tally(nodes[leaf]) for leaf in np.flatnonzero(shape.is_leaf)):
        counts, classes, known = from_tallies(nodes, shape, classes, place)
    else:
        counts, known = _distribution(nodes, shape), None
    leading = counts >= counts.max(axis=1, keepdims=True) - _ROUNDING
    names = _class_names(nodes, leading) if classes is None else list(classes)
    if not len(set(names)) == len(names) == counts.shape[1]:
        raise InputError(
            f"The classes {names} do not fit distributions of length {counts.shape[1]}. "
            "Pass classes= with a different name for each position."
        )
    derived = root.get("smoothing") is not None or root.get("cost_matrix") is not None
    typed = {} if derived else _typed_labels(nodes, shape, leading, names)
    tallied = {node: label for node, label in typed.items() if is_tally(nodes[node])}
    typed = {node: label for node, label in typed.items() if counts[node].any()}
    tie_order = _given_order(root, names) if "class_order" in root else _tie_order(typed, leading)
    labels = DecisionRule(tie_order).classes(counts)
    predicted = labels.copy()
    labels[list(typed)] = list(typed.values())
    for empty in np.flatnonzero(~counts.any(axis=1)):
        labels[empty], predicted[empty] = (
            labels[shape.parent[empty]],
            predicted[shape.parent[empty]],
        )
    for node, label in tallied.items():  # Rounding can hide the cases that decided a leaf's class.
        if shape.is_leaf[node] and predicted[node] != label:
            counts[node, label] += _NUDGE * max(counts[node].sum(), 1)
            labels[node] = label
    holdout = holdout_counts(nodes, shape, Histograms(counts, names, known), labels, place)
    node_names = tuple("" if node.get("name") is None else str(node["name"]) for node in nodes)
    attributes, tests = _read_tests(nodes, shape)
    one_type = len(set(map(type, names))) == 1
    return {
        "shape": shape,
        "schema": Schema(attributes, np.array(names, None if one_type else object), tie_order),
        "counts": ClassCounts.of(counts),
        "label": labels,
        "typed": Typed(node_names if any(node_names) else None, holdout, known),
        "tests": Tests(
            stop=(shape.is_leaf * _core.Stop.GIVEN).astype(np.uint8),
            n_cuts=np.zeros(shape.n_nodes, np.int32),
            soft=_soft_ranges(nodes, shape, tests["threshold"]),
            unknown_branch=(unknown_branch := _unknown_branches(nodes, shape)),
            had_unknowns=(unknown_branch >= 0) & [bool(n.get("had_unknowns", True)) for n in nodes],
            **tests,
            **scores_from_counts(shape, counts),
        ),
    }


def _soft_ranges(nodes: list[Node], shape: Shape, threshold: Floats) -> Floats | None:
    given = [i for i, node in enumerate(nodes) if "soft" in node]
    soft = np.column_stack([threshold, threshold])
    for i in given:
        try:
            soft[i, 0], soft[i, 1] = nodes[i]["soft"]
        except (TypeError, ValueError):
            soft[i] = np.nan
        if not -np.inf < soft[i, 0] <= threshold[i] <= soft[i, 1] < np.inf:
            raise InputError(
                f"{_place(nodes, shape, i)} has soft={nodes[i]['soft']!r}. "
                "Give two numbers, one on each side of its threshold."
            )
    return soft if given else None


def _unknown_branches(nodes: list[Node], shape: Shape) -> NDArray[np.int32]:
    for i, node in enumerate(nodes):
        if "unknown_branch" in node and node["unknown_branch"] not in range(shape.n_children[i]):
            raise InputError(
                f"{_place(nodes, shape, i)} has unknown_branch={node['unknown_branch']!r}. "
                "Give the position of one of its children, from 0."
            )
    return np.array([node.get("unknown_branch", -1) for node in nodes], np.int32)


def _by_level(root: Node) -> tuple[list[Node], Shape]:
    nodes, n_children = [root], []
    for node in nodes:
        children = node.get("children") or [] if isinstance(node, Mapping) else None
        if not isinstance(children, list | tuple) or len(children) == 1:
            raise InputError(
                f"{reprlib.repr(node)} is not a node. Give a dict with a 'distribution' for a "
                "leaf, or with a list of two or more 'children' for a test."
            )
        nodes += children
        n_children.append(len(children))
        if len(nodes) > MAX_TYPED_NODES:
            raise InputError(f"The tree has over {MAX_TYPED_NODES:,} nodes. Does it hold itself?")
    return nodes, Shape(np.array(n_children, np.int32))


def _check_keys(nodes: list[Node], shape: Shape) -> None:
    """Further keys are ignored, unless they look like a slip that would give another tree."""
    first_with = {key: i for i, node in reversed(list(enumerate(nodes))) for key in node}
    for key, i in first_with.items():
        if key in _KEYS:
            continue
        value = nodes[i][key]
        listed = isinstance(value, list | tuple) and value and isinstance(value[0], Mapping)
        if meant := ["children"] if listed else get_close_matches(str(key), _KEYS, 1, 0.8):
            raise InputError(
                f"{_place(nodes, shape, i)} has the key {key!r}. "
                f"Write {meant[0]!r}, or leave it out."
            )


def _distribution(nodes: list[Node], shape: Shape) -> Floats:
    """A test that has none gets the sum of its children's."""
    given = [i for i, node in enumerate(nodes) if "distribution" in node or shape.is_leaf[i]]
    rows: list[Floats] = []
    for i in given:
        try:
            row = np.array(nodes[i]["distribution"], dtype=float)
        except (KeyError, TypeError, ValueError):
            row = np.array(np.nan)
        if row.ndim != 1 or (rows and len(row) != len(rows[0])) or not (np.abs(row) == row).all():
            raise InputError(
                f"{_place(nodes, shape, i)} has the distribution {nodes[i].get('distribution')!r}. "
                "Give a list with a count of 0 or more for each class."
            )
        rows.append(row)
    counts = np.zeros((shape.n_nodes, len(rows[0])))
    counts[given] = rows
    counts = shape.sum_over_leaves(counts)
    counts[given] = rows
    if not 0 < counts[0].sum() < np.inf:
        root = _place(nodes, shape, 0)
        raise InputError(f"{root} has the distribution {counts[0].tolist()}. Give it some cases.")
    sums = np.array([shape.sum_over_children(column) for column in counts.T]).T
    close = np.isclose(sums, counts, rtol=1e-10, atol=_ROUNDING * shape.n_children[:, None])
    wrong = ~close.all(axis=1) & ~shape.is_leaf
    if wrong.any():
        i = int(wrong.argmax())
        raise InputError(
            f"{_place(nodes, shape, i)} has the distribution {counts[i].tolist()}, but its "
            f"children add up to {sums[i].tolist()}. Correct the counts so that they agree."
        )
    for i in shape.inner.tolist():
        found = counts[i].sum(), counts[i].sum() - counts[i].max()
        stated = nodes[i].get("cases"), nodes[i].get("errors", 0)
        if is_tally(nodes[i]) and not all(map(_agree, stated, found)):
            raise InputError(
                f"{_place(nodes, shape, i)} has {stated[0]!r} cases and {stated[1]!r} errors, but "
                f"its leaves give it {found[0]:g} and {found[1]:g}. Correct the counts."
            )
    return counts


def _agree(stated: Any, found: float) -> bool:
    return isinstance(stated, Real) and round(float(stated), 1) == round(found, 1)


def _class_names(nodes: list[Node], leading: Mask) -> list[Any]:
    """As the labels of the nodes with a clear majority name them, or else by position."""
    named: dict[int, Any] = {}
    for i in np.flatnonzero(leading.sum(axis=1) == 1):
        if nodes[i].get("label") is not None:
            named.setdefault(int(leading[i].argmax()), nodes[i]["label"])
    textual = any(isinstance(name, str) for name in named.values())
    return [named.get(k, f"class {k}" if textual else k) for k in range(leading.shape[1])]


def _typed_labels(
    nodes: list[Node], shape: Shape, leading: Mask, names: list[Any]
) -> dict[int, int]:
    """The position of each label. One that is not among the names says nothing about a tie."""
    typed, position = {}, {name: k for k, name in enumerate(names)}
    for i, node in enumerate(nodes):
        label = node.get("label")
        if label in position and leading[i, position[label]]:
            typed[i] = position[label]
        elif label in position or (label is not None and leading[i].sum() == 1):
            raise InputError(
                f"{_place(nodes, shape, i)} has the label {label!r}, but most of its cases are "
                f"{names[leading[i].argmax()]!r}. Correct the label or the counts."
            )
    return typed


def _given_order(root: Node, names: list[Any]) -> NDArray[np.intp]:
    order = root["class_order"]
    if np.shape(order) != (len(names),) or set(order) != set(range(len(names))):
        raise InputError(
            f"The root has class_order={order!r}. Give each position from 0 to {len(names) - 1}."
        )
    return np.array(order, np.intp)


def _tie_order(typed: dict[int, int], leading: Mask) -> NDArray[np.intp]:
    """An order of the classes in which the typed labels win their ties, if there is one."""
    beaten_by: dict[int, set[int]] = {k: set() for k in range(leading.shape[1])}
    for node, label in typed.items():
        for other in set(leading[node].nonzero()[0].tolist()) - {label}:
            beaten_by[other].add(label)
    try:
        return np.array(list(TopologicalSorter(beaten_by).static_order()))
    except CycleError:
        return np.arange(len(beaten_by))


def scores_from_counts(shape: Shape, counts: Floats) -> dict[str, Any]:
    """The gain and split info of tests that growth did not score."""
    weight = counts.sum(axis=1)
    scores = {}
    for name, bits in (
        ("gain", _core.impurities(counts, _core.Impurity.ENTROPY)),
        ("split_info", weight * np.log2(np.where(weight > 0, weight, 1))),
    ):
        fall = (bits - shape.sum_over_children(bits)) * ~shape.is_leaf
        scores[name] = fall.clip(0) / np.where(weight > 0, weight, 1)
    return scores


def _place(nodes: list[Node], shape: Shape, node: int) -> str:
    """Where a node is in the text or in the nested dicts, to start an error with."""
    if LINE in nodes[node]:
        return f"Line {nodes[node][LINE]}"
    branches = map(shape.branch, shape.path(node)[1:])
    return "The node at " + "".join(f"['children'][{b}]" for b in branches) if node else "The root"


def _read_tests(nodes: list[Node], shape: Shape) -> tuple[tuple[Attribute, ...], dict[str, Any]]:
    """A test with no attribute gets one of its own, with a numbered value for each branch."""
    by_name: dict[str, list[int]] = {}
    for test in shape.inner.tolist():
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
                f"{_place(nodes, shape, test)} has a test that does not fit its children, or "
                f"the other tests on {name!r}. Give a number or date as 'threshold' for two "
                "children, or one of 'values' or 'subsets' for each."
            ) from None
        if groups:
            values = dict.fromkeys(nodes[tests[0]].get("order", ()))
            values |= {v: None for sets in groups.values() for group in sets for v in group}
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
    if node.get("any_known_value") and node.get("unknown_branch") == 1:
        return np.inf
    return column.encode_threshold(value)


def _groups(node: Node) -> list[list[Any]]:
    """The categories of each branch."""
    n_children = len(node["children"])
    singles = node.get("values", range(1, n_children + 1))
    groups = node.get("subsets") or [[value] for value in singles]
    named = [value for group in groups for value in group]
    listed = all(isinstance(group, list | tuple | set) for group in groups)
    if not listed or len(groups) != n_children or len(set(named)) != len(named):
        raise ValueError
    return [list(group) for group in groups]
