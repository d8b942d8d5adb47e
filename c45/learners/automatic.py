"""The automatic tree: one tree, with settings chosen by cross-validation."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from c45.learners.base import Learner, seed_option
from c45.learners.tree import TreeLearner, Trees
from c45.options.data import CostOptions
from c45.options.declaration import number, option

if TYPE_CHECKING:
    from c45.schema import Cases


@dataclass(frozen=True, kw_only=True)
class AutoLearner(Learner, CostOptions):
    """Choose the settings by cross-validation."""

    name = "auto"
    estimator = "AutoTreeClassifier"
    stages = TreeLearner.stages

    size_penalty: float = option(
        0.06,
        number(most=10),  # Twice the leaves must then divide the loss by 1,000. More can overflow.
        "How much a smaller tree is preferred. The settings of least "
        "loss * leaves ** size_penalty win. By default, twice the leaves must lower the loss "
        "by 4%.",
    )
    random_state: Any = seed_option("the folds")

    def fit(self, cases: Cases) -> Trees:
        from c45.pruning.search import best_settings, search

        candidates = search(cases, self.size_penalty, self.n_jobs, self.random_state)
        settings = best_settings(candidates) | {"n_jobs": self.n_jobs}
        unpruned, pruned = TreeLearner.from_settings(settings).fit(cases)
        history = replace(pruned.history, candidates=candidates)
        return Trees(unpruned, replace(pruned, history=history))

    def chosen_settings(self, model: Any) -> dict[str, Any]:
        from c45.pruning.search import best_settings

        return best_settings(model.history.candidates)
