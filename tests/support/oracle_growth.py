"""Growth by the definitions (Quinlan 1993, 1996): every test is scored afresh at every node."""

from dataclasses import dataclass
from itertools import combinations, pairwise
from math import isfinite, log2

import numpy as np
from scipy.special import chdtrc, entr

from support.oracle_model import EPSILON, TIE, Cases, Node, Options, Question, first_best


def shares(weights):
    total = weights.sum(axis=-1, keepdims=True)
    return weights / np.where(total > 0, total, 1)


def entropy(weights):
    return entr(shares(weights)).sum(axis=-1) / np.log(2)


def gini(weights):
    return 1 - (shares(weights) ** 2).sum(axis=-1)


def error_rate(weights):
    return 1 - shares(weights).max(axis=-1)


def independence(table):
    """The p-value of Pearson's chi-square test on the non-empty branches and classes."""
    table = table[table.any(axis=1)][:, table.any(axis=0)]
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    freedom = (table.shape[0] - 1) * (table.shape[1] - 1)
    return chdtrc(freedom, ((table - expected) ** 2 / expected).sum()) if freedom else 1


def at_least(weight, limit):
    return (weight >= limit - TIE) & (weight > 0)


@dataclass
class Split:
    """An attribute's best test at a node."""

    question: Question
    table: np.ndarray  # Known weight by branch and class.
    gain: float  # With the cost taken off.
    cost: float = 0

    def split_info(self, weight):
        unknown = max(weight - self.table.sum(), 0)
        return entropy(np.append(self.table.sum(axis=1), unknown))


