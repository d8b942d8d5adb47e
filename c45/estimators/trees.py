"""The bases of the estimators that end with one tree."""

from typing import Any, Self

from numpy.typing import NDArray

from c45.estimators.base import Classifier, options_of
from c45.learning import learn
from c45.options import GrowthOptions
from c45.pruning import Pruner, make_pruner
from c45.tree import Explanation, Tree, encode_given


class OneTreeClassifier(Classifier[Tree]):
    """All fitted state is in `tree_` and `unpruned_tree_`; the other attributes read `tree_`."""

    _predictor_name = "tree_"
    tree_: Tree
    unpruned_tree_: Tree

    def apply(self, X: Any) -> NDArray[Any]:
        """Find the node of `tree_` at which each row ends. See `Tree.apply`.

        Parameters
        ----------
        X : table
            With the columns that `fit` was given.

        Returns
        -------
        ndarray of shape (rows,)
        """
        return self._predictor.apply(X, n_jobs=self.n_jobs)

    def decision_path(self, X: Any) -> Any:
        """Find the share of each row that passes through each node of `tree_`.

        Parameters
        ----------
        X : table
            With the columns that `fit` was given.

        Returns
        -------
        sparse matrix of shape (rows, nodes)
        """
        return self._predictor.decision_path(X)

    def explain(self, row: Any) -> Explanation:
        """Tell the tests that one row meets, and the leaves that it reaches.

        Parameters
        ----------
        row : dict, Series, list or table of one row

        Returns
        -------
        Explanation
        """
        return self._predictor.explain(row)


class TreeClassifier(OneTreeClassifier):
    """A tree grown and pruned as its options say. A subclass adds only `__init__`."""

    pruning: str | Pruner | None

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, *, holdout: tuple[Any, ...] | None = None
    ) -> Self:
        """Grow and prune a tree. If this fails, the estimator stays as it was.

        Parameters
        ----------
        X : table
            A pandas, polars or Arrow table, an array or a list of rows.
        y : array-like of shape (rows,)
            The class of each row.
        sample_weight : array-like of shape (rows,) or None, default=None
            How many copies each row stands for, or how much it matters: see `weight_kind`.
        holdout : tuple or None, default=None
            A hold-out set of your own, `(X, y)` or `(X, y, weights)`, for a method that would
            otherwise hold out rows of `X`.

        Returns
        -------
        self
        """
        growth, pruner = options_of(self, GrowthOptions), make_pruner(self.pruning)
        cases = self._encode(X, y, sample_weight)
        held = None
        if holdout is not None:
            held = encode_given(
                "holdout", holdout, cases.schema, cases.class_weight, self.weight_kind
            )
        self.unpruned_tree_, self.tree_ = learn(
            cases, growth, pruner, holdout=held, n_jobs=self.n_jobs, random_state=self.random_state
        )
        return self
