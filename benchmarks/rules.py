"""Rule sets: their speed beside C5.0's, and their error and size beside trees."""

from statistics import geometric_mean

import click

from benchmarks.console import Report, with_settings
from benchmarks.measure import Settings, measure_fit
from benchmarks.tables import WORKLOADS

ROWS = 50_000
TABLES = ("mixed", "numeric", "categorical")
TIMES = {"seconds": ".3f", "x c45": ".1f", "extra MiB": ".0f", "rules": "d", "error %": ".1f"}
QUALITY = dict.fromkeys(["tree error %", "rules error %"], ".1f") | dict.fromkeys(
    ["tree leaves", "tree nodes", "rules", "conditions"], "d"
)


@click.command()
@click.option("--quality", is_flag=True, help="Compare with pruned trees on the UCI sets instead.")
@with_settings
def rules(settings: Settings, quality: bool) -> None:
    """Make rules from 50,000 rows on one thread, growth included, beside C5.0."""
    if quality:
        compare_with_trees(settings.seed)
        return
    report, ratios = Report(["table", "learner"], TIMES), []
    for table in TABLES:
        workload = WORKLOADS[table]
        source = workload.source(settings.scale * ROWS / workload.rows, settings.seed)
        ours, theirs = (
            settings.isolated(measure_fit, learner, source, settings.repeats)
            for learner in ("c45-rules", "c50-rules")
        )
        if "seconds" in ours and "seconds" in theirs:
            theirs["x c45"] = theirs["seconds"] / ours["seconds"]
            ratios.append(theirs["x c45"])
        for learner, figures in (("c45", ours), ("c50", theirs)):
            size = {"rules": figures["leaves"]} if "leaves" in figures else {}
            report.row([table, learner], figures | size)
    if ratios:
        click.echo(f"Geometric mean {geometric_mean(ratios):.1f}x over {len(ratios)} tables.")


def compare_with_trees(seed: int) -> None:
    """Errors over one 10-fold cross-validation, and the sizes of models of the whole set."""
    import c45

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
