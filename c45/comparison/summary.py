"""One metric of a comparison, summed up as papers do."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from c45.comparison import markup, statistics
from c45.comparison.metrics import PLACE
from c45.options.declaration import fraction, one_of

if TYPE_CHECKING:
    from c45.comparison.result import Comparison

T_TESTS = {"corrected": "corrected resampled t-test", "plain": "plain paired t-test"}
_MARKS = {"win": " +", "loss": " -", "over": " o", "under": " u"}
_NONE = ("", "n/a")
_SIZES = ("nodes", "leaves")
_DECIMALS = {"error": 2, "nodes": 1, "leaves": 1, "fit_seconds": 4}


@dataclass(frozen=True, eq=False, repr=False)
class Summary:
    """One metric's means and tests, as `Comparison.summary` returns them. It prints as a table.

    Its DataFrames have a row for each data set and a column for each learner.

    Attributes
    ----------
    comparison : Comparison
    metric, baseline : str
    alpha : float
    t_test : str
    """

    comparison: "Comparison"
    metric: str
    baseline: str
    alpha: float
    t_test: str = "corrected"

    def __post_init__(self) -> None:
        one_of(list(self.comparison.scores.columns[len(PLACE) :])).check("metric", self.metric)
        one_of(self.comparison.learners).check("baseline", self.baseline)
        fraction().check("alpha", self.alpha)
        one_of(T_TESTS).check("t_test", self.t_test)

    @cached_property
    def means(self) -> pd.DataFrame:
        """The mean over the folds, or NaN if the learner failed."""
        return self._by_cell(lambda scores, _baseline, _ratio: scores.mean())

    @cached_property
    def standard_errors(self) -> pd.DataFrame:
        """Those of the means, with Nadeau and Bengio's correction unless the t-test is plain."""
        return self._by_cell(
            lambda scores, _, ratio: statistics.corrected_standard_error(scores.dropna(), ratio)
        )

    @cached_property
    def p_values(self) -> pd.DataFrame:
        """The p-values of the t-test against the baseline."""
        return self._by_cell(
            lambda scores, baseline, ratio: (
                statistics.corrected_t_test((scores - baseline).dropna(), ratio).p_value
            )
        ).drop(columns=self.baseline)

    @cached_property
    def verdicts(self) -> pd.DataFrame:
        """Whether each learner has a "win", a "tie" or a "loss" against the baseline.

        In size against the optimally pruned tree, it prunes "over" or "under", or has a "tie".
        """
        p, (less, same, more) = self.p_values, self._words
        words = np.where(p < self.alpha, np.where(self._excess < 0, less, more), same)
        return pd.DataFrame(words, p.index, p.columns).where(p.notna())

    @cached_property
    def wilcoxon(self) -> pd.Series:
        """By learner, the p-value of the signed-ranks test against the baseline across sets."""
        tests = {name: statistics.wilcoxon(gaps.dropna()) for name, gaps in self._excess.items()}
        return pd.Series({name: test.p_value for name, test in tests.items()}, dtype=float)

    @cached_property
    def ranks(self) -> pd.Series:
        """Average ranks, 1 for the best, on the sets where every learner with a result has one."""
        complete = self._complete
        ranks = math.nan if complete.empty else statistics.average_ranks(complete)
        return pd.Series(ranks, complete.columns, float)

    @cached_property
    def friedman(self) -> statistics.Outcome | None:
        """Friedman's `statistic` and `p_value`, or None unless two learners share two sets."""
        return statistics.friedman(self._complete) if min(self._complete.shape) > 1 else None

    @cached_property
    def critical_difference(self) -> float:
        """The gap in `ranks` beyond which Nemenyi's test separates two learners."""
        n_sets, n_learners = self._complete.shape
        if self.friedman is None:
            return math.nan
        return statistics.critical_difference(n_learners, n_sets, self.alpha)

    def to_frame(self) -> pd.DataFrame:
        """A row for each data set and learner, with the figures unrounded."""
        tables = {
            "mean": self.means,
            "standard_error": self.standard_errors,
            "p_value": self.p_values,
            "verdict": self.verdicts,
        }
        if self.t_test == "plain":
            tables["corrected_p_value"] = self._corrected.p_values
        index = pd.MultiIndex.from_product(self.means.axes)
        cells = {name: t.reindex_like(self.means).to_numpy().ravel() for name, t in tables.items()}
        return pd.DataFrame({"metric": self.metric, **cells}, index).reset_index()

    def to_csv(self) -> str:
        """The text of `to_frame` as CSV."""
        return markup.csv(self.to_frame())

    def to_markdown(self) -> str:
        """The printed table in Markdown."""
        return markup.markdown(self._page())

    def to_latex(self) -> str:
        """The printed table in LaTeX. It needs no package."""
        return markup.latex(self._page())

    def to_html(self) -> str:
        """The printed table as a part of an HTML page."""
        return markup.html(self._page())

    def __repr__(self) -> str:
        return markup.text(self._page())

    _repr_html_ = to_html

    @cached_property
    def _corrected(self) -> "Summary":
        return replace(self, t_test="corrected")

    @property
    def _is_loss(self) -> bool:
        return self.metric in self.comparison.losses

    @property
    def _rivals(self) -> list[str]:
        """The learners that can be the best. An optimal tree cannot: it has seen the test rows."""
        return [name for name in self.comparison.learners if name not in self.comparison.optimal]

    @property
    def _judges_pruning(self) -> bool:
        """A tree that is smaller than the optimal one has not won: it was pruned too far."""
        return self.metric in _SIZES and self.baseline in self.comparison.optimal

    @property
    def _words(self) -> tuple[str, str, str]:
        return ("over", "tie", "under") if self._judges_pruning else ("win", "tie", "loss")

    @cached_property
    def _folds(self) -> dict[Any, pd.DataFrame]:
        """By data set, a row for each fold and a column for each learner."""
        return {
            name: scores.pivot(
                index=["repeat", "fold"], columns="learner", values=self.metric
            ).reindex(columns=self.comparison.learners)
            for name, scores in self.comparison.scores.groupby("dataset")
        }

    def _by_cell(self, figure: Callable[[pd.Series, pd.Series, float], float]) -> pd.DataFrame:
        ratios, learners = self.comparison.test_to_train, self.comparison.learners
        if self.t_test == "plain":  # The correction adds this ratio, and nothing else.
            ratios = dict.fromkeys(ratios, 0.0)
        rows = {
            name: [figure(folds[each], folds[self.baseline], ratios[name]) for each in learners]
            for name, folds in self._folds.items()
        }
        table = pd.DataFrame(list(rows.values()), list(rows), learners, float).reindex(list(ratios))
        return table.rename_axis(index="dataset", columns="learner")

    @property
    def _losses(self) -> pd.DataFrame:
        return self.means if self._is_loss else -self.means

    @property
    def _excess(self) -> pd.DataFrame:
        return self._losses.drop(columns=self.baseline).sub(self._losses[self.baseline], axis=0)

    @property
    def _complete(self) -> pd.DataFrame:
        return self._losses.dropna(axis=1, how="all").dropna()

    def _page(self) -> markup.Page:
        learners, unit = self.comparison.learners, " (%)" if self.metric == "error" else ""
        spread = f" ± {'corrected ' * (self.t_test == 'corrected')}standard error"
        spread *= bool(self.standard_errors.count().any())
        title = f"{self.metric}{unit}: mean{spread}, {self.comparison.method}"
        body = [[str(name), *(self._cell(name, x) for x in learners)] for name in self.means.index]
        foot = [
            [label, *(cells.get(learner, "") for learner in learners)]
            for label, cells in self._totals().items()
        ]
        best = frozenset(self._best(body, foot))
        return markup.Page(title, ["dataset", *learners], body, foot, list(self._notes()), best)

    def _best(self, body: list[list[str]], foot: list[list[str]]) -> Iterator[tuple[int, int]]:
        """The row and column of each best figure. Those that print alike share the honour."""
        columns = [self.comparison.learners.index(name) + 1 for name in self._rivals]
        for row, cells in enumerate([] if self._judges_pruning else [*body, *foot], 1):
            total = cells[0] if row > len(body) else "mean"
            if not total.endswith(("mean", "rank")):
                continue
            sign = 1 if self._is_loss or total.endswith("rank") else -1
            shown = {i: sign * float(cells[i].split()[0]) for i in columns if cells[i] not in _NONE}
            if len(figures := set(shown.values())) > 1:
                yield from ((row, i) for i, figure in shown.items() if figure == min(figures))

    def _cell(self, dataset: str, learner: str) -> str:
        mean, spread = self.means[learner][dataset], self.standard_errors[learner][dataset]
        if math.isnan(mean):
            return "n/a"
        mark = "" if learner == self.baseline else _MARKS.get(self.verdicts[learner][dataset], "")
        return " ± ".join(self._figure(x) for x in (mean, spread) if not math.isnan(x)) + mark

    def _figure(self, value: float) -> str:
        return f"{value * (100 if self.metric == 'error' else 1):.{_DECIMALS.get(self.metric, 3)}f}"

    def _tally(self) -> dict[Any, str]:
        return {
            learner: "/".join(str((words == word).sum()) for word in self._words)
            for learner, words in self.verdicts.items()
        }

    def _totals(self) -> dict[str, dict[Any, str]]:
        totals = {"/".join(self._words): tally} if (tally := self._tally()) else {}
        if tally and self.t_test == "plain":
            totals["if corrected"] = self._corrected._tally()
        if self.friedman:
            shared, is_size = self.means.reindex_like(self._complete), self.metric in _SIZES
            means = statistics.geometric_means(shared) if is_size else shared.mean()
            figures = dict(zip(shared, map(self._figure, means), strict=True))
            totals["geometric mean" if is_size else "mean"] = figures
            totals["average rank"] = self.ranks.map("{:.2f}".format).to_dict()
            totals["Wilcoxon p"] = self.wilcoxon.dropna().map("{:.3g}".format).to_dict()
        return totals

    def _notes(self) -> Iterator[str]:
        if len(self.comparison.learners) > 1:
            better = "lower" if self._is_loss else "higher"
            marks = f"A + is better ({better}) and a - is worse"
            if self._judges_pruning:
                marks = "An o (over-pruned) is smaller and a u (under-pruned) is larger"
            yield f"{marks} than {self.baseline}, by the {T_TESTS[self.t_test]} at {self.alpha:g}."
        if self.friedman:
            yield (
                f"Friedman's test on {len(self._complete)} sets: p = {self.friedman.p_value:.3g}. "
                f"Nemenyi's critical difference in rank: {self.critical_difference:.2f}."
            )
            if left_out := ", ".join(self.means.index.drop(self._complete.index)):
                yield f"The mean and ranks leave out {left_out}, where a learner has no result."
        failures = self.comparison.failures
        failures = failures[failures["metric"].isin(["error", self.metric])]
        firsts = failures.drop_duplicates(["dataset", "learner"])
        for (dataset, message), alike in firsts.groupby(["dataset", "message"], sort=False):
            yield f"Failed on {dataset}: {', '.join(alike['learner'])}. {message}"
