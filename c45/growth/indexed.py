"""Growing a tree in the kernel, on cases that have been indexed for it."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from numbers import Real
from textwrap import shorten
from typing import Any

import numpy as np
from numpy.typing import NDArray

from c45 import _core
from c45._util.progress import progress
from c45._util.threads import Team, count_threads, work_through
from c45.errors import InputError, Option
from c45.growth.unknowns import filled_columns
from c45.options.growth import CATEGORICAL_SPLITS, CRITERIA, GrowthOptions
from c45.schema import Cases, Schema
from c45.schema.costs import DecisionRule
from c45.tree import ClassCounts, History, Shape, Tests, Tree
from c45.tree.evidence import Ranks

MAX_CATEGORIES_TO_MERGE = 4_000  # Merging takes the cube of their number.
_CELLS_PER_TASK = 1 << 16
_FEWEST_FOR_RANKS = 2_000  # A smaller table fits in the cache as it is.
_NO_DEPTH_LIMIT = 2**31 - 1


def grow(cases: Cases, options: GrowthOptions, n_jobs: int | None = None) -> Tree:
    """Grow the unpruned tree. It does not depend on `n_jobs` or on the order of the cases."""
    return IndexedCases(cases, options, n_jobs).grow(cases.weights)


class IndexedCases:
    """Training cases, indexed once for any number of trees.

    Each tree may weigh them differently, and a weight of 0 leaves a case out. Thresholds and the
    rules that depend on the size of the training set still go by all of them.
    """

    def __init__(self, cases: Cases, options: GrowthOptions, n_jobs: int | None = None) -> None:
        if options.categorical_splits == "subsets":
            _check_mergeable(cases)
        self.cases, self.options, self._n_threads = cases, options, count_threads(n_jobs)
        if len(cases) * len(cases.schema.attributes) < 2 * _CELLS_PER_TASK:
            self._n_threads = 1
        self._class_totals = np.bincount(cases.labels, cases.weights)
        self._table, self._attributes = _index(cases, options, self._n_threads)
        needing_doubles = self._attributes[self._table.needing_doubles()].tolist()
        self._schema = _with_precisions(cases.schema, needing_doubles)

    def grow(
        self, weights: NDArray[np.float64] | None, options: GrowthOptions | None = None
    ) -> Tree:
        """Grow a tree. New `options` must keep `unknowns` and `min_gap`, which shaped the index."""
        options = options or self.options
        growers = self._growers(options)

        def cancel() -> None:
            for grower in growers:
                grower.cancel()

        def take_turn(grower: _core.Grower, task: _core.PendingTask) -> list[_core.PendingTask]:
            n_before = task.n_cases
            unfinished = grower.advance(task)
            show_progress(max(n_before - sum(part.n_cases for part in unfinished), 0))
            return unfinished

        root = growers[0].start(weights)
        with progress("Growing", root.n_cases) as show_progress:
            work_through([root], [partial(take_turn, grower) for grower in growers], cancel)
        costs = self.cases.cost_matrix
        arrays = growers[0].finish(DecisionRule(self._schema.class_order, costs).class_chooser())
        n_children, label = arrays.pop("n_children"), arrays.pop("label")
        starts, labels, sums = arrays.pop("counts")
        arrays["attribute"] = self._attributes[arrays["attribute"]]
        history = History(options, False, self.cases.class_weight, self.cases.design_effect)
        nodes = (
            Shape(n_children),
            Tests(**arrays),
            ClassCounts(starts, labels, sums, len(self._schema.classes)),
            label,
        )
        return Tree(self._schema, *nodes, cost_matrix=costs, history=history)

    def ranks(self) -> dict[int, Ranks]:
        """By attribute, for the numeric ones that have few values and no stand-in for unknown."""
        if self.options.unknowns == "branch" or len(self.cases) < _FEWEST_FOR_RANKS:
            return {}
        found = map(self._table.ranks, range(len(self.cases.columns)))
        return {j: ranks for j, ranks in enumerate(found) if ranks}

    def score(self, weights: NDArray[np.float64] | None) -> list[dict[str, Any]]:
        """Each attribute's score at a node that the cases reach with these weights.

        An attribute that is searched as two columns gets the better of their scores.
        """
        grower, best = self._growers(self.options)[0], dict[int, Any]()
        for j, score in enumerate(grower.score(grower.start(weights))):
            rival = best.setdefault(self._attributes[j], score)
            best[self._attributes[j]] = min(rival, score, key=lambda s: (s["verdict"], -s["gain"]))
        return list(best.values())

    def _growers(self, options: GrowthOptions) -> list[_core.Grower]:
        """One for each thread. A function of the user's may not be safe in threads."""
        settings = _kernel_settings(self._class_totals, options)
        n = 1 if callable(options.criterion) else self._n_threads
        critical_values = _critical_values(self.cases, options.chi_square)
        return [_core.Grower(self._table, settings, critical_values, n) for _ in range(n)]


