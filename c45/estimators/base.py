"""What every tree estimator does, whatever its options."""

import warnings
from dataclasses import fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import DataConversionWarning, NotFittedError
from sklearn.utils import Tags

from c45.errors import InputError
from c45.growth import GrowthOptions
from c45.learning import learn
from c45.pruning import Pruner, make_pruner
from c45.schema import Cases, CategoricalFeatures, ClassWeight, encode_training
from c45.tree import Explanation, Tree, encode_given


class TreeClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The base of the estimators. A subclass adds only `__init__`, with its options and defaults.

    All fitted state is in `tree_` and `unpruned_tree_`; the other attributes read `tree_`.
    """

    pruning: str | Pruner | None
    categorical_features: CategoricalFeatures
    class_weight: ClassWeight
    n_jobs: int | None
    random_state: Any

    tree_: Tree
    unpruned_tree_: Tree

    def _keep_options(self, arguments: dict[str, Any]) -> None:
        """Store the arguments of `__init__` untouched, as scikit-learn requires."""
        for name in arguments.keys() - {"self"}:
            setattr(self, name, arguments[name])

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, *, holdout: tuple[Any, ...] | None = None
    ) -> Self:
        """Grow and prune a tree. If this fails, the estimator stays as it was.

        `X` is a pandas, polars or Arrow table, an array or a list of rows; `y` has a class for
        each row. A row of weight 3 counts as three rows. `holdout` is a pruning set of your own,
        `(X, y)` or `(X, y, weights)`, for a method that would otherwise hold out rows of `X`.
        """
        growth, pruner = self.growth_options(), make_pruner(self.pruning)
        cases = self._encode(X, y, sample_weight)
        held = None
        if holdout is not None:
            held = encode_given("holdout", holdout, cases.schema, cases.class_weight)
        self.unpruned_tree_, self.tree_ = learn(
            cases, growth, pruner, holdout=held, n_jobs=self.n_jobs, random_state=self.random_state
        )
        return self

    def growth_options(self) -> GrowthOptions:
        names = vars(self).keys() & {field.name for field in fields(GrowthOptions)}
        return GrowthOptions(**{name: getattr(self, name) for name in names})

    def _encode(self, X: Any, y: Any, sample_weight: Any) -> Cases:
        if getattr(y, "shape", ())[1:] == (1,):
            message = "A column-vector y was passed when a 1d array was expected."
            warnings.warn(message, DataConversionWarning, stacklevel=3)
        return encode_training(
            X,
            y,
            sample_weight,
            categorical_features=self.categorical_features,
            class_weight=self.class_weight,
        )

    def predict(self, X: Any) -> NDArray[Any]:
        """The most probable class of each row."""
        return self._tree.predict(X, n_jobs=self.n_jobs)

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Each row's class probabilities, in the order of `classes_`."""
        return self._tree.predict_proba(X, n_jobs=self.n_jobs)

    def apply(self, X: Any) -> NDArray[Any]:
        """The node of `tree_` at which each row ends. See `Tree.apply`."""
        return self._tree.apply(X, n_jobs=self.n_jobs)

    def decision_path(self, X: Any) -> Any:
        """A sparse matrix: the share of each row that passes through each node of `tree_`."""
        return self._tree.decision_path(X)

    def explain(self, row: Any) -> Explanation:
        """The tests that one row meets and the leaves that it reaches. See `Tree.explain`."""
        return self._tree.explain(row)

    @property
    def classes_(self) -> NDArray[Any]:
        return self._tree.schema.classes

    @property
    def n_features_in_(self) -> int:
        return len(self._tree.schema.attributes)

    @property
    def feature_names_in_(self) -> NDArray[np.object_]:
        if not self._tree.schema.named:
            raise AttributeError("The table given to fit had no column names.")
        return np.array(self._tree.schema.names, dtype=object)

    @property
    def feature_importances_(self) -> NDArray[np.float64]:
        return self._tree.feature_importances

    def set_params(self, **params: Any) -> Self:
        """Set options. `pruning__confidence` and its like work even if `pruning` is a name."""
        nested = [name for name in params if name.startswith("pruning__")]
        changes = {name.removeprefix("pruning__"): params.pop(name) for name in nested}
        if changes:
            pruner = make_pruner(params.get("pruning", self.pruning))
            if pruner is None:
                raise InputError(f"{nested[0]} needs a pruning method, but pruning is None.")
            params["pruning"] = pruner.with_params(**changes)
        super().set_params(**params)
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.string = True
        return tags

    @property
    def _tree(self) -> Tree:
        if not hasattr(self, "tree_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")
        return self.tree_
