"""What the exports need to know of any model."""

from typing import Any

from c45.errors import InputError, listing, warn
from c45.rules import RuleSet
from c45.schema import Attribute, Schema
from c45.schema.values import to_category
from c45.tree import Condition, Tree


def tree_of(model: object) -> Tree:
    """The tree itself, or a fitted estimator's `tree_`."""
    if hasattr(getattr(model, "committee_", model), "trees"):
        raise InputError(
            f"This {type(model).__name__} is a vote of boosted trees, not one tree. "
            "Pass one of them, such as model.committee_.trees[0], or fit a C45Classifier."
        )
    tree = getattr(model, "tree_", model)
    if not isinstance(tree, Tree):
        raise InputError(
            f"This {type(model).__name__} holds no c45 tree. "
            "Pass a Tree, or a C45Classifier or ID3Classifier that has been fitted."
        )
    return tree


def predictor(model: Any) -> Tree | RuleSet:
    """The part of a model that predicts, for an export that will run without c45's readers."""
    rules = getattr(model, "rules_", model)
    found = rules if isinstance(rules, RuleSet) else tree_of(model)
    from_text = (a.name for a in found.schema.attributes if a.notation is not None)
    if names := [name for name in from_text if name in found.tested_columns]:
        warn(
            f"The model learned {listing(names)} from text that an export cannot read. Give it "
            "plain numbers, with times as hours, and dates as dates or in ISO 8601."
        )
    return found


def plain_classes(schema: Schema) -> list[Any]:
    """The classes as str, bool, int or float."""
    return list(map(to_category, schema.classes.tolist()))


def has_categories(column: Attribute) -> bool:
    """Ordered ones count too: an export compares them as categories, not by a threshold."""
    return column.kind not in ("numeric", "date")


def spellings(column: Attribute) -> dict[str, int]:
    """The usual ways to write each category, for targets that cannot change any letter's case."""
    cases = (str, str.lower, str.upper, str.title, str.capitalize)
    texts = (
        case(text) for text in map(str, [*column.values, *column.loose_codes]) for case in cases
    )
    return {text: code for text in texts if (code := column.code_of(text)) >= 0}


def categories_meeting(condition: Condition) -> tuple[Any, ...]:
    """The categories, ordered or not, for which a condition holds."""
    column, op, value, _ = condition
    if op in ("==", "in"):
        return tuple(value) if op == "in" else (value,)
    end = column.codes[value] + 1
    return column.values[:end] if op == "<=" else column.values[end:]
