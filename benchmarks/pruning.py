"""The time of each pruning pass, beside the time that growing the tree took."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from time import perf_counter

import click

from benchmarks.console import Report, names_argument, with_settings
from benchmarks.measure import Figures, Settings, best_time
from benchmarks.tables import WORKLOADS, Source
from c45.growth import GrowthOptions, grow
from c45.pruning import CCP, CVP, EBP, MDL, MEP, PEP, REP, MaxLeaves
from c45.schema import encode_cases, encode_training
from c45.tree import Evidence, Tree

# The rows that give a tree of about 50,000 nodes.
ROWS = {"numeric": 1_000_000, "multiclass": 180_000, "categorical": 160_000, "mixed": 80_000}
PASSES = {
    "pep": PEP(),
    "mep": MEP(),
    "ebp, no raising": EBP(raising=False),
    "cvp at 6.63": CVP(6.63),
    "mdl": MDL(),
    "max_leaves 10": MaxLeaves(10),
    "ccp at 0.0001": CCP(1e-4),
    "rep (rows)": REP(),
    "ebp (rows)": EBP(),
}


def measure_passes(source: Source, repeats: int) -> Figures:
    train, test = source()
    cases = encode_training(*train)
    evidence = Evidence(cases, encode_cases(cases.schema, *test))
    tree = grow(cases, GrowthOptions())

    def seconds(job: Callable[[Tree], object]) -> float:
        fresh = replace(tree)  # It has none of the figures that a tree works out once and keeps.
        start = perf_counter()
        job(fresh)
        return perf_counter() - start

    jobs: dict[str, Callable[[Tree], object]] = {
        "growing": lambda _: grow(cases, GrowthOptions()),
        **{name: partial(pruner.prune, evidence=evidence) for name, pruner in PASSES.items()},
        "ccp path": CCP().path,
    }
    times = {name: best_time(partial(seconds, job), repeats) for name, job in jobs.items()}
    return {"nodes": tree.n_nodes, "times": times}


@click.command()
@names_argument(ROWS)
@with_settings
def pruning(settings: Settings, names: list[str]) -> None:
    """Prune a tree of about 50,000 nodes in every way.

    Encoding is left out of all times. A pass marked (rows) also sends rows down the tree.
    """
    report = Report(["table", "pass"], {"nodes": ",", "seconds": ".4f", "x growing": ".3f"})
    for name in names:
        source = replace(WORKLOADS[name], rows=ROWS[name]).source(settings.scale, settings.seed)
        figures = settings.isolated(measure_passes, source, settings.repeats)
        times = figures.get("times", {})
        if not times:
            report.row([name, ""], figures)
        for job, seconds in times.items():
            share = seconds / times["growing"]
            report.row([name, job], figures | {"seconds": seconds, "x growing": share})
