"""What a tree holds at each node."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from c45 import _core
from c45.errors import InputError
from c45.schema import Attribute, Schema
from c45.tree.conditions import Condition, members
from c45.tree.shape import Floats, Indices, Shape, row_sums


@dataclass(frozen=True, eq=False, repr=False)
class Nodes(Shape):
    """Read-only arrays with an item per node, and the figures that follow from them."""

    schema: Schema
    distribution: Floats  # training weight by node and class
    label: NDArray[np.int32]  # position in `schema.classes`
    stop: NDArray[np.uint8]  # why it is a leaf, as a `Stop`
    attribute: NDArray[np.int32]  # -1 in a leaf
    threshold: Floats  # NaN unless the test is `attribute <= threshold`
    subset_start: NDArray[np.int64]  # -1 unless the test groups categories
    subset_branches: NDArray[np.int32]  # from each such start, the branch of each category or -1
    gain: Floats  # as the test scored during growth
    split_info: Floats
    n_cuts: NDArray[np.int32]  # the candidates that its threshold was chosen from

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.__post_init__()

    @cached_property
    def weight(self) -> Floats:
        """The training cases at each node."""
        return row_sums(self.distribution)

    @cached_property
    def errors(self) -> Floats:
        """The training cases that each node would misclassify as a leaf."""
        return self.errors_of(self.label)

    def errors_of(self, labels: NDArray[np.int32]) -> Floats:
        """The training cases at each node that are not of the class given for it."""
        return np.maximum(self.weight - self.distribution[np.arange(self.n_nodes), labels], 0)

    @cached_property
    def share(self) -> Floats:
        """Each node's part of its parent's weight."""
        return self.weight / self.weight[self.nearest_with_cases[self.parent]]

    @cached_property
    def proportions(self) -> Floats:
        """The class frequencies at each node. An empty one has its parent's."""
        nodes = self.nearest_with_cases
        return self.distribution[nodes] / self.weight[nodes, None]

    @cached_property
    def nearest_with_cases(self) -> Indices:
        """Each node itself or, if it is empty, the first node above it that is not."""
        nodes = np.arange(self.n_nodes)
        empty = np.flatnonzero(self.weight == 0)
        nodes[empty] = self.parent[empty]
        while len(empty):  # Each round doubles the distance covered.
            nodes[empty] = nodes[nodes[empty]]
            empty = empty[self.weight[nodes[empty]] == 0]
        return nodes

    def node_fields(self) -> dict[str, Any]:
        """The arguments that make bare `Nodes` like these."""
        return {field.name: getattr(self, field.name) for field in fields(Nodes)}

    def check_node(self, node: object) -> int:
        """A node's number as a user gave it, unless there is no such node."""
        if not isinstance(node, int | np.integer) or not 0 <= node < self.n_nodes:
            raise InputError(
                f"There is no node {node!r}. Nodes run from 0 to {self.n_nodes - 1}, and "
                "tree.find(...) gives the number of one."
            )
        return int(node)

    def tested(self, test: int) -> Attribute:
        """The attribute that a node tests."""
        return self.schema.attributes[int(self.attribute[test])]

    def condition(self, node: int) -> Condition:
        """What a case must meet to pass from a node's parent to the node."""
        parent = self.parent[node]
        branch = node - self.first_child[parent]
        attribute = self.tested(parent)
        if not attribute.is_categorical:
            threshold = attribute.decode_threshold(float(self.threshold[parent]))
            return Condition(attribute, ">" if branch else "<=", threshold)
        if self.subset_start[parent] < 0:
            return Condition(attribute, "==", attribute.values[branch])
        return Condition(attribute, "in", members(attribute, self.branch_of_value(parent), branch))

    def branch_of_value(self, test: int) -> NDArray[np.int32]:
        """At a test that groups categories, the branch of each, or -1."""
        start = self.subset_start[test]
        return self.subset_branches[start : start + len(self.tested(test).values)]

    def conditions(self, node: int) -> list[Condition]:
        """The conditions on the way from the root to a node.

        Parameters
        ----------
        node : int
            The node's number.
        """
        return [self.condition(step) for step in self.path(self.check_node(node))[1:]]

    def find(self, *conditions: str) -> int:
        """The number of the node that some conditions lead to.

        Parameters
        ----------
        *conditions : str
            One for each test from the root down, as printed or drawn: `"outlook = sunny"`,
            `"humidity <= 75"`. Spaces may be left out.
        """
        node = 0
        for wanted in map(str, conditions):
            ways = {str(self.condition(child)): child for child in self.children(node)}
            found = [wanted] if wanted in ways else [w for w in ways if _bare(w) == _bare(wanted)]
            if len(found) != 1:
                choices = f"Choose from {list(ways)}." if ways else "It is a leaf."
                raise InputError(f"Node {node} has no branch {wanted!r}. {choices}")
            node = ways[found[0]]
        return node

    def impurity_decrease(self, *, gini: bool) -> Floats:
        """For each test, the fall in weight times entropy (in bits) or Gini index."""
        cost = _core.costs(self.distribution, gini)
        return np.where(self.is_leaf, 0, np.maximum(cost - self.sum_over_children(cost), 0))


def _bare(condition: str) -> str:
    return "".join(condition.split()).replace("≤", "<=").replace("==", "=")
