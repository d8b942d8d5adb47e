"""The limits of a model file, and all that the kernel and the printers assume of a tree."""

from typing import Any, get_args

import numpy as np

from c45.schema import Kind, Schema
from c45.schema.attribute import Precision
from c45.tree import Trace, Tree
from c45.tree.explanation import REASONS
from c45.tree.history import RAISE

MAX_FILE_BYTES = 2**30
MAX_NODES = 10_000_000
MAX_COUNTS = 250_000_000  # nodes times classes

_LATEST_DATE = 9.2e18  # microseconds that fit in 64 bits
_ROUNDING = 1e-6


class TooLargeError(ValueError):
    """A model is past a limit."""


def require(holds: Any, what: str) -> None:
    """`holds` is a truth value or an array of them."""
    if not (holds is True or np.all(holds)):  # NumPy is slow on a plain truth value.
        raise ValueError(f"bad {what}")


def within(values: Any, stop: Any) -> Any:
    return (values >= 0) & (values < stop)


def check_size(n_nodes: int, n_classes: int) -> None:
    if n_nodes > MAX_NODES or n_nodes * n_classes > MAX_COUNTS:
        raise TooLargeError(
            f"a tree has {n_nodes:,} nodes and {n_classes:,} classes; the limits are "
            f"{MAX_NODES:,} nodes and {MAX_COUNTS:,} nodes times classes"
        )


def check_schema(schema: Schema) -> None:
    require(_distinct(schema.names) and _all_text(schema.names), "column names")
    for column in schema.attributes:
        require(column.kind in get_args(Kind) and isinstance(column.utc, bool), "column type")
        require(column.precision in get_args(Precision), "precision")
        require(isinstance(column.notation, str | None), "notation")
        require(_distinct(column.values), "categories")
        if column.kind == "boolean":
            require(list(map(repr, column.values)) == ["False", "True"], "booleans")
    classes = schema.classes.tolist()
    require(classes != [] and _distinct(classes), "classes")
    require(sorted(schema.class_order.tolist()) == list(range(len(classes))), "class order")
    require(isinstance(schema.named, bool) and isinstance(schema.target, str | None), "target")


def check_nodes(tree: Tree) -> None:
    """Each step relies on those before it. The arrays already have an item for each node."""
    n_children = tree.shape.n_children
    require((n_children == 0) | (n_children >= 2), "number of branches")
    require(n_children.sum(dtype=np.int64) == tree.n_nodes - 1, "number of nodes")
    require(tree.shape.first_child[tree.shape.inner] > tree.shape.inner, "order of nodes")
    require(within(tree.label, len(tree.schema.classes)), "label")
    require(np.isin(tree.tests.stop[tree.is_leaf], list(REASONS)), "reason for a leaf")
    require(
        np.isfinite(tree.gain) & np.isfinite(tree.split_info) & (tree.tests.n_cuts >= 0), "score"
    )
    _check_tests(tree)
    with np.errstate(all="ignore"):
        _check_weights(tree)


def _check_tests(tree: Tree) -> None:
    tests, columns = tree.shape.inner, tree.schema.attributes
    no_test = (
        (tree.tests.attribute == -1)
        & (tree.tests.subset_start == -1)
        & np.isnan(tree.tests.threshold)
    )
    require(no_test == tree.is_leaf, "leaf")
    attribute, cut, start = (
        tree.tests.attribute[tests],
        tree.tests.threshold[tests],
        tree.tests.subset_start[tests],
    )
    require(within(attribute, len(columns)), "attribute")
    kind = np.array([column.kind for column in columns], str)[attribute]
    n_values = np.array([len(column.values) for column in columns], int)[attribute]
    on_categories = np.array([column.is_categorical for column in columns], bool)[attribute]
    require(np.isnan(cut) == on_categories, "threshold")
    unknown_branch, had_unknowns = tree.tests.unknown_branch[tests], tree.tests.had_unknowns[tests]
    require(within(tree.tests.unknown_branch + 1, tree.shape.n_children + 1), "unknown branch")
    require(unknown_branch[had_unknowns] >= 0, "unknown branch")
    cut = np.where(had_unknowns & (cut == np.inf), 0, cut)  # It asks only if the value is known.
    require(within(cut, n_values)[kind == "ordered"], "threshold")
    require(np.abs(cut[kind == "date"]) < _LATEST_DATE, "threshold")

    n_branches, grouped = tree.shape.n_children[tests], start != -1
    needed = np.where(on_categories, n_values + had_unknowns, 2)
    require((n_branches == needed)[~grouped], "number of branches")
    room = len(tree.tests.subset_branches) - n_values
    require((on_categories & (n_values > 0) & within(start, room + 1))[grouped], "subset")
    require(tree.tests.subset_branches >= -1, "subset")
    # Sorted, the tests that share a table come together and the tables cannot overlap, so this
    # reads each entry once.
    spans, table = np.unique(np.c_[start, start + n_values][grouped], axis=0, return_inverse=True)
    require(np.diff(spans.ravel()) >= 0, "subset")
    highest = np.maximum.reduceat(np.append(tree.tests.subset_branches, [0]), spans.ravel())[::2]
    require(highest[table.ravel()] < n_branches[grouped], "subset")


def _check_weights(tree: Tree) -> None:
    counts, tests = tree.distribution, tree.shape.inner
    require(counts >= 0, "class weight")
    require(tree.weight[0] > 0 and np.isfinite(tree.weight).all(), "class weight")
    sums = np.add.reduceat(counts, tree.shape.first_child[tests])
    slack = _ROUNDING * (tree.shape.n_children + tree.weight)[tests, None]
    require(np.abs(sums - counts[tests]) <= slack, "sum of class weights")
    require(tree.share < 2, "sum of class weights")  # Tiny weights pass under any slack.


def check_trace(trace: Trace) -> None:
    require(trace.nodes.dtype.kind in "iu" and trace.decisions.dtype.kind in "biu", "trace")
    require(within(trace.nodes, trace.source.n_nodes), "node in a trace")
    require(within(trace.decisions, RAISE + 1), "decision")
    require(_one_length([trace.nodes, trace.decisions, *trace.figures.values()]), "trace")


def check_history(tree: Tree) -> None:
    require(_all_text(tree.pruned_by), "list of pruning passes")
    require(_one_length((tree.history.candidates or {}).values()), "table of candidates")
    if tree.tests.soft is not None:
        ranges = np.column_stack([tree.tests.soft, tree.tests.threshold])[
            ~np.isnan(tree.tests.threshold)
        ]
        low, high, threshold = ranges[ranges[:, 0] != ranges[:, 1]].T
        require((low <= threshold) & (threshold <= high) & np.isfinite(high - low), "soft range")
    if (effect := tree.history.design_effect) is not None:
        require(isinstance(effect, float | int) and 1 <= effect <= 1e18, "design effect")
    if (factors := tree.history.class_weight) is not None:
        require(len(factors) == len(tree.schema.classes), "class_weight")
        require(within(factors, np.inf), "class_weight")


def _one_length(columns: Any) -> bool:
    return len(set(map(len, columns))) <= 1


def _distinct(values: Any) -> bool:
    return len(set(values)) == len(values)


def _all_text(values: Any) -> bool:
    return all(isinstance(value, str) for value in values)
