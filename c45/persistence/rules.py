"""Rule sets as JSON. A condition is its column's position, its operator and its encoded value."""

import math
from dataclasses import fields
from typing import Any

import numpy as np

from c45.persistence.checks import require
from c45.persistence.values import read_numbers, write_numbers
from c45.rules import Rule, RuleSet
from c45.rules.trace import COLUMNS, REASONS, Drops
from c45.schema import Schema
from c45.tree import Condition

_FIGURES = [field.name for field in fields(Rule) if field.type is float]


def write_rules(rules: RuleSet) -> dict[str, Any]:
    """All but the schema."""
    positions = {name: i for i, name in enumerate(rules.schema.names)}

    def write(condition: Condition) -> list[Any]:
        column, op, value = condition
        if column.is_categorical:
            numbers = [column.codes[member] for member in (value if op == "in" else [value])]
            return [positions[column.name], op, numbers]
        threshold = np.array([column.encode_threshold(value)])
        return [positions[column.name], op, write_numbers(threshold)]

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
        "probabilities": write_numbers(rules.probabilities),
        "traced": list(map(write, record.conditions)),
        "trace": write_numbers(record.table),
    }


def read_rules(data: Any, schema: Schema) -> RuleSet:
    """A rule's class is not stored twice: it is the likeliest of its probabilities."""
    shape = len(data["rules"]) + 1, len(schema.classes)
    probabilities = read_numbers(data["probabilities"], float).reshape(shape)
    require((probabilities >= 0) & (probabilities <= 1), "probability")
    require(np.isclose(probabilities.sum(axis=1), 1), "probability")
    classes = schema.classes.tolist()
    *labels, default = (classes[position] for position in probabilities.argmax(axis=1))
    rules = tuple(_read_rule(*pair, schema) for pair in zip(data["rules"], labels, strict=True))
    traced = tuple(_read_condition(condition, schema) for condition in data["traced"])
    table = read_numbers(data["trace"], float).reshape(-1, len(COLUMNS))
    require(np.isfinite(table) & (table >= 0), "trace")
    require(table[:, :3] < [2**31, len(traced), len(REASONS)], "trace")
    return RuleSet(schema, rules, default, probabilities, Drops(traced, table))


def _read_rule(data: Any, label: Any, schema: Schema) -> Rule:
    figures = {name: float(data[name]) for name in _FIGURES}
    require(all(map(math.isfinite, figures.values())) and type(data["leaf"]) is int, "rule")
    conditions = tuple(_read_condition(condition, schema) for condition in data["conditions"])
    return Rule(conditions, label, leaf=data["leaf"], **figures)


def _read_condition(data: Any, schema: Schema) -> Condition:
    position, op, numbers = data
    require(position >= 0, "attribute")
    column = schema.attributes[position]
    require(op in (("==", "in") if column.is_categorical else ("<=", ">")), "condition")
    require(op == "in" or len(numbers) == 1, "condition")
    if column.is_categorical:
        require(read_numbers(numbers, int) >= 0, "category")
        members = tuple(column.values[code] for code in numbers)
        return Condition(column, op, members if op == "in" else members[0])
    [threshold] = read_numbers(numbers, float).tolist()
    require(threshold >= (0 if column.kind == "ordered" else -math.inf), "threshold")
    return Condition(column, op, column.decode_threshold(threshold))
