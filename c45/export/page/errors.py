"""The errors that the page reports for each tree, under names that say how they were counted."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from c45._util.text import counted
from c45.errors import InputError
from c45.schema import Cases
from c45.tree import Tree
from c45.tree.evidence import encode_given
from c45.tree.picture.style import figure, legible
from c45.tree.picture.view import View

NamedRows = dict[str, tuple[Any, ...]]
TRAINING = "training"


def named_rows(train: Any, holdout: Any, rows: object) -> NamedRows:
    """All the rows that `to_html` was given."""
    if not isinstance(rows, Mapping | None):
        raise InputError("rows must be a dict that names its rows, such as {'test': (X, y)}.")
    given = {TRAINING: train, "hold-out": holdout, **(rows or {})}
    return {legible(name): each for name, each in given.items() if each is not None}


class Scorer:
    """Training errors are the rows that `predict` gets wrong, as in the command's report.

    Without the rows there are only the leaves' counts. Where their sum may be another figure, it
    has another name.
    """

    def __init__(self, model: View, rows: NamedRows, holds_out: bool) -> None:
        self.tree, self.holds_out = model.after, holds_out
        self.rows: dict[str, tuple[Cases, float]] = {}
        for name, given in rows.items():
            cases = encode_given(f"The {name} rows", given, self.tree.schema, None)
            weights = given[2] if len(given) > 2 and np.ndim(given[2]) else cases.row_weights
            self.rows[name] = cases, float(np.sum(weights))  # The cases' weights may be scaled.
        history = self.tree.history
        is_weighted = history.class_weight is not None or history.design_effect is not None
        self.differences = [
            difference
            for difference, applies in {
                "are weighted": is_weighted,
                "divide the rows that have unknown values": not is_weighted
                and bool((model.before.distribution % 1).any()),
                "take no account of soft thresholds": self.tree.tests.soft is not None,
                "may lack the held-out rows": holds_out,
            }.items()
            if applies
        ]

    def summary(self, tree: Tree) -> str:
        """A tree's size and its errors."""
        parts = [counted(tree.n_leaves, "leaf", "leaves")]
        if TRAINING not in self.rows:
            parts = [self.summary_of_leaves(tree.n_leaves, float(tree.errors[tree.is_leaf].sum()))]
        for name, (cases, total) in self.rows.items():
            wrong = tree._classify(cases.columns) != cases.labels
            rate = float(np.average(wrong, weights=cases.row_weights))
            parts.append(_errors(f"{name} errors", rate * total, total))
        return ", ".join(parts)

    def summary_of_leaves(self, n_leaves: int, errors: float) -> str:
        name = "errors summed over the leaves" if self.differences else "training errors"
        size = counted(n_leaves, "leaf", "leaves")
        return f"{size}, {_errors(name, errors, self.tree.weight.item(0))}"

    def remarks(self) -> list[str]:
        said, trace = [], self.tree.history.trace
        if trace is None and self.holds_out:  # It may have been counted again since.
            said.append("Some rows were held out from the tree's growth, to prune it.")
        elif self.holds_out or (trace and trace.held_out):
            number = figure(float(trace.held_out)) if trace and trace.held_out else "others"
            said.append(
                f"The tree was grown on {figure(self.tree.weight.item(0))} cases, and {number} "
                "were held out to prune it."
            )
        if self.differences:
            said.append(
                f"The leaves' counts {' and '.join(self.differences)}, so their errors need not "
                "add up to the rows that are predicted wrongly."
            )
        return said


def _errors(name: str, errors: float, total: float) -> str:
    return f"{name} {figure(round(errors, 2) + 0.0)} ({abs(errors) / total:.1%})"
