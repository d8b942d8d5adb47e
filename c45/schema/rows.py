"""A table with its classes that is not yet encoded, because each fold must learn its own schema."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from c45.errors import InputError, unwarned
from c45.schema.cases import Cases
from c45.schema.encoding import encode_training
from c45.schema.inference import forced_kinds
from c45.schema.resampling import Copies
from c45.schema.tables import as_table
from c45.schema.weights import kind_of


@dataclass(frozen=True, eq=False)
class Rows:
    X: pd.DataFrame
    y: pd.Series
    weights: NDArray[np.float64] | None = None
    declared: frozenset[str] = frozenset()  # Columns whose categories do not come from the rows.
    weight_kind: str = "auto"
    kinds: dict[int, str] = field(default_factory=dict)  # The columns settled as used or ignored.

    def __iter__(self) -> Iterator[Any]:
        """The arguments of `fit`."""
        return iter((self.X, self.y, self.weights))

    def take(self, mask: NDArray[np.bool_]) -> "Rows":
        if mask.all():
            return self
        weights = None if self.weights is None else self.weights[mask]
        return replace(self, X=self.X.loc[mask], y=self.y.loc[mask], weights=weights)

    def settled(self, weight_kind: str) -> "Rows":
        """The rows with the meaning of their weights decided, so that every fold gets the same."""
        columns = (column for _, column in self.X.items())
        weight_kind = self.weight_kind if weight_kind == "auto" else weight_kind
        return replace(self, weight_kind=kind_of(self.weights, weight_kind, columns, self.y))

    def encoded(self, categorical_features: Any = None, **options: Any) -> Cases:
        options["categorical_features"] = self.kinds_with(categorical_features)
        return encode_training(*self, **({"weight_kind": self.weight_kind} | options))

    def kinds_with(self, categorical_features: Any) -> dict[int, str]:
        """A learner's option, with what is settled for the columns that it does not name."""
        return self.kinds | forced_kinds(categorical_features, as_table(self.X).names or [])

    @cached_property
    def fold_kinds(self) -> dict[int, str]:
        """Every fold leaves out the columns that the whole table does, and no others."""
        try:
            with unwarned():
                kinds = self.encoded().schema.kinds.values()
        except InputError:  # A learner may have its own way to read these columns.
            return self.kinds
        return {i: kind if kind == "ignored" else "inferred" for i, kind in enumerate(kinds)}

    @cached_property
    def copies(self) -> Copies:
        """How many copies each row stands for."""
        if self.weights is None or self.weight_kind != "counts":
            return np.ones(len(self.y), np.int64)
        return self.weights.astype(np.int64)

    def drawn(self, copies: Copies) -> "Rows":
        """So many copies of each row."""
        counted = self.weight_kind == "counts"
        return (replace(self, weights=copies.astype(float)) if counted else self).take(copies > 0)

    @cached_property
    def undeclared(self) -> list[str]:
        """The columns whose categories were collected from the rows."""
        categorical = self.X.select_dtypes("category").columns
        return [name for name in categorical if name not in self.declared]

    def without(self, held: Copies) -> "Rows":
        """The other copies, with no trace of the categories that only the held ones have."""
        rows = self.drawn(self.copies - held)
        X = rows.X.copy(deep=False)
        for name in self.undeclared:
            X[name] = X[name].cat.remove_unused_categories()
        return replace(rows, X=X, kinds=self.fold_kinds)
