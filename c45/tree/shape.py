"""A tree's shape, and sweeps over it that handle a whole level at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from c45.errors import InputError

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]


def sum_by(groups: Indices, values: Floats | None, n_groups: int) -> Floats:
    """The sum of the values in each group or, without values, its size."""
    return np.bincount(groups, values, n_groups).astype(float, copy=False)


def row_sums(table: Floats) -> Floats:
    """The sum of each row."""
    sums: Floats = np.einsum("ij->i", table)  # Several times faster than `sum` on short rows.
    return sums


def runs(firsts: Indices, sizes: Indices) -> Indices:
    """Runs of consecutive numbers, end to end.

    >>> runs(np.array([7, 2]), np.array([2, 3])).tolist()
    [7, 8, 2, 3, 4]
    """
    numbers: Indices = (firsts - np.cumsum(sizes) + sizes).repeat(sizes) + np.arange(sizes.sum())
    return numbers


class Level(NamedTuple):
    """The inner nodes at one depth, and the nodes right below them."""

    inner: Indices
    children: slice
    offsets: Indices  # Where each inner node's first child is, within `children`.

    def sum_children(self, values: NDArray[Any]) -> NDArray[Any]:
        """For each inner node, the sum of `values` over its children."""
        return np.add.reduceat(values[self.children], self.offsets)


@dataclass(frozen=True, eq=False, repr=False)
class ReadOnly:
    """A dataclass whose arrays cannot be written to, and whose cached figures are not pickled."""

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.__post_init__()


@dataclass(frozen=True, eq=False, repr=False)
class Shape(ReadOnly):
    """Nodes are numbered level by level from the root, 0, so `n_children` says it all."""

    n_children: NDArray[np.int32]

    @property
    def n_nodes(self) -> int:
        """The number of nodes, empty leaves included."""
        return len(self.n_children)

    @cached_property
    def is_leaf(self) -> Mask:
        """Whether each node is a leaf."""
        return np.equal(self.n_children, 0)

    @cached_property
    def inner(self) -> Indices:
        """The inner nodes: those that have a test."""
        return np.flatnonzero(self.n_children)

    @cached_property
    def first_child(self) -> Indices:
        """Each inner node's first child. The others follow it."""
        return 1 + np.cumsum(self.n_children) - self.n_children

    @cached_property
    def parent(self) -> Indices:
        """Each node's parent. The root counts as its own."""
        return np.concatenate([[0], np.repeat(self.inner, self.n_children[self.inner])])

    @cached_property
    def levels(self) -> list[Level]:
        """The inner nodes at each depth, from the root down."""
        starts = [0, 1]
        while starts[-1] < self.n_nodes:
            starts.append(int(self.first_child[starts[-1]]))
        bounds = pairwise(np.searchsorted(self.inner, starts[:-1]))
        return [
            Level(
                inner := self.inner[low:high], slice(start, stop), self.first_child[inner] - start
            )
            for (low, high), (start, stop) in zip(bounds, pairwise(starts[1:]), strict=True)
        ]

    @property
    def inner_from_below(self) -> Indices:
        """The inner nodes, level by level from the deepest."""
        return np.concatenate([self.inner[:0], *(level.inner for level in reversed(self.levels))])

    def children(self, node: int) -> range:
        """The nodes right below a node, in the order of its branches."""
        first = int(self.first_child[node])
        return range(first, first + int(self.n_children[node]))

    def path(self, node: int) -> list[int]:
        """The nodes from the root down to `node`."""
        nodes = [node]
        while nodes[-1]:
            nodes.append(int(self.parent[nodes[-1]]))
        return nodes[::-1]

    def depth_first(self, only: Mask | None = None) -> Iterator[tuple[int, int]]:
        """Each node with its depth, in the order of the printed tree. `only` limits the walk."""
        first_child, n_children = self.first_child.data, self.n_children.data
        stack = [(0, 0)]
        while stack:
            node, depth = stack.pop()
            if only is None or only[node]:
                yield node, depth
                first = first_child[node]
                stack += [(first + b, depth + 1) for b in reversed(range(n_children[node]))]

    def check(self, node: object) -> int:
        """A node's number as a user gave it, unless there is no such node."""
        if not isinstance(node, int | np.integer) or not 0 <= node < self.n_nodes:
            raise InputError(
                f"There is no node {node!r}. Nodes run from 0 to {self.n_nodes - 1}, and "
                "tree.find(...) gives the number of one."
            )
        return int(node)

    def branch(self, node: int) -> int:
        """A node's position among its parent's children."""
        return int(node - self.first_child.item(self.parent.item(node)))

    def sum_over_children(self, values: Floats) -> Floats:
        """For each node, the sum of `values` over its children."""
        return sum_by(self.parent[1:], values[1:], self.n_nodes)

    def sum_over_leaves(self, values: NDArray[Any]) -> NDArray[Any]:
        """For each node, the sum of `values` over the leaves of its subtree."""
        sums = values.copy()
        for level in reversed(self.levels):
            sums[level.inner] = level.sum_children(sums)
        return sums

    def below(self, marked: Mask) -> Mask:
        """Which nodes have a marked ancestor."""
        result = np.zeros_like(marked)
        for level in self.levels:
            hidden = result[level.inner] | marked[level.inner]
            result[level.children] = hidden.repeat(self.n_children[level.inner], axis=0)
        return result
