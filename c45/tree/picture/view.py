"""What every drawing says about a node, and what became of the node in pruning."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from c45._util.text import counted
from c45.errors import InputError
from c45.tree.history import RAISE
from c45.tree.picture.style import figure, legible, tally
from c45.tree.shape import Mask
from c45.tree.tests import Condition
from c45.tree.text import rates, soft_text

if TYPE_CHECKING:
    from c45.tree.tree import Tree

# A "replaced" test gave way to one of its branches, in subtree raising.
Fate = Literal["kept", "pruned", "replaced", "gone"]


class Face(NamedTuple):
    test: str | None  # the attribute that it tests
    label: int
    counts: str
    shares: list[tuple[int, float]]  # of each class that has cases here
    note: str = ""  # the range of a soft threshold, or the rate in a leaf


class View:
    """A tree as it is or, with `pruning`, laid over the tree that its last pass started from.

    Nodes are numbered as in `before`. Those that survive are described as they are in `after`,
    since subtree raising may have sent them more cases.
    """

    def __init__(
        self, tree: Tree, *, pruning: bool = False, final: Tree | None = None, event: Any = None
    ) -> None:
        """`final` is the model's own tree, if `tree` is another pruning of it."""
        self.private = tree.schema.private((final or tree).tested_columns)
        self.before = self.after = tree
        self.classes = [legible(name) for name in tree.schema.classes.tolist()]
        self.judgement: dict[int, int] = {}  # by node, its last row in the trace
        self.place = np.arange(tree.n_nodes)  # by node, its number in `after`, or -1
        self.fate: NDArray[Any] = np.full(tree.n_nodes, "kept")  # by node, its `Fate`
        if pruning:
            self._follow_pruning()
        self._rates = {each: rates(each, event) for each in {self.before, self.after}}

    def _follow_pruning(self) -> None:
        after, record = self.after, self.after.history.trace
        if record is None:
            raise InputError(
                "This tree has no record of pruning to draw. Draw the result of tree.prune(...)."
            )
        history = replace(after.history, pruned_by=after.pruned_by[:-1], trace=None)
        self.before = before = replace(
            record.source, cost_matrix=after.cost_matrix, smoothing=after.smoothing, history=history
        )
        nodes, shape = record.nodes, before.shape
        self.judgement = dict(zip(nodes.tolist(), range(len(nodes)), strict=True))
        replaced = np.zeros(before.n_nodes, bool)
        replaced[nodes[record.decisions == RAISE]] = True
        latest = np.full(before.n_nodes, -1)  # The last row of the trace in each subtree.
        np.maximum.at(latest, nodes, np.arange(len(nodes)))
        for level in reversed(shape.levels):
            below = np.maximum.reduceat(latest[level.children], level.offsets)
            latest[level.inner] = np.maximum(latest[level.inner], below)

        self.place = place = np.zeros(before.n_nodes, int)
        branch = np.arange(before.n_nodes) - shape.first_child[shape.parent]
        for level in shape.levels:
            children, parent = level.children, shape.parent[level.children]
            above = place[parent]
            stays = branch[children] < after.shape.n_children[above]
            ordinary = np.where(stays, after.shape.first_child[above] + branch[children], -1)
            # The raised branch is the only one that was judged again.
            raised = np.where(latest[children] == latest[parent], above, -1)
            place[children] = np.where(above < 0, -1, np.where(replaced[parent], raised, ordinary))
        fates = [place < 0, replaced, ~before.is_leaf & after.is_leaf[place]]
        self.fate = np.select(fates, ["gone", "replaced", "pruned"], "kept")

    @cached_property
    def tests_private(self) -> Mask:
        """Whether each node tests a private column."""
        private = [j for j, name in enumerate(self.before.schema.names) if name in self.private]
        return np.isin(self.before.tests.attribute, private)

    @cached_property
    def withheld(self) -> Mask:
        """The cut branches of tests on private columns, and all under them.

        Even without names, their order and their classes would tell on the people behind them.
        """
        shape = self.before.shape
        cut = self.tests_private[shape.parent] & (self.fate == "gone")
        withheld: Mask = cut | shape.below(cut)
        return withheld

    def survives(self, node: int) -> bool:
        return self.fate[node] in ("kept", "pruned")

    def locate(self, node: int) -> tuple[Tree, int]:
        """The tree that describes a node, and the node's number there."""
        return (self.after, self.place.item(node)) if self.survives(node) else (self.before, node)

    def face(self, node: int) -> Face:
        tree, at = self.locate(node)
        cases, weights = float(tree.weight[at]), tree.counts.at(at)
        return Face(
            None if tree.is_leaf[at] else self.test(node),
            int(tree.prediction[at]),
            tally(cases, float(tree.errors[at]) if tree.is_leaf[at] else 0),
            [(k, float(weights[k]) / cases) for k in np.flatnonzero(weights).tolist()],
            legible(self._rates[tree][at]) if tree.is_leaf[at] else soft_text(tree, at),
        )

    def test(self, node: int) -> str:
        return legible(self.before.test(node).column.name)

    def outcome(self, node: int) -> str:
        """The label of the branch that leads to a node."""
        parent = int(self.before.shape.parent[node])
        if self.tests_private[parent]:
            return "= (not shown)"
        in_use = self.fate[parent] == "kept" and self.fate[node] != "gone"
        tree, at = (self.after, self.place.item(node)) if in_use else (self.before, node)
        return outcome_text(tree.condition(at))

    def figures(self, node: int) -> list[tuple[str, str]]:
        """What pruning compared when it last judged a node."""
        if self.after.history.trace is None or node not in self.judgement:
            return []
        row, columns = self.judgement[node], self.after.history.trace.figures
        return [
            (legible(name), figure(values.item(row)))
            for name, values in columns.items()
            if name not in ("cases", "errors")
        ]


def outcome_text(condition: Condition) -> str:
    text = legible(condition.outcome)
    return f"≤{text[2:]}" if text.startswith("<=") else text


def size(tree: Tree) -> str:
    leaves = counted(tree.n_leaves, "leaf", "leaves")
    return f"{counted(tree.n_nodes, 'node')}, {leaves}, depth {tree.depth:,}"


def remarks(tree: Tree) -> list[str]:
    """Where the tree predicts otherwise than its boxes suggest."""
    said = {
        "A row in a soft range takes both branches.": tree.tests.soft is not None
        and (tree.tests.soft[:, 0] < tree.tests.soft[:, 1]).any(),
        "Predictions are smoothed; the bars are not.": tree.smoothing.smoothing is not None,
        "Only cases and errors were given, so the bars are guesses.": tree.typed.known is not None,
        "Each leaf predicts its class of least cost.": tree.cost_matrix is not None,
    }
    return [remark for remark, applies in said.items() if applies]
