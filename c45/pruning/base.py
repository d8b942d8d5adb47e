"""What all pruning methods have in common."""

import inspect
from abc import ABC, abstractmethod
from dataclasses import KW_ONLY, dataclass, fields, replace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from c45.errors import InputError
from c45.options.declaration import Options, check_names, fraction, option
from c45.schema import Cases
from c45.tree import Evidence, Floats, Indices, Mask, Shape, Trace, Tree


@dataclass(frozen=True)
class Pruner(Options, ABC):
    """A pruning method with its settings. Subclasses are frozen dataclasses that define `judge`."""

    name: ClassVar[str] = ""  # For `pruning=` and `--prune`, if the method works with its defaults.

    @abstractmethod
    def judge(self, tree: Tree, evidence: Evidence) -> Trace:
        """Decide which nodes become leaves, and record why."""

    def prune(self, tree: Tree, evidence: Evidence) -> Tree:
        """The pruned tree. Users call `Tree.prune`, which encodes their rows as the evidence."""
        trace = self.judge(tree.smoothed(None), evidence)  # Pruning weighs the raw counts.
        cut = np.zeros(tree.n_nodes, dtype=bool)
        cut[trace.nodes] = trace.decisions
        kept = np.flatnonzero(~tree.shape.below(cut))
        distribution = tree.distribution.take(kept, axis=0)
        return self._rebuild(tree, trace, kept, cut[kept], distribution, tree.label[kept])

    def _rebuild(
        self,
        tree: Tree,
        trace: Trace,
        origin: Indices,
        is_cut: Mask,
        distribution: Floats,
        label: NDArray[np.int32],
    ) -> Tree:
        """The pruned tree. Its nodes, level by level, have the tests of the nodes in `origin`."""
        # The trace refers to the unpruned tree. A bare copy keeps no earlier trees in memory.
        source = Tree(
            tree.schema, tree.shape, replace(tree.tests, soft=None), tree.distribution, tree.label
        )
        history = replace(
            tree.history,
            pruned_by=(*tree.pruned_by, repr(self)),
            trace=replace(trace, source=source),
            candidates=trace.candidates,
        )
        return replace(
            tree,
            shape=Shape(tree.shape.n_children[origin] * ~is_cut),
            tests=tree.tests.take(origin, is_cut),
            distribution=distribution,
            label=label,
            history=history,
        )

    @property
    def share_to_hold_out(self) -> float | None:
        """The share of the rows that `fit` keeps out of growth for this method."""
        return None

    @property
    def uses_holdout(self) -> bool:
        """Whether a hold-out set makes any difference to this method."""
        return self.share_to_hold_out is not None

    @classmethod
    def describe(cls) -> str:
        """The method's name, source and formula."""
        return (inspect.getdoc(cls) or cls.__name__).partition("\n\nParameters\n")[0]

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The settings, as scikit-learn's `clone` and searches read them."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def with_params(self, **changes: Any) -> Self:
        """A copy with some settings changed."""
        check_names(type(self).__name__, changes, self.get_params())
        return replace(self, **changes)


@dataclass(frozen=True)
class HoldoutPruner(Pruner):
    """A method that judges a tree on rows that it was not grown on."""

    _: KW_ONLY
    holdout_share: float = option(1 / 3, fraction(), "The share of the rows that `fit` holds out.")

    @property
    def share_to_hold_out(self) -> float | None:
        return self.holdout_share

    def holdout(self, evidence: Evidence) -> Cases:
        return required(
            evidence.holdout,
            f"{type(self).__name__} needs rows that the tree was not grown on. "
            "Pass holdout=(X, y).",
        )


def required(cases: Cases | None, complaint: str) -> Cases:
    if cases is None:
        raise InputError(complaint)
    return cases
