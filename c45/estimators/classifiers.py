"""The estimators. Each names its learner, and spells out its options as scikit-learn requires.

The options' documentation is added from their declarations.
"""

from typing import Any, Self

import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from c45.boosting import Committee, Poll
from c45.estimators.base import Classifier, OneTreeClassifier
from c45.options.growth import CriterionOption, GrowthOptions
from c45.pruning import EBP, Pruner
from c45.rules import Rule, RuleSet
from c45.schema import CategoricalFeatures, ClassWeight, CostMatrix
from c45.tree import Tree, encode_given
from c45.tree.explanation import one_row_table


class C45Classifier(OneTreeClassifier, learner="c45"):
    """A C4.5 decision tree (Quinlan, 1993 and 1996), with the defaults of Release 8.

    It takes text, categories, dates and unknown values as they come.

    Attributes
    ----------
    tree_, unpruned_tree_ : Tree
        The tree after and before pruning. `tree_.schema.kinds` says how each column was read.
    classes_ : ndarray
        The classes, sorted.
    n_features_in_ : int
        The number of columns.
    feature_names_in_ : ndarray
        Their names, if the table had any.
    feature_importances_ : ndarray
        Each column's share in the tree's decisions.

    Examples
    --------
    >>> X = [["red", 1.0], ["amber", 4.0], ["blue", 2.0], ["blue", None]] * 3
    >>> model = C45Classifier().fit(X, ["stop", "stop", "go", "go"] * 3)
    >>> model.predict([["blue", 3.5]]).tolist()
    ['go']
    """

    def __init__(
        self,
        *,
        criterion: CriterionOption = "gain_ratio",
        min_cases: float = 2,
        categorical_splits: str = "multiway",
        threshold: str = "training",
        pruning: str | Pruner | None = "ebp",
        unknowns: str = "fractional",
        category_cost: float = 0.0,
        min_gap: float = 0.0,
        mdl_correction: bool = True,
        average_gain_filter: bool = True,
        scale_min_cases: bool = True,
        collapse: bool = True,
        max_depth: int | None = None,
        min_samples_split: float = 0,
        min_samples_leaf: float = 0,
        min_weight_fraction_leaf: float = 0.0,
        min_impurity_decrease: float = 0.0,
        min_gain: float = 0.0,
        chi_square: float | None = None,
        soft_thresholds: bool = False,
        smoothing: str | None = None,
        smoothing_weight: float | None = None,
        window_trials: int = 0,
        window_size: int | None = None,
        categorical_features: CategoricalFeatures = None,
        weight_kind: str = "auto",
        class_weight: ClassWeight = None,
        cost_matrix: CostMatrix = None,
        n_jobs: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self._keep_options(locals())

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
        learner, cases = self._learner_and_cases(X, y, sample_weight)
        held = None
        if holdout is not None:
            held = encode_given(
                "holdout", holdout, cases.schema, cases.class_weight, learner.weight_kind
            )
        return self._keep_fitted(learner.fit(cases, held))


class ID3Classifier(C45Classifier, learner="id3"):
    """An ID3 decision tree (Quinlan, 1986) as textbooks grow it.

    It takes the test of highest gain until the cases have one class or no test is left, cuts
    numbers at midpoints, and does not prune. The options and attributes are those of
    `C45Classifier`, with other defaults.

    Examples
    --------
    >>> print(ID3Classifier().fit([[1], [2], [4]], ["low", "low", "high"]).tree_)
    x0 <= 3: low (2.0)
    x0 > 3: high (1.0)
    """

    def __init__(
        self,
        *,
        criterion: CriterionOption = "gain",
        min_cases: float = 0,
        categorical_splits: str = "multiway",
        threshold: str = "midpoint",
        pruning: str | Pruner | None = None,
        unknowns: str = "fractional",
        category_cost: float = 0.0,
        min_gap: float = 0.0,
        mdl_correction: bool = False,
        average_gain_filter: bool = True,
        scale_min_cases: bool = False,
        collapse: bool = False,
        max_depth: int | None = None,
        min_samples_split: float = 0,
        min_samples_leaf: float = 0,
        min_weight_fraction_leaf: float = 0.0,
        min_impurity_decrease: float = 0.0,
        min_gain: float = 0.0,
        chi_square: float | None = None,
        soft_thresholds: bool = False,
        smoothing: str | None = None,
        smoothing_weight: float | None = None,
        window_trials: int = 0,
        window_size: int | None = None,
        categorical_features: CategoricalFeatures = None,
        weight_kind: str = "auto",
        class_weight: ClassWeight = None,
        cost_matrix: CostMatrix = None,
        n_jobs: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self._keep_options(locals())


class CARTClassifier(C45Classifier, learner="cart"):
    """A CART classification tree (Breiman et al., 1984).

    It takes the two-way test that lowers the Gini index most, cuts numbers at midpoints, and prunes
    by cost-complexity with cross-validation. Unknown values are treated as in C4.5, with no
    surrogate tests. The options and attributes are those of `C45Classifier`, with other defaults.

    Examples
    --------
    >>> X = [["red"], ["green"], ["blue"]] * 10
    >>> CARTClassifier().fit(X, ["stop", "go", "go"] * 10).tree_
    <Tree: 3 nodes, 2 leaves, depth 1>
    """

    def __init__(
        self,
        *,
        criterion: CriterionOption = "gini",
        min_cases: float = 0,
        categorical_splits: str = "binary",
        threshold: str = "midpoint",
        pruning: str | Pruner | None = "ccp",
        unknowns: str = "fractional",
        category_cost: float = 0.0,
        min_gap: float = 0.0,
        mdl_correction: bool = False,
        average_gain_filter: bool = True,
        scale_min_cases: bool = False,
        collapse: bool = False,
        max_depth: int | None = None,
        min_samples_split: float = 0,
        min_samples_leaf: float = 0,
        min_weight_fraction_leaf: float = 0.0,
        min_impurity_decrease: float = 0.0,
        min_gain: float = 0.0,
        chi_square: float | None = None,
        soft_thresholds: bool = False,
        smoothing: str | None = None,
        smoothing_weight: float | None = None,
        window_trials: int = 0,
        window_size: int | None = None,
        categorical_features: CategoricalFeatures = None,
        weight_kind: str = "auto",
        class_weight: ClassWeight = None,
        cost_matrix: CostMatrix = None,
        n_jobs: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self._keep_options(locals())


class AutoTreeClassifier(OneTreeClassifier, learner="auto"):
    """One small tree that ranks risk well, with settings that follow from the training rows.

    Boosted trees guide its growth, and it is pruned by its probabilities or, with a cost matrix,
    by its cost. Its leaves count the training rows, and their probabilities are smoothed. Its
    thresholds are soft, unless `max_leaves` is given.

    Attributes
    ----------
    best_params_ : dict
        The options of `C45Classifier` with which it was grown and smoothed.
    search_ : DataFrame
        A row for each depth that was tried for the guide, with its loss on held-out rows.
    tree_, unpruned_tree_, classes_, n_features_in_, feature_names_in_, feature_importances_
        As in `C45Classifier`.

    Examples
    --------
    >>> model = AutoTreeClassifier(max_leaves=8).fit([[1], [9]] * 10, ["low", "high"] * 10)
    >>> print(model.tree_)
    x0 <= 5: low (10.0)
    x0 > 5: high (10.0)
    """

    def __init__(
        self,
        *,
        max_leaves: int | None = None,
        min_samples_leaf: float = 0,
        size_penalty: float = 0.06,
        unknowns: str = "branch",
        categorical_features: CategoricalFeatures = None,
        weight_kind: str = "auto",
        class_weight: ClassWeight = None,
        cost_matrix: CostMatrix = None,
        n_jobs: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self._keep_options(locals())

    @property
    def best_params_(self) -> dict[str, Any]:
        """The options of `C45Classifier` with which the tree was grown and smoothed."""
        tree, chosen = self._predictor, self.search_.query("chosen")
        settings = (tree.growth or GrowthOptions()).changed() | tree.smoothing.changed()
        if "slack" in chosen:  # In a model file of version 1, the search was among prunings.
            pruning = EBP(chosen["confidence"].item(), slack=chosen["slack"].item())
            settings |= {"soft_thresholds": True, "pruning": pruning}
        return settings

    @property
    def search_(self) -> pd.DataFrame:
        """A row for each depth that was tried for the guide, with its loss on held-out rows."""
        return self._predictor.candidates


class C45BoostClassifier(Classifier[Committee], learner="boost"):
    """Boosted trees, whose depth, step and number are chosen on the training rows.

    It takes text, categories, dates and unknown values as they come. Costs change its predictions,
    but not its trees or probabilities.

    Attributes
    ----------
    committee_ : Committee
        Its `trees` are ordinary trees, and its `rounds` is a table of their sizes and errors.
    classes_, n_features_in_, feature_names_in_, feature_importances_
        As in `C45Classifier`.

    Examples
    --------
    >>> X = [["red", 1.0], ["amber", 4.0], ["blue", 2.0], ["blue", None]] * 3
    >>> model = C45BoostClassifier().fit(X, ["stop", "stop", "go", "go"] * 3)
    >>> model.predict([["blue", 3.5]]).tolist()
    ['go']
    """

    committee_: Committee

    def __init__(
        self,
        n_estimators: int | str = "auto",
        *,
        learning_rate: float | str = "auto",
        max_depth: int | str | None = "auto",
        confidence: float | None = None,
        criterion: str = "gini",
        min_cases: float | str = "auto",
        categorical_splits: str = "auto",
        threshold: str = "midpoint",
        unknowns: str = "branch",
        min_samples_leaf: float = 0,
        categorical_features: CategoricalFeatures = None,
        weight_kind: str = "auto",
        class_weight: ClassWeight = None,
        cost_matrix: CostMatrix = None,
        n_jobs: int | None = None,
    ) -> None:
        self._keep_options(locals())

    def raw_scores(self, X: Any) -> NDArray[Any]:
        """Give the scores that `shap_values` add up to. Their softmax is `predict_proba`."""
        return self._predictor.raw_scores(X, n_jobs=self.n_jobs)

    def explain(self, row: Any) -> Poll:
        """Tell each tree's vote on one row, and the leaf behind it."""
        return self._predictor.explain(row)


class C45RulesClassifier(Classifier[RuleSet], learner="rules"):
    """An ordered list of IF-THEN rules, made from an unpruned C4.5 tree (Quinlan, 1993).

    Attributes
    ----------
    rules_ : RuleSet
        The rules in order, and the default class.
    unpruned_tree_ : Tree
        The tree whose leaves the rules started as.
    classes_, n_features_in_, feature_names_in_
        As in `C45Classifier`.
    feature_importances_ : ndarray
        Each column's share of the conditions, where a condition counts by its rule's cover.

    Examples
    --------
    >>> model = C45RulesClassifier().fit([["red"], ["blue"]] * 8, ["stop", "go"] * 8)
    >>> print(model.rules_[0])
    if x0 = blue then go  (cover 8, errors 0, confidence 84.1%, lift 1.68)
    """

    rules_: RuleSet
    unpruned_tree_: Tree

    def __init__(
        self,
        *,
        confidence: float = 0.25,
        fisher: float | None = None,
        redundancy: float = 1.0,
        criterion: CriterionOption = "gain_ratio",
        min_cases: float = 2,
        categorical_splits: str = "multiway",
        threshold: str = "training",
        unknowns: str = "fractional",
        category_cost: float = 0.0,
        min_gap: float = 0.0,
        mdl_correction: bool = True,
        average_gain_filter: bool = True,
        scale_min_cases: bool = True,
        collapse: bool = True,
        max_depth: int | None = None,
        min_samples_split: float = 0,
        min_samples_leaf: float = 0,
        min_weight_fraction_leaf: float = 0.0,
        min_impurity_decrease: float = 0.0,
        min_gain: float = 0.0,
        chi_square: float | None = None,
        window_trials: int = 0,
        window_size: int | None = None,
        categorical_features: CategoricalFeatures = None,
        weight_kind: str = "auto",
        class_weight: ClassWeight = None,
        n_jobs: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self._keep_options(locals())

    def apply(self, X: Any) -> NDArray[Any]:
        """Find the position in `rules_` of the rule that classifies each row, or -1 for none."""
        return self._predictor.apply(X, n_jobs=self.n_jobs)

    def decision_path(self, X: Any) -> Any:
        """Find all the rules that each row meets, as a sparse matrix. The first one decides."""
        return csr_matrix(self._predictor.matches(X), dtype=float)

    def explain(self, row: Any) -> Rule | None:
        """Tell the rule that classifies one row, or None if it gets the default class."""
        [fired] = self.apply(one_row_table(row))
        return None if fired < 0 else self._predictor[int(fired)]
