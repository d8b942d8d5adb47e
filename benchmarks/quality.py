"""Error, size and log loss of the automatic tree and of boosting, as ratios to plain C4.5."""

from functools import partial
from pathlib import Path
from typing import Any

import click
import numpy as np

import c45
from benchmarks.console import Report
from c45.comparison.metrics import log_loss

HALVES = {
    "development": "anneal autos colic credit-g glass heart-h hypothyroid kr-vs-kp lymph segment "
    "sonar vehicle",
    "held out": "audiology breast-w credit-a diabetes heart-c hepatitis iris labor primary-tumor "
    "sick soybean vote",
}
FIGURES = dict.fromkeys(["error", "used leaves", "log loss", "fit_seconds"], ".3f")
LEAST_PROBABILITY = 0.001


def used_leaves(model: Any, X: Any, y: Any) -> float:
    trees = model.committee_.trees if hasattr(model, "committee_") else [model.tree_]
    return sum(np.count_nonzero(tree.weight[tree.is_leaf]) for tree in trees)


@click.command()
@click.argument("learner", type=click.Choice(["auto", "boost"]))
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def quality(learner: str, folder: Path) -> None:
    """Cross-validate on 2 x 10 folds of 24 UCI sets, whose ARFF files are in FOLDER."""
    rival = c45.AutoTreeClassifier() if learner == "auto" else c45.C45BoostClassifier()
    halves = {half: names.split() for half, names in HALVES.items()}
    names = [name for half in halves.values() for name in half]
    sets = {name: c45.read(next(folder.glob(f"{name}.arff*"))) for name in names}
    scores = c45.compare(
        {"plain": c45.C45Classifier(), learner: rival},
        sets,
        repeats=2,
        metrics={
            "used leaves": used_leaves,
            "log loss": partial(log_loss, least=LEAST_PROBABILITY),
        },
    ).scores
    means = scores.groupby(["learner", "dataset"])[list(FIGURES)].mean()
    ratios = means.loc[learner] / means.loc["plain"]
    report = Report(["set"], FIGURES)
    for title, chosen in ({name: [name] for name in names} | halves | {"all": names}).items():
        report.row([title], np.exp(np.log(ratios.loc[chosen]).mean()).to_dict())
