"""Generalising rules by dropping conditions (Quinlan, 1993, chapter 5).

All rules advance together, by one dropped condition a round.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from c45.checks import check_fraction, check_number
from c45.parallel import count_threads, for_each_range
from c45.pruning.bounds import Bound, error_bound
from c45.rules import _cover
from c45.rules.coverage import Body, Coverage, RowSets, row_sets, starts_of
from c45.rules.fisher import fisher_tail
from c45.rules.trace import COLUMNS, REASONS
from c45.schema import Cases
from c45.tree import Floats, Indices
from c45.tree.shape import sum_by

TIE = 1e-9
_ROWS_PER_TASK = 1 << 25  # counted once for each rule


@dataclass(frozen=True)
class RuleOptions:
    """The defaults are those of C4.5 Release 8. `C45RulesClassifier` documents each option."""

    confidence: float = 0.25
    fisher: float | None = None
    redundancy: float = 1.0

    def __post_init__(self) -> None:
        check_fraction("confidence", self.confidence)
        check_number("redundancy", self.redundancy, 0.01)
        if self.fisher is not None:
            check_fraction("fisher", self.fisher)

    @property
    def bound(self) -> Bound:
        return error_bound("release8", self.confidence)


class Candidate(NamedTuple):
    """A rule that can lose no more conditions."""

    source: int  # the position of the rule that it started as
    body: Body
    cover: float
    errors: float
    rate: float  # pessimistic


class Verdict(NamedTuple):
    """By rule: its pessimistic error rate, and its weakest condition with the rate without it."""

    rate: Floats
    weakest: Indices
    rate_without: Floats
    reason: Indices  # for dropping a condition, as a position in `REASONS`; -1 to stop


def prior_error(totals: Floats) -> Floats:
    """By class, Laplace's estimate of the error rate of always predicting it."""
    rates: Floats = 1 - (totals + 1) / (totals.sum() + 2)
    return rates


def pessimistic(bound: Bound, cover: Floats, errors: Floats, if_empty: Floats) -> Floats:
    cases = np.where(cover > 0, cover, 1)
    return np.where(cover > 0, bound(cases, errors) / cases, if_empty)


def judge(
    covered: Floats, excluded: Floats, starts: Indices, if_empty: Floats, options: RuleOptions
) -> Verdict:
    """Decide for each rule, from the 2x2 tables of its conditions, which one to drop, if any."""
    rule, runs = np.repeat(np.arange(len(covered)), np.diff(starts)), starts[:-1]

    def rates(right: Floats, wrong: Floats, if_empty: Floats) -> tuple[Floats, Floats]:
        cover = right + wrong
        observed = wrong / np.where(cover > 0, cover, 1)
        return pessimistic(options.bound, cover, wrong, if_empty), observed

    (right, wrong), (right_added, wrong_added) = covered.T, excluded.T
    rate, observed = rates(right, wrong, if_empty)
    without, seen = rates(right[rule] + right_added, wrong[rule] + wrong_added, if_empty[rule])
    lowest = np.minimum.reduceat(without, runs)
    tied = without <= lowest[rule] + TIE
    weakest = np.maximum.reduceat(tied * np.arange(len(rule)), runs)  # the deepest
    no_worse = [lowest <= rate + TIE, np.minimum.reduceat(seen, runs) <= observed + TIE]
    reason = np.select(no_worse, [REASONS.index("bound"), REASONS.index("observed")], -1)
    if options.fisher is not None:
        doubted = reason[rule] < 0
        by_chance = fisher_tail(covered[rule[doubted]], excluded[doubted]) > options.fisher + TIE
        reason[rule[doubted][by_chance]] = REASONS.index("fisher")
    return Verdict(rate, weakest, without[weakest], reason)


class Generaliser:
    """Drops conditions, and records each drop as a row of `trace.COLUMNS` in `drops`."""

    def __init__(
        self, coverage: Coverage, cases: Cases, options: RuleOptions, n_jobs: int | None = None
    ) -> None:
        self.coverage, self.weights, self.options = coverage, cases.weights, options
        n_classes = len(cases.schema.classes)
        self.classes = row_sets(
            (cases.labels == c for c in range(n_classes)), n_classes, len(cases)
        )
        self.prior_error = prior_error(sum_by(cases.labels, cases.weights, n_classes))
        self.n_threads = count_threads(n_jobs)
        self.drops = [np.empty((0, len(COLUMNS)))]

    def generalise(self, bodies: list[Body], labels: Indices) -> Iterator[Candidate]:
        """The rules that keep a condition, in no order. Each must have one to begin with.

        Rules that become the same go on as one, whose source is the first of them.
        """
        for first, starts, items, used, meeting in self.coverage.batches(bodies):
            sources = first + np.arange(len(starts) - 1)
            rules: Indices = sources - first  # What each source has become.
            classes = labels[sources]
            while len(sources):
                classes, starts, items, positions = _merged(classes, starts, items)
                rules = positions[rules]
                covered, excluded = self._tabulate(meeting, starts, items, classes)
                rate, weakest, without, reason = judge(
                    covered, excluded, starts, self.prior_error[classes], self.options
                )
                earliest = sources[np.unique(rules, return_index=True)[1]]
                for i in np.flatnonzero(reason < 0).tolist():
                    body = tuple(used[items[starts[i] : starts[i + 1]]].tolist())
                    right, wrong = covered[i].tolist()
                    yield Candidate(int(earliest[i]), body, right + wrong, wrong, float(rate[i]))
                record = [used[items[weakest]], reason, covered, excluded[weakest], rate, without]
                table = np.column_stack([sources, np.column_stack(record)[rules]])
                self.drops.append(table[reason[rules] >= 0])

                lengths = np.diff(starts)
                going_on = (reason >= 0) & (lengths > 1)
                kept = np.repeat(going_on, lengths)
                kept[weakest] = False
                sources, rules = sources[going_on[rules]], rules[going_on[rules]]
                rules = np.cumsum(going_on)[rules] - 1
                classes, items = classes[going_on], items[kept]
                starts = starts_of(lengths[going_on] - 1)

    def _tabulate(
        self, meeting: RowSets, starts: Indices, items: Indices, labels: Indices
    ) -> tuple[Floats, Floats]:
        """The right and wrong cases that each rule covers, and each condition alone keeps out."""
        tables = np.zeros((len(labels), 2)), np.zeros((len(items), 2))
        sets = meeting, self.classes, self.weights
        count = partial(_cover.tabulate, *sets, starts, items, labels, *tables)
        step = _ROWS_PER_TASK // self.coverage.n_rows + 1
        for_each_range(count, len(labels), step, self.n_threads)
        return tables


def _merged(
    labels: Indices, starts: Indices, items: Indices
) -> tuple[Indices, Indices, Indices, Indices]:
    """The distinct rules in sorted order, and the position of each given rule among them."""
    lengths = np.diff(starts)
    filled = np.arange(lengths.max() + 1) < lengths[:, None]
    table = np.zeros(filled.shape, np.int32)
    table[filled], table[:, -1] = items + 1, labels
    as_bytes = table.view(f"V{table[0].nbytes}").ravel()
    _, kept, positions = np.unique(as_bytes, return_index=True, return_inverse=True)
    items = table[kept][filled[kept]].astype(np.int64) - 1
    return labels[kept], starts_of(lengths[kept]), items, positions
