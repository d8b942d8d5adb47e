"""The conditions on the way to a node, merged and put into plain words."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from c45.schema import Attribute
from c45.tree.tests import Condition

if TYPE_CHECKING:
    from c45.tree.tree import Tree

_MOST_CATEGORIES_LISTED = 4  # Above this, the other categories are listed if they are fewer.


def simplest(conditions: Iterable[Condition]) -> tuple[Condition, ...]:
    """Keep for each attribute its tightest bounds, or the categories that all its tests allow."""
    kept: dict[tuple[str, str], Condition] = {}
    conditions = list(conditions)

    def has(name: str, fits: Callable[[Condition], bool]) -> bool:
        return any(fits(other) for other in conditions if other.attribute == name)

    for condition in conditions:
        column, op, value, or_unknown = condition
        if op == "is":  # A comparison already says that the value is known.
            is_implied = has(column.name, lambda c: c.op != "is")
            if or_unknown or not is_implied or has(column.name, _asks_for_a_gap):
                kept[column.name, value] = condition
            continue
        or_unknown = or_unknown and not has(column.name, lambda c: not c.or_unknown)
        if or_unknown and has(column.name, _asks_for_a_gap):
            continue
        key = column.name, "in" if column.is_categorical else op
        old = kept.get(key)
        if column.is_categorical:
            allowed = value if op == "in" else (value,)
            if old:
                before = set(old.value if old.op == "in" else [old.value])
                allowed = tuple(member for member in allowed if member in before)
            op, value = ("==", allowed[0]) if len(allowed) == 1 else ("in", allowed)
            kept[key] = Condition(column, op, value, or_unknown)
            if or_unknown and not allowed:
                kept[key] = Condition.on_gaps(column, unknown=True)
        else:
            tightest = min if op == "<=" else max
            bound = tightest(value, old.value, key=column.encode_threshold) if old else value
            kept[key] = Condition(column, op, bound, or_unknown)
    return tuple(kept.values())


def _asks_for_a_gap(condition: Condition) -> bool:
    return condition.op == "is" and condition.or_unknown


def rule_texts(tree: "Tree", nodes: Iterable[int]) -> list[str]:
    """For each node, the rows that reach it, with one clause for each column."""
    parent, merged, clause = tree.shape.parent, cache(simplest), cache(_clause)
    # By node and column. A node has its parent's conditions, but for those on one column.
    known: dict[int, dict[str, tuple[tuple[Condition, ...], str]]] = {0: {}}
    texts = []
    for node in map(int, nodes):
        path = [node]
        while path[-1] not in known:
            path.append(parent.item(path[-1]))
        for step in reversed(path[:-1]):
            above, new = known[parent.item(step)], tree.condition(step)
            conditions = merged((*above.get(new.attribute, [()])[0], new))
            known[step] = above | {new.attribute: (conditions, clause(conditions))}
        texts.append(" and ".join(text for _, text in known[node].values()) or "all rows")
    return texts


def premise_text(conditions: Iterable[Condition]) -> str:
    """A rule's conditions, in the words of `rule_texts`."""
    by_column: dict[str, list[Condition]] = {}
    for condition in conditions:
        by_column.setdefault(condition.attribute, []).append(condition)
    return " and ".join(_clause(simplest(own)) for own in by_column.values()) or "all rows"


def _clause(conditions: tuple[Condition, ...]) -> str:
    """From the simplest conditions on one column."""
    column, op, value, or_unknown = conditions[0]
    bounds = {c.op: c.value for c in conditions}
    if "is" in bounds:
        return " and ".join(map(str, conditions))
    if column.is_categorical:
        words = _among(column, value if op == "in" else [value])
    elif column.kind == "ordered":
        first = column.codes[bounds[">"]] + 1 if ">" in bounds else 0
        run = column.values[first : column.codes[bounds.get("<=", column.values[-1])] + 1]
        words = f"from {run[0]} to {run[-1]}" if len(run) > 2 else _among(column, run)
    else:
        words = _between(column, bounds)
    return f"{column.name} is {words}{' (or unknown)' if or_unknown else ''}"


def _among(column: Attribute, allowed: Sequence[Any]) -> str:
    lead, listed = "one of", list(allowed)
    if len(allowed) > max(_MOST_CATEGORIES_LISTED, len(column.values) / 2):
        kept = set(allowed)
        lead, listed = "other than", [value for value in column.values if value not in kept]
    if len(listed) == 1:
        return f"{lead} {listed[0]}".removeprefix("one of ")
    return f"{lead} {{{', '.join(map(str, listed))}}}"


def _between(column: Attribute, bounds: dict[Any, Any]) -> str:
    low, high = (
        column.format_threshold(column.encode_threshold(bounds[op])) if op in bounds else None
        for op in (">", "<=")
    )
    over, at_most = ("after", "no later than") if column.kind == "date" else ("over", "at most")
    if low and high:
        return f"{over} {low} but {at_most} {high}"
    return f"{over} {low}" if low else f"{at_most} {high}"
