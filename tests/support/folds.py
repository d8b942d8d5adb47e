"""Fold numbers, as scikit-learn's `PredefinedSplit` takes them."""

import numpy as np

from c45.schema import Resampler


def fold_numbers(labels, n_folds, seed):
    folds = Resampler(labels, np.ones(len(labels), int), seed).folds(n_folds)
    return sum(number * held for number, held in enumerate(folds))
