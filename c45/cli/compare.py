"""`c45 compare`: learners side by side on shared folds."""

import json
import re
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from c45.cli.flags import (
    CLASS_WEIGHT,
    COST,
    SEED,
    costs_by_class,
    flags_for,
    read_setting,
    take_typed,
    weights_by_class,
)
from c45.cli.help import GroupedCommand
from c45.errors import InputError, Option, unwarned
from c45.learners import LEARNERS, TreeLearner
from c45.options.data import DataOptions
from c45.options.declaration import check_names, one_of
from c45.options.reading import ReadingOptions

_WRITERS = {".csv": "to_csv", ".md": "to_markdown", ".tex": "to_latex"}
_BETWEEN_SETTINGS = re.compile(r",(?![^\[(]*[\])])")  # A comma inside brackets is part of a list.


@click.command(
    cls=GroupedCommand,
    params=[
        COST,
        CLASS_WEIGHT,
        SEED,
        *flags_for(ReadingOptions.declarations() | DataOptions.declarations()),
    ],
)
@click.argument("data", nargs=-1)
@click.option(
    "--learner",
    "-l",
    "learners",
    metavar="NAME[:OPTION=VALUE,...]",
    multiple=True,
    help=f"A pruning method, none, optimal, {', '.join(LEARNERS)} or sklearn. Repeatable.  "
    "[default: the pruning methods]",
)
@click.option("--folds", default=10, show_default=True, help="Of the cross-validation.")
@click.option("--repeats", default=10, show_default=True, help="Each with new folds.")
@click.option("--test-share", type=float, help="Hold out this fraction, in place of folds.")
@click.option("--splits", "splits_file", metavar="FILE", help="Your own splits, as JSON.")
@click.option("--save-splits", metavar="FILE", help="Write the splits that were used, as JSON.")
@click.option(
    "--pruning-share",
    type=float,
    help="Prune on this fraction of the training rows, and grow every tree on the rest.",
)
@click.option(
    "--metric",
    "metrics",
    multiple=True,
    default=["error"],
    show_default=True,
    help="Or nodes, leaves, fit_seconds, log_loss, auc, or a scikit-learn scorer. Repeatable.",
)
@click.option("--baseline", metavar="LEARNER", help="To test against.  [default: the first]")
@click.option(
    "--t-test",
    type=click.Choice(["corrected", "plain"]),
    default="corrected",
    show_default=True,
    help="plain is the paired t-test of older papers.",
)
@click.option("--table", "table_file", metavar="FILE", help="Write a .csv, .md or .tex summary.")
@click.option("--scores", "scores_file", metavar="FILE", help="Write each fold's scores as CSV.")
@click.option("--report", metavar="FILE", help="Write the tables and plots as one HTML page.")
@click.option("--results", metavar="FILE", help="Keep finished fits here, and resume from them.")
@click.option("--jobs", "n_jobs", default=1, show_default=True, help="Processes; -1 for all cores.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
def compare(
    data: Sequence[str],
    learners: Sequence[str],
    metrics: Sequence[str],
    baseline: str | None,
    t_test: str,
    splits_file: str | None,
    save_splits: str | None,
    table_file: str | None,
    scores_file: str | None,
    report: str | None,
    cost: Sequence[tuple[str, str, float]],
    class_weight: Sequence[str],
    weight_kind: str | None,
    **settings: Any,
) -> None:
    """Compare learners by repeated cross-validation.

    DATA is any number of files, folders and bundled sets' names; by default, the bundled UCI sets.
    --cost adds the metric cost, and goes to every learner that takes costs. To keep it from one,
    write -l ebp:cost_matrix=None.
    """
    from c45.cli.outputs import check_outputs, write
    from c45.cli.report import show
    from c45.comparison import experiment, markup, mean_cost
    from c45.comparison.data import collect, name_sources

    learners = learners or experiment.PRUNING_METHODS
    if baseline is not None:
        one_of(learners).check("baseline", baseline)
    if table_file is not None and Path(table_file).suffix.lower() not in _WRITERS:
        raise InputError(Option("table_file", table_file), " must end in .csv, .md or .tex.")
    sources = name_sources(data or None)
    files = {"table_file": table_file, "scores_file": scores_file, "report": report}
    files |= {"save_splits": save_splits, "results": settings["results"]}
    check_outputs(files, splits_file, *sources.values())
    splits = None if splits_file is None else _read_splits(splits_file)
    if report is not None:
        import_module("c45.comparison.plots")  # Miss matplotlib now, not after the run.

    sets = collect(
        sources, take_typed(settings, ReadingOptions.declarations()), weight_kind or "auto"
    )
    shared, scorers = {"random_state": settings["random_state"]}, list[Any](metrics)
    for dataset in sets.values() if class_weight else ():
        shared["class_weight"] = weights_by_class(class_weight, dataset.rows.y.cat.categories)
    if cost:
        for dataset in sets.values():
            shared["cost_matrix"] = costs_by_class(cost, dataset.rows.y.cat.categories)
        scorers = [*(name for name in metrics if name != "cost"), mean_cost(shared["cost_matrix"])]
        metrics = [*metrics, "cost"]
    elif "cost" in metrics:
        raise InputError(Option("metrics", "cost"), " needs costs. Add --cost.")
    models = {text: _estimator(text, shared) for text in learners}

    result = experiment.compare(models, sets, metrics=scorers, splits=splits, **settings)
    summaries = [result.summary(name, baseline, t_test=t_test) for name in dict.fromkeys(metrics)]
    if save_splits is not None:
        text = json.dumps(result.splits, default=lambda rows: rows.tolist())
        write([f"{text}\n".encode()], save_splits)
    if scores_file is not None:
        write([markup.csv(result.scores).encode()], scores_file)
    if table_file is not None:
        write([_tables(summaries, _WRITERS[Path(table_file).suffix.lower()]).encode()], table_file)
    show(*map(str, summaries))
    if report is not None:
        curves = _curves(models, sets, result.scores)
        write([result.to_html(metrics, baseline, curves, t_test).encode()], report)
    if result.scores.empty:
        raise InputError("Every learner failed. See the reasons above.")


def _read_splits(path: str) -> Any:
    try:
        splits = json.loads(Path(path).read_bytes())
    except (ValueError, RecursionError):
        splits = None
    if not isinstance(splits, list | dict):
        raise InputError(
            Option("splits_file", path),
            " is not a JSON list of [train, test] row positions, such as [[[0, 1, 2], [3, 4]]].",
        )
    return splits


def _estimator(text: str, shared: dict[str, Any]) -> Any:
    """From such as ebp:confidence=0.1,min_cases=5, and the `shared` options that it takes."""
    from sklearn.tree import DecisionTreeClassifier

    from c45.comparison import Optimal
    from c45.estimators import classifiers
    from c45.pruning import METHODS

    name, _, listed = text.partition(":")
    one_of([*METHODS, "none", "optimal", *LEARNERS, "sklearn"]).check("learners", name)
    items = _BETWEEN_SETTINGS.split(listed) if listed else []
    if not all("=" in item for item in items):
        raise InputError(Option("learners", text), " lacks a value. Write NAME:OPTION=VALUE.")
    settings = dict(map(read_setting, items))
    if name == "sklearn":
        model = DecisionTreeClassifier(random_state=shared["random_state"])
        check_names(name, settings, model.get_params())
        return model.set_params(**settings)
    if name not in LEARNERS:
        settings = {"pruning": {"none": None, "optimal": Optimal()}.get(name, name)} | settings
    kind = LEARNERS.get(name, TreeLearner)
    settings = {key: shared[key] for key in shared.keys() & kind.declarations()} | settings
    try:
        return getattr(classifiers, kind.estimator)(**vars(kind.from_settings(settings)))
    except InputError as error:  # Its options are not flags of this command.
        raise InputError(Option("learners", text), f": {error}") from None


def _curves(models: dict[str, Any], sets: dict[str, Any], scores: Any) -> dict[str, Any]:
    """The first CCP learner's tree on the whole of each set, where it had prunings to choose."""
    learner = next((name for name in models if name.startswith("ccp")), None)
    names = scores.loc[scores["learner"] == learner, "dataset"].unique()
    with unwarned():  # Given on reading.
        trees = {f"{learner} on {n}": _fitted(models[str(learner)], sets[n].rows) for n in names}
    return {title: tree for title, tree in trees.items() if not tree.candidates.empty}


def _fitted(model: Any, rows: Any) -> Any:
    from c45.comparison.foreign import with_weight_kind

    model = with_weight_kind(model, rows.weight_kind)
    kinds = rows.kinds_with(model.categorical_features)
    return model.set_params(categorical_features=kinds).fit(*rows).tree_


def _tables(summaries: Sequence[Any], writer: str) -> str:
    """The summaries in turn. As CSV they share one header; a column tells them apart."""
    tables = [getattr(summary, writer)() for summary in summaries]
    if writer == "to_csv":
        return "".join([tables[0], *(table.partition("\n")[2] for table in tables[1:])])
    return "\n".join(tables)
