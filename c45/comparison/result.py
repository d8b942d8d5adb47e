"""What a comparison returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from c45.comparison.metrics import ALWAYS, PLACE, Record
from c45.comparison.summary import Summary
from c45.tree import Tree

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """The scores of learners on shared folds. It prints as its summary."""

    scores: pd.DataFrame  # A row for each data set, learner, repeat and fold.
    failures: pd.DataFrame  # The same four columns, and the message.
    learners: list[str]
    test_to_train: dict[str, float]  # By data set: test rows per training row.
    method: str  # Such as "10 x 10-fold cross-validation".

    @classmethod
    def of(
        cls,
        records: dict[tuple[str, str, int, int], Record],
        learners: list[str],
        metrics: list[str],
        test_to_train: dict[str, float],
        method: str,
    ) -> "Comparison":
        """A figure that fails in one fold is dropped from all: the rest would be a biased few."""
        sets = list(test_to_train)
        places = sorted(records, key=lambda p: (sets.index(p[0]), learners.index(p[1]), p[2:]))
        failed = [place for place in places if "failure" in records[place]]
        figures = [*ALWAYS, *metrics]
        lost = {(*p[:2], name) for p in failed for name in figures if name not in records[p]}
        scores = pd.DataFrame(
            [
                [*p, *(None if (*p[:2], name) in lost else records[p][name] for name in figures)]
                for p in places
                if (*p[:2], "error") not in lost
            ],
            columns=[*PLACE, *figures],
        ).astype(dict.fromkeys(figures, float))
        messages = [[*place, records[place]["failure"]] for place in failed]
        failures = pd.DataFrame(messages, columns=[*PLACE, "message"])
        return cls(scores, failures, learners, test_to_train, method)

    def summary(
        self, metric: str = "error", baseline: str | None = None, alpha: float = 0.05
    ) -> Summary:
        """Means and tests at the level `alpha` against a baseline, by default the first learner."""
        return Summary(self, metric, self.learners[0] if baseline is None else baseline, alpha)

    def plot_critical_difference(self, metric: str = "error", alpha: float = 0.05) -> "Figure":
        """Average ranks, with bars over the learners that Nemenyi's test cannot tell apart."""
        from c45.comparison.plots import critical_difference

        summary = self.summary(metric, alpha=alpha)
        return critical_difference(summary.ranks, summary.critical_difference)

    def plot_error_against_size(self, by_dataset: bool = False) -> "Figure":
        """Each tree learner's error and nodes: averaged over the sets, or in a panel for each."""
        from c45.comparison.plots import error_against_size

        return error_against_size(self.scores, by_dataset)

    def to_html(
        self,
        metrics: Sequence[str] = ("error",),
        baseline: str | None = None,
        curves: Mapping[str, Tree] | None = None,
    ) -> str:
        """A whole page of summaries, tests and plots. `curves` names trees that CCP pruned."""
        from c45.comparison.report import page

        names = [metrics] if isinstance(metrics, str) else dict.fromkeys(metrics or ["error"])
        return page([self.summary(metric, baseline) for metric in names], curves or {})

    def __repr__(self) -> str:
        return str(self.summary())

    def _repr_html_(self) -> str:
        return self.summary().to_html()
