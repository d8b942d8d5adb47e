"""Grow and prune: the one path that estimators, commands and comparisons all take."""

from typing import Any, NamedTuple

from c45.errors import InputError, Option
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
    """A method that needs a `holdout` and gets none has a stratified share kept out of growth.

    If the table is too small to spare a row, such a method leaves the tree as it was grown.
    """
    pruner = make_pruner(pruning)
    if holdout is not None and not (pruner and pruner.uses_holdout):
        method = f"{pruner!r} does not use it" if pruner else "there is no pruning"
        raise InputError(
            f"A hold-out set was given, but {method}. Leave it out, or choose a method that needs "
            "one, such as ",
            Option("pruning", "rep"),
            ".",
        )
    if pruner and pruner.share_to_hold_out and holdout is None:
        held = stratified_share(cases.labels, pruner.share_to_hold_out, random_state)
        if held.any():
            cases, holdout = cases.take(~held), cases.take(held)
        else:
            pruner = None
    tree = grow(cases, growth, n_jobs)
    if pruner is None:
        return Learned(tree, tree)
    return Learned(tree, pruner.prune(tree, Evidence(cases, holdout, random_state, n_jobs)))
