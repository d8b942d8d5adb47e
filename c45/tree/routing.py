"""Sending rows down a tree."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from c45 import _core
from c45.parallel import count_threads, for_each_range
from c45.schema import Cases, Columns
from c45.tree.deciding import Deciding
from c45.tree.predictor import Predictor
from c45.tree.shape import Floats, Indices

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

_ROWS_PER_TASK = 1 << 15
# Ctrl-C takes effect between tasks, and a row of unknown values visits every node and class.
_VISITS_PER_TASK = 1 << 26


@dataclass(frozen=True, eq=False, repr=False)
class Routing(Deciding, Predictor):
    """Nodes that rows can be sent through, whole or in shares."""

    soft: Floats | None = None  # by node, where its threshold starts and stops dividing rows

    def apply(self, X: Any, *, n_jobs: int | None = None) -> Indices:
        """The leaf at which each row ends.

        Parameters
        ----------
        X, n_jobs
            As in `predict`.

        Returns
        -------
        ndarray of int
            A node for each row. A row that reaches several leaves gets the one with most of it.
        """
        columns = self.encode(X)
        out = np.empty(len(columns[0]), np.int32)
        self._route(columns, n_jobs, leaves=out)
        return out.astype(np.intp)

    def decision_path(self, X: Any) -> "csr_matrix":
        """The share of each row that passes through each node.

        Parameters
        ----------
        X : table
            As in `predict`.

        Returns
        -------
        scipy.sparse.csr_matrix
            Rows by nodes. A row that does not divide has a 1 at each node on its path.
        """
        return self.path_shares(self.encode(X))

    def path_shares(self, columns: Columns) -> "csr_matrix":
        """Like `decision_path`, from encoded columns."""
        from scipy.sparse import csr_matrix

        arrays = self.router.paths(_core.ColumnView(columns), self.parent)
        matrix = csr_matrix(arrays, (len(columns[0]), self.n_nodes))
        if self.soft is not None:  # A row's own branch comes after the other.
            matrix.sort_indices()
        return matrix

    @cached_property
    def tested_columns(self) -> frozenset[str]:
        return frozenset(self.schema.names[i] for i in np.unique(self.attribute[self.tests]))

    def soft_range(self, node: int) -> tuple[float, float] | None:
        """The values between which a node's threshold divides a row, if it is soft."""
        low, high = (0, 0) if self.soft is None else self.soft[node].tolist()
        return (low, high) if low < high else None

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

    @property
    @abstractmethod
    def router(self) -> _core.Router:
        """The kernel's copy of the tests."""

    def _route(self, columns: Columns, n_jobs: int | None, **outputs: Any) -> None:
        view, route = _core.ColumnView(columns), self.router.route
        for_each_range(
            lambda start, stop: route(view, start, stop, **outputs),
            len(columns[0]),
            min(_ROWS_PER_TASK, _VISITS_PER_TASK // self.distribution.size + 64),
            count_threads(n_jobs),
        )
