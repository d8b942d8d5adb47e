"""The tree that every other part of c45 reads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol, runtime_checkable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from c45 import _core
from c45.errors import InputError, warn
from c45.options import GrowthOptions
from c45.schema import Cases
from c45.tree import dicts
from c45.tree.evidence import Evidence, encode_given
from c45.tree.explanation import Explanation, explain
from c45.tree.reasons import why_leaf
from c45.tree.rebuilding import take_tests
from c45.tree.routing import Routing
from c45.tree.shape import Floats, Indices, Mask
from c45.tree.trace import Trace
from c45.tree.typed_in import read_nested


@runtime_checkable
class PruningPass(Protocol):
    """What `Tree.prune` needs of a method. `c45.pruning.Pruner` provides it."""

    def prune(self, tree: "Tree", evidence: Evidence) -> "Tree": ...


@dataclass(frozen=True, eq=False, repr=False)
class Tree(Routing):
    """A decision tree with a class histogram at every node. It never changes, and holds no rows.

    It is an estimator's `tree_`, or comes from `from_dict`. It prints as indented text, and shows
    as a picture in a notebook. Nodes are numbered level by level from the root, 0. A row whose
    value at a test is unknown or unseen takes every branch, in proportion to the training cases.

    Attributes
    ----------
    schema : Schema
        The columns, their categories and the `classes`.
    distribution : ndarray of shape (n_nodes, n_classes)
        The training cases by node and class.
    gain, split_info : ndarray of shape (n_nodes,)
        What each test scored during growth.
    growth : GrowthOptions or None
        The options that it was grown with. A typed-in tree has none.
    pruned_by : tuple of str
        The pruning passes that it has been through.
    """

    growth: GrowthOptions | None = None
    class_weight: Floats | None = None
    pruned_by: tuple[str, ...] = ()
    record: Trace | None = None  # of the last pass
    choices: dict[str, NDArray[Any]] | None = None  # the columns of `candidates`

    @classmethod
    def from_dict(cls, root: Mapping[str, Any], *, classes: Sequence[Any] | None = None) -> "Tree":
        """A tree from nested dicts, typed in or given by `to_dict`.

        Parameters
        ----------
        root : dict
            A leaf needs only `distribution`, a count for each class, and a test only `children`.
        classes : sequence, optional
            The class of each position in a distribution. By default the nodes' labels name them,
            or else they are numbered.

        Examples
        --------
        >>> leaves = [{"distribution": [6, 1]}, {"distribution": [0, 9]}]
        >>> test = {"attribute": "age", "threshold": 30, "children": leaves}
        >>> print(Tree.from_dict(test, classes=["no", "yes"]))
        age <= 30: no (7.0/1.0)
        age > 30: yes (9.0)
        """
        tree = cls(**read_nested(root, classes)).with_costs(root.get("cost_matrix"))
        return tree.smoothed(root.get("smoothing"), root.get("smoothing_weight"))

    def to_dict(self) -> dict[str, Any]:
        """The tree as nested dicts.

        Returns
        -------
        dict
            A node has `label`, `cases`, `errors` and `distribution`. A test adds `attribute`,
            `children` and one of `threshold`, `values` and `subsets`; a soft threshold adds `soft`.
            The root adds any smoothing and costs and, where the labels do not show them, `classes`
            and `class_order`.
        """
        return dicts.to_dict(self)

    def explain(self, row: Any) -> Explanation:
        """The tests that one row meets, its share in each leaf, and the probabilities that follow.

        Parameters
        ----------
        row : dict, Series, list of values or table of one row
            For many rows, use `decision_path`.
        """
        return explain(self, row)

    def why_leaf(self, node: int = 0) -> str:
        """The rule that stopped growth at a leaf, or the pass that cut it.

        Parameters
        ----------
        node : int, default=0
            The leaf's number, as `find` or `apply` gives it.
        """
        return why_leaf(self, self.check_node(node), self.growth, self.pruned_by)

    def prune(
        self,
        pruner: PruningPass,
        *,
        train: tuple[Any, ...] | None = None,
        holdout: tuple[Any, ...] | None = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> "Tree":
        """A new tree, pruned by one method. Its `trace` has the figures that were compared.

        Parameters
        ----------
        pruner : Pruner
            A method from `c45.pruning`, such as `PEP()`.
        train, holdout : (X, y) or (X, y, weights), optional
            The rows that grew this tree, and rows that did not. A method that needs either says so.
        random_state : int, default=0
            The seed for a method that draws folds or samples.
        n_jobs : int, optional
            The threads for a method that grows further trees.
        """
        if not isinstance(pruner, PruningPass) or isinstance(pruner, type):
            raise InputError(
                f"{pruner!r} is not a pruner. Pass one such as c45.pruning.PEP(), with brackets."
            )
        grown_on = None if train is None else self.encode_training(train)
        held = None
        if holdout is not None:
            held = encode_given("holdout", holdout, self.schema, self.class_weight)
        return pruner.prune(self, Evidence(grown_on, held, random_state, n_jobs))

    def encode_training(self, train: tuple[Any, ...]) -> Cases:
        """Encode the rows that this tree was grown on, and refuse any others."""
        for weight_kind in ("counts", "importance"):  # The tree's totals show which they were.
            cases = encode_given("train", train, self.schema, self.class_weight, weight_kind)
            found = np.bincount(cases.labels + 1, cases.weights, len(self.schema.classes) + 1)
            if not found[0] and np.allclose(found[1:], self.distribution[0], rtol=1e-9):
                return cases
        raise InputError(
            f"The rows in train= have the class totals {found[1:].tolist()}, but the tree was "
            f"grown on {self.distribution[0].tolist()}. Pass the rows and weights that grew it."
        )

    @cached_property
    def trace(self) -> pd.DataFrame:
        """A row for each node that the last pruning pass judged: the figures and the decision.

        `node` is the node's number in the tree before that pass.
        """
        if self.pruned_by and self.record is None:
            warn("This tree's trace was not kept. To keep it in a file, save with full=True.")
        nothing = np.empty(0, int)
        return (self.record or Trace(self, nothing, {}, nothing)).to_frame()

    @property
    def candidates(self) -> pd.DataFrame:
        """The prunings that the last pass chose from, with their estimated error rates."""
        return pd.DataFrame(self.choices)

    def cut(self, record: Trace, method: str) -> "Tree":
        """A new tree in which the nodes that a pass decided to prune are leaves."""
        marked = np.zeros(self.n_nodes, dtype=bool)
        marked[record.nodes] = record.decisions
        kept = np.flatnonzero(~self.below(marked))
        distribution = self.distribution.take(kept, axis=0)
        return self.rebuild(kept, marked[kept], distribution, self.label[kept], record, method)

    def rebuild(
        self,
        origin: Indices,
        to_leaf: Mask,
        distribution: Floats,
        label: NDArray[np.int32],
        record: Trace,
        method: str,
    ) -> "Tree":
        """A new tree whose nodes, level by level, have the tests of the nodes in `origin`."""
        return replace(
            self,
            **take_tests(self, origin, to_leaf),
            distribution=distribution,
            label=label,
            pruned_by=(*self.pruned_by, method),
            record=record,
            choices=record.candidates,
        )

    @property
    def feature_importances(self) -> Floats:
        """Each column's share of the fall in impurity from the root to the leaves."""
        gini = self.growth is not None and self.growth.criterion == "gini"
        fall = self.impurity_decrease(gini=gini)[self.tests]
        totals = np.bincount(self.attribute[self.tests], fall, len(self.schema.attributes))
        return totals / (totals.sum() or 1.0)

    @cached_property
    def router(self) -> _core.Router:
        return _core.Router(self)

    def __str__(self) -> str:
        from c45.export import to_text

        return to_text(self)

    def _repr_svg_(self) -> str:
        from c45.export import to_svg

        return to_svg(self)

    def __repr__(self) -> str:
        return f"<Tree: {self.n_nodes} nodes, {self.n_leaves} leaves, depth {self.depth}>"
