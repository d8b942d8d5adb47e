"""The settings that a tree is grown with."""

import math
from dataclasses import dataclass, replace
from numbers import Integral

from c45.checks import check_choice, check_flag, check_fraction, check_number, check_whole
from c45.errors import InputError, Option

CRITERIA = ("gain_ratio", "gain", "gini")
CATEGORICAL_SPLITS = ("multiway", "subsets", "binary")
THRESHOLDS = ("training", "midpoint", "node")
SMOOTHINGS = ("laplace", "parent")


@dataclass(frozen=True)
class Smoothing:
    """Each node's counts get `weight` more cases, shared out equally or as its parent predicts."""

    method: str
    weight: float | None = None  # By default one for each class, or 2 from the parent.

    def __post_init__(self) -> None:
        check_choice("smoothing", self.method, SMOOTHINGS)
        if self.weight is not None:
            check_number("smoothing_weight", self.weight)

    @classmethod
    def of(cls, method: str | None, weight: float | None) -> "Smoothing | None":
        if method is None and weight is not None:
            raise InputError(
                Option("smoothing_weight", weight),
                " has no effect without smoothing. Add ",
                Option("smoothing", "parent"),
                ".",
            )
        return None if method is None else cls(method, weight)


@dataclass(frozen=True)
class GrowthOptions:
    """The defaults are those of C4.5 Release 8. `C45Classifier` documents each option."""

    criterion: str = "gain_ratio"
    min_cases: float = 2
    categorical_splits: str = "multiway"
    threshold: str = "training"
    min_gap: float = 0.0
    mdl_correction: bool = True
    average_gain_filter: bool = True
    scale_min_cases: bool = True
    collapse: bool = True
    max_depth: int | None = None
    min_samples_split: float = 0
    min_samples_leaf: float = 0
    min_weight_fraction_leaf: float = 0.0
    min_impurity_decrease: float = 0.0
    chi_square: float | None = None
    soft_thresholds: bool = False
    smoothing: str | None = None
    smoothing_weight: float | None = None
    window_trials: int = 0
    window_size: int | None = None

    def __post_init__(self) -> None:
        check_choice("criterion", self.criterion, CRITERIA)
        check_choice("categorical_splits", self.categorical_splits, CATEGORICAL_SPLITS)
        check_choice("threshold", self.threshold, THRESHOLDS)
        for name in (
            "mdl_correction",
            "average_gain_filter",
            "scale_min_cases",
            "collapse",
            "soft_thresholds",
        ):
            check_flag(name, getattr(self, name))
        for name in (
            "min_cases",
            "min_gap",
            "min_samples_split",
            "min_samples_leaf",
            "min_weight_fraction_leaf",
            "min_impurity_decrease",
        ):
            check_number(name, getattr(self, name))
        if self.max_depth is not None:
            check_whole("max_depth", self.max_depth)
        if self.chi_square is not None:
            check_fraction("chi_square", self.chi_square)
        Smoothing.of(self.smoothing, self.smoothing_weight)
        check_whole("window_trials", self.window_trials)
        if self.window_size is not None:
            check_whole("window_size", self.window_size, 1)
            if not self.window_trials:
                raise InputError(
                    Option("window_size", self.window_size),
                    " has no effect without windowing. Add ",
                    Option("window_trials", 10),
                    ".",
                )

    def least_to_split(self, total: float) -> float:
        """In cases. As in scikit-learn, a float up to 1.0 is a share of the `total`."""
        least = self.min_samples_split
        return _share_of(total, least) if least <= 1 and not isinstance(least, Integral) else least

    def least_in_a_branch(self, total: float) -> float:
        """In cases. As in scikit-learn, a float below 1.0 is a share of the `total`."""
        least = self.min_samples_leaf
        cases = _share_of(total, least) if least < 1 else least
        return max(cases, self.min_weight_fraction_leaf * total)


def _share_of(total: float, share: float) -> int:
    return math.ceil(share * round(total, 6))  # A sum of weights can be just off a whole number.


# The textbooks' ID3, which also does not prune.
ID3 = GrowthOptions(
    criterion="gain",
    min_cases=0,
    threshold="midpoint",
    mdl_correction=False,
    scale_min_cases=False,
    collapse=False,
)
# The growth of CART (Breiman, Friedman, Olshen and Stone, 1984), which prunes by cost-complexity.
CART = replace(ID3, criterion="gini", categorical_splits="binary")
