"""The three ways in: rows to learn from, rows to classify, and rows to prune or test on."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from c45.errors import InputError
from c45.schema.arrays import Array, Coded
from c45.schema.attribute import Attribute
from c45.schema.cases import Cases, Columns, Schema
from c45.schema.columns import encode_column, plain_floats
from c45.schema.costs import CostMatrix, read_costs
from c45.schema.inference import CategoricalFeatures, forced_kinds, learn_column
from c45.schema.labels import Labels, as_target, read_labels
from c45.schema.suspects import warn_of_giveaways
from c45.schema.tables import Table, as_table, default_names
from c45.schema.weights import ClassWeight, Weights, as_case_counts, class_weights, row_weights


def encode_training(
    X: Any,
    y: Any,
    sample_weight: Any = None,
    *,
    categorical_features: CategoricalFeatures = None,
    class_weight: ClassWeight = None,
    cost_matrix: CostMatrix = None,
) -> Cases:
    """Learn a table's schema and encode its rows. A row of weight 0 leaves no trace.

    >>> cases = encode_training([["red", 1.5], ["blue", None]], ["yes", "no"])
    >>> cases.schema.kinds, cases.labels.tolist()
    ({'x0': 'categorical', 'x1': 'numeric'}, [1, 0])
    """
    table = as_table(X)
    rows = _labelled_rows(table, y, sample_weight)
    names = table.names or default_names(range(len(table.columns)))
    kinds = forced_kinds(categorical_features, names)
    columns: Columns | None = None if kinds else _numeric_matrix(rows.arrays)
    if columns is None:
        learned = [learn_column(name, rows.arrays[i], kinds.get(i)) for i, name in enumerate(names)]
        attributes = tuple(attribute for attribute, _ in learned)
        columns = [column for _, column in learned]
    else:
        attributes = tuple(Attribute(name, "numeric") for name in names)
    codes, classes, order = rows.labels
    schema = Schema(attributes, classes, order, table.named, rows.target)
    warn_of_giveaways(schema, columns, kinds)
    costs = None
    if cost_matrix is not None:
        target, _ = as_target(y, table.n_rows)
        declared = target.values if isinstance(target, Coded) else ()
        costs = read_costs(cost_matrix, classes.tolist(), declared)
    return _weighted(Cases(schema, columns, codes, rows.weights, cost_matrix=costs), class_weight)


def encode_rows(schema: Schema, X: Any) -> Columns:
    """Encode rows to classify: columns by name, categories by value, unseen ones as unknown."""
    return _encode(schema, as_table(X).matching(schema).arrays(None))


def encode_cases(
    schema: Schema, X: Any, y: Any, sample_weight: Any = None, class_weight: ClassWeight = None
) -> Cases:
    """Encode a hold-out or test set. A class that the schema lacks gets the label -1."""
    rows = _labelled_rows(as_table(X).matching(schema), y, sample_weight)
    labels = rows.labels.among(schema.classes)
    return _weighted(
        Cases(schema, _encode(schema, rows.arrays), labels, rows.weights), class_weight
    )


class _Rows(NamedTuple):
    arrays: list[Array] | NDArray[Any]
    labels: Labels
    weights: Weights | None
    target: str | None


def _labelled_rows(table: Table, y: Any, sample_weight: Any) -> _Rows:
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
        return _Rows(table.arrays(None), read_labels(labels), weights, target)
    kept = weights > 0
    return _Rows(table.arrays(kept), read_labels(labels[kept]), weights[kept], target)


def _numeric_matrix(arrays: list[Array] | NDArray[Any]) -> NDArray[np.float64] | None:
    return plain_floats(arrays) if isinstance(arrays, np.ndarray) else None


def _encode(schema: Schema, arrays: list[Array] | NDArray[Any]) -> Columns:
    if schema.all_numeric and (matrix := _numeric_matrix(arrays)) is not None:
        return matrix
    return list(map(encode_column, schema.attributes, arrays))


def _weighted(cases: Cases, class_weight: ClassWeight) -> Cases:
    weights = cases.weights
    factors = class_weights(class_weight, cases.schema.classes, cases.labels, weights)
    if factors is not None:
        by_row = np.append(factors, 1.0)[cases.labels]  # The label -1 picks the appended 1.
        weights = by_row if weights is None else by_row * weights
        if not weights.any():
            raise InputError("class_weight is zero for every row. Make one weight positive.")
        if not weights.all():
            cases, weights = cases.take(weights > 0), weights[weights > 0]
    if weights is None:
        return cases
    return replace(cases, weights=as_case_counts(weights), class_weight=factors)
