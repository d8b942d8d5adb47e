"""The paragraphs that `c45 fit` prints."""

from collections.abc import Collection, Iterator
from typing import Any

from c45.cli.layout import confusion_table, figure, frame_table, table
from c45.evaluation import Confusion
from c45.export import to_text
from c45.learning import Learned

# By the rows that were classified: the confusion of the unpruned tree, then of the pruned one.
Results = dict[str, list[Confusion]]


def trees(learned: Learned, *, unpruned: bool, trace: bool) -> Iterator[str]:
    if learned.pruned.pruned_by:
        if unpruned:
            yield f"Before pruning:\n{to_text(learned.unpruned, node_numbers=trace)}"
        if trace:
            decisions = frame_table(learned.pruned.trace, text_columns=2)
            yield f"Decisions of {learned.pruned.pruned_by[-1]}:\n{decisions}"
        if unpruned or trace:
            yield f"After pruning:\n{learned.pruned}"
            return
    yield str(learned.pruned)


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
