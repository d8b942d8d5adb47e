"""The settings that are tried, and the choice among them. See docs/learners.md for the study."""

import math
from dataclasses import replace
from itertools import islice, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from c45.growth import IndexedCases
from c45.options.growth import GrowthOptions
from c45.pruning.ebp import EBP
from c45.pruning.sweeps import cuts_from_below, moments, no_more
from c45.schema import Cases, Copies, Resampler
from c45.tree import Floats, Tree
from c45.tree.routing import count_cases
from c45.tree.shape import row_sums

_GROWTH = GrowthOptions(min_cases=1, threshold="midpoint")
# A smoothing weight above 1 would overrule the leaves of one case, which noise-free data needs.
_SMOOTHING: dict[str, Any] = {"smoothing": "parent", "smoothing_weight": 1}
_PRUNERS = [
    EBP(confidence, slack=slack)
    for confidence, slack in (
        (0.5, 0.1),
        (0.25, 0.1),
        (0.1, 0.1),
        (0.1, 0.5),
        (0.02, 0.5),
        (0.005, 1.0),
        (0.001, 2.0),
        (0.001, 4.0),
    )
]
_GROWTH_CHOICES = ("categorical_splits", "min_cases", "mdl_correction")
_PRUNING_CHOICES = ("confidence", "slack")
_FOLDS = 10
_MOST_COUNTS_IN_A_TEST = 20_000  # categories times classes
_ENOUGH_HELD_OUT = 10_000  # Rows. A large table needs only some of its folds.


def search(
    cases: Cases, size_penalty: float, n_jobs: int | None, random_state: Any
) -> dict[str, NDArray[Any]]:
    """A table of the settings tried. The least loss * leaves ** size_penalty is chosen."""
    growths = _growths(cases)
    resampler = Resampler.of(cases, random_state)
    n_folds = math.ceil(min(_ENOUGH_HELD_OUT / resampler.n_copies, 1) * _FOLDS)
    folds = [held for held in islice(resampler.folds(_FOLDS), n_folds) if held.any()]
    error, loss, leaves = np.hstack([_try(IndexedCases(cases, g, n_jobs), folds) for g in growths])
    score = loss * leaves**size_penalty
    best = int(no_more(score, score.min()).argmax())
    tried = list(product(growths, _PRUNERS))
    return {
        **{name: np.array([getattr(g, name) for g, _ in tried]) for name in _GROWTH_CHOICES},
        **{name: np.array([getattr(p, name) for _, p in tried]) for name in _PRUNING_CHOICES},
        **{"error": error, "loss": loss, "leaves": leaves, "score": score},
        "chosen": np.arange(len(tried)) == best,
    }


def best_settings(candidates: dict[str, NDArray[Any]]) -> dict[str, Any]:
    """The chosen row's options of growth and of `EBP`, and those that every row shares."""
    row = candidates["chosen"].argmax()
    chosen = {name: candidates[name][row].item() for name in _GROWTH_CHOICES + _PRUNING_CHOICES}
    settings = {"threshold": _GROWTH.threshold, "soft_thresholds": True} | _SMOOTHING | chosen
    return {
        name: value
        for name, value in settings.items()
        if value != getattr(GrowthOptions, name, None)
    }


def _growths(cases: Cases) -> list[GrowthOptions]:
    """The ways to grow that can differ on these cases. C4.5's own comes first."""
    schema, quinlans = cases.schema, replace(_GROWTH, min_cases=2)
    # The other ways would test such a column again and again, at a great cost in time and memory.
    if (
        cases.has_identifier
        or schema.most_categories * len(schema.classes) > _MOST_COUNTS_IN_A_TEST
    ):
        return [quinlans]
    binary = _GROWTH
    if schema.most_categories > 2:
        binary = replace(_GROWTH, categorical_splits="binary")
    uncharged = replace(binary, mdl_correction=all(a.is_categorical for a in schema.attributes))
    return list(dict.fromkeys([quinlans, _GROWTH, binary, uncharged]))


def _try(indexed: IndexedCases, folds: list[Copies]) -> Floats:
    """By pruner, three rows: the error and loss of a held-out case, and the mean leaves."""
    cases = indexed.cases
    sums, held_weight = np.zeros((3, len(_PRUNERS))), 0.0
    for held in folds:
        weights, kept = cases.weights_of(held), cases.weights_of(cases.copies - held)
        tree = indexed.grow(kept if kept.any() else weights)  # A lone row leaves none.
        sums += _figures(tree, cases.drawn(held)) @ _leaves(tree)
        held_weight += weights.sum()
    sums[:2] /= held_weight
    sums[2] /= len(folds)
    return sums


def _figures(tree: Tree, held: Cases) -> Floats:
    """By node as a leaf, three rows: the held-out errors, their loss, and 1 for the leaf.

    Counting errors is too noisy to choose by. The loss is the Brier score, which favours small
    trees, plus the chance that a class drawn from the probabilities is wrong, which favours large.
    """
    tree = tree.smoothed(*_SMOOTHING.values())
    counts, p = count_cases(tree, held)[:, :-1], tree.probabilities
    n = row_sums(counts)
    errors = n - counts[np.arange(tree.n_nodes), tree.prediction]
    if tree.cost_matrix is None:
        drawn_right = row_sums(counts * p)
        loss = (n - 2 * drawn_right + n * row_sums(p * p)) + (n - drawn_right)
    else:
        loss = moments(tree, counts)[0]
    return np.array([errors, loss, np.ones(tree.n_nodes)])


def _leaves(tree: Tree) -> Floats:
    """By node and pruner, 1 at the leaves. To be quick, all prune at once and raise no subtrees."""
    estimates = np.column_stack([pruner.estimated_errors(tree) for pruner in _PRUNERS])
    cut, _ = cuts_from_below(tree, estimates, slack=np.array([p.slack for p in _PRUNERS]))
    return ((cut | tree.is_leaf[:, None]) & ~tree.shape.below(cut)).astype(float)
