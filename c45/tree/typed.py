"""What a typed-in tree has besides its tests and counts, and what it lacks."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from c45.errors import InputError
from c45.tree.shape import Floats, Indices, ReadOnly

if TYPE_CHECKING:
    from c45.tree.tree import Tree

# How much is known of a node's cases. Short of `CLASS_COUNTS`, its histogram is a stand-in.
CASES, ERRORS, CLASS_COUNTS = range(3)


@dataclass(frozen=True, eq=False)
class Typed(ReadOnly):
    """Each part has an item for each node. A tree that was grown has none of them."""

    names: tuple[str, ...] | None = None
    # By node and class. A last column has errors of no stated class. NaN where it is not known.
    holdout: Floats | None = None
    known: NDArray[np.int8] | None = None  # None if every node has its class counts.

    def take(self, nodes: Indices) -> "Typed":
        """The same for some of the nodes."""
        return Typed(
            self.names and tuple(self.names[node] for node in nodes.tolist()),
            None if self.holdout is None else self.holdout[nodes],
            None if self.known is None else self.known[nodes],
        )


class HoldoutCounts(NamedTuple):
    """A hold-out set that is known only by its counts at each node, as in `Typed.holdout`."""

    counts: Floats

    @property
    def total_weight(self) -> float:
        return float(self.counts[0].sum())

    def at_nodes(self, tree: "Tree", by_class: bool) -> Floats:
        """A copy of the counts, if they say enough."""
        if by_class and self.counts[:, -1].any():
            raise InputError(
                "This method needs the hold-out rows' counts by class, but only their cases and "
                "errors were given. Give each leaf's, such as holdout [3, 1, 0]."
            )
        if len(missing := np.flatnonzero(np.isnan(self.counts[:, 0]))):
            raise InputError(
                f"The hold-out errors of {_called(tree, missing[0])} as a leaf do not follow from "
                "those below it. Give every test's too, such as holdout (4/1), or each leaf's "
                "counts by class, such as holdout [3, 1, 0]."
            )
        return self.counts.copy()


def require_class_counts(tree: "Tree", user: str) -> None:
    """Refuse to let `user`, a method, read the histograms that are stand-ins."""
    if tree.typed.known is not None:
        raise InputError(
            f"{user} needs counts by class, but this tree has only cases and errors, which give "
            "them only for two named classes. Give each leaf's counts, such as [15, 3, 2]."
        )


def require_errors(tree: "Tree", user: str) -> None:
    """Refuse a method that needs the errors of every node as a leaf, unless they are known."""
    known = tree.typed.known
    if known is not None and len(missing := np.flatnonzero(known < ERRORS)):
        raise InputError(
            f"{user} needs the errors of {_called(tree, missing[0])} as a leaf. They follow from "
            "the leaves' cases and errors only for two named classes. Give each leaf's counts by "
            "class, such as [15, 3, 2], or every test's class, cases and errors, such as a (20/5)."
        )


def _called(tree: "Tree", node: int) -> str:
    if tree.node_names and tree.node_names[node]:
        return f"node {tree.node_names[node]}"
    return f"the node at '{tree.condition(int(node))}'" if node else "the root"
