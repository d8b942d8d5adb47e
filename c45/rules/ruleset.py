"""A rule, and an ordered set of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn, overload

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from c45._util.text import printable
from c45._util.threads import count_threads, for_each_range
from c45.errors import InputError
from c45.rules.coverage import Body, Coverage
from c45.rules.dropping import Drops
from c45.rules.spans import Spans, spans_of
from c45.schema import Columns, Schema
from c45.tree import Condition, Floats, Indices, Mask, Predictor

_ROWS_PER_TASK = 1 << 16


@dataclass(frozen=True)
class Rule:
    """IF all the conditions hold THEN the label. An unknown value fails a condition.

    Attributes
    ----------
    conditions : tuple of Condition
        Each has an `attribute`, an `op` and a `value`.
    label
        The class that the rule gives.
    cover, errors : float
        The training cases that meet the conditions, and those of them in another class.
    confidence : float
        One minus the pessimistic error rate, by the bound of error-based pruning.
    lift : float
        The confidence over the class's share of the training cases, or 0 if it has none.
    leaf : int
        The node of the tree that the rule came from.
    """

    conditions: tuple[Condition, ...]
    label: Any
    cover: float
    errors: float
    confidence: float
    lift: float
    leaf: int

    @property
    def premise(self) -> str:
        """The conditions as text."""
        return " and ".join(map(str, self.conditions)) or "true"

    def __str__(self) -> str:
        cover, errors = (f"{round(cases, 2):.12g}" for cases in (self.cover, self.errors))
        return printable(
            f"if {self.premise} then {self.label}  (cover {cover}, errors {errors}, "
            f"confidence {self.confidence:.1%}, lift {self.lift:.2f})"
        )


@dataclass(frozen=True, eq=False, repr=False)
class RuleSet(Sequence[Rule], Predictor):
    """A sequence of rules. The first that a row meets gives its class; if none, the default does.

    It comes from `C45RulesClassifier` or `from_tree`, and has `predict` and `predict_proba`.

    Attributes
    ----------
    labels : ndarray
        The position in `schema.classes` of each rule's class, and then of the default.
    probabilities : ndarray
        What `predict_proba` gives, by rule and class. The last row is the default's.
    """

    schema: Schema
    rules: tuple[Rule, ...]
    labels: NDArray[np.int32]
    probabilities: Floats
    record: Drops | None = None

    @property
    def default_class(self) -> Any:
        """The class of rows that meet no rule."""
        return self.schema.classes.tolist()[self.labels[-1]]

    def __len__(self) -> int:
        return len(self.rules)

    def __iter__(self) -> Iterator[Rule]:
        return iter(self.rules)

    @overload
    def __getitem__(self, index: int) -> Rule: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Rule]: ...
    def __getitem__(self, index: int | slice) -> Rule | Sequence[Rule]:
        return self.rules[index]

    def apply(self, X: Any, *, n_jobs: int | None = None) -> Indices:
        """Find the rule that classifies each row.

        Parameters
        ----------
        X : table
            Rows with the training columns.
        n_jobs : int or None, default=None
            The threads to use.

        Returns
        -------
        ndarray
            Each row's position in the rule set, or -1 for the default.
        """
        return self._fire(self._encode(X), n_jobs)

    def matches(self, X: Any) -> Mask:
        """Find every rule that each row meets, even if an earlier one comes first.

        Parameters
        ----------
        X : table
            Rows with the training columns.

        Returns
        -------
        ndarray of bool
            By row and rule.
        """
        spans, bodies = self._spans_and_bodies
        coverage = Coverage(spans, self._encode(X))
        met = np.zeros((len(self), coverage.n_rows), bool)
        for mask, rows in zip(met, coverage.covers(bodies), strict=True):
            mask[rows] = True
        return met.T

    def _classify(self, columns: Columns, n_jobs: int | None = None) -> NDArray[np.int32]:
        return self.labels[self._fire(columns, n_jobs)]

    def _estimate(self, columns: Columns, n_jobs: int | None = None) -> Floats:
        return self.probabilities[self._fire(columns, n_jobs)]

    def _shapley_terms(self) -> NoReturn:
        raise InputError(
            "A rule set has no Shapley values. Its rules overlap and an unknown value fails a "
            "condition, so it has no branches to blend for a column that is left out. Use "
            "explain or apply to find the rule that decides a row, or fit a tree."
        )

    @property
    def feature_importances(self) -> Floats:
        """Each column's share of the conditions, where a condition counts by its rule's cover."""
        use = dict.fromkeys(self.schema.names, 0.0)
        for rule in self:
            for condition in rule.conditions:
                use[condition.attribute] += rule.cover
        return np.fromiter(use.values(), np.float64) / (sum(use.values()) or 1.0)

    @cached_property
    def tested_columns(self) -> frozenset[str]:
        return frozenset(condition.attribute for rule in self for condition in rule.conditions)

    @property
    def _size(self) -> tuple[int, int]:
        """Each rule counts as a leaf, and each rule and condition as a node."""
        return sum(1 + len(rule.conditions) for rule in self), len(self)

    @cached_property
    def _spans_and_bodies(self) -> tuple[list[Spans], list[Body]]:
        """The spans of the distinct conditions, and each rule's positions among them."""
        seen: dict[Condition, int] = {}
        bodies = [tuple(seen.setdefault(c, len(seen)) for c in rule.conditions) for rule in self]
        return spans_of(self.schema, list(seen)), bodies

    def _fire(self, columns: Columns, n_jobs: int | None) -> Indices:
        spans, bodies = self._spans_and_bodies
        fired = np.empty(len(columns[0]), np.intp)

        def fire(start: int, stop: int) -> None:
            part = [column[start:stop] for column in columns]
            fired[start:stop] = Coverage(spans, part).first_met(bodies)

        for_each_range(fire, len(fired), _ROWS_PER_TASK, count_threads(n_jobs))
        return fired

    def to_frame(self) -> pd.DataFrame:
        """The rules as a DataFrame with a row for each, without the default."""
        figures = ["label", "cover", "errors", "confidence", "lift", "leaf"]
        rows = [[rule.premise, *(getattr(rule, name) for name in figures)] for rule in self]
        return pd.DataFrame(rows, columns=["conditions", *figures]).rename_axis("rule")

    @cached_property
    def trace(self) -> pd.DataFrame:
        """A row for each condition that was dropped, with its 2x2 table and the two bounds."""
        return (self.record or Drops()).to_frame()

    def __str__(self) -> str:
        width = len(str(len(self) - 1))
        lines = [f"{position:{width}}. {rule}" for position, rule in enumerate(self)]
        return "\n".join([*lines, printable(f"otherwise {self.default_class}")])

    def __repr__(self) -> str:
        return f"<RuleSet: {len(self)} rules, default {self.default_class}>"
