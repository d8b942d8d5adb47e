"""The estimator of rule sets."""

from typing import Any, Self

from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from c45.estimators.base import Classifier, options_of
from c45.learning import learn
from c45.options import GrowthOptions
from c45.rules import Rule, RuleOptions, RuleSet, make_rules
from c45.schema import CategoricalFeatures, ClassWeight
from c45.tree import Tree
from c45.tree.explanation import one_row_table


class C45RulesClassifier(Classifier[RuleSet]):
    """An ordered list of IF-THEN rules, made from an unpruned C4.5 tree (Quinlan, 1993).

    The options that are not described here are those of `C45Classifier`.

    Parameters
    ----------
    confidence : float, default=0.25
        The level of the pessimistic error rate. A lower one drops more conditions.
    fisher : float or None, default=None
        Go on dropping conditions while one is not significant at this level, such as 0.05.
    redundancy : float, default=1.0
        How many times more columns there are than needed. A higher one makes rules cheaper.
    random_state : int, default=0
        The seed for windowing, and for the search among a class's rules if there are over 10.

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

    _predictor_name = "rules_"
    rules_: RuleSet
    unpruned_tree_: Tree

    def __init__(
        self,
        *,
        confidence: float = 0.25,
        fisher: float | None = None,
        redundancy: float = 1.0,
        criterion: str = "gain_ratio",
        min_cases: float = 2,
        categorical_splits: str = "multiway",
        threshold: str = "training",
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

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow a tree and make rules of it.

        Parameters
        ----------
        X, y, sample_weight
            As in `C45Classifier.fit`.

        Returns
        -------
        self
        """
        growth, options = options_of(self, GrowthOptions), options_of(self, RuleOptions)
        cases, seed = self._encode(X, y, sample_weight), self.random_state
        tree = learn(cases, growth, None, n_jobs=self.n_jobs, random_state=seed).unpruned
        self.rules_, self.unpruned_tree_ = make_rules(tree, cases, options, seed, self.n_jobs), tree
        return self

    def apply(self, X: Any) -> NDArray[Any]:
        """Find the rule that classifies each row.

        Parameters
        ----------
        X : table
            With the columns that `fit` was given.

        Returns
        -------
        ndarray of shape (rows,)
            Positions in `rules_`, or -1 for the default class.
        """
        return self._predictor.apply(X, n_jobs=self.n_jobs)

    def decision_path(self, X: Any) -> Any:
        """Find all the rules that each row meets. The first one decides.

        Parameters
        ----------
        X : table
            With the columns that `fit` was given.

        Returns
        -------
        sparse matrix of shape (rows, rules)
        """
        return csr_matrix(self._predictor.matches(X), dtype=float)

    def explain(self, row: Any) -> Rule | None:
        """Tell the rule that classifies one row.

        Parameters
        ----------
        row : dict, Series, list or table of one row

        Returns
        -------
        Rule or None
            None if the row gets the default class.
        """
        [fired] = self.apply(one_row_table(row))
        return None if fired < 0 else self._predictor[int(fired)]
