"""The estimator that chooses its own settings."""

from typing import Any, Self

import pandas as pd

from c45.estimators.trees import OneTreeClassifier
from c45.pruning import EBP
from c45.schema import CategoricalFeatures, ClassWeight, CostMatrix
from c45.tuning import SIZE_PENALTY, chosen_settings, learn_automatically


class AutoTreeClassifier(OneTreeClassifier):
    """One small C4.5 tree, with settings chosen by cross-validation on the training rows.

    It chooses the kind of test on categories, whether thresholds are charged for their cuts, and
    how hard to prune. Its thresholds are soft and its probabilities smoothed.
    The options that are not described here are those of `C45Classifier`.

    Parameters
    ----------
    size_penalty : float, default=0.06
        The settings of least loss * leaves ** size_penalty win. By default, twice the leaves must
        lower the loss by 4%. With 0, size does not count. The most is 10.
    random_state : int, default=0
        The seed for the folds.

    Attributes
    ----------
    best_params_ : dict
        The options with which `C45Classifier` gives the same tree.
    search_ : DataFrame
        A row for each of the settings that were tried, with its cross-validated figures.
    tree_, unpruned_tree_, classes_, n_features_in_, feature_names_in_, feature_importances_
        As in `C45Classifier`.

    Examples
    --------
    >>> model = AutoTreeClassifier().fit([[1], [9]] * 10, ["low", "high"] * 10)
    >>> model.tree_.n_leaves, model.best_params_["smoothing"]
    (2, 'parent')
    """

    size_penalty: float

    def __init__(
        self,
        *,
        size_penalty: float = SIZE_PENALTY,
        categorical_features: CategoricalFeatures = None,
        weight_kind: str = "auto",
        class_weight: ClassWeight = None,
        cost_matrix: CostMatrix = None,
        n_jobs: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self._keep_options(locals())

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Choose the settings, then grow and prune a tree with them on all the rows.

        Parameters
        ----------
        X, y, sample_weight
            As in `C45Classifier.fit`.

        Returns
        -------
        self
        """
        self.unpruned_tree_, self.tree_ = learn_automatically(
            self._encode(X, y, sample_weight),
            self.size_penalty,
            n_jobs=self.n_jobs,
            random_state=self.random_state,
        )
        return self

    @property
    def best_params_(self) -> dict[str, Any]:
        """The options with which `C45Classifier` gives the same tree."""
        names = ("categorical_features", "class_weight", "cost_matrix")
        given = {name: getattr(self, name) for name in names if getattr(self, name) is not None}
        if self.weight_kind != "auto":
            given["weight_kind"] = self.weight_kind
        growth, pruning = chosen_settings(self._predictor)
        return growth | {"pruning": EBP(**pruning)} | given

    @property
    def search_(self) -> pd.DataFrame:
        """A row for each of the settings that were tried, with its cross-validated figures."""
        return self._predictor.candidates
