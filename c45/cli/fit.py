"""`c45 fit`: grow a tree, prune it, and say how well it does."""

from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from c45.cli import options
from c45.errors import Option
from c45.options import GrowthOptions

if TYPE_CHECKING:
    from c45.pruning import Pruner


@click.command()
@click.argument("data")
@options.save_option
@options.full_option
@click.option("--draw", "picture", metavar="FILE", help="Draw the tree as .svg, .html or .dot.")
@options.test_option
@options.cv_option
@click.option("--unpruned", is_flag=True, help="Print the tree before pruning too.")
@click.option("--trace", is_flag=True, help="Print the figures behind each pruning decision.")
@click.option("--auto", is_flag=True, help="Choose the settings by cross-validation.")
@click.option("--boost", "n_estimators", type=int, metavar="ROUNDS", help="Make trees that vote.")
@options.pruning_options
@click.option("--holdout", metavar="FILE", help="Prune on these rows, and grow on all of DATA.")
@options.cost_options
@options.id3_option
@options.reading_options
@options.weight_kind_option
@options.growth_options
@options.seed_option
@options.jobs_option
def fit(
    picture: str | None,
    unpruned: bool,
    trace: bool,
    auto: bool,
    n_estimators: int | None,
    pruner: "Pruner | None",
    holdout: str | None,
    growth: GrowthOptions,
    **job: Any,
) -> None:
    """Grow and prune a tree, and print it with its errors.

    DATA is an ARFF, C4.5, CSV, Excel or Parquet file, - for standard input, or the name of a
    bundled set such as vote.
    """
    from c45.cli.run import run

    context, seed, n_jobs = click.get_current_context(), job["random_state"], job["n_jobs"]
    of_any_learner = {"cost", *job, *job["reading"]}
    if picture is not None:
        from c45.cli.picture import check_picture

        check_picture(Option("picture", picture))
    if n_estimators is not None:
        from c45.cli.boost_learner import BoostLearner, boost_options

        settings = boost_options(_typed(context, of_any_learner), context.params)
        run(BoostLearner(settings, n_jobs), **job)
    elif auto:
        from c45.cli.auto_learner import AutoLearner

        if typed := _typed(context, of_any_learner | {"auto", "picture", "unpruned", "trace"}):
            raise click.UsageError(f"--auto chooses what {typed[0].opts[0]} would set. Drop one.")
        run(AutoLearner(picture, unpruned, trace, seed, n_jobs), picture=picture, **job)
    else:
        from c45.cli.tree_learner import TreeLearner

        learner = TreeLearner(picture, unpruned, trace, growth, pruner, holdout, seed, n_jobs)
        run(learner, holdout, picture=picture, **job)


def _typed(context: click.Context, besides: set[str]) -> list[click.Parameter]:
    return [
        flag
        for flag in context.command.params
        if flag.name not in besides
        and context.get_parameter_source(str(flag.name)) is ParameterSource.COMMANDLINE
    ]
