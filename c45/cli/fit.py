"""`c45 fit`: grow a tree, prune it, and say how well it does."""

from typing import TYPE_CHECKING, Any

import click

from c45.cli import options
from c45.errors import Option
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
@click.option("--boost", "n_estimators", type=int, metavar="ROUNDS", help="Make trees that vote.")
@options.pruning_options
@click.option("--holdout", metavar="FILE", help="Prune on these rows, and grow on all of DATA.")
@options.cost_options
@options.id3_option
@options.reading_options
@options.growth_options
@options.seed_option
@options.jobs_option
def fit(
    picture: str | None,
    unpruned: bool,
    trace: bool,
    n_estimators: int | None,
    pruner: "Pruner | None",
    holdout: str | None,
    costs: dict[tuple[str, str], float] | None,
    growth: GrowthOptions,
    **job: Any,
) -> None:
    """Grow and prune a tree, and print it with its errors.

    DATA is an ARFF, C4.5, CSV, Excel or Parquet file, - for standard input, or the name of a
    bundled set such as vote.
    """
    from c45.cli.boost import BoostLearner, boost_options
    from c45.cli.learners import TreeLearner
    from c45.cli.picture import check_picture
    from c45.cli.run import run

    if n_estimators is not None:
        settings = boost_options(click.get_current_context(), {"cost", *job, *job["reading"]})
        run(BoostLearner(settings, job["n_jobs"], costs), **job)
        return
    if picture is not None:
        check_picture(Option("picture", picture), job["data"], job["test"], holdout)
    seed, n_jobs = job["random_state"], job["n_jobs"]
    learner = TreeLearner(growth, pruner, holdout, picture, unpruned, trace, seed, n_jobs, costs)
    run(learner, holdout, **job)
