"""What the exports that make predictions have in common."""

from typing import Any

import numpy as np

from c45.export.models import tree_of
from c45.rules import RuleSet
from c45.schema import Attribute, Schema
from c45.schema.values import to_category
from c45.tree import Condition, Floats, Indices, Tree


def predictor(model: Any) -> Tree | RuleSet:
    """The part of a model that predicts."""
    rules = getattr(model, "rules_", model)
    return rules if isinstance(rules, RuleSet) else tree_of(model)


def plain_classes(schema: Schema) -> list[Any]:
    """The classes as str, bool, int or float."""
    return list(map(to_category, schema.classes.tolist()))


def has_categories(column: Attribute) -> bool:
    """Ordered ones count too: an export compares them as categories, not by a threshold."""
    return column.kind not in ("numeric", "date")


def branch_of_category(tree: Tree, test: int) -> Indices:
    """At a test on categories, ordered or not, the branch of each, or -1 if it takes them all."""
    if tree.subset_start[test] >= 0:
        return tree.branch_of_value(test)
    attribute = tree.tested(test)
    codes = np.arange(len(attribute.values))
    return codes if attribute.is_categorical else (codes > tree.threshold[test]).astype(int)


def alias_ranges(tree: Tree) -> Floats:
    """By node, the ends of the range of values that count as equal to its threshold."""
    ranges = np.column_stack([tree.threshold, tree.threshold])
    for test in np.flatnonzero(~np.isnan(tree.threshold)).tolist():
        ranges[test] = tree.tested(test).aliases(tree.threshold[test])
    return ranges


def spellings(column: Attribute) -> dict[str, int]:
    """The usual ways to write each category, for targets that cannot change any letter's case."""
    cases = (str, str.lower, str.upper, str.title, str.capitalize)
    texts = (
        case(text) for text in map(str, [*column.values, *column.loose_codes]) for case in cases
    )
    return {text: code for text in texts if (code := column.code_of(text)) >= 0}


def soft_ranges(tree: Tree) -> Floats:
    """By node, where its threshold starts and stops dividing rows. A hard one has no width."""
    return np.column_stack([tree.threshold, tree.threshold]) if tree.soft is None else tree.soft


def categories_meeting(condition: Condition) -> tuple[Any, ...]:
    """The categories, ordered or not, for which a condition holds."""
    column, op, value = condition
    if op in ("==", "in"):
        return tuple(value) if op == "in" else (value,)
    end = column.codes[value] + 1
    return column.values[:end] if op == "<=" else column.values[end:]
