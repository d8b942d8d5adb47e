"""Boosted trees."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from c45.errors import refuse
from c45.learners.base import Learner
from c45.options.data import CostOptions
from c45.options.declaration import fraction, one_of, option, same_as, whole
from c45.options.growth import CATEGORICAL_SPLITS, GrowthOptions

if TYPE_CHECKING:
    from c45.boosting import Committee
    from c45.schema import Cases

# Two groups keep a small table from being cut to pieces. A large one can afford a branch for each
# category, which is several times faster to find.
_MOST_CASES_FOR_BINARY = 50_000
# Among very many categories, such as an identifier's, some two groups fit the classes by chance.
_MOST_CATEGORIES_FOR_BINARY = 32


@dataclass(frozen=True, kw_only=True)
class BoostLearner(Learner, CostOptions):
    """Make so many trees that vote."""

    name = "boost"
    estimator = "C45BoostClassifier"
    stages = ("committee_",)
    flag_sets = "n_estimators"
    also_takes = ("pruning",)

    n_estimators: int = option(10, whole(1), "The number of rounds, each of which adds a tree.")
    confidence: float | None = option(
        0.25,
        fraction(up_to_one=True),
        "The level of each tree's error-based pruning. Lower prunes more, and None not at all.",
        may_be_none=True,
    )
    criterion: str = same_as(GrowthOptions, "criterion")
    min_cases: float = same_as(GrowthOptions, "min_cases")
    categorical_splits: str = option(
        "auto",
        one_of(["auto", *CATEGORICAL_SPLITS]),
        '"auto" is "binary", but "multiway" above 50,000 cases, where that is faster, or if a '
        "column has very many categories, which two groups would overfit.",
    )
    threshold: str = same_as(GrowthOptions, "threshold", default="midpoint")
    max_depth: int | None = same_as(GrowthOptions, "max_depth")
    min_samples_leaf: float = same_as(GrowthOptions, "min_samples_leaf")

    @classmethod
    def from_settings(cls, settings: dict[str, Any]) -> Self:
        """As for one tree, `pruning` can name error-based pruning or none."""
        settings = dict(settings)
        if (pruning := settings.pop("pruning", "ebp")) in (None, "none"):
            settings["confidence"] = None
        elif pruning != "ebp":
            refuse("pruning", pruning, "ebp or none for boosted trees")
        return super().from_settings(settings)

    def fit(self, cases: Cases) -> tuple[Committee]:
        from c45.boosting import boost
        from c45.pruning import EBP

        growth = self.group(GrowthOptions, categorical_splits=self._categorical_splits(cases))
        pruner = None if self.confidence is None else EBP(self.confidence, raising=False)
        return (boost(cases, growth, pruner, self.n_estimators, self.n_jobs),)

    def _categorical_splits(self, cases: Cases) -> str:
        if self.categorical_splits != "auto":
            return self.categorical_splits
        suits_binary = (
            cases.total_weight <= _MOST_CASES_FOR_BINARY
            and cases.schema.most_categories <= _MOST_CATEGORIES_FOR_BINARY
            and not cases.has_identifier
        )
        return "binary" if suits_binary else "multiway"
