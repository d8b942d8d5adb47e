"""The run that `c45 fit` and `c45 rules` share: read, learn, save, test, cross-validate, report."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, Generic, TypeVar

import click

from c45.cli import costs, layout, report
from c45.errors import unwarned
from c45.evaluation import Confusion, Rows, cross_validate
from c45.schema import Cases
from c45.sources import read_rows
from c45.tree import Predictor

Estimator = tuple[str, dict[str, Any], dict[str, Any]]  # Its class, options and fitted attributes.
Stages = TypeVar("Stages", bound=Sequence[Predictor])


class Learner(ABC, Generic[Stages]):
    """A kind of model, as the command makes and shows it."""

    @abstractmethod
    def learn(self, cases: Cases) -> Stages:
        """The models whose errors are reported. The last is the final one."""

    @abstractmethod
    def estimator(self, stages: Stages) -> Estimator:
        """The estimator to save."""

    @abstractmethod
    def describe(self, stages: Stages, results: report.Results) -> Iterable[str]:
        """The paragraphs between the summary of the data and the confusion matrices."""

    def prepare(self, train: Rows, reading: dict[str, Any]) -> Iterable[str]:
        """Read any further files, and give a summary of each."""
        return ()

    def keep(self, stages: Stages) -> None:
        """Write any files besides the model."""


def run(
    learner: Learner[Any],
    *other_inputs: str | None,
    data: str,
    reading: dict[str, Any],
    model_file: str | None,
    full: bool,
    weight_kind: str,
    test: str | None,
    n_folds: int | None,
    random_state: int,
    n_jobs: int,
    typed_costs: costs.Costs | None = None,
    picture: str | None = None,
) -> None:
    """`other_inputs` are files that the learner reads, and that saving must not overwrite."""
    if full and model_file is None:
        raise click.UsageError("--full goes only with --save.")
    if model_file is not None or picture is not None:
        from c45.cli.outputs import check_outputs

        check_outputs({"model_file": model_file, "picture": picture}, data, test, *other_inputs)
    train, summary = read_rows(data, reading)
    train = train.settled(weight_kind)
    summaries = [summary, *learner.prepare(train, reading)]
    cost = {"cost_matrix": costs.by_class(typed_costs, train.y)} if typed_costs else {}

    def learn(rows: Rows) -> Any:
        return learner.learn(rows.encoded(cost_matrix=cost.get("cost_matrix")))

    stages = learn(train)
    if model_file is not None:  # At once, so that a bad test file or a closed pipe loses nothing.
        from c45.persistence import Model, save

        name, params, attributes = learner.estimator(stages)
        params |= cost | {"weight_kind": weight_kind}
        save(Model(name, params, attributes), model_file, full=full)
    learner.keep(stages)

    results = {"training": [Confusion.of(stage, train, n_jobs) for stage in stages]}
    if test is not None:
        rows, summary = read_rows(test, reading, like=stages[-1].schema)
        summaries.append(summary)
        results["test"] = [Confusion.of(stage, rows, n_jobs) for stage in stages]
    if n_folds is not None:
        with unwarned():  # Given once above.
            results[f"{n_folds}-fold"] = cross_validate(
                learn, train, n_folds, random_state=random_state, n_jobs=n_jobs
            )
    layout.show(
        "\n".join(summaries),
        *learner.describe(stages, results),
        *(costs.describe(matrix, results) for matrix in cost.values()),
        *report.confusions(results, train.y.cat.categories),
    )
