"""The three ways in: rows to learn from, rows to classify, and rows to prune or test on."""

from collections.abc import Container
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from c45 import _core
from c45.errors import InputError, all_together
from c45.schema.arrays import Array, Coded, as_array, as_list, category_codes, look_up, recoding
from c45.schema.attribute import UNKNOWN, Attribute
from c45.schema.cases import Cases, Columns, Schema
from c45.schema.columns import (
    FLOAT,
    encode_column,
    from_codes,
    match_categories,
    plain_floats,
    precision_of,
)
from c45.schema.costs import CostMatrix, read_costs
from c45.schema.inference import CategoricalFeatures, forced_kinds, learn_column
from c45.schema.labels import Labels, as_target, read_labels
from c45.schema.suspects import left_out, warn_of_copies
from c45.schema.tables import RawTable, as_table, check_same_order, default_names
from c45.schema.weights import (
    ClassWeight,
    Weights,
    are_counts,
    are_small,
    class_factors,
    kind_of,
    row_weights,
)


def encode_training(
    X: Any,
    y: Any,
    sample_weight: Any = None,
    *,
    categorical_features: CategoricalFeatures = None,
    class_weight: ClassWeight = None,
    cost_matrix: CostMatrix = None,
    weight_kind: str = "auto",
) -> Cases:
    """Learn a table's schema and encode its rows. A row of weight 0 leaves no trace.

    >>> cases = encode_training([["red", 1.5], ["blue", None]], ["yes", "no"])
    >>> cases.schema.kinds, cases.labels.tolist()
    ({'x0': 'categorical', 'x1': 'numeric'}, [1, 0])
    """
    check_same_order(X, y=y, sample_weight=sample_weight)
    table = as_table(X)
    rows = _labelled_rows(table, y, sample_weight, respell=True)
    names = table.names or default_names(range(len(table.columns)))
    chosen = forced_kinds(categorical_features, names)
    kinds = {i: kind for i, kind in chosen.items() if kind != "inferred"}
    columns: Columns | None = None if kinds else _numeric_matrix(rows.arrays)
    if columns is None:
        learned = _learn_columns(names, rows.arrays, kinds)
        attributes = tuple(attribute for attribute, _ in learned)
        columns = [column for _, column in learned]
    else:
        precision = precision_of(rows.arrays)
        attributes = tuple(Attribute(name, "numeric", precision=precision) for name in names)
    if table.notations:
        attributes = tuple(
            replace(a, notation=table.notations.get(a.name, a.notation)) for a in attributes
        )
    codes, classes, order = rows.labels
    schema = Schema(attributes, classes, order, table.named, rows.target)
    costs = None
    if cost_matrix is not None:
        target, _ = as_target(y, table.n_rows)
        declared = target.values if isinstance(target, Coded) else ()
        costs = read_costs(cost_matrix, classes.tolist(), declared)
    cases = Cases(schema, _as_printed(schema, columns), codes, cost_matrix=costs)
    kind = kind_of(rows.weights, weight_kind, columns, codes)
    cases = _with_row_weights(cases, rows.weights, kind)
    cases = _ignoring(cases, left_out(cases, chosen))
    warn_of_copies(cases, chosen)
    return _with_class_weights(cases, class_factors(class_weight, cases))


class RowEncoder:
    """Encodes rows to classify: columns by name, categories by value, unseen ones as unknown.

    Unseen categories get a warning in the `watched` columns.
    """

    def __init__(self, schema: Schema, watched: Container[str] = ()) -> None:
        self._schema, self._watched = schema, watched
        # By column, the last categorical dtype that had nothing unseen, and its `recoding`.
        self._dtypes: list[tuple[Any, Any]] = [(None, None)] * len(schema.attributes)

    def __reduce__(self) -> tuple[Any, ...]:
        return RowEncoder, (self._schema, self._watched)

    def __call__(self, X: Any) -> Columns:
        return self.encode(as_table(X).matching(self._schema).columns)

    def encode(self, columns: Any) -> Columns:
        """From columns in the schema's order. The commonest forms take the shortest ways."""
        if self._schema.all_numeric and (matrix := _numeric_matrix(columns)) is not None:
            return matrix
        encoded = []
        for i, (attribute, column) in enumerate(zip(self._schema.attributes, columns, strict=True)):
            if attribute.kind == "numeric" and type(column) is np.ndarray and column.dtype is FLOAT:
                encoded.append(column)
            elif attribute.values and (codes := self._plain_codes(i, column)) is not None:
                encoded.append(from_codes(attribute, codes))
            else:
                is_watched = attribute.name in self._watched
                encoded.append(encode_column(attribute, as_array(column), is_watched))
        return encoded

    def _plain_codes(self, position: int, column: Any) -> NDArray[np.int32] | None:
        """None if the column needs a closer look, as when it has an unseen category."""
        if type(column) is not pd.Categorical:
            return look_up(column, self._schema.attributes[position].plain_cells)
        dtype, new_codes = self._dtypes[position]
        if column.dtype is not dtype:
            categories = as_list(column.categories.array)
            matches = match_categories(self._schema.attributes[position], categories)
            if UNKNOWN in matches:
                return None
            self._dtypes[position] = column.dtype, (new_codes := recoding(matches))
        return _core.recode(category_codes(column), new_codes)


