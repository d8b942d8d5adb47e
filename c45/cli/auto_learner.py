"""`c45 fit --auto`: a tree that chooses its own settings."""

from collections.abc import Iterator
from dataclasses import dataclass

import click

from c45.cli import report
from c45.cli.options import as_flag
from c45.cli.run import Estimator
from c45.cli.tree_learner import TreeView
from c45.errors import Option
from c45.learning import Learned
from c45.pruning import EBP
from c45.schema import Cases
from c45.tuning import chosen_settings, learn_automatically


@dataclass
class AutoLearner(TreeView):
    random_state: int
    n_jobs: int

    def learn(self, cases: Cases) -> Learned:
        return learn_automatically(cases, n_jobs=self.n_jobs, random_state=self.random_state)

    def estimator(self, stages: Learned) -> Estimator:
        return "AutoTreeClassifier", {"random_state": self.random_state}, stages.attributes

    def describe(self, stages: Learned, results: report.Results) -> Iterator[str]:
        growth, pruning = chosen_settings(stages.pruned)
        flags = click.get_current_context().command.params
        chosen = (as_flag(Option(*setting), flags) for setting in (growth | pruning).items())
        yield f"Chosen: {' '.join(chosen)}"
        yield from self.paragraphs(stages, EBP(**pruning), results)
