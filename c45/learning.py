"""Grow and prune: the one path that estimators, commands and comparisons all take."""

from typing import Any, NamedTuple

from c45.growth import GrowthOptions, grow
from c45.pruning import Pruner, make_pruner
from c45.sampling import stratified_share
from c45.schema import Cases
from c45.tree import Evidence, Tree


class Learned(NamedTuple):
    unpruned: Tree
    pruned: Tree


def learn(
    cases: Cases,
    growth: GrowthOptions,
    pruning: str | Pruner | None,
    *,
    holdout: Cases | None = None,
    n_jobs: int | None = None,
    random_state: Any = 0,
) -> Learned:
    """A method that needs a `holdout` and gets none has a stratified share kept out of growth."""
    pruner = make_pruner(pruning)
    if pruner is not None and pruner.share_to_hold_out and holdout is None:
        held = stratified_share(cases.labels, pruner.share_to_hold_out, random_state)
        cases, holdout = cases.take(~held), cases.take(held)
    tree = grow(cases, growth, n_jobs)
    if pruner is None or (holdout is not None and len(holdout) == 0):
        return Learned(tree, tree)
    return Learned(tree, pruner.prune(tree, Evidence(cases, holdout, random_state, n_jobs)))
