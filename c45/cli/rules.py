"""`c45 rules`: turn a tree into a short list of rules, and say how well they do."""

from typing import Any

import click

from c45.cli import options
from c45.options import GrowthOptions


@click.command()
@click.argument("data")
@options.save_option
@options.full_option
@options.test_option
@options.cv_option
@click.option("--trace", is_flag=True, help="Print the figures behind each dropped condition.")
@click.option("--confidence", default=0.25, show_default=True, help="Lower drops more conditions.")
@click.option("--fisher", type=float, help="Drop conditions not significant at this level too.")
@click.option("--redundancy", default=1.0, show_default=True, help="Higher keeps more rules.")
@options.reading_options
@options.weight_kind_option
@options.hard_growth_options
@options.seed_option
@options.jobs_option
def rules(
    trace: bool,
    confidence: float,
    fisher: float | None,
    redundancy: float,
    growth: GrowthOptions,
    **job: Any,
) -> None:
    """Make ordered IF-THEN rules, and print them with their errors.

    DATA is a data file or the name of a bundled set, as for c45 fit.
    """
    from c45.cli.rule_learner import RuleLearner
    from c45.cli.run import run
    from c45.rules import RuleOptions

    flags = click.get_current_context().params
    for_rules = {name: value for name, value in vars(growth).items() if name in flags}
    settings = RuleOptions(confidence, fisher, redundancy)
    run(RuleLearner(for_rules, settings, trace, job["random_state"], job["n_jobs"]), **job)
