"""A rule, and an ordered set of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, overload

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from c45.parallel import count_threads, for_each_range
from c45.printing import printable
from c45.rules.coverage import Body, Coverage, first_covering
from c45.rules.trace import Drops
from c45.schema import Columns, Schema
from c45.tree import Condition, Floats, Indices, Mask, Predictor

_ROWS_PER_TASK = 1 << 16


@dataclass(frozen=True)
class Rule:
    """IF all the conditions hold THEN the label. An unknown value fails a condition."""

    conditions: tuple[Condition, ...]
    label: Any
    cover: float  # the training cases that meet the conditions
    errors: float  # those of them that have another class
    confidence: float  # one minus the pessimistic error rate
    lift: float  # the confidence over the class's share of the training cases
    leaf: int  # the node of the tree that it came from

    @property
    def premise(self) -> str:
        return " and ".join(map(str, self.conditions)) or "true"

    def __str__(self) -> str:
        cover, errors = (f"{round(cases, 2):.12g}" for cases in (self.cover, self.errors))
        return printable(
            f"if {self.premise} then {self.label}  (cover {cover}, errors {errors}, "
            f"confidence {self.confidence:.1%}, lift {self.lift:.2f})"
        )


@dataclass(frozen=True, eq=False, repr=False)
class RuleSet(Sequence[Rule], Predictor):
    """Rules in order. The first that a row meets gives its class; if none, the default does."""

    schema: Schema
    rules: tuple[Rule, ...]
    default_class: Any
    probabilities: Floats  # by rule and class; the last row is the default's
    record: Drops | None = None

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
        """The position of the rule that classifies each row, or -1 for the default."""
        return self._fire(self.encode(X), n_jobs)

    def matches(self, X: Any) -> Mask:
        """By row and rule, whether the row meets the rule, even if an earlier one comes first."""
        conditions, bodies = self.numbered
        coverage = Coverage(self.schema, self.encode(X), conditions)
        met = np.zeros((len(self), coverage.n_rows), bool)
        for mask, rows in zip(met, coverage.covers(bodies), strict=True):
            mask[rows] = True
        return met.T

    def classify(self, columns: Columns, n_jobs: int | None = None) -> NDArray[np.int32]:
        return self.labels[self._fire(columns, n_jobs)]

    def estimate(self, columns: Columns, n_jobs: int | None = None) -> Floats:
        return self.probabilities[self._fire(columns, n_jobs)]

    @property
    def feature_importances(self) -> Floats:
        """Each column's share of the conditions, where a condition counts by its rule's cover."""
        use = dict.fromkeys(self.schema.names, 0.0)
        for rule in self:
            for condition in rule.conditions:
                use[condition.attribute] += rule.cover
        return np.fromiter(use.values(), np.float64) / (sum(use.values()) or 1.0)

    @cached_property
    def labels(self) -> NDArray[np.int32]:
        """The position in `schema.classes` of each rule's class, and then of the default."""
        return np.array(self.probabilities.argmax(axis=1), np.int32)

    @cached_property
    def numbered(self) -> tuple[list[Condition], list[Body]]:
        """The distinct conditions, and each rule's positions among them."""
        seen: dict[Condition, int] = {}
        bodies = [tuple(seen.setdefault(c, len(seen)) for c in rule.conditions) for rule in self]
        return list(seen), bodies

    def _fire(self, columns: Columns, n_jobs: int | None) -> Indices:
        conditions, bodies = self.numbered
        fired = np.empty(len(columns[0]), np.intp)

        def fire(start: int, stop: int) -> None:
            part = [np.ascontiguousarray(column[start:stop]) for column in columns]
            covers = Coverage(self.schema, part, conditions).covers(bodies)
            fired[start:stop] = first_covering(covers, len(part[0]))

        for_each_range(fire, len(fired), _ROWS_PER_TASK, count_threads(n_jobs))
        return fired

    def to_frame(self) -> pd.DataFrame:
        """A row for each rule, without the default."""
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


def favouring(weights: Floats, labels: Indices) -> Floats:
    """Class probabilities from rows of weights, with each label lifted just above any rival."""
    weights, at_label = weights.copy(), (np.arange(len(labels)), labels)
    own, weights[at_label] = weights[at_label], 0
    weights[at_label] = np.maximum(own, weights.max(axis=1) * (1 + 1e-12))
    probabilities: Floats = weights / weights.sum(axis=1, keepdims=True)
    return probabilities
