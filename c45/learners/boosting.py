"""Boosted trees."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

from c45.errors import refuse
from c45.learners.base import Learner
from c45.options.data import CostOptions
from c45.options.declaration import fraction, number, one_of, option, or_auto, same_as, whole
from c45.options.growth import CATEGORICAL_SPLITS, NAMED_CRITERION, GrowthOptions

if TYPE_CHECKING:
    from c45.boosting import Committee
    from c45.boosting.rounds import Booster
    from c45.schema import Cases

_MIN_CASES = 0.15  # times the root of all the cases
_CATEGORY_COST = 0.5  # The most Gini gain that a category adds by luck, if the cases weigh alike.


@dataclass(frozen=True, kw_only=True)
class BoostLearner(Learner, CostOptions):
    """Make trees that vote: so many or, without N, as many as held-out rows call for."""

    name = "boost"
    estimator = "C45BoostClassifier"
    stages = ("committee_",)
    flag_sets = "n_estimators"
    also_takes = ("pruning",)

    n_estimators: Any = option(
        "auto", or_auto(whole(1)), "The number of rounds, each of which adds a tree."
    )
    learning_rate: Any = option(
        "auto", or_auto(fraction(up_to_one=True)), "The part of each tree's votes that counts."
    )
    max_depth: Any = same_as(
        GrowthOptions, "max_depth", default="auto", allowed=or_auto(whole()), may_be_none=True
    )
    confidence: float | None = option(
        None, fraction(up_to_one=True), "Prune each tree by error-based pruning at this level."
    )
    criterion: str = option("gini", NAMED_CRITERION, "The score by which a node's test is chosen.")
    min_cases: Any = same_as(GrowthOptions, "min_cases", default="auto", allowed=or_auto(number()))
    categorical_splits: str = option(
        "auto",
        one_of(["auto", *CATEGORICAL_SPLITS]),
        'As in `C45Classifier`. "auto" is "binary".',
    )
    threshold: str = same_as(GrowthOptions, "threshold", default="midpoint")
    unknowns: str = same_as(GrowthOptions, "unknowns", default="branch")
    min_samples_leaf: float = same_as(GrowthOptions, "min_samples_leaf")

    @classmethod
    def from_settings(cls, settings: dict[str, Any]) -> Self:
        """As for one tree, `pruning` can name error-based pruning or none."""
        from c45.pruning import EBP

        settings = dict(settings)
        if (pruning := settings.pop("pruning", None)) == "ebp":
            settings.setdefault("confidence", EBP.confidence)
        elif pruning not in (None, "none"):
            refuse("pruning", pruning, "ebp or none for boosted trees")
        return super().from_settings(settings)

    def fit(self, cases: Cases) -> tuple[Committee]:
        from c45.boosting.rounds import Plan
        from c45.boosting.search import DEPTHS, search

        booster = self.booster(cases)
        depth, rate, n_rounds = given = self.max_depth, self.learning_rate, self.n_estimators
        if "auto" in given:
            trial, _ = search(booster, DEPTHS if depth == "auto" else (depth,), random_state=0)
            depth, rate, n_rounds = trial.plan(*(None if x == "auto" else x for x in given[1:]))
        committee = booster.committee(Plan(depth, rate, n_rounds))
        return (replace(committee, cost_matrix=cases.cost_matrix),)

    def booster(self, cases: Cases) -> Booster:
        """Costs bear only on the final decision, so the trees are grown without them."""
        from c45.boosting.rounds import Booster
        from c45.growth import IndexedCases
        from c45.pruning import EBP

        splits, min_cases = self.categorical_splits, self.min_cases
        growth = self.group(
            GrowthOptions,
            categorical_splits="binary" if splits == "auto" else splits,
            min_cases=_MIN_CASES * math.sqrt(cases.total_weight)
            if min_cases == "auto"
            else min_cases,
            category_cost=_CATEGORY_COST,
            max_depth=None,
            mdl_correction=False,
            scale_min_cases=False,
            collapse=False,
        )
        indexed = IndexedCases(replace(cases, cost_matrix=None), growth, self.n_jobs)
        pruner = None if self.confidence is None else EBP(self.confidence, raising=False)
        return Booster(indexed, pruner, self.n_jobs)

    def chosen_settings(self, model: Any) -> dict[str, Any]:
        return {
            "n_estimators": len(model.trees),
            "learning_rate": model.sharpness,
            "max_depth": model.trees[0].growth.max_depth,
        }
