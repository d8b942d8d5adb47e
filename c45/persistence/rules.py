"""Rule sets as JSON. A condition is its column's position, its operator and its encoded value.

A fourth item, true, says that an unknown value meets it.
"""

import math
from dataclasses import fields
from typing import Any

import numpy as np

from c45.persistence.checks import require, within
from c45.persistence.values import read_numbers, write_numbers
from c45.rules import Rule, RuleSet
from c45.rules.dropping import COLUMNS, REASONS, Drops
from c45.schema import Schema
from c45.tree import Condition

_FIGURES = [field.name for field in fields(Rule) if field.type is float]


def write_rules(rules: RuleSet) -> dict[str, Any]:
    """All but the schema."""
    positions = {name: i for i, name in enumerate(rules.schema.names)}

    def write(condition: Condition) -> list[Any]:
        column, op, value, or_unknown = condition
        numbers: list[Any]
        if op == "is":
            numbers = []
        elif column.is_categorical:
            numbers = [column.codes[member] for member in (value if op == "in" else [value])]
        else:
            threshold = column.encode_threshold(value)
            numbers = [threshold if math.isfinite(threshold) else str(threshold)]
        return [positions[column.name], op, numbers, *[True] * or_unknown]

    record = rules.record or Drops()
    return {
        "rules": [
            {
                "conditions": list(map(write, rule.conditions)),
                "leaf": rule.leaf,
                **{name: getattr(rule, name) for name in _FIGURES},
            }
            for rule in rules
        ],
        "labels": write_numbers(rules.labels),
        "probabilities": write_numbers(rules.probabilities),
        "traced": list(map(write, record.conditions)),
        "trace": write_numbers(record.table),
    }


def read_rules(data: Any, schema: Schema) -> RuleSet:
    """In a file without `labels`, each rule has its likeliest class."""
    shape = len(data["rules"]) + 1, len(schema.classes)
    probabilities = read_numbers(data["probabilities"], float).reshape(shape)
    require((probabilities >= 0) & (probabilities <= 1), "probability")
    require(np.isclose(probabilities.sum(axis=1), 1), "probability")
    labels = read_numbers(data.get("labels", probabilities.argmax(axis=1).tolist()), np.int32)
    require(len(labels) == shape[0] and within(labels, shape[1]).all(), "label")
    pairs = zip(data["rules"], schema.classes[labels[:-1]].tolist(), strict=True)
    rules = tuple(_read_rule(rule, label, schema) for rule, label in pairs)
    traced = tuple(_read_condition(condition, schema) for condition in data["traced"])
    table = read_numbers(data["trace"], float).reshape(-1, len(COLUMNS))
    require(np.isfinite(table) & (table >= 0), "trace")
    require(table[:, :3] < [2**31, len(traced), len(REASONS)], "trace")
    return RuleSet(schema, rules, labels, probabilities, Drops(traced, table))


def _read_rule(data: Any, label: Any, schema: Schema) -> Rule:
    figures = {name: float(data[name]) for name in _FIGURES}
    require(all(map(math.isfinite, figures.values())) and type(data["leaf"]) is int, "rule")
    conditions = tuple(_read_condition(condition, schema) for condition in data["conditions"])
    return Rule(conditions, label, leaf=data["leaf"], **figures)


def _read_condition(data: Any, schema: Schema) -> Condition:
    position, op, numbers, *flag = data
    require(flag in ([], [True]), "condition")
    or_unknown = bool(flag)
    require(position >= 0, "attribute")
    column = schema.attributes[position]
    if op == "is":
        return Condition.on_gaps(column, or_unknown)
    require(op in (("==", "in") if column.is_categorical else ("<=", ">")), "condition")
    require(op == "in" or len(numbers) == 1, "condition")
    if column.is_categorical:
        require(read_numbers(numbers, int) >= 0, "category")
        members = tuple(column.values[code] for code in numbers)
        return Condition(column, op, members if op == "in" else members[0], or_unknown)
    [threshold] = read_numbers(numbers, float).tolist()
    require(threshold >= (0 if column.kind == "ordered" else -math.inf), "threshold")
    return Condition(column, op, column.decode_threshold(threshold), or_unknown)
