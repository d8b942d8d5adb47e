"""What the commands print: paragraphs, and tables for a terminal."""

import math
import textwrap
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

import click
import numpy as np
import pandas as pd

from c45._util.text import counted, printable, table, width
from c45.cli.flags import as_flag
from c45.comparison.confusion import Confusion
from c45.errors import Option
from c45.learners import Learner
from c45.pruning import CLASSES
from c45.tree import Tree
from c45.tree.advice import advice
from c45.tree.text import indented_text

# By the rows that were classified: the confusion of each stage, such as unpruned, then pruned.
Results = dict[str, list[Confusion]]

_LINE, _ROUNDS_LISTED = 100, 10
_WIDEST_WITH_NAMES = 150  # Room for the 26 letters.
_MOST_CLASSES_IN_A_MATRIX, _MISTAKES_LISTED = 40, 20


def show(*paragraphs: str) -> None:
    """Print paragraphs. The flush lets click see a closed pipe, which it passes over quietly."""
    lines = "\n\n".join(paragraphs).split("\n")
    print("\n".join(map(printable, lines)), flush=True)


def describe(
    learner: Learner,
    models: Sequence[Any],
    results: Results,
    *,
    unpruned: bool,
    trace: bool,
    event: Any,
) -> Iterator[str]:
    """The model, in the way that suits its kind, and then its size and its errors."""
    if chosen := learner.chosen_settings(models[-1]):
        flags = click.get_current_context().command.params
        yield f"Chosen: {' '.join(as_flag(Option(*setting), flags) for setting in chosen.items())}"
    sizes = [[model.n_nodes, model.n_leaves] for model in models if hasattr(model, "n_nodes")]
    if learner.stages[-1] == "committee_":
        rounds = models[0].rounds.reset_index()
        shown = np.unique(np.linspace(0, len(rounds) - 1, _ROUNDS_LISTED).round().astype(int))
        yield frame_table(rounds.iloc[shown], text_columns=0)
        yield _errors_table(["nodes", "leaves"], {"boosted": sizes[0]}, results)
    elif learner.stages[-1] == "rules_":
        yield from _rules(models[0], models[1], results, trace)
    else:
        before, after = models[0], models[-1]
        if getattr(learner, "pruning", None) and not after.pruned_by:
            yield "Not pruned: there are too few rows to hold any out."
        yield from _trees(before, after, unpruned, trace, event)
        stages = ["unpruned", "pruned"] if after.pruned_by else ["unpruned"]
        yield _errors_table(["nodes", "leaves"], dict(zip(stages, sizes, strict=False)), results)


def _trees(before: Tree, after: Tree, unpruned: bool, trace: bool, event: Any) -> Iterator[str]:
    if after.pruned_by and unpruned:
        yield f"Before pruning:\n{indented_text(before, trace, event)}"
    if after.pruned_by and trace:
        method = after.pruned_by[-1]
        yield CLASSES[method.partition("(")[0]].describe()
        yield f"Decisions of {method}:\n{frame_table(after.trace, text_columns=2)}"
        if not after.candidates.empty:
            yield f"Candidates:\n{frame_table(after.candidates, text_columns=0)}"
    heading = "After pruning:\n" if after.pruned_by and (unpruned or trace) else ""
    yield heading + indented_text(after, event=event)
    notes = f"The tree is one leaf. {after.why_leaf()}" if after.n_nodes == 1 else advice(after)
    if notes:
        yield textwrap.fill(notes, _LINE, break_long_words=False, break_on_hyphens=False)


def event_to_show(model: Any) -> Any:
    """The rarer of two classes, if pruning has kept a test that changes only its rate."""
    if not (isinstance(model, Tree) and model.pruned_by and len(model.schema.classes) == 2):
        return None
    n_second = model.shape.sum_over_leaves(model.prediction)
    n_leaves = model.shape.sum_over_leaves(np.ones(model.n_nodes, int))
    changes_only_rates = (n_second % n_leaves == 0)[model.shape.inner].any()
    return model.schema.classes[model.distribution[0].argmin()] if changes_only_rates else None


def _rules(tree: Tree, rules: Any, results: Results, trace: bool) -> Iterator[str]:
    if trace:
        drops = frame_table(rules.trace, text_columns=3) if len(rules.trace) else "none"
        yield f"Unpruned tree:\n{indented_text(tree, node_numbers=True)}"
        yield f"Dropped conditions:\n{drops}"
    yield str(rules)
    leaves = counted(tree.n_leaves, "leaf", "leaves")
    sizes = {"unpruned tree": [leaves], "rules": [counted(len(rules), "rule")]}
    yield _errors_table(["size"], sizes, results)


