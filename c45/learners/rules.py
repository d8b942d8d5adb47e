"""Ordered IF-THEN rules, made from an unpruned tree."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from c45.learners.base import Learner, seed_option
from c45.learners.tree import TreeLearner
from c45.options.growth import GrowthOptions, WindowOptions
from c45.options.rules import RuleOptions

if TYPE_CHECKING:
    from c45.rules import RuleSet
    from c45.schema import Cases
    from c45.tree import Tree


@dataclass(frozen=True, kw_only=True)
class RuleLearner(Learner, WindowOptions, GrowthOptions, RuleOptions):
    """Make ordered IF-THEN rules."""

    name = command = "rules"
    estimator = "C45RulesClassifier"
    stages = ("unpruned_tree_", "rules_")

    random_state: Any = seed_option("windowing, and for the search among over 10 rules of a class")

    def fit(self, cases: Cases) -> tuple[Tree, RuleSet]:
        from c45.rules import make_rules

        tree = self.group(TreeLearner, pruning=None).fit(cases).unpruned
        return tree, make_rules(tree, cases, self, self.random_state, self.n_jobs)
