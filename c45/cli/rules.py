"""`c45 rules`: turn a tree into a short list of rules, and say how well they do."""

import warnings
from typing import TYPE_CHECKING, Any

import click

from c45.cli import options
from c45.errors import InputWarning, Option
from c45.options import GrowthOptions

if TYPE_CHECKING:
    from c45.cli.report import Results
    from c45.rules import RuleSet
    from c45.tree import Tree


@click.command()
@click.argument("data")
@click.option("--save", "model_file", metavar="FILE", help="Write the model, for c45 predict.")
@click.option("--test", metavar="FILE", help="Count the errors on this file too.")
@click.option("--cv", "n_folds", type=int, metavar="FOLDS", help="Cross-validate too.")
@click.option("--trace", is_flag=True, help="Print the figures behind each dropped condition.")
@click.option("--confidence", default=0.25, show_default=True, help="Lower drops more conditions.")
@click.option("--fisher", type=float, help="Drop conditions not significant at this level too.")
@click.option("--redundancy", default=1.0, show_default=True, help="Higher keeps more rules.")
@options.reading_options
@options.hard_growth_options
@options.seed_option
@options.jobs_option
def rules(
    data: str,
    model_file: str | None,
    test: str | None,
    n_folds: int | None,
    trace: bool,
    reading: dict[str, Any],
    growth: GrowthOptions,
    random_state: int,
    n_jobs: int,
    **settings: Any,
) -> None:
    """Make ordered IF-THEN rules, and print them with their errors.

    DATA is a data file or the name of a bundled set, as for c45 fit.
    """
    from c45.cli import layout, report
    from c45.cli.outputs import check_output
    from c45.evaluation import Confusion, Rows, cross_validate
    from c45.export import to_text
    from c45.learning import learn
    from c45.persistence import Model, save
    from c45.rules import RuleOptions, make_rules
    from c45.schema import encode_training
    from c45.sources import read_rows

    rule_options = RuleOptions(**settings)
    if model_file is not None:
        check_output(Option("model_file", model_file), data, test)
    train, summary = read_rows(data, reading)

    def learner(rows: Rows) -> "tuple[Tree, RuleSet]":
        cases = encode_training(*rows)
        tree = learn(cases, growth, None, n_jobs=n_jobs, random_state=random_state).unpruned
        return tree, make_rules(tree, cases, rule_options, random_state, n_jobs)

    tree, rule_set = models = learner(train)
    if model_file is not None:
        params = vars(growth) | settings | {"random_state": random_state}
        del params["soft_thresholds"]
        fitted: dict[str, Tree | RuleSet] = {"rules_": rule_set, "unpruned_tree_": tree}
        save(Model("C45RulesClassifier", params, fitted), model_file)
    results = {"training": [Confusion.of(model, train, n_jobs) for model in models]}
    if test is not None:
        rows, test_summary = read_rows(test, reading, like=tree.schema)
        summary += f"\n{test_summary}"
        results["test"] = [Confusion.of(model, rows, n_jobs) for model in models]
    if n_folds is not None:
        with warnings.catch_warnings(action="ignore", category=InputWarning):  # Given once above.
            results[f"{n_folds}-fold"] = cross_validate(
                learner, train, n_folds, random_state=random_state, n_jobs=n_jobs
            )
    paragraphs = [summary]
    if trace:
        drops = rule_set.trace
        paragraphs += [
            f"Unpruned tree:\n{to_text(tree, node_numbers=True)}",
            f"Dropped conditions:\n{layout.frame_table(drops, 3) if len(drops) else 'none'}",
        ]
    layout.show(
        *paragraphs,
        str(rule_set),
        _sizes_and_errors(tree, rule_set, results),
        *report.confusions(results, train.y.cat.categories),
    )


def _sizes_and_errors(tree: "Tree", rule_set: "RuleSet", results: "Results") -> str:
    from c45.cli.layout import figure
    from c45.export.alignment import table

    columns = [
        ["", "unpruned tree", "rules"],
        ["size", f"{tree.n_leaves} leaves", f"{len(rule_set)} rules"],
        *(
            [f"{name} errors", *(f"{figure(c.errors)} ({c.error_rate:.1%})" for c in outcomes)]
            for name, outcomes in results.items()
        ),
    ]
    return table(zip(*columns, strict=True))
