"""Windowing (Quinlan, 1993, chapter 6): grow on a sample, add the rows it gets wrong, repeat."""

import math
from dataclasses import replace

import numpy as np

from c45 import _core
from c45.growth import Nursery
from c45.schema import Cases, Copies, Resampler
from c45.tree import Tree


def grow_in_windows(nursery: Nursery, resampler: Resampler) -> Tree:
    """The best tree of one trial, with the histograms of all the cases."""
    cases, n = nursery.cases, resampler.n_copies
    size = min(nursery.options.window_size or int(max(2 * math.sqrt(n), n / 5)), n)
    window, increment = _balanced_sample(cases, size, resampler), max(size // 5, 1)
    best, fewest = None, math.inf
    while True:
        tree = nursery.grow(cases.weights_of(window))
        predictions = tree.classify(cases.columns)
        wrong = (cases.copies - window) * (predictions != cases.labels)
        outside = cases.weights_of(wrong) @ tree.cost_of(cases.labels, predictions)
        errors = round(tree.loss[tree.is_leaf].sum()) + outside
        if best is None or errors < fewest:
            best, fewest = tree, errors
        if not (n_wrong := int(wrong.sum())):
            return _recounted(best, cases)
        window += resampler.sample(wrong, max(min(n_wrong, increment), n_wrong // 2))


def _balanced_sample(cases: Cases, size: int, resampler: Resampler) -> Copies:
    """From the rarest class up, each gets an equal part of the places left, or all its rows."""
    window, sizes = np.zeros_like(cases.copies), np.bincount(cases.labels, cases.copies)
    for rank, label in enumerate(np.argsort(sizes, kind="stable")):
        n = min(int(sizes[label]), size // (len(sizes) - rank))
        window += resampler.sample(cases.copies * (cases.labels == label), n)
        size -= n
    return window


def _recounted(tree: Tree, cases: Cases) -> Tree:
    draft = _core.Draft(tree, cases.columns, cases.labels, cases.weights, n_threads=1)
    _, _, distribution, label = draft.finish()
    return replace(tree, distribution=distribution, label=label)
