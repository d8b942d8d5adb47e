"""What every drawing says about a node, and what became of the node in pruning."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from c45._util.text import counted
from c45.errors import InputError
from c45.tree.history import RAISE
from c45.tree.picture.style import figure, legible, tally
from c45.tree.shape import Mask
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
        self.place = list(range(tree.n_nodes))  # by node, its number in `after`, or -1
        self.fate: list[Fate] = ["kept"] * tree.n_nodes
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
        self.judgement = {node: row for row, node in enumerate(record.nodes.tolist())}
        replaced = set(record.nodes[record.decisions == RAISE].tolist())
        latest = [self.judgement.get(node, -1) for node in range(before.n_nodes)]
        for test in before.shape.inner[::-1].tolist():
            latest[test] = max(
                latest[test], *(latest[child] for child in before.shape.children(test))
            )

        self.place = [0] + [-1] * (before.n_nodes - 1)
        self.fate = ["gone"] * before.n_nodes
        for node, place in enumerate(self.place):  # Parents first, so each place is set in time.
            if place < 0:
                continue
            children = before.shape.children(node)
            if node in replaced:  # The raised branch is the only one that was judged again.
                self.fate[node] = "replaced"
                self.place[max(children, key=latest.__getitem__)] = place
            else:
                self.fate[node] = "pruned" if children and after.is_leaf[place] else "kept"
                for child, its_place in zip(children, after.shape.children(place), strict=False):
                    self.place[child] = its_place

    def tests_private(self, node: int) -> bool:
        return not self.before.is_leaf[node] and self.before.test(node).column.name in self.private

    @cached_property
    def withheld(self) -> Mask:
        """The cut branches of tests on private columns, and all under them.

        Even without names, their order and their classes would tell on the people behind them.
        """
        tree, cut = self.before, np.zeros(self.before.n_nodes, bool)
        for test in filter(self.tests_private, tree.shape.inner.tolist()):
            cut[tree.shape.children(test)] = [
                self.fate[child] == "gone" for child in tree.shape.children(test)
            ]
        withheld: Mask = cut | tree.shape.below(cut)
        return withheld

    def survives(self, node: int) -> bool:
        return self.fate[node] in ("kept", "pruned")

    def locate(self, node: int) -> tuple[Tree, int]:
        """The tree that describes a node, and the node's number there."""
        return (self.after, self.place[node]) if self.survives(node) else (self.before, node)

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
        if self.tests_private(parent):
            return "= (not shown)"
        in_use = self.fate[parent] == "kept" and self.fate[node] != "gone"
        tree, at = (self.after, self.place[node]) if in_use else (self.before, node)
        text = legible(tree.condition(at).outcome)
        return f"≤{text[2:]}" if text.startswith("<=") else text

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
