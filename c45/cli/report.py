"""The paragraphs that `c45 fit` and `c45 rules` print."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from c45.cli.layout import confusion_table, figure, frame_table
from c45.evaluation import Confusion
from c45.export import to_text
from c45.export.alignment import table
from c45.learning import Learned
from c45.pruning import Pruner

# By the rows that were classified: the confusion of each stage, such as unpruned, then pruned.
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
    sizes = [[stage, tree.n_nodes, tree.n_leaves] for stage, tree in learned._asdict().items()]
    return errors_table(["nodes", "leaves"], sizes[: 2 if learned.pruned.pruned_by else 1], results)


def errors_table(heads: Sequence[str], sizes: Sequence[Sequence[object]], results: Results) -> str:
    """A row for each stage in `sizes`: its name, its figures under `heads`, and its errors."""
    rows: list[list[object]] = [["", *heads, *(f"{name} errors" for name in results)]]
    for stage, size in enumerate(sizes):
        outcomes = (by_stage[stage] for by_stage in results.values())
        rows.append([*size, *(f"{figure(c.errors)} ({c.error_rate:.1%})" for c in outcomes)])
    return table(rows)


def confusions(results: Results, classes: Collection[Any]) -> Iterator[str]:
    """The final model's confusion on new rows or, if there are none, on the training rows."""
    for name in list(results)[1:] or results:
        yield f"Confusion ({name}):\n{confusion_table(results[name][-1], classes)}"
