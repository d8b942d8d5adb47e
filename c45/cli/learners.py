"""The kinds of model that the command can make."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from c45.cli import report
from c45.cli.layout import frame_table
from c45.cli.picture import draw
from c45.cli.run import Learner
from c45.evaluation import Rows
from c45.export import to_text
from c45.learning import Learned, learn
from c45.options import GrowthOptions
from c45.persistence import Model
from c45.pruning import Pruner
from c45.rules import RuleOptions, RuleSet, make_rules
from c45.schema import Cases, encode_cases, encode_training
from c45.sources import read_rows
from c45.tree import Tree


@dataclass
class TreeView(Learner[Learned]):
    """How one tree is shown, however it was learned."""

    picture: str | None
    unpruned: bool
    trace: bool

    def keep(self, stages: Learned) -> None:
        if self.picture is not None:
            draw(stages.pruned, self.picture, with_cuts=self.unpruned)

    def paragraphs(
        self, stages: Learned, pruner: Pruner | None, results: report.Results
    ) -> Iterator[str]:
        yield from report.trees(stages, pruner, unpruned=self.unpruned, trace=self.trace)
        yield report.sizes_and_errors(stages, results)


@dataclass
class TreeLearner(TreeView):
    growth: GrowthOptions
    pruner: Pruner | None
    holdout: str | None
    random_state: int
    n_jobs: int
    _held: Rows | None = field(default=None, init=False)

    def prepare(self, train: Rows, reading: dict[str, Any]) -> list[str]:
        if self.holdout is None:
            return []
        self._held, summary = read_rows(self.holdout, reading, like=encode_training(*train).schema)
        return [summary]

    def learn(self, cases: Cases) -> Learned:
        return learn(
            cases,
            self.growth,
            self.pruner,
            holdout=None if self._held is None else encode_cases(cases.schema, *self._held),
            n_jobs=self.n_jobs,
            random_state=self.random_state,
        )

    def model(self, stages: Learned) -> Model:
        params = vars(self.growth) | {"pruning": self.pruner, "random_state": self.random_state}
        return Model("C45Classifier", params, stages.attributes)

    def describe(self, stages: Learned, results: report.Results) -> Iterator[str]:
        return self.paragraphs(stages, self.pruner, results)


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

    def model(self, stages: tuple[Tree, RuleSet]) -> Model:
        params = self.growth | vars(self.options) | {"random_state": self.random_state}
        tree, rules = stages
        return Model("C45RulesClassifier", params, {"rules_": rules, "unpruned_tree_": tree})

    def describe(self, stages: tuple[Tree, RuleSet], results: report.Results) -> Iterator[str]:
        tree, rules = stages
        if self.trace:
            drops = frame_table(rules.trace, text_columns=3) if len(rules.trace) else "none"
            yield f"Unpruned tree:\n{to_text(tree, node_numbers=True)}"
            yield f"Dropped conditions:\n{drops}"
        yield str(rules)
        sizes = [["unpruned tree", f"{tree.n_leaves} leaves"], ["rules", f"{len(rules)} rules"]]
        yield report.errors_table(["size"], sizes, results)
