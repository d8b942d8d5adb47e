"""Grow and prune: the one path that estimators, commands and comparisons all take."""

from collections.abc import Callable
from typing import Any, NamedTuple

from c45.errors import InputError, Option
from c45.growth import Nursery, grow
from c45.options import GrowthOptions
from c45.pruning import EBP, Pruner, make_pruner
from c45.schema import Cases, Resampler
from c45.softening import soften
from c45.tree import Evidence, Tree
from c45.windowing import grow_in_windows


class Learned(NamedTuple):
    unpruned: Tree
    pruned: Tree

    @property
    def attributes(self) -> dict[str, Tree]:
        """The trees under the names that an estimator gives them."""
        return {"tree_": self.pruned, "unpruned_tree_": self.unpruned}


def learn(
    cases: Cases,
    growth: GrowthOptions,
    pruning: str | Pruner | None,
    *,
    holdout: Cases | None = None,
    n_jobs: int | None = None,
    random_state: Any = 0,
    grow: Callable[[Cases, GrowthOptions, int | None], Tree] = grow,
) -> Learned:
    """A method that needs a `holdout` and gets none has a stratified share kept out of growth.

    If the table is too small to spare a row, such a method leaves the tree as it was grown.
    `grow` may be replaced by one that remembers its trees.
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
        held = Resampler.of(cases, random_state).holdout(pruner.share_to_hold_out)
        if held.any():
            cases, holdout = cases.drawn(cases.copies - held), cases.drawn(held)
        else:
            pruner = None
    evidence = Evidence(cases, holdout, random_state, n_jobs)
    if not growth.window_trials:
        return _finish(grow(cases, growth, n_jobs), pruner, evidence)
    nursery, resampler = Nursery(cases, growth, n_jobs), Resampler.of(cases, random_state)
    trials = (
        _finish(grow_in_windows(nursery, resampler), pruner, evidence)
        for _ in range(growth.window_trials)
    )
    judge = pruner if isinstance(pruner, EBP) else EBP()
    return min(trials, key=lambda t: judge.estimated_errors(t.pruned)[t.pruned.is_leaf].sum())


def _finish(tree: Tree, pruner: Pruner | None, evidence: Evidence) -> Learned:
    """Prune a grown tree and, if its options say so, soften and smooth the result."""
    pruned = tree if pruner is None else pruner.prune(tree, evidence)
    growth = tree.growth or GrowthOptions()
    if growth.soft_thresholds and evidence.train:
        pruned = soften(pruned, evidence.train)
    return Learned(*(t.smoothed(growth.smoothing, growth.smoothing_weight) for t in (tree, pruned)))
