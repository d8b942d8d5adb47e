"""Windowing (Quinlan, 1993, chapter 6): grow on a sample, add the rows it gets wrong, repeat."""

import math
from dataclasses import replace

import numpy as np

from c45 import _core
from c45.growth import Nursery
from c45.schema import Cases
from c45.tree import Mask, Tree


def grow_in_windows(nursery: Nursery, random: np.random.Generator) -> Tree:
    """The best tree of one trial, with the histograms of all the cases."""
    cases, size = nursery.cases, nursery.options.window_size
    size = min(size or int(max(2 * math.sqrt(len(cases)), len(cases) / 5)), len(cases))
    weights = cases.row_weights
    window, increment = _balanced_sample(cases, size, random), max(size // 5, 1)
    best, fewest = None, math.inf
    while True:
        tree = nursery.grow(weights * window)
        predictions = tree.classify(cases.columns)
        wrong = np.flatnonzero(~window & (predictions != cases.labels))
        outside = weights[wrong] * tree.cost_of(cases.labels[wrong], predictions[wrong])
        errors = round(tree.loss[tree.is_leaf].sum()) + outside.sum()
        if best is None or errors < fewest:
            best, fewest = tree, errors
        if not len(wrong):
            return _recounted(best, cases)
        n_added = max(min(len(wrong), increment), len(wrong) // 2)
        window[random.choice(wrong, n_added, replace=False)] = True


def _balanced_sample(cases: Cases, size: int, random: np.random.Generator) -> Mask:
    """From the rarest class up, each gets an equal part of the places left, or all its rows."""
    window, counts = np.zeros(len(cases), dtype=bool), np.bincount(cases.labels)
    for rank, label in enumerate(np.argsort(counts, kind="stable")):
        n = min(counts[label], size // (len(counts) - rank))
        window[random.choice(np.flatnonzero(cases.labels == label), n, replace=False)] = True
        size -= n
    return window


def _recounted(tree: Tree, cases: Cases) -> Tree:
    draft = _core.Draft(tree, cases.columns, cases.labels, cases.weights, n_threads=1)
    _, _, distribution, label = draft.finish()
    return replace(tree, distribution=distribution, label=label)
