"""Reading a tree as c45, C4.5 or J48 prints it, into the nested dicts of `Tree.from_dict`."""

import re
from collections.abc import Sequence
from typing import Any

from c45.errors import InputError, shown
from c45.tree.dicts import LINE
from c45.tree.printed.branches import Fork, plain_values, read_fork
from c45.tree.printed.columns import settle_tests
from c45.tree.printed.lines import Line, read_outline
from c45.tree.tallies import INFERRED

_IN_A_CONFUSION_MATRIX = re.compile(r"^[\d .]+\| +[a-z]+ = (.+?)\s*$|\([a-z]\): class (.+?)\s*$")


def read_printed(text: str, classes: Sequence[Any] | None) -> dict[str, Any]:
    """The root, with the `classes` if they are known."""
    if not isinstance(text, str):
        raise InputError(f"{shown(text)} is not text. Read the file, and pass what it holds.")
    words = list(map(str, _listed_classes(text) if classes is None else classes))
    lines, forks = [read_outline(text)], list[Fork]()
    for line in lines:
        if line.children:
            forks.append(read_fork(line, words))
        lines += line.children
    settle_tests(forks)

    used = [line.label for line in lines if line.label]
    if classes is None and not set(used) <= set(words):  # A report may shorten them.
        words = []
    labels = list(dict.fromkeys([*words, *used]))
    values = plain_values(labels) if classes is None else [*classes, *labels[len(words) :]]
    meaning = dict(zip(labels, values, strict=False))
    for line in lines:
        _fill(line, meaning)
    lines[0].node[INFERRED] = classes is None
    return lines[0].node | ({"classes": values[: len(words)]} if words else {})


def _listed_classes(text: str) -> list[str]:
    """Those of a report's confusion matrix, which include any that the tree never predicts."""
    if heading := re.search(r"^actual \\ predicted  +(.*\S)", text, re.MULTILINE):
        return list(dict.fromkeys(re.split("  +", heading[1])))
    rows = filter(None, map(_IN_A_CONFUSION_MATRIX.search, text.splitlines()))
    return list(dict.fromkeys(row[1] or row[2] for row in rows))


def _fill(line: Line, meaning: dict[str, Any]) -> None:
    line.node[LINE] = line.number
    if line.label:
        line.node["label"] = meaning[line.label]
    if line.children:
        line.node["children"] = [child.node for child in line.children]
    elif not line.has_counts:
        raise line.error(
            "is a leaf with no counts. End it with (cases/errors) or with counts by class, such "
            "as ': yes (9/1)' or ': [8, 1]', or indent its branches under it."
        )
