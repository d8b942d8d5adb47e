"""Grow and prune: the one path that estimators, commands and comparisons all take."""

from typing import Any, NamedTuple

from c45.growth import GrowthOptions, grow
from c45.pruning import Pruner, make_pruner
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
    n_jobs: int | None = None,
    random_state: Any = 0,
) -> Learned:
    pruner = make_pruner(pruning)
    tree = grow(cases, growth, n_jobs)
    if pruner is None:
        return Learned(tree, tree)
    return Learned(tree, pruner.prune(tree, Evidence(cases, None, random_state, n_jobs)))
