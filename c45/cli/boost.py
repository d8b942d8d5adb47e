"""`c45 fit --boost`: many trees that vote."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

import click
from click.core import ParameterSource

from c45.boosting import BoostOptions, Committee, boost
from c45.cli import costs, report
from c45.cli.layout import frame_table
from c45.cli.run import Learner
from c45.evaluation import Rows
from c45.persistence import Model
from c45.schema import encode_training


def boost_options(context: click.Context, shared: Collection[str]) -> BoostOptions:
    """From the flags that were typed, since boosting has defaults of its own.

    `shared` names the flags that the run itself uses. Any others are refused.
    """
    settings: dict[str, Any] = {}
    for flag in context.command.params:
        name = str(flag.name)
        if name in shared or context.get_parameter_source(name) is not ParameterSource.COMMANDLINE:
            continue
        value = context.params.get(name)
        if name in vars(BoostOptions()):
            settings[name] = value
        elif (name, value) == ("pruning", "none"):
            settings["confidence"] = None
        elif (name, value) != ("pruning", "ebp"):
            raise click.UsageError(f"{flag.opts[0]} is for one tree, not --boost. Drop one.")
    return BoostOptions(**settings)


@dataclass
class BoostLearner(Learner[tuple[Committee]]):
    options: BoostOptions
    n_jobs: int
    cost_matrix: costs.Costs | None

    def prepare(self, train: Rows, reading: dict[str, Any]) -> list[str]:
        if self.cost_matrix:
            self.cost_matrix = costs.by_class(self.cost_matrix, train.y)
        return []

    def learn(self, rows: Rows) -> tuple[Committee]:
        cases = encode_training(*rows, cost_matrix=self.cost_matrix)
        return (boost(cases, self.options, self.n_jobs),)

    def model(self, stages: tuple[Committee]) -> Model:
        params = vars(self.options) | {"cost_matrix": self.cost_matrix}
        return Model("C45BoostClassifier", params, {"committee_": stages[0]})

    def describe(self, stages: tuple[Committee], results: report.Results) -> Iterator[str]:
        [committee] = stages
        yield frame_table(committee.rounds.reset_index(), text_columns=0)
        sizes = [["boosted", committee.n_nodes, committee.n_leaves]]
        yield report.errors_table(["nodes", "leaves"], sizes, results)
        if self.cost_matrix:
            yield costs.describe(self.cost_matrix, results)
