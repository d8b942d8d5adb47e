"""`c45 fit`: one tree, grown and pruned as the flags say."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from c45.cli import report
from c45.cli.run import Estimator, Learner
from c45.errors import unwarned
from c45.evaluation import Rows
from c45.learning import Learned, learn
from c45.options import GrowthOptions
from c45.pruning import Pruner
from c45.schema import Cases, encode_cases
from c45.sources import read_rows


@dataclass
class TreeView(Learner[Learned]):
    """How one tree is shown, however it was learned."""

    picture: str | None
    unpruned: bool
    trace: bool

    def keep(self, stages: Learned) -> None:
        if self.picture is not None:
            from c45.cli.picture import draw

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
        with unwarned():  # Learning will warn.
            schema = train.encoded().schema
        self._held, summary = read_rows(self.holdout, reading, like=schema)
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

    def estimator(self, stages: Learned) -> Estimator:
        params = vars(self.growth) | {"pruning": self.pruner, "random_state": self.random_state}
        return "C45Classifier", params, stages.attributes

    def describe(self, stages: Learned, results: report.Results) -> Iterator[str]:
        return self.paragraphs(stages, self.pruner, results)
