"""The working of a pruning pass, from its trace. Each method adds its own formulas."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np
import pandas as pd

from c45._util.text import counted
from c45.errors import InputError
from c45.options.declaration import whole
from c45.tree.working.document import Working
from c45.tree.working.steps import Formula, Step, figure

if TYPE_CHECKING:
    from c45.tree.tree import Tree

MOST_NODES_SHOWN = 200
_MOST_CANDIDATES = 30
_OUTCOMES = {
    "keep": "The test stays.",
    "prune": "The node becomes a leaf.",
    "raise": "Its largest branch takes its place and all its cases, and is judged again.",
}


class Judgement(NamedTuple):
    """One decision of a pass."""

    tree: "Tree"  # Before the pass.
    node: int
    figures: Mapping[str, Any]  # Its row of the trace.
    earlier: Mapping[int, Mapping[str, Any]]  # The rows of the nodes that were judged before it.

    @property
    def leaves(self) -> list[int]:
        """The leaves under the node, after the cuts that have been made so far."""
        found, waiting = [], list(self.tree.shape.children(self.node))[::-1]
        while waiting:
            node = waiting.pop()
            if self.tree.is_leaf[node] or self.earlier.get(node, {}).get("decision") == "prune":
                found.append(node)
            else:
                waiting += list(self.tree.shape.children(node))[::-1]
        return found


class Method(Protocol):
    """What a working needs of a pruning method. `c45.pruning.Pruner` provides it."""

    def describe(self) -> str: ...

    def changed(self) -> dict[str, Any]: ...

    def formulas(self, judgement: Judgement) -> list[Formula]: ...

    def rounds(self, tree: "Tree", limit: int) -> Iterator[Step]: ...


def working(pruned: "Tree", limit: int) -> Working:
    """See `Tree.working`."""
    whole(1).check("limit", limit)
    if (trace := pruned.history.trace) is None:
        raise InputError(
            "This tree has no record of a pruning pass. Prune it, or save it with full=True. For "
            "the working of its growth, use c45.working."
        )
    before, method = trace.source.with_costs(pruned.cost_matrix), trace.method
    name, _, rule = (method.describe() if method else "Pruning").partition("\n\n")
    steps = [Step(_size(before), *if_small(before), title="Before pruning", numbers_nodes=True)]
    rounds = list(method.rounds(before, limit)) if method else []
    steps += rounds or _decisions(pruned.trace, before, method, trace.held_out, limit)
    if not pruned.candidates.empty:
        steps.append(_choice(pruned.candidates))
    if rounds and len(trace.nodes):
        alpha = figure(trace.figures["alpha"][0])
        steps.append(Step(f"The pass takes alpha = {alpha}, so it makes only the cuts up to that."))
    steps.append(Step(_size(pruned), *if_small(pruned), title="After pruning"))
    sentences = rule.split()
    if method is None:
        sentences.append(f"The method is {pruned.pruned_by[-1]}.")
    elif changed := ", ".join(f"{key}={value!r}" for key, value in method.changed().items()):
        sentences.append(f"It is changed by these settings: {changed}.")
    if pruned.cost_matrix is not None:
        sentences.append("There are costs, so the figures weigh each error by its cost.")
    return Working(" ".join(name.split()).removesuffix("."), " ".join(sentences), tuple(steps))


def node_name(tree: "Tree", node: int) -> str:
    return (tree.node_names and tree.node_names[node]) or str(node)


def _size(tree: "Tree") -> str:
    return f"The tree has {counted(tree.n_leaves, 'leaf', 'leaves')}."


def if_small(tree: "Tree") -> list["Tree"]:
    return [tree] if tree.n_nodes <= MOST_NODES_SHOWN else []


def _decisions(
    trace: pd.DataFrame, tree: "Tree", method: Method | None, held_out: float | None, limit: int
) -> Iterator[Step]:
    earlier: dict[int, Any] = {}
    accuracies = _accuracies(trace, held_out) if held_out else []
    rows: list[Any] = trace.head(limit).to_dict("records")
    for i, row in enumerate(rows):
        node, compared = row["node"], list(row)[list(row).index("cases") : -1]
        formulas = {name: Formula(name, "", row[name]) for name in compared}
        # Raising and costs change the figures. Terms that no longer give them are left out.
        for formula in method.formulas(Judgement(tree, node, row, earlier)) if method else ():
            if formula.name not in row or np.isclose(formula.value, row[formula.name]):
                formulas.pop(formula.name, None)
                formulas[formula.name] = formula
        earlier[node] = row
        where = "the root" if row["conditions"] == "(root)" else row["conditions"]
        name = node_name(tree, node)
        yield Step("", *formulas.values(), title=f"Node {name}" + f": {where}" * (where != name))
        yield Step(_OUTCOMES[row["decision"]], *(accuracies[i] if accuracies else ()))
    if len(trace) > limit:
        yield Step(f"Only the first {limit:,} of the {len(trace):,} decisions are shown.")


def _accuracies(trace: pd.DataFrame, held_out: float) -> list[list[Formula]]:
    """For each decision on a hold-out set, the whole tree's accuracy without and with the test."""
    grows = "as_split" in trace
    if not (grows or "as_subtree" in trace) or trace.empty:
        return []
    saved = (trace["as_leaf"] - trace["as_split" if grows else "as_subtree"]).to_numpy()
    is_cut = (trace["decision"] == "prune").to_numpy()
    change = np.where(is_cut, 0, -saved) if grows else np.where(is_cut, saved, 0)
    so_far = np.cumsum(change) - change
    if grows:  # The root is judged first, as a leaf.
        with_test = trace["as_leaf"].iloc[0] + so_far - saved
    else:  # The root is judged last, with all the cuts below it made.
        with_test = trace["as_subtree"].iloc[-1] + so_far - so_far[-1]

    def accuracy(name: str, errors: float) -> Formula:
        return Formula(name, f"{held_out - errors:g}/{held_out:g}", 1 - errors / held_out)

    return [
        [accuracy("accuracy with the test", errors), accuracy("accuracy without it", errors + more)]
        for errors, more in zip(with_test, saved, strict=True)
    ]


def _choice(candidates: pd.DataFrame) -> Step:
    text, table = "These were the candidates.", candidates.rename_axis("candidate")
    if len(table) > _MOST_CANDIDATES:
        chosen = int(table["chosen"].argmax()) if "chosen" in table else len(table)
        table = table.iloc[max(chosen - _MOST_CANDIDATES // 2, 0) :].head(_MOST_CANDIDATES)
        text = f"These are the {len(table)} of {len(candidates):,} candidates nearest the choice."
    return Step(text, table, title="The choice")
