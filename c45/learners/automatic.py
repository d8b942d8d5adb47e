"""The automatic tree: one small tree, grown on the probabilities of boosted trees.

docs/learners.md gives the reasons for the steps. The constants were chosen on the tables of
docs/quality.md. If the guide has learned much noise, gain ratio and C4.5's cost on thresholds guard
the tree against it, unless the tree is far better without them.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from c45.errors import InputError, Option
from c45.learners.base import Learner, seed_option
from c45.learners.boosting import BoostLearner
from c45.learners.tree import TreeLearner, Trees
from c45.options.data import CostOptions
from c45.options.declaration import number, option, same_as, whole
from c45.options.growth import GrowthOptions

if TYPE_CHECKING:
    from c45.boosting.guide import Guide
    from c45.pruning import LeafPrice
    from c45.schema import Cases

_USUAL_PENALTY = 0.06
_LEAST_BITS_TO_GROW = 0.5
_OVERFIT_TO_GUARD, _FAR_BETTER = 0.5, 0.6
# A leaf must save the first figure in bits, plus the second times the square of the overfit.
_LEAST_BITS, _BITS_FOR_OVERFIT = 1.2, 16
_LEAST_SHARE_OF_ALL_BITS = 1 / 3000  # This keeps the tree of a large table small.
_PER_ERROR, _PER_UNIT_OF_COST, _BITS_IN_AN_ERROR = 0.2, 0.5, 5
_SOFT_REACH, _SHRINKAGE = 0.25, 20  # Each is multiplied by the difficulty.


@dataclass(frozen=True, kw_only=True)
class AutoLearner(Learner, CostOptions):
    """Grow a small tree that ranks risk well, with settings that follow from the data."""

    name = "auto"
    estimator = "AutoTreeClassifier"
    stages = TreeLearner.stages

    max_leaves: int | None = option(
        None, whole(1), "The most leaves. With it, every row ends in exactly one leaf."
    )
    min_samples_leaf: float = same_as(GrowthOptions, "min_samples_leaf")
    size_penalty: float = option(
        _USUAL_PENALTY,
        number(most=10),
        "How much a smaller tree is preferred. The price of a leaf is in proportion to it.",
    )
    unknowns: str = same_as(GrowthOptions, "unknowns", default="branch")
    random_state: Any = seed_option("the rows that are held out to tune the guide")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.max_leaves and self.unknowns != "branch":
            raise InputError(
                Option("max_leaves", self.max_leaves),
                " sends each row to one leaf, but ",
                Option("unknowns", self.unknowns),
                " would divide some. Drop one.",
            )

    def fit(self, cases: Cases) -> Trees:
        import numpy as np

        from c45.boosting.guide import make_guide
        from c45.growth.soft_thresholds import soften_by_rank
        from c45.tree.routing import recounted

        booster = BoostLearner(unknowns=self.unknowns, n_jobs=self.n_jobs).booster(cases)
        guide = make_guide(booster, self.random_state)
        stages = self._follow(guide, replace(guide.cases, cost_matrix=cases.cost_matrix))
        shrinkage = round(1 + _SHRINKAGE * guide.difficulty, 2)
        unpruned, tree = (recounted(t, cases).smoothed("shrinkage", shrinkage) for t in stages)
        if self.max_leaves is None:
            tree = soften_by_rank(tree, cases, _SOFT_REACH * guide.difficulty)
        loss, rounds, depth = map(np.array, zip(*guide.trials, strict=True))
        tried = {"max_depth": depth, "rounds": rounds, "loss": loss}
        tried["chosen"] = depth == guide.best.max_depth
        # Drawings of the pruning take their counts from the trace, so it gets the real rows too.
        trace = tree.history.trace
        assert trace is not None
        source = replace(trace.source, counts=unpruned.counts, label=unpruned.label)
        history = replace(tree.history, trace=replace(trace, source=source), candidates=tried)
        return Trees(unpruned, replace(tree, history=history))

    def _follow(self, guide: Guide, guided: Cases) -> Trees:
        """A guide that overfits passes the noise on, so its tree needs C4.5's guards against it.

        Those guards also hide patterns such as XOR, so a far better tree without them wins.
        """
        from c45.growth import grow
        from c45.tree import Evidence

        pruner = self._pruner(guide, has_costs=guided.cost_matrix is not None)

        def trees(guarded: bool) -> Trees:
            grown = grow(guided, self._growth(guided, guarded), self.n_jobs)
            return Trees(grown, pruner.prune(grown, Evidence()))

        free = trees(guarded=False)
        if guide.overfit <= _OVERFIT_TO_GUARD or self.max_leaves:
            return free
        guarded = trees(guarded=True)
        is_far_better = pruner.total(free.pruned) < _FAR_BETTER * pruner.total(guarded.pruned)
        return free if is_far_better else guarded

    def _growth(self, guided: Cases, guarded: bool) -> GrowthOptions:
        return self.group(
            GrowthOptions,
            criterion="gain_ratio" if guarded else "gain",
            mdl_correction=guarded,
            scale_min_cases=guarded,
            categorical_splits="binary",
            threshold="midpoint",
            category_cost=1,
            min_cases=0,
            collapse=False,
            max_depth=self.max_leaves and self.max_leaves - 1,
            min_impurity_decrease=float(f"{_LEAST_BITS_TO_GROW / guided.total_weight:.3g}"),
        )

    def _pruner(self, guide: Guide, has_costs: bool) -> LeafPrice:
        """The more the guide overfits, the less a leaf earns by matching its probabilities.

        Errors count most where the classes are easy to tell apart, since few are then due to noise.
        They count more among many classes, since a leaf is then less often right by luck.
        """
        from c45.pruning import LeafPrice

        bits = _LEAST_BITS + _BITS_FOR_OVERFIT * guide.overfit**2
        per_bit = 1 / max(bits, _LEAST_SHARE_OF_ALL_BITS * guide.bits)
        per_error = _PER_ERROR * max(guide.class_entropy, 1) * guide.overfit / guide.difficulty
        if has_costs:
            per_bit, per_error = 0, max(per_error, _PER_UNIT_OF_COST)
        elif self.max_leaves:  # A few leaves rank the rows best if only probabilities count.
            per_bit, per_error = per_bit + per_error / _BITS_IN_AN_ERROR, 0
        figures = (self.size_penalty / _USUAL_PENALTY, per_bit, per_error)
        price, per_bit, per_error = (float(f"{figure:.3g}") for figure in figures)
        return LeafPrice(price, per_bit, per_error, self.max_leaves)
