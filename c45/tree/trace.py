"""The record of a pruning pass. It is kept as arrays, and becomes a table only when asked for."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from c45.tree.nodes import Nodes
from c45.tree.shape import Indices, Mask

if TYPE_CHECKING:
    import pandas as pd

KEEP, PRUNE, RAISE = 0, 1, 2
_DECISION_NAMES = np.array(["keep", "prune", "raise"])


@dataclass(frozen=True, eq=False)
class Trace:
    """The judgements of one pass, in the order they were made."""

    source: Nodes  # the tree that was pruned
    nodes: Indices
    figures: dict[str, NDArray[Any]]
    decisions: NDArray[Any]
    candidates: dict[str, NDArray[Any]] | None = None  # the trees that the pass chose from

    @classmethod
    def of(
        cls, tree: Nodes, judged: Indices, cut: Mask, figures: Mapping[str, NDArray[Any]]
    ) -> "Trace":
        """From decisions and figures that have an item for every node of the tree."""
        return cls(tree, judged, {name: f[judged] for name, f in figures.items()}, cut[judged])

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(
            {
                "node": self.nodes,
                "conditions": self._conditions(),
                "cases": self.source.weight[self.nodes],
                "errors": self.source.errors[self.nodes],
                **self.figures,
                "decision": _DECISION_NAMES[self.decisions.astype(int)],
            }
        )

    def _conditions(self) -> list[str]:
        """Each node's path when it was judged: a test that has given way to a branch is gone."""
        parent = self.source.parent.tolist()
        texts = {node: str(self.source.condition(node)) for node in self.source.tests[1:].tolist()}
        gone: set[int] = set()
        paths = []
        for node, decision in zip(self.nodes.tolist(), self.decisions.tolist(), strict=True):
            steps, step = [], node
            while step:
                if parent[step] not in gone:
                    steps.append(texts[step])
                step = parent[step]
            paths.append(" and ".join(reversed(steps)) or "(root)")
            if decision == RAISE:
                gone.add(node)
        return paths
