"""The tree that every other part of c45 reads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from c45 import _core
from c45.errors import InputError
from c45.options import GrowthOptions
from c45.parallel import count_threads, for_each_range
from c45.schema import Cases, Columns, Schema, encode_cases
from c45.tree import dicts
from c45.tree.deciding import Deciding
from c45.tree.explanation import Explanation, decision_path, explain
from c45.tree.predictor import Predictor
from c45.tree.reasons import why_leaf
from c45.tree.shape import Floats, Indices, Mask
from c45.tree.trace import Trace
from c45.tree.typed_in import read_nested

if TYPE_CHECKING:
    import pandas as pd
    from scipy.sparse import csr_matrix

_ROWS_PER_TASK = 1 << 15


class Evidence(NamedTuple):
    """What a pruning pass may use besides the tree."""

    train: Cases | None = None
    holdout: Cases | None = None
    random_state: Any = 0
    n_jobs: int | None = None


@runtime_checkable
class PruningPass(Protocol):
    def prune(self, tree: "Tree", evidence: Evidence) -> "Tree": ...


@dataclass(frozen=True, eq=False, repr=False)
class Tree(Deciding, Predictor):
    """A decision tree with a class histogram at every node. It never changes, and holds no rows.

    Nodes are numbered level by level, so the root is 0 and parents come before their children.
    A row whose value at a test is unknown or unseen takes every branch, in proportion to the
    training cases that took it.
    """

    growth: GrowthOptions | None = None  # None if the tree was typed in
    class_weight: Floats | None = None
    soft: Floats | None = None  # by node, where its threshold starts and stops dividing rows
    pruned_by: tuple[str, ...] = ()  # the passes so far
    record: Trace | None = None  # of the last one

    @classmethod
    def from_dict(cls, root: Mapping[str, Any], *, classes: Sequence[Any] | None = None) -> "Tree":
        """A tree from nested dicts like those of `to_dict`.

        Only `distribution` (a count per class) and `children` are needed. `classes` names the
        positions of a distribution; by default the nodes' labels do, or else their numbers.
        """
        tree = cls(**read_nested(root, classes)).with_costs(root.get("cost_matrix"))
        return tree.smoothed(root.get("smoothing"), root.get("smoothing_weight"))

    def apply(self, X: Any, *, n_jobs: int | None = None) -> Indices:
        """The leaf that each row reaches or, if it reaches several, the one with most of it."""
        columns = self.encode(X)
        out = np.empty(len(columns[0]), np.int32)
        self._route(columns, n_jobs, leaves=out)
        return out.astype(np.intp)

    def decision_path(self, X: Any) -> "csr_matrix":
        """A sparse matrix of rows by nodes: the share of each row that passes through each node."""
        return decision_path(self, self.encode(X))

    def explain(self, row: Any) -> Explanation:
        """The tests that one row meets, its share in each leaf, and the probabilities that follow.

        `row` is a dict, a Series, a list of values or a table of one row.
        """
        return explain(self, row)

    def classify(self, columns: Columns, n_jobs: int | None = None) -> NDArray[np.int32]:
        out = np.empty(len(columns[0]), np.int32)
        self._route(columns, n_jobs, predictions=out)
        return out

    def estimate(self, columns: Columns, n_jobs: int | None = None) -> Floats:
        out = np.empty((len(columns[0]), len(self.schema.classes)))
        self._route(columns, n_jobs, probabilities=out)
        return out

    def count(self, cases: Cases) -> Floats:
        """The weight of other cases by node and class. A last column holds unseen classes."""
        at_leaves = self.router.count(_core.ColumnView(cases.columns), cases.labels, cases.weights)
        return self.sum_over_leaves(at_leaves)

    def weights_at(self, node: int, cases: Cases) -> Floats:
        """The weight with which each case reaches a node."""
        view, rows = _core.ColumnView(cases.columns), np.arange(len(cases), dtype=np.int32)
        weights = cases.row_weights
        for parent, child in pairwise(self.path(self.check_node(node))):
            branches, _ = self.router.answers(view, np.full_like(rows, parent), rows)
            known = branches == child - self.first_child[parent]
            weights = weights * np.where(branches < 0, self.share[child], known)
        return weights

    @cached_property
    def router(self) -> _core.Router:
        return _core.Router(self)

    def _route(self, columns: Columns, n_jobs: int | None, **outputs: Any) -> None:
        view, route = _core.ColumnView(columns), self.router.route
        for_each_range(
            lambda start, stop: route(view, start, stop, **outputs),
            len(columns[0]),
            _ROWS_PER_TASK,
            count_threads(n_jobs),
        )

    def prune(
        self,
        pruner: PruningPass,
        *,
        train: tuple[Any, ...] | None = None,
        holdout: tuple[Any, ...] | None = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> "Tree":
        """A new tree, pruned by a method from `c45.pruning`.

        `train` (the rows this tree was grown on) and `holdout` (rows it was not grown on) are
        `(X, y)` or `(X, y, weights)`. A method that needs either says so.
        """
        if not isinstance(pruner, PruningPass) or isinstance(pruner, type):
            raise InputError(f"{pruner!r} is not a pruner. Pass one such as c45.pruning.EBP().")
        evidence = Evidence(
            None if train is None else self.encode_training(train),
            None
            if holdout is None
            else encode_given("holdout", holdout, self.schema, self.class_weight),
            random_state,
            n_jobs,
        )
        return pruner.prune(self, evidence)

    def encode_training(self, train: tuple[Any, ...]) -> Cases:
        """Encode the rows that this tree was grown on, and refuse any others."""
        cases = encode_given("train", train, self.schema, self.class_weight)
        found = np.bincount(cases.labels + 1, cases.weights, len(self.schema.classes) + 1)
        if found[0] or not np.allclose(found[1:], self.distribution[0], rtol=1e-9):
            raise InputError(
                f"The rows in train= have the class totals {found[1:].tolist()}, but the tree was "
                f"grown on {self.distribution[0].tolist()}. Pass the rows and weights that grew it."
            )
        return cases

    @cached_property
    def trace(self) -> "pd.DataFrame":
        """A row for each node that the last pruning pass judged: the figures and the decision.

        `node` is the node's number in the tree before that pass.
        """
        nothing = np.empty(0, int)
        return (self.record or Trace(self, nothing, {}, nothing)).to_frame()

    @property
    def candidates(self) -> "pd.DataFrame":
        """The prunings that the last pass chose from, with their estimated error rates."""
        import pandas as pd

        return pd.DataFrame(self.record.candidates if self.record else None)

    def why_leaf(self, node: int = 0) -> str:
        """The rule that stopped growth at a leaf, or the pass that cut it."""
        return why_leaf(self, self.check_node(node), self.growth, self.pruned_by)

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
        cut = np.flatnonzero(to_leaf & ~self.is_leaf[origin])

        def taken(values: NDArray[Any], in_new_leaf: float) -> NDArray[Any]:
            result = values[origin]
            result[cut] = in_new_leaf
            return result

        return replace(
            self,
            distribution=distribution,
            label=label,
            stop=taken(self.stop, _core.Stop.PRUNED),
            n_children=taken(self.n_children, 0),
            attribute=taken(self.attribute, -1),
            threshold=taken(self.threshold, np.nan),
            subset_start=taken(self.subset_start, -1),
            gain=taken(self.gain, 0),
            split_info=taken(self.split_info, 0),
            n_cuts=taken(self.n_cuts, 0),
            soft=None if self.soft is None else taken(self.soft, np.nan),
            pruned_by=(*self.pruned_by, method),
            record=record,
        )

    @property
    def feature_importances(self) -> Floats:
        """Each attribute's share of the fall in impurity from the root to the leaves."""
        gini = self.growth is not None and self.growth.criterion == "gini"
        fall = self.impurity_decrease(gini=gini)[self.tests]
        totals = np.bincount(self.attribute[self.tests], fall, len(self.schema.attributes))
        return totals / (totals.sum() or 1.0)

    def to_dict(self) -> dict[str, Any]:
        """The tree as nested dicts.

        A node has `label`, `cases`, `errors` and `distribution`. A test adds `attribute`,
        `children` and one of `threshold`, `values` and `subsets`; a soft threshold adds `soft`.
        With smoothing or costs, the root adds those, `classes` and `class_order`.
        """
        return dicts.to_dict(self, self.soft)

    def __str__(self) -> str:
        from c45.export import to_text

        return to_text(self)

    def _repr_svg_(self) -> str:
        from c45.export import to_svg

        return to_svg(self)

    def __repr__(self) -> str:
        return f"<Tree: {self.n_nodes} nodes, {self.n_leaves} leaves, depth {self.depth}>"


def encode_given(
    name: str, rows: tuple[Any, ...], schema: Schema, class_weight: Floats | None
) -> Cases:
    """Encode the argument `name`, which is `(X, y)` or `(X, y, weights)`."""
    if not isinstance(rows, tuple | list) or len(rows) not in (2, 3):
        raise InputError(f"{name} must be (X, y) or (X, y, weights).")
    X, y, weights = (*rows, None)[:3]
    return encode_cases(schema, X, y, weights, class_weight)
