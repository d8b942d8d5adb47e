"""What every estimator does, whatever its options."""

import inspect
from collections.abc import Collection, Sequence
from copy import copy
from dataclasses import replace
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import DataConversionWarning, NotFittedError
from sklearn.utils import Tags

from c45.errors import InputError, warn
from c45.learners import LEARNERS, Learner
from c45.options.declaration import FLAG
from c45.pruning import make_pruner
from c45.schema import Cases, encode_cases
from c45.schema.labels import as_fitted
from c45.schema.tables import check_same_order
from c45.tree import Explanation, Predictor, Tree

Fitted = TypeVar("Fitted", bound=Predictor)


class Classifier(ClassifierMixin, BaseEstimator, Generic[Fitted]):  # type: ignore[misc]
    """scikit-learn's face of a learner. A subclass names the learner, and adds `__init__`."""

    _learner_class: ClassVar[type[Learner]]
    n_jobs: int | None

    def __init_subclass__(cls, learner: str | None = None, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if learner is not None:  # As in `class C45Classifier(..., learner="c45")`.
            cls._learner_class = LEARNERS[learner]
            cls._learner_class.document(cls, order=inspect.signature(cls).parameters)

    def _keep_options(self, arguments: dict[str, Any]) -> None:
        """Store the arguments of `__init__` untouched, as scikit-learn requires."""
        for name in arguments.keys() - {"self"}:
            setattr(self, name, arguments[name])

    def _learner(self) -> Any:
        """The learner with this estimator's options, which it checks."""
        names = vars(self).keys() & self._learner_class.declarations()
        return self._learner_class(**{name: getattr(self, name) for name in names})

    def _learner_and_cases(self, X: Any, y: Any, sample_weight: Any) -> tuple[Any, Cases]:
        if getattr(y, "shape", ())[1:] == (1,):
            message = "A column-vector y was passed when a 1d array was expected."
            warn(message, DataConversionWarning)
        learner = self._learner()
        return learner, learner.encode(X, y, sample_weight)

    def _keep_fitted(self, models: tuple[Predictor, ...]) -> Self:
        """Store the learner's models under the names of its stages, such as `tree_`."""
        for stage, model in zip(self._learner_class.stages, models, strict=True):
            setattr(self, stage, model)
        return self

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from a table and its classes, as `C45Classifier.fit` does."""
        learner, cases = self._learner_and_cases(X, y, sample_weight)
        return self._keep_fitted(learner.fit(cases))

    def predict(self, X: Any) -> NDArray[Any]:
        """Give each row its most probable class or, with costs, the one of least expected cost."""
        return self._predictor.predict(X, n_jobs=self.n_jobs)

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Give each row its class probabilities, in the order of `classes_`."""
        return self._predictor.predict_proba(X, n_jobs=self.n_jobs)

    def predict_log_proba(self, X: Any) -> NDArray[np.float64]:
        """Give the natural logarithm of `predict_proba`. A probability of 0 becomes `-inf`."""
        with np.errstate(divide="ignore"):
            return np.log(self.predict_proba(X))

    def shap_values(self, X: Any) -> NDArray[np.float64]:
        """Give exact Shapley values by row, column and class. See `Tree.shap_values`."""
        return self._predictor.shap_values(X, n_jobs=self.n_jobs)

    def shap_base_values(self) -> NDArray[np.float64]:
        """Give the prediction that `shap_values` start from, by class."""
        return self._predictor.shap_base_values()

    def shap_explanation(self, X: Any) -> Any:
        """Give `shap_values` in the form that `shap` plots. See `Tree.shap_explanation`."""
        return self._predictor.shap_explanation(X, n_jobs=self.n_jobs)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of the rows, by weight, that `predict` gets right."""
        check_same_order(X, y=y, sample_weight=sample_weight)
        return float(super().score(X, as_fitted(y, self.classes_), sample_weight))

    @property
    def classes_(self) -> NDArray[Any]:
        """The classes, sorted."""
        return self._predictor.schema.classes

    @property
    def n_features_in_(self) -> int:
        """The number of columns that `fit` was given."""
        return len(self._predictor.schema.attributes)

    @property
    def feature_names_in_(self) -> NDArray[np.object_]:
        """The names of those columns, if they had any."""
        if not self._predictor.schema.named:
            raise AttributeError("The table given to fit had no column names.")
        return np.array(self._predictor.schema.names, dtype=object)

    @property
    def feature_importances_(self) -> NDArray[np.float64]:
        """Each column's share in the model's decisions."""
        return self._predictor.feature_importances

    def set_params(self, **params: Any) -> Self:
        """Set options. `pruning__confidence` and its like work even if `pruning` is a name."""
        nested = [name for name in params if name.startswith("pruning__")]
        changes = {name.removeprefix("pruning__"): params[name] for name in nested}
        if changes and hasattr(self, "pruning"):
            pruner = make_pruner(params.get("pruning", self.pruning))
            if pruner is None:
                raise InputError(f"{nested[0]} needs a pruning method, but pruning is None.")
            params = {name: value for name, value in params.items() if name not in nested}
            params["pruning"] = pruner.with_params(**changes)
        super().set_params(**params)
        return self

    def __getattr__(self, name: str) -> Any:
        """Explain why a loaded model lacks its unpruned tree. Only absent names come here."""
        if name in self._learner_class.stages and self._learner_class.stages[-1] in vars(self):
            raise AttributeError(
                f"This model has no {name}. It goes when a model is edited, or is saved without "
                "full=True."
            )
        return super().__getattribute__(name)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.string = True
        return tags

    @property
    def _predictor(self) -> Fitted:
        if (name := self._learner_class.stages[-1]) not in vars(self):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")
        predictor: Fitted = getattr(self, name)
        return predictor


class OneTreeClassifier(Classifier[Tree]):
    """An estimator that ends with one tree."""

    tree_: Tree
    unpruned_tree_: Tree

    def get_n_leaves(self) -> int:
        """Count the leaves of `tree_`, empty ones included."""
        return self._predictor.n_leaves

    def get_depth(self) -> int:
        """Count the tests on the longest path of `tree_`."""
        return self._predictor.depth

    def apply(self, X: Any) -> NDArray[Any]:
        """Find the node of `tree_` at which each row ends. See `Tree.apply`."""
        return self._predictor.apply(X, n_jobs=self.n_jobs)

    def decision_path(self, X: Any) -> Any:
        """Find the share of each row at each node of `tree_`, as a sparse matrix."""
        return self._predictor.decision_path(X)

    def with_test(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        node: int = 0,
        column: str | int,
        threshold: Any = None,
        subsets: Sequence[Collection[Any]] | None = None,
        unknown_branch: int | None = None,
        grow: bool = False,
    ) -> Self:
        """Make a copy of this fitted model, with a test of your choice at one node.

        Parameters
        ----------
        X, y, sample_weight
            The rows to count, usually those of `fit`.
        node : int, default=0
            A test or a leaf of `tree_`, as `Tree.find` or `segments` numbers it. 0 is the root.
        column : str or int
            The column to test. With no `threshold` or `subsets`, it gets its best test there.
        threshold : number, date or ordered category, optional
            The highest value that takes the first branch.
        subsets : list of lists, optional
            The categories of each branch. Those that are left out share a last branch.
        unknown_branch : int, optional
            The position of the branch that unknown values take. By default they are divided or,
            with `unknowns="branch"`, go where they fit best.
        grow : bool, default=False
            Fit each branch's rows with this model's options, within its limits on depth and leaves.
            Otherwise the branches are leaves, unless the old test had the same column and as many
            branches: then its subtrees stay.
        """
        from c45.estimators import editing

        FLAG.check("grow", grow)
        tree, learner = self._predictor, self._learner()
        factors, kind = tree.history.class_weight, learner.weight_kind
        cases = encode_cases(tree.schema, X, y, sample_weight, factors, kind)
        cases = replace(cases, cost_matrix=tree.cost_matrix)
        wish = editing.Wish(column, threshold, subsets, unknown_branch)
        edited = copy(self)
        edited.tree_ = editing.with_test(tree, node, wish, cases, learner if grow else None)
        edited.__dict__.pop("unpruned_tree_", None)
        return edited

    def explain(self, row: Any) -> Explanation:
        """Tell the tests that one row meets, and the leaves that it reaches. See `Tree.explain`."""
        return self._predictor.explain(row)
