"""Shapley values of a sum of trees, and their form for the plots of the `shap` package."""

import math
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from c45 import _core
from c45._util.threads import count_threads, for_each_range
from c45.errors import InputError
from c45.schema import Columns, Schema
from c45.schema.attribute import UNKNOWN, Attribute
from c45.tree.shape import Floats

if TYPE_CHECKING:
    from c45.tree.tree import Tree

_STEPS_PER_TASK = 1 << 21  # Some milliseconds. Ctrl-C takes effect between tasks.


class Term:
    """A tree that adds to a model's output. `outputs` is by node and class; only leaves count."""

    def __init__(self, tree: "Tree", outputs: Floats) -> None:
        leaves = tree.is_leaf
        self.base_values: Floats = (tree.weight[leaves] / tree.weight[0]) @ outputs[leaves]
        # Most subtrees hold few of the classes, and the kernel skips the others.
        present = tree.shape.sum_over_leaves(outputs != 0)
        starts = np.append(0, np.cumsum(present.sum(axis=1)))
        classes = np.nonzero(present)[1].astype(np.int32)
        self._walker = _core.ShapleyWalker(
            tree._router, tree._training_shares(), starts, classes, outputs[present]
        )
        # n points are exact for paths of up to 2n columns.
        self._n_walks = math.ceil(self._walker.most_columns / 2 / _core.POINTS_PER_WALK)
        if not len(classes):  # Every output is 0.
            self._n_walks = 0
        self.steps_per_row = self._n_walks * (tree.n_nodes + len(classes))

    def add_values(self, view: _core.ColumnView, start: int, stop: int, values: Floats) -> None:
        if self._n_walks:
            self._walker.add_values(view, start, stop, *_quadrature(self._n_walks), values)


@cache
def _quadrature(n_walks: int) -> tuple[Floats, Floats]:
    """Gauss-Legendre points and weights for the range from 0 to 1, with a row for each walk."""
    from scipy.special import roots_sh_legendre

    points, weights = roots_sh_legendre(n_walks * _core.POINTS_PER_WALK)
    return points.reshape(n_walks, -1), weights.reshape(n_walks, -1)


def shapley_values(
    terms: Sequence[Term], schema: Schema, columns: Columns, n_jobs: int | None
) -> Floats:
    """See `Predictor.shap_values`."""
    view = _core.ColumnView(columns)
    values = np.zeros((len(columns[0]), len(schema.attributes), len(schema.classes)))

    def work(start: int, stop: int) -> None:
        for term in terms:
            term.add_values(view, start, stop, values)

    steps_per_row = 1 + sum(term.steps_per_row for term in terms)
    for_each_range(work, len(values), 1 + _STEPS_PER_TASK // steps_per_row, count_threads(n_jobs))
    return values


def for_plots(values: Floats, base: Floats, schema: Schema, columns: Columns) -> Any:
    """See `Predictor.shap_explanation`."""
    try:
        from shap import Explanation
    except ModuleNotFoundError as error:
        raise InputError(
            "shap_explanation needs the shap package: pip install shap. shap_values does not."
        ) from error
    numbers, shown = np.empty(values.shape[:2]), np.empty(values.shape[:2], object)
    for i, attribute in enumerate(schema.attributes):
        column = columns[i]
        numbers[:, i] = np.where(attribute.is_categorical & (column == UNKNOWN), np.nan, column)
        shown[:, i] = _labels(attribute, numbers[:, i])
    return Explanation(
        values,
        base_values=np.tile(base, (len(values), 1)),
        data=numbers,
        display_data=shown,
        feature_names=list(schema.names),
        output_names=[str(name) for name in schema.classes.tolist()],
    )


def _labels(attribute: Attribute, numbers: Floats) -> NDArray[Any]:
    """A column's values as the plots should print them. They round numbers themselves."""
    if attribute.kind == "numeric":
        return numbers

    def label(number: float) -> str:
        if math.isnan(number):
            return "unknown"
        if attribute.is_categorical:
            return str(attribute.values[int(number)])
        return attribute.format_threshold(number)

    distinct, positions = np.unique(numbers, return_inverse=True)
    return np.array([_verbatim(label(number)) for number in distinct.tolist()], object)[positions]


def _verbatim(text: str) -> str:
    """Matplotlib reads "$1 to $5" as a formula, and shap's bar plot cuts "<100" to "<1"."""
    return text.replace("$", r"\$") + " " * text.endswith("0")
