"""`c45 fit`: grow a tree, prune it, and say how well it does."""

import warnings
from typing import TYPE_CHECKING, Any

import click

from c45.cli import options
from c45.errors import InputWarning, Option
from c45.options import GrowthOptions

if TYPE_CHECKING:
    from c45.pruning import Pruner


@click.command()
@click.argument("data")
@click.option("--save", "model_file", metavar="FILE", help="Write the model, for c45 predict.")
@click.option("--draw", "picture", metavar="FILE", help="Draw the tree as .svg, .html or .dot.")
@click.option("--test", metavar="FILE", help="Count the errors on this file too.")
@click.option("--cv", "n_folds", type=int, metavar="FOLDS", help="Cross-validate too.")
@click.option("--unpruned", is_flag=True, help="Print the tree before pruning too.")
@click.option("--trace", is_flag=True, help="Print the figures behind each pruning decision.")
@options.pruning_options
@click.option("--holdout", metavar="FILE", help="Prune on these rows, and grow on all of DATA.")
@options.id3_option
@options.reading_options
@options.growth_options
@options.seed_option
@options.jobs_option
def fit(
    data: str,
    model_file: str | None,
    picture: str | None,
    test: str | None,
    n_folds: int | None,
    unpruned: bool,
    trace: bool,
    pruner: "Pruner | None",
    holdout: str | None,
    reading: dict[str, Any],
    growth: GrowthOptions,
    random_state: int,
    n_jobs: int,
) -> None:
    """Grow and prune a tree, and print it with its errors.

    DATA is an ARFF, C4.5, CSV, Excel or Parquet file, - for standard input, or the name of a
    bundled set such as vote.
    """
    from c45.cli import layout, report
    from c45.cli.outputs import check_output
    from c45.cli.picture import check_picture, draw
    from c45.evaluation import Confusion, Rows, cross_validate
    from c45.learning import Learned, learn
    from c45.persistence import Model, save
    from c45.schema import encode_cases, encode_training
    from c45.sources import read_rows

    if model_file is not None:
        check_output(Option("model_file", model_file), data, test, holdout)
    if picture is not None:
        check_picture(Option("picture", picture), data, test, holdout)
    train, summary = read_rows(data, reading)
    held_rows = None
    if holdout is not None:
        held_rows, held_summary = read_rows(holdout, reading, like=encode_training(*train).schema)
        summary += f"\n{held_summary}"

    def learner(rows: Rows) -> Learned:
        cases = encode_training(*rows)
        held = None if held_rows is None else encode_cases(cases.schema, *held_rows)
        return learn(cases, growth, pruner, holdout=held, n_jobs=n_jobs, random_state=random_state)

    trees = learner(train)
    if model_file is not None:  # At once, so that a bad test file or a closed pipe loses nothing.
        params = vars(growth) | {"pruning": pruner, "random_state": random_state}
        fitted = {"tree_": trees.pruned, "unpruned_tree_": trees.unpruned}
        save(Model("C45Classifier", params, fitted), model_file)
    if picture is not None:
        draw(trees.pruned, picture, with_cuts=unpruned)
    results = {"training": [Confusion.of(tree, train, n_jobs) for tree in trees]}
    if test is not None:
        rows, test_summary = read_rows(test, reading, like=trees.pruned.schema)
        summary += f"\n{test_summary}"
        results["test"] = [Confusion.of(tree, rows, n_jobs) for tree in trees]
    if n_folds is not None:
        with warnings.catch_warnings(action="ignore", category=InputWarning):  # Given once above.
            results[f"{n_folds}-fold"] = cross_validate(
                learner, train, n_folds, random_state=random_state, n_jobs=n_jobs
            )
    layout.show(
        summary,
        *report.trees(trees, pruner, unpruned=unpruned, trace=trace),
        report.sizes_and_errors(trees, results),
        *report.confusions(results, train.y.cat.categories),
    )