def _check_mergeable(cases: Cases) -> None:
    for column in cases.schema.attributes:
        if column.is_categorical and len(column.values) > MAX_CATEGORIES_TO_MERGE:
            raise InputError(
                f"Column {column.name!r} has {len(column.values):,} categories, and subsets are "
                f"limited to {MAX_CATEGORIES_TO_MERGE:,}. Drop the column, or use ",
                Option("categorical_splits", "binary"),
                ".",
            )


def _index(
    cases: Cases, options: GrowthOptions, n_threads: int
) -> tuple[_core.TrainingTable, NDArray[np.int32]]:
    """The kernel's table, and the attribute behind each of its columns.

    The attributes end with an extra -1, so that looking up a leaf's column, -1, gives -1 again.
    """
    columns: Any = cases.columns
    n_categories: Any = cases.schema.n_categories
    attributes: Any = range(len(columns))
    fillers: Any = [np.nan] * len(columns)
    if options.unknowns == "branch":
        attributes, columns, n_categories, fillers = zip(*filled_columns(cases), strict=True)
    table = _core.TrainingTable(
        columns,
        n_categories,
        fillers,
        cases.labels,
        len(cases.schema.classes),
        count_numbers=options.min_gap == 0,
    )
    team = Team(n_threads)
    # Neighbouring columns of a row-major table are best read together.
    step = max(_CELLS_PER_TASK // len(cases), 1 if columns[0].flags.contiguous else 4)
    team.for_each_range(table.index, len(columns), step)
    table.place()
    team.for_each_range(table.lay_out, len(cases), _CELLS_PER_TASK // len(columns) + 1)
    return table, np.array([*attributes, -1], np.int32)


def _with_precisions(schema: Schema, needing_doubles: list[int]) -> Schema:
    """Mark the columns in which indexing found values too close for 32-bit floats."""
    attributes = list(schema.attributes)
    for position in needing_doubles:
        if attributes[position].precision == "either":
            attributes[position] = replace(attributes[position], precision="double")
    return replace(schema, attributes=tuple(attributes)) if needing_doubles else schema


def _kernel_settings(class_totals: NDArray[Any], options: GrowthOptions) -> dict[str, Any]:
    """The fields of the kernel's `Settings`. An option that is not named here passes as it is."""
    impurity, is_ratio = CRITERIA[options.criterion]
    depth = _NO_DEPTH_LIMIT if options.max_depth is None else options.max_depth
    return vars(options) | {
        "criterion": {"impurity": _core.Impurity[impurity], "is_ratio": is_ratio},
        "own_score": partial(_checked_score, options.criterion) if impurity == "OWN" else None,
        "categorical_splits": _core.Grouping[CATEGORICAL_SPLITS[options.categorical_splits]],
        "threshold": _core.Placement[options.threshold.upper()],
        "branch_on_unknowns": options.unknowns == "branch",
        "max_depth": min(depth, _NO_DEPTH_LIMIT),
        "min_samples_split": options.least_to_split(class_totals.sum()),
        "min_samples_leaf": options.least_in_a_branch(class_totals.sum()),
        "training_weight": class_totals.sum(),
        "n_classes_present": np.count_nonzero(class_totals),
    }


def _checked_score(function: Callable[[Any], Any], table: NDArray[np.float64]) -> float:
    score = function(table.copy())  # It may change its argument, which an error must show.
    if isinstance(score, np.ndarray | np.generic) and score.ndim == 0:
        score = score.item()
    if not (isinstance(score, Real) and math.isfinite(score)):
        raise InputError(
            f"The criterion returned {shorten(repr(score), 60)} for the table "
            f"{shorten(str(table.tolist()), 120)}. It must return one finite number for every "
            "table, even if a branch lacks a class or the branches are alike."
        )
    return float(score)


def _critical_values(cases: Cases, level: float | None) -> NDArray[np.float64]:
    """The chi-square that a test must exceed, by degrees of freedom. Empty if there is no test."""
    if level is None:
        return np.empty(0)
    from scipy.special import chdtri

    max_branches = max(2, cases.schema.most_categories + 1)  # One may be for unknown values.
    freedom = np.arange(1, (max_branches - 1) * (len(cases.schema.classes) - 1) + 1)
    return np.concatenate([[np.inf], chdtri(freedom, level)])
