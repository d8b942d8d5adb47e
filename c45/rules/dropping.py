"""Generalising rules by dropping conditions (Quinlan, 1993, chapter 5).

All rules advance together, by one dropped condition a round.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from c45._util.threads import count_threads, for_each_range
from c45.options.rules import RuleOptions
from c45.pruning.bounds import error_bound
from c45.rules import _cover
from c45.rules.coverage import Body, Coverage, RowSets, row_sets, starts_of
from c45.schema import Cases
from c45.tree import Condition, Floats, Indices
from c45.tree.shape import sum_by

TIE = 1e-9
_ROWS_PER_TASK = 1 << 25  # counted once for each rule
_FEWEST_RULES_PER_TASK = 256  # The first shares no work with another.

REASONS = ("bound", "observed", "fisher")
COLUMNS = (
    *("leaf", "dropped", "reason"),
    *("right", "wrong", "right_added", "wrong_added", "bound_with", "bound_without"),
)


@dataclass(frozen=True, eq=False)
class Drops:
    """The record of dropped conditions, a row of `COLUMNS` for each.

    `dropped` is a position in `conditions`, and `reason` one in `REASONS`.
    """

    conditions: tuple[Condition, ...] = ()
    table: Floats = field(default_factory=lambda: np.empty((0, len(COLUMNS))))

    def to_frame(self) -> pd.DataFrame:
        frame = pd.DataFrame(self.table, columns=COLUMNS).astype({"leaf": int})
        for name, choices in (("dropped", self.conditions), ("reason", REASONS)):
            frame[name] = np.array(list(map(str, choices)), object)[frame[name].to_numpy(int)]
        return frame.sort_values("leaf", kind="stable", ignore_index=True)


class Candidate(NamedTuple):
    """A rule that can lose no more conditions."""

    source: int  # the position of the rule that it started as
    body: Body
    cover: float
    errors: float
    rate: float  # pessimistic


class Judgement(NamedTuple):
    """By rule: its pessimistic error rate, and its weakest condition with the rate without it."""

    rate: Floats
    weakest: Indices
    rate_without: Floats
    reason: Indices  # for dropping a condition, as a position in `REASONS`; -1 to stop


def prior_error(totals: Floats) -> Floats:
    """By class, Laplace's estimate of the error rate of always predicting it."""
    rates: Floats = 1 - (totals + 1) / (totals.sum() + 2)
    return rates


def pessimistic(options: RuleOptions, cover: Floats, errors: Floats, if_empty: Floats) -> Floats:
    """The upper limit on each rule's error rate, by the bound of error-based pruning."""
    bound, cases = error_bound("release8", options.confidence), np.where(cover > 0, cover, 1)
    return np.where(cover > 0, bound(cases, errors) / cases, if_empty)


def judge(
    covered: Floats, excluded: Floats, starts: Indices, if_empty: Floats, options: RuleOptions
) -> Judgement:
    """Decide for each rule, from the 2x2 tables of its conditions, which one to drop, if any."""
    rule, runs = np.repeat(np.arange(len(covered)), np.diff(starts)), starts[:-1]

    def rates(right: Floats, wrong: Floats, if_empty: Floats) -> tuple[Floats, Floats]:
        cover = right + wrong
        observed = wrong / np.where(cover > 0, cover, 1)
        return pessimistic(options, cover, wrong, if_empty), observed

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
    return Judgement(rate, weakest, without[weakest], reason)


class Generaliser:
    """Drops conditions, and records each drop as a row of `COLUMNS` in `drops`."""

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
        covered, excluded = np.zeros((len(labels), 2)), np.zeros((len(items), 2))

        def count(first: int, stop: int) -> None:
            sieve = _cover.Sieve(meeting, self.coverage.everyone, starts[first : stop + 1], items)
            rules = slice(first, stop)
            sieve.tabulate(self.classes, self.weights, labels[rules], covered[rules], excluded)

        step = max(_ROWS_PER_TASK // self.coverage.n_rows, _FEWEST_RULES_PER_TASK)
        for_each_range(count, len(labels), step, self.n_threads)
        return covered, excluded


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


def fisher_tail(covered: Floats, excluded: Floats) -> Floats:
    """The chance that a condition unrelated to the class would let in as many right cases or more.

    Both arguments have a row of right and wrong cases for each table. They are rounded.
    """
    from scipy.special import gammaln

    cells = np.rint(np.column_stack([covered, excluded]))
    margins = cells[:, [0, 2, 0, 1]] + cells[:, [1, 3, 2, 3]]
    scale = gammaln(margins + 1).sum(axis=1) - gammaln(cells.sum(axis=1) + 1)
    tail, tables = np.zeros(len(cells)), np.arange(len(cells))
    while len(tables):
        chance = np.exp(scale[tables] - gammaln(cells + 1).sum(axis=1))
        tail[tables] += chance
        cells += [1, -1, -1, 1]
        past_peak = cells[:, 0] * cells[:, 3] > (cells[:, 1] + 1) * (cells[:, 2] + 1)
        more = (cells >= 0).all(axis=1) & ~(past_peak & (chance <= 1e-17 * tail[tables]))
        tables, cells = tables[more], cells[more]
    return tail
