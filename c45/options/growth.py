"""The options of a tree, in three groups: growth, windowing and probabilities."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral
from typing import Any, NamedTuple, TypeAlias

from c45.errors import InputError, Option
from c45.options.declaration import FLAG, Allowed, Options, fraction, number, one_of, option, whole

CriterionOption: TypeAlias = str | Callable[[Any], float]


class Criterion(NamedTuple):
    """How tests are scored: by the fall in an impurity, perhaps divided by the split info."""

    impurity: str  # A member of the kernel's `Impurity`.
    is_ratio: bool = False


class _Criteria(dict[str, Criterion]):
    """The criteria by name. A function of the user's can be looked up too."""

    def __getitem__(self, criterion: CriterionOption) -> Criterion:
        return Criterion("OWN") if callable(criterion) else super().__getitem__(criterion)


CRITERIA = _Criteria(
    gain_ratio=Criterion("ENTROPY", is_ratio=True),
    gain=Criterion("ENTROPY"),
    gini=Criterion("GINI"),
    error=Criterion("ERRORS"),
)
NAMED_CRITERION = one_of(CRITERIA)
_ANY_CRITERION = Allowed(
    f"{NAMED_CRITERION.words}, or a function",
    lambda value: callable(value) or NAMED_CRITERION.accepts(value),
    NAMED_CRITERION.parse,
)
# Each with the name of its member in the kernel's `Grouping`.
CATEGORICAL_SPLITS = {"multiway": "SINGLY", "subsets": "BY_MERGING", "binary": "IN_TWO"}


def _whole_or_float(text: str) -> float:
    """As in Python, 1 is one case and 1.0 is a share."""
    return int(text) if text.isdecimal() else float(text)


_CASES_OR_SHARE = number()._replace(parse=_whole_or_float)


@dataclass(frozen=True, kw_only=True)
class GrowthOptions(Options):
    """How tests are chosen, and when growth stops. The defaults are those of C4.5 Release 8."""

    criterion: Any = option(
        "gain_ratio",
        _ANY_CRITERION,
        "The score by which a node's test is chosen. A function is given a test's weights by "
        "branch and class, and returns a number that is higher for a better test.",
    )
    min_cases: float = option(
        2, number(), "The cases that at least two branches of a test must receive."
    )
    categorical_splits: str = option(
        "multiway",
        one_of(CATEGORICAL_SPLITS),
        "How categories are divided. There is a branch for each category, for each group that "
        "C4.5 merges them into, or for each of the best two groups.",
    )
    threshold: str = option(
        "training",
        one_of(["training", "midpoint", "node"]),
        "Where a cut lies between two values. That is at the greatest training value up to their "
        "midpoint, at the midpoint, or at the lower of the two.",
    )
    unknowns: str = option(
        "fractional",
        one_of(["fractional", "branch"]),
        "What a test does with an unknown value. It divides the row among its branches, as C4.5 "
        "does, or it learns one branch for it, so that being unknown can decide the test.",
    )
    category_cost: float = option(
        0.0,
        number(),
        "Charge a test this much of its total gain for each category beyond two. With 1, a column "
        "of many categories seldom wins by chance. Tests that merge subsets are not charged.",
    )
    min_gap: float = option(
        0.0, number(), "Do not separate values that are this close. The original uses 1e-5."
    )
    mdl_correction: bool = option(
        True, FLAG, "Charge a threshold test for the number of cuts that it was chosen from."
    )
    average_gain_filter: bool = option(
        True, FLAG, "Under gain ratio, consider only the tests of at least average gain."
    )
    scale_min_cases: bool = option(
        True, FLAG, "At large nodes, ask for up to 25 cases on each side of a threshold."
    )
    collapse: bool = option(
        True,
        FLAG,
        "Replace a subtree by a leaf if it makes no fewer training errors. This is never done "
        "before a pruning method that weighs an impurity.",
    )
    max_depth: int | None = option(None, whole(), "The most tests on any path.")
    min_samples_split: float = option(
        0,
        _CASES_OR_SHARE,
        "The cases that a node needs to be split. A float up to 1.0 is a share of all cases.",
    )
    min_samples_leaf: float = option(
        0,
        _CASES_OR_SHARE,
        "The cases that every branch with any must receive. A float below 1.0 is a share of all.",
    )
    min_weight_fraction_leaf: float = option(
        0.0, number(), "The share of all cases that every branch with any must receive."
    )
    min_impurity_decrease: float = option(
        0.0, number(), "The least gain, times a node's share of all cases, for which it is split."
    )
    min_gain: float = option(
        0.0,
        number(),
        "The least score under the criterion for which a node is split, however small the node. "
        "Under gain ratio, that is the ratio.",
    )
    chi_square: float | None = option(
        None, fraction(), "Use only tests for which chi-square is significant at this level."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if callable(self.criterion) and self.categorical_splits == "subsets":
            raise InputError(
                Option("categorical_splits", "subsets"),
                " needs a built-in criterion. To group categories by your own, use ",
                Option("categorical_splits", "binary"),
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


_ID3: dict[str, Any] = {
    "criterion": "gain",
    "categorical_splits": "multiway",
    "min_cases": 0,
    "threshold": "midpoint",
    "mdl_correction": False,
    "scale_min_cases": False,
    "collapse": False,
}
# The growth options with which textbooks work each method by hand.
BOOK_METHODS = {
    "id3": _ID3,
    "c45": _ID3 | {"criterion": "gain_ratio"},
    "cart": _ID3 | {"criterion": "gini", "categorical_splits": "binary"},
}


def _share_of(total: float, share: float) -> int:
    return math.ceil(share * round(total, 6))  # A sum of weights can be just off a whole number.


@dataclass(frozen=True, kw_only=True)
class WindowOptions(Options):
    window_trials: int = option(
        0,
        whole(),
        "Grow from a random sample that takes in the rows it gets wrong, and keep the best of so "
        "many trials. With 0, grow from all rows.",
    )
    window_size: int | None = option(
        None,
        whole(1),
        "The rows in each trial's first sample. By default, a fifth of them or 2 * sqrt(rows).",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.window_size is not None and not self.window_trials:
            _refuse_idle(
                Option("window_size", self.window_size), "windowing", Option("window_trials", 10)
            )


@dataclass(frozen=True, kw_only=True)
class SmoothingOptions(Options):
    smoothing: str | None = option(
        None,
        one_of(["laplace", "parent", "shrinkage"]),
        "Draw each node's probabilities toward equal ones, toward its parent's, or toward those "
        "of all the nodes above it. The tests stay.",
    )
    smoothing_weight: float | None = option(
        None,
        number(),
        'The cases that smoothing adds. By default, one for each class, 2 for "parent" and '
        '20 for "shrinkage".',
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.smoothing is None and self.smoothing_weight is not None:
            weight = Option("smoothing_weight", self.smoothing_weight)
            _refuse_idle(weight, "smoothing", Option("smoothing", "parent"))


@dataclass(frozen=True, kw_only=True)
class ProbabilityOptions(SmoothingOptions):
    soft_thresholds: bool = option(
        False, FLAG, "Send a value near a threshold down both branches of the final tree."
    )


def _refuse_idle(idle: Option, feature: str, remedy: Option) -> None:
    raise InputError(idle, f" has no effect without {feature}. Add ", remedy, ".")
