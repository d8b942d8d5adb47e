"""The paragraphs that `c45 fit` prints."""

from collections.abc import Collection, Iterator
from typing import Any

from c45.cli.layout import confusion_table, figure, frame_table
from c45.evaluation import Confusion
from c45.export import to_text
from c45.export.alignment import table
from c45.learning import Learned
from c45.pruning import Pruner

# By the rows that were classified: the confusion of the unpruned tree, then of the pruned one.
Results = dict[str, list[Confusion]]


def trees(learned: Learned, pruner: Pruner | None, *, unpruned: bool, trace: bool) -> Iterator[str]:
    tree, heading = learned.pruned, ""
    if pruner and tree.pruned_by and (unpruned or trace):
        heading = "After pruning:\n"
        if unpruned:
            yield f"Before pruning:\n{to_text(learned.unpruned, node_numbers=trace)}"
        if trace:
            yield pruner.describe()
            yield f"Decisions of {pruner!r}:\n{frame_table(tree.trace, text_columns=2)}"
            if not tree.candidates.empty:
                yield f"Candidates:\n{frame_table(tree.candidates, text_columns=0)}"
    elif pruner and not tree.pruned_by:
        yield "Not pruned: there are too few rows to hold any out."
    elif trace:
        yield "Not pruned, so there is no trace. Choose a method with --prune."
    yield f"{heading}{tree}"
    if tree.n_nodes == 1:
        yield f"The tree is one leaf. {tree.why_leaf()}"


def sizes_and_errors(learned: Learned, results: Results) -> str:
    rows: list[list[object]] = [["", "nodes", "leaves", *(f"{name} errors" for name in results)]]
    for stage, tree, *outcomes in zip(learned._fields, learned, *results.values(), strict=True):
        if stage == "unpruned" or tree.pruned_by:
            errors = (f"{figure(c.errors)} ({c.error_rate:.1%})" for c in outcomes)
            rows.append([stage, tree.n_nodes, tree.n_leaves, *errors])
    return table(rows)


def confusions(results: Results, classes: Collection[Any]) -> Iterator[str]:
    """The final tree's confusion on new rows or, if there are none, on the training rows."""
    for name in list(results)[1:] or results:
        yield f"Confusion ({name}):\n{confusion_table(results[name][-1], classes)}"
