"""How a tree was made: the options of its growth, and the record of its last pruning pass."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from c45._core import Decision
from c45.options.growth import GrowthOptions
from c45.tree.shape import Floats, Indices, Mask

if TYPE_CHECKING:
    from c45.tree.tree import Tree
    from c45.tree.working.pruning import Method

RAISE = int(Decision.RAISE)
_DECISION_NAMES = np.array(["keep", "prune", "raise"])


@dataclass(frozen=True, eq=False)
class Trace:
    """The judgements of one pass, in the order they were made. It becomes a table on request."""

    source: "Tree"  # The tree before the pass.
    nodes: Indices
    figures: dict[str, NDArray[Any]]
    decisions: NDArray[Any]
    candidates: dict[str, NDArray[Any]] | None = None  # The trees that the pass chose from.
    method: "Method | None" = None  # These two are for the working. A model file keeps neither.
    held_out: float | None = None  # The weight of the hold-out set, if its errors were compared.

    @classmethod
    def of(
        cls, tree: "Tree", judged: Indices, cut: Mask, figures: Mapping[str, NDArray[Any]]
    ) -> "Trace":
        """From decisions and figures that have an item for every node of the tree."""
        return cls(tree, judged, {name: f[judged] for name, f in figures.items()}, cut[judged])

    def to_frame(self) -> pd.DataFrame:
        """The table that `Tree.trace` gives."""
        names = self.source.node_names
        return pd.DataFrame(
            {
                "node": self.nodes,
                **({"name": [names[node] for node in self.nodes.tolist()]} if names else {}),
                "conditions": self._conditions(),
                "cases": self.source.weight[self.nodes],
                "errors": self.source.errors[self.nodes],
                **self.figures,
                "decision": _DECISION_NAMES[self.decisions.astype(int)],
            }
        )

    def _conditions(self) -> list[str]:
        """Each node's path when it was judged: a test that has given way to a branch is gone."""
        parent, nodes = self.source.shape.parent.tolist(), self.nodes.tolist()
        text = cache(lambda node: str(self.source.condition(node)))
        gone: set[int] = set()

        def path(node: int, known: Mapping[int, str]) -> str:
            steps = []
            while node and node not in known:
                if parent[node] not in gone:
                    steps.append(text(node))
                node = parent[node]
            return " and ".join(filter(None, [known.get(node), *reversed(steps)]))

        first_paths: dict[int, str] = {}
        for node in sorted(set(nodes)):  # Parents first, so that each path extends a known one.
            first_paths[node] = path(node, first_paths)
        paths = []
        for node, decision in zip(nodes, self.decisions.tolist(), strict=True):
            # A node is judged again only after a raising above it.
            paths.append(first_paths.pop(node, "") or path(node, {}) or "(root)")
            if decision == RAISE:
                gone.add(node)
        return paths


@dataclass(frozen=True, eq=False)
class History:
    growth: GrowthOptions | None = None
    windowed: bool = False  # Whether it was grown from a sample of the rows.
    class_weight: Floats | None = None  # Rows given for pruning get the same factors.
    design_effect: float | None = None  # As in `Cases`.
    pruned_by: tuple[str, ...] = ()
    trace: Trace | None = None  # Of the last pass.
    candidates: dict[str, NDArray[Any]] | None = None  # What the tree was chosen from.
