"""The settings of boosting."""

from dataclasses import dataclass

from c45.checks import check_choice, check_whole
from c45.options import CATEGORICAL_SPLITS, GrowthOptions
from c45.pruning import EBP
from c45.schema import Cases

# Two groups keep a small table from being cut to pieces. A large one can afford a branch for each
# category, which is several times faster to find.
_MOST_CASES_FOR_BINARY = 50_000
# Among very many categories, such as an identifier's, some two groups fit the classes by chance.
_MOST_CATEGORIES_FOR_BINARY = 32


@dataclass(frozen=True)
class BoostOptions:
    """`C45BoostClassifier` documents each option."""

    n_estimators: int = 10
    confidence: float | None = 0.25
    criterion: str = "gain_ratio"
    min_cases: float = 2
    categorical_splits: str = "auto"
    threshold: str = "midpoint"
    max_depth: int | None = None
    min_samples_leaf: float = 0

    def __post_init__(self) -> None:
        check_whole("n_estimators", self.n_estimators, 1)
        check_choice("categorical_splits", self.categorical_splits, ("auto", *CATEGORICAL_SPLITS))
        self._growth("multiway")  # These two check the rest.
        self.pruner()

    def growth(self, cases: Cases) -> GrowthOptions:
        if self.categorical_splits != "auto":
            return self._growth(self.categorical_splits)
        return self._growth("binary" if _suits_binary(cases) else "multiway")

    def pruner(self) -> EBP | None:
        return None if self.confidence is None else EBP(self.confidence, raising=False)

    def _growth(self, splits: str) -> GrowthOptions:
        return GrowthOptions(
            criterion=self.criterion,
            min_cases=self.min_cases,
            categorical_splits=splits,
            threshold=self.threshold,
            max_depth=self.max_depth,
            min_samples_leaf=self.min_samples_leaf,
            smoothing="parent",
        )


def _suits_binary(cases: Cases) -> bool:
    return (
        cases.total_weight <= _MOST_CASES_FOR_BINARY
        and cases.schema.most_categories <= _MOST_CATEGORIES_FOR_BINARY
        and not cases.has_identifier
    )
