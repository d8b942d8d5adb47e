"""`c45 fit --boost`: many trees that vote."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import click

from c45.boosting import BoostOptions, Committee, boost
from c45.cli import report
from c45.cli.layout import frame_table
from c45.cli.run import Estimator, Learner
from c45.schema import Cases


def boost_options(typed: Iterable[click.Parameter], values: dict[str, Any]) -> BoostOptions:
    """From the flags that were typed, since boosting has defaults of its own."""
    settings: dict[str, Any] = {}
    for flag in typed:
        name, value = str(flag.name), values.get(str(flag.name))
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

    def learn(self, cases: Cases) -> tuple[Committee]:
        return (boost(cases, self.options, self.n_jobs),)

    def estimator(self, stages: tuple[Committee]) -> Estimator:
        return "C45BoostClassifier", vars(self.options), {"committee_": stages[0]}

    def describe(self, stages: tuple[Committee], results: report.Results) -> Iterator[str]:
        [committee] = stages
        yield frame_table(committee.rounds.reset_index(), text_columns=0)
        sizes = [["boosted", committee.n_nodes, committee.n_leaves]]
        yield report.errors_table(["nodes", "leaves"], sizes, results)
