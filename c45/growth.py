"""Growing a tree: the call into the kernel."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from c45 import _core
from c45.options import GrowthOptions
from c45.parallel import count_threads, for_each_range, work_through
from c45.schema import Cases
from c45.tree import Tree

__all__ = ["GrowthOptions", "grow", "score_attributes"]

_CELLS_PER_TASK = 1 << 18
_NO_DEPTH_LIMIT = 2**31 - 1


def grow(cases: Cases, options: GrowthOptions, n_jobs: int | None = None) -> Tree:
    """Grow the unpruned tree. It does not depend on `n_jobs` or on the order of the cases."""
    n_threads = count_threads(n_jobs)
    if len(cases) * len(cases.schema.attributes) < _CELLS_PER_TASK:
        n_threads = 1
    table = _index(cases, options, n_threads)
    growers = [_grower(table, cases, options, n_threads) for _ in range(n_threads)]
    work_through([growers[0].start(cases.weights)], [grower.advance for grower in growers])
    nodes = growers[0].finish(cases.schema.class_order.astype(np.int32))
    return Tree(schema=cases.schema, **nodes, growth=options, class_weight=cases.class_weight)


def score_attributes(
    cases: Cases, options: GrowthOptions, weights: NDArray[np.float64] | None
) -> list[dict[str, Any]]:
    """The kernel's score of each attribute, at a node that the cases reach with these weights."""
    grower = _grower(_index(cases, options, n_threads=1), cases, options, n_threads=1)
    return grower.score(grower.start(weights))


def _index(cases: Cases, options: GrowthOptions, n_threads: int) -> _core.TrainingTable:
    attributes = cases.schema.attributes
    table = _core.TrainingTable(
        cases.columns,
        [len(attribute.values) if attribute.is_categorical else -1 for attribute in attributes],
        cases.labels,
        len(cases.schema.classes),
        count_numbers=options.min_gap == 0,
    )
    for_each_range(table.index, len(attributes), _CELLS_PER_TASK // len(cases) + 4, n_threads)
    table.finish()
    return table


def _grower(
    table: _core.TrainingTable, cases: Cases, options: GrowthOptions, n_threads: int
) -> _core.Grower:
    class_totals = np.bincount(cases.labels, cases.weights)
    depth = _NO_DEPTH_LIMIT if options.max_depth is None else options.max_depth
    rules: dict[str, Any] = vars(options) | {
        "criterion": _core.Criterion[options.criterion.upper()],
        "categorical_splits": _core.Grouping[options.categorical_splits.upper()],
        "threshold": _core.Placement[options.threshold.upper()],
        "max_depth": min(depth, _NO_DEPTH_LIMIT),
        "min_samples_leaf": max(
            options.min_samples_leaf, options.min_weight_fraction_leaf * class_totals.sum()
        ),
        "training_weight": class_totals.sum(),
        "n_classes_present": np.count_nonzero(class_totals),
    }
    return _core.Grower(table, rules, _critical_values(cases, options.chi_square), n_threads)


def _critical_values(cases: Cases, level: float | None) -> NDArray[np.float64]:
    """The chi-square that a test must exceed, by degrees of freedom. Empty if there is no test."""
    if level is None:
        return np.empty(0)
    from scipy.special import chdtri

    max_branches = max(2, *(len(attribute.values) for attribute in cases.schema.attributes))
    freedom = np.arange(1, (max_branches - 1) * (len(cases.schema.classes) - 1) + 1)
    return np.concatenate([[np.inf], chdtri(freedom, level)])
