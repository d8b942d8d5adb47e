"""The kind and the categories of each column, from all the printed tests on it."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import Any

import pandas as pd

from c45.schema import Attribute
from c45.tree.printed.branches import Fork, plain_values
from c45.tree.printed.lines import Line
from c45.tree.tallies import OTHER

_DATE = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d.*)?")


def settle_tests(forks: list[Fork]) -> None:
    """Put each test's keys into its node. The forks come parents first."""
    by_column: dict[str, list[Fork]] = {}
    for fork in forks:
        by_column.setdefault(fork.column or "node", []).append(fork)
    above = {child: fork for fork in forks for child in fork.line.children}
    for name, tests in by_column.items():
        if any(outcome.op in ("=", "in") for fork in tests for outcome in fork.outcomes):
            _settle_categories(tests)
        else:
            _settle_thresholds(name, tests, above)
        for fork in tests:
            fork.line.node["attribute"] = name
            fork.line.children = [outcome.line for outcome in fork.outcomes]
            takers = [b for b, outcome in enumerate(fork.outcomes) if outcome.or_unknown]
            if takers[1:]:
                raise fork.outcomes[takers[1]].line.error(
                    "is a second branch for unknown values. Keep one."
                )
            if takers:
                fork.line.node |= {"unknown_branch": takers[0], "had_unknowns": True}


def _settle_categories(tests: list[Fork]) -> None:
    groups = [outcome.categories for fork in tests for outcome in fork.outcomes]
    words = _in_order(
        (word for group in groups for word in group),
        (pair for group in groups for pair in pairwise(group)),
    )
    # The categories that J48 means by "!=", or c45 by "is known", need not all be in the tree.
    is_open = any(o.op == "!=" or o[1:3] == ("is", "known") for f in tests for o in f.outcomes)
    words += [OTHER] if is_open and OTHER not in words else []
    meaning = dict(zip(words, plain_values(words), strict=True))
    for fork in tests:
        taken: set[str] = set()
        for outcome in fork.outcomes:
            if outcome.op in ("<=", ">"):
                raise outcome.line.error("has a threshold, but other tests give it categories.")
            for word in outcome.categories:
                if word in taken:
                    raise outcome.line.error(f"repeats {word!r}. Give it one branch of the test.")
                taken.add(word)
        subsets = []
        for branch, outcome in enumerate(fork.outcomes):
            takes_the_rest = outcome.op == "!=" or outcome[1:3] == ("is", "known")
            group = [w for w in words if w not in taken] if takes_the_rest else outcome.categories
            subsets.append([meaning[word] for word in group])
            if outcome.op == "!=":
                fork.line.node |= {"unknown_branch": branch, "had_unknowns": False}
        if all(outcome.op == "=" for outcome in fork.outcomes):
            fork.line.node["values"] = [value for [value] in subsets]
        else:
            fork.line.node["subsets"] = subsets
    tests[0].line.node["order"] = list(meaning.values())


def _settle_thresholds(name: str, tests: list[Fork], above: dict[Line, Fork]) -> None:
    for fork in tests:
        fork.outcomes.sort(key=lambda outcome: outcome.op == ">" or outcome.value == "unknown")
    cuts = [fork for fork in tests if fork.outcomes[0].op == "<="]
    words = [fork.outcomes[0].value for fork in cuts]
    read: Callable[[str], Any]
    if all(_number(word) is not None for word in words):
        column, read = Attribute(name, "numeric"), _number
    elif all(_date(word) is not None for word in words):
        column, read = Attribute(name, "date"), _date
    else:
        for fork in cuts if any(_number(word) is not None for word in words) else ():
            if re.fullmatch(r"[-+]?\d+,\d+", fork.outcomes[0].value):
                raise fork.outcomes[0].line.error("is not a number. Write a decimal point.")
        column, read = Attribute(name, "ordered", tuple(_order(cuts, above))), str
    for fork in tests:
        low, high, *others = fork.outcomes
        node = fork.line.node
        if column.kind == "ordered":
            node["order"] = column.values
        if low.op == "is" and (low.value, high.value, others) == ("known", "unknown", []):
            node |= {"threshold": read(words[0]) if words else 0, "any_known_value": True}
        elif low.op == "is" or read(low.value) != read(high.value):
            raise high.line.error(f"is not the opposite of line {low.line.number}. Correct one.")
        else:
            node["threshold"] = read(low.value)
        if soft := low.soft or high.soft:
            try:
                node["soft"] = list(map(column.encode_threshold, soft))
            except (KeyError, ValueError):
                raise low.line.error("has a soft range that cannot be read.") from None


def _number(word: str) -> Any:
    with suppress(ValueError):
        return float(word)


def _date(word: str) -> Any:
    with suppress(ValueError):
        return pd.Timestamp(word) if _DATE.fullmatch(word) else None


def _order(cuts: list[Fork], above: dict[Line, Fork]) -> list[str]:
    """The categories that are thresholds. One under `<= a` comes before a; under `> a`, after."""
    pairs: list[Sequence[str]] = []
    for fork in cuts:
        word, line = fork.outcomes[0].value, fork.line
        low, high = fork.outcomes[0].soft or (word, word)
        pairs += [(low, word), (word, high)]
        while line in above:
            outer = above[line]
            taken = next(outcome for outcome in outer.outcomes if outcome.line is line)
            if outer.column == fork.column and taken.op != "is":
                pairs.append((word, taken.value) if taken.op == "<=" else (taken.value, word))
            line = outer.line
    return _in_order((word for pair in pairs for word in pair), pairs)


def _in_order(words: Iterable[str], pairs: Iterable[Sequence[str]]) -> list[str]:
    """The words with the first of each pair before the second or, failing that, as they come."""
    earlier: dict[str, list[str]] = {word: [] for word in words}
    for first, second in pairs:
        earlier[second] += [first] if first != second else []
    try:
        return list(TopologicalSorter(earlier).static_order())
    except CycleError:
        return list(earlier)