def encode_rows(schema: Schema, X: Any, watched: Container[str] = ()) -> Columns:
    """Use a `RowEncoder` once."""
    return RowEncoder(schema, watched)(X)


def encode_cases(
    schema: Schema,
    X: Any,
    y: Any,
    sample_weight: Any = None,
    class_weight: Weights | None = None,
    weight_kind: str = "auto",
) -> Cases:
    """Encode more rows with their classes. A class that the schema lacks gets the label -1.

    Weights count as copies if they can and, unless `weight_kind` says so, if they are small.
    """
    check_same_order(X, y=y, sample_weight=sample_weight)
    rows = _labelled_rows(as_table(X).matching(schema), y, sample_weight, respell=False)
    columns = _as_printed(schema, RowEncoder(schema).encode(rows.arrays))
    cases, weights = Cases(schema, columns, rows.labels.among(schema.classes)), rows.weights
    if weights is not None:
        wanted = are_small(weights) if weight_kind == "auto" else weight_kind == "counts"
        kind = "counts" if wanted and are_counts(weights) else "importance"
        cases = _with_row_weights(cases, weights, kind)
    return _with_class_weights(cases, class_weight)


class _Rows(NamedTuple):
    arrays: list[Array] | NDArray[Any]
    labels: Labels
    weights: Weights | None
    target: str | None


def _labelled_rows(table: RawTable, y: Any, sample_weight: Any, *, respell: bool) -> _Rows:
    """The rows of positive weight."""
    if not table.n_rows:
        raise InputError("X has no rows. Pass at least one.")
    if not len(table.columns):
        raise InputError(
            f"X has 0 feature(s) (shape=({table.n_rows}, 0)) while a minimum of 1 is required. "
            "Pass at least one column."
        )
    labels, target = as_target(y, table.n_rows)
    weights = row_weights(sample_weight, table.n_rows)
    if weights is None or weights.all():
        return _Rows(table.arrays(None), read_labels(labels, respell=respell), weights, target)
    kept = weights > 0
    classes = read_labels(labels[kept], respell=respell)
    return _Rows(table.arrays(kept), classes, weights[kept], target)


def _learn_columns(
    names: list[str], arrays: Any, kinds: dict[int, Any]
) -> list[tuple[Attribute, NDArray[Any]]]:
    learned, errors = [], []
    for i, name in enumerate(names):
        try:
            learned.append(learn_column(name, arrays[i], kinds.get(i)))
        except InputError as error:
            errors.append(error)
    if errors:
        raise all_together("X", errors)
    return learned


def _numeric_matrix(arrays: list[Array] | NDArray[Any]) -> NDArray[np.float64] | None:
    return plain_floats(arrays) if isinstance(arrays, np.ndarray) else None


def _as_printed(schema: Schema, columns: Columns) -> Columns:
    """Learn from 32-bit floats as from their decimals, so that the width changes no test."""
    single = [attribute.precision == "single" for attribute in schema.attributes]
    if not any(single):
        return columns
    pairs = zip(columns, single, strict=True)
    return [_core.shortest_decimals(column) if is_single else column for column, is_single in pairs]


def _ignoring(cases: Cases, positions: list[int]) -> Cases:
    if not positions:
        return cases
    attributes, columns = list(cases.schema.attributes), list(cases.columns)
    for i in positions:
        attributes[i], columns[i] = learn_column(attributes[i].name, columns[i], "ignored")
    schema = replace(cases.schema, attributes=tuple(attributes))
    return replace(cases, schema=schema, columns=columns)


def _with_row_weights(cases: Cases, weights: Weights | None, kind: str) -> Cases:
    if weights is not None and kind == "counts" and weights.max() > 1:
        return replace(
            cases, weights=weights.copy(), counts=weights.astype(np.int64), design_effect=1.0
        )
    if weights is None or weights.min() == weights.max():
        return cases
    scaled = weights / weights.mean()
    return replace(cases, weights=scaled, design_effect=round(float(np.mean(scaled**2)), 6))


def _with_class_weights(cases: Cases, factors: Weights | None) -> Cases:
    if factors is None:
        return cases
    weights = cases.row_weights * np.append(factors, 1.0)[cases.labels]  # The label -1 gets the 1.
    if not weights.any():
        raise InputError("class_weight is zero for every row. Make one weight positive.")
    cases = replace(cases, weights=weights, class_weight=factors)
    return cases if weights.all() else cases.take(weights > 0)
