"""What a comparison returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from c45.comparison.metrics import ALWAYS, PLACE, Record, Scorer, losses
from c45.comparison.splits import Design, Pairs, describe
from c45.comparison.summary import Summary
from c45.tree import Indices, Tree

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """The scores of learners on shared folds, as `compare` returns them. It prints its summary.

    Attributes
    ----------
    scores : DataFrame
        A row for each `dataset`, `learner`, `repeat` and `fold`, with its `error`, `nodes`,
        `leaves`, `fit_seconds` and further metrics.
    failures : DataFrame
        The same first four columns, the `metric` that was lost, and the `message`. A fit that
        failed is under the metric "error", and has lost them all.
    learners : list of str
    losses : list of str
        The metrics of which lower is better.
    test_to_train : dict
        By data set, the test rows per training row.
    method : str
        Such as "10 x 10-fold cross-validation".
    optimal : list of str
        The learners that were pruned by `Optimal`.
    """

    scores: pd.DataFrame
    failures: pd.DataFrame
    learners: list[str]
    losses: list[str]
    test_to_train: dict[str, float]
    method: str
    optimal: list[str]
    _designs: dict[str, Design]
    _about: dict[str, str]  # Each learner in words.

    @classmethod
    def of(
        cls,
        records: dict[tuple[str, str, int, int], Record],
        about: dict[str, str],
        metrics: dict[str, Scorer],
        designs: dict[str, Design],
        optimal: list[str],
    ) -> "Comparison":
        """A figure that fails in one fold is dropped from all: the rest would be a biased few."""
        sets, learners = list(designs), list(about)
        places = sorted(records, key=lambda p: (sets.index(p[0]), learners.index(p[1]), p[2:]))
        failed = [(*p, *item) for p in places for item in records[p].get("failures", {}).items()]
        figures = [*ALWAYS, *metrics]
        lost = {(dataset, learner, name) for dataset, learner, _, _, name, _ in failed}
        scores = pd.DataFrame(
            [
                [*p, *(None if (*p[:2], name) in lost else records[p][name] for name in figures)]
                for p in places
                if (*p[:2], "error") not in lost
            ],
            columns=[*PLACE, *figures],
        ).astype(dict.fromkeys(figures, float))
        failures = pd.DataFrame(failed, columns=[*PLACE, "metric", "message"])
        ratios = {name: design.test_to_train for name, design in designs.items()}
        method = describe(designs.values())
        return cls(
            scores, failures, learners, losses(metrics), ratios, method, optimal, designs, about
        )

    @cached_property
    def splits(self) -> dict[str, Pairs]:
        """By data set, the `(train, test)` row positions of each split, in order."""
        return {
            name: [(np.flatnonzero(each.train), np.flatnonzero(each.test)) for each in design]
            for name, design in self._designs.items()
        }

    @cached_property
    def pruning_sets(self) -> dict[str, list[Indices]]:
        """By data set, the training rows that `pruning_share` set aside in each split."""
        return {
            name: [np.flatnonzero(each.pruning) for each in design if each.pruning is not None]
            for name, design in self._designs.items()
        }

    def summary(
        self,
        metric: str = "error",
        baseline: str | None = None,
        alpha: float = 0.05,
        t_test: str = "corrected",
    ) -> Summary:
        """Sum up one metric, and test the learners' differences.

        Parameters
        ----------
        metric : str, default="error"
            A column of `scores`.
        baseline : str or None, default=None
            The learner that the others are tested against; by default the first.
        alpha : float, default=0.05
            The level of the tests.
        t_test : {"corrected", "plain"}, default="corrected"
            "plain" is the paired t-test of older papers. It takes the splits to be independent, so
            it finds too many differences. The corrected test's tally is shown under its own.

        Returns
        -------
        Summary
        """
        baseline = self.learners[0] if baseline is None else baseline
        return Summary(self, metric, baseline, alpha, t_test)

    def plot_critical_difference(self, metric: str = "error", alpha: float = 0.05) -> "Figure":
        """Plot average ranks, with bars over the learners that Nemenyi's test cannot tell apart.

        Parameters
        ----------
        metric, alpha
            As in `summary`.

        Returns
        -------
        matplotlib.figure.Figure
        """
        from c45.comparison.plots import critical_difference

        summary = self.summary(metric, alpha=alpha)
        return critical_difference(summary.ranks, summary.critical_difference)

    def plot_error_against_size(self, by_dataset: bool = False) -> "Figure":
        """Plot each tree learner's error against its nodes.

        Parameters
        ----------
        by_dataset : bool, default=False
            Give each data set a panel, in place of the means over all of them.

        Returns
        -------
        matplotlib.figure.Figure
        """
        from c45.comparison.plots import error_against_size

        return error_against_size(self.scores, by_dataset)

    def to_html(
        self,
        metrics: Sequence[str] = ("error",),
        baseline: str | None = None,
        curves: Mapping[str, Tree] | None = None,
        t_test: str = "corrected",
    ) -> str:
        """Write a whole page: a conclusion, the learners, summaries, tests and plots.

        Parameters
        ----------
        metrics : list of str, default=("error",)
            The columns of `scores` to sum up.
        baseline : str or None, default=None
            As in `summary`.
        curves : dict or None, default=None
            By title, trees that CCP pruned. Each one's pruning curve is drawn.
        t_test : {"corrected", "plain"}, default="corrected"
            As in `summary`.

        Returns
        -------
        str
        """
        from c45.comparison.report import page

        names = [metrics] if isinstance(metrics, str) else dict.fromkeys(metrics or ["error"])
        return page([self.summary(name, baseline, t_test=t_test) for name in names], curves or {})

    def __repr__(self) -> str:
        return str(self.summary())

    def _repr_html_(self) -> str:
        return self.summary().to_html()
