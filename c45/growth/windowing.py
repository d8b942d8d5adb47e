"""Windowing (Quinlan, 1993, chapter 6): grow on a sample, add the rows it gets wrong, repeat."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from c45._util.progress import tracked
from c45.growth.indexed import IndexedCases
from c45.options.growth import GrowthOptions, WindowOptions
from c45.schema import Cases, Copies, Resampler
from c45.tree import Tree
from c45.tree.routing import recounted


def windowed_trees(
    cases: Cases,
    growth: GrowthOptions,
    windows: WindowOptions,
    random_state: Any,
    n_jobs: int | None,
) -> Iterator[Tree]:
    """A tree from each trial."""
    indexed, resampler = IndexedCases(cases, growth, n_jobs), Resampler.of(cases, random_state)
    trials = tracked(range(windows.window_trials), "Windowing", windows.window_trials)
    return (_trial(indexed, resampler, windows.window_size) for _ in trials)


def _trial(indexed: IndexedCases, resampler: Resampler, size: int | None) -> Tree:
    """The best tree of one trial, with the histograms of all the cases.

    The first window is balanced by class. Each round adds at least half of the other rows that its
    tree gets wrong, until there are none. The best tree is the one with the fewest errors.
    """
    cases, n = indexed.cases, resampler.n_copies
    size = min(size or int(max(2 * math.sqrt(n), n / 5)), n)
    window, increment = _balanced_sample(cases, size, resampler), max(size // 5, 1)
    best, fewest = None, math.inf
    while True:
        tree = indexed.grow(cases.weights_of(window))
        predictions = tree._classify(cases.columns)
        wrong = (cases.copies - window) * (predictions != cases.labels)
        outside = cases.weights_of(wrong) @ tree.decision_rule.cost_of(cases.labels, predictions)
        errors = round(tree.loss[tree.is_leaf].sum()) + outside
        if best is None or errors < fewest:
            best, fewest = tree, errors
        if not (n_wrong := int(wrong.sum())):
            return replace(recounted(best, cases), history=replace(best.history, windowed=True))
        window += resampler.sample(wrong, max(min(n_wrong, increment), n_wrong // 2))


def _balanced_sample(cases: Cases, size: int, resampler: Resampler) -> Copies:
    """From the rarest class up, each gets an equal part of the places left, or all its rows."""
    window, sizes = np.zeros_like(cases.copies), np.bincount(cases.labels, cases.copies)
    for rank, label in enumerate(np.argsort(sizes, kind="stable")):
        n = min(int(sizes[label]), size // (len(sizes) - rank))
        window += resampler.sample(cases.copies * (cases.labels == label), n)
        size -= n
    return window
