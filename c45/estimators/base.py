"""What every estimator does, whatever its options."""

from dataclasses import fields
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import DataConversionWarning, NotFittedError
from sklearn.utils import Tags

from c45.errors import InputError, warn
from c45.pruning import make_pruner
from c45.schema import Cases, CategoricalFeatures, ClassWeight, CostMatrix, encode_training
from c45.schema.tables import check_same_order
from c45.tree import Predictor

Fitted = TypeVar("Fitted", bound=Predictor)
Options = TypeVar("Options")


def options_of(estimator: "Classifier[Any]", kind: type[Options]) -> Options:
    """A dataclass of options, filled with those that the estimator has under the same names."""
    given = vars(estimator)
    names = given.keys() & {field.name for field in fields(kind)}  # type: ignore[arg-type]
    return kind(**{name: given[name] for name in names})


class Classifier(ClassifierMixin, BaseEstimator, Generic[Fitted]):  # type: ignore[misc]
    """The base of the estimators. A subclass adds `__init__`, with its options, and `fit`."""

    _predictor_name: ClassVar[str]  # The fitted attribute that predicts.
    categorical_features: CategoricalFeatures
    class_weight: ClassWeight
    cost_matrix: CostMatrix = None  # Not every estimator has this option.
    weight_kind: str
    n_jobs: int | None
    random_state: Any

    def _keep_options(self, arguments: dict[str, Any]) -> None:
        """Store the arguments of `__init__` untouched, as scikit-learn requires."""
        for name in arguments.keys() - {"self"}:
            setattr(self, name, arguments[name])

    def _encode(self, X: Any, y: Any, sample_weight: Any) -> Cases:
        if getattr(y, "shape", ())[1:] == (1,):
            message = "A column-vector y was passed when a 1d array was expected."
            warn(message, DataConversionWarning)
        return encode_training(
            X,
            y,
            sample_weight,
            categorical_features=self.categorical_features,
            class_weight=self.class_weight,
            cost_matrix=self.cost_matrix,
            weight_kind=self.weight_kind,
        )

    def predict(self, X: Any) -> NDArray[Any]:
        """Give each row its most probable class or, with costs, the one of least expected cost.

        Parameters
        ----------
        X : table
            With the columns that `fit` was given.

        Returns
        -------
        ndarray of shape (rows,)
        """
        return self._predictor.predict(X, n_jobs=self.n_jobs)

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Give each row its class probabilities.

        Parameters
        ----------
        X : table
            With the columns that `fit` was given.

        Returns
        -------
        ndarray of shape (rows, classes)
            In the order of `classes_`.
        """
        return self._predictor.predict_proba(X, n_jobs=self.n_jobs)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of the rows, by weight, that `predict` gets right."""
        check_same_order(X, y=y, sample_weight=sample_weight)
        return float(super().score(X, y, sample_weight))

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
        """Set options.

        Parameters
        ----------
        **params
            Options by name. `pruning__confidence` and its like work even if `pruning` is a name.

        Returns
        -------
        self
        """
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
        """Python calls this only for what is absent. It says why the unpruned tree can be."""
        if name == "unpruned_tree_" and self._predictor_name in vars(self):
            raise AttributeError(
                "This model has no unpruned_tree_. A model file keeps that tree only if it is "
                "saved with full=True."
            )
        return super().__getattribute__(name)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.string = True
        return tags

    @property
    def _predictor(self) -> Fitted:
        if not hasattr(self, self._predictor_name):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")
        predictor: Fitted = getattr(self, self._predictor_name)
        return predictor
