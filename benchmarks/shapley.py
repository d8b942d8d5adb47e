"""Shapley values: their speed beside the `shap` package's, on the very same trees."""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from time import process_time
from timeit import Timer
from typing import Any

import click
import numpy as np

import c45
from benchmarks.console import Report, with_settings
from benchmarks.measure import Figures, Settings, best_time
from benchmarks.peers.learner import AbsentError
from benchmarks.tables import gaussian

# The training rows, the options, and the rows in a batch. Smoothing puts every class in each leaf.
TREES: dict[str, tuple[int, dict[str, Any], int]] = {
    "small": (2_000, {"max_depth": 3}, 10_000),
    "medium": (2_000, {}, 1_000),
    "large": (100_000, {}, 50),
    "large, smoothed": (100_000, {"smoothing": "parent"}, 50),
}
COLUMNS = {
    "leaves": "d",
    "rows": "d",
    "c45 ms": ".3f",
    "shap ms": ".3f",
    "c45 / shap": ".2f",
    "difference": ".0e",
}


@click.command()
@with_settings
def shapley(settings: Settings) -> None:
    """Explain one row and a batch on one thread, beside shap, in processor time.

    What either prepares once for a tree is left out, and so is shap's check of the sums.
    """
    report = Report(["tree", "classes"], COLUMNS)
    for name, (_, _, batch) in TREES.items():
        for n_classes in (2, 26):
            for n_rows in (1, batch):
                figures = settings.isolated(measure, settings, name, n_classes, n_rows)
                report.row([name, str(n_classes)], figures)


def measure(settings: Settings, name: str, n_classes: int, n_rows: int) -> Figures:
    if not find_spec("shap"):
        raise AbsentError
    rng, (n_cases, options, _) = np.random.default_rng(settings.seed), TREES[name]
    X, y, _ = gaussian(rng, round(n_cases * settings.scale), classes=n_classes)
    tree = c45.C45Classifier(pruning=None, **options).fit(X.to_numpy(), y).tree_
    rows = gaussian(rng, n_rows).X.to_numpy()
    ours = partial(tree.shap_values, rows)
    theirs = partial(tree_explainer(tree).shap_values, rows, check_additivity=False)

    def milliseconds(call: Callable[[], Any]) -> float:
        # Under a limit on processor time the clock is coarse, so quick calls are timed together.
        timer = Timer(call, timer=process_time)
        n_calls, seconds = timer.autorange()
        return 1000 * best_time(partial(timer.timeit, n_calls), settings.repeats, seconds) / n_calls

    difference = np.abs(ours() - theirs()).max()
    times = milliseconds(ours), milliseconds(theirs)
    figures = [tree.n_leaves, n_rows, *times, times[0] / times[1], difference]
    return dict(zip(COLUMNS, figures, strict=True))


def tree_explainer(tree: c45.Tree) -> Any:
    """shap's explainer for a tree whose tests are all thresholds."""
    import shap

    left = np.where(tree.is_leaf, -1, tree.shape.first_child)
    arrays = {
        "children_left": left,
        "children_right": np.where(tree.is_leaf, -1, left + 1),
        "children_default": left,
        "features": tree.tests.attribute,
        "thresholds": tree.tests.threshold,
        "values": tree.probabilities,
        "node_sample_weight": tree.weight,
    }
    return shap.TreeExplainer({"trees": [{key: array.copy() for key, array in arrays.items()}]})
