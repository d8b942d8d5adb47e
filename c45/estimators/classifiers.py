"""The estimators' options and defaults."""

from typing import Any

from c45.estimators.trees import TreeClassifier
from c45.pruning import Pruner
from c45.schema import CategoricalFeatures, ClassWeight, CostMatrix


class C45Classifier(TreeClassifier):
    """A C4.5 decision tree (Quinlan, 1993 and 1996), with the defaults of Release 8.

    It takes text, categories, dates and unknown values as they come.

    Parameters
    ----------
    criterion : {"gain_ratio", "gain", "gini"}, default="gain_ratio"
        The score by which a node's test is chosen.
    min_cases : float, default=2
        The weight that at least two branches of a test must receive.
    categorical_splits : {"multiway", "subsets", "binary"}, default="multiway"
        A branch for each category, for each group that C4.5 merges them into, or for each of the
        best two groups.
    threshold : {"training", "midpoint", "node"}, default="training"
        Where a cut is placed between two values: at the greatest training value up to their
        midpoint, at the midpoint, or at the lower of the two.
    pruning : str, pruner or None, default="ebp"
        A method of `c45.pruning`, by name ("ebp", "pep", "rep", "mep", "ccp", "bootstrap", "cvp",
        "mdl", "max_leaves", "early_stopping") or as an object such as `EBP(confidence=0.1)`.
    min_gap : float, default=0.0
        Values no further apart than this are not separated. The original uses 1e-5.
    mdl_correction : bool, default=True
        Charge a threshold test for the number of cuts it was chosen from.
    average_gain_filter : bool, default=True
        Under gain ratio, consider only the tests of at least average gain.
    scale_min_cases : bool, default=True
        At large nodes, ask for up to 25 cases on each side of a threshold.
    collapse : bool, default=True
        Replace a subtree by a leaf if it makes no fewer training errors.
    max_depth : int or None, default=None
        The most tests on any path.
    min_samples_split : float, default=0
        The cases that a node needs to be split. A float up to 1.0 is a share of all cases.
    min_samples_leaf : float, default=0
        The cases that every branch with any must receive. A float below 1.0 is a share of all.
    min_weight_fraction_leaf : float, default=0.0
        The same, as a share of the training weight.
    min_impurity_decrease : float, default=0.0
        The least gain, times the node's share of the training weight, for which it is split.
    chi_square : float or None, default=None
        Use only tests for which chi-square is significant at this level, such as 0.01.
    soft_thresholds : bool, default=False
        Send a value near a threshold down both branches of the final tree.
    smoothing : {"laplace", "parent"} or None, default=None
        Draw each node's probabilities toward equal ones, or toward its parent's. The tests stay.
    smoothing_weight : float or None, default=None
        The cases that this adds to each node; by default one for each class, or 2 for "parent".
    window_trials : int, default=0
        If above 0, grow from a random sample that takes in the rows it gets wrong, and keep the
        best of so many trials.
    window_size : int or None, default=None
        The rows in each trial's first sample; by default a fifth of them, or 2 * sqrt(rows).
    categorical_features : list, dict, "all" or None, default=None
        Columns to read as categories, by name, position or mask; or a dict from columns to
        "numeric", "categorical" or "ordered". The other columns go by their type.
    weight_kind : {"auto", "counts", "importance"}, default="auto"
        Whether `sample_weight` counts copies of each row, or says how much each row matters.
        "auto" decides from the weights, and stops with an error if they could be either.
    class_weight : dict, "balanced" or None, default=None
        A factor for the weight of each class's rows.
    cost_matrix : dict, DataFrame, array or None, default=None
        The cost of each error, by actual class (rows) and predicted class (columns), which pruning
        and `predict` then minimise. In a dict such as `{("bad", "good"): 5}` the others cost 1.
        An array is in the order of `classes_`.
    n_jobs : int or None, default=None
        The number of threads; -1 for all cores. The tree does not depend on it.
    random_state : int, default=0
        The seed for windowing, and for pruning methods that draw rows.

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
    >>> X = [["red", 1.0], ["red", 4.0], ["blue", 2.0], ["blue", None]] * 3
    >>> model = C45Classifier().fit(X, ["stop", "stop", "go", "go"] * 3)
    >>> model.predict([["blue", 3.5]]).tolist()
    ['go']
    """

    def __init__(
        self,
        *,
        criterion: str = "gain_ratio",
        min_cases: float = 2,
        categorical_splits: str = "multiway",
        threshold: str = "training",
        pruning: str | Pruner | None = "ebp",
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


class ID3Classifier(TreeClassifier):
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
        criterion: str = "gain",
        min_cases: float = 0,
        categorical_splits: str = "multiway",
        threshold: str = "midpoint",
        pruning: str | Pruner | None = None,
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
