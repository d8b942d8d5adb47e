"""Rule sets: their speed beside C5.0's, and their error and size beside trees."""

from dataclasses import replace

import click

import c45
from benchmarks.console import Report, with_settings
from benchmarks.fit import race
from benchmarks.measure import Settings
from benchmarks.tables import WORKLOADS

TABLES = {
    name: replace(WORKLOADS[name], rows=50_000) for name in ("mixed", "numeric", "categorical")
}
QUALITY = dict.fromkeys(["tree error %", "rules error %"], ".1f") | dict.fromkeys(
    ["tree leaves", "tree nodes", "rules", "conditions"], "d"
)


@click.command()
@click.option("--quality", is_flag=True, help="Compare with pruned trees on the UCI sets instead.")
@with_settings
def rules(settings: Settings, quality: bool) -> None:
    """Make rules from 50,000 rows on one thread, beside C5.0, in processor seconds.

    Growth is included, and "leaves" counts the rules.
    """
    if quality:
        compare_with_trees(settings.seed)
    else:
        race(settings, settings.sources(TABLES, list(TABLES)), "c45-rules", ["c50-rules"])


def compare_with_trees(seed: int) -> None:
    """Errors over one 10-fold cross-validation, and the sizes of models of the whole set."""
    learners = {"tree": c45.C45Classifier(), "rules": c45.C45RulesClassifier()}
    sets = {name: c45.datasets.load(name) for name in c45.datasets.names("uci")}
    result = c45.compare(learners, sets, repeats=1, random_state=seed, progress=False)
    errors = result.scores.groupby(["dataset", "learner"])["error"].mean()
    report = Report(["set"], QUALITY)
    for name, rows in sets.items():
        tree, rule_set = learners["tree"].fit(*rows).tree_, learners["rules"].fit(*rows).rules_
        figures = [100 * errors[name, learner] for learner in learners]
        figures += [tree.n_leaves, tree.n_nodes, len(rule_set)]
        figures.append(sum(len(rule.conditions) for rule in rule_set))
        report.row([name], dict(zip(QUALITY, figures, strict=True)))