def _errors_table(heads: list[str], sizes: Mapping[str, list[Any]], results: Results) -> str:
    """A row for each stage in `sizes`: its name, its figures under `heads`, and its errors."""
    rows = [["", *heads, *(f"{name} errors" for name in results)]]
    for stage, (name, size) in enumerate(sizes.items()):
        outcomes = (by_stage[stage] for by_stage in results.values())
        rows.append([name, *size, *(f"{figure(c.errors)} ({c.error_rate:.1%})" for c in outcomes)])
    return table(rows)


def probability_scores(results: Results) -> Iterator[str]:
    """How good the final model's probabilities are, on each set of new rows."""
    scored = {name: stages[-1] for name, stages in list(results.items())[1:]}
    rows = [
        [name, *("-" if math.isnan(score) else f"{score:.3f}" for score in (c.auc, c.log_loss))]
        for name, c in scored.items()
    ]
    if rows:
        yield table([["", "AUC", "log loss"], *rows])


def mean_costs(costs: Mapping[tuple[Any, Any], float], results: Results) -> str:
    """What the final model's predictions cost, on each set of rows."""

    def mean(confusion: Confusion) -> float:
        prices = [costs.get(pair, pair[0] != pair[1]) for pair in confusion.pairs.index]
        return float((confusion.pairs * prices).sum() / confusion.pairs.sum())

    figures = (f"{name} {mean(stages[-1]):.4g}" for name, stages in results.items())
    return f"Cost per row: {', '.join(figures)}"


def confusions(results: Results, classes: Collection[Any]) -> Iterator[str]:
    """The final model's confusion on new rows or, if there are none, on the training rows."""
    for name in list(results)[1:] or results:
        yield f"Confusion ({name}):\n{confusion_table(results[name][-1], classes)}"


def segments_in_brief(segments: pd.DataFrame) -> Iterator[str]:
    """The figures and the rules stand apart, because one line is too short for both."""
    percent = "{:.1%}".format
    forms: dict[str, tuple[str, Callable[[Any], str]]] = {
        "event": ("event", str),
        "rows": ("rows", figure),
        "weight": ("weight", figure),
        "rate": ("rate", percent),
        "training_rate": ("training rate", percent),
        "lift": ("lift", "{:.2f}".format),
        "cumulative_share": ("rows so far", percent),
        "cumulative_gain": ("events so far", percent),
    }
    cells = {
        head: segments[name].map(form, na_action="ignore").fillna("")
        for name, (head, form) in forms.items()
        if name in segments
    }
    yield frame_table(pd.DataFrame(cells).reset_index(), text_columns=2)
    yield frame_table(segments["rule"].reset_index(), text_columns=2)


def figure(value: float, digits: int = 2) -> str:
    """A number rounded to some decimals, without trailing zeros."""
    return f"{value:.{digits}f}".rstrip("0").removesuffix(".")


def frame_table(frame: pd.DataFrame, text_columns: int) -> str:
    rows = (
        [_precise(cell) if isinstance(cell, float) else cell for cell in row]
        for row in frame.itertuples(index=False)
    )
    return table([list(frame.columns), *rows], text_columns)


def _precise(value: float) -> str:
    """Five decimals, or more for a figure as small as a large table's alpha."""
    return figure(value, 5) if abs(value) >= 0.01 else figure(float(f"{value:.4g}"), 12)


def confusion_table(confusion: Confusion, declared: Iterable[Any]) -> str:
    """A matrix in the declared order of the classes or, for very many, the commonest mistakes."""
    weights = confusion.pairs.to_dict()
    present = dict.fromkeys(label for pair in confusion.pairs.index for label in pair)
    classes = [label for label in dict.fromkeys([*declared, *present]) if label in present]
    if len(classes) > _MOST_CLASSES_IN_A_MATRIX:
        commonest = confusion.mistakes.head(_MISTAKES_LISTED)
        return frame_table(commonest.reset_index(name="commonest errors"), text_columns=2)

    def matrix(names: Sequence[object], heads: Sequence[object], gap: str) -> str:
        rows = (
            [name, *(figure(weights[a, p]) if (a, p) in weights else "." for p in classes)]
            for name, a in zip(names, classes, strict=True)
        )
        return table([["actual \\ predicted", *heads], *rows], gap=gap)

    by_name = matrix(classes, classes, "  ")
    if width(by_name.partition("\n")[0]) <= _WIDEST_WITH_NAMES:
        return by_name
    numbers = range(1, len(classes) + 1)
    return matrix([f"{n:2} {name}" for n, name in enumerate(classes, 1)], numbers, " ")