@dataclass
class Grower:
    training: Cases
    n_categories: list  # By column; None for a numeric one.
    options: Options

    def grow(self, cases, depth=0):
        node = Node(cases.distribution, first_best(cases.distribution))
        is_sliver = cases.divided and node.weight < 1 - TIE
        split = None if is_sliver or self.stops_at(node, depth) else self.choose(cases)
        if split is None:
            return node
        decrease = node.weight / self.training.weight * (split.gain + split.cost)
        if decrease < self.options.min_impurity_decrease - TIE:
            return node
        if self.score(split, cases.weight) < self.options.min_gain - TIE:
            return node
        children = [
            self.grow(part, depth + 1) if part.weight else Node(part.distribution, node.label)
            for part in split.question.divide(cases)
        ]
        grown = Node(node.distribution, node.label, split.question, children)
        useless = grown.leaf_errors >= node.errors - EPSILON - TIE
        return node if useless and self.options.collapse else grown

    def stops_at(self, node, depth):
        smallest = max(2 * self.options.min_cases, self.options.min_samples_split)
        return node.errors <= TIE or node.weight < smallest - TIE or depth == self.options.max_depth

    def choose(self, cases):
        splits = [self.best_split(cases, column) for column in range(len(self.n_categories))]
        splits = [split for split in splits if split and self.is_significant(split)]
        if splits and self.options.criterion == "gain_ratio":
            splits = [s for s in self.above_average(splits) if s.split_info(cases.weight) > EPSILON]
        scores = [self.score(split, cases.weight) for split in splits]
        return splits[first_best(scores)] if splits else None

    def score(self, split, weight):
        by_ratio = self.options.criterion == "gain_ratio"
        return split.gain / split.split_info(weight) if by_ratio else split.gain

    def is_significant(self, split):
        level = self.options.chi_square
        return level is None or independence(split.table) < level

    def above_average(self, splits):
        if not self.options.average_gain_filter:
            return splits
        ordinary = [split for split in splits if not self.is_many_valued(split.question.column)]
        average = np.mean([split.gain for split in ordinary or splits])
        return [split for split in splits if split.gain >= average - EPSILON - TIE]

    def is_many_valued(self, column):
        return (
            self.options.categorical_splits == "multiway"
            and self.n_categories[column] is not None
            and self.n_categories[column] >= 0.3 * self.training.weight - TIE
        )

    def gain(self, tables, weight):
        """The gain of a table by branch and class, or of each in a stack of them."""
        if callable(self.options.criterion):
            return self.own_gain(tables, weight)
        impurity = {"gini": gini, "error": error_rate}.get(self.options.criterion, entropy)
        known, sizes = tables.sum(axis=-2), tables.sum(axis=-1)
        before = known.sum(axis=-1) * impurity(known)
        return (before - (sizes * impurity(tables)).sum(axis=-1)) / weight

    def own_gain(self, tables, weight):
        if tables.ndim == 3:
            return np.array([self.own_gain(table, weight) for table in tables])
        halves = np.array([tables.sum(axis=0) / 2] * 2)
        score = self.options.criterion
        return (score(tables) - score(halves)) * tables.sum() / weight

    def best_split(self, cases, column):
        """The column's test, or None when it has no admissible one."""
        known = cases[~np.isnan(cases.values[:, column])]
        present, positions = np.unique(known.values[:, column], return_inverse=True)
        if len(present) < 2:
            return None
        table = np.zeros((len(present), cases.n_classes))
        np.add.at(table, (positions, known.labels), known.weights)
        if self.n_categories[column] is None:
            return self.best_cut(column, present.tolist(), table, cases.weight)
        if self.options.categorical_splits == "binary":
            return self.best_division(column, present, table, cases.weight)
        return self.multiway(column, table, cases.weight)

    def multiway(self, column, table, weight):
        sizes = table.sum(axis=1)
        if at_least(sizes, self.options.min_cases).sum() < 2:
            return None
        if not at_least(sizes, self.options.min_samples_leaf).all():
            return None
        groups = [[category] for category in range(self.n_categories[column])]
        return Split(Question(column, groups=groups), table, self.gain(table, weight))

    def best_division(self, column, present, table, weight):
        splits = []
        for size in range(1, len(present)):
            for others in combinations(present[1:], size):
                right = np.isin(present, others)
                sides = np.array([table[~right].sum(axis=0), table[right].sum(axis=0)])
                if at_least(sides.sum(axis=1), self.smallest_branch).all():
                    question = Question(column, groups=[present[~right], present[right]])
                    splits.append(Split(question, sides, self.gain(sides, weight)))
        return max(splits, key=lambda split: split.gain, default=None)

    def best_cut(self, column, present, table, weight):
        below = table.cumsum(axis=0)[:-1]
        above = table[::-1].cumsum(axis=0)[::-1][1:]
        tables = np.stack([below, above], axis=1)  # By cut, side and class.
        lighter = tables.sum(axis=2).min(axis=1)
        gap = self.options.min_gap * (1 + TIE)  # Values exactly one gap apart are too close.
        apart = [b - a > gap for a, b in pairwise(present)]
        candidates = at_least(lighter, self.smallest_side(table.sum())) & apart
        allowed = candidates & at_least(lighter, self.smallest_branch)
        if not allowed.any():
            return None
        gains = np.where(allowed, self.gain(tables, weight), -np.inf)
        cut = first_best(gains)
        charged = self.options.mdl_correction and self.options.criterion in ("gain", "gain_ratio")
        cost = log2(candidates.sum()) / weight if charged else 0
        if gains[cut] - cost <= TIE:
            return None
        question = Question(column, self.threshold(column, present[cut], present[cut + 1]))
        return Split(question, tables[cut], gains[cut] - cost, cost)

    @property
    def smallest_branch(self):
        return max(self.options.min_cases, self.options.min_samples_leaf)

    def smallest_side(self, known_weight):
        scaled = 0.1 * known_weight / self.training.n_classes
        if self.options.scale_min_cases and scaled > self.options.min_cases + TIE:
            return min(scaled, 25)
        return self.options.min_cases

    def threshold(self, column, a, b):
        middle = a / 2 + b / 2
        if self.options.threshold == "node" or not isfinite(middle) or not a <= middle < b:
            return a
        if self.options.threshold == "midpoint":
            rounded = float(f"{middle:.15g}")
            return rounded if a <= rounded < b else middle
        values = self.training.values[:, column]
        return values[(values <= middle + (TIE * b - TIE * a)) & (values < b)].max()
