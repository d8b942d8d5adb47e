"""`c45 rules`: the rules of an unpruned tree."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from c45.cli import report
from c45.cli.layout import frame_table
from c45.cli.run import Estimator, Learner
from c45.export import to_text
from c45.learning import learn
from c45.options import GrowthOptions
from c45.printing import counted
from c45.rules import RuleOptions, RuleSet, make_rules
from c45.schema import Cases
from c45.tree import Tree


@dataclass
class RuleLearner(Learner[tuple[Tree, RuleSet]]):
    growth: dict[str, Any]  # Only the options that rules have.
    options: RuleOptions
    trace: bool
    random_state: int
    n_jobs: int

    def learn(self, cases: Cases) -> tuple[Tree, RuleSet]:
        growth, seed = GrowthOptions(**self.growth), self.random_state
        tree = learn(cases, growth, None, n_jobs=self.n_jobs, random_state=seed).unpruned
        return tree, make_rules(tree, cases, self.options, seed, self.n_jobs)

    def estimator(self, stages: tuple[Tree, RuleSet]) -> Estimator:
        params = self.growth | vars(self.options) | {"random_state": self.random_state}
        tree, rules = stages
        return "C45RulesClassifier", params, {"rules_": rules, "unpruned_tree_": tree}

    def describe(self, stages: tuple[Tree, RuleSet], results: report.Results) -> Iterator[str]:
        tree, rules = stages
        if self.trace:
            drops = frame_table(rules.trace, text_columns=3) if len(rules.trace) else "none"
            yield f"Unpruned tree:\n{to_text(tree, node_numbers=True)}"
            yield f"Dropped conditions:\n{drops}"
        yield str(rules)
        leaves = counted(tree.n_leaves, "leaf", "leaves")
        sizes = [["unpruned tree", leaves], ["rules", counted(len(rules), "rule")]]
        yield report.errors_table(["size"], sizes, results)
