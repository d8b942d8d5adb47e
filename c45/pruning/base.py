"""What all pruning methods have in common."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, fields, replace
from typing import Any, ClassVar, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from c45.errors import InputError
from c45.options.declaration import Options, check_names, fraction, option
from c45.schema import Cases
from c45.tree import ClassCounts, Evidence, Indices, Mask, Shape, Trace, Tree
from c45.tree.history import RAISE
from c45.tree.typed import HoldoutCounts, require_class_counts, require_errors
from c45.tree.working import Formula, Step
from c45.tree.working.pruning import Judgement

_Rows = TypeVar("_Rows")


@dataclass(frozen=True)
class Pruner(Options, ABC):
    """A pruning method with its settings. Subclasses are frozen dataclasses that define `judge`."""

    name: ClassVar[str] = ""  # For `pruning=` and `--prune`, if the method works with its defaults.
    reads_only_errors: ClassVar[bool] = False  # If so, it can do without counts by class.

    @abstractmethod
    def judge(self, tree: Tree, evidence: Evidence) -> Trace:
        """Decide which nodes become leaves, and record why."""

    def prune(self, tree: Tree, evidence: Evidence) -> Tree:
        """The pruned tree. Users call `Tree.prune`, which encodes their rows as the evidence."""
        self._check_counts(tree)
        trace = self.judge(tree.smoothed(None), evidence)  # Pruning weighs the raw counts.
        cut = np.zeros(tree.n_nodes, dtype=bool)
        cut[trace.nodes] = trace.decisions
        kept = np.flatnonzero(~tree.shape.below(cut))
        return self._rebuild(tree, trace, kept, cut[kept], tree.counts.take(kept), tree.label[kept])

    def _check_counts(self, tree: Tree) -> None:
        """A tree that was typed in may not say all that the method reads."""
        if self.reads_only_errors and not getattr(self, "impurity", None):
            require_errors(tree, type(self).__name__)
        else:
            require_class_counts(tree, type(self).__name__)

    def _rebuild(
        self,
        tree: Tree,
        trace: Trace,
        origin: Indices,
        is_cut: Mask,
        counts: ClassCounts,
        label: NDArray[np.int32],
    ) -> Tree:
        """The pruned tree. Its nodes, level by level, have the tests of the nodes in `origin`."""
        # The trace refers to the unpruned tree. A bare copy keeps no earlier trees in memory.
        tests = replace(tree.tests, soft=None)
        source = Tree(tree.schema, tree.shape, tests, tree.counts, tree.label, typed=tree.typed)
        typed = tree.typed.take(origin)
        if typed.holdout is not None and RAISE in trace.decisions:
            typed = replace(typed, holdout=None)  # Raising sends the rows to other nodes.
        # A method of the user's own may hold a function, which would keep the tree from pickling.
        is_built_in = self.name and type(self).__module__.startswith("c45.")
        history = replace(
            tree.history,
            pruned_by=(*tree.pruned_by, repr(self)),
            trace=replace(
                trace, source=source, method=(trace.method or self) if is_built_in else None
            ),
            candidates=trace.candidates,
        )
        return replace(
            tree,
            shape=Shape(tree.shape.n_children[origin] * ~is_cut),
            tests=tree.tests.take(origin, is_cut),
            counts=counts,
            label=label,
            history=history,
            typed=typed,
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

    def formulas(self, judgement: Judgement) -> list[Formula]:
        """For the working: the figures of one decision, with the numbers put into each formula."""
        return []

    def rounds(self, tree: Tree, limit: int) -> Iterator[Step]:
        """For the working of a method that goes in rounds, and not node by node."""
        yield from ()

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

    def holdout(self, evidence: Evidence) -> Cases | HoldoutCounts:
        return required(
            evidence.holdout,
            f"{type(self).__name__} needs rows that the tree was not grown on. "
            "Pass holdout=(X, y), or type in each leaf's counts of them, such as holdout [3, 1].",
        )

    def of_errors(self, trace: Trace, evidence: Evidence) -> Trace:
        """Note that a trace compares hold-out errors, so that its working can give accuracies."""
        has_costs = trace.source.cost_matrix is not None
        return trace if has_costs else replace(trace, held_out=self.holdout(evidence).total_weight)


def required(cases: _Rows | None, complaint: str) -> _Rows:
    if cases is None:
        raise InputError(complaint)
    return cases
