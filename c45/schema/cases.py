"""An encoded table and its description."""

from collections.abc import Container
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from c45.schema.attribute import MOST_PUBLIC_CATEGORIES, Attribute

# One array per attribute or, if all are numeric, one array of shape (attributes, rows).
# The arrays may be read-only views of the user's table, of any stride.
Columns: TypeAlias = list[NDArray[Any]] | NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Schema:
    """The attributes and classes that a tree was grown on."""

    attributes: tuple[Attribute, ...]
    classes: NDArray[Any]  # Sorted, as scikit-learn's metrics assume.
    class_order: NDArray[np.intp]  # Positions in `classes`, the winner of a tie first.
    named: bool = True  # If not, the columns are called x0, x1, ...
    target: str | None = None

    @cached_property
    def names(self) -> list[str]:
        return [attribute.name for attribute in self.attributes]

    @cached_property
    def kinds(self) -> dict[str, str]:
        """The kind given to each column, by name."""
        return {attribute.name: attribute.kind for attribute in self.attributes}

    @cached_property
    def used(self) -> list[Attribute]:
        """The attributes that were not left out of learning."""
        return [attribute for attribute in self.attributes if attribute.kind != "ignored"]

    @cached_property
    def precisions(self) -> NDArray[np.uint8]:
        """Each attribute's precision, as the kernel takes it."""
        return np.array([attribute.kernel_precision for attribute in self.attributes], np.uint8)

    def private(self, tested: Container[str]) -> set[str]:
        """The columns whose categories no output may name, given those that the model tests."""
        many = (a.name for a in self.attributes if len(a.values) > MOST_PUBLIC_CATEGORIES)
        return {name for name in many if name not in tested}

    @cached_property
    def n_categories(self) -> list[int]:
        """In each column, or -1 if it gets threshold tests."""
        return [len(a.values) if a.is_categorical else -1 for a in self.attributes]

    @cached_property
    def most_categories(self) -> int:
        """In any one column."""
        return max((len(a.values) for a in self.attributes if a.is_categorical), default=0)

    @cached_property
    def all_numeric(self) -> bool:
        return all(attribute.kind == "numeric" for attribute in self.attributes)


@dataclass(frozen=True, eq=False)
class Cases:
    """Encoded rows with their classes and weights, fit for the kernel."""

    schema: Schema
    columns: Columns
    labels: NDArray[np.int32]  # Positions in `schema.classes`; -1 for a class it lacks.
    weights: NDArray[np.float64] | None = None  # All positive; None stands for all 1.
    class_weight: NDArray[np.float64] | None = None  # By class; already part of `weights`.
    cost_matrix: NDArray[np.float64] | None = None  # By actual and predicted class.
    counts: NDArray[np.int64] | None = None  # The copies in each row; already part of `weights`.
    # If the user weighted the rows: by Kish (1965), how much weight is as precise as one plain row.
    design_effect: float | None = None

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def total_weight(self) -> float:
        return float(len(self) if self.weights is None else self.weights.sum())

    @property
    def row_weights(self) -> NDArray[np.float64]:
        """The weights, spelt out even if all are 1."""
        return np.ones(len(self)) if self.weights is None else self.weights

    @property
    def copies(self) -> NDArray[np.int64]:
        """How many copies each row stands for: 1, unless the weights were counts."""
        return np.ones(len(self), np.int64) if self.counts is None else self.counts

    def weights_of(self, copies: NDArray[np.int64]) -> NDArray[np.float64]:
        """What so many copies of each row weigh."""
        return self.row_weights / self.copies * copies

    def drawn(self, copies: NDArray[np.int64]) -> "Cases":
        """So many copies of each row. Rows with none are left out."""
        if self.counts is None and copies.max() == 1:
            return self.take(np.flatnonzero(copies))
        drawn = replace(self, weights=self.weights_of(copies), counts=copies)
        return drawn.take(np.flatnonzero(copies))

    def take(self, rows: NDArray[Any]) -> "Cases":
        """The cases at the given positions, or where a mask is true."""
        columns = self.columns
        return replace(
            self,
            columns=[c[rows] for c in columns] if isinstance(columns, list) else columns[:, rows],
            labels=np.ascontiguousarray(self.labels[rows]),
            weights=None if self.weights is None else np.ascontiguousarray(self.weights[rows]),
            counts=None if self.counts is None else self.counts[rows],
        )
