"""A model as a Python module with no dependencies: `standalone.py`, followed by the model."""

import inspect
from collections.abc import Iterable, Iterator
from typing import Any

from c45 import _core
from c45._util.text import printable
from c45.export.models import (
    categories_meeting,
    has_categories,
    plain_classes,
    predictor,
)
from c45.export.python import standalone
from c45.rules import RuleSet
from c45.schema import Attribute
from c45.schema.values import to_category
from c45.tree import Condition, Floats, Tree
from c45.tree.text import branch_text

_TREE_PROBABILITIES = '''
def predict_proba(row):
    """Each class's probability."""
    return blend(TREE, read(row, COLUMNS), CLASSES)
'''

_LIKELIEST = f'''
def predict(row):
    """The likeliest class."""
    probabilities = predict_proba(row)
    enough = max(probabilities.values()) - {_core.TIE_TOLERANCE}
    return next(label for label in TIE_ORDER if probabilities[label] >= enough)
'''

_CHEAPEST = f'''
def predict(row):
    """The class of least expected cost."""
    chances = predict_proba(row).values()
    costs = {{label: sum(p * c for p, c in zip(chances, COSTS[label])) for label in CLASSES}}
    enough = min(costs.values()) + {_core.TIE_TOLERANCE}
    return next(label for label in TIE_ORDER if costs[label] <= enough)
'''

_RULE_FUNCTIONS = '''
def predict_proba(row):
    """Each class's probability."""
    return dict.fromkeys(CLASSES, 0.0) | first_met(RULES, read(row, COLUMNS)).probabilities


def predict(row):
    """The class of the first rule that the row meets."""
    return first_met(RULES, read(row, COLUMNS)).label
'''


def to_python(model: Any) -> str:
    """Write a model as a Python module that needs no packages.

    Parameters
    ----------
    model : Tree, RuleSet or fitted estimator

    Returns
    -------
    str
        Source whose `predict(row)` and `predict_proba(row)` answer as the model does. A row is a
        dict, or a sequence in the order of the training columns.
    """
    model = predictor(model)
    classes = plain_classes(model.schema)
    columns = (
        f"{column.name!r}: {_reader(column, column.name in model.tested_columns)},"
        for column in model.schema.attributes
    )
    parts = [
        inspect.getsource(standalone) + "\n",
        _block("COLUMNS = {", columns, "}"),
        f"CLASSES = {classes!r}",
    ]
    if isinstance(model, Tree):
        parts += [
            f"TIE_ORDER = {[classes[i] for i in model.schema.class_order]!r}",
            "\n# By node: a test, or a leaf's class probabilities.",
            _block("TREE = {", _nodes(model, classes), "}\n"),
            _TREE_PROBABILITIES,
            *_choice(model.decision_rule.unit_costs, classes),
        ]
    else:
        parts += [_block("RULES = [", _rules(model, classes), "]\n"), _RULE_FUNCTIONS]
    return "\n".join(parts)


def _choice(costs: Floats | None, classes: list[Any]) -> list[str]:
    if costs is None:
        return [_LIKELIEST]
    columns = map("{!r}: {!r},".format, classes, costs.T.tolist())
    note = "\n# By prediction, its cost for each of CLASSES. The cheapest error costs 1."
    return [note, _block("COSTS = {", columns, "}\n"), _CHEAPEST]


def _rules(rules: RuleSet, classes: list[Any]) -> Iterator[str]:
    bodies = [*(rule.conditions for rule in rules), ()]  # The default is a rule that always holds.
    for body, label, chances in zip(bodies, rules.labels, rules.probabilities, strict=True):
        conditions = list(map(_condition, body))
        yield f"Rule({conditions!r}, {classes[label]!r}, {_by_class(chances, classes)}),"


def _condition(condition: Condition) -> tuple[str, str, Any, bool]:
    column, op, value, or_unknown = condition
    if op == "is":
        return column.name, op, value, or_unknown
    if not has_categories(column):
        threshold = column.encode_threshold(value)
        return column.name, op, (threshold, *column.aliases(threshold)), or_unknown
    return column.name, "in", list(map(to_category, categories_meeting(condition))), or_unknown


def _by_class(probabilities: Floats, classes: list[Any]) -> str:
    return repr({label: p for label, p in zip(classes, probabilities.tolist(), strict=True) if p})


def _block(opening: str, lines: Iterable[str], closing: str) -> str:
    return "\n    ".join([opening, *lines]) + f"\n{closing}"


def _reader(column: Attribute, is_tested: bool) -> str:
    if column.kind == "ignored":
        return "None"
    if not has_categories(column):
        return "number" if column.kind == "numeric" else "microseconds"
    if not is_tested:
        return "str"  # Any value will do.
    values = list(map(to_category, column.values))
    loose = column.loose_codes.items() if column.holds_text or column.holds_truths else ()
    spellings = {spelling: values[code] for spelling, code in loose}
    return f"Category({{{', '.join(map(repr, values))}}}, {spellings!r})"


def _nodes(tree: Tree, classes: list[Any]) -> Iterator[str]:
    for node, _ in tree.shape.depth_first():
        is_leaf = tree.is_leaf[node]
        source = _by_class(tree.probabilities[node], classes) if is_leaf else _test(tree, node)
        note = printable(branch_text(tree, node)) if node else "the root"
        yield f"{node}: {source},  # {note}"


def _test(tree: Tree, node: int) -> str:
    test, children = tree.test(node), tree.shape.children(node)
    column, shares = test.column, {child: float(tree.share[child]) for child in children}
    if has_categories(column):
        branches = zip(column.values, test.branch_of_category, strict=True)
        child_of = {to_category(value): children[b] for value, b in branches if b >= 0}
        return f"Categories({column.name!r}, {child_of!r}, {shares!r})"
    extras = f", soft={test.soft!r}" if test.is_soft else ""
    extras += f", aliases={test.aliases!r}" if {*test.aliases} != {test.threshold} else ""
    return f"Threshold({column.name!r}, {test.threshold!r}, {shares!r}{extras})"
