"""The class histograms of a tree's nodes.

Only the classes that a node has are stored. With thousands of classes, a full table of nodes by
classes would be far larger than the data.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from c45.tree.shape import Floats, Indices, ReadOnly, runs, sum_by

_CELLS_PER_PIECE = 1 << 18


@dataclass(frozen=True, eq=False, repr=False)
class ClassCounts(ReadOnly):
    """The entries of node i run from `starts[i]` up to `starts[i + 1]`, in the classes' order."""

    starts: NDArray[np.int64]
    labels: NDArray[np.int32]
    weights: Floats
    n_classes: int

    @classmethod
    def of(cls, table: Floats) -> "ClassCounts":
        """From a full table."""
        nodes, labels = np.nonzero(table)
        starts = np.searchsorted(nodes, np.arange(len(table) + 1)).astype(np.int64)
        return cls(starts, labels.astype(np.int32), table[nodes, labels], table.shape[1])

    @cached_property
    def table(self) -> Floats:
        """In full, by node and class."""
        table = np.zeros((len(self.starts) - 1, self.n_classes))
        table[self._nodes(), self.labels] = self.weights
        table.flags.writeable = False
        return table

    def at(self, node: int) -> Floats:
        """One row of the table."""
        own = slice(self.starts[node], self.starts[node + 1])
        return sum_by(self.labels[own], self.weights[own], self.n_classes)

    def totals(self) -> Floats:
        """Each node's weight."""
        return sum_by(self._nodes(), self.weights, len(self.starts) - 1)

    def weight_of(self, labels: Indices) -> Floats:
        """Each node's weight in one class."""
        nodes = self._nodes()
        return sum_by(nodes, self.weights * (self.labels == labels[nodes]), len(labels))

    def take(self, nodes: Indices) -> "ClassCounts":
        """The histograms of some nodes."""
        first, sizes = self.starts[nodes], self.starts[nodes + 1] - self.starts[nodes]
        entries, starts = runs(first, sizes), np.append(0, np.cumsum(sizes))
        return ClassCounts(starts, self.labels[entries], self.weights[entries], self.n_classes)

    def divided_by(self, totals: Floats) -> "ClassCounts":
        """Each node's histogram over its own number."""
        return replace(self, weights=self.weights / totals[self._nodes()])

    def by_node(self, figure: Callable[[Floats], NDArray[Any]]) -> NDArray[Any]:
        """Like `figure(self.table)`, with only a few rows of the table at a time."""
        n_nodes, step = len(self.starts) - 1, _CELLS_PER_PIECE // self.n_classes + 1
        if n_nodes <= step:
            return figure(self.table)
        pieces = np.split(np.arange(n_nodes), range(step, n_nodes, step))
        return np.concatenate([figure(self.take(nodes).table) for nodes in pieces])

    def _nodes(self) -> Indices:
        return np.arange(len(self.starts) - 1).repeat(self.starts[1:] - self.starts[:-1])
