"""What the oracle works on: options, weighted cases, tests and nodes."""

from dataclasses import dataclass, field, replace

import numpy as np

TIE = 1e-9  # Numbers this close are equal.
EPSILON = 1e-3  # Release 8's allowance in the gain filter and in collapsing.


@dataclass(frozen=True)
class Options:
    """The growth options of `C45Classifier`, with its defaults."""

    criterion: str = "gain_ratio"
    min_cases: float = 2
    scale_min_cases: bool = True
    min_gap: float = 0
    threshold: str = "training"
    categorical_splits: str = "multiway"
    mdl_correction: bool = True
    average_gain_filter: bool = True
    collapse: bool = True
    max_depth: int | None = None
    min_samples_split: float = 0
    min_samples_leaf: float = 0
    min_impurity_decrease: float = 0
    min_gain: float = 0
    chi_square: float | None = None


def first_best(scores):
    """The position of the first score that ties with the highest."""
    return int(np.argmax(np.asarray(scores) >= max(scores) - TIE))


@dataclass(frozen=True)
class Cases:
    """The rows at a node. Categories and classes are numbered in the order that breaks ties."""

    values: np.ndarray  # By case and column; NaN where unknown.
    labels: np.ndarray
    weights: np.ndarray
    n_classes: int
    divided: bool = False  # Whether a test above has met an unknown value.

    @property
    def weight(self):
        return self.weights.sum()

    @property
    def distribution(self):
        return np.bincount(self.labels, self.weights, self.n_classes)

    def __getitem__(self, rows):
        return Cases(
            self.values[rows], self.labels[rows], self.weights[rows], self.n_classes, self.divided
        )


@dataclass(frozen=True)
class Question:
    """The test at a node: a threshold, or else one group of categories for each branch."""

    column: int
    threshold: float | None = None
    groups: list | None = None

    def branches(self, values):
        """For each branch, which of the rows are known to belong to it."""
        x = values[:, self.column]
        if self.groups is None:
            return [x <= self.threshold, x > self.threshold]
        return [(x[:, None] == group).any(axis=1) for group in self.groups]

    def divide(self, cases):
        """The cases of each branch. Those of no branch go to all, in proportion to the rest."""
        branches = self.branches(cases.values)
        unknown = ~np.any(branches, axis=0)
        known_weight = cases.weights[~unknown].sum()
        parts, divided = [], cases.divided or unknown.any()
        for branch in branches:
            share = cases.weights[branch].sum() / known_weight
            weights = cases.weights * np.where(unknown, share, branch)
            parts.append(replace(cases, weights=weights, divided=divided)[weights > 0])
        return parts


@dataclass
class Node:
    distribution: np.ndarray
    label: int
    question: Question | None = None
    children: list = field(default_factory=list)

    @property
    def weight(self):
        return self.distribution.sum()

    @property
    def errors(self):
        return self.weight - self.distribution[self.label]

    @property
    def leaf_errors(self):
        return sum(child.leaf_errors for child in self.children) if self.children else self.errors
