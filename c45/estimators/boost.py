"""The estimator of boosted trees."""

from typing import Any, Self

from c45.boosting import BoostOptions, Committee, Poll, boost
from c45.estimators.base import Classifier, options_of
from c45.schema import CategoricalFeatures, ClassWeight, CostMatrix


class C45BoostClassifier(Classifier[Committee]):
    """Boosted C4.5 trees, with calibrated probabilities. Nothing is drawn at random.

    It takes text, categories, dates and unknown values as they come. The options that are not
    described here are those of `C45Classifier`.

    Parameters
    ----------
    n_estimators : int, default=10
        The number of rounds, each of which adds a tree.
    confidence : float or None, default=0.25
        The level of each tree's error-based pruning. A lower one prunes more, and None not at all.
    categorical_splits : {"auto", "multiway", "subsets", "binary"}, default="auto"
        "auto" is "binary", but "multiway" above 50,000 cases, where that is faster, or if a column
        has very many categories, which two groups would overfit.
    threshold : {"training", "midpoint", "node"}, default="midpoint"
        As in `C45Classifier`, with another default.
    cost_matrix : dict, DataFrame, array or None, default=None
        Predict the class of least expected cost. The trees and probabilities stay the same.

    Attributes
    ----------
    committee_ : Committee
        Its `trees` are ordinary trees, and its `rounds` is a table of their sizes and errors.
    classes_, n_features_in_, feature_names_in_, feature_importances_
        As in `C45Classifier`.

    Examples
    --------
    >>> X = [["red", 1.0], ["red", 4.0], ["blue", 2.0], ["blue", None]] * 3
    >>> model = C45BoostClassifier().fit(X, ["stop", "stop", "go", "go"] * 3)
    >>> model.predict([["blue", 3.5]]).tolist()
    ['go']
    """

    _predictor_name = "committee_"
    committee_: Committee

    def __init__(
        self,
        n_estimators: int = 10,
        *,
        confidence: float | None = 0.25,
        criterion: str = "gain_ratio",
        min_cases: float = 2,
        categorical_splits: str = "auto",
        threshold: str = "midpoint",
        max_depth: int | None = None,
        min_samples_leaf: float = 0,
        categorical_features: CategoricalFeatures = None,
        weight_kind: str = "auto",
        class_weight: ClassWeight = None,
        cost_matrix: CostMatrix = None,
        n_jobs: int | None = None,
    ) -> None:
        self._keep_options(locals())

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the trees and calibrate their votes.

        Parameters
        ----------
        X, y, sample_weight
            As in `C45Classifier.fit`.

        Returns
        -------
        self
        """
        options = options_of(self, BoostOptions)
        self.committee_ = boost(self._encode(X, y, sample_weight), options, self.n_jobs)
        return self

    def explain(self, row: Any) -> Poll:
        """Tell each tree's vote on one row, and the leaf behind it.

        Parameters
        ----------
        row : dict, Series, list or table of one row

        Returns
        -------
        Poll
        """
        return self._predictor.explain(row)
